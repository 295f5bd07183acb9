//! <https://webidl.spec.whatwg.org/#named-properties-object>: how elements become globals. A Proxy
//! would not do, because with one in its chain no global would ever be missing.

use crate::page::document;
use std::ffi::c_int;
use tabscope_runtime::engine::{Js, Natives, Value, call, into_raw, new_class, owned, qjs, raw_context, undefined};
use tabscope_runtime::realm::{self, RealmId};

fn look_up(name: qjs::JSAtom) -> Js<Option<Value>> {
    // SAFETY: the engine keeps the atom alive during its call, and the new value is ours.
    let name = unsafe { owned(qjs::JS_AtomToValue(raw_context(), name)) }?;
    let Some(look_up) = document().named_access.get().cloned().filter(|_| !name.is_symbol()) else {
        return Ok(None);
    };
    Ok(Some(call(&look_up, &undefined(), &[name])?).filter(|found| !found.is_undefined()))
}

unsafe extern "C" fn get_own_property(
    _: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: `create` gave each object of the class a realm's id, which is never freed.
    let owner = unsafe { *qjs::JS_GetAnyOpaque(object, &mut 0).cast::<RealmId>() };
    match realm::enter(owner, || look_up(name)) {
        Ok(None) => 0,
        Ok(Some(found)) => {
            if !descriptor.is_null() {
                let flags = (qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_WRITABLE) as c_int;
                let (value, getter, setter) = (into_raw(Ok(found)), qjs::JS_UNDEFINED, qjs::JS_UNDEFINED);
                // SAFETY: the engine passes room for a descriptor, and takes over its values.
                unsafe { descriptor.write(qjs::JSPropertyDescriptor { flags, value, getter, setter }) };
            }
            1
        }
        Err(error) => {
            into_raw(Err(error));
            -1
        }
    }
}

fn create(prototype: Value, look_up: Value) -> Js<Value> {
    document().named_access.get_or_init(|| look_up);
    // SAFETY: every method is an optional function, so all zeros means that there is none.
    let methods =
        qjs::JSClassExoticMethods { get_own_property: Some(get_own_property), ..unsafe { std::mem::zeroed() } };
    let exotic = Box::into_raw(Box::new(methods));
    let class = new_class(qjs::JSClassDef {
        class_name: c"WindowProperties".as_ptr(),
        finalizer: None,
        gc_mark: None,
        call: None,
        exotic,
    });
    // SAFETY: the class is registered, and the new object is ours.
    unsafe {
        let object = owned(qjs::JS_NewObjectProtoClass(raw_context(), prototype.as_raw(), class))?;
        qjs::JS_SetOpaque(object.as_raw(), Box::into_raw(Box::new(realm::current())).cast());
        Ok(object)
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add("createNamedProperties", create);
}
