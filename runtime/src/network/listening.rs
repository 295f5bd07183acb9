//! Another program speaks when it likes. Under a schedule, what it says at once is waited for, so that every run has
//! the same events to put in order.

use super::Job;
use crate::host::host;
use std::time::{Duration, Instant};
use tabscope_protocol::RequestId;

/// A program that is silent for this long has said what it had to.
const PAUSE: Duration = Duration::from_millis(150);
/// For one that never pauses.
const LONGEST: Duration = Duration::from_millis(600);

/// Blocks until the socket or the response pauses or ends. Tells whether anything has come.
pub(super) fn wait_for_a_pause(id: RequestId) -> bool {
    let ((watcher, arrivals), end) = (crossbeam_channel::unbounded(), Instant::now() + LONGEST);
    host().network(Job::Watch(id, watcher));
    // The pause begins once the watch has.
    super::flush();
    std::iter::from_fn(|| arrivals.recv_timeout(PAUSE).ok().filter(|()| Instant::now() < end)).count() > 0
}
