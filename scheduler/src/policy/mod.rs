//! The ways to pick one of the events that are enabled.

mod driver;
mod follower;
mod lateness;
mod priorities;
mod server;
mod steering;

pub use driver::{Driver, Waiting};
pub use lateness::Lateness;
pub use priorities::{Priorities, Rule};
pub use steering::{Order, Seat, Steering};

use crate::enabled::task_queues::Head;

/// The policy of real time. As in Chromium, the task that became ready first runs next, unless a frame is late.
pub fn first_ready(enabled: impl Iterator<Item = Head>, now: u64) -> Option<Head> {
    enabled.min_by_key(|head| (!head.is_late_frame(now), head.ready, head.id))
}
