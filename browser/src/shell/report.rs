//! Replies and events, in words for people and in JSON for programs.

use super::command::HELP;
use super::session::Outcome;
use crate::output::{self, Speaker, Stream};
use crate::tabs::{Event, Listing};
use crate::trace::fit;
use anyhow::Result;
use serde_json::{Value, json};
use tabscope_protocol::messages::Level;
use tabscope_protocol::text::{file_name, one_line, printable};
use unicode_width::UnicodeWidthStr;

/// Only what a tab can say without end makes it wait for the output.
pub fn speaker(tab: u32, event: &Event) -> Speaker {
    match event {
        Event::Crashed(_) | Event::Exited(_) | Event::Unresponsive | Event::Responsive => Speaker::Browser,
        _ => Speaker::Tab(tab),
    }
}

pub fn in_words(tab: u32, event: &Event, with_prefix: bool) {
    let prefix = if with_prefix { format!("[tab {tab}] ") } else { String::new() };
    let say = |stream, text: &str| output::text(speaker(tab, event), stream, &prefix, text);
    let note =
        |text: &str| output::line(speaker(tab, event), Stream::Err, &format!("tabscope: tab {tab}{}", one_line(text)));
    match event {
        Event::Console(level, text) => say(if level.is_standard_output() { Stream::Out } else { Stream::Err }, text),
        Event::Dialog(kind, message) => {
            say(Stream::Err, &format!("{}: {message}", json!(kind).as_str().unwrap_or_default()))
        }
        Event::Unresponsive => note(" is unresponsive"),
        Event::Responsive => note(" is responsive again"),
        Event::Crashed(reason) => note(&format!(" crashed: {reason}")),
        Event::Exited(code) => note(&format!(" has ended with exit code {code}")),
        Event::Notice(text) => note(&format!(": {text}")),
        Event::Step(_)
        | Event::StepWasQuiet
        | Event::QuietStepsMatter
        | Event::SideEffect
        | Event::Stuck
        | Event::ScheduleMisfit(_) => {}
    }
}

pub fn event_in_json(tab: u32, event: &Event) -> Option<Value> {
    Some(match event {
        Event::Console(Level::Uncaught, text) => json!({ "event": "error", "tab": tab, "text": text }),
        Event::Console(Level::Explain, text) => json!({ "event": "explain", "tab": tab, "text": text }),
        Event::Console(level, text) => json!({ "event": "console", "tab": tab, "level": level, "text": text }),
        Event::Dialog(kind, message) => json!({ "event": "dialog", "tab": tab, "kind": kind, "message": message }),
        Event::Unresponsive => json!({ "event": "unresponsive", "tab": tab }),
        Event::Responsive => json!({ "event": "responsive", "tab": tab }),
        Event::Crashed(reason) => json!({ "event": "crashed", "tab": tab, "reason": reason }),
        Event::Exited(code) => json!({ "event": "exited", "tab": tab, "code": code }),
        Event::Notice(text) => json!({ "event": "notice", "tab": tab, "text": text }),
        Event::Step(_)
        | Event::StepWasQuiet
        | Event::QuietStepsMatter
        | Event::SideEffect
        | Event::Stuck
        | Event::ScheduleMisfit(_) => return None,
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
        Ok(Outcome::Tabs(tabs)) => json!({ "ok": true, "tabs": tabs }),
        Ok(Outcome::Saved(path)) => json!({ "ok": true, "file": path.to_string_lossy() }),
        Ok(Outcome::Help) => json!({ "ok": true, "text": help() }),
        Err(error) => json!({ "ok": false, "error": format!("{error:#}") }),
    }
}

pub fn reply_in_words(outcome: &Outcome, columns: usize) -> Option<String> {
    Some(match outcome {
        Outcome::Done | Outcome::Quit => return None,
        Outcome::Opened { tab, pid, loaded } => {
            format!("tab {tab} is process {pid}{}", if *loaded { "" } else { ", and has not finished loading" })
        }
        Outcome::Value(json) => json.as_deref().unwrap_or("undefined").into(),
        Outcome::Tabs(tabs) if tabs.is_empty() => "no tabs; try `open about:ticker`".into(),
        Outcome::Tabs(tabs) => table(tabs, columns),
        Outcome::Saved(path) => format!("saved {}", path.display()),
        Outcome::Help => help(),
    })
}

fn help() -> String {
    let lines = HELP.iter().map(|(name, arguments, what)| format!("{:<23}{what}", format!("{name} {arguments}")));
    lines.collect::<Vec<_>>().join("\n")
}

fn table(tabs: &[Listing], columns: usize) -> String {
    let row = |cells: [&str; 5], page: &str| {
        let [tab, pid, state, memory, sandbox] = cells;
        let start = format!("{tab:>3}  {pid:>7}  {state:<12}  {memory:>8}  {sandbox:<16}  ");
        format!("{start}{}", fit(&one_line(page), columns.saturating_sub(start.width()).max(16)))
    };
    let mut lines = vec![row(["TAB", "PID", "STATE", "MEMORY", "SANDBOX"], "PAGE")];
    for tab in tabs {
        let memory =
            if tab.memory == 0 { "-".into() } else { format!("{:.1} MB", tab.memory as f64 / f64::from(1 << 20)) };
        let sandbox = if tab.sandbox.is_empty() { "none".into() } else { tab.sandbox.join("+") };
        let page = match (tab.title.as_str(), tab.url.starts_with("data:")) {
            ("", _) => file_name(&tab.url),
            (title, true) => title.into(),
            (title, false) => format!("{title} ({})", file_name(&tab.url)),
        };
        lines.push(row([&tab.tab.to_string(), &tab.pid.to_string(), tab.state, &memory, &sandbox], &page));
        let detail = tab
            .reason
            .as_ref()
            .map_or_else(|| format!("threads: {}", tab.threads.join(" ")), |reason| format!("ended by: {reason}"));
        lines.push(format!("{:14}{}", "", fit(&one_line(&detail), columns.saturating_sub(14).max(16))));
    }
    lines.join("\n")
}
