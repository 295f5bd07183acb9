//! Replies and events, in words for people and in JSON for programs. JSON is always in English.

use super::line::COMMANDS;
use super::session::Outcome;
use super::tables;
use crate::output::{self, Speaker, Stream};
use serde_json::{Value, json};
use tabscope_browser::{Event, Result};
use tabscope_protocol::TabId;
use tabscope_protocol::messages::Level;
use tabscope_protocol::text::{file_name, printable};
use tabscope_words::{Language, Phrase, say};

/// Only what a tab can say without end makes it wait for the output.
pub fn speaker(tab: TabId, event: &Event) -> Speaker {
    match event {
        Event::Crashed(_) | Event::FrameCrashed { .. } | Event::Exited(_) | Event::Unresponsive | Event::Responsive => {
            Speaker::Browser
        }
        _ => Speaker::Tab(tab),
    }
}

/// What tabscope itself says of an event.
pub fn remark(tab: TabId, event: &Event) -> Option<Phrase> {
    Some(match event {
        Event::Unresponsive => say!("tab.unresponsive", tab),
        Event::Responsive => say!("tab.responsive", tab),
        Event::Crashed(how) if tab == TabId::SERVER => say!("server.gone", how),
        Event::Exited(code) if tab == TabId::SERVER => say!("server.gone", how = say!("process.exit-code", code)),
        Event::Crashed(reason) => say!("tab.crashed", tab, reason),
        Event::FrameCrashed { url, reason } => say!("frames.crashed", tab, frame = file_name(url), reason),
        Event::Exited(code) => say!("tab.has-ended", tab, exit = say!("process.exit-code", code)),
        Event::Notice(notice) => say!("tab.notice", tab, notice),
        Event::Warning(warning) => warning.clone(),
        _ => return None,
    })
}

/// What a tab's console lines begin with.
pub fn prefix(tab: TabId, is_one_of_several: bool) -> String {
    match tab {
        TabId::SERVER => "[server] ".into(),
        _ if is_one_of_several => format!("[tab {}] ", tab.0),
        _ => String::new(),
    }
}

pub fn print_event(tab: TabId, event: &Event, with_prefix: bool) {
    let (speaker, prefix) = (speaker(tab, event), prefix(tab, with_prefix));
    match event {
        Event::Console(level, text) => {
            output::text(speaker, if level.is_standard_output() { Stream::Out } else { Stream::Err }, &prefix, text)
        }
        Event::Dialog(kind, message) => {
            output::text(speaker, Stream::Err, &prefix, &format!("{}: {message}", <&str>::from(kind)))
        }
        _ => remark(tab, event).iter().for_each(|remark| output::complain_as(speaker, remark)),
    }
}

pub fn event_in_json(tab: TabId, event: &Event) -> Option<Value> {
    Some(match event {
        Event::Console(Level::Uncaught, text) => json!({ "event": "error", "tab": tab, "text": text }),
        Event::Console(Level::Explain, text) => json!({ "event": "explain", "tab": tab, "text": text }),
        Event::Console(level, text) => json!({ "event": "console", "tab": tab, "level": level, "text": text }),
        Event::Dialog(kind, message) => json!({ "event": "dialog", "tab": tab, "kind": kind, "message": message }),
        Event::Unresponsive => json!({ "event": "unresponsive", "tab": tab }),
        Event::Responsive => json!({ "event": "responsive", "tab": tab }),
        Event::Crashed(reason) => json!({ "event": "crashed", "tab": tab, "reason": reason.to_string() }),
        Event::FrameCrashed { url, reason } => {
            json!({ "event": "frame-crashed", "tab": tab, "url": url, "reason": reason.to_string() })
        }
        Event::Exited(code) => json!({ "event": "exited", "tab": tab, "code": code }),
        Event::Notice(text) => json!({ "event": "notice", "tab": tab, "text": text.to_string() }),
        _ => return None,
    })
}

/// One line that is also safe in a terminal: what JSON leaves as it is, and could steer, is escaped.
pub fn json_line(value: &Value) -> String {
    let json = value.to_string();
    let is_plain = |character: char| {
        printable(character.encode_utf8(&mut [0; 4])).len() == character.len_utf8()
            && !matches!(character, '\u{2028}' | '\u{2029}')
    };
    if json.chars().all(|character| matches!(character, ' '..='~') || is_plain(character)) {
        return json;
    }
    json.chars()
        .map(|character| if is_plain(character) { character.into() } else { format!("\\u{:04x}", character as u32) })
        .collect()
}

pub fn reply_in_json(result: &Result<Outcome>) -> Value {
    match result {
        Ok(Outcome::Done | Outcome::Quit) => json!({ "ok": true }),
        Ok(Outcome::Opened { tab, pid, loaded }) => json!({ "ok": true, "tab": tab, "pid": pid, "loaded": loaded }),
        Ok(Outcome::Value(None)) => json!({ "ok": true, "value": null }),
        Ok(Outcome::Value(Some(json))) => match serde_json::from_str::<Value>(json) {
            Ok(value) => json!({ "ok": true, "value": value }),
            Err(error) => json!({ "ok": false, "error": format!("the result cannot be given as JSON: {error}") }),
        },
        Ok(Outcome::Tabs(tabs, processes)) => json!({ "ok": true, "tabs": tabs, "processes": processes }),
        Ok(Outcome::Saved(path)) => json!({ "ok": true, "file": path.to_string_lossy() }),
        Ok(Outcome::Help) => json!({ "ok": true, "text": help(Language::English) }),
        Err(error) => json!({ "ok": false, "error": error.to_string() }),
    }
}

/// The same for the inspector's page, which can change its language: each English text has `words` beside it.
pub fn reply_with_words(result: &Result<Outcome>) -> Value {
    let mut reply = reply_in_json(result);
    match result {
        Err(error) => reply["words"] = json!(error.both()),
        Ok(Outcome::Tabs(tabs, _)) => {
            let reasons = tabs.iter().enumerate().filter_map(|(index, tab)| Some((index, tab.reason.as_ref()?)));
            reasons.for_each(|(index, reason)| reply["tabs"][index]["words"] = json!(reason.both()));
        }
        Ok(_) => {}
    }
    reply
}

pub fn reply_in_words(result: &Result<Outcome>, columns: usize) -> Option<String> {
    let language = output::language();
    let phrase = match result {
        Ok(Outcome::Done | Outcome::Quit) => return None,
        Ok(Outcome::Opened { tab, pid, loaded: true }) => say!("shell.opened", tab, pid),
        Ok(Outcome::Opened { tab, pid, .. }) => say!("shell.loading", tab, pid),
        Ok(Outcome::Value(json)) => return Some(json.as_deref().unwrap_or("undefined").into()),
        Ok(Outcome::Tabs(tabs, _)) if tabs.is_empty() => say!("shell.no-tabs"),
        Ok(Outcome::Tabs(tabs, processes)) => {
            return Some(format!(
                "{}\n\n{}",
                tables::of_tabs(tabs, columns, language),
                tables::of_processes(processes, columns)
            ));
        }
        Ok(Outcome::Saved(path)) => say!("shell.saved", path = path.display()),
        Ok(Outcome::Help) => return Some(help(language)),
        Err(error) => say!("shell.error", error),
    };
    Some(phrase.text(language))
}

fn help(language: Language) -> String {
    let line = |(name, arguments): &(&str, &str)| {
        format!("{:<23}{}", format!("{name} {arguments}"), Phrase::new(format!("help.{name}")).text(language))
    };
    COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n")
}
