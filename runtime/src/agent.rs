//! <https://html.spec.whatwg.org/multipage/webappapis.html#integration-with-the-javascript-agent-formalism>
//!
//! An agent is one thread's engine, event loop and microtask queue. Its realms share all three.

use crate::engine::{Engine, Js};
use crate::event_loop::{self, Inbox};
use crate::realm::{self, Realm, RealmId};
use crate::{absent, memory, messaging, network};
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// The stack of a thread that runs JavaScript. Its unused part takes no memory.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    Window,
    Worker,
    Node,
}

pub struct Agent {
    pub scope: Scope,
    pub inbox: Arc<Inbox>,
    /// What the crate above keeps for the whole thread: Node's `Loop`, or a renderer's wrappers.
    pub embedder: Embedder,
    pub(crate) tasks: event_loop::Tasks,
    pub(crate) microtasks: event_loop::microtasks::Microtasks,
    pub(crate) messaging: messaging::Endpoints,
    pub(crate) requests: network::Requests,
    pub(crate) absent: absent::Names,
    pub(crate) realms: RefCell<Vec<Rc<Realm>>>,
    /// Last, because every value above must be freed before it.
    pub(crate) engine: Engine,
}

/// Holds one value, whose type this crate does not know.
#[derive(Default)]
pub struct Embedder(OnceCell<Rc<dyn Any>>);

impl Embedder {
    pub fn set(&self, value: impl Any) {
        self.0.get_or_init(|| Rc::new(value));
    }

    #[inline]
    pub fn get<T: Any>(&self) -> Rc<T> {
        self.0.get().and_then(|value| value.clone().downcast().ok()).expect("the embedder sets its value first")
    }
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

/// Gives this thread its agent, which has no realm yet.
pub fn start(scope: Scope, inbox: Arc<Inbox>) -> Js<()> {
    CURRENT.set(Some(Rc::new(Agent {
        scope,
        inbox,
        embedder: Embedder::default(),
        tasks: Default::default(),
        microtasks: Default::default(),
        messaging: Default::default(),
        requests: Default::default(),
        absent: Default::default(),
        realms: RefCell::default(),
        engine: Engine::new()?,
    })));
    Ok(())
}

/// Ends this thread's agent, with all that it had under way.
pub fn stop() {
    let agent = agent();
    agent.inbox.close();
    agent.tasks.cancel_all();
    realm::all().iter().for_each(|realm| realm.timers.clear_all());
    agent.requests.abort_all();
    agent.messaging.close_all();
    CURRENT.set(None);
    drop(agent);
    memory::add_to_total();
}

/// An agent on its way from the thread that prepared it to the one that will run it.
pub struct Detached(Rc<Agent>);

// SAFETY: `detach` has checked that no other reference to the agent is left, and all its values live inside it.
unsafe impl Send for Detached {}

pub fn detach() -> Detached {
    let agent = CURRENT.take().expect("this thread runs JavaScript");
    assert_eq!(Rc::strong_count(&agent), 1, "an agent moves only when nothing is using it");
    Detached(agent)
}

impl Detached {
    pub fn attach(self) {
        CURRENT.set(Some(self.0));
        realm::switch_to(RealmId::FIRST);
        crate::engine::note_new_thread();
    }
}
