//! The ways to get a task into a queue.

use super::Inbox;
use super::idle::Hold;
use super::serial_map::SerialMap;
use super::task::{Delivery, Payload, Plan, Steps, Task, Ticket, Wait};
use crate::agent::agent;
use crate::engine::Js;
use crate::host::host;
use crate::seam::agenda::Lane;
use crate::seam::{self, conductor};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;
use tabscope_protocol::trace::{self, Record};
use tabscope_protocol::{Id, os};

/// The half of a task that cannot leave its agent's thread.
struct Waiting {
    steps: Box<dyn FnOnce(Payload) -> Js<()>>,
    deadline: Option<u64>,
    hold: Option<Hold>,
}

type Claimed = (Box<dyn FnOnce() -> Js<()>>, Hold);

#[derive(Default)]
pub(crate) struct Tasks {
    waiting: RefCell<SerialMap<Id, Waiting>>,
    /// Of the waiting tasks that the timer thread was given.
    deadlines: RefCell<BTreeSet<(u64, Id)>>,
}

impl Tasks {
    pub fn first_deadline(&self) -> Option<(u64, Id)> {
        self.deadlines.borrow().first().copied()
    }

    fn remove(&self, id: Id) -> Option<Waiting> {
        let waiting = self.waiting.borrow_mut().remove(&id)?;
        if let Some(deadline) = waiting.deadline {
            self.deadlines.borrow_mut().remove(&(deadline, id));
        }
        Some(waiting)
    }

    /// Joins the halves of a task. None if it was cancelled.
    pub(super) fn claim(&self, id: Id, steps: Steps) -> Option<Claimed> {
        match steps {
            Steps::Sent(steps, hold) => Some((steps, hold)),
            Steps::Awaited(argument) => {
                let Waiting { steps, hold, .. } = self.remove(id)?;
                let hold = hold.unwrap_or_else(|| Hold::new(trace::Source::Timer));
                Some((Box::new(move || steps(argument)), hold))
            }
        }
    }

    pub fn cancel_all(&self) {
        let ids: Vec<Id> = self.waiting.borrow().keys().copied().collect();
        ids.into_iter().for_each(cancel);
    }
}

fn keep<T: 'static>(
    plan: Plan,
    deadline: Option<u64>,
    hold: Option<Hold>,
    steps: impl FnOnce(T) -> Js<()> + 'static,
) -> Ticket<T> {
    let agent = agent();
    let steps = Box::new(|argument: Payload| steps(*argument.downcast().expect("a ticket has its task's type")));
    agent.tasks.waiting.borrow_mut().insert(plan.id, Waiting { steps, deadline, hold });
    Ticket { plan, inbox: agent.inbox.clone(), argument: PhantomData }
}

/// Puts a task straight into one of this agent's own queues.
pub fn queue(plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let (id, hold) = (plan.id, Hold::new(plan.source));
    let ticket = keep(plan, None, Some(hold), steps);
    conductor::expect(&ticket.plan, &ticket.inbox, Wait::Nothing, Lane::of(ticket.plan.source));
    ticket.into_delivery((), os::now(), Id::NONE).enqueue();
    id
}

/// Has a task queued when the page's clock reaches the deadline.
pub fn queue_at(
    plan: Plan,
    deadline: u64,
    wait: Wait,
    hold: Option<Hold>,
    steps: impl FnOnce(()) -> Js<()> + 'static,
) -> Id {
    let id = plan.id;
    if seam::is_virtual() {
        let ticket = keep(plan.clone(), None, hold, steps);
        conductor::expect_at(&plan, &agent().inbox, wait, deadline, ticket);
    } else {
        agent().tasks.deadlines.borrow_mut().insert((deadline, id));
        host().start_timer(deadline, keep(plan, Some(deadline), hold, steps));
    }
    id
}

/// Prepares a task that another thread will make ready.
pub fn wait_for<T: 'static>(
    plan: Plan,
    wait: Wait,
    lane: Lane,
    steps: impl FnOnce(T) -> Js<()> + 'static,
) -> Ticket<T> {
    let hold = if wait == Wait::Unhurried { Hold::for_connection() } else { Some(Hold::new(plan.source)) };
    let ticket = keep(plan, None, hold, steps);
    conductor::expect(&ticket.plan, &ticket.inbox, wait, lane);
    ticket
}

fn sent(inbox: &Arc<Inbox>, plan: Plan, via: Id, steps: impl FnOnce() -> Js<()> + Send + 'static) -> Delivery {
    let (now, steps) = (os::now(), Steps::Sent(Box::new(steps), Hold::new(plan.source)));
    Delivery { inbox: inbox.clone(), task: Task { plan, ready: now, queued: now, via, steps } }
}

/// Gives another thread's agent a task, by way of `event-trigger`.
pub fn send(inbox: &Arc<Inbox>, plan: Plan, wait: Wait, lane: Lane, steps: impl FnOnce() -> Js<()> + Send + 'static) {
    let via = if crate::agent::try_agent().is_some() { Id::NONE } else { trace::cause() };
    super::note_handover("message", plan.id);
    let delivery = sent(inbox, plan.clone(), via, steps);
    conductor::expect(&plan, inbox, wait, lane);
    host().trigger(delivery);
}

/// As `send`, when sender and receiver are the same agent.
pub fn send_to_self(inbox: &Arc<Inbox>, plan: Plan, lane: Lane, steps: impl FnOnce() -> Js<()> + Send + 'static) {
    conductor::expect(&plan, inbox, Wait::Nothing, lane);
    sent(inbox, plan, Id::NONE, steps).enqueue();
}

pub fn cancel(id: Id) {
    let Some(waiting) = agent().tasks.remove(id) else { return };
    trace::record(Record::Cancel { id });
    conductor::forget(id);
    if let Some(deadline) = waiting.deadline {
        host().cancel_timer(deadline, id);
    }
}
