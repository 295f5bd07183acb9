//! A tab is idle when nothing holds it: no task, timer, request or frame is pending anywhere in it.

use crate::source::registry::{self, Position};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use strum::{EnumCount, VariantArray};
use tabscope_protocol::Id;
use tabscope_protocol::label::Label;
use tabscope_protocol::messages::Pending;
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::trace::Source;

/// Finding a source line takes longer than setting a timer, so only this many holds have one at a time.
const DESCRIBED_HOLDS: usize = 16;

static TOTAL: AtomicUsize = AtomicUsize::new(0);
static BY_SOURCE: [AtomicUsize; Source::COUNT] = [const { AtomicUsize::new(0) }; _];
static DESCRIBED: Mutex<BTreeMap<Id, (Label, Option<Position>)>> = Mutex::new(BTreeMap::new());
static WAITERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());
static CONNECTIONS_HOLD: AtomicBool = AtomicBool::new(false);

/// Keeps the tab from being idle until it is dropped.
pub struct Hold {
    source: Source,
    description: Option<Id>,
}

impl Hold {
    #[inline]
    pub fn new(source: Source) -> Hold {
        TOTAL.fetch_add(1, Ordering::AcqRel);
        BY_SOURCE[source as usize].fetch_add(1, Ordering::Relaxed);
        Hold { source, description: None }
    }

    /// For what may take long, so that a timeout can name it.
    pub(crate) fn described(source: Source, describe: impl FnOnce() -> (Label, Option<Position>)) -> Hold {
        let mut hold = Hold::new(source);
        if DESCRIBED.lock().len() < DESCRIBED_HOLDS {
            let description = describe();
            DESCRIBED.lock().insert(*hold.description.insert(Id::next()), description);
        }
        hold
    }

    /// An open socket or event stream counts as pending work only under `--until` or `--for`.
    pub(crate) fn for_connection() -> Option<Hold> {
        CONNECTIONS_HOLD.load(Ordering::Relaxed).then(|| Hold::new(Source::WebSocket))
    }
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        self.description.map(|id| DESCRIBED.lock().remove(&id));
        BY_SOURCE[self.source as usize].fetch_sub(1, Ordering::Relaxed);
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

pub(crate) fn awaits_the_network() -> bool {
    [Source::Networking, Source::WebSocket].iter().any(|source| BY_SOURCE[*source as usize].load(Ordering::Relaxed) > 0)
}

pub fn holds() -> usize {
    TOTAL.load(Ordering::Acquire)
}

/// Whether any of the pending work is this thread's.
pub fn holds_this_agent() -> bool {
    let agent = crate::agent::agent();
    holds() > 0 && (agent.tasks.has_a_hold() || agent.requests.has_a_socket() || !agent.inbox.is_empty())
}

/// Calls `waiter` on the thread that drops the last hold.
pub fn when_idle(waiter: impl FnOnce() + Send + 'static) {
    let _until_listed = Hold::new(Source::Command);
    WAITERS.lock().push(Box::new(waiter));
}

pub(crate) fn pending() -> Pending {
    let counts = Source::VARIANTS.iter().map(|source| (*source, BY_SOURCE[*source as usize].load(Ordering::Relaxed)));
    let (counts, described) = (counts.filter(|(_, count)| *count > 0).collect(), DESCRIBED.lock().clone());
    let example = |(label, position): (Label, Option<Position>)| {
        Event::new(Name::default(), label, position.map(|position| registry::site_so_far(&position).into()))
    };
    Pending { counts, examples: described.into_values().map(example).collect() }
}
