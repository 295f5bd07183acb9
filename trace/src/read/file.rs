//! From a file to its events. They are parsed one at a time, so that a cut loses only the last.

use super::event::{Event, Kind, Written};
use super::index::Trace;
use crate::Metadata;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::Path;
use tabscope_words::{Phrase, say};

const VERSION: u64 = crate::event::VERSION as u64;
const OPENING: &str = r#"{"traceEvents":["#;

pub struct TraceFile {
    name: String,
    text: String,
}

/// Why reading ended. Offsets are in bytes.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Finished,
    Cut,
    Damaged(usize),
    /// An event starts here, at or after the limit.
    Paused(usize),
}

struct Part<'a> {
    events: Vec<Event<'a>>,
    /// Values that are JSON, but no event.
    unreadable: usize,
    stop: Stop,
}

type Keep = fn(Kind) -> bool;

/// Whether the first bytes of a file are those of a trace, however it was saved or cut.
pub fn starts_like_a_trace(bytes: &[u8]) -> bool {
    parse("", &encoding_rs::UTF_8.decode(bytes).0, |kind| kind == Kind::Metadata)
        .is_ok_and(|(events, _)| !events.is_empty())
}

impl TraceFile {
    pub fn open(path: &Path) -> Result<TraceFile, Phrase> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| say!("trace.cannot-read", name, error))?;
        Ok(TraceFile { text: encoding_rs::UTF_8.decode(&bytes).0.into_owned(), name })
    }

    /// False if it is cut short or damaged.
    pub fn is_whole(&self) -> bool {
        serde_json::from_str::<IgnoredAny>(&self.text).is_ok()
    }

    /// With warnings of what is wrong with the file.
    pub fn read_all(&self) -> Result<(Trace<'_>, Vec<Phrase>), Phrase> {
        self.read(|_| true)
    }

    /// The same without statements and pictures, which can be most of a file.
    pub fn read_what_is_told(&self) -> Result<(Trace<'_>, Vec<Phrase>), Phrase> {
        self.read(Kind::is_told)
    }

    fn read(&self, keep: Keep) -> Result<(Trace<'_>, Vec<Phrase>), Phrase> {
        parse(&self.name, &self.text, keep).map(|(events, warnings)| (Trace::new(events), warnings))
    }
}

impl<'a> Trace<'a> {
    /// Of events that this process has written.
    pub fn of_events(events: impl Iterator<Item = &'a str>) -> Trace<'a> {
        let parse = |json| serde_json::from_str::<Written>(json).expect("an event of our own").into_event(json);
        Trace::new(events.map(parse).collect())
    }
}

/// The events in the file's order, and the warnings about them. `keep` must keep metadata.
pub fn parse<'a>(name: &str, text: &'a str, keep: Keep) -> Result<(Vec<Event<'a>>, Vec<Phrase>), Phrase> {
    let text = text.trim();
    if text.is_empty() {
        return Err(say!("trace.empty", name));
    }
    let array = inside_array(text).ok_or_else(|| say!("trace.no-array", name))?;
    let Part { events, unreadable, mut stop } = read_on_two_threads(array, keep);
    if stop == Stop::Finished && text.starts_with('{') && !text.ends_with('}') {
        stop = Stop::Cut;
    }

    let metadata =
        |name: Metadata| events.iter().filter(move |it| it.kind == Kind::Metadata && it.word() == Some(name));
    match metadata(Metadata::TabscopeTrace).next().and_then(|event| event.args()["version"].as_u64()) {
        Some(version) if version > VERSION => {
            return Err(say!("trace.too-new", name, version, known = VERSION));
        }
        Some(_) => {}
        None if stop == Stop::Cut && events.is_empty() && unreadable == 0 => {}
        None => return Err(say!("trace.not-ours", name)),
    }

    let mut warnings = Vec::new();
    match stop {
        Stop::Cut => warnings.push(say!("trace.cut", name)),
        Stop::Damaged(offset) => {
            let line = text[..text.len() - array.len() + offset].matches('\n').count() + 1;
            warnings.push(say!("trace.damaged", name, line));
        }
        Stop::Finished | Stop::Paused(_) => {}
    }
    if unreadable > 0 {
        warnings.push(say!("trace.malformed", name, count = unreadable));
    }
    let count: u64 = metadata(Metadata::DroppedEvents).filter_map(|it| it.number("count")).map(u64::from).sum();
    if count > 0 {
        warnings.push(say!("trace.gaps", name, count));
    }
    Ok((events, warnings))
}

/// All that follows the `[` of the array of events.
fn inside_array(text: &str) -> Option<&str> {
    if OPENING.starts_with(text) {
        return Some("");
    }
    let array = match text.strip_prefix('{') {
        Some(object) => object.split_once("\"traceEvents\"")?.1.trim_start().strip_prefix(':')?.trim_start(),
        None => text,
    };
    array.strip_prefix('[')
}

