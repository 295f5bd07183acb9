//! Messages that a loop posts to its own ports and broadcast channels.
//!
//! libuv goes through its wake-up handles in the order in which they were made: the pool's first, and then each
//! port's. So the oldest port gets all its messages first, and a message reaches a port in the same phase
//! if that port's turn has yet to end. See `uv__async_io`.

use crate::callbacks;
use crate::state::the_loop;
use std::collections::BTreeMap;
use tabscope_protocol::Id;
use tabscope_runtime::event_loop::{self, Plan, Task};

/// Node's cap on the messages that one port gets in one turn.
const MOST_IN_A_TURN: usize = 1000;

#[derive(Default)]
pub struct OwnMessages {
    /// By port and task.
    posted: BTreeMap<(Id, Id), Plan>,
    /// The port of each of those tasks.
    ports: BTreeMap<Id, Id>,
    /// Whether a pool callback has run since the ports last had their turns.
    has_pool_run: bool,
}

impl OwnMessages {
    pub fn note_posted(&mut self, port: Id, task: &Plan) {
        self.posted.insert((port, task.id), task.clone());
        self.ports.insert(task.id, port);
    }

    pub fn note_pool_callback(&mut self) {
        self.has_pool_run = true;
    }

    /// The oldest message of the first port in that range.
    fn take_first(&mut self, from: Id, until: Id) -> Option<(Id, Plan)> {
        let (port, task) = *self.posted.range((from, Id::NONE)..).next().filter(|((port, _), _)| *port < until)?.0;
        self.ports.remove(&task);
        Some((port, self.posted.remove(&(port, task))?))
    }
}

/// Runs a task of the poll phase. If it is such a message, all ports take their turns.
pub fn perform(task: Task) {
    if the_loop().own_messages.read(|messages| messages.ports.contains_key(&task.plan.id)) {
        deliver(Id::next(), Some(task));
    } else {
        callbacks::perform(task);
    }
}

/// Ports that were made after `start_of_phase` have no turn in it.
pub fn deliver_after_the_pool(start_of_phase: Id) {
    if the_loop().own_messages.read(|messages| messages.has_pool_run) {
        deliver(start_of_phase, None);
    }
}

/// `picked` has left the inbox already.
fn deliver(until: Id, mut picked: Option<Task>) {
    let messages = &the_loop().own_messages;
    messages.change(|messages| messages.has_pool_run = false);
    let (mut turn, mut count) = (Id::NONE, 0);
    while let Some((port, plan)) = messages.change(|messages| messages.take_first(turn, until)) {
        count = if port == turn { count + 1 } else { 1 };
        turn = if count < MOST_IN_A_TURN { port } else { Id(port.0 + 1) };
        count %= MOST_IN_A_TURN;
        let task = picked.take_if(|task| task.plan.id == plan.id).or_else(|| event_loop::take_out_of_turn(&plan));
        task.into_iter().for_each(callbacks::perform);
    }
    picked.into_iter().for_each(callbacks::perform);
}
