//! Classic scripts and function bodies.

use super::compiled::{self, Script};
use super::registry;
use crate::engine::{Js, Natives, Text, Value, owned, qjs, raw_context};
use crate::event_loop::enter_page;
use std::ffi::CString;

/// How a source is parsed.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Script,
    FunctionBody,
    Module,
}

/// Compiles, and unless the flags say otherwise runs, a source exactly as it is.
pub(crate) fn evaluate(source: &str, url: &str, line: u32, flags: u32) -> Js<Value> {
    // SAFETY: the result is ours.
    unsafe { owned(evaluate_raw(source, url, line, flags)?) }
}

pub(super) fn evaluate_raw(source: &str, url: &str, line: u32, flags: u32) -> Js<qjs::JSValue> {
    evaluate_in(raw_context(), &Script { source, url, line, flags })
}

fn evaluate_in(context: *mut qjs::JSContext, script: &Script) -> Js<qjs::JSValue> {
    let Some(code) = compiled::find(context, script) else { return evaluate_source(context, script) };
    // SAFETY: `code` is ours, and running it uses it up.
    Ok(unsafe {
        let is_done = script.flags & qjs::JS_EVAL_FLAG_COMPILE_ONLY != 0 || qjs::JS_IsException(code);
        if is_done { code } else { qjs::JS_EvalFunction(context, code) }
    })
}

pub(super) fn evaluate_source(
    context: *mut qjs::JSContext,
    &Script { source, url, line, flags }: &Script,
) -> Js<qjs::JSValue> {
    // Not a CString, because a source may hold NULs.
    let (terminated, url) = ([source.as_bytes(), &[0]].concat(), CString::new(url)?);
    let mut options = qjs::JSEvalOptions {
        version: qjs::JS_EVAL_OPTIONS_VERSION as _,
        eval_flags: flags as _,
        filename: url.as_ptr(),
        line_num: line as _,
    };
    // SAFETY: both strings end in NUL and outlive the call.
    Ok(unsafe { qjs::JS_Eval2(context, terminated.as_ptr().cast(), source.len() as _, &mut options) })
}

fn evaluate_script(Text(source): Text, Text(url): Text, line: Option<u32>) -> Js<Value> {
    let line = line.unwrap_or(1);
    evaluate(&registry::prepare(&url, line, source, Goal::Script, ""), &url, line, 0)
}

fn compile_function(Text(body): Text, parameters: Vec<String>, Text(url): Text, line: Option<u32>) -> Js<Value> {
    let (line, head) = (line.unwrap_or(1), format!("(function ({}) {{", parameters.join(", ")));
    evaluate(&format!("{}\n}})", registry::prepare(&url, line, body, Goal::FunctionBody, &head)), &url, line, 0)
}

/// Evaluates a user's source in a context that need not be a realm's. With a `head`, the source is the body
/// of the function that the head opens.
///
/// # Safety
/// `context` is a live context of this thread's engine.
pub unsafe fn evaluate_in_context(
    context: *mut qjs::JSContext,
    source: String,
    url: &str,
    head: &str,
    flags: u32,
) -> Js<Value> {
    let (goal, tail) = if head.is_empty() { (Goal::Script, "") } else { (Goal::FunctionBody, "\n})") };
    let code = registry::prepare(url, 1, source, goal, head) + tail;
    // SAFETY: the result is ours.
    unsafe { owned(evaluate_in(context, &Script { source: &code, url, line: 1, flags })?) }
}

/// Only the body is the user's. It stands on lines of its own, as the function's text must show it.
fn compile_handler(Text(head): Text, Text(body): Text, Text(url): Text) -> Js<Value> {
    let body = registry::prepare(&url, 2, body, Goal::FunctionBody, "");
    evaluate(&format!("(function () {{ {head} {{\n{body}\n}} }})"), &url, 1, 0)
}

pub(super) fn install(natives: &Natives) {
    natives.add("runScript", |source, url, line| enter_page(|| evaluate_script(source, url, line)).map(drop));
    natives.add("evalScript", evaluate_script);
    natives.add("evalAsyncScript", |Text(source), Text(url)| evaluate(&source, &url, 1, qjs::JS_EVAL_FLAG_ASYNC));
    natives.add("compileFunction", compile_function);
    natives.add("compileHandler", compile_handler);
}
