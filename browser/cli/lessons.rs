//! The lessons in `examples/`. docs/inspector-api.md gives their format.

use crate::playground::{Kind, Program};
use serde::Serialize;
use std::time::Duration;
use tabscope_words::Both;

/// Lessons hang tabs on purpose, and no one wants to wait the usual five seconds.
pub const HANG_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Serialize)]
pub struct Lesson {
    pub name: String,
    pub kind: Kind,
    pub title: Both,
    pub text: Both,
    pub code: String,
    pub commands: Vec<String>,
    pub compare: Option<String>,
    pub explore: bool,
}

/// A part of a lesson that is played in the shell.
pub enum Beat {
    Say(Both),
    Command(String),
}

impl Lesson {
    /// Its file's name will do too: examples/06-await.js.
    pub fn is_called(&self, name: &str) -> bool {
        let stem = name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
        stem.trim_start_matches(|character: char| character.is_ascii_digit() || character == '-') == self.name
    }

    pub fn program(&self, node10: bool) -> Program {
        Program {
            code: self.code.clone(),
            kind: self.kind,
            node10,
            commands: self.commands.clone(),
            schedule: None,
            lang: None,
        }
    }
}

pub fn all() -> Vec<Lesson> {
    crate::files::examples().iter().filter_map(|(file, text)| parse(file, text)).collect()
}

/// Chinese has no spaces between its words, so its lines join without one.
fn append(text: &mut String, more: &str) {
    let is_chinese =
        |character: Option<char>| character.is_some_and(|character| character > '\u{2e7f}' || "“”".contains(character));
    if !(text.is_empty() || text.ends_with('\n') || is_chinese(text.chars().last()) && is_chinese(more.chars().next()))
    {
        text.push(' ');
    }
    text.push_str(more);
}

fn parse(file: &str, text: &str) -> Option<Lesson> {
    let (name, ending) = file.split_once('-')?.1.split_once('.')?;
    let (kind, close) = match ending {
        "js" => (Kind::Script, "*/"),
        "mjs" => (Kind::Module, "*/"),
        "node.js" => (Kind::Node, "*/"),
        "html" => (Kind::Html, "-->"),
        "shell" => (Kind::Shell, "\n\n"),
        _ => return None,
    };
    let (header, code) = text.split_once(close)?;
    let mut fields: Vec<(&str, String)> = Vec::new();
    for line in header.trim_start_matches(['/', '*', '<', '!', '-']).lines() {
        let line = line.strip_prefix("# ").or(line.strip_prefix('#')).unwrap_or(line);
        match (line.split_once(": ").filter(|_| !line.starts_with(' ')), fields.last_mut()) {
            (Some((key, value)), _) => fields.push((key, value.into())),
            (None, Some((_, value))) if line.trim().is_empty() => value.push_str("\n\n"),
            (None, Some((_, value))) => append(value, line.trim()),
            (None, None) => {}
        }
    }
    let values = |key: &'static str| {
        fields.iter().filter(move |(known, _)| *known == key).map(|(_, value)| value.trim().to_string())
    };
    let translated = |english, chinese| Some(Both { en: values(english).next()?, zh: values(chinese).next()? });
    Some(Lesson {
        name: name.into(),
        kind,
        title: translated("title", "title.zh")?,
        text: translated("text", "text.zh")?,
        code: code.trim_start_matches('\n').into(),
        commands: values("do").collect(),
        compare: values("compare").next(),
        explore: values("explore").next().is_some(),
    })
}

pub fn beats(code: &str) -> Vec<Beat> {
    let mut beats = Vec::new();
    for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let Some(words) = line.strip_prefix('#') else {
            beats.push(Beat::Command(line.into()));
            continue;
        };
        if !matches!(beats.last(), Some(Beat::Say(_))) {
            beats.push(Beat::Say(Both::default()));
        }
        if let Some(Beat::Say(say)) = beats.last_mut() {
            match words.strip_prefix("zh ") {
                Some(chinese) => append(&mut say.zh, chinese),
                None => append(&mut say.en, words.trim()),
            }
        }
    }
    beats
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_is_a_lesson() {
        assert_eq!(super::all().len(), crate::files::examples().len());
    }
}
