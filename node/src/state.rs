//! All that one loop keeps, as libuv's `uv_loop_t` does. Each phase's module has the code for its own part.

use crate::callbacks::Callback;
use crate::phases::{check, poll, timers};
use crate::{own_requests, pool, tcp};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use tabscope_runtime::agent::agent;

pub struct Loop {
    pub timers: Guarded<timers::Timers>,
    pub pending: Guarded<VecDeque<Callback>>,
    pub poll: poll::Poll,
    pub immediates: Guarded<check::Immediates>,
    pub closing: Guarded<VecDeque<Callback>>,
    /// `process.nextTick`'s queue.
    pub ticks: Guarded<VecDeque<Callback>>,
    pub sockets: tcp::Sockets,
    pub jobs: Guarded<pool::Jobs>,
    pub own_requests: Guarded<own_requests::Ports>,
    pub own_messages: Guarded<crate::own_messages::OwnMessages>,
    pub visitors: Guarded<crate::visitors::Visitors>,
    pub watchers: Guarded<crate::watch::Watchers>,
    /// A tick has thrown, and the queues have not drained since.
    pub is_drain_cut_short: Cell<bool>,
    pub turns: Cell<u64>,
    /// Things outside the loop that count as active handles.
    pub kept_alive: Cell<i32>,
    pub family: crate::workers::Family,
}

/// Lent only for the length of a closure, in which no JavaScript runs: a callback may change any part of the loop.
#[derive(Default)]
pub struct Guarded<T>(RefCell<T>);

impl<T> Guarded<T> {
    pub fn new(value: T) -> Guarded<T> {
        Guarded(RefCell::new(value))
    }

    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(&self.0.borrow())
    }

    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        change(&mut self.0.borrow_mut())
    }
}

impl Loop {
    pub fn new() -> std::io::Result<Loop> {
        Ok(Loop {
            timers: Guarded::default(),
            pending: Guarded::default(),
            poll: poll::Poll::new()?,
            immediates: Guarded::default(),
            closing: Guarded::default(),
            ticks: Guarded::default(),
            sockets: tcp::Sockets::default(),
            jobs: Guarded::default(),
            visitors: Guarded::default(),
            own_requests: Guarded::default(),
            own_messages: Guarded::default(),
            watchers: Guarded::default(),
            is_drain_cut_short: Cell::new(false),
            turns: Cell::new(0),
            kept_alive: Cell::new(0),
            family: Default::default(),
        })
    }
}

/// This thread's.
pub fn the_loop() -> Rc<Loop> {
    agent().embedder.get()
}
