use crate::engine::{Keyword, Natives, Text};
use crate::event_loop::microtasks;
use crate::host::host;
use crate::source::{maps, registry, stack};
use std::collections::BTreeMap;
use tabscope_protocol::limits::CONSOLE_BYTES;
use tabscope_protocol::messages::Level;
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::{self, Record};
use tabscope_words::Phrase;

const TRACED_BYTES: usize = 64 << 10;

pub fn print(level: Level, mut text: String) {
    if text.len() > CONSOLE_BYTES {
        text = clip(&text, CONSOLE_BYTES).into_owned();
    }
    record(level, &text);
    let document = crate::browser::current_document();
    let scripts = if level == Level::Uncaught { registry::request_maps_for(&text) } else { Vec::new() };
    maps::when_loaded(move || host().show(document, level, registry::follow_maps_in(text, &scripts)));
}

/// Puts a line of output into the trace.
pub fn record(level: Level, text: &str) {
    if trace::is_on() {
        microtasks::notice_new();
        let site = stack::current_site();
        trace::record(Record::Console {
            level,
            text: &clip(text, TRACED_BYTES),
            cause: trace::cause(),
            site: site.as_deref(),
        });
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("print", |Keyword(level), Text(text)| print(level, text));
    natives.add("say", |key: String, values: Option<BTreeMap<String, Text>>| {
        let with = |phrase: Phrase, (name, Text(value)): (String, Text)| phrase.with(name, &clip(&value, TRACED_BYTES));
        values.into_iter().flatten().fold(Phrase::new(key), with).text(crate::browser::settings().language)
    });
    natives.add("stringWidth", |Text(text)| unicode_width::UnicodeWidthStr::width(text.as_str()));
    natives.add("printUncaught", |Text(text)| print(Level::Uncaught, text));
}
