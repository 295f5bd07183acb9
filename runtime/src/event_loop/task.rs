//! A task on its way to its queue.

use super::idle::Hold;
use super::{Inbox, Plan, timers};
use crate::engine::Js;
use crate::host::host;
use crate::realm::RealmId;
use crate::scheduler::scheduler;
use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use tabscope_protocol::trace::{self, Handover, Record};
use tabscope_protocol::{Id, os};

pub(super) type Payload = Box<dyn Any + Send>;

pub(super) enum Steps {
    /// They hold JavaScript values, so they stayed with the agent. This is their argument.
    Awaited(Payload),
    Sent(Box<dyn FnOnce() -> Js<()> + Send>, Hold),
    Timer((RealmId, timers::Handle)),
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
    pub(super) timer: Option<(RealmId, timers::Handle)>,
    pub(super) argument: PhantomData<fn(T)>,
}

impl<T: Send + 'static> Ticket<T> {
    pub fn id(&self) -> Id {
        self.plan.id
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn into_delivery(self, argument: T, ready: u64, via: Id) -> Delivery {
        let steps = self.timer.map_or_else(|| Steps::Awaited(Box::new(argument)), Steps::Timer);
        Delivery { inbox: self.inbox, task: Task { plan: self.plan, ready, queued: ready, via, steps } }
    }

    /// Hands the task to `event-trigger`.
    pub fn redeem(self, why: Handover, argument: T) {
        self.redeem_after(why, || argument);
    }

    /// As `redeem`, with the work shown as part of the hand-over.
    pub fn redeem_after(self, why: Handover, work: impl FnOnce() -> T) {
        let (id, start, argument, ready) = (self.id(), os::now(), work(), os::now());
        trace::record(Record::Handover { why, task: id, start: Some(start) });
        host().trigger(self.into_delivery(argument, ready, trace::cause()));
        scheduler().note_arrival(id);
    }
}
