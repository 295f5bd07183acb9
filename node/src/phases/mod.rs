//! One module for each phase that runs callbacks, each with its own queue.

pub mod check;
pub mod close;
pub mod pending;
pub mod poll;
pub mod timers;

use crate::state::the_loop;
use crate::tcp;
use tabscope_protocol::Id;
use tabscope_runtime::engine::{Handle, Js, Natives, Value};
use tabscope_runtime::event_loop::GlueLabel;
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
    natives.add("keepAlive", |change: i32| the_loop().kept_alive.update(|count| count + change));
    natives.add("queueClose", |GlueLabel(label), callback| close::queue(label.kind, callback, Vec::new()));
    natives.add("loopTimes", || object! { "idleMs": the_loop().poll.idle_time.get().as_secs_f64() * 1e3, "turns": the_loop().turns.get() as f64 });

    // What the shared Web APIs wait for is a timer of this loop too.
    let shared = Natives::module("runtime/native")?.binding_callbacks();
    shared.add("queueTaskAfter", |_: Value, GlueLabel(label), ms: f64, steps, keeps_busy: Option<bool>| {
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
