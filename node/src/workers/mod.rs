//! `worker_threads`: each worker is a thread with an agent and a `Loop` of its own.

pub mod turns;
mod waiters;

use crate::failure::or_failure;
use crate::state::the_loop;
use parking_lot::Mutex;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::{self, STACK_BYTES, agent};
use tabscope_runtime::engine::{self, Js, Natives, Text, Value, glue, must, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::messaging::{deserialize, serialize};
use tabscope_runtime::realm::{self, Client, realm};
use tabscope_runtime::scheduler::{Lane, Wait, scheduler};

/// The thread id of the newest worker. The main thread's is 0.
static LAST_ID: AtomicU32 = AtomicU32::new(0);
/// The variables of the threads that use `SHARE_ENV`, by the thread that first shared them.
static SHARED_VARIABLES: Mutex<BTreeMap<u32, BTreeMap<String, String>>> = Mutex::new(BTreeMap::new());

/// One loop's place among the threads.
#[derive(Default)]
pub struct Family {
    /// The task that started this worker. Unset on the main thread.
    start: OnceCell<Plan>,
    /// On virtual time: how this worker gets its turns.
    seat: OnceCell<turns::Seat>,
    exit_code: Cell<Option<i32>>,
    /// By thread id.
    children: crate::state::Guarded<BTreeMap<u32, Arc<Inbox>>>,
}

pub fn is_main_thread() -> bool {
    the_loop().family.start.get().is_none()
}

/// What the tasks at the end of this thread's life descend from.
pub fn origin() -> Option<Arc<Event>> {
    the_loop().family.start.get()?.event.clone()
}

fn start(Text(name): Text, init: Value, transfer: Vec<Value>) -> Js<Value> {
    let (init, plan) = (serialize(&init, &transfer)?, Plan::new(Source::Worker, Kind::WorkerStart.about(name)));
    let id = LAST_ID.fetch_add(1, Relaxed) + 1;
    let steered_name = plan.event.as_ref().map(|event| event.name).filter(|name| *name != Name::default());
    let inbox = Inbox::new(&format!("worker-{id}"), steered_name.unwrap_or(Name(id)));
    // As in Node, the script starts in the poll phase of the worker's loop.
    event_loop::send(&inbox, plan.clone(), Wait::Message, Lane::Source(Source::Worker), move || {
        the_loop().kept_alive.update(|count| count - 1);
        // Loading it sets the hooks that reading a clone needs.
        glue::require("node/worker_threads/thread")?;
        glue::call_export("node/worker_threads/thread", "start", &[to_js(id)?, deserialize(init)?.0]).map(drop)
    });
    let (own_inbox, parent, client, seat) =
        (inbox.clone(), agent().inbox.clone(), realm::client(), turns::join(&inbox));
    let thread = std::thread::Builder::new().name(inbox.thread.clone()).stack_size(STACK_BYTES);
    let started = thread.spawn(move || {
        let code = run(own_inbox, client, plan, seat);
        tell_of_exit(&parent, id, code);
        agent::stop();
    });
    match started {
        Ok(_) => _ = the_loop().family.children.change(|children| children.insert(id, inbox)),
        Err(_) => inbox.close(),
    }
    or_failure(started.map(|_| id))
}

/// Gives the exit code, or None if the worker was terminated.
fn run(inbox: Arc<Inbox>, client: Option<Client>, start: Plan, seat: Option<turns::Seat>) -> Option<i32> {
    must(crate::prepare(inbox));
    if let Some(client) = client {
        realm().client.get_or_init(|| client);
    }
    // Until the first task, which on virtual time may have left the inbox already.
    the_loop().kept_alive.set(1);
    let family = &the_loop().family;
    family.start.get_or_init(|| start);
    if let Some(seat) = seat {
        family.seat.get_or_init(|| seat);
    }
    // Not sooner: a worker can be terminated before its thread has run, and a start cannot be left half done.
    engine::interrupt_once_closed();
    let code = crate::event_loop::run_to_the_end();
    exit(code);
    family.children.change(std::mem::take).values().for_each(stop);
    family.exit_code.get()
}

/// Whoever terminates a worker tells of that itself, since the thread may be blocked for ever in `Atomics.wait`.
fn tell_of_exit(parent: &Arc<Inbox>, id: u32, code: Option<i32>) {
    let Some(code) = code else { return };
    let plan = Plan::new(Source::Worker, Kind::WorkerExit);
    let lane = Lane::Of(plan.id);
    event_loop::send(parent, plan, Wait::Message, lane, move || {
        the_loop().family.children.change(|children| children.remove(&id));
        glue::call_export("node/worker_threads/worker", "noteExit", &[to_js(id)?, to_js(code)?]).map(drop)
    });
}

/// Ends this worker. Its JavaScript is interrupted soon after.
fn exit(code: i32) {
    if !agent().inbox.is_closed() {
        the_loop().family.exit_code.set(Some(code));
        agent().inbox.close();
    }
}

fn stop(worker: &Arc<Inbox>) {
    worker.close();
    turns::let_end(worker);
}

fn terminate(id: u32) {
    if let Some(worker) = the_loop().family.children.change(|children| children.remove(&id)) {
        // One that has ended by itself is telling of that.
        let has_ended = worker.is_closed();
        stop(&worker);
        tell_of_exit(&agent().inbox, id, (!has_ended).then_some(1));
    }
}

pub fn install(natives: &Natives) {
    waiters::install(natives);
    natives.add("startWorker", start);
    natives.add("terminateWorker", terminate);
    natives.add("exitWorker", exit);
    natives.add("threadsTakeTurns", || scheduler().chooser().is_some());
    natives.add("runWorkersWhileBlocked", turns::run_while_blocked);
    natives.add("sharedVariables", |owner: u32| SHARED_VARIABLES.lock().get(&owner).cloned().unwrap_or_default());
    natives.add("shareVariable", |owner: u32, Text(name), value: Option<Text>| {
        let mut all = SHARED_VARIABLES.lock();
        let variables = all.entry(owner).or_default();
        match value {
            Some(Text(value)) => variables.insert(name, value),
            None => variables.remove(&name),
        }
    });
}
