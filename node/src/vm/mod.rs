//! The realms of the `vm` module. Each has only the language's built-ins, and lives as long as its objects do.

mod declarations;
mod interception;
mod limits;

use std::ffi::c_int;
use tabscope_runtime::engine::{Js, Natives, Text, Value, borrowed, into_raw, owned, qjs, range_error};
use tabscope_runtime::engine::{raw_context, raw_runtime, set_global_object, undefined};
use tabscope_runtime::event_loop::{microtasks, own_queues};
use tabscope_runtime::object;
use tabscope_runtime::source::scripts;

/// `Evaluate` of `native.d.ts`. The engine calls it with the context that made it.
unsafe extern "C" fn evaluate(
    context: *mut qjs::JSContext,
    _: qjs::JSValue,
    _: c_int,
    arguments: *mut qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: the engine pads the arguments up to the function's length, and keeps them alive.
    let [source, url, head, only_checks] = [0, 1, 2, 3].map(|at| unsafe { borrowed(*arguments.add(at)) });
    let run = || -> Js<Value> {
        let (Text(source), Text(url), Text(head)) = (source.get()?, url.get()?, head.get()?);
        let only_checks: bool = only_checks.get()?;
        let flags = if only_checks { qjs::JS_EVAL_FLAG_COMPILE_ONLY } else { 0 };
        // SAFETY: the running function keeps its context alive.
        let result = unsafe { scripts::evaluate_in_context(context, source, &url, &head, flags) }?;
        Ok(if only_checks { undefined() } else { result })
    };
    into_raw(run())
}

fn evaluator_of(context: *mut qjs::JSContext) -> Js<Value> {
    let kind = qjs::JSCFunctionEnum_JS_CFUNC_generic;
    // SAFETY: the context is live, the function is of that kind, and the new value is ours.
    unsafe { owned(qjs::JS_NewCFunction2(context, Some(evaluate), c"evaluate".as_ptr(), 4, kind, 0)) }
}

fn create_context(global: Value) -> Js<Value> {
    // SAFETY: the runtime is this thread's. Our reference to the context is given up once a function holds one.
    let (built_ins, evaluator) = unsafe {
        let context = qjs::JS_NewContext(raw_runtime());
        if context.is_null() {
            return Err(range_error("there is no memory for another context"));
        }
        let (built_ins, evaluator) = (owned(qjs::JS_GetGlobalObject(context))?, evaluator_of(context));
        if global.is_object() {
            set_global_object(context, &global);
        }
        qjs::JS_FreeContext(context);
        (built_ins, evaluator?)
    };
    object! { "builtIns": built_ins, "evaluate": evaluator }
}

pub fn install(natives: &Natives) {
    natives.add("createContext", create_context);
    natives.add("mainEvaluator", || evaluator_of(raw_context()));
    natives.add("createInterceptedObject", interception::create_object);
    natives.add("hoistedNames", |Text(source)| declarations::hoisted_names(&source));
    natives.add("runWithLimits", limits::run);
    natives.add("createMicrotaskQueue", own_queues::create);
    natives.add("drainMicrotaskQueue", own_queues::drain);
    natives.add("hasMicrotasks", microtasks::is_pending);
    // SAFETY: the runtime is this thread's.
    natives.add("collectGarbage", || unsafe { qjs::JS_RunGC(raw_runtime()) });
}
