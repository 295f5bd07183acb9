//! Microtask queues beside the agent's, for `vm` contexts that ask for one. The engine has a single queue, so
//! a job whose function was made in such a context is taken out of it before it can run.

use super::async_context::{self, Context};
use crate::agent::{Agent, agent};
use crate::engine::{Job, Js, TakenJob, Value};
use std::cell::RefCell;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct OwnQueues(RefCell<Vec<Queue>>);

struct Queue {
    /// The context's `Object.prototype`, from which all its functions inherit.
    root: Value,
    jobs: VecDeque<(TakenJob, Context)>,
}

/// Gives the queue's number.
pub fn create(root: Value) -> usize {
    let agent = agent();
    let mut queues = agent.microtasks.own_queues.0.borrow_mut();
    queues.push(Queue { root, jobs: VecDeque::new() });
    queues.len() - 1
}

/// The last of its prototypes. A proxy is not asked, since that would run JavaScript.
fn root_of(mut value: Value) -> Value {
    while let Some(prototype) = value.as_object().filter(|_| !value.is_proxy()).and_then(|it| it.get_prototype()) {
        value = prototype.into_value();
    }
    value
}

fn divert(agent: &Agent, job: Job) {
    let Some(root) = job.handler().map(root_of) else { return };
    let mut queues = agent.microtasks.own_queues.0.borrow_mut();
    if let Some(queue) = queues.iter_mut().find(|queue| queue.root == root) {
        let context = async_context::of_job(job);
        queue.jobs.push_back((job.take(), context));
    }
}

#[inline]
pub(super) fn divert_next(agent: &Agent) {
    if !agent.microtasks.own_queues.0.borrow().is_empty()
        && let Some(job) = agent.microtasks.jobs().after(None)
    {
        divert(agent, job);
    }
}

/// Runs that queue's microtasks until there are none. The agent's own queue loses no job meanwhile.
pub fn drain(number: usize) -> Js<()> {
    let (agent, mut last_seen) = (agent(), None);
    loop {
        while let Some(job) = agent.microtasks.jobs().after(last_seen) {
            divert(&agent, job);
            last_seen = Some(job);
        }
        let next = agent.microtasks.own_queues.0.borrow_mut().get_mut(number).and_then(|queue| queue.jobs.pop_front());
        let Some((job, context)) = next else { return Ok(()) };
        async_context::run_in(context, || job.run())?;
    }
}
