//! The one microtask queue, which is the engine's own queue of jobs.

use super::{async_context, own_queues, plan, report};
use crate::agent::{Agent, agent, try_agent};
use crate::engine::{JobWatcher, Value, borrowed, call, qjs, raw_runtime, to_js, undefined};
use crate::realm::{self, realm};
use crate::source::probes;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ffi::c_void;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{self, Record, Source, Span};
use tabscope_protocol::{Id, os};

#[derive(Default)]
pub(crate) struct Microtasks {
    /// How many scripts and callbacks are on the stack.
    pub script_depth: Cell<u32>,
    rejections_changed: Cell<bool>,
    /// What glue wants to do at the end of the next checkpoint.
    cleanups: RefCell<Vec<Value>>,
    watcher: OnceCell<JobWatcher>,
    pub(super) async_context: OnceCell<async_context::Follower>,
    pub(super) own_queues: own_queues::OwnQueues,
    /// While tracing: the jobs at the front of the engine's queue that have been recorded.
    noticed: RefCell<VecDeque<Noticed>>,
}

struct Noticed {
    id: Id,
    queued: u64,
    origin: probes::Origin,
}

impl Microtasks {
    /// Needs a context, and an empty queue.
    pub fn find_job_queue(&self) {
        self.watcher.get_or_init(JobWatcher::new);
    }

    pub(super) fn jobs(&self) -> &JobWatcher {
        self.watcher.get().expect("the first realm finds the queue")
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#perform-a-microtask-checkpoint>
#[inline]
pub fn perform_checkpoint() {
    run_all();
    notify_about_rejections();
    for cleanup in agent().microtasks.cleanups.take() {
        report(call(&cleanup, &undefined(), &[]));
    }
}

/// This is where an IndexedDB transaction stops taking requests.
pub(super) fn after_checkpoint(cleanup: Value) {
    agent().microtasks.cleanups.borrow_mut().push(cleanup);
}

/// Runs microtasks until there are none, those that they queue included.
pub fn run_all() {
    if !is_pending() {
        return;
    }
    let agent = agent();
    // Counts as being on the stack, so that a callback inside a microtask starts no checkpoint.
    let depth = agent.microtasks.script_depth.replace(1);
    plan::note_page_code();
    while is_pending() && !agent.inbox.is_closed() {
        if trace::is_on() || !agent.microtasks.noticed.borrow().is_empty() {
            run_one_traced(&agent);
        } else {
            run_one(&agent);
        }
    }
    agent.microtasks.script_depth.set(depth);
}

pub fn is_pending() -> bool {
    // SAFETY: the runtime is this thread's.
    unsafe { qjs::JS_IsJobPending(raw_runtime()) }
}

fn run_one(agent: &Agent) {
    own_queues::divert_next(agent);
    async_context::run_next_job(execute_job);
}

fn execute_job() {
    // A job does not hold its context, and that of `vm` can be collected while the job runs.
    // SAFETY: the runtime is this thread's, and has a job.
    let context = unsafe { qjs::JS_DupContext(qjs::JS_GetPendingJobContext(raw_runtime())) };
    // SAFETY: the runtime is this thread's.
    if unsafe { qjs::JS_ExecutePendingJob(raw_runtime(), &mut std::ptr::null_mut()) } < 0 {
        realm::enter_context(context, || report(Err::<(), _>(rquickjs::Error::Exception)));
    }
    // SAFETY: this gives back the reference from above.
    unsafe { qjs::JS_FreeContext(context) };
}

fn run_one_traced(agent: &Agent) {
    notice_new();
    let noticed = agent.microtasks.noticed.borrow_mut().pop_front();
    let Some(Noticed { id, queued, origin }) = noticed else { return run_one(agent) };
    let (source, length) = (Source::Microtask, agent.microtasks.noticed.borrow().len());
    trace::record(Record::Queue { thread: &agent.inbox.thread, source, length });
    let _slice = Span::begin(Record::BeginTask { id, source, ready: queued, queued, via: Id::NONE });
    let outer = trace::set_cause(id);
    probes::enter_microtask(origin);
    run_one(agent);
    notice_new();
    probes::leave_microtask();
    trace::set_cause(outer);
}

/// Records the jobs that the engine has queued since the last look. It has no hook for that, so
/// this is called wherever their cause or their place in the source could change.
pub fn notice_new() {
    let Some(agent) = try_agent().filter(|_| trace::is_on()) else { return };
    let mut noticed = agent.microtasks.noticed.borrow_mut();
    let new = agent.microtasks.watcher.get().map_or(0, |watcher| watcher.count_new(noticed.len()));
    if new == 0 {
        return;
    }
    let (origin, site) = probes::origin();
    let (cause, source) = (trace::cause(), Source::Microtask);
    for _ in 0..new {
        let id = Id::next();
        trace::record(Record::Schedule {
            id,
            cause,
            source,
            kind: Kind::Microtask,
            detail: "",
            site: site.as_deref(),
            inherited: None,
            delay: None,
        });
        noticed.push_back(Noticed { id, queued: os::now(), origin });
    }
    trace::record(Record::Queue { thread: &agent.inbox.thread, source, length: noticed.len() });
}

/// Lets glue report promises that are still rejected and unhandled. True if there were any changes.
#[inline]
pub fn notify_about_rejections() -> bool {
    crate::absent::confirm();
    let agent = agent();
    let changed = agent.microtasks.rejections_changed.replace(false);
    if changed {
        for realm in realm::all().iter().filter(|realm| realm.rejections_changed.take()) {
            realm::enter(realm.id, || report(realm.hooks.call("notifyRejections", &[])));
        }
    }
    changed
}

pub(crate) unsafe extern "C" fn track_rejection(
    context: *mut qjs::JSContext,
    promise: qjs::JSValue,
    reason: qjs::JSValue,
    handled: bool,
    _: *mut c_void,
) {
    let Some(agent) = try_agent() else { return };
    agent.microtasks.rejections_changed.set(true);
    realm::enter_context(context, || {
        realm().rejections_changed.set(true);
        // SAFETY: the engine keeps both alive during the call.
        let arguments =
            unsafe { [borrowed(promise), borrowed(reason), to_js(handled).unwrap_or_else(|_| undefined())] };
        report(realm().hooks.call("trackRejection", &arguments));
    });
}
