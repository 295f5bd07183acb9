//! The `timer` thread holds the deadlines, so that timers come due on time while `js` is busy.
//! It knows nothing of JavaScript, and sleeps for ever when it holds none.

use super::watchdog::Watchdog;
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::time::Duration;
use tabscope_protocol::trace::Handover;
use tabscope_protocol::{Id, os};
use tabscope_runtime::event_loop::{Ticket, note_handover};
use tabscope_runtime::host::host;

/// This many waiting orders wake the thread, even if none is urgent.
const BACKLOG: usize = 1024;

static MAILBOX: Mutex<Mailbox> = Mutex::new(Mailbox { orders: Vec::new(), asleep_until: 0 });
static CHANGE: Condvar = Condvar::new();

/// Agents only append their orders here. The timer thread sorts them.
struct Mailbox {
    orders: Vec<Order>,
    /// Zero while the thread is awake.
    asleep_until: u64,
}

enum Order {
    Start(u64, Ticket<()>),
    Cancel(u64, Id),
}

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
    post(Order::Start(deadline, ticket), deadline);
}

pub fn cancel(deadline: u64, task: Id) {
    post(Order::Cancel(deadline, task), u64::MAX);
}

fn post(order: Order, needed_by: u64) {
    let mut mailbox = MAILBOX.lock();
    mailbox.orders.push(order);
    if needed_by < mailbox.asleep_until || mailbox.orders.len() == BACKLOG {
        mailbox.asleep_until = 0;
        CHANGE.notify_one();
    }
}

pub fn wake() {
    let _not_between_look_and_sleep = MAILBOX.lock();
    CHANGE.notify_one();
}

pub fn run() {
    let (mut deadlines, mut watchdog) = (Deadlines(BTreeMap::new()), Watchdog::default());
    loop {
        for order in wait_for_orders(deadlines.first(), &watchdog) {
            match order {
                Order::Start(deadline, ticket) => deadlines.0.insert((deadline, ticket.id()), ticket),
                Order::Cancel(deadline, task) => deadlines.0.remove(&(deadline, task)),
            };
        }
        for (deadline, ticket) in deadlines.take_due(os::now()) {
            note_handover(Handover::TimerDue, ticket.id());
            host().trigger(ticket.into_delivery((), deadline, Id::NONE));
        }
        watchdog.look();
    }
}

/// Sleeps until there are orders, a deadline has come, or the watchdog must check again.
fn wait_for_orders(first_deadline: Option<u64>, watchdog: &Watchdog) -> Vec<Order> {
    let mut mailbox = MAILBOX.lock();
    if mailbox.orders.is_empty() {
        let next = first_deadline.into_iter().chain(watchdog.next_look()).min();
        mailbox.asleep_until = next.unwrap_or(u64::MAX);
        match next {
            Some(next) => drop(CHANGE.wait_for(&mut mailbox, Duration::from_nanos(next.saturating_sub(os::now())))),
            None => CHANGE.wait(&mut mailbox),
        }
        mailbox.asleep_until = 0;
    }
    std::mem::take(&mut mailbox.orders)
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
