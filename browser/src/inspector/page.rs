//! Joins the inspector's files into one page that needs nothing else.

use super::recorder::{self, Recording};
use crate::lessons::{self, Lesson};
use crate::output::describe;
use crate::playground::Program;
use crate::{explore, files, trace};
use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use tabscope_protocol::messages::Language;

#[derive(Serialize)]
struct Boot<L> {
    mode: &'static str,
    lang: Option<&'static str>,
    words: &'static std::collections::BTreeMap<String, tabscope_words::Entry>,
    lessons: Vec<L>,
    recording: Option<Recording>,
}

fn bundle(
    mode: &'static str,
    language: Option<Language>,
    lessons: Vec<impl Serialize>,
    recording: Option<Recording>,
) -> String {
    let files = files::inspector();
    let with_ending = |ending: &'static str| files.iter().filter(move |(path, _)| path.ends_with(ending));
    let styles: String = with_ending(".css").map(|(_, css)| css.as_str()).collect();
    let module = |(path, source): &(String, String)| {
        (format!("inspector/{path}"), json!(format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source))))
    };
    let imports = json!({ "imports": with_ending(".js").map(module).collect::<Map<_, _>>() });
    let boot = Boot { mode, words: tabscope_words::catalogue(), lang: language.map(|language| language.pick("en", "zh")), lessons, recording };
    // With no `<` in it, nothing that a page printed can end the element.
    let boot = serde_json::to_string(&boot).expect("plain data").replace('<', "\\u003c");
    let bundle = format!(
        "<style>{styles}</style>\n<script type=\"importmap\">{imports}</script>\n\
         <script type=\"application/json\" id=\"boot\">{boot}</script>\n<script type=\"module\">import \"inspector/main.js\";</script>"
    );
    with_ending("index.html").map(|(_, html)| html.replacen("<!--bundle-->", &bundle, 1)).collect()
}

pub fn live(language: Option<Language>) -> String {
    bundle("live", language, lessons::all(), None)
}

pub fn for_trace(path: &Path, language: Option<Language>) -> Result<String> {
    let (events, is_whole) = trace::read::raw_events(path)?;
    let recording = Recording { events, cut: (!is_whole).then_some("file"), ..Recording::default() };
    Ok(bundle("trace", language, Vec::<Lesson>::new(), Some(recording)))
}

fn recorded(lesson: &Lesson, language: Language) -> Result<Value> {
    let record = |program: Program| Ok::<_, anyhow::Error>(serde_json::to_value(recorder::record(&program)?)?);
    let mut entry = serde_json::to_value(lesson)?;
    entry["recording"] = record(lesson.program(false))?;
    if lesson.compare.is_some() {
        entry["recordingNode10"] = record(lesson.program(true))?;
    }
    if lesson.explore {
        let report = explore::of_program(&lesson.program(false), language)?;
        entry["exploration"] = serde_json::to_value(&report)?;
        for (index, outcome) in report.outcomes.into_iter().enumerate() {
            entry["exploration"]["outcomes"][index]["recording"] =
                record(Program { schedule: Some(outcome.schedule), ..lesson.program(false) })?;
        }
    }
    Ok(entry)
}

/// Records every lesson, and gives the path of the page that holds them.
pub fn export(lessons: &[Lesson], folder: &Path, language: Option<Language>) -> Result<PathBuf> {
    let page = folder.join("index.html");
    let cannot_write = |error| anyhow!("cannot write {}: {}", page.display(), describe(&error));
    std::fs::create_dir_all(folder).map_err(cannot_write)?;
    let record = |lesson: &Lesson| {
        recorded(lesson, language.unwrap_or(Language::English)).with_context(|| format!("the lesson {}", lesson.name))
    };
    let lessons = lessons.iter().map(record).collect::<Result<Vec<_>>>()?;
    std::fs::write(&page, bundle("site", language, lessons, None)).map_err(cannot_write)?;
    Ok(page)
}
