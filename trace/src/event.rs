//! One event of a trace, as docs/trace-format.md describes it.

use crate::secrets;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use strum::{EnumString, IntoStaticStr};
use tabscope_protocol::ProcessId;
use tabscope_words::Both;

pub const VERSION: u32 = 1;

/// `ph` of Chromium's trace format.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub enum Phase {
    #[default]
    #[serde(rename = "M")]
    Metadata,
    #[serde(rename = "X")]
    Slice,
    #[serde(rename = "i")]
    Instant,
    #[serde(rename = "C")]
    Counter,
    #[serde(rename = "s")]
    FlowStart,
    #[serde(rename = "f")]
    FlowEnd,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, IntoStaticStr, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Category {
    #[default]
    #[strum(serialize = "__metadata")]
    Metadata,
    Task,
    Microtask,
    #[strum(serialize = "ipc")]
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
    Queue,
    Step,
    FrameCallback,
    Picture,
    Stage,
}

impl Category {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The names of metadata events.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Metadata {
    TabscopeTrace,
    ProcessName,
    ThreadName,
    Source,
    DroppedEvents,
    DocumentEntered,
    DocumentLeft,
}

/// Times are those of `os::now` until the event is written.
#[derive(Default)]
pub struct Event<'a> {
    pub phase: Phase,
    pub category: Category,
    pub name: &'a str,
    pub pid: u32,
    pub tid: u32,
    pub time: u64,
    pub duration: Option<u64>,
    pub flow: Option<u64>,
    pub args: Args<'a>,
    /// When a task became ready, and when it was queued.
    pub waited: Option<[u64; 2]>,
    /// The start of the recording that it is being written to.
    pub origin: u64,
    /// On the browser process: the child whose connection this thread serves.
    pub serves: Option<ProcessId>,
}

macro_rules! args {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Default, Serialize)]
        pub struct Args<'a> {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)*
        }
    };
}

args! {
    id: u64,
    cause: u64,
    via: u64,
    task: u64,
    handle: u32,
    source: &'a str,
    site: &'a str,
    inherited: &'a str,
    held: bool,
    delay: f64,
    direction: &'a str,
    variant: &'a str,
    size: usize,
    summary: &'a str,
    timeout: i64,
    reason: &'a str,
    length: usize,
    text: &'a str,
    stack: Vec<Frame<'a>>,
    png: String,
    name: &'a str,
    kind: &'a str,
    url: &'a str,
    pid: u32,
    tab: u32,
    navigable: u32,
    parent: u32,
    opener: u32,
    detail: &'a str,
    words: Both,
    code: i32,
    version: u32,
    count: u64,
    unfinished: bool,
}

#[derive(Serialize)]
pub struct Frame<'a> {
    pub name: &'a str,
    pub site: Box<str>,
}

pub fn microseconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e3
}

impl<'a> Event<'a> {
    pub fn metadata(name: Metadata, pid: u32, tid: u32, args: Args<'a>) -> Event<'a> {
        Event { name: name.into(), pid, tid, args, ..Event::default() }
    }

    /// The first event of every trace.
    pub fn header() -> Event<'static> {
        Event::metadata(
            Metadata::TabscopeTrace,
            std::process::id(),
            0,
            Args { version: Some(VERSION), ..Args::default() },
        )
    }

    pub fn dropped(pid: u32, count: u64) -> Event<'static> {
        Event::metadata(Metadata::DroppedEvents, pid, 0, Args { count: Some(count), ..Args::default() })
    }

    /// The only way to write an event, so that none keeps a password.
    pub fn to_json(&self) -> String {
        secrets::hide(&serde_json::to_string(&Unhidden(self)).expect("plain data")).into_owned()
    }
}

/// An event before its secrets are hidden.
struct Unhidden<'a>(&'a Event<'a>);

impl Serialize for Unhidden<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct TaskArgs<'a> {
            #[serde(flatten)]
            args: &'a Args<'a>,
            ready: f64,
            queued: f64,
        }
        let event = self.0;
        let since_origin = |time: u64| microseconds(time.saturating_sub(event.origin));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("ph", &event.phase)?;
        map.serialize_entry("cat", event.category.name())?;
        map.serialize_entry("name", event.name)?;
        map.serialize_entry("pid", &event.pid)?;
        map.serialize_entry("tid", &event.tid)?;
        map.serialize_entry("ts", &since_origin(event.time))?;
        match (event.phase, event.duration, event.flow) {
            (_, Some(duration), _) => map.serialize_entry("dur", &microseconds(duration))?,
            (_, _, Some(flow)) => map.serialize_entry("id", &flow)?,
            (Phase::Instant, ..) => map.serialize_entry("s", "t")?,
            _ => {}
        }
        if event.phase == Phase::FlowEnd {
            map.serialize_entry("bp", "e")?;
        }
        match event.waited {
            Some([ready, queued]) => map.serialize_entry(
                "args",
                &TaskArgs { args: &event.args, ready: since_origin(ready), queued: since_origin(queued) },
            )?,
            None => map.serialize_entry("args", &event.args)?,
        }
        map.end()
    }
}
