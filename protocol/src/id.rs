//! A type for each kind of id, so that one cannot be taken for another.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// Names a task, a microtask or a message: whatever can be the cause of something else. No two processes
/// of one browser make the same id, and every id fits a JavaScript number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

static NEXT: AtomicU64 = AtomicU64::new(1);

impl Id {
    pub const NONE: Id = Id(0);
    pub const MAX: Id = Id(u64::MAX);

    /// Ids grow, so within a process they also tell which came first.
    pub fn next() -> Id {
        Id(NEXT.fetch_add(1, Relaxed))
    }

    /// Moves this process to a range of ids that no other child has.
    pub fn use_range_of(process: ProcessId) {
        const RANGES: u64 = (1 << 21) - 1;
        NEXT.store((u64::from(process.0) % RANGES + 1) << 32, Relaxed);
    }

    pub fn is_none(self) -> bool {
        self == Id::NONE
    }
}

impl fmt::Debug for Id {
    /// The count within the process is enough for people to pair a question with its answer.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0 as u32)
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            /// Counts from 1, in this process.
            pub fn next() -> $name {
                static LAST: AtomicU32 = AtomicU32::new(0);
                $name(LAST.fetch_add(1, Relaxed).wrapping_add(1))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl tabscope_words::Value for $name {
            fn text(&self, _: tabscope_words::Language) -> String {
                self.0.to_string()
            }
        }
    )*};
}

impl TabId {
    /// The script of `--server` takes no number from the pages.
    pub const SERVER: TabId = TabId(0);
}

ids! {
    /// A set of tabs that share cookies and storage. An exploration makes one for each run.
    BrowserId,
    /// The number that the user sees. Each browser counts its own.
    TabId,
    /// A document, or a Node script. The browser process makes these.
    DocumentId,
    /// A tab's place for a document, or a frame's.
    NavigableId,
    /// An opaque origin.
    OriginId,
    /// A child process. Unlike a pid, it is never used again.
    ProcessId,
    /// A request or a WebSocket, within its process.
    RequestId,
    /// Pairs a command with its reply.
    CommandId,
    /// Pairs a child's question with its answer.
    QuestionId,
}
