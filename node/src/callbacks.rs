//! The two queues that drain after each callback: `process.nextTick`'s, and then the microtasks.

use crate::state::the_loop;
use std::collections::VecDeque;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{self, Record, Source};
use tabscope_protocol::{Id, os};
use tabscope_runtime::engine::{Js, Natives, Value, call, undefined};
use tabscope_runtime::event_loop::{self, Plan, Task, microtasks};

/// A call that waits in one of the loop's queues.
pub struct Callback {
    pub plan: Plan,
    pub ready: u64,
    function: Value,
    arguments: Vec<Value>,
}

impl Callback {
    pub fn new(plan: Plan, function: Value, arguments: Vec<Value>) -> Callback {
        Callback { plan, ready: if trace::is_on() { os::now() } else { 0 }, function, arguments }
    }

    pub fn call(&self) -> Js<Value> {
        call(&self.function, &undefined(), &self.arguments)
    }

    /// With `drain` false the queues are left for later, as Node 10 left them inside a phase.
    pub fn run(&self, drain: bool) {
        run_ready(&self.plan, self.ready, drain, || self.call());
    }
}

pub fn run<T>(plan: &Plan, body: impl FnOnce() -> Js<T>) {
    run_ready(plan, 0, true, body);
}

/// `ready` is 0 for what became ready just now. Tells whether the body threw.
pub fn run_ready<T>(plan: &Plan, ready: u64, drain: bool, body: impl FnOnce() -> Js<T>) -> bool {
    // A worker that has been ended runs none of the callbacks that its queues still hold.
    if tabscope_runtime::agent::agent().inbox.is_closed() {
        return false;
    }
    let mut has_thrown = false;
    let ready = if ready == 0 && trace::is_on() { os::now() } else { ready };
    event_loop::run_planned(plan, [ready; 2], Id::NONE, || {
        let result = body();
        has_thrown = result.is_err();
        event_loop::report(result);
        microtasks::notice_new();
        // After a timer or an immediate has thrown, Node goes on to the next before it drains.
        let stops_at_a_throw = matches!(plan.source, Source::Timer | Source::Immediate);
        if drain && !(has_thrown && stops_at_a_throw) {
            process_ticks_and_rejections(true);
        }
    });
    has_thrown
}

/// For a task that came from the pool or the network.
pub fn perform(task: Task) {
    event_loop::perform(task, |steps| {
        steps();
        process_ticks_and_rejections(true);
    });
}

pub fn drain_queues() {
    process_ticks_and_rejections(false);
}

/// What was left when a tick threw runs after the next callback, or at the latest here.
pub fn resume_after_a_throw() {
    if the_loop().is_drain_cut_short.get() {
        drain_queues();
    }
}

/// Node's function of this name.
fn process_ticks_and_rejections(stops_at_a_throw: bool) {
    the_loop().is_drain_cut_short.set(false);
    loop {
        microtasks::notice_new();
        while let Some(tick) = change_ticks(VecDeque::pop_front) {
            if run_ready(&tick.plan, tick.ready, false, || tick.call()) && stops_at_a_throw {
                return the_loop().is_drain_cut_short.set(true);
            }
        }
        microtasks::run_all();
        if the_loop().ticks.read(VecDeque::is_empty) && !microtasks::notify_about_rejections() {
            return;
        }
    }
}

fn change_ticks<T>(change: impl FnOnce(&mut VecDeque<Callback>) -> T) -> T {
    the_loop().ticks.change(|ticks| counted(Source::Tick, ticks, change))
}

/// Changes a queue, and puts its new length into the trace.
pub fn counted<Item, T>(
    source: Source,
    queue: &mut VecDeque<Item>,
    change: impl FnOnce(&mut VecDeque<Item>) -> T,
) -> T {
    let (before, result) = (queue.len(), change(queue));
    if queue.len() != before {
        trace::record(Record::Queue { thread: "js", source, length: queue.len() });
    }
    result
}

pub fn install(natives: &Natives) {
    natives.add("nextTick", |callback: Value| {
        let tick = Callback::new(Plan::new(Source::Tick, Kind::NextTick), callback, Vec::new());
        change_ticks(|ticks| ticks.push_back(tick));
    });
    natives.add("drainQueues", drain_queues);
}
