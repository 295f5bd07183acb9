//! A read-only look at the engine's queue of jobs, for which it has no API. Marker jobs would work
//! too, but would double the cost of every statement.

use super::{qjs, raw_context, raw_runtime};
use crate::os;
use std::cell::Cell;
use std::ffi::c_int;

/// The engine's `list_head`: the queue is a ring of these.
#[repr(C)]
struct Link {
    previous: *const Link,
    next: *const Link,
}

pub(crate) struct JobWatcher {
    head: *const Link,
    last_counted: Cell<*const Link>,
}

impl JobWatcher {
    /// Finds the queue in a new runtime: it is the empty list that a job makes non-empty.
    pub fn new() -> JobWatcher {
        unsafe extern "C" fn nothing(_: *mut qjs::JSContext, _: c_int, _: *mut qjs::JSValue) -> qjs::JSValue {
            qjs::JS_UNDEFINED
        }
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
