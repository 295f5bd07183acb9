//! One event of a trace, as docs/trace-format.md describes it.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

pub const VERSION: u32 = 1;

/// Times are those of `os::now` until the event is written.
#[derive(Default)]
pub struct Event<'a> {
    pub phase: &'static str,
    pub category: &'static str,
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
    pub child_serial: Option<u32>,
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
    delay: f64,
    direction: &'a str,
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
    detail: &'a str,
    version: u32,
    count: u64,
    unfinished: bool,
}

#[derive(Serialize)]
pub struct Frame<'a> {
    pub name: &'a str,
    pub site: &'a str,
}

pub fn microseconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e3
}

impl<'a> Event<'a> {
    pub fn metadata(name: &'a str, pid: u32, tid: u32, args: Args<'a>) -> Event<'a> {
        Event { phase: "M", category: "__metadata", name, pid, tid, args, ..Event::default() }
    }

    /// The first event of every trace.
    pub fn header() -> Event<'static> {
        Event::metadata("tabscope_trace", std::process::id(), 0, Args { version: Some(VERSION), ..Args::default() })
    }
}

impl Serialize for Event<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct TaskArgs<'a> {
            #[serde(flatten)]
            args: &'a Args<'a>,
            ready: f64,
            queued: f64,
        }
        let since_origin = |time: u64| microseconds(time.saturating_sub(self.origin));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("ph", self.phase)?;
        map.serialize_entry("cat", self.category)?;
        map.serialize_entry("name", self.name)?;
        map.serialize_entry("pid", &self.pid)?;
        map.serialize_entry("tid", &self.tid)?;
        map.serialize_entry("ts", &since_origin(self.time))?;
        match (self.phase, self.duration, self.flow) {
            (_, Some(duration), _) => map.serialize_entry("dur", &microseconds(duration))?,
            (_, _, Some(flow)) => map.serialize_entry("id", &flow)?,
            ("i", ..) => map.serialize_entry("s", "t")?,
            _ => {}
        }
        if self.phase == "f" {
            map.serialize_entry("bp", "e")?;
        }
        match self.waited {
            Some([ready, queued]) => map.serialize_entry(
                "args",
                &TaskArgs { args: &self.args, ready: since_origin(ready), queued: since_origin(queued) },
            )?,
            None => map.serialize_entry("args", &self.args)?,
        }
        map.end()
    }
}
