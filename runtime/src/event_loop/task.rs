//! A task, from the moment that something asks for it.

use super::Inbox;
use super::idle::Hold;
use super::timers;
use crate::engine::Js;
use crate::host::host;
use crate::seam;
use crate::source::stack;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::Arc;
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::trace::{self, Record, Source};
use tabscope_protocol::{Id, os};

/// A task's identity. Making one records what caused it, and where in the source.
#[derive(Clone)]
pub struct Plan {
    pub id: Id,
    pub source: Source,
    /// Only while someone traces or steers the run.
    pub event: Option<Arc<Event>>,
}

/// What a task waits for before it is ready.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// Nothing: it is queued at once.
    Nothing,
    /// Another agent or another tab sends it, or work in parallel does.
    Message,
    /// A response, a file or an input.
    Outside,
    /// As `Outside`, for something that may never come, so that virtual time does not wait.
    Unhurried,
    Timer,
    /// A frame in which page code runs. It could fall as early as the given time.
    Frame(u64),
    /// Its order cannot matter to the page, so it is never a choice.
    Housekeeping,
    /// The end of the run.
    End,
}

thread_local! {
    /// The running task, and between tasks the last one.
    static RUNNING: RefCell<Option<Arc<Event>>> = const { RefCell::new(None) };
    /// How often the running task has planned one of each name.
    static OCCURRENCES: RefCell<FxHashMap<Name, u32>> = RefCell::default();
    static RAN_PAGE_CODE: Cell<bool> = const { Cell::new(false) };
}

impl Plan {
    #[inline]
    pub fn new(source: Source, label: impl Display) -> Plan {
        Plan::make(source, &label, None)
    }

    #[inline]
    pub fn delayed(source: Source, label: impl Display, ms: f64) -> Plan {
        Plan::make(source, &label, Some(ms))
    }

    /// For a task that another thread plans, on behalf of what `origin` described.
    pub fn on_behalf_of(origin: Option<Arc<Event>>, source: Source, label: &str) -> Plan {
        let outer = RUNNING.replace(origin);
        let plan = Plan::new(source, label);
        RUNNING.set(outer);
        plan
    }

    /// Describes this place and moment as the origin of later tasks.
    pub fn origin(label: impl Display) -> Option<Arc<Event>> {
        if !trace::is_on() && !seam::is_steered() {
            return None;
        }
        let running = RUNNING.with_borrow(Clone::clone);
        // With no page code on the stack, the task carries on what its cause was asked to do.
        let site = stack::current_site().or_else(|| running.as_ref()?.site.clone()).or_else(stack::main_site);
        let (label, mut name) = (label.to_string(), Name::default());
        if seam::is_steered() {
            let cause = running.map_or(name, |running| running.name);
            let count = |counts: &mut FxHashMap<_, _>| {
                *counts.entry(cause.child(&label, 0)).and_modify(|n| *n += 1).or_insert(0)
            };
            name = cause.child(&label, OCCURRENCES.with_borrow_mut(count));
        }
        Some(Arc::new(Event { name, label, site }))
    }

    fn make(source: Source, label: &dyn Display, delay: Option<f64>) -> Plan {
        let Some(event) = Plan::origin(label) else { return Plan { id: Id::next(), source, event: None } };
        super::microtasks::notice_new();
        let (id, site) = (Id::next(), event.site.as_deref());
        trace::record(Record::Schedule { id, cause: trace::cause(), source, name: &event.label, site, delay });
        Plan { id, source, event: Some(event) }
    }

    /// Records that the task will not run.
    pub fn cancel(&self) {
        trace::record(Record::Cancel { id: self.id });
    }
}

pub(super) fn enter(plan: &Plan) {
    crate::source::probes::enter_task();
    if plan.source.is_microtask() {
        return;
    }
    if seam::is_virtual() {
        seam::advance();
        OCCURRENCES.with_borrow_mut(FxHashMap::clear);
        RAN_PAGE_CODE.set(false);
    }
    RUNNING.set(plan.event.clone());
}

pub(super) fn leave(plan: &Plan) {
    if seam::is_exploring() && !RAN_PAGE_CODE.get() && plan.source == Source::DomManipulation {
        let is_loading =
            |event: &Arc<Event>| ["DOMContentLoaded", "load"].iter().any(|name| event.label.starts_with(name));
        if plan.event.as_ref().is_some_and(is_loading) {
            seam::quiet::note_step();
        }
    }
}

#[inline]
pub(super) fn note_page_code() {
    RAN_PAGE_CODE.set(true);
}

pub(super) type Payload = Box<dyn Any + Send>;

pub(super) enum Steps {
    /// They hold JavaScript values, so they stayed with the agent. This is their argument.
    Awaited(Payload),
    Sent(Box<dyn FnOnce() -> Js<()> + Send>, Hold),
    Timer(timers::Number),
}

pub struct Task {
    pub plan: Plan,
    /// When it could first have run.
    pub(super) ready: u64,
    pub(super) queued: u64,
    /// The message from another process that made it ready.
    pub(super) via: Id,
    pub(super) steps: Steps,
}

/// A task that is ready, on its way to its queue.
pub struct Delivery {
    pub(super) inbox: Arc<Inbox>,
    pub(super) task: Task,
}

impl Delivery {
    pub fn id(&self) -> Id {
        self.task.plan.id
    }

    pub fn enqueue(self) {
        self.inbox.push([self.task]);
    }

    /// Enqueues all, with one wake-up for each run of tasks that go to the same agent.
    pub fn enqueue_all(deliveries: impl IntoIterator<Item = Delivery>) {
        let mut deliveries = deliveries.into_iter().peekable();
        while let Some(Delivery { inbox, task }) = deliveries.next() {
            let same = std::iter::from_fn(|| deliveries.next_if(|next| Arc::ptr_eq(&next.inbox, &inbox)));
            inbox.push(std::iter::once(task).chain(same.map(|delivery| delivery.task)));
        }
    }
}

/// The right to make a waiting task ready, from any thread.
pub struct Ticket<T> {
    pub(super) plan: Plan,
    pub(super) inbox: Arc<Inbox>,
    pub(super) timer: Option<timers::Number>,
    pub(super) argument: PhantomData<fn(T)>,
}

impl<T: Send + 'static> Ticket<T> {
    pub fn id(&self) -> Id {
        self.plan.id
    }

    pub fn into_delivery(self, argument: T, ready: u64, via: Id) -> Delivery {
        let steps = self.timer.map_or_else(|| Steps::Awaited(Box::new(argument)), Steps::Timer);
        Delivery { inbox: self.inbox, task: Task { plan: self.plan, ready, queued: ready, via, steps } }
    }

    /// Hands the task to `event-trigger`. `handover` names that in the trace.
    pub fn redeem(self, handover: &str, argument: T) {
        self.redeem_after(handover, || argument);
    }

    /// As `redeem`, with the work shown as part of the hand-over.
    pub fn redeem_after(self, handover: &str, work: impl FnOnce() -> T) {
        let (id, start, argument, ready) = (self.id(), os::now(), work(), os::now());
        trace::record(Record::Handover { name: handover, task: id, start: Some(start) });
        host().trigger(self.into_delivery(argument, ready, trace::cause()));
        seam::conductor::note_arrival(id);
    }
}
