//! One event. It borrows from the file, and holds only what is needed of a million of them.

use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

/// In microseconds, as all times here.
pub const MILLISECOND: f64 = 1e3;
/// <https://w3c.github.io/longtasks/#long-task>
const LONG_TASK: f64 = 50.0 * MILLISECOND;
/// Thirty years. With times held to this, no sum of them overflows.
const END_OF_TIME: f64 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Task,
    Microtask,
    /// The sending of a message.
    Message,
    Handover,
    Gui,
    Blocked,
    Phase,
    Schedule,
    Cancel,
    Console,
    Process,
    Crash,
    Receipt,
    Metadata,
    /// Flows, counters, steps and pictures.
    Other,
}

impl Kind {
    pub const CATEGORIES: [(&'static str, Kind); 12] = [
        ("task", Kind::Task),
        ("microtask", Kind::Microtask),
        ("ipc", Kind::Message),
        ("handover", Kind::Handover),
        ("gui", Kind::Gui),
        ("blocked", Kind::Blocked),
        ("phase", Kind::Phase),
        ("schedule", Kind::Schedule),
        ("cancel", Kind::Cancel),
        ("console", Kind::Console),
        ("process", Kind::Process),
        ("crash", Kind::Crash),
    ];

    pub fn of_category(category: &str) -> Option<Kind> {
        Kind::CATEGORIES.iter().find(|(name, _)| *name == category).map(|(_, kind)| *kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thread {
    pub pid: u32,
    pub tid: u32,
}

/// An id that is missing is 0, and a text that is missing is empty.
pub struct Event<'a> {
    pub json: &'a str,
    pub kind: Kind,
    pub name: Cow<'a, str>,
    pub thread: Thread,
    pub start: f64,
    pub duration: f64,
    pub unfinished: bool,
    /// For a hand-over, that of its task.
    pub id: u64,
    pub cause: u64,
    pub via: u64,
    /// When it could first have run.
    pub ready: f64,
    pub delay: Option<f64>,
    /// Empty where no line of the user's is to blame.
    pub site: Cow<'a, str>,
    /// Whichever it has of `text`, `summary`, `reason` and `detail`.
    pub text: Cow<'a, str>,
}

impl Event<'_> {
    pub fn end(&self) -> f64 {
        self.start + self.duration
    }

    pub fn runs_code(&self) -> bool {
        matches!(self.kind, Kind::Task | Kind::Microtask)
    }

    pub fn is_long_task(&self) -> bool {
        self.kind == Kind::Task && self.duration >= LONG_TASK
    }

    /// All its `args`. This parses the event again, so it is for the few that are shown.
    pub fn args(&self) -> Value {
        let mut event: Value = serde_json::from_str(self.json).unwrap_or_default();
        event.get_mut("args").map(Value::take).unwrap_or_default()
    }

    pub fn number(&self, arg: &str) -> Option<u32> {
        u32::try_from(self.args()[arg].as_u64()?).ok()
    }

    pub fn string(&self, arg: &str) -> String {
        self.args()[arg].as_str().unwrap_or_default().to_string()
    }
}

/// Serde borrows a `Cow` inside an `Option` only through a wrapper.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

fn or_empty(text: Option<Text<'_>>) -> Cow<'_, str> {
    text.map_or(Cow::Borrowed(""), |text| text.0)
}

/// A task that no code asked for is given the start of its document as a site. A script's first
/// statement is there too, but asks for other tasks than these.
fn is_stand_in(site: &str, source: &str) -> bool {
    site.strip_suffix(":1:1").is_some_and(|url| {
        matches!(source, "parser" | "dom-manipulation" | "rendering" | "user-interaction" | "command" | "main")
            || url.ends_with(".html")
            || url.ends_with('/')
    })
}

/// An event as the file has it.
#[derive(Deserialize)]
pub struct Written<'a> {
    #[serde(borrow)]
    ph: Text<'a>,
    #[serde(borrow)]
    cat: Option<Text<'a>>,
    #[serde(borrow)]
    name: Option<Text<'a>>,
    pid: Option<u32>,
    tid: Option<u32>,
    ts: Option<f64>,
    dur: Option<f64>,
    #[serde(borrow, default)]
    args: WrittenArgs<'a>,
}

#[derive(Default, Deserialize)]
struct WrittenArgs<'a> {
    id: Option<u64>,
    task: Option<u64>,
    cause: Option<u64>,
    via: Option<u64>,
    ready: Option<f64>,
    delay: Option<f64>,
    unfinished: Option<bool>,
    #[serde(borrow)]
    direction: Option<Text<'a>>,
    #[serde(borrow)]
    source: Option<Text<'a>>,
    #[serde(borrow)]
    site: Option<Text<'a>>,
    #[serde(borrow)]
    text: Option<Text<'a>>,
    #[serde(borrow)]
    summary: Option<Text<'a>>,
    #[serde(borrow)]
    reason: Option<Text<'a>>,
    #[serde(borrow)]
    detail: Option<Text<'a>>,
}

impl<'a> Written<'a> {
    pub fn into_event(self, json: &'a str) -> Event<'a> {
        let Written { ph, cat, name, pid, tid, ts, dur, args } = self;
        let kind = match (&*ph.0, Kind::of_category(&or_empty(cat))) {
            ("M", _) => Kind::Metadata,
            ("X", Some(Kind::Message)) if or_empty(args.direction) == "receive" => Kind::Receipt,
            ("X" | "i", Some(kind)) => kind,
            _ => Kind::Other,
        };
        let source = or_empty(args.source);
        let start = ts.unwrap_or(0.0).clamp(-END_OF_TIME, END_OF_TIME);
        Event {
            json,
            kind,
            name: or_empty(name),
            thread: Thread { pid: pid.unwrap_or(0), tid: tid.unwrap_or(0) },
            start,
            duration: dur.unwrap_or(0.0).clamp(0.0, END_OF_TIME),
            unfinished: args.unfinished.unwrap_or(false),
            id: args.id.or(args.task).unwrap_or(0),
            cause: args.cause.unwrap_or(0),
            via: args.via.unwrap_or(0),
            ready: args.ready.unwrap_or(start).clamp(-END_OF_TIME, start),
            delay: args.delay.map(|ms| (ms * MILLISECOND).clamp(0.0, END_OF_TIME)),
            site: or_empty(args.site.filter(|site| !is_stand_in(&site.0, &source))),
            text: or_empty(args.text.or(args.summary).or(args.reason).or(args.detail)),
        }
    }
}
