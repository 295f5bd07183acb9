//! One module for each phase that runs callbacks, each with its own queue.

pub mod check;
pub mod close;
pub mod pending;
pub mod poll;
pub mod timers;

use crate::event_loop::{KEPT_ALIVE, TURNS};
use crate::tcp;
use tabscope_protocol::Id;
use tabscope_runtime::engine::{Handle, Js, Natives, Text, Value};
use tabscope_runtime::{event_loop, object};

/// Whether anything waits in the phases that follow poll or precede it.
fn has_callbacks_waiting() -> bool {
    check::is_waiting() || close::is_waiting() || pending::is_waiting()
}

fn stop(handle: Id) {
    timers::stop(handle);
    check::stop(handle);
}

pub fn install(natives: &Natives) -> Js<()> {
    natives.add("startTimer", |duration: f64, repeat: bool, callback| {
        Handle(timers::start(None, duration as u64, repeat, callback))
    });
    natives.add("startImmediate", |callback| Handle(check::start(callback)));
    natives.add("stop", |Handle(handle)| stop(handle));
    natives.add("setReferenced", |Handle(handle), referenced: bool| {
        timers::set_referenced(handle, referenced);
        check::set_referenced(handle, referenced);
        tcp::set_referenced(handle, referenced);
    });
    natives.add("keepAlive", |change: i32| KEPT_ALIVE.set(KEPT_ALIVE.get() + change));
    natives.add("queueClose", |Text(label), callback| close::queue(&label, callback, Vec::new()));
    natives.add("loopTimes", || object! { "idleMs": poll::idle_ms(), "turns": TURNS.get() as f64 });

    // What the shared Web APIs wait for is a timer of this loop too.
    let shared = Natives::module("runtime/native")?;
    shared.add("queueTaskAfter", |_: Value, Text(label), ms: f64, steps, keeps_busy: Option<bool>| {
        let timer = timers::start(Some(label), ms.ceil() as u64, false, steps);
        timers::set_referenced(timer, keeps_busy.unwrap_or(true));
        Handle(timer)
    });
    shared.add("cancelTask", |Handle(task)| {
        stop(task);
        event_loop::cancel(task);
    });
    Ok(())
}
