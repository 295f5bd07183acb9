//! Finds the event that `trace why` was asked about.

use super::event::{Event, Kind};
use super::index::Trace;
use std::borrow::Cow;
use tabscope_words::Language;

/// The first of these kinds that has a match wins.
const KINDS: [Kind; 7] =
    [Kind::Console, Kind::Crash, Kind::Task, Kind::Message, Kind::Process, Kind::Blocked, Kind::Microtask];

/// Exact matches first, and then in the order of time.
pub fn matches<'a>(trace: &'a Trace<'a>, text: &str, language: Language) -> Vec<&'a Event<'a>> {
    for kind in KINDS {
        let mut found = Vec::new();
        for event in trace.of_kind(kind) {
            let mut wordings = [Language::English, language].into_iter().map(|language| words(trace, event, language));
            if let Some(words) = wordings.find(|words| words.contains(text)) {
                let is_exact = words.trim_end() == text || (kind == Kind::Message && event.name == text);
                found.push((!is_exact, event));
            }
        }
        if !found.is_empty() {
            found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)));
            return found.into_iter().map(|(_, event)| event).collect();
        }
    }
    Vec::new()
}

fn words<'a>(trace: &Trace, event: &'a Event, language: Language) -> Cow<'a, str> {
    match event.kind {
        Kind::Console => Cow::Borrowed(&*event.text),
        Kind::Crash | Kind::Process => Cow::Owned(trace.fate(event).text(language)),
        Kind::Message => Cow::Owned(format!("{} {}", event.name, event.text)),
        _ if language == Language::English => Cow::Borrowed(&*event.name),
        _ => Cow::Owned(event.title().text(language)),
    }
}
