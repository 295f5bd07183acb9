//! A look at the engine's queue of jobs, for which it has no API. Marker jobs would work
//! too, but would double the cost of every statement.

use super::{Js, Value, borrowed, owned, qjs, raw_context, raw_runtime};
use crate::os;
use std::cell::Cell;
use std::ffi::c_int;

/// The engine's `list_head`: the queue is a ring of these.
#[repr(C)]
pub(super) struct Link {
    pub previous: *const Link,
    pub next: *const Link,
}

/// The engine's `JSJobEntry`.
#[repr(C)]
struct Entry {
    link: Link,
    context: *mut qjs::JSContext,
    function: qjs::JSJobFunc,
    count: c_int,
    arguments: [qjs::JSValue; 0],
}

/// A job in the queue. It must not be used once it has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Job(*mut Entry);

/// A job that has been taken out of the queue.
pub(crate) struct TakenJob {
    function: qjs::JSJobFunc,
    arguments: Vec<Value>,
}

unsafe extern "C" fn nothing(_: *mut qjs::JSContext, _: c_int, _: *mut qjs::JSValue) -> qjs::JSValue {
    qjs::JS_UNDEFINED
}

impl Job {
    fn arguments(&self) -> &[qjs::JSValue] {
        // SAFETY: the job is queued, and its entry ends in that many values.
        unsafe { std::slice::from_raw_parts((&raw const (*self.0).arguments).cast(), (*self.0).count as usize) }
    }

    /// For a job that reacts to a promise: the function that `promises::each_reaction` showed for it.
    pub fn reaction(self) -> Option<Value> {
        let &[resolve, reject, handler, is_rejection, _] = self.arguments() else { return None };
        // SAFETY: a queued job keeps its arguments alive.
        unsafe {
            let settle = if borrowed(is_rejection).as_bool()? { reject } else { resolve };
            Some(borrowed(if qjs::JS_IsObject(settle) { settle } else { handler }))
        }
    }

    /// For a job of a promise: the function that it will call.
    pub fn handler(self) -> Option<Value> {
        // SAFETY: a queued job keeps its arguments alive.
        let handler = unsafe { borrowed(*self.arguments().get(2)?) };
        if handler.is_object() { Some(handler) } else { self.reaction() }
    }

    /// Leaves a job that does nothing in its place.
    pub fn take(self) -> TakenJob {
        // SAFETY: the job is queued. With a count of 0, the references that it held are ours.
        unsafe {
            let arguments = self.arguments().iter().filter_map(|raw| owned(*raw).ok()).collect();
            let function = (*self.0).function;
            (*self.0).function = Some(nothing);
            (*self.0).count = 0;
            TakenJob { function, arguments }
        }
    }
}

impl TakenJob {
    pub fn run(self) -> Js<Value> {
        let mut arguments: Vec<qjs::JSValue> = self.arguments.iter().map(|value| value.as_raw()).collect();
        let function = self.function.expect("every job has a function");
        // SAFETY: these are the arguments that it was queued with, and its result is ours.
        unsafe { owned(function(raw_context(), arguments.len() as c_int, arguments.as_mut_ptr())) }
    }
}

pub(crate) struct JobWatcher {
    head: *const Link,
    last_counted: Cell<*const Link>,
}

impl JobWatcher {
    /// Finds the queue in a new runtime: it is the empty list that a job makes non-empty.
    pub fn new() -> JobWatcher {
        let runtime = raw_runtime();
        // SAFETY: the runtime is one zeroed allocation of ours, and only words inside it are read.
        let head = unsafe {
            let words = os::allocation_size(runtime.cast()) / size_of::<usize>();
            let links = (0..words - 1).map(|word| runtime.cast::<usize>().add(word).cast::<Link>().cast_const());
            let empty: Vec<_> = links.filter(|link| (**link).next == *link && (**link).previous == *link).collect();
            qjs::JS_EnqueueJob(raw_context(), Some(nothing), 0, std::ptr::null_mut());
            let head = empty.into_iter().find(|link| (**link).next != *link);
            qjs::JS_ExecutePendingJob(runtime, &mut std::ptr::null_mut());
            head.filter(|link| (**link).next == *link).expect("the engine keeps its jobs in a list")
        };
        JobWatcher { head, last_counted: Cell::new(head) }
    }

    fn job_at(&self, link: *const Link) -> Option<Job> {
        (link != self.head).then_some(Job(link.cast_mut().cast()))
    }

    fn link_of(&self, job: Option<Job>) -> *const Link {
        job.map_or(self.head, |job| job.0.cast_const().cast())
    }

    /// The job behind this one, or with None the first.
    pub fn after(&self, job: Option<Job>) -> Option<Job> {
        // SAFETY: the head and every queued job are links of the ring.
        self.job_at(unsafe { (*self.link_of(job)).next })
    }

    /// The job in front of this one, or with None the last.
    pub fn before(&self, job: Option<Job>) -> Option<Job> {
        // SAFETY: the head and every queued job are links of the ring.
        self.job_at(unsafe { (*self.link_of(job)).previous })
    }

    /// How many jobs stand behind those already counted, of which `still_queued` have yet to run.
    pub fn count_new(&self, still_queued: usize) -> usize {
        let mut last = if still_queued == 0 { self.head } else { self.last_counted.get() };
        let mut count = 0;
        // SAFETY: jobs leave from the front, so the last one counted is live while any is queued.
        unsafe {
            while (*last).next != self.head {
                (last, count) = ((*last).next, count + 1);
            }
        }
        self.last_counted.set(last);
        count
    }
}
