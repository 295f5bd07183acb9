//! The runs of an exploration share what they have compiled, by way of the browser process.

use super::syntax;
use crate::browser::{self, settings};
use crate::engine::{Js, qjs, raw_context};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use tabscope_protocol::Bytes;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::messages::{Answer, Question, RendererToBrowser};

/// A shorter source compiles sooner than the browser process answers.
const LEAST_BYTES: usize = 16 << 10;

pub(super) fn is_worth_keeping(source: &str) -> bool {
    source.len() >= LEAST_BYTES && settings().is_trial
}

/// Gives what `compile` would: a script or a module that has not run, or an exception. `place` is all else that
/// the result depends on.
pub(super) fn get_or(source: &str, place: impl Hash, compile: impl FnOnce() -> Js<qjs::JSValue>) -> Js<qjs::JSValue> {
    let (key, context) = (BuildHasherDefault::<DefaultHasher>::default().hash_one((source, place)), raw_context());
    if let Answer::Bytes(Bytes(bytes)) = browser::ask(Question::Compiled(key)) {
        // SAFETY: this same engine wrote them, in a process of this site. A module that fails to resolve is freed.
        return Ok(unsafe {
            let code = qjs::JS_ReadObject(context, bytes.as_ptr(), bytes.len() as _, qjs::JS_READ_OBJ_BYTECODE as _);
            if qjs::JS_ResolveModule(context, code) < 0 { qjs::JS_EXCEPTION } else { code }
        });
    }
    let code = compile()?;
    // SAFETY: these read only the value's tag.
    let (has_failed, is_module) =
        unsafe { (qjs::JS_IsException(code), qjs::JS_VALUE_GET_TAG(code) == qjs::JS_TAG_MODULE) };
    // The engine does not write an import's attributes.
    if has_failed || (is_module && syntax::module_requests(source).iter().any(|(_, kind)| kind.is_some())) {
        return Ok(code);
    }
    let mut length = 0;
    // SAFETY: `code` is live, and the engine gives `length` bytes that are ours to free.
    let bytes = unsafe {
        let written = qjs::JS_WriteObject(context, &mut length, code, qjs::JS_WRITE_OBJ_BYTECODE as _);
        let bytes = (!written.is_null()).then(|| std::slice::from_raw_parts(written, length as _).to_vec());
        qjs::js_free(context, written.cast());
        bytes
    };
    if let Some(bytes) = bytes.filter(|bytes| bytes.len() <= PAYLOAD_BYTES) {
        browser::send(RendererToBrowser::Compiled(key, Bytes(bytes)));
    }
    Ok(code)
}
