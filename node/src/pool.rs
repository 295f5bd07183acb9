//! libuv's thread pool, for work that has no way to say when it is ready: files, names, hashes.

use crate::failure::or_failure;
use crate::operations;
use crossbeam_channel::{Sender, unbounded};
use std::cell::Cell;
use std::sync::LazyLock;
use tabscope_protocol::trace::Source;
use tabscope_runtime::engine::{Natives, Text, Value, call, undefined};
use tabscope_runtime::event_loop::{self, Plan, Wait};
use tabscope_runtime::seam::agenda::Lane;
use tabscope_runtime::seam::{conductor, quiet};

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

thread_local!(static UNDER_WAY: Cell<usize> = const { Cell::new(0) });

/// Runs the operation on the pool, and then the callback in the poll phase.
pub fn submit(label: &str, operation: operations::Operation, callback: Value) {
    UNDER_WAY.set(UNDER_WAY.get() + 1);
    if UNDER_WAY.get() > *SIZE {
        // Which job gets a thread now depends on every step of the others.
        quiet::note_that_they_matter();
    }
    let steps = move |outcome: operations::Outcome| {
        UNDER_WAY.set(UNDER_WAY.get() - 1);
        call(&callback, &undefined(), &[or_failure(outcome)?]).map(drop)
    };
    let ticket = event_loop::wait_for(Plan::new(Source::Io, label), Wait::Outside, Lane::Pool(*SIZE), steps);
    conductor::start_in_turn(ticket.id(), move || {
        JOBS.send(Box::new(move || ticket.redeem_after("pool work", operation))).ok();
    });
}

pub fn install(natives: &Natives) {
    natives.add("runOnPool", |Text(label), Text(name), arguments: Vec<Value>, callback| {
        operations::prepare(&name, &arguments).map(|operation| submit(&label, operation, callback))
    });
    natives.add("noteQuietStep", quiet::note_step);
    natives.add("runNow", |Text(name), arguments: Vec<Value>| or_failure(operations::prepare(&name, &arguments)?()));
}
