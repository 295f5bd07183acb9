//! The callbacks of handles that have been closed.

use crate::callbacks::{Callback, counted};
use crate::state::the_loop;
use std::collections::VecDeque;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{Activity, Phase, Source, Span};
use tabscope_runtime::engine::Value;
use tabscope_runtime::event_loop::Plan;

/// libuv keeps them as a stack, so the callback of the handle that was closed last runs first.
pub fn queue(kind: Kind, function: Value, arguments: Vec<Value>) {
    let callback = Callback::new(Plan::new(Source::Close, kind), function, arguments);
    the_loop().closing.change(|queue| counted(Source::Close, queue, |queue| queue.push_front(callback)));
}

pub fn is_waiting() -> bool {
    !the_loop().closing.read(VecDeque::is_empty)
}

pub fn run() {
    let _phase = Span::of(Activity::Phase(Phase::Close));
    the_loop()
        .closing
        .change(|queue| counted(Source::Close, queue, std::mem::take))
        .iter()
        .for_each(|callback| callback.run(true));
}
