//! A script keeps the same `WindowProxy` while the window behind it changes. The engine's global object must be an
//! ordinary one, so it cannot forward to another. Instead two objects trade their contents, as in SpiderMonkey.
//!
//! This knows the engine's private layout, which is one reason why `rquickjs-sys` is pinned exactly.

use super::{Value, ctx, qjs, raw_context};
use std::ffi::c_void;
use std::ops::Range;

/// The start of the engine's `JSObject`.
#[repr(C)]
struct ObjectHead {
    _collector_links: [usize; 2],
    /// Its flags and class, its shape, and the values of its properties.
    contents: Contents,
    _weak_references: usize,
    /// A proxy's target and handler.
    opaque: usize,
}

#[repr(C)]
struct Contents {
    _flags_and_class: u32,
    _shape: usize,
    _properties: usize,
}

/// The global object is among these words of a `JSContext`. The first two link the context into the collector's list,
/// where its neighbour may be that same object.
const CONTEXT_WORDS: Range<usize> = 2..128;

/// The engine has no API for this, so the field is found by its value.
///
/// # Safety
/// `context` is live, and none of its scripts is running.
pub unsafe fn set_global_object(context: *mut qjs::JSContext, object: &Value) {
    // SAFETY: the search stops at the context's own reference, which is traded for another.
    unsafe {
        let present = qjs::JS_GetGlobalObject(context);
        let mut words = CONTEXT_WORDS.map(|index| context.cast::<*mut c_void>().add(index));
        let slot = words.find(|slot| **slot == qjs::JS_VALUE_GET_PTR(present));
        let slot = slot.expect("a context holds its global object").cast::<qjs::JSValue>();
        qjs::JS_FreeValue(context, slot.replace(qjs::JS_DupValue(context, object.as_raw())));
        qjs::JS_FreeValue(context, present);
    }
}

/// Makes `successor` the current realm's global object, with all the properties of the present one. That one becomes
/// what `successor` was, which must be a Proxy. No script of the realm may be running.
pub fn replace_global_object(successor: &Value) {
    assert!(successor.is_proxy());
    let present = ctx().globals().into_value();
    // SAFETY: both objects are live and have this layout, nothing else points at their contents, and no collection can
    // run meanwhile.
    unsafe {
        set_global_object(raw_context(), successor);
        let [old, new] = [&present, successor].map(|it| qjs::JS_VALUE_GET_PTR(it.as_raw()).cast::<ObjectHead>());
        std::ptr::swap(&raw mut (*old).contents, &raw mut (*new).contents);
        std::ptr::swap(&raw mut (*old).opaque, &raw mut (*new).opaque);
    }
}
