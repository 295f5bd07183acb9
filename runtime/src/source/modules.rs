//! ES modules. The engine links and evaluates them; glue's hooks say what a name means.

use super::scripts::{Goal, evaluate_raw};
use super::{notes, registry, syntax};
use crate::engine::{self, Js, Natives, Object, Text, Value, borrowed, call, caught, function, into_raw, owned, qjs};
use crate::engine::{raw_context, raw_runtime, to_js, undefined};
use crate::object;
use crate::realm::{self, realm};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;

/// The engine can evaluate only a module that it has just compiled. So each one is reached through
/// a module of one line, with this before its name.
const ENTRY: &str = "tabscope:entry:";

#[derive(Default)]
pub(crate) struct Modules {
    /// What `evaluateModule` gave for each name.
    evaluated: RefCell<FxHashMap<String, Value>>,
}

/// # Safety
/// `text` ends in NUL.
unsafe fn string(text: *const c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

fn type_of(attributes: &Value) -> Js<Value> {
    attributes.as_object().map_or_else(|| Ok(undefined()), |attributes| attributes.get("type"))
}

/// Leaves the error with the engine, whose callbacks signal one by null.
fn or_null<T>(result: Js<*mut T>) -> *mut T {
    result.unwrap_or_else(|error| {
        into_raw(Err(error));
        null_mut()
    })
}

unsafe extern "C" fn normalize(
    context: *mut qjs::JSContext,
    referrer: *const c_char,
    name: *const c_char,
    _: *mut c_void,
) -> *mut c_char {
    // SAFETY: the engine passes C strings.
    let (referrer, specifier) = unsafe { (string(referrer), string(name)) };
    let resolve = || {
        let name = match referrer.strip_prefix(ENTRY) {
            Some(name) => name.into(),
            None => realm().hooks.call("resolveModule", &[to_js(specifier)?, to_js(referrer)?])?.get::<Text>()?.0,
        };
        let name = CString::new(name)?;
        // SAFETY: the engine frees the copy that it makes.
        Ok(unsafe { qjs::js_strdup(raw_context(), name.as_ptr()) })
    };
    realm::enter_context(context, || or_null(resolve()))
}

unsafe extern "C" fn load(
    context: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
    attributes: qjs::JSValue,
) -> *mut qjs::JSModuleDef {
    // SAFETY: the engine passes a C string and a live value.
    let (name, attributes) = unsafe { (string(name), borrowed(attributes)) };
    let load = || {
        let loaded: Object = realm().hooks.call("loadModule", &[to_js(&name)?, type_of(&attributes)?])?.get()?;
        let line = loaded.get::<_, Option<u32>>("line")?.unwrap_or(1);
        let source = registry::prepare(&name, line, loaded.get::<_, Text>("source")?.0, Goal::Module, "");
        let module = compile(&source, &name, line)?;
        // SAFETY: the engine's list of modules keeps the definition after our reference is gone.
        let (definition, meta) = unsafe {
            let definition = qjs::JS_VALUE_GET_PTR(module).cast();
            qjs::JS_FreeValue(raw_context(), module);
            (definition, owned(qjs::JS_GetImportMeta(raw_context(), definition))?)
        };
        realm().hooks.call("fillImportMeta", &[meta, to_js(name)?])?;
        Ok(definition)
    };
    realm::enter_context(context, || or_null(load()))
}

fn compile(source: &str, name: &str, line: u32) -> Js<qjs::JSValue> {
    let module = evaluate_raw(source, name, line, qjs::JS_EVAL_TYPE_MODULE | qjs::JS_EVAL_FLAG_COMPILE_ONLY)?;
    // SAFETY: this reads only the value's tag.
    if unsafe { qjs::JS_IsException(module) } { Err(rquickjs::Error::Exception) } else { Ok(module) }
}

unsafe extern "C" fn import(
    context: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    token: qjs::JSValue,
    attributes: qjs::JSValue,
    _: *mut c_void,
) {
    // SAFETY: the engine passes C strings and a live value, and gives the token away.
    let (referrer, specifier, token, attributes) =
        unsafe { (string(referrer), string(specifier), owned(token), borrowed(attributes)) };
    let start =
        || realm().hooks.call("importDynamically", &[to_js(specifier)?, to_js(referrer)?, type_of(&attributes)?]);
    // The token holds the functions that settle what `import()` returned.
    realm::enter_context(context, || {
        let (settle, value) = start().map_or_else(|error| ("reject", caught(error)), |promise| ("resolve", promise));
        crate::event_loop::report(
            token.and_then(|token| call(&token.get::<Object>()?.get(settle)?, &undefined(), &[value])),
        );
    });
}

fn evaluate(Text(name): Text, kind: Option<Text>) -> Js<Value> {
    let known = realm().modules.evaluated.borrow().get(&name).cloned();
    if let Some(known) = known {
        return Ok(known);
    }
    let with = kind.map(|kind| format!(" with {{ type: {:?} }}", kind.0)).unwrap_or_default();
    let entry = compile(&format!("export * as namespace from \"\"{with};"), &format!("{ENTRY}{name}"), 1)?;
    // SAFETY: `entry` is a module, which the engine keeps for as long as the context.
    let (definition, promise) =
        unsafe { (qjs::JS_VALUE_GET_PTR(entry).cast(), owned(qjs::JS_EvalFunction(raw_context(), entry))?) };
    engine::mark_handled(&promise);
    let namespace = move || -> Js<Value> {
        // SAFETY: the module is linked, and still kept.
        unsafe { owned(qjs::JS_GetModuleNamespace(raw_context(), definition)) }?.get::<Object>()?.get("namespace")
    };
    let evaluation = object! { "promise": promise, "namespace": function("namespace", namespace)? }?;
    realm().modules.evaluated.borrow_mut().insert(name, evaluation.clone());
    Ok(evaluation)
}

/// Finding them takes a whole parse.
fn requests_of(source: &str) -> Vec<(String, Option<String>)> {
    const WORTH_A_NOTE_BYTES: usize = 16 << 10;
    if source.len() < WORTH_A_NOTE_BYTES || !notes::are_kept() {
        return syntax::module_requests(source);
    }
    let key = notes::hash(source);
    notes::read(key).unwrap_or_else(|| {
        let requests = syntax::module_requests(source);
        notes::write(key, &requests);
        requests
    })
}

pub(super) fn install(natives: &Natives) {
    // SAFETY: the callbacks have the types that the engine expects, and use no opaque pointer.
    unsafe {
        qjs::JS_SetModuleLoaderFunc2(raw_runtime(), Some(normalize), Some(load), None, null_mut());
        qjs::JS_SetDynamicImportFunc(raw_runtime(), Some(import), null_mut());
    }
    natives.add("evaluateModule", evaluate);
    natives.add("moduleRequests", |Text(source)| {
        let requests = requests_of(&source).into_iter();
        requests.map(|(specifier, kind)| object! { "specifier": specifier, "type": kind }).collect::<Js<Vec<_>>>()
    });
}
