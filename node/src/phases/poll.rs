//! Waits in the operating system for sockets, the pool and the network, and runs their callbacks.

use crate::{callbacks, own_requests, process, script, tcp};
use mio::{Events, Poll, Token, Waker};
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};
use tabscope_protocol::Id;
use tabscope_protocol::trace::{Record, Span};
use tabscope_runtime::agent::agent;
use tabscope_runtime::event_loop::{self, Plan, Wait, idle};
use tabscope_runtime::seam::agenda::Lane;
use tabscope_runtime::seam::conductor::{self, HOLD_LIMIT};
use tabscope_runtime::seam::{self, MILLISECOND};

/// libuv's caps: events in one batch, and reads of one socket in one turn. A listener accepts once.
const BATCH: usize = 1024;
const READS: usize = 32;
const WAKER: Token = Token(0);

thread_local! {
    static POLL: RefCell<(Poll, Events)> = RefCell::new({
        let poll = Poll::new().expect("a descriptor for epoll");
        let waker = Waker::new(poll.registry(), WAKER).expect("a descriptor for the pool's wake-ups");
        agent().inbox.wake_with(move || drop(waker.wake()));
        (poll, Events::with_capacity(BATCH))
    });
    static IDLE: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static WAITS: Cell<u64> = const { Cell::new(0) };
}

pub fn idle_ms() -> f64 {
    IDLE.get().as_secs_f64() * 1e3
}

/// On virtual time: how often the loop has waited, for what could have been any length of time.
pub fn waits() -> u64 {
    WAITS.get()
}

pub fn register(source: &mut impl mio::event::Source, handle: Id) -> std::io::Result<()> {
    let interest = mio::Interest::READABLE | mio::Interest::WRITABLE;
    POLL.with_borrow(|(poll, _)| poll.registry().register(source, Token(handle.0 as usize), interest))
}

pub fn run((timeout, reason): (Option<u64>, &str)) {
    let _phase = Span::begin(Record::BeginPoll { timeout: timeout.map_or(-1, |ms| ms as i64), reason });
    if seam::is_virtual() {
        return run_on_virtual_time(timeout);
    }
    wait(timeout.map(Duration::from_millis));
    agent().inbox.take_all().into_iter().for_each(callbacks::perform);
    for socket in tcp::ready_handles() {
        std::iter::from_fn(|| tcp::next_event(socket))
            .take(if tcp::is_listener(socket) { 1 } else { READS })
            .for_each(|(plan, event)| callbacks::run(&plan, event));
    }
}

fn wait(timeout: Option<Duration>) {
    POLL.with_borrow_mut(|(poll, events)| {
        // mio tells of each change once, so what is known to be ready must not wait.
        let is_ready = tcp::has_ready() || (!seam::is_virtual() && !agent().inbox.is_empty());
        let start = Instant::now();
        // A signal that cuts the wait short only costs a turn.
        poll.poll(events, if is_ready { Some(Duration::ZERO) } else { timeout }).ok();
        IDLE.set(IDLE.get() + start.elapsed());
        events.iter().filter(|event| event.token() != WAKER).for_each(tcp::note_readiness);
    });
}

/// In an explored order of a script that ended in the natural one: whether only a new client could wake it.
fn could_be_stuck() -> bool {
    let is_reordered = seam::is_exploring() && !script().plan.schedule.0.is_empty();
    is_reordered && idle::holds() == 0 && !tcp::is_connected_to_a_stranger()
}

fn wait_in_quiet(timeout: Option<u64>, since: Instant) {
    if timeout.is_none() && !could_be_stuck() {
        return wait(None);
    }
    if timeout.is_none() && since.elapsed() >= HOLD_LIMIT {
        process::end_as_stuck();
    }
    wait(Some(HOLD_LIMIT / 20));
}

/// Makes tasks of the sockets' events. The clock stands still while something real is on its way.
fn gather_events(timeout: Option<u64>) {
    let is_quiet = || timeout != Some(0) && !tcp::has_ready() && !conductor::expects_any_after(Id::NONE);
    let is_on_its_way = || tcp::awaits_a_stranger(HOLD_LIMIT) || own_requests::are_on_their_way(HOLD_LIMIT);
    let start = Instant::now();
    wait(Some(Duration::ZERO));
    loop {
        while is_quiet() && (timeout.is_none() || is_on_its_way()) {
            wait_in_quiet(timeout, start);
        }
        for socket in tcp::ready_handles() {
            if let Some((plan, event)) = tcp::next_event(socket) {
                event_loop::wait_for(plan, Wait::Outside, Lane::Of(socket), |()| event()).redeem("response", ());
            }
        }
        // A socket counts as ready until a read finds nothing.
        if !(is_quiet() && is_on_its_way()) {
            return;
        }
    }
}

fn run_on_virtual_time(timeout: Option<u64>) {
    let (inbox, due) = (agent().inbox.clone(), timeout.map(|ms| (seam::now() / MILLISECOND + ms) * MILLISECOND));
    gather_events(timeout);
    let (horizon, mut was_woken) = (Id::next(), false);
    loop {
        let is_anything_else_left = || {
            super::has_callbacks_waiting()
                || super::timers::time_to_next().is_some()
                || conductor::expects_any_after(horizon)
        };
        let leave = (seam::is_steered() && is_anything_else_left())
            .then(|| Plan::origin("the end of the poll phase"))
            .flatten();
        let Some(task) = conductor::take_polled(&inbox, horizon, leave) else { break };
        was_woken = true;
        callbacks::perform(task);
    }
    WAITS.set(WAITS.get() + u64::from(timeout != Some(0) && (was_woken || timeout > Some(1))));
    due.filter(|_| !was_woken && !tcp::has_ready()).into_iter().for_each(seam::jump_to);
}
