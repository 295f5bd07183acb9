//! The callbacks of handles that have been closed.

use crate::callbacks::{Callback, counted};
use std::cell::RefCell;
use std::collections::VecDeque;
use tabscope_protocol::trace::{Source, Span, SpanKind};
use tabscope_runtime::engine::Value;
use tabscope_runtime::event_loop::Plan;

thread_local!(static QUEUE: RefCell<VecDeque<Callback>> = RefCell::default());

/// libuv keeps them as a stack, so the handle that was closed last is told first.
pub fn queue(label: &str, function: Value, arguments: Vec<Value>) {
    let callback = Callback::new(Plan::new(Source::Close, label), function, arguments);
    QUEUE.with_borrow_mut(|queue| counted(Source::Close, queue, |queue| queue.push_front(callback)));
}

pub fn is_waiting() -> bool {
    !QUEUE.with_borrow(VecDeque::is_empty)
}

pub fn run() {
    let _phase = Span::of(SpanKind::Phase, "close");
    QUEUE
        .with_borrow_mut(|queue| counted(Source::Close, queue, std::mem::take))
        .iter()
        .for_each(|callback| callback.run(true));
}
