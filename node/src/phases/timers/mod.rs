//! `setTimeout` and `setInterval`, kept as Node keeps them: one list for each duration, and the
//! lists in order of their next expiry. Times are whole milliseconds, as in libuv.

mod choices;

use crate::callbacks;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use tabscope_protocol::trace::{Source, Span, SpanKind};
use tabscope_protocol::{Id, os};
use tabscope_runtime::engine::{Value, call, undefined};
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::seam::{self, MILLISECOND};

struct Timer {
    plan: Plan,
    start: u64,
    duration: u64,
    repeat: bool,
    callback: Value,
    /// On the real clock, which `start` is rounded down from.
    planned: u64,
    /// How often the loop had waited when it was set.
    waits: u64,
    /// A schedule has had the clock tick before it was set.
    is_postponed: bool,
}

#[derive(Default)]
struct List {
    /// From each timer's task to its handle, oldest first.
    timers: BTreeMap<Id, Id>,
    /// Its expiry and a tie-breaker, as `order` has them.
    place: (u64, Id),
}

#[derive(Default)]
struct Timers {
    by_handle: FxHashMap<Id, Timer>,
    lists: FxHashMap<u64, List>,
    order: BTreeMap<(u64, Id), u64>,
    unreferenced: BTreeSet<Id>,
    has_run: bool,
}

thread_local!(static TIMERS: RefCell<Timers> = RefCell::default());

fn now() -> u64 {
    seam::now() / MILLISECOND
}

impl Timers {
    fn place_list(&mut self, duration: u64, expiry: u64) {
        let list = self.lists.entry(duration).or_default();
        self.order.remove(&std::mem::replace(&mut list.place, (expiry, Id::next())));
        self.order.insert(list.place, duration);
    }

    fn append(&mut self, handle: Id, timer: Timer) {
        if !self.lists.contains_key(&timer.duration) {
            self.place_list(timer.duration, timer.start + timer.duration);
        }
        self.lists.entry(timer.duration).or_default().timers.insert(timer.plan.id, handle);
        self.by_handle.insert(handle, timer);
    }

    /// Takes a timer out of its list, and tells whether it was in it.
    fn unlist(&mut self, duration: u64, task: Id) -> bool {
        let Some(list) = self.lists.get_mut(&duration) else { return false };
        let was_listed = list.timers.remove(&task).is_some();
        if list.timers.is_empty() {
            self.order.remove(&list.place);
            self.lists.remove(&duration);
        }
        was_listed
    }

    fn head(&self, duration: u64) -> Option<(Id, &Timer)> {
        let handle = *self.lists.get(&duration)?.timers.values().next()?;
        Some((handle, &self.by_handle[&handle]))
    }

    /// Node's `processTimers` and `listOnTimeout`: the first list runs until its head is not due.
    fn next_due(&mut self, now: u64) -> Option<Id> {
        loop {
            let (_, &duration) = self.order.first_key_value().filter(|((expiry, _), _)| *expiry <= now)?;
            let (handle, head) = self.head(duration)?;
            if head.expiry() <= now {
                return (!head.outlasts_the_run()).then_some(handle);
            }
            self.place_list(duration, head.expiry());
        }
    }

    fn heads(&self) -> impl Iterator<Item = (Id, &Timer)> {
        self.order.values().filter_map(|duration| self.head(*duration))
    }
}

impl Timer {
    fn expiry(&self) -> u64 {
        self.start + self.duration
    }

    fn outlasts_the_run(&self) -> bool {
        crate::process::time_left_at(self.expiry() * MILLISECOND) == Some(0)
    }
}

fn plan(label: Option<String>, duration: u64, repeat: bool) -> Plan {
    let function = if repeat { "setInterval" } else { "setTimeout" };
    match label {
        Some(label) => Plan::delayed(Source::Timer, label, duration as f64),
        None => Plan::delayed(Source::Timer, format_args!("{function} {duration} ms"), duration as f64),
    }
}

