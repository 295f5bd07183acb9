//! One JavaScript engine, its queues and its callbacks, on one thread.

use crate::engine::{Engine, Js, Natives, glue, hooks::Hooks};
use crate::event_loop::{self, Inbox};
use crate::{console, encoding, engine, memory, messaging, network, seam, source, urls};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// The stack of a thread that runs JavaScript. Untouched pages cost nothing.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Window,
    Worker,
    Node,
}

pub struct Agent {
    pub scope: Scope,
    pub inbox: Arc<Inbox>,
    pub hooks: Hooks,
    pub(crate) tasks: event_loop::Tasks,
    pub(crate) microtasks: event_loop::microtasks::Microtasks,
    pub(crate) timers: event_loop::timers::ActiveTimers,
    pub(crate) messaging: messaging::Endpoints,
    pub(crate) requests: network::Requests,
    pub(crate) modules: source::modules::Modules,
    pub(crate) stacks: source::stack::Stacks,
    pub(crate) glue: glue::Glue,
    /// Last, because every value above must be freed before it.
    pub(crate) engine: Engine,
}

thread_local!(static CURRENT: RefCell<Option<Rc<Agent>>> = const { RefCell::new(None) });

#[inline]
pub fn agent() -> Rc<Agent> {
    try_agent().expect("this thread runs JavaScript")
}

#[inline]
pub(crate) fn try_agent() -> Option<Rc<Agent>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Gives this thread its agent.
pub fn start(scope: Scope, inbox: Arc<Inbox>) -> Js<()> {
    crate::os::reserve_heap();
    let engine = Engine::new(scope)?;
    CURRENT.set(Some(Rc::new(Agent {
        scope,
        inbox,
        hooks: Hooks::default(),
        tasks: Default::default(),
        microtasks: event_loop::microtasks::Microtasks::new(),
        timers: Default::default(),
        messaging: Default::default(),
        requests: Default::default(),
        modules: Default::default(),
        stacks: source::stack::Stacks::new()?,
        glue: Default::default(),
        engine,
    })));
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("runtime/native")?;
    natives.constant("scope", ["window", "worker", "node"][scope as usize]);
    natives.constant("version", env!("CARGO_PKG_VERSION"));
    natives.constant("cores", crate::host::cores());
    engine::install(&natives);
    event_loop::install(&natives);
    seam::install(&natives);
    source::install(&natives)?;
    console::install(&natives);
    messaging::install(&natives);
    network::install(&natives);
    encoding::install(&natives);
    urls::install(&natives);
    Ok(())
}

/// Ends this thread's agent, with all that it had under way.
pub fn stop() {
    let agent = agent();
    agent.inbox.close();
    agent.tasks.cancel_all();
    agent.timers.clear_all();
    agent.requests.abort_all();
    agent.messaging.close_all();
    CURRENT.set(None);
    drop(agent);
    memory::settle();
}
