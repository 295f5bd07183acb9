use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering};

/// Names a task, a message or a request. No two processes of one browser make the same id, and
/// every id fits a JavaScript number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

static NEXT: AtomicU64 = AtomicU64::new(1);

impl Id {
    pub const NONE: Id = Id(0);

    /// Ids grow, so within a process they also tell which came first.
    pub fn next() -> Id {
        Id(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Moves this process to the range of the browser's `serial`-th child.
    pub fn use_range(serial: u32) {
        const RANGES: u64 = (1 << 21) - 1;
        NEXT.store((u64::from(serial) % RANGES + 1) << 32, Ordering::Relaxed);
    }

    pub fn is_none(self) -> bool {
        self == Id::NONE
    }
}

impl std::fmt::Debug for Id {
    /// The count within the process is enough for people to pair a question with its answer.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.0 as u32)
    }
}
