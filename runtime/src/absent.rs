//! Notices when a script looks for an API that browsers have and tabscope lacks. The API stays absent:
//! the engine asks a watched object about each property that it does not have, and is told of none.

use crate::agent::{agent, try_agent};
use crate::engine::{Js, Key, Natives, Value, borrowed, new_class, owned, qjs, raw_context};
use crate::event_loop::report;
use crate::realm::{self, RealmId, realm};
use rustc_hash::FxHashSet;
use std::cell::{OnceCell, RefCell};
use std::ffi::{CStr, c_int};

#[derive(Default)]
pub(crate) struct Names {
    watched: RefCell<FxHashSet<qjs::JSAtom>>,
    class: OnceCell<qjs::JSClassID>,
    unconfirmed: RefCell<Vec<RealmId>>,
}

unsafe extern "C" fn get_own_property(
    _: *mut qjs::JSContext,
    _: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    if try_agent().is_some_and(|agent| agent.absent.watched.borrow().contains(&name)) {
        // SAFETY: the engine keeps the object and the atom alive during its call, and the new value is ours.
        let (object, name) = unsafe { (borrowed(object), owned(qjs::JS_AtomToValue(raw_context(), name))) };
        report(name.and_then(|name| realm().hooks.call("lookedForAbsent", &[object, name])));
    }
    0
}

/// The start of a class whose objects are watched.
pub fn watched_class(name: &'static CStr) -> qjs::JSClassDef {
    static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
        get_own_property: Some(get_own_property),
        // SAFETY: every method is an optional function, so all zeros means that there is none.
        ..unsafe { std::mem::zeroed() }
    };
    let exotic = std::ptr::from_ref(&METHODS).cast_mut();
    qjs::JSClassDef { class_name: name.as_ptr(), finalizer: None, gc_mark: None, call: None, exotic }
}

fn create_watched_object(prototype: Value) -> Js<Value> {
    let class = *agent().absent.class.get_or_init(|| new_class(watched_class(c"Object")));
    // SAFETY: the class is registered, and the new object is ours.
    unsafe { owned(qjs::JS_NewObjectProtoClass(raw_context(), prototype.as_raw(), class)) }
}

/// An assignment makes the engine look for the property too, so glue judges once the script has ended.
#[inline]
pub(crate) fn confirm() {
    let realms = agent().absent.unconfirmed.take();
    for id in realms {
        realm::enter(id, || report(realm().hooks.call("confirmAbsent", &[])));
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("confirmAbsentLater", || agent().absent.unconfirmed.borrow_mut().push(realm::current()));
    natives.add("watchForAbsent", |names: Vec<Value>| {
        agent().absent.watched.borrow_mut().extend(names.iter().map(|name| Key::new(name).0));
    });
    natives.add("createWatchedObject", create_watched_object);
}
