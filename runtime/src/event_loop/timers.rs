//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers>

use super::idle::Hold;
use super::serial_map::SerialMap;
use super::{Plan, Wait, cancel, enter_page, queue_at};
use crate::agent::agent;
use crate::engine::{Js, Natives, Value, call, ctx, to_js};
use crate::seam;
use rquickjs::Coerced;
use std::cell::{Cell, RefCell};
use tabscope_protocol::Id;
use tabscope_protocol::trace::Source;

#[derive(Default)]
pub(crate) struct ActiveTimers {
    /// From the number that the page holds to the task that is planned.
    tasks: RefCell<SerialMap<i32, Id>>,
    last_number: Cell<i32>,
    /// Of the running timer task, or 0.
    nesting_level: Cell<u32>,
}

struct Timer {
    number: i32,
    handler: Value,
    arguments: Vec<Value>,
    timeout: i32,
    repeat: bool,
}

/// Deeply nested timers wait at least 4 ms.
fn clamp(timeout: i32, nesting_level: u32) -> i32 {
    timeout.max(if nesting_level > 5 { 4 } else { 0 })
}

/// <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps>
fn initialise(timer: Timer, nesting_level: u32) {
    let (number, ms) = (timer.number, f64::from(clamp(timer.timeout, nesting_level)));
    let function = if timer.repeat { "setInterval" } else { "setTimeout" };
    let plan = Plan::delayed(Source::Timer, format_args!("{function} {} ms", timer.timeout.max(0)), ms);
    let hold = Some(Hold::new(Source::Timer));
    let task =
        queue_at(plan, seam::after(ms), Wait::Timer, hold, move |()| fire(timer, nesting_level.saturating_add(1)));
    agent().timers.tasks.borrow_mut().insert(number, task);
}

fn fire(timer: Timer, nesting_level: u32) -> Js<()> {
    let timers = &agent().timers;
    timers.nesting_level.set(nesting_level);
    enter_page(|| call(&timer.handler, &ctx().globals(), &timer.arguments))?;
    timers.nesting_level.set(0);
    let still_active = timers.tasks.borrow_mut().remove(&timer.number).is_some();
    if still_active && timer.repeat {
        initialise(timer, nesting_level);
    }
    Ok(())
}

fn start(mut arguments: Vec<Value>, repeat: bool) -> Js<Value> {
    let agent = agent();
    let mut handler = arguments.remove(0);
    if !handler.is_function() {
        handler = agent.hooks.call("compileTimerHandler", &[handler])?;
    }
    let timeout = if arguments.is_empty() { 0 } else { arguments.remove(0).get::<Coerced<i32>>()?.0 };
    if arguments.is_empty() {
        arguments = Vec::new();
    }
    let number = agent.timers.last_number.get().checked_add(1).unwrap_or(1);
    agent.timers.last_number.set(number);
    initialise(Timer { number, handler, arguments, timeout, repeat }, agent.timers.nesting_level.get());
    to_js(number)
}

pub(super) fn install(natives: &Natives) {
    natives.add_variadic("setTimeout", 1, |_, arguments| start(arguments, false));
    natives.add_variadic("setInterval", 1, |_, arguments| start(arguments, true));
    for name in ["clearTimeout", "clearInterval"] {
        natives.add(name, |Coerced::<i32>(number)| {
            let task = agent().timers.tasks.borrow_mut().remove(&number);
            task.into_iter().for_each(cancel);
        });
    }
}
