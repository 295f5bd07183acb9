//! `setTimeout` and `setInterval`, kept as Node keeps them: one list for each duration, and the
//! lists in order of their next expiry. Times are whole milliseconds, as in libuv.

use crate::callbacks;
use crate::state::the_loop;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Activity, Phase, Source, Span};
use tabscope_protocol::{Id, os};
use tabscope_runtime::engine::{Value, call, undefined};
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::scheduler::{self, Chooser, MILLISECOND, scheduler};
use tabscope_scheduler::enabled::node_timers::{self, Head, Next};

/// Only lists that are due at about the same time can change places, and they come first.
const MOST_LISTS: usize = 64;

struct Timer {
    plan: Plan,
    start: u64,
    duration: u64,
    repeat: bool,
    callback: Value,
    /// On the machine's clock, as a trace has it.
    planned: u64,
    /// How often the loop had waited when it was set.
    waits: u64,
    /// Whether a schedule advanced the clock just before this timer was set.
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
pub struct Timers {
    by_handle: FxHashMap<Id, Timer>,
    lists: FxHashMap<u64, List>,
    order: BTreeMap<(u64, Id), u64>,
    unreferenced: BTreeSet<Id>,
    has_run: bool,
}

fn now() -> u64 {
    scheduler::now() / MILLISECOND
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

    fn heads(&self, waits: u64) -> Vec<Head> {
        let describe = |(&(list_expiry, _), &duration): (&(u64, Id), &u64)| {
            let (handle, timer) = self.head(duration)?;
            let (task, expiry, is_postponed) = (timer.plan.id, timer.expiry(), timer.is_postponed);
            let (has_waited, outlasts_the_run) = (timer.waits < waits, timer.outlasts_the_run());
            Some(Head { handle, task, expiry, duration, list_expiry, has_waited, is_postponed, outlasts_the_run })
        };
        self.order.iter().take(MOST_LISTS).filter_map(describe).collect()
    }

    /// As if the clock had ticked just before this timer was set.
    fn postpone_from(&mut self, handle: Id) {
        let (first, start) = (self.by_handle[&handle].plan.id, self.by_handle[&handle].start);
        for timer in self.by_handle.values_mut().filter(|timer| timer.plan.id >= first && timer.start == start) {
            (timer.start, timer.is_postponed) = (start + 1, true);
        }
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

fn plan(label: Option<Label>, duration: u64, repeat: bool) -> Plan {
    let of_a_script = || if repeat { Kind::Interval } else { Kind::Timeout }.about(duration);
    Plan::delayed(Source::Timer, || label.unwrap_or_else(of_a_script), duration as f64)
}

pub fn start(label: Option<Label>, duration: u64, repeat: bool, callback: Value) -> Id {
    let timer = Timer {
        start: now(),
        plan: plan(label, duration, repeat),
        planned: os::now(),
        duration: duration.max(1),
        repeat,
        callback,
        waits: the_loop().poll.waits.get(),
        is_postponed: false,
    };
    let handle = timer.plan.id;
    the_loop().timers.change(|timers| timers.append(handle, timer));
    handle
}

fn remove(handle: Id) -> Option<(Timer, bool)> {
    the_loop().timers.change(|timers| {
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
    the_loop().timers.change(|Timers { by_handle, unreferenced, .. }| {
        if referenced || !by_handle.contains_key(&handle) {
            unreferenced.remove(&handle)
        } else {
            unreferenced.insert(handle)
        }
    });
}

pub fn are_referenced() -> bool {
    the_loop().timers.read(|timers| timers.by_handle.len() > timers.unreferenced.len())
}

/// The timer that is due first, if it is referenced.
pub fn next_event() -> Option<Arc<Event>> {
    the_loop().timers.read(|timers| {
        let (handle, timer) = timers.head(*timers.order.values().next()?)?;
        timer.plan.event.clone().filter(|_| !timers.unreferenced.contains(&handle))
    })
}

pub fn time_to_next() -> Option<u64> {
    the_loop().timers.read(|timers| timers.order.keys().next().map(|(expiry, _)| expiry.saturating_sub(now())))
}

/// On virtual time: what the schedule has the phase do next. `due` is what the clock says.
fn choose(chooser: &dyn Chooser, due: Option<Id>, now: &mut u64, horizon: Id, last_list: Option<u64>) -> Option<Id> {
    let (this, is_last) = (the_loop(), !crate::event_loop::is_alive());
    let (heads, is_first) = this.timers.read(|timers| (timers.heads(this.poll.waits.get()), !timers.has_run));
    let has_callbacks_waiting = super::has_callbacks_waiting() || chooser.has_a_posted_message();
    let expects_io = chooser.expects_any() || crate::script().node10;
    let phase =
        node_timers::Phase { now: *now, due, horizon, last_list, is_first, is_last, has_callbacks_waiting, expects_io };
    let options = node_timers::enabled(&heads, &phase);
    let event = |option: &Next| match option {
        Next::Timer(handle) => this.timers.read(|timers| timers.by_handle[handle].plan.event.clone()),
        Next::EndOfPhase => Plan::origin(Kind::EndOfTimers),
    };
    options.first()?;
    match options[chooser.pick(&|| options.iter().filter_map(event).collect())] {
        Next::Timer(handle) => {
            *now = this.timers.read(|timers| timers.by_handle[&handle].expiry()).max(*now);
            chooser.jump_to(*now * MILLISECOND);
            Some(handle)
        }
        Next::EndOfPhase => {
            due.into_iter().for_each(|missed| this.timers.change(|timers| timers.postpone_from(missed)));
            None
        }
    }
}

pub fn run() {
    let (_phase, horizon, mut now) = (Span::of(Activity::Phase(Phase::Timers)), Id::next(), now());
    let mut last_list = None;
    loop {
        let due = the_loop().timers.change(|timers| timers.next_due(now));
        let next = scheduler().chooser().map_or(due, |chooser| choose(chooser, due, &mut now, horizon, last_list));
        let Some(handle) = next else { break };
        let (plan, callback, duration, ready) = the_loop().timers.change(|timers| {
            let timer = &timers.by_handle[&handle];
            let parts = (
                timer.plan.clone(),
                timer.callback.clone(),
                timer.duration,
                (timer.planned + timer.duration * MILLISECOND).min(os::now()),
            );
            timers.unlist(parts.2, parts.0.id);
            parts
        });
        // Node 10 drained the queues only between lists.
        if last_list.replace(duration).is_some_and(|last| last != duration) {
            callbacks::drain_queues();
        }
        callbacks::run_ready(&plan, ready, !crate::script().node10, || {
            let (start, result) = (self::now(), call(&callback, &undefined(), &[]));
            repeat_or_remove(handle, start);
            result
        });
    }
    if last_list.is_some() {
        callbacks::drain_queues();
    }
    the_loop().timers.change(|timers| timers.has_run = true);
}

fn repeat_or_remove(handle: Id, start: u64) {
    match the_loop().timers.read(|timers| timers.by_handle.get(&handle).map(|timer| (timer.repeat, timer.duration))) {
        Some((true, duration)) => {
            let plan = plan(None, duration, true);
            the_loop().timers.change(|timers| {
                if let Some(timer) = timers.by_handle.remove(&handle) {
                    timers.append(
                        handle,
                        Timer {
                            plan,
                            start,
                            planned: os::now(),
                            waits: the_loop().poll.waits.get(),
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
