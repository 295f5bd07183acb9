//! The event loop of pages and workers. Node has its own, built from the same tasks.

pub(crate) mod async_context;
pub mod background;
pub mod idle;
mod inbox;
pub mod microtasks;
pub mod own_queues;
mod plan;
mod scheduling;
mod task;
pub(crate) mod timers;

pub use inbox::Inbox;
pub(crate) use plan::note_if_quiet;
pub use plan::{
    GlueLabel, IntoLabel, Plan, begin_run, delays_in_schedule, has_a_server, is_reordered, is_served_in_the_run,
    is_server, run_has_a_duration,
};
pub(crate) use scheduling::{Tasks, send_late, wait_holding};
pub use scheduling::{cancel, queue, queue_at, send, send_to_self, take_out_of_turn, wait_for};
pub use task::{Delivery, Task, Ticket};

use crate::agent::{Scope, agent};
use crate::engine::{Handle, Js, Natives, Text, Value, call, caught, describe_thrown, type_error, undefined};
use crate::realm::realm;
use crate::scheduler::{self, Wait, scheduler};
use crate::source::stack;
use idle::Hold;
use scheduling::Claimed;
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::Level;
use tabscope_protocol::trace::{self, Handover, Record, Source, Span};
use tabscope_scheduler::throttling::Throttling;

/// What the owner of a loop does around each task.
pub trait Surroundings {
    fn before_task(&self) {}
    /// Still inside the task, after its microtasks.
    fn after_task(&self) {}
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model>
///
/// The rendering update is a task too, which a page's `after_task` asks for when one is needed.
pub fn run(surroundings: &impl Surroundings) {
    let agent = agent();
    while let Some(task) = scheduler().next_task(&agent) {
        perform(task, |steps| {
            surroundings.before_task();
            steps();
            microtasks::perform_checkpoint();
            surroundings.after_task();
        });
    }
}

/// Runs a task unless it was cancelled. `around` gets its steps, and adds what the loop does
/// before and after them.
pub fn perform(task: Task, around: impl FnOnce(&mut dyn FnMut())) {
    let Task { plan, ready, queued, via, steps } = task;
    let agent = agent();
    let Some((steps, hold)) = agent.tasks.claim(plan.id, steps) else { return };
    *agent.inbox.running.lock() = Some(hold);
    let mut steps = Some(steps);
    run_planned(&plan, [ready, queued], via, || around(&mut || report(steps.take().map_or(Ok(()), Claimed::run))));
    let _hold = agent.inbox.running.lock().take();
}

/// Runs `body` as the task that was planned, which became ready and was queued at those times.
pub fn run_planned(plan: &Plan, [ready, queued]: [u64; 2], via: Id, body: impl FnOnce()) {
    let _slice = Span::begin(Record::BeginTask { id: plan.id, source: plan.source, ready, queued, via });
    let outer = trace::set_cause(plan.id);
    plan::enter(plan);
    async_context::run_in(None, body);
    plan::leave(plan);
    trace::set_cause(outer);
}

/// Hands an exception that nothing caught to the page's `error` event, or to Node's equivalent.
pub fn report<T>(result: Js<T>) {
    let Err(error) = result else { return };
    let (agent, thrown) = (agent(), caught(error));
    if agent.inbox.is_closed() {
        return;
    }
    if let Err(second) = realm().hooks.call("reportError", std::slice::from_ref(&thrown)) {
        let second = describe_thrown(&caught(second));
        if !agent.inbox.is_closed() {
            crate::console::print(
                Level::Uncaught,
                format!("Uncaught {}\nwhile reporting it: {second}", describe_thrown(&thrown)),
            );
        }
    }
}

/// Enters page code, and afterwards does
/// <https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script>.
pub fn enter_page(body: impl FnOnce() -> Js<Value>) -> Js<Value> {
    let agent = agent();
    let depth = agent.microtasks.script_depth.get();
    agent.microtasks.script_depth.set(depth + 1);
    plan::note_page_code();
    let result = body();
    if result.is_err() && agent.inbox.is_closed() {
        // A terminated worker unwinds all the way.
        return result;
    }
    let value = result.unwrap_or_else(|error| {
        report(Err::<(), _>(error));
        undefined()
    });
    agent.microtasks.script_depth.set(depth);
    if depth == 0 && agent.scope != Scope::Node {
        microtasks::perform_checkpoint();
    }
    Ok(value)
}

pub fn source_named(name: &str) -> Js<Source> {
    name.parse().map_err(|_| type_error(&format!("no task source is called {name}")))
}

/// The steps of a task that calls a glue function.
pub fn calling(steps: Value) -> impl FnOnce(()) -> Js<()> {
    move |()| call(&steps, &undefined(), &[]).map(drop)
}

pub(crate) fn install(natives: &Natives) {
    natives.add_variadic("runCallback", 2, |all| enter_page(|| all.call()));
    natives.add("queueTask", |Text(source), GlueLabel(label), steps: Value| -> Js<_> {
        Ok(Handle(queue(Plan::new(source_named(&source)?, label), calling(steps))))
    });
    natives.add("queueReadResult", |GlueLabel(label), steps: Value| {
        Handle(scheduling::queue_result(Plan::new(Source::FileReading, label), calling(steps)))
    });
    natives.add(
        "queueTaskAfter",
        |Text(source), GlueLabel(label), ms: f64, steps: Value, busy: Option<bool>| -> Js<_> {
            let plan = Plan::delayed(source_named(&source)?, label.clone(), ms);
            let throttling = match label.kind {
                Kind::PostTask | Kind::PostTaskDelay => Some(Throttling::Intensive),
                Kind::AbortTimeout => Some(Throttling::Ordinary),
                _ => None,
            };
            let hold =
                busy.unwrap_or(true).then(|| Hold::described(plan.source, || (label, stack::current_position())));
            let (deadline, steps) = (scheduler::after(ms), calling(steps));
            // A command's timeout is not an event of the program under test.
            Ok(Handle(if plan.source == Source::Command {
                queue_at(plan, deadline, Wait::Housekeeping, hold, steps)
            } else {
                scheduling::queue_throttled(plan, deadline, throttling, hold, steps)
            }))
        },
    );
    natives.add("cancelTask", |Handle(id)| cancel(id));
    async_context::install(natives);
    natives.add("afterMicrotasks", microtasks::after_checkpoint);
    timers::install(natives);
}

/// Notes in the trace that this thread has passed a task on.
pub fn note_handover(why: Handover, task: Id) {
    trace::record(Record::Handover { why, task, start: None });
}
