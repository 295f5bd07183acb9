//! Callbacks that a system call could have made at once, and that were put off to keep them
//! asynchronous: a refused connection, a finished shutdown.

use crate::callbacks::{Callback, counted};
use std::cell::RefCell;
use std::collections::VecDeque;
use tabscope_protocol::trace::{Source, Span, SpanKind};
use tabscope_runtime::engine::Value;
use tabscope_runtime::event_loop::Plan;

/// libuv runs the queue again after poll, up to this often, while callbacks refill it.
const ROUNDS_AFTER_POLL: usize = 8;

thread_local!(static QUEUE: RefCell<VecDeque<Callback>> = RefCell::default());

pub fn queue(label: &str, function: Value, argument: Value) {
    let callback = Callback::new(Plan::new(Source::Pending, label), function, vec![argument]);
    QUEUE.with_borrow_mut(|queue| counted(Source::Pending, queue, |queue| queue.push_back(callback)));
}

pub fn is_waiting() -> bool {
    !QUEUE.with_borrow(VecDeque::is_empty)
}

pub fn run() {
    let _phase = Span::of(SpanKind::Phase, "pending");
    QUEUE
        .with_borrow_mut(|queue| counted(Source::Pending, queue, std::mem::take))
        .iter()
        .for_each(|callback| callback.run(true));
}

pub fn run_again() {
    (0..ROUNDS_AFTER_POLL).take_while(|_| is_waiting() && !crate::script().node10).for_each(|_| run());
}
