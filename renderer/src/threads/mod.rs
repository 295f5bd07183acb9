//! The five threads and the compositor, and how the runtime reaches them.

pub mod compositor;
mod event_trigger;
pub mod gui;
pub mod js;
mod timer;
pub mod watchdog;

use crossbeam_channel::{Sender, unbounded};
use tabscope_protocol::{Id, trace};
use tabscope_runtime::event_loop::{Delivery, Ticket};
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

/// `prepare` gives `js` its agent.
pub fn start(prepare: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    const SMALL_STACK: usize = 256 << 10;
    let thread = |name: &str, stack| std::thread::Builder::new().name(name.into()).stack_size(stack);
    let ((event_trigger, deliveries), (http, jobs)) = (unbounded(), unbounded());
    host::install(Threads { event_trigger, http });
    thread("js", tabscope_runtime::agent::STACK_BYTES).spawn(|| {
        prepare();
        js::run();
    })?;
    thread("gui", gui::STACK_BYTES).spawn(gui::run)?;
    thread("compositor", compositor::STACK_BYTES).spawn(compositor::run)?;
    thread("timer", SMALL_STACK).spawn(timer::run)?;
    thread("event-trigger", SMALL_STACK).spawn(move || event_trigger::run(&deliveries))?;
    thread("http", SMALL_STACK).spawn(move || network::serve(&jobs))?;
    Ok(())
}
