//! Messages that a loop posts to its own ports while it is in the poll phase.
//!
//! libuv goes through its wake-up handles in the order in which they were made: the pool's first, and then each
//! port's. So a message reaches a port in the same phase if that port's turn has yet to end. See `uv__async_io`.

use crate::callbacks;
use crate::state::the_loop;
use std::collections::BTreeMap;
use tabscope_protocol::Id;
use tabscope_runtime::event_loop::{self, Plan};

/// Node's cap on the messages that one port gets in one turn.
const MOST_IN_A_TURN: usize = 1000;

#[derive(Default)]
pub struct OwnMessages {
    /// By port and task.
    posted: BTreeMap<(Id, Id), Plan>,
    /// The port of each of those tasks.
    ports: BTreeMap<Id, Id>,
    /// The handle whose callback ran last in this phase. `Id::NONE` is the pool's.
    reached: Option<Id>,
}

impl OwnMessages {
    pub fn note_posted(&mut self, port: Id, task: &Plan) {
        self.posted.insert((port, task.id), task.clone());
        self.ports.insert(task.id, port);
    }

    pub fn note_pool_callback(&mut self) {
        self.reached = Some(Id::NONE);
    }

    pub fn note_task(&mut self, task: Id) {
        if let Some(port) = self.ports.remove(&task) {
            self.posted.remove(&(port, task));
            self.reached = self.reached.or(Some(port)).map(|reached| reached.min(port));
        }
    }

    /// The oldest message of the first port in that range.
    fn take_first(&mut self, from: Id, until: Id) -> Option<(Id, Plan)> {
        let (port, task) = *self.posted.range((from, Id::NONE)..).next().filter(|((port, _), _)| *port < until)?.0;
        self.ports.remove(&task);
        Some((port, self.posted.remove(&(port, task))?))
    }
}

/// Ports that were made after `start_of_phase` have no turn in it.
pub fn deliver(start_of_phase: Id) {
    let messages = &the_loop().own_messages;
    let Some(mut turn) = messages.change(|messages| messages.reached.take()) else { return };
    let mut count = 0;
    while let Some((port, plan)) = messages.change(|messages| messages.take_first(turn, start_of_phase)) {
        count = if port == turn { count + 1 } else { 1 };
        turn = if count < MOST_IN_A_TURN { port } else { Id(port.0 + 1) };
        count %= MOST_IN_A_TURN;
        if let Some(task) = event_loop::take_out_of_turn(&plan) {
            callbacks::perform(task);
        }
    }
}
