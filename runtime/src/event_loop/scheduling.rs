//! The ways to get a task into a queue.

use super::Inbox;
use super::idle::Hold;
use super::task::{Delivery, Payload, Plan, Steps, Task, Ticket, Wait};
use super::timers::{Number, Timer};
use crate::agent::agent;
use crate::engine::Js;
use crate::host::host;
use crate::seam::agenda::Lane;
use crate::seam::{self, conductor};
use rustc_hash::FxHashMap;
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

/// A task's steps, with their argument.
pub(super) enum Claimed {
    Sent(Box<dyn FnOnce() -> Js<()> + Send>),
    Awaited(Box<dyn FnOnce(Payload) -> Js<()>>, Payload),
    Timer(Timer),
}

impl Claimed {
    pub fn run(self) -> Js<()> {
        match self {
            Claimed::Sent(steps) => steps(),
            Claimed::Awaited(steps, argument) => steps(argument),
            Claimed::Timer(timer) => timer.fire(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Tasks {
    waiting: RefCell<FxHashMap<Id, Waiting>>,
    /// Of the waiting tasks that the timer thread was given.
    deadlines: RefCell<BTreeSet<(u64, Id)>>,
}

impl Tasks {
    pub fn first_deadline(&self) -> Option<(u64, Id)> {
        self.deadlines.borrow().first().copied()
    }

    fn forget_deadline(&self, id: Id, deadline: Option<u64>) {
        if let Some(deadline) = deadline {
            self.deadlines.borrow_mut().remove(&(deadline, id));
        }
    }

    /// Joins the halves of a task. None if it was cancelled.
    pub(super) fn claim(&self, id: Id, steps: Steps) -> Option<(Claimed, Hold)> {
        match steps {
            Steps::Sent(steps, hold) => Some((Claimed::Sent(steps), hold)),
            Steps::Awaited(argument) => {
                let Waiting { steps, deadline, hold } = self.waiting.borrow_mut().remove(&id)?;
                self.forget_deadline(id, deadline);
                let hold = hold.unwrap_or_else(|| Hold::new(trace::Source::Timer));
                Some((Claimed::Awaited(steps, argument), hold))
            }
            Steps::Timer(number) => {
                let (timer, deadline, hold) = agent().timers.claim(number)?;
                self.forget_deadline(id, Some(deadline));
                Some((Claimed::Timer(timer), hold))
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
    Ticket { plan, inbox: agent.inbox.clone(), timer: None, argument: PhantomData }
}

/// Puts a task straight into one of this agent's own queues.
pub fn queue(plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let lane = Lane::of(plan.source);
    queue_in(lane, Wait::Nothing, plan, steps)
}

/// The same for the result of work that a standard does "in parallel", so a schedule may make it late.
pub(super) fn queue_result(plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let lane = Lane::Of(plan.id);
    if seam::is_steered_since_version_2() { queue_in(lane, Wait::Message, plan, steps) } else { queue(plan, steps) }
}

fn queue_in(lane: Lane, wait: Wait, plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let (id, hold) = (plan.id, Hold::new(plan.source));
    let ticket = keep(plan, None, Some(hold), steps);
    conductor::expect(&ticket.plan, &ticket.inbox, wait, lane);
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
    redeem_at(keep(plan, Some(deadline), hold, steps), deadline, wait);
    id
}

/// The same for a page's timer, whose steps are kept with it.
pub(super) fn queue_timer(plan: Plan, deadline: u64, number: Number) {
    let ticket = Ticket { plan, inbox: agent().inbox.clone(), timer: Some(number), argument: PhantomData };
    redeem_at(ticket, deadline, Wait::Timer);
}

fn redeem_at(ticket: Ticket<()>, deadline: u64, wait: Wait) {
    if seam::is_virtual() {
        conductor::expect_at(&ticket.plan.clone(), &agent().inbox, wait, deadline, ticket);
    } else {
        agent().tasks.deadlines.borrow_mut().insert((deadline, ticket.id()));
        host().start_timer(deadline, ticket);
    }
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
    let waiting = agent().tasks.waiting.borrow_mut().remove(&id);
    waiting.iter().for_each(|waiting| withdraw(id, waiting.deadline));
}

/// Tells all who expect a task that it will not run.
pub(super) fn withdraw(id: Id, deadline: Option<u64>) {
    trace::record(Record::Cancel { id });
    conductor::forget(id);
    agent().tasks.forget_deadline(id, deadline);
    if let Some(deadline) = deadline.filter(|_| !seam::is_virtual()) {
        host().cancel_timer(deadline, id);
    }
}
