//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers>

use super::idle::Hold;
use super::{Plan, enter_page, scheduling};
use crate::engine::{Arguments, Js, Natives, Value, call, ctx, to_js, undefined};
use crate::realm::realm;
use crate::scheduler;
use crate::source::registry::Position;
use crate::source::stack;
use rquickjs::Coerced;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::Source;
use tabscope_scheduler::throttling::Throttling;

/// What `setTimeout` returns.
pub(super) type Handle = i32;

/// One realm's "map of active timers".
#[derive(Default)]
pub(crate) struct ActiveTimers {
    /// A timer's task carries only the handle, so a pending timer is kept in this one place.
    waiting: RefCell<FxHashMap<Handle, Waiting>>,
    /// The one whose handler is running, unless it has been cleared since.
    running: Cell<Option<Handle>>,
    last_handle: Cell<Handle>,
    /// The nesting level of the running timer task, or 0.
    nesting_level: Cell<u32>,
}

pub(super) struct Timer {
    handle: Handle,
    handler: Value,
    arguments: Box<[Value]>,
    timeout: i32,
    repeat: bool,
    nesting_level: u32,
    /// Where an interval was set, which is no longer on the stack when it repeats.
    position: Option<Box<Position>>,
}

struct Waiting {
    timer: Timer,
    plan: Plan,
    deadline: u64,
    hold: Hold,
}

impl ActiveTimers {
    /// For its task, which is about to run. None if it was cleared, or has run since it was parked on its way.
    pub(super) fn claim(&self, handle: Handle, task: Id) -> Option<(Timer, u64, Hold)> {
        let mut waiting = self.waiting.borrow_mut();
        waiting.get(&handle).filter(|waiting| waiting.plan.id == task)?;
        waiting.remove(&handle).map(|Waiting { timer, deadline, hold, .. }| (timer, deadline, hold))
    }

    /// For a document that has just been hidden.
    pub(super) fn park_all(&self) {
        let describe = |it: &Waiting| Some((it.deadline, it.plan.clone(), it.timer.throttling()?, it.timer.handle));
        let mut throttled: Vec<_> = self.waiting.borrow().values().filter_map(describe).collect();
        throttled.sort_by_key(|(deadline, plan, ..)| (*deadline, plan.id));
        for (deadline, plan, throttling, handle) in throttled {
            scheduling::take_back(plan.id, Some(deadline));
            scheduling::queue_timer(plan, deadline, Some(throttling), handle);
        }
    }

    fn clear(&self, handle: Handle) {
        self.running.set(self.running.get().filter(|running| *running != handle));
        let waiting = self.waiting.borrow_mut().remove(&handle);
        waiting.iter().for_each(Waiting::cancel);
    }

    pub fn clear_all(&self) {
        self.waiting.take().into_values().for_each(|waiting| waiting.cancel());
    }
}

impl Waiting {
    fn cancel(&self) {
        scheduling::withdraw(self.plan.id, Some(self.deadline));
    }
}

/// Deeply nested timers wait at least 4 ms.
fn clamp(timeout: i32, nesting_level: u32) -> i32 {
    timeout.max(if nesting_level > 5 { 4 } else { 0 })
}

impl Timer {
    fn throttling(&self) -> Option<Throttling> {
        Throttling::of_timer(self.timeout, self.nesting_level)
    }

    /// <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps>
    fn initialise(mut self) {
        if realm().is_closed.get() {
            return;
        }
        let (handle, ms) = (self.handle, f64::from(clamp(self.timeout, self.nesting_level)));
        let label = || if self.repeat { Kind::Interval } else { Kind::Timeout }.about(self.timeout.max(0));
        let (plan, deadline) = (Plan::delayed(Source::Timer, label, ms), scheduler::after(ms));
        let position = || self.position.as_deref().cloned().or_else(stack::current_position);
        let hold =
            if ms > 0.0 { Hold::described(Source::Timer, || (label(), position())) } else { Hold::new(Source::Timer) };
        self.nesting_level = self.nesting_level.saturating_add(1);
        let throttling = self.throttling();
        realm().timers.waiting.borrow_mut().insert(handle, Waiting { timer: self, plan: plan.clone(), deadline, hold });
        scheduling::queue_timer(plan, deadline, throttling, handle);
    }

    pub(super) fn fire(self) -> Js<()> {
        let timers = &realm().timers;
        timers.nesting_level.set(self.nesting_level);
        timers.running.set(Some(self.handle));
        enter_page(|| call(&self.handler, &ctx().globals(), &self.arguments))?;
        timers.nesting_level.set(0);
        if timers.running.take().is_some() && self.repeat {
            self.initialise();
        }
        Ok(())
    }
}

fn start(arguments: Arguments, repeat: bool) -> Js<Value> {
    let (realm, mut arguments) = (realm(), arguments.values());
    let mut handler = arguments.next().unwrap_or_else(undefined);
    if !handler.is_function() {
        handler = realm.hooks.call("compileTimerHandler", &[handler])?;
    }
    let timeout = arguments.next().map_or(Ok(Coerced(0)), |timeout| timeout.get())?.0;
    let handle = realm.timers.last_handle.get().checked_add(1).unwrap_or(1);
    realm.timers.last_handle.set(handle);
    let (nesting_level, position) = (realm.timers.nesting_level.get(), repeat.then(stack::current_position).flatten());
    Timer {
        handle,
        handler,
        arguments: arguments.collect(),
        timeout,
        repeat,
        nesting_level,
        position: position.map(Box::new),
    }
    .initialise();
    to_js(handle)
}

pub(super) fn install(natives: &Natives) {
    natives.add_variadic("setTimeout", 1, |arguments| start(arguments, false));
    natives.add_variadic("setInterval", 1, |arguments| start(arguments, true));
    for name in ["clearTimeout", "clearInterval"] {
        natives.add(name, |Coerced::<Handle>(handle)| realm().timers.clear(handle));
    }
}
