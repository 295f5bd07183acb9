//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers>

use super::idle::Hold;
use super::pages::Pages;
use super::{Plan, enter_page, scheduling};
use crate::agent::agent;
use crate::engine::{Arguments, Js, Natives, Value, call, ctx, to_js, undefined};
use crate::seam;
use rquickjs::Coerced;
use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use tabscope_protocol::Id;
use tabscope_protocol::trace::Source;

/// What the page holds.
pub(super) type Number = NonZeroU32;

#[derive(Default)]
pub(crate) struct ActiveTimers {
    /// By number. A timer's task carries only that, so a pending timer is kept in this one place.
    waiting: RefCell<Pages<Waiting>>,
    /// The one whose handler is running, unless it has been cleared since.
    running: Cell<Option<Number>>,
    last_number: Cell<i32>,
    /// Of the running timer task, or 0.
    nesting_level: Cell<u32>,
}

pub(super) struct Timer {
    number: Number,
    handler: Value,
    arguments: Box<[Value]>,
    timeout: i32,
    repeat: bool,
    nesting_level: u32,
}

struct Waiting {
    timer: Timer,
    task: Id,
    deadline: u64,
    hold: Hold,
}

impl ActiveTimers {
    /// For its task, which is about to run. None if it was cleared.
    pub(super) fn claim(&self, number: Number) -> Option<(Timer, u64, Hold)> {
        let Waiting { timer, deadline, hold, .. } = self.waiting.borrow_mut().remove(number.get() as usize)?;
        Some((timer, deadline, hold))
    }

    /// For a timer that runs soon. In a crowd, each would wait for memory about as long as its handler takes.
    pub(super) fn prefetch(&self, number: Number) {
        self.waiting.borrow().prefetch(number.get() as usize);
    }

    fn clear(&self, number: i32) {
        self.running.set(self.running.get().filter(|running| running.get() as i32 != number));
        let waiting = self.waiting.borrow_mut().remove(number as usize);
        waiting.iter().for_each(Waiting::cancel);
    }

    pub fn clear_all(&self) {
        self.waiting.take().into_values().for_each(|waiting| waiting.cancel());
    }
}

impl Waiting {
    fn cancel(&self) {
        scheduling::withdraw(self.task, Some(self.deadline));
    }
}

/// Deeply nested timers wait at least 4 ms.
fn clamp(timeout: i32, nesting_level: u32) -> i32 {
    timeout.max(if nesting_level > 5 { 4 } else { 0 })
}

impl Timer {
    /// <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps>
    fn initialise(mut self) {
        let (number, ms) = (self.number, f64::from(clamp(self.timeout, self.nesting_level)));
        let function = if self.repeat { "setInterval" } else { "setTimeout" };
        let plan = Plan::delayed(Source::Timer, format_args!("{function} {} ms", self.timeout.max(0)), ms);
        let (task, deadline, hold) = (plan.id, seam::after(ms), Hold::new(Source::Timer));
        self.nesting_level = self.nesting_level.saturating_add(1);
        agent()
            .timers
            .waiting
            .borrow_mut()
            .insert(number.get() as usize, Waiting { timer: self, task, deadline, hold });
        scheduling::queue_timer(plan, deadline, number);
    }

    pub(super) fn fire(self) -> Js<()> {
        let timers = &agent().timers;
        timers.nesting_level.set(self.nesting_level);
        timers.running.set(Some(self.number));
        enter_page(|| call(&self.handler, &ctx().globals(), &self.arguments))?;
        timers.nesting_level.set(0);
        if timers.running.take().is_some() && self.repeat {
            self.initialise();
        }
        Ok(())
    }
}

fn start(arguments: Arguments, repeat: bool) -> Js<Value> {
    let (agent, mut arguments) = (agent(), arguments.values());
    let mut handler = arguments.next().unwrap_or_else(undefined);
    if !handler.is_function() {
        handler = agent.hooks.call("compileTimerHandler", &[handler])?;
    }
    let timeout = arguments.next().map_or(Ok(Coerced(0)), |timeout| timeout.get())?.0;
    let last = agent.timers.last_number.get().checked_add(1).unwrap_or(1);
    agent.timers.last_number.set(last);
    let (number, nesting_level) =
        (Number::new(last as u32).expect("they start at 1"), agent.timers.nesting_level.get());
    Timer { number, handler, arguments: arguments.collect(), timeout, repeat, nesting_level }.initialise();
    to_js(last)
}

pub(super) fn install(natives: &Natives) {
    natives.add_variadic("setTimeout", 1, |arguments| start(arguments, false));
    natives.add_variadic("setInterval", 1, |arguments| start(arguments, true));
    for name in ["clearTimeout", "clearInterval"] {
        natives.add(name, |Coerced::<i32>(number)| agent().timers.clear(number));
    }
}