pub fn start(label: Option<String>, duration: u64, repeat: bool, callback: Value) -> Id {
    let timer = Timer {
        start: now(),
        plan: plan(label, duration, repeat),
        planned: os::now(),
        duration: duration.max(1),
        repeat,
        callback,
        waits: super::poll::waits(),
        is_postponed: false,
    };
    let handle = timer.plan.id;
    TIMERS.with_borrow_mut(|timers| timers.append(handle, timer));
    handle
}

fn remove(handle: Id) -> Option<(Timer, bool)> {
    TIMERS.with_borrow_mut(|timers| {
        timers.unreferenced.remove(&handle);
        let timer = timers.by_handle.remove(&handle)?;
        let was_listed = timers.unlist(timer.duration, timer.plan.id);
        Some((timer, was_listed))
    })
}

pub fn stop(handle: Id) {
    if let Some((timer, true)) = remove(handle) {
        timer.plan.cancel();
    }
}

pub fn set_referenced(handle: Id, referenced: bool) {
    TIMERS.with_borrow_mut(|Timers { by_handle, unreferenced, .. }| {
        if referenced || !by_handle.contains_key(&handle) {
            unreferenced.remove(&handle)
        } else {
            unreferenced.insert(handle)
        }
    });
}

pub fn are_referenced() -> bool {
    TIMERS.with_borrow(|timers| timers.by_handle.len() > timers.unreferenced.len())
}

pub fn time_to_next() -> Option<u64> {
    TIMERS.with_borrow(|timers| timers.order.keys().next().map(|(expiry, _)| expiry.saturating_sub(now())))
}

/// Node usually takes more than a millisecond from the main script to its first turn, so that a
/// `setTimeout(f, 0)` goes before a `setImmediate`. Exploration tries both.
pub fn let_start_up_pass() {
    let Some(expiry) = TIMERS.with_borrow(|timers| {
        timers.lists.get(&1).and_then(|list| Some(timers.by_handle[list.timers.values().last()?].expiry()))
    }) else {
        return;
    };
    if !seam::is_virtual() {
        std::thread::sleep(std::time::Duration::from_nanos((expiry * MILLISECOND).saturating_sub(seam::now())));
    } else if !seam::is_steered() {
        seam::jump_to(expiry * MILLISECOND);
    }
}

pub fn run() {
    let (_phase, horizon, mut now) = (Span::of(SpanKind::Phase, "timers"), Id::next(), now());
    let mut last_list = None;
    loop {
        let due = TIMERS.with_borrow_mut(|timers| timers.next_due(now));
        let next = if seam::is_steered() { choices::next(due, &mut now, horizon, last_list) } else { due };
        let Some(handle) = next else { break };
        let (plan, callback, duration, ready) = TIMERS.with_borrow_mut(|timers| {
            let timer = &timers.by_handle[&handle];
            let parts = (
                timer.plan.clone(),
                timer.callback.clone(),
                timer.duration,
                timer.planned.max(timer.expiry() * MILLISECOND),
            );
            timers.unlist(parts.2, parts.0.id);
            parts
        });
        // Node 10 drained the queues only between lists.
        if last_list.replace(duration).is_some_and(|last| last != duration) {
            callbacks::drain_queues();
        }
        let ready = if seam::is_virtual() { 0 } else { ready };
        callbacks::run_ready(&plan, ready, !crate::script().node10, || {
            let (start, result) = (self::now(), call(&callback, &undefined(), &[]));
            repeat_or_remove(handle, start);
            result
        });
    }
    callbacks::drain_queues();
    TIMERS.with_borrow_mut(|timers| timers.has_run = true);
}

fn repeat_or_remove(handle: Id, start: u64) {
    match TIMERS.with_borrow(|timers| timers.by_handle.get(&handle).map(|timer| (timer.repeat, timer.duration))) {
        Some((true, duration)) => {
            let plan = plan(None, duration, true);
            TIMERS.with_borrow_mut(|timers| {
                if let Some(timer) = timers.by_handle.remove(&handle) {
                    timers.append(
                        handle,
                        Timer {
                            plan,
                            start,
                            planned: os::now(),
                            waits: super::poll::waits(),
                            is_postponed: false,
                            ..timer
                        },
                    );
                }
            });
        }
        _ => drop(remove(handle)),
    }
}
