//! Callbacks that a system call could have made at once, and that were put off to keep them
//! asynchronous: a refused connection, a finished shutdown.

use crate::callbacks::{Callback, counted};
use crate::state::the_loop;
use std::collections::VecDeque;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{Activity, Phase, Source, Span};
use tabscope_runtime::engine::Value;
use tabscope_runtime::event_loop::Plan;

/// libuv runs the queue again after poll, up to this often, while callbacks refill it.
const ROUNDS_AFTER_POLL: usize = 8;

pub fn queue(kind: Kind, function: Value, argument: Value) {
    let callback = Callback::new(Plan::new(Source::Pending, kind), function, vec![argument]);
    the_loop().pending.change(|queue| counted(Source::Pending, queue, |queue| queue.push_back(callback)));
}

pub fn is_waiting() -> bool {
    !the_loop().pending.read(VecDeque::is_empty)
}

pub fn run() {
    let _phase = Span::of(Activity::Phase(Phase::Pending));
    the_loop()
        .pending
        .change(|queue| counted(Source::Pending, queue, std::mem::take))
        .iter()
        .for_each(|callback| callback.run(true));
}

pub fn run_again() {
    (0..ROUNDS_AFTER_POLL).take_while(|_| is_waiting() && !crate::script().node10).for_each(|_| run());
}
