//! Waits in the operating system for sockets, the pool and the network, and runs their callbacks.

use crate::state::{Guarded, the_loop};
use crate::workers::{self, turns};
use crate::{callbacks, own_requests, process, tcp, visitors};
use mio::{Events, Token, Waker};
use std::cell::Cell;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::Id;
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Activity, PollReason, Span};
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser::settings;
use tabscope_runtime::engine::Js;
use tabscope_runtime::event_loop::{self, Inbox, Plan, Task, idle};
use tabscope_runtime::scheduler::{Poller, scheduler};

/// libuv's caps: events in one batch, and reads of one socket in one turn. A listener accepts once.
const BATCH: usize = 1024;
const READS: usize = 32;
const WAKER: Token = Token(0);

pub struct Poll {
    epoll: Guarded<(mio::Poll, Events)>,
    pub idle_time: Cell<Duration>,
    /// How often the loop has waited, for what could have been any length of time.
    pub waits: Cell<u64>,
    /// Whether the phase that is running may wait for ever.
    pub has_no_timeout: Cell<bool>,
}

impl Poll {
    pub fn new() -> io::Result<Poll> {
        let epoll = mio::Poll::new()?;
        let waker = Waker::new(epoll.registry(), WAKER)?;
        agent().inbox.wake_with(move || drop(waker.wake()));
        let epoll = Guarded::new((epoll, Events::with_capacity(BATCH)));
        Ok(Poll { epoll, idle_time: Cell::default(), waits: Cell::new(0), has_no_timeout: Cell::new(false) })
    }

    pub fn register(&self, source: &mut impl mio::event::Source, handle: Id) -> io::Result<()> {
        let interest = mio::Interest::READABLE | mio::Interest::WRITABLE;
        self.epoll.read(|(epoll, _)| epoll.registry().register(source, Token(handle.0 as usize), interest))
    }

    /// Closing is not enough when a child process has a copy of the descriptor.
    pub fn deregister(&self, source: &mut impl mio::event::Source) {
        self.epoll.read(|(epoll, _)| epoll.registry().deregister(source)).ok();
    }

    /// The main thread's phase also ends when a worker that takes turns with it has a timer due.
    fn run_with_workers(&self, mut timeout: Option<u64>) -> bool {
        if workers::is_main_thread() {
            turns::plan_those_due();
            timeout = timeout.into_iter().chain(turns::time_to_next()).min();
        }
        self.has_no_timeout.set(timeout.is_none());
        scheduler().poll(self, timeout.map(Duration::from_millis))
    }
}

/// The timeout is in milliseconds.
pub fn run((timeout, reason): (Option<u64>, PollReason)) {
    let (_phase, poll) = (Span::of(Activity::Poll(timeout, reason)), &the_loop().poll);
    let start_of_phase = Id::next();
    let has_waited = turns::park(poll, timeout).unwrap_or_else(|| poll.run_with_workers(timeout));
    crate::own_messages::deliver_after_the_pool(start_of_phase);
    poll.waits.set(poll.waits.get() + u64::from(has_waited));
}

impl Poller for Poll {
    fn wait(&self, timeout: Option<Duration>) {
        let timeout = if workers::is_main_thread() { turns::gather(timeout) } else { timeout };
        visitors::exchange();
        self.epoll.change(|(epoll, events)| {
            // mio reports each change only once, so poll must not block while a socket is known to be ready.
            let (timeout, start) = (if tcp::has_ready() { Some(Duration::ZERO) } else { timeout }, Instant::now());
            // A signal that cuts the wait short only costs a turn.
            epoll.poll(events, timeout).ok();
            self.idle_time.set(self.idle_time.get() + start.elapsed());
            events.iter().filter(|event| event.token() != WAKER).for_each(tcp::note_readiness);
        });
        crate::watch::collect();
    }

    fn ready_sockets(&self) -> Vec<Id> {
        tcp::ready_handles()
    }

    fn events_per_turn(&self, socket: Id) -> usize {
        if tcp::is_listener(socket) { 1 } else { READS }
    }

    fn next_event(&self, socket: Id) -> Option<(Plan, Box<dyn FnOnce() -> Js<()>>)> {
        tcp::next_event(socket).map(|(plan, steps)| (plan, Box::new(steps) as _))
    }

    fn awaits_an_answer(&self, limit: Duration) -> bool {
        tcp::awaits_another_program(limit) || own_requests::are_on_their_way(limit)
    }

    fn has_other_work(&self) -> bool {
        super::has_callbacks_waiting() || super::timers::time_to_next().or_else(turns::time_to_next).is_some()
    }

    fn awaits_an_untimed_job(&self) -> bool {
        crate::pool::has_jobs() && !super::timers::are_referenced()
    }

    fn next_timer(&self) -> Option<Arc<Event>> {
        super::timers::next_event()
    }

    /// The script ended in the natural order, and in this one only a new client could wake it.
    fn note_silence(&self) {
        let is_reordered = settings().is_trial && event_loop::is_reordered();
        if is_reordered && idle::holds() == 0 && !tcp::is_connected_to_another_program() {
            process::end_as_stuck();
        }
    }

    fn hand_over(&self, worker: &Inbox, task: Task) {
        turns::hand_over(worker, task);
    }

    fn run(&self, plan: &Plan, steps: Box<dyn FnOnce() -> Js<()>>) {
        callbacks::run(plan, steps);
    }

    fn perform(&self, task: Task) {
        crate::own_messages::perform(task);
    }
}
