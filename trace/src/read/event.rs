//! One event. It borrows from the file, and holds only what is needed of a million of them.

use crate::Category;
use crate::narration::name_of;
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;
use std::str::FromStr;
use tabscope_protocol::label::{self, Label};
use tabscope_protocol::trace::{Inherited, Source};
use tabscope_words::{Both, Phrase, say};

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
    Stage,
    Receipt,
    Metadata,
    Step,
    FrameCallback,
    Picture,
    /// Flows and counters.
    Other,
}

impl Kind {
    pub fn of(category: Category) -> Kind {
        match category {
            Category::Metadata => Kind::Metadata,
            Category::Task => Kind::Task,
            Category::Microtask => Kind::Microtask,
            Category::Message => Kind::Message,
            Category::Handover => Kind::Handover,
            Category::Gui => Kind::Gui,
            Category::Blocked => Kind::Blocked,
            Category::Phase => Kind::Phase,
            Category::Schedule => Kind::Schedule,
            Category::Cancel => Kind::Cancel,
            Category::Console => Kind::Console,
            Category::Process => Kind::Process,
            Category::Crash => Kind::Crash,
            Category::Stage => Kind::Stage,
            Category::Step => Kind::Step,
            Category::FrameCallback => Kind::FrameCallback,
            Category::Picture => Kind::Picture,
            Category::Queue => Kind::Other,
        }
    }

    /// Whether `trace show` and `trace why` have any use for it.
    pub fn is_told(self) -> bool {
        !matches!(self, Kind::Step | Kind::FrameCallback | Kind::Picture | Kind::Other)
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
    /// The kind of a task. Older traces have only its name.
    pub label_kind: Option<label::Kind>,
    pub source: Option<Source>,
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
    /// Empty if no line of the user's source asked for it.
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

    /// A task or a microtask, or the scheduling of one.
    pub fn is_job(&self) -> bool {
        self.runs_code() || self.kind == Kind::Schedule
    }

    /// Its name, as one of the format's fixed words.
    pub fn word<T: FromStr>(&self) -> Option<T> {
        self.name.parse().ok()
    }

    pub fn label(&self) -> Label {
        self.label_kind.map_or_else(|| Label::from_spelling(&self.name), |kind| kind.about(&self.text))
    }

    /// Its name, for people.
    pub fn title(&self) -> Phrase {
        match self.kind {
            _ if self.is_job() => self.label().words(),
            Kind::Gui | Kind::Blocked | Kind::Handover => name_of("names.event", &self.name),
            _ => Phrase::verbatim(&self.name),
        }
    }

    /// Its `text`, in both languages if the trace has them.
    pub fn words(&self) -> Phrase {
        match serde_json::from_value::<Both>(self.args()["words"].take()) {
            Ok(text) => say!("common.verbatim", text),
            Err(_) => Phrase::verbatim(&self.text),
        }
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

/// A task that no code asked for has the start of its document as a site, and older traces do not mark
/// that. A script's first statement is there too, but asks for other tasks than these.
fn looks_like_a_stand_in(site: &str, source: Option<Source>) -> bool {
    use Source::*;
    site.strip_suffix(":1:1").is_some_and(|url| {
        matches!(source, Some(Parser | DomManipulation | Rendering | UserInteraction | Command | Main))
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
    kind: Option<Text<'a>>,
    #[serde(borrow)]
    inherited: Option<Text<'a>>,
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
        let kind = match (&*ph.0, or_empty(cat).parse().ok().map(Kind::of)) {
            ("M", _) => Kind::Metadata,
            ("X", Some(Kind::Message)) if or_empty(args.direction) == "receive" => Kind::Receipt,
            ("X" | "i", Some(kind)) => kind,
            _ => Kind::Other,
        };
        let (source, label_kind) = (or_empty(args.source).parse().ok(), or_empty(args.kind).parse().ok());
        let is_documents = or_empty(args.inherited).parse() == Ok(Inherited::Document);
        let is_stand_in =
            |site: &str| if label_kind.is_some() { is_documents } else { looks_like_a_stand_in(site, source) };
        let start = ts.unwrap_or(0.0).clamp(-END_OF_TIME, END_OF_TIME);
        Event {
            json,
            kind,
            name: or_empty(name),
            label_kind,
            source,
            thread: Thread { pid: pid.unwrap_or(0), tid: tid.unwrap_or(0) },
            start,
            duration: dur.unwrap_or(0.0).clamp(0.0, END_OF_TIME),
            unfinished: args.unfinished.unwrap_or(false),
            id: args.id.or(args.task).unwrap_or(0),
            cause: args.cause.unwrap_or(0),
            via: args.via.unwrap_or(0),
            ready: args.ready.unwrap_or(start).clamp(-END_OF_TIME, start),
            delay: args.delay.map(|ms| (ms * MILLISECOND).clamp(0.0, END_OF_TIME)),
            site: or_empty(args.site.filter(|site| !is_stand_in(&site.0))),
            text: or_empty(args.text.or(args.summary).or(args.reason).or(args.detail)),
        }
    }
}
