//! libuv's thread pool, for work that has no way to say when it is ready: files, names, hashes.

use crate::failure::or_failure;
use crate::operations::{self, Access};
use crossbeam_channel::{Sender, unbounded};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tabscope_protocol::Id;
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_runtime::engine::{Js, Natives, Text, Value, call, undefined};
use tabscope_runtime::event_loop::{self, Plan, Wait};
use tabscope_runtime::seam::agenda::Lane;
use tabscope_runtime::seam::{self, conductor, quiet};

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

/// Under a schedule, a job whose callback has yet to run.
struct Unfinished {
    work: Arc<Event>,
    /// `None` once the work is done.
    access: Access,
}

thread_local!(static UNFINISHED: RefCell<BTreeMap<Id, Unfinished>> = RefCell::default());

/// Runs the operation on the pool, and then the callback in the poll phase.
pub fn submit(label: &str, access: Access, operation: operations::Operation, callback: Value) {
    let plan = Plan::new(Source::Io, label);
    let id = plan.id;
    if let Some(event) = plan.event.as_ref().filter(|_| seam::is_steered()) {
        let (name, label) = (event.name.child("work", 0), format!("the work of {label}"));
        let work = Arc::new(Event { name, label, site: event.site.clone() });
        UNFINISHED.with_borrow_mut(|jobs| jobs.insert(id, Unfinished { work, access }));
        if UNFINISHED.with_borrow(BTreeMap::len) > *SIZE {
            // Which job gets a thread now depends on every step of the others.
            quiet::note_that_they_matter();
        }
    }
    let steps = move |outcome: operations::Outcome| {
        UNFINISHED.with_borrow_mut(|jobs| jobs.remove(&id));
        call(&callback, &undefined(), &[or_failure(outcome)?]).map(drop)
    };
    let ticket = event_loop::wait_for(plan, Wait::Outside, Lane::Pool(*SIZE), steps);
    conductor::start_in_turn(id, move || {
        JOBS.send(Box::new(move || ticket.redeem_after("pool work", operation))).ok();
    });
}

/// The pool works while the script runs on, so a schedule may put a job's work before a synchronous call.
fn let_jobs_overtake(name: &str, access: Access) {
    let rivals = |jobs: &BTreeMap<Id, Unfinished>| -> Vec<_> {
        let on_threads = jobs.iter().take(*SIZE).filter(|(_, job)| job.access.conflicts_with(access));
        on_threads.map(|(id, job)| (*id, job.work.clone())).collect()
    };
    let mut rivals = UNFINISHED.with_borrow(rivals);
    let call = (!rivals.is_empty()).then(|| Plan::origin(format_args!("the synchronous {name}"))).flatten();
    while let Some(call) = call.clone() {
        let options = std::iter::once(call).chain(rivals.iter().map(|(_, work)| work.clone()));
        let Some(rival) = conductor::choose(options.collect()).checked_sub(1) else { return };
        let (id, _) = rivals.remove(rival);
        UNFINISHED.with_borrow_mut(|jobs| jobs.get_mut(&id).map(|job| job.access = Access::None));
        conductor::do_work_now(id);
    }
}

fn run_now(Text(name): Text, arguments: Vec<Value>) -> Js<Value> {
    let operation = operations::prepare(&name, &arguments)?;
    if seam::is_steered_since_version_2() {
        let_jobs_overtake(&name, Access::of(&name, &arguments)?);
    }
    or_failure(operation())
}

pub fn install(natives: &Natives) {
    natives.add("runOnPool", |Text(label), Text(name), arguments: Vec<Value>, callback| -> Js<()> {
        submit(&label, Access::of(&name, &arguments)?, operations::prepare(&name, &arguments)?, callback);
        Ok(())
    });
    natives.add("noteQuietStep", quiet::note_step);
    natives.add("runNow", run_now);
}
