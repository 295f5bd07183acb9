//! Web Workers: each is an OS thread with an agent and an event loop of its own.
//!
//! This crate does not depend on `renderer`, so no code on a worker's thread can name a DOM type.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::WORKERS;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::{self, Scope, agent};
use tabscope_runtime::engine::{self, Handle, Js, Natives, Text, Value, glue, must, range_error};
use tabscope_runtime::event_loop::{self, Inbox, Plan, Surroundings};
use tabscope_runtime::messaging::{deserialize, serialize};
use tabscope_runtime::realm::{self, Client, RealmId, realm};
use tabscope_runtime::scheduler::{Lane, Wait};

static STARTED: AtomicUsize = AtomicUsize::new(0);

/// A worker counts against the limit for as long as its inbox is open.
static ALL: std::sync::Mutex<Vec<Arc<Inbox>>> = std::sync::Mutex::new(Vec::new());

thread_local! {
    /// The workers that this thread's agent has started.
    static CHILDREN: RefCell<BTreeMap<Id, (RealmId, Arc<Inbox>)>> = const { RefCell::new(BTreeMap::new()) };
    static CLOSING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Lets this thread's agent start workers.
pub fn install() -> Js<()> {
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("worker/native")?;
    natives.add("spawnWorker", spawn);
    natives.add("terminateWorker", |Handle(id)| {
        CHILDREN.with_borrow_mut(|children| children.remove(&id)).iter().for_each(|(_, inbox)| inbox.close())
    });
    natives.add("closeThisWorker", || CLOSING.set(true));
    Ok(())
}

/// For a document that ends while its process lives on.
pub fn terminate_those_of(owner: RealmId) {
    let all: Vec<_> = CHILDREN.with_borrow(|children| children.values().cloned().collect());
    all.into_iter().filter(|(own, _)| *own == owner).for_each(|(_, inbox)| inbox.close());
}

fn spawn(Text(name): Text, init: Value, transfer: Vec<Value>) -> Js<Handle> {
    let mut all = ALL.lock().expect("a panic ends the process");
    all.retain(|inbox| !inbox.is_closed());
    if all.len() >= WORKERS {
        return Err(range_error(&format!("A tab may have {WORKERS} workers.")));
    }
    let (init, plan) = (serialize(&init, &transfer)?, Plan::new(Source::Worker, Kind::WorkerStart.about(name)));
    let number = STARTED.fetch_add(1, Relaxed) + 1;
    let steered_name = plan.event.as_ref().map(|event| event.name).filter(|name| *name != Name::default());
    let inbox = Inbox::new(&format!("worker-{number}"), steered_name.unwrap_or(Name(number as u32)));
    let thread = std::thread::Builder::new().name(inbox.thread.clone()).stack_size(agent::STACK_BYTES);
    let (own_inbox, client) = (inbox.clone(), realm::client());
    if let Err(error) = thread.spawn(move || run(own_inbox, client)) {
        plan.cancel();
        return Err(range_error(&format!("No thread could be started for the worker: {error}")));
    }
    let id = plan.id;
    event_loop::send(&inbox, plan, Wait::Message, Lane::Source(Source::Worker), move || {
        // Loading the scope sets the hooks that reading a clone needs.
        glue::require("worker/scope")?;
        glue::call_export("worker/scope", "start", &[deserialize(init)?.0]).map(drop)
    });
    all.push(inbox.clone());
    CHILDREN.with_borrow_mut(|children| {
        children.retain(|_, (_, child)| !child.is_closed());
        children.insert(id, (realm::current(), inbox));
    });
    Ok(Handle(id))
}

struct WorkerLoop;

impl Surroundings for WorkerLoop {
    fn after_task(&self) {
        if CLOSING.get() {
            agent().inbox.close();
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/workers.html#run-a-worker>
fn run(inbox: Arc<Inbox>, client: Option<Client>) {
    must(agent::start(Scope::Worker, inbox).and_then(|()| realm::create()).and_then(|()| install()));
    client.map(|client| realm().client.set(client));
    // Not sooner: a worker can be terminated before its thread has run, and a start cannot be left half done.
    engine::interrupt_once_closed();
    event_loop::run(&WorkerLoop);
    CHILDREN.take().into_values().for_each(|(_, child)| child.close());
    agent::stop();
}
