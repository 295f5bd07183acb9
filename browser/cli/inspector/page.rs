//! Joins the inspector's files into one page that needs nothing else.

use super::recorder::{self, Recording};
use crate::files;
use crate::lessons::{self, Lesson};
use crate::playground::{Playground, Program};
use crate::saving::{self, FileKind};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use tabscope_browser::Result;
use tabscope_trace::read::Trace;
use tabscope_words::{Language, say};

#[derive(Serialize)]
struct Boot<L> {
    mode: &'static str,
    lang: Option<Language>,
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
    let boot = Boot { mode, words: tabscope_words::catalogue(), lang: language, lessons, recording };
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

pub fn for_trace(trace: &Trace, is_whole: bool, language: Option<Language>) -> String {
    let mut recording = Recording::default().with_events_of(trace);
    recording.cut = (!is_whole).then_some("file");
    bundle("trace", language, Vec::<Lesson>::new(), Some(recording))
}

fn recorded(lesson: &Lesson, language: Language) -> Result<Value> {
    let record = |program: Program| recorder::record(&program).map(|recording| json!(recording));
    let mut entry = json!(lesson);
    entry["recording"] = record(lesson.program(false))?;
    if lesson.compare.is_some() {
        entry["recordingNode10"] = record(lesson.program(true))?;
    }
    if lesson.explore {
        let report = Playground::new(&lesson.program(false))?.explore()?;
        entry["exploration"] = report.to_json(language);
        for (index, outcome) in report.outcomes.into_iter().enumerate() {
            entry["exploration"]["outcomes"][index]["recording"] =
                record(Program { schedule: Some(outcome.token), ..lesson.program(false) })?;
        }
    }
    Ok(entry)
}

/// Records every lesson, and gives the path of the page that holds them.
pub fn export(lessons: &[Lesson], folder: &Path, language: Option<Language>) -> Result<PathBuf> {
    let page = folder.join("index.html");
    saving::create_folder(folder)?;
    saving::check(&page, FileKind::Page)?;
    let record = |lesson: &Lesson| {
        recorded(lesson, language.unwrap_or_default())
            .map_err(|why| say!("demo.lesson-failed", name = lesson.name, why))
    };
    let lessons = lessons.iter().map(record).collect::<Result<Vec<_>>>()?;
    saving::write(&page, FileKind::Page, bundle("site", language, lessons, None).as_bytes())?;
    Ok(page)
}
