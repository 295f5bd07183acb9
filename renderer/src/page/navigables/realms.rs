//! Each document has its own copy of the glue. These are the ways from one copy to another.

use super::identity;
use crate::dom::{NodeId, dom};
use crate::page::document::{self, Document};
use std::ffi::{CString, c_int};
use tabscope_protocol::DocumentId;
use tabscope_runtime::browser::current_document;
use tabscope_runtime::engine::{
    Arguments, Js, Natives, Text, Value, borrowed, call, glue, into_raw, owned, qjs, raw_context, to_js, undefined,
};
use tabscope_runtime::event_loop;
use tabscope_runtime::realm::{self, RealmId};

/// The realm whose window shows the node's document, if that is another than the current one.
pub fn owner_of(node: NodeId) -> Option<RealmId> {
    let root = dom()[node].document;
    if root == document::document().root || !dom()[root].connected {
        return None;
    }
    realm::all().iter().find(|realm| realm.embedder.get::<Document>().root == root).map(|realm| realm.id)
}

/// Calls an export of a glue module in a document's realm. What another origin throws is reported there.
fn call_in(arguments: Arguments) -> Js<Value> {
    let all: Vec<Value> = arguments.values().collect();
    let (Text(module), Text(name)) = (all[1].get()?, all[2].get()?);
    let Some(other) = all[0].get::<Option<u32>>()?.and_then(|id| document::realm_of(DocumentId(id))) else {
        return Ok(undefined());
    };
    let (_, caller) = identity();
    realm::enter(other, || match glue::call_export(&module, &name, &all[3..]) {
        failure @ Err(_) if identity().1 != caller => {
            event_loop::report(failure);
            Ok(undefined())
        }
        result => result,
    })
}

/// The engine calls such a function with its caller's context.
unsafe extern "C" fn call_with_caller(
    context: *mut qjs::JSContext,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    data: *mut qjs::JSValue,
) -> qjs::JSValue {
    let caller = realm::enter_context(context, current_document).unwrap_or_default();
    // SAFETY: the engine keeps `this`, that many arguments and the one value of data alive during the call.
    let (steps, this, given) = unsafe {
        let given: Vec<Value> = (0..count as usize).map(|index| borrowed(*arguments.add(index))).collect();
        (borrowed(*data), borrowed(this), given)
    };
    into_raw(to_js(caller.0).and_then(|caller| call(&steps, &this, &[vec![caller], given].concat())))
}

/// A function that puts its caller's document before its arguments. That stands in for the "incumbent" realm.
fn with_caller(Text(name): Text, length: i32, steps: Value) -> Js<Value> {
    let (name, mut data) = (CString::new(name)?, steps.as_raw());
    // SAFETY: the name ends in NUL, the engine takes its own reference to the data, and the new function is ours.
    unsafe {
        owned(qjs::JS_NewCFunctionData2(raw_context(), Some(call_with_caller), name.as_ptr(), length, 0, 1, &mut data))
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add_variadic("callIn", 3, call_in);
    natives.add("withCaller", with_caller);
    natives.add("foreignOwner", |node: NodeId| {
        owner_of(node).and_then(|own| realm::enter(own, current_document)).map(|id| id.0)
    });
}
