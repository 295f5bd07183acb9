//! <https://html.spec.whatwg.org/multipage/webappapis.html#realms-and-their-counterparts>
//!
//! A realm is a global object, with its own built-ins, glue, origin and timers. One is current at a time:
//! a task makes its own current, and so does a native function while it runs.

use crate::agent::{Embedder, agent, try_agent};
use crate::engine::{self, Js, Natives, glue, hooks::Hooks, qjs};
use crate::{absent, console, encoding, event_loop, findings, messaging, network, scheduler, source, urls};
use rquickjs::Context;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;
use tabscope_protocol::DocumentId;

/// Its place among its agent's realms.
#[derive(Clone, Copy, PartialEq)]
pub struct RealmId(usize);

impl RealmId {
    pub const FIRST: RealmId = RealmId(0);
}

/// The document that a realm works for. A worker's is that of the page that started it.
#[derive(Clone)]
pub struct Client {
    pub document: DocumentId,
    pub url: Arc<str>,
    /// What scripts are told. The browser process keeps its own record.
    pub origin: Arc<str>,
}

pub struct Realm {
    pub id: RealmId,
    pub hooks: Hooks,
    /// A realm can be prepared before its document is known.
    pub client: OnceCell<Client>,
    /// What the crate above keeps for it: a renderer's `Document`.
    pub embedder: Embedder,
    /// Its document has gone. Its objects still work, but none of its tasks runs.
    pub is_closed: Cell<bool>,
    pub(crate) timers: event_loop::timers::ActiveTimers,
    pub(crate) background: event_loop::background::Background,
    pub(crate) rejections_changed: Cell<bool>,
    pub(crate) modules: source::modules::Modules,
    pub(crate) stacks: source::stack::Stacks,
    pub(crate) glue: glue::Glue,
    /// Last, because every value above must be freed before it.
    context: Context,
}

thread_local!(static CURRENT: Cell<RealmId> = const { Cell::new(RealmId::FIRST) });

#[inline]
pub fn current() -> RealmId {
    CURRENT.get()
}

#[inline]
pub fn realm() -> Rc<Realm> {
    agent().realms.borrow()[current().0].clone()
}

pub(crate) fn try_realm() -> Option<Rc<Realm>> {
    try_agent()?.realms.borrow().get(current().0).cloned()
}

/// None on a thread that runs no JavaScript.
pub fn client() -> Option<Client> {
    try_realm()?.client.get().cloned()
}

pub fn all() -> Vec<Rc<Realm>> {
    agent().realms.borrow().clone()
}

/// For the start of a task.
#[inline]
pub fn switch_to(id: RealmId) {
    CURRENT.set(id);
    engine::set_context(agent().realms.borrow()[id.0].context.as_raw().as_ptr());
}

/// Makes a realm current for as long as the work takes.
#[inline]
pub fn enter<T>(id: RealmId, work: impl FnOnce() -> T) -> T {
    let outer = current();
    if outer == id {
        return work();
    }
    switch_to(id);
    let result = work();
    switch_to(outer);
    result
}

/// For the engine's callbacks, which name the realm by its context.
pub fn enter_context<T>(context: *mut qjs::JSContext, work: impl FnOnce() -> T) -> T {
    let position = agent().realms.borrow().iter().position(|realm| realm.context.as_raw().as_ptr() == context);
    enter(position.map_or(current(), RealmId), work)
}

/// Ends all that the current realm had planned or listened to.
pub fn close() {
    let realm = realm();
    realm.is_closed.set(true);
    realm.timers.clear_all();
    agent().tasks.cancel_those_of(realm.id);
    crate::services::disconnect_all(&agent().inbox, Some(realm.id));
    agent().requests.close_connections_of(realm.id);
    agent().messaging.drop_listeners_of(realm.id);
}

/// Adds a realm to this thread's agent, and makes it current.
pub fn create() -> Js<()> {
    let agent = agent();
    let (id, context) = (RealmId(agent.realms.borrow().len()), Context::full(&agent.engine.runtime)?);
    CURRENT.set(id);
    engine::set_context(context.as_raw().as_ptr());
    if id == RealmId::FIRST {
        engine::configure(agent.scope);
        agent.microtasks.find_job_queue();
    } else {
        // SAFETY: the context is live. By itself, the engine gives this class only to its first one.
        unsafe { qjs::JS_AddIntrinsicDOMException(context.as_raw().as_ptr()) };
    }
    let realm = Realm {
        id,
        hooks: Hooks::default(),
        client: OnceCell::new(),
        embedder: Embedder::default(),
        is_closed: Cell::new(false),
        timers: Default::default(),
        background: Default::default(),
        rejections_changed: Cell::new(false),
        modules: Default::default(),
        stacks: source::stack::Stacks::new()?,
        glue: Default::default(),
        context,
    };
    agent.realms.borrow_mut().push(Rc::new(realm));

    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("runtime/native")?;
    natives.constant("scope", <&str>::from(agent.scope));
    natives.constant("version", env!("CARGO_PKG_VERSION"));
    natives.constant("cores", crate::host::cores());
    natives.add("origin", || client().map_or("null".into(), |client| client.origin.to_string()));
    engine::install(&natives);
    event_loop::install(&natives);
    source::install(&natives)?;
    console::install(&natives);
    messaging::install(&natives);
    crate::services::install(&natives);
    network::install(&natives);
    encoding::install(&natives);
    urls::install(&natives);
    crate::intl::install(&natives);
    crate::digest::install(&natives);
    absent::install(&natives);
    findings::install(&natives);
    crate::explain::install(&natives);
    scheduler::install(&natives)
}
