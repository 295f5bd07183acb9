//! The machine's clock and randomness. Each loop runs whatever became ready first.

use super::{Poller, Scheduler, Wait, Work};
use crate::agent::{Agent, agent};
use crate::event_loop::{Task, Ticket};
use crate::host::host;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tabscope_protocol::{Id, os};
use tabscope_scheduler::enabled::task_queues::enabled;
use tabscope_scheduler::policy::first_ready;

pub(super) struct RealTime;

impl Scheduler for RealTime {
    fn now(&self) -> u64 {
        os::now()
    }

    fn wall_clock(&self) -> f64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1e3
    }

    fn work_clock(&self) -> u64 {
        os::now()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> std::io::Result<()> {
        getrandom::fill(bytes).map_err(|error| std::io::Error::other(error.to_string()))
    }

    fn random(&self) -> f64 {
        fastrand::f64()
    }

    fn expect_at(&self, deadline: u64, _: Wait, ticket: Ticket<()>) {
        agent().tasks.deadlines.borrow_mut().insert((deadline, ticket.id()));
        host().start_timer(deadline, ticket);
    }

    fn withdraw(&self, task: Id, deadline: Option<u64>) {
        deadline.into_iter().for_each(|deadline| host().cancel_timer(deadline, task));
    }

    fn next_task(&self, agent: &Agent) -> Option<Task> {
        let first_deadline = agent.tasks.deadlines.borrow().first().copied();
        agent.inbox.take(|queues| {
            let (deadline, now) = (first_deadline.filter(|(_, task)| queues.must_wait_for(*task)), os::now());
            first_ready(enabled(queues.heads(), deadline, now), now).map(|head| (head.source, 0))
        })
    }

    fn poll(&self, io: &dyn Poller, timeout: Option<Duration>) -> bool {
        let inbox = agent().inbox.clone();
        io.wait(if inbox.is_empty() { timeout } else { Some(Duration::ZERO) });
        inbox.take_those_ready().for_each(|task| io.perform(task));
        for socket in io.ready_sockets() {
            let events = std::iter::from_fn(|| io.next_event(socket)).take(io.events_per_turn(socket));
            events.for_each(|(plan, steps)| io.run(&plan, steps));
        }
        timeout != Some(Duration::ZERO)
    }

    fn out_of_band(&self, work: Work) {
        std::thread::Builder::new().name("source-map".into()).spawn(work).expect("a thread for a source map");
    }
}
