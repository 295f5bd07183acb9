//! What a thread writes into its process's ring.

use super::{Activity, Fate, FrameCallback, Handover, Inherited, Source, Stage};
use crate::label::Kind;
use crate::messages::Level;
use crate::{Id, TabId};
use serde::{Deserialize, Serialize};
use tabscope_words::Phrase;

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
        kind: Kind,
        detail: &'a str,
        site: Option<&'a str>,
        inherited: Option<Inherited>,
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
    /// The schedule held the running task back.
    Held,
    /// The running task owes more to this than to what scheduled it.
    Recause {
        cause: Id,
    },
    /// A better site for the running microtask than where it happened to be queued.
    Resite {
        site: &'a str,
    },
    Begin {
        activity: Activity,
        site: Option<&'a str>,
    },
    /// Of this thread's innermost slice.
    End,
    /// A send, which has a cause, or a receipt.
    Message {
        id: Id,
        sent_because: Option<Id>,
        name: &'a str,
        variant: Option<&'a str>,
        summary: &'a str,
        size: usize,
        start: u64,
    },
    /// With a start if the thread worked on it first.
    Handover {
        why: Handover,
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
    /// `handle` is what `requestAnimationFrame` returned.
    FrameCallback {
        what: FrameCallback,
        handle: u32,
        site: Option<&'a str>,
    },
    Picture {
        png: &'a [u8],
    },
    /// What happened to a child. Only the browser process's own ring is believed about this.
    Process {
        what: Fate,
        pid: u32,
        tab: Option<TabId>,
        detail: Option<Phrase>,
        /// If it exited by itself.
        code: Option<i32>,
    },
    Stage {
        what: Stage,
        cause: Id,
        words: Phrase,
    },
    /// A source map is on its way, so the sites that follow are provisional.
    AwaitSites,
    /// What each provisional site has turned out to be.
    Sites {
        #[serde(borrow)]
        settled: Vec<(&'a str, &'a str)>,
    },
    /// A form is about to put a password into a URL, under this name.
    PasswordField {
        name: &'a str,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry<'a> {
    pub time: u64,
    pub thread: u32,
    #[serde(borrow)]
    pub record: Record<'a>,
}
