//! Messages from one document to the others of its origin.
//!
//! A sender waits for receivers that are working, so it cannot bury them in tasks. For
//! a receiver that has stopped working it does not wait: messages pile up to a limit, and are then
//! dropped.

use crate::process::Process;
use crate::{Browser, Document, Event};
use parking_lot::{Condvar, Mutex};
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};
use tabscope_protocol::limits::{CHANNELS, RELAY_BACKLOG_BYTES};
use tabscope_protocol::messages::BrowserToRenderer;
use tabscope_words::say;

/// What a message costs besides its bytes, so that small ones count.
const MESSAGE_COST: usize = 512;
/// How far a sender may run ahead.
const WINDOW_BYTES: usize = 256 * MESSAGE_COST;
/// A receiver that handles nothing for this long has stopped working.
const STALL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Relay {
    state: Mutex<State>,
    progress: Condvar,
}

#[derive(Default)]
struct State {
    /// How many times each is open.
    channels: BTreeMap<String, usize>,
    /// The cost of each message that has not been handled.
    unhandled: VecDeque<usize>,
    backlog: usize,
    stalled: bool,
    dropping: bool,
    closed: bool,
}

enum Admission {
    Admitted,
    FirstDropped,
    Dropped,
}

impl Relay {
    pub fn join(&self, name: String) -> bool {
        let channels = &mut self.state.lock().channels;
        *channels.entry(name).or_default() += 1;
        channels.len() <= CHANNELS
    }

    pub fn leave(&self, name: &str) -> bool {
        let channels = &mut self.state.lock().channels;
        let Some(count) = channels.remove(name) else { return false };
        channels.extend((count > 1).then(|| (name.into(), count - 1)));
        true
    }

    pub fn has_joined(&self, name: &str) -> bool {
        self.state.lock().channels.contains_key(name)
    }

    pub fn handled(&self) -> bool {
        let mut state = self.state.lock();
        let Some(cost) = state.unhandled.pop_front() else { return false };
        state.backlog -= cost;
        state.stalled = false;
        state.dropping &= state.backlog > WINDOW_BYTES;
        self.progress.notify_all();
        true
    }

    pub fn close(&self) {
        *self.state.lock() = State { closed: true, ..State::default() };
        self.progress.notify_all();
    }

    fn admit(&self, receiver: &Process, cost: usize) -> Admission {
        let mut state = self.state.lock();
        while state.backlog > WINDOW_BYTES && !state.stalled {
            state.stalled = self.progress.wait_for(&mut state, STALL).timed_out();
        }
        // A long task is no reason to lose messages. The deadline keeps two tabs from waiting for each other.
        let deadline = Instant::now() + receiver.hang_timeout;
        while state.backlog > RELAY_BACKLOG_BYTES
            && !state.dropping
            && Instant::now() < deadline
            && receiver.state().is_working()
        {
            self.progress.wait_for(&mut state, STALL);
        }
        if state.closed || state.backlog > RELAY_BACKLOG_BYTES {
            let is_first = !state.closed && !std::mem::replace(&mut state.dropping, true);
            return if is_first { Admission::FirstDropped } else { Admission::Dropped };
        }
        state.backlog += cost;
        state.unhandled.push_back(cost);
        Admission::Admitted
    }
}

impl Browser {
    /// On the sender's reader thread, which is the only thread that this can hold up.
    pub(crate) fn relay(
        &self,
        sender: &Document,
        message: &BrowserToRenderer,
        size: usize,
        wants: impl Fn(&Document) -> bool,
    ) {
        let Some(origin) = sender.client().storage_key() else { return };
        for receiver in self.tabs().iter().flat_map(|tab| tab.documents()) {
            if receiver.id == sender.id
                || receiver.client().storage_key().as_ref() != Some(&origin)
                || !wants(&receiver)
            {
                continue;
            }
            self.relay_to(&receiver, message.clone(), size);
        }
    }

    /// The receiver answers with `RelayHandled`.
    pub(crate) fn relay_to(&self, receiver: &Document, message: BrowserToRenderer, size: usize) {
        match receiver.process.relay.admit(&receiver.process, size + MESSAGE_COST) {
            Admission::Admitted => {
                receiver.send(message);
                receiver.disturb();
            }
            Admission::FirstDropped => receiver.tell(Event::Notice(say!("tab.behind", mb = RELAY_BACKLOG_BYTES >> 20))),
            Admission::Dropped => {}
        }
    }
}
