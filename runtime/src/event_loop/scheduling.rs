//! The ways to get a task into a queue.

use super::idle::Hold;
use super::task::{Delivery, Payload, Steps, Task, Ticket};
use super::timers::{self, Timer};
use super::{Inbox, Plan, background};
use crate::agent::agent;
use crate::engine::Js;
use crate::host::host;
use crate::realm::{self, RealmId, realm};
use crate::scheduler::{Lane, Wait, scheduler};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;
use tabscope_protocol::trace::{self, Handover, Record};
use tabscope_protocol::{Id, os};
use tabscope_scheduler::throttling::Throttling;

/// The half of a task that cannot leave its agent's thread.
struct Waiting {
    steps: Box<dyn FnOnce(Payload) -> Js<()>>,
    realm: RealmId,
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
    /// The deadlines of the waiting tasks that the timer thread was given.
    pub deadlines: RefCell<BTreeSet<(u64, Id)>>,
}

impl Tasks {
    fn forget_deadline(&self, id: Id, deadline: Option<u64>) {
        if let Some(deadline) = deadline {
            self.deadlines.borrow_mut().remove(&(deadline, id));
        }
    }

    /// Joins the halves of a task, and makes its realm current. None if it was cancelled.
    pub(super) fn claim(&self, id: Id, steps: Steps) -> Option<(Claimed, Hold)> {
        match steps {
            Steps::Sent(steps, hold) => Some((Claimed::Sent(steps), hold)),
            Steps::Awaited(argument) => {
                let Waiting { steps, realm, deadline, hold } = self.waiting.borrow_mut().remove(&id)?;
                realm::switch_to(realm);
                self.forget_deadline(id, deadline);
                let hold = hold.unwrap_or_else(|| Hold::new(trace::Source::Timer));
                (!realm::realm().is_closed.get()).then_some((Claimed::Awaited(steps, argument), hold))
            }
            Steps::Timer((owner, handle)) => {
                realm::switch_to(owner);
                let (timer, deadline, hold) = realm().timers.claim(handle, id)?;
                background::forget(deadline, id);
                self.forget_deadline(id, Some(deadline));
                Some((Claimed::Timer(timer), hold))
            }
        }
    }

    pub fn has_a_hold(&self) -> bool {
        self.waiting.borrow().values().any(|waiting| waiting.hold.is_some())
    }

    pub fn cancel_those_of(&self, owner: RealmId) {
        let ids: Vec<Id> =
            self.waiting.borrow().iter().filter(|(_, it)| it.realm == owner).map(|(id, _)| *id).collect();
        ids.into_iter().for_each(cancel);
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
    agent.tasks.waiting.borrow_mut().insert(plan.id, Waiting { steps, realm: realm::current(), deadline, hold });
    Ticket { plan, inbox: agent.inbox.clone(), timer: None, argument: PhantomData }
}

/// Puts a task straight into one of this agent's own queues.
pub fn queue(plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let lane = Lane::Source(plan.source);
    queue_in(lane, Wait::Nothing, plan, steps)
}

/// The same for the result of work that a standard does "in parallel", so a schedule may make it late.
pub(super) fn queue_result(plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let lane = Lane::Of(plan.id);
    queue_in(lane, Wait::Message, plan, steps)
}

fn queue_in(lane: Lane, wait: Wait, plan: Plan, steps: impl FnOnce(()) -> Js<()> + 'static) -> Id {
    let (id, hold) = (plan.id, Hold::new(plan.source));
    let ticket = keep(plan, None, Some(hold), steps);
    scheduler().expect(&ticket.plan, &ticket.inbox, wait, lane);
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
    scheduler().expect_at(deadline, wait, keep(plan, Some(deadline), hold, steps));
    id
}

/// The same for a task that is put off while its document is hidden.
pub(super) fn queue_throttled(
    plan: Plan,
    deadline: u64,
    throttling: Option<Throttling>,
    hold: Option<Hold>,
    steps: impl FnOnce(()) -> Js<()> + 'static,
) -> Id {
    let id = plan.id;
    background::expect_at(deadline, throttling, keep(plan, Some(deadline), hold, steps));
    id
}

/// The same for a page's timer, whose steps are kept with it.
pub(super) fn queue_timer(plan: Plan, deadline: u64, throttling: Option<Throttling>, handle: timers::Handle) {
    let ticket =
        Ticket { plan, inbox: agent().inbox.clone(), timer: Some((realm::current(), handle)), argument: PhantomData };
    background::expect_at(deadline, throttling, ticket);
}

/// Prepares a task that another thread will make ready.
pub fn wait_for<T: 'static>(
    plan: Plan,
    wait: Wait,
    lane: Lane,
    steps: impl FnOnce(T) -> Js<()> + 'static,
) -> Ticket<T> {
    let hold = if wait == Wait::Indefinite { Hold::for_connection() } else { Some(Hold::new(plan.source)) };
    wait_holding(plan, wait, lane, hold, steps)
}

