//! A read-only look at what waits for a promise, for which the engine has no API.

use super::jobs::Link;
use super::{Value, borrowed, ctx, qjs, raw_runtime};
use crate::os;
use std::ffi::c_int;

/// The start of the engine's `JSPromiseData`.
#[repr(C)]
struct State {
    state: c_int,
    /// Those for fulfilment, and those for rejection.
    reactions: [Link; 2],
}

/// The engine's `JSPromiseReactionData`.
#[repr(C)]
struct Reaction {
    link: Link,
    settle: [qjs::JSValue; 2],
    handler: qjs::JSValue,
}

/// Shows `visit` a function that belongs to each waiting reaction alone: the one that settles the promise
/// from `then`, or the one that resumes an `await`. It goes from the newest to older ones while `visit`,
/// which must run no JavaScript, gives true.
pub(crate) fn each_reaction(promise: &Value, mut visit: impl FnMut(Value) -> bool) {
    if !promise.is_promise() {
        return;
    }
    // SAFETY: a promise holds that struct once it has been made, and each list is a ring of reactions.
    unsafe {
        let state = qjs::JS_GetAnyOpaque(promise.as_raw(), &mut 0).cast::<State>();
        for outcome in (0..2).filter(|_| !state.is_null()) {
            let head = &raw const (*state).reactions[outcome];
            let mut link = (*head).previous;
            while link != head {
                let reaction = &*link.cast::<Reaction>();
                let settle = reaction.settle[outcome];
                if !visit(borrowed(if qjs::JS_IsObject(settle) { settle } else { reaction.handler })) {
                    break;
                }
                link = reaction.link.previous;
            }
        }
    }
}

/// Every promise of this thread's engine, from the garbage collector's list.
pub(crate) fn all() -> Vec<Value> {
    /// How far before each member of the list its type stands, in the low seven bits. An object's is 0.
    const TYPE_OFFSET: usize = 5;
    let (global, runtime, mut promises) = (ctx().globals().into_value(), raw_runtime(), Vec::new());
    // SAFETY: the list is a ring, whose head is inside the runtime. Every other member starts with its
    // link, and follows the allocator's header. Nothing here allocates in the engine, so the ring stays.
    unsafe {
        let inside_runtime = runtime.addr()..runtime.addr() + os::allocation_size(runtime.cast());
        let start = qjs::JS_VALUE_GET_PTR(global.as_raw()).cast::<Link>().cast_const();
        let mut link = (*start).next;
        while link != start {
            if !inside_runtime.contains(&link.addr()) && link.cast::<u8>().sub(TYPE_OFFSET).read().is_multiple_of(128) {
                let object = qjs::JS_MKPTR(qjs::JS_TAG_OBJECT, link.cast_mut().cast());
                if qjs::JS_IsPromise(object) {
                    promises.push(borrowed(object));
                }
            }
            link = (*link).next;
        }
    }
    promises
}
