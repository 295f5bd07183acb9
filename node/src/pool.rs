//! libuv's thread pool, for work that has no way to say when it is ready: files, names, hashes.

use crate::failure::or_failure;
use crate::operations::{self, access_of};
use crate::state::the_loop;
use crossbeam_channel::{Sender, unbounded};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::{Finding, Quiet};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_runtime::engine::{Js, Natives, Text, Value, call, undefined};
use tabscope_runtime::event_loop::{self, Plan};
use tabscope_runtime::findings;
use tabscope_runtime::scheduler::{Chooser, Lane, Wait, scheduler};
use tabscope_scheduler::enabled::thread_pool::{Access, enabled_before};

type Job = Box<dyn FnOnce() + Send>;

static SIZE: LazyLock<usize> =
    LazyLock::new(|| std::env::var("UV_THREADPOOL_SIZE").map_or(4, |size| size.parse().unwrap_or(1).clamp(1, 1024)));

/// The threads start with the first job, as libuv's do.
static JOBS: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = unbounded::<Job>();
    for number in 1..=*SIZE {
        let jobs = jobs.clone();
        let thread = std::thread::Builder::new().name(format!("pool-{number}"));
        thread.spawn(move || jobs.iter().for_each(|job| job())).expect("a thread for the pool");
    }
    sender
});

/// The jobs whose callbacks have yet to run, with what their work has yet to do with files.
#[derive(Default)]
pub struct Jobs(BTreeMap<Id, (Plan, Access)>);

pub fn has_jobs() -> bool {
    the_loop().jobs.read(|Jobs(jobs)| !jobs.is_empty())
}

/// Runs the operation on the pool, and then the callback in the poll phase. `call_name` is such as `fs.stat a.txt`.
pub fn submit(call_name: &str, access: Access, operation: operations::Operation, callback: Value) {
    let (plan, jobs) = (Plan::new(Source::Io, || Kind::PoolJob.about(call_name)), &the_loop().jobs);
    let id = plan.id;
    jobs.change(|Jobs(jobs)| jobs.insert(id, (plan.clone(), access)));
    if jobs.read(|Jobs(jobs)| jobs.len()) > *SIZE {
        // Which job gets a thread now depends on every step of the others.
        findings::note(Finding::QuietStepsMatter(Quiet::File));
    }
    let steps = move |outcome: operations::Outcome| {
        the_loop().jobs.change(|Jobs(jobs)| jobs.remove(&id));
        the_loop().own_messages.change(|messages| messages.note_pool_callback());
        call(&callback, &undefined(), &[or_failure(outcome)?]).map(drop)
    };
    let ticket = event_loop::wait_for(plan, Wait::Outside, Lane::Pool(*SIZE), steps);
    let work = move || ticket.redeem_after(Handover::PoolWork, operation);
    scheduler().start_work(id, Box::new(|| _ = JOBS.send(Box::new(work))));
}

fn work_of(job: &Plan) -> Option<Arc<Event>> {
    let job = job.event.as_deref()?;
    Some(Arc::new(Event {
        name: job.name.child("work", 0),
        label: Kind::PoolWork.about(&job.label.detail),
        ..job.clone()
    }))
}

/// The pool works while the script runs on, so a schedule may put a job's work before a synchronous call.
fn let_jobs_overtake(chooser: &dyn Chooser, name: &str, access: Access) {
    let jobs = &the_loop().jobs;
    let mut rivals = jobs.read(|Jobs(jobs)| enabled_before(access, jobs.values().cloned(), *SIZE));
    let call = (!rivals.is_empty()).then(|| Plan::origin(Kind::SynchronousCall.about(name))).flatten();
    while let Some(call) = &call {
        let options = || std::iter::once(call.clone()).chain(rivals.iter().filter_map(work_of)).collect();
        let Some(rival) = chooser.pick(&options).checked_sub(1) else { return };
        let id = rivals.remove(rival).id;
        jobs.change(|Jobs(jobs)| jobs.get_mut(&id).map(|(_, access)| *access = Access::None));
        scheduler().finish_work(id);
    }
}

fn run_now(Text(name): Text, arguments: Vec<Value>) -> Js<Value> {
    let operation = operations::prepare(&name, &arguments)?;
    if let Some(chooser) = scheduler().chooser() {
        let_jobs_overtake(chooser, &name, access_of(&name, &arguments)?);
    }
    or_failure(operation())
}

pub fn install(natives: &Natives) {
    natives.add("runOnPool", |Text(call_name), Text(name), arguments: Vec<Value>, callback| -> Js<()> {
        submit(&call_name, access_of(&name, &arguments)?, operations::prepare(&name, &arguments)?, callback);
        Ok(())
    });
    natives.add("noteQuietStep", || findings::note(Finding::StepWasQuiet(Quiet::File)));
    natives.add("runNow", run_now);
}
