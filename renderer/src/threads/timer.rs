//! The `timer` thread holds the deadlines, so that timers come due on time while `js` is busy.
//! It knows nothing of JavaScript, and sleeps for ever when it holds none.

use super::watchdog;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::time::Duration;
use tabscope_protocol::{Id, os};
use tabscope_runtime::event_loop::{Ticket, note_handover};
use tabscope_runtime::host::host;

/// While timers come due by the thousand, they go in batches, or `js` would keep waiting for the lock.
const CROWD: usize = 16;
const PAUSE_AFTER_A_CROWD: Duration = Duration::from_micros(500);

static DEADLINES: Mutex<Deadlines<Ticket<()>>> = Mutex::new(Deadlines(BTreeMap::new()));
static CHANGE: Condvar = Condvar::new();

struct Deadlines<T>(BTreeMap<(u64, Id), T>);

impl<T> Deadlines<T> {
    fn first(&self) -> Option<u64> {
        self.0.first_key_value().map(|((deadline, _), _)| *deadline)
    }

    /// In order of deadline, and for equal ones in the order in which they were set.
    fn take_due(&mut self, now: u64) -> Vec<(u64, T)> {
        std::iter::from_fn(|| {
            self.0.first_entry().filter(|first| first.key().0 <= now).map(|first| (first.key().0, first.remove()))
        })
        .collect()
    }
}

pub fn start(deadline: u64, ticket: Ticket<()>) {
    let mut deadlines = DEADLINES.lock();
    if deadlines.first().is_none_or(|first| deadline < first) {
        CHANGE.notify_one();
    }
    deadlines.0.insert((deadline, ticket.id()), ticket);
}

pub fn cancel(deadline: u64, task: Id) {
    DEADLINES.lock().0.remove(&(deadline, task));
}

pub fn wake() {
    let _not_between_look_and_sleep = DEADLINES.lock();
    CHANGE.notify_one();
}

pub fn run() {
    let mut deadlines = DEADLINES.lock();
    loop {
        let due = deadlines.take_due(os::now());
        if !due.is_empty() || watchdog::is_overdue() {
            MutexGuard::unlocked(&mut deadlines, || {
                let is_crowd = due.len() >= CROWD;
                for (deadline, ticket) in due {
                    note_handover("timer due", ticket.id());
                    host().trigger(ticket.into_delivery((), deadline, Id::NONE));
                }
                watchdog::check();
                if is_crowd {
                    std::thread::sleep(PAUSE_AFTER_A_CROWD);
                }
            });
            continue;
        }
        match deadlines.first().into_iter().chain(watchdog::next_check()).min() {
            Some(next) => drop(CHANGE.wait_for(&mut deadlines, Duration::from_nanos(next.saturating_sub(os::now())))),
            None => CHANGE.wait(&mut deadlines),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_are_never_early_and_keep_their_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut deadlines, mut now, mut fired) = (Deadlines(BTreeMap::new()), 0, Vec::new());
        for id in 0..5000 {
            deadlines.0.insert((now + random.u64(1..50), Id(id)), id);
            now += random.u64(0..3);
            let due = deadlines.take_due(now);
            assert!(due.iter().all(|(deadline, _)| *deadline <= now));
            assert!(deadlines.first().is_none_or(|first| first > now));
            fired.extend(due);
        }
        fired.extend(deadlines.take_due(u64::MAX));
        assert!(fired.len() == 5000 && fired.is_sorted());
    }
}
