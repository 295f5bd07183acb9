use crate::Id;
use crate::messages::Level;
use serde::{Deserialize, Serialize};

/// The queue that a task or microtask waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    Timer,
    Networking,
    PostedMessage,
    DomManipulation,
    UserInteraction,
    Navigation,
    Parser,
    Rendering,
    Idle,
    FileReading,
    WebSocket,
    Worker,
    Command,
    Main,
    Immediate,
    Io,
    Pending,
    Close,
    Microtask,
    Tick,
}

impl Source {
    pub const ALL: [(Source, &str); 20] = [
        (Source::Timer, "timer"),
        (Source::Networking, "networking"),
        (Source::PostedMessage, "posted-message"),
        (Source::DomManipulation, "dom-manipulation"),
        (Source::UserInteraction, "user-interaction"),
        (Source::Navigation, "navigation"),
        (Source::Parser, "parser"),
        (Source::Rendering, "rendering"),
        (Source::Idle, "idle"),
        (Source::FileReading, "file-reading"),
        (Source::WebSocket, "websocket"),
        (Source::Worker, "worker"),
        (Source::Command, "command"),
        (Source::Main, "main"),
        (Source::Immediate, "immediate"),
        (Source::Io, "io"),
        (Source::Pending, "pending"),
        (Source::Close, "close"),
        (Source::Microtask, "microtask"),
        (Source::Tick, "tick"),
    ];

    pub fn name(self) -> &'static str {
        Source::ALL[self as usize].1
    }

    pub fn named(name: &str) -> Option<Source> {
        Source::ALL.iter().find(|(_, known)| *known == name).map(|(source, _)| *source)
    }

    pub fn is_microtask(self) -> bool {
        matches!(self, Source::Microtask | Source::Tick)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SpanKind {
    Gui,
    Blocked,
    Phase,
}

/// One thing that a thread did. Slices begin and end in separate records, so that one cut short
/// by SIGKILL is still there. Times are those of `os::now`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Record<'a> {
    /// Before a thread's first record.
    Thread {
        name: &'a str,
    },
    /// The text of a file that sites point into.
    File {
        url: &'a str,
        text: &'a str,
    },
    /// All that is known of a task or microtask before it runs. `delay` is in milliseconds.
    Schedule {
        id: Id,
        cause: Id,
        source: Source,
        name: &'a str,
        site: Option<&'a str>,
        delay: Option<f64>,
    },
    Cancel {
        id: Id,
    },
    BeginTask {
        id: Id,
        source: Source,
        ready: u64,
        queued: u64,
        via: Id,
    },
    /// A better site for the running microtask than where it happened to be queued.
    Resite {
        site: &'a str,
    },
    Begin {
        kind: SpanKind,
        name: &'a str,
        site: Option<&'a str>,
    },
    /// `timeout` is in milliseconds, or -1.
    BeginPoll {
        timeout: i64,
        reason: &'a str,
    },
    /// Of this thread's innermost slice.
    End,
    /// A send, which has a cause, or a receipt.
    Message {
        id: Id,
        sent_because: Option<Id>,
        name: &'a str,
        summary: &'a str,
        size: usize,
        start: u64,
    },
    /// With a start if the thread worked on it first.
    Handover {
        name: &'a str,
        task: Id,
        start: Option<u64>,
    },
    /// The length of a queue of the agent on the named thread.
    Queue {
        thread: &'a str,
        source: Source,
        length: usize,
    },
    Console {
        level: Level,
        text: &'a str,
        cause: Id,
        site: Option<&'a str>,
    },
    /// A statement is about to run, or what else `name` says. The stack has names and sites, innermost first.
    Step {
        name: &'a str,
        site: &'a str,
        stack: Vec<(&'a str, &'a str)>,
    },
    /// `name` is `request`, `cancel` or `run`, and `handle` is what `requestAnimationFrame` returned.
    FrameCallback {
        name: &'a str,
        handle: u32,
        site: Option<&'a str>,
    },
    Picture {
        png: &'a [u8],
    },
    /// What befell a child. Only the browser process's own ring is believed about this.
    Process {
        what: &'a str,
        pid: u32,
        tab: u32,
        detail: &'a str,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry<'a> {
    pub time: u64,
    pub thread: u32,
    #[serde(borrow)]
    pub record: Record<'a>,
}
