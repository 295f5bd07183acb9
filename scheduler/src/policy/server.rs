//! What changes when one of the children is the pages' server.
//!
//! It goes on while the pages are held, since they may be waiting for their documents. But a server is never done, so
//! its timers count only while someone has a use for them.

use crate::MILLISECOND;
use tabscope_protocol::schedule::{Enabled, Rank};

/// For how long the pages wait for a server that only has timers, before they count as stuck.
const PATIENCE: u64 = 300_000 * MILLISECOND;

pub(super) struct Server {
    /// Something may be on its way to it or from it.
    pub has_traffic: bool,
    pub is_settling: bool,
    /// It has yet to listen, or to give a document or answer a blocked thread.
    pub is_awaited: bool,
    /// The pages were held, and stay so until it has nothing left to do, which is a repeatable moment.
    pub runs_alone: bool,
    /// The last decision found nothing to run.
    pub is_idle: bool,
    /// When a page last had a turn.
    pub last_use: u64,
}

impl Server {
    pub fn new() -> Server {
        Server {
            has_traffic: false,
            is_settling: false,
            is_awaited: true,
            runs_alone: true,
            is_idle: false,
            last_use: 0,
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_idle && !self.has_traffic && !self.is_settling
    }

    /// Whether one of its events may go next.
    pub fn allows(&self, enabled: &Enabled, now: u64, pages_go_on: bool) -> bool {
        match enabled.rank {
            Rank::Future(due) if due > now => {
                (if self.runs_alone { self.is_awaited } else { pages_go_on }) && due <= self.last_use + PATIENCE
            }
            _ => true,
        }
    }
}
