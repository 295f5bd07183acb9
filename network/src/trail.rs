//! For traces: the message that last moved a transfer on, which is the cause of what it says next.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tabscope_protocol::{Id, trace};

tokio::task_local!(static CURRENT: Trail);

#[derive(Clone, Default)]
pub struct Trail(Arc<AtomicU64>);

impl From<Id> for Trail {
    fn from(cause: Id) -> Trail {
        Trail(Arc::new(cause.0.into()))
    }
}

impl Trail {
    /// It begins with what this thread is working on.
    pub fn begin() -> Trail {
        trace::cause().into()
    }

    pub fn get(&self) -> Id {
        Id(self.0.load(Relaxed))
    }

    pub fn set(&self, cause: Id) {
        self.0.store(cause.0, Relaxed);
    }

    pub fn follow<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }
}

pub fn current() -> Trail {
    CURRENT.try_with(Trail::clone).unwrap_or_default()
}
