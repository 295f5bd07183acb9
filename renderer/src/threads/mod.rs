//! The five threads, and how the runtime reaches them.

mod event_trigger;
pub mod gui;
mod js;
mod timer;
pub mod watchdog;

use crossbeam_channel::{Sender, unbounded};
use std::sync::Arc;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::{Id, trace};
use tabscope_runtime::agent::STACK_BYTES;
use tabscope_runtime::event_loop::{Delivery, Inbox, Ticket};
use tabscope_runtime::host::{self, Host};
use tabscope_runtime::network::{self, Job};

struct Threads {
    event_trigger: Sender<Delivery>,
    http: Sender<(Job, Id)>,
}

impl Host for Threads {
    fn start_timer(&self, deadline: u64, ticket: Ticket<()>) {
        timer::start(deadline, ticket);
    }

    fn cancel_timer(&self, deadline: u64, task: Id) {
        timer::cancel(deadline, task);
    }

    fn trigger(&self, delivery: Delivery) {
        self.event_trigger.send(delivery).ok();
    }

    fn network(&self, job: Job) {
        self.http.send((job, trace::cause())).ok();
    }
}

/// Starts them all, and gives the page's inbox.
pub fn start() -> std::io::Result<Arc<Inbox>> {
    const SMALL_STACK: usize = 256 << 10;
    let thread = |name: &str, stack| std::thread::Builder::new().name(name.into()).stack_size(stack);
    let ((event_trigger, deliveries), (http, jobs)) = (unbounded(), unbounded());
    host::install(Threads { event_trigger, http });
    let inbox = Inbox::new("js", Name::default());
    let page = inbox.clone();
    thread("js", STACK_BYTES).spawn(move || js::run(page))?;
    thread("gui", gui::STACK_BYTES).spawn(gui::run)?;
    thread("timer", SMALL_STACK).spawn(timer::run)?;
    thread("event-trigger", SMALL_STACK).spawn(move || event_trigger::run(&deliveries))?;
    thread("http", SMALL_STACK).spawn(move || network::serve(&jobs))?;
    Ok(inbox)
}
