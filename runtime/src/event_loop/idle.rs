//! A tab is idle when nothing holds it: no task, timer, request or frame is pending anywhere in it.

use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use tabscope_protocol::trace::Source;

static TOTAL: AtomicUsize = AtomicUsize::new(0);
static BY_SOURCE: [AtomicUsize; Source::ALL.len()] = [const { AtomicUsize::new(0) }; _];
static WAITERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());
static CONNECTIONS_HOLD: AtomicBool = AtomicBool::new(false);

/// Keeps the tab from being idle until it is dropped.
pub struct Hold(Source);

impl Hold {
    #[inline]
    pub fn new(source: Source) -> Hold {
        TOTAL.fetch_add(1, Ordering::AcqRel);
        BY_SOURCE[source as usize].fetch_add(1, Ordering::Relaxed);
        Hold(source)
    }

    /// An open socket or event stream is no work, unless the user is waiting for what it brings.
    pub(crate) fn for_connection() -> Option<Hold> {
        CONNECTIONS_HOLD.load(Ordering::Relaxed).then(|| Hold::new(Source::WebSocket))
    }
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        BY_SOURCE[self.0 as usize].fetch_sub(1, Ordering::Relaxed);
        if TOTAL.fetch_sub(1, Ordering::AcqRel) == 1 {
            let waiters = std::mem::take(&mut *WAITERS.lock());
            // One waiter may make new work, which the others then wait for.
            for waiter in waiters {
                if holds() == 0 { waiter() } else { when_idle(waiter) }
            }
        }
    }
}

pub fn let_connections_hold() {
    CONNECTIONS_HOLD.store(true, Ordering::Relaxed);
}

pub fn holds() -> usize {
    TOTAL.load(Ordering::Acquire)
}

/// Calls `waiter` on whichever thread lets go last.
pub fn when_idle(waiter: impl FnOnce() + Send + 'static) {
    let _until_listed = Hold::new(Source::Command);
    WAITERS.lock().push(Box::new(waiter));
}

/// Such as "2 timers, 1 request".
pub fn describe_pending() -> String {
    let counts =
        Source::ALL.iter().map(|(source, name)| (source, name, BY_SOURCE[*source as usize].load(Ordering::Relaxed)));
    let parts = counts.filter(|(.., count)| *count > 0).map(|(source, name, count)| {
        let what = match source {
            Source::Timer => "timer".into(),
            Source::Networking => "request".into(),
            Source::Rendering => "frame".into(),
            Source::PostedMessage | Source::Worker => "message".into(),
            Source::WebSocket => "open connection".into(),
            Source::Navigation => "page load".into(),
            Source::Main => "Node script".into(),
            _ => format!("{name} task"),
        };
        format!("{count} {what}{}", if count == 1 { "" } else { "s" })
    });
    parts.collect::<Vec<_>>().join(", ")
}