pub(crate) fn wait_holding<T: 'static>(
    plan: Plan,
    wait: Wait,
    lane: Lane,
    hold: Option<Hold>,
    steps: impl FnOnce(T) -> Js<()> + 'static,
) -> Ticket<T> {
    let ticket = keep(plan, None, hold, steps);
    scheduler().expect(&ticket.plan, &ticket.inbox, wait, lane);
    ticket
}

fn sent(inbox: &Arc<Inbox>, plan: Plan, via: Id, steps: impl FnOnce() -> Js<()> + Send + 'static) -> Delivery {
    let (now, steps) = (os::now(), Steps::Sent(Box::new(steps), Hold::new(plan.source)));
    Delivery { inbox: inbox.clone(), task: Task { plan, ready: now, queued: now, via, steps } }
}

/// Gives another thread's agent a task, by way of `event-trigger`.
pub fn send(inbox: &Arc<Inbox>, plan: Plan, wait: Wait, lane: Lane, steps: impl FnOnce() -> Js<()> + Send + 'static) {
    let via = if crate::agent::try_agent().is_some() { Id::NONE } else { trace::cause() };
    super::note_handover(Handover::Message, plan.id);
    let delivery = sent(inbox, plan.clone(), via, steps);
    scheduler().expect(&plan, inbox, wait, lane);
    host().trigger(delivery);
}

/// As `send`, when sender and receiver are the same agent.
pub fn send_to_self(inbox: &Arc<Inbox>, plan: Plan, lane: Lane, steps: impl FnOnce() -> Js<()> + Send + 'static) {
    scheduler().expect(&plan, inbox, Wait::Nothing, lane);
    sent(inbox, plan, Id::NONE, steps).enqueue();
}

/// Takes a queued task whose place in the order is fixed, so that the scheduler has nothing to pick.
pub fn take_out_of_turn(plan: &Plan) -> Option<Task> {
    agent().inbox.remove(plan).inspect(|_| scheduler().withdraw(plan.id, None))
}

/// As `send_to_self`, for a task that the message `via` brought a while ago, and that has waited behind others.
pub(crate) fn send_late(
    inbox: &Arc<Inbox>,
    plan: Plan,
    via: Id,
    lane: Lane,
    steps: impl FnOnce() -> Js<()> + Send + 'static,
) {
    scheduler().expect(&plan, inbox, Wait::Message, lane);
    sent(inbox, plan, via, steps).enqueue();
}

pub fn cancel(id: Id) {
    let waiting = agent().tasks.waiting.borrow_mut().remove(&id);
    waiting.iter().for_each(|waiting| withdraw(id, waiting.deadline));
}

/// Tells all who expect a task that it will not run.
pub(super) fn withdraw(id: Id, deadline: Option<u64>) {
    trace::record(Record::Cancel { id });
    deadline.into_iter().for_each(|deadline| background::forget(deadline, id));
    take_back(id, deadline);
}

/// Tells the timer thread and the scheduler not to expect a task, which may yet be handed to them again.
pub(super) fn take_back(id: Id, deadline: Option<u64>) {
    agent().tasks.forget_deadline(id, deadline);
    scheduler().withdraw(id, deadline);
}
