//! The promises of `Atomics.waitAsync`, which the engine lacks, that wait for an `Atomics.notify` from any thread.

use parking_lot::Mutex;
use std::sync::Arc;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{Address, Natives, glue, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::scheduler::{Lane, Wait};

struct Waiter {
    address: usize,
    inbox: Arc<Inbox>,
    /// Unique within its thread.
    number: u32,
}

/// The oldest first.
static WAITERS: Mutex<Vec<Waiter>> = Mutex::new(Vec::new());

/// False if it has been notified already.
fn remove(number: u32) -> bool {
    let is_it = |waiter: &mut Waiter| waiter.number == number && Arc::ptr_eq(&waiter.inbox, &agent().inbox);
    WAITERS.lock().extract_if(.., is_it).count() > 0
}

/// Gives how many it woke.
fn notify(Address(address): Address, limit: f64) -> u32 {
    let woken: Vec<Waiter> = {
        let mut waiters = WAITERS.lock();
        waiters.retain(|waiter| !waiter.inbox.is_closed());
        waiters.extract_if(.., |waiter| waiter.address == address).take(limit as usize).collect()
    };
    for &Waiter { ref inbox, number, .. } in &woken {
        let plan = Plan::new(Source::Worker, Kind::AtomicsNotify);
        event_loop::send(inbox, plan, Wait::Message, Lane::Source(Source::Worker), move || {
            glue::call_export("node/atomics", "wake", &[to_js(number)?]).map(drop)
        });
    }
    woken.len() as u32
}

pub fn install(natives: &Natives) {
    natives.add("addWaiter", |Address(address), number: u32| {
        WAITERS.lock().push(Waiter { address, inbox: agent().inbox.clone(), number });
    });
    natives.add("removeWaiter", remove);
    natives.add("notifyWaiters", notify);
}
