//! An isolated world is a bare engine context: the language's built-ins, with no glue of its own. Like its
//! document's realm, it lasts as long as the process.

use tabscope_runtime::engine::{Js, Natives, Text, Value, function, owned, qjs, range_error, raw_runtime};
use tabscope_runtime::object;
use tabscope_runtime::source::scripts;

fn create_world() -> Js<Value> {
    // SAFETY: the runtime is this thread's.
    let context = unsafe { qjs::JS_NewContext(raw_runtime()) };
    if context.is_null() {
        return Err(range_error("there is no memory for another world"));
    }
    let evaluate = move |Text(source): Text, Text(url): Text| -> Js<Value> {
        // SAFETY: the context is never freed.
        unsafe { scripts::evaluate_in_context(context, source, &url, "", 0) }
    };
    // SAFETY: the context is live, and the new reference is ours.
    let global = unsafe { owned(qjs::JS_GetGlobalObject(context)) }?;
    object! { "global": global, "evaluate": function("evaluate", evaluate)? }
}

pub(super) fn install(natives: &Natives) {
    natives.add("createWorld", create_world);
    // SAFETY: the runtime is this thread's.
    natives.add("collectGarbage", || unsafe { qjs::JS_RunGC(raw_runtime()) });
}