/// The second thread guesses where an event starts. Its half counts only if the first ends there.
fn read_on_two_threads(array: &str, keep: Keep) -> Part<'_> {
    let middle = array.floor_char_boundary(array.len() / 2);
    let line = array[middle..].find('\n').map_or(array.len(), |offset| middle + offset);
    let guess = array[line..].find('{').map_or(array.len(), |offset| line + offset);
    let (mut first, second) = std::thread::scope(|scope| {
        let second = scope.spawn(|| read(array, guess, usize::MAX, keep));
        (read(array, 0, guess, keep), second.join().ok())
    });
    if let Stop::Paused(offset) = first.stop {
        let mut rest = second.filter(|_| offset == guess).unwrap_or_else(|| read(array, offset, usize::MAX, keep));
        first.events.append(&mut rest.events);
        first.unreadable += rest.unreadable;
        first.stop = rest.stop;
    }
    first
}

fn read(array: &str, from: usize, limit: usize, keep: Keep) -> Part<'_> {
    let (mut events, mut unreadable, mut rest) = (Vec::new(), 0, &array[from..]);
    let stop = loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',']);
        let offset = array.len() - rest.len();
        if rest.starts_with(']') {
            break Stop::Finished;
        } else if rest.is_empty() {
            break Stop::Cut;
        } else if offset >= limit {
            break Stop::Paused(offset);
        }
        let length = match first_value::<Written>(rest) {
            Ok((written, length)) => {
                let event = written.into_event(&rest[..length]);
                if keep(event.kind) {
                    events.push(event);
                }
                length
            }
            Err(error) if error.is_eof() => break Stop::Cut,
            Err(_) => match first_value::<IgnoredAny>(rest) {
                Ok((_, length)) => {
                    unreadable += 1;
                    length
                }
                // The parser reports a file that ends inside a number as a syntax error.
                Err(_) if rest.starts_with('{') && !rest.ends_with(['}', ']']) => break Stop::Cut,
                Err(_) => break Stop::Damaged(offset),
            },
        };
        rest = &rest[length..];
    };
    Part { events, unreadable, stop }
}

/// The JSON value that the text starts with, and its length.
fn first_value<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<T>();
    let value = values.next().unwrap_or_else(|| serde_json::from_str(text))?;
    Ok((value, values.byte_offset()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = r#"{"traceEvents":[
{"ph":"M","name":"tabscope_trace","args":{"version":1}},
{"ph":"X","cat":"task","name":"a","pid":1,"tid":1,"ts":1.5,"dur":2e1,"args":{"id":1,"unfinished":true}},
{"ph":"i","cat":"step","name":"step","ts":2,"args":{"other":-1.5,"stack":[{"name":"f"},{"name":"g"}]}},
{"ph":"i","cat":"console","name":"log","pid":1,"tid":1,"ts":3,"args":{"text":"中文 \"]}\n\u001b","cause":1}}
]}"#;

    fn decode(bytes: Vec<u8>) -> String {
        encoding_rs::UTF_8.decode(&bytes).0.into_owned()
    }

    fn outcome(text: &str) -> (usize, String) {
        match parse("t.json", text, |_| true) {
            Ok((events, warnings)) => (events.len(), warnings.iter().map(Phrase::to_string).collect()),
            Err(error) => (0, format!("error: {error}")),
        }
    }

    #[test]
    fn opens_up_to_a_cut_at_any_byte() {
        for cut in 1..TRACE.len() {
            let text = decode(TRACE.as_bytes()[..cut].to_vec());
            let whole = text.lines().filter(|line| line.trim_end_matches(',').ends_with("}}")).count();
            assert_eq!(outcome(&text), (whole, "t.json is cut short; reading it up to the cut".into()), "{text}");
        }
    }

    #[test]
    fn opens_however_it_was_saved() {
        let value: serde_json::Value = serde_json::from_str(TRACE).unwrap();
        let utf16 = format!("\u{feff}{TRACE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for text in [
            decode(format!("\u{feff}{}", TRACE.replace('\n', "\r\n")).into()),
            TRACE.replace(",\n", "\n,"),
            format!("{value}"),
            format!("{value:#}"),
            format!("{}", value["traceEvents"]),
            decode(utf16),
        ] {
            assert_eq!(outcome(&text), (4, String::new()), "{text}");
        }
    }

    #[test]
    fn says_what_is_wrong() {
        let dropped = r#"{"ph":"M","name":"dropped_events","args":{"count":7}},{"ph":"X""#;
        for (text, events, words) in [
            (" \n".to_string(), 0, "error: t.json is empty"),
            ("<html>".to_string(), 0, "error: t.json is not a trace"),
            ("[1, 2]".to_string(), 0, "error: t.json is not a trace"),
            (TRACE.replace("tabscope_trace", "other"), 0, "error: t.json is not a trace"),
            (TRACE.replace("\"version\":1", "\"version\":2"), 0, "version 2, which is newer"),
            (TRACE.replace("\"id\":1", "\"id\":[]"), 3, "skipped 1 malformed event"),
            (TRACE.replace("\"ts\":2", "ts"), 2, "damaged at line 4"),
            (TRACE.replace(r#"{"ph":"X""#, dropped), 5, "dropped 7 events"),
        ] {
            let (found, message) = outcome(&text);
            assert!(found == events && message.contains(words), "{found} events and {message:?} for {text}");
        }
    }
}
