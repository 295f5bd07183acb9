//! Objects whose properties glue supplies. A Proxy would not do as a global object, because with one
//! no variable would ever be missing.

use std::cell::OnceCell;
use std::ffi::c_int;
use tabscope_runtime::engine::{Js, Key, List, Value, borrowed, into_raw, new_class, owned, qjs, raw_context, to_js};
use tabscope_runtime::realm::realm;

thread_local!(static CLASS: OnceCell<qjs::JSClassID> = const { OnceCell::new() });

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(describe),
    get_own_property_names: Some(list),
    delete_property: Some(delete),
    define_own_property: Some(define),
    has_property: None,
    get_property: None,
    set_property: None,
};

/// Calls a hook with the object, the key and the rest.
///
/// # Safety
/// The object and the atom are live.
unsafe fn ask(hook: &str, object: qjs::JSValue, key: qjs::JSAtom, rest: &[Value]) -> Js<Value> {
    // SAFETY: as the caller promises; the key's value is ours.
    let first = unsafe { [borrowed(object), owned(qjs::JS_AtomToValue(raw_context(), key))?] };
    realm().hooks.call(hook, &[&first[..], rest].concat())
}

/// The engine's way to say yes, no, or that there is an exception.
fn status(result: Js<bool>) -> c_int {
    match result {
        Ok(answer) => answer.into(),
        Err(error) => {
            into_raw(Err(error));
            -1
        }
    }
}

unsafe extern "C" fn describe(
    _: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    key: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine keeps both alive during its call.
    let answer = unsafe { ask("describeIntercepted", object, key, &[]) };
    status(answer.and_then(|answer| {
        let found: Option<List<(c_int, Value, Value, Value)>> = answer.get()?;
        let Some(List((flags, value, getter, setter))) = found else { return Ok(false) };
        if !descriptor.is_null() {
            let [value, getter, setter] = [value, getter, setter].map(|part| into_raw(Ok(part)));
            // SAFETY: the engine passes room for a descriptor, and takes over its values.
            unsafe { descriptor.write(qjs::JSPropertyDescriptor { flags, value, getter, setter }) };
        }
        Ok(true)
    }))
}

unsafe extern "C" fn list(
    context: *mut qjs::JSContext,
    table: *mut *mut qjs::JSPropertyEnum,
    length: *mut u32,
    object: qjs::JSValue,
) -> c_int {
    // SAFETY: the engine keeps the object alive during its call.
    let object = unsafe { borrowed(object) };
    status(realm().hooks.call("listIntercepted", &[object]).and_then(|keys| {
        let keys: Vec<Value> = keys.get()?;
        // SAFETY: the block has room for every key, and the engine takes over the block and the atoms.
        unsafe {
            let block = qjs::js_calloc(context, (keys.len() + 1) as _, size_of::<qjs::JSPropertyEnum>() as _);
            let entries = block.cast::<qjs::JSPropertyEnum>();
            if entries.is_null() {
                return Err(rquickjs::Error::Exception);
            }
            for (at, key) in keys.iter().enumerate() {
                entries.add(at).write(qjs::JSPropertyEnum { is_enumerable: false, atom: Key::new(key).0 });
            }
            table.write(entries);
            length.write(keys.len() as u32);
        }
        // For this method, success is 0.
        Ok(false)
    }))
}

unsafe extern "C" fn delete(_: *mut qjs::JSContext, object: qjs::JSValue, key: qjs::JSAtom) -> c_int {
    // SAFETY: the engine keeps both alive during its call.
    let answer = unsafe { ask("deleteIntercepted", object, key, &[]) };
    status(answer.and_then(|answer| answer.get()))
}

unsafe extern "C" fn define(
    _: *mut qjs::JSContext,
    object: qjs::JSValue,
    key: qjs::JSAtom,
    value: qjs::JSValue,
    getter: qjs::JSValue,
    setter: qjs::JSValue,
    flags: c_int,
) -> c_int {
    // SAFETY: the engine keeps them all alive during its call.
    let answer = to_js(flags).and_then(|flags| unsafe {
        ask("defineIntercepted", object, key, &[flags, borrowed(value), borrowed(getter), borrowed(setter)])
    });
    status(answer.and_then(|answer| answer.get()))
}

pub fn create_object() -> Js<Value> {
    let exotic = std::ptr::from_ref(&METHODS).cast_mut();
    let definition =
        qjs::JSClassDef { class_name: c"Object".as_ptr(), finalizer: None, gc_mark: None, call: None, exotic };
    let class = CLASS.with(|class| *class.get_or_init(|| new_class(definition)));
    // SAFETY: the class is registered, and the new object is ours.
    unsafe { owned(qjs::JS_NewObjectProtoClass(raw_context(), qjs::JS_NULL, class)) }
}
