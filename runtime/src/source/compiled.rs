//! A long script that runs again and again is compiled once, by a process that runs none of it. The browser process
//! keeps the bytecode.

use super::scripts::evaluate_source;
use super::syntax;
use crate::agent::{Scope, agent};
use crate::browser::{self, settings};
use crate::engine::qjs;
use rquickjs::{Context, Runtime};
use serde::{Deserialize, Serialize};
use std::ffi::{c_char, c_void};
use std::ops::RangeInclusive;
use std::ptr::null_mut;
use tabscope_protocol::messages::{Answer, Question};
use tabscope_protocol::{Bytes, codec};

/// A shorter source compiles sooner than the browser process answers. A longer one's bytecode may not fit in a message.
const SOURCE_BYTES: RangeInclusive<usize> = 16 << 10..=12 << 20;

/// All that the bytecode depends on.
#[derive(Serialize, Deserialize)]
pub(super) struct Script<'a> {
    pub source: &'a str,
    pub url: &'a str,
    pub line: u32,
    pub flags: u32,
}

/// Gives what compiling would: a script or a module that has not run, or an exception.
pub(super) fn find(context: *mut qjs::JSContext, script: &Script) -> Option<qjs::JSValue> {
    let is_long_enough = SOURCE_BYTES.contains(&script.source.len()) && !script.url.starts_with("tabscope:");
    let may_run_again = || agent().scope != Scope::Node || settings().is_trial;
    if !(is_long_enough && may_run_again()) {
        return None;
    }
    let Answer::Bytes(Bytes(bytes)) = browser::ask(Question::Bytecode(Bytes(codec::encode(script)))) else {
        return None;
    };
    // SAFETY: `compile` made these bytes of this very script. A module that fails to resolve is freed.
    Some(unsafe {
        let code = qjs::JS_ReadObject(context, bytes.as_ptr(), bytes.len() as _, qjs::JS_READ_OBJ_BYTECODE as _);
        if qjs::JS_ResolveModule(context, code) < 0 { qjs::JS_EXCEPTION } else { code }
    })
}

/// The engine loads a module's imports as it compiles, but writes only their names.
unsafe extern "C" fn empty_module(
    context: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
) -> *mut qjs::JSModuleDef {
    // SAFETY: the engine passes a live context and a C string, and the module is never evaluated.
    unsafe { qjs::JS_NewCModule(context, name, None) }
}

/// The whole work of a compiler process. It takes a `Script` as `find` has encoded it.
pub fn compile(script: &[u8]) -> Option<Bytes> {
    let Script { source, url, line, flags } = codec::decode(script).ok()?;
    // The engine does not write an import's attributes.
    if flags & qjs::JS_EVAL_TYPE_MODULE != 0 && syntax::module_requests(source).iter().any(|(_, kind)| kind.is_some()) {
        return None;
    }
    // The process is about to end, so nothing is freed.
    let context = Box::leak(Box::new(Context::full(&Runtime::new().ok()?).ok()?)).as_raw().as_ptr();
    // SAFETY: the context is live, and the engine gives `length` bytes.
    unsafe {
        qjs::JS_SetModuleLoaderFunc(qjs::JS_GetRuntime(context), None, Some(empty_module), null_mut());
        let code =
            evaluate_source(context, &Script { source, url, line, flags: flags | qjs::JS_EVAL_FLAG_COMPILE_ONLY })
                .ok()?;
        if qjs::JS_IsException(code) {
            return None;
        }
        let mut length = 0;
        let written = qjs::JS_WriteObject(context, &mut length, code, qjs::JS_WRITE_OBJ_BYTECODE as _);
        (!written.is_null()).then(|| Bytes(std::slice::from_raw_parts(written, length as _).to_vec()))
    }
}
