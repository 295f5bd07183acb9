//! The edge between Rust and QuickJS.

mod global_object;
pub mod glue;
pub mod hooks;
pub mod interruption;
mod jobs;
mod natives;
mod private_symbols;
pub(crate) mod promises;
mod values;

pub use global_object::{replace_global_object, set_global_object};
pub(crate) use jobs::{Job, JobWatcher, TakenJob};
pub use natives::{Arguments, Natives, function, getter};
pub use rquickjs::qjs;
pub use values::*;

use crate::agent::{Scope, agent};
use crate::event_loop::microtasks;
use crate::memory::Counting;
use crate::messaging::shared_memory;
use crate::realm::realm;
use rquickjs::Runtime;
use std::cell::Cell;
use std::ptr::{NonNull, null_mut};

/// How deep JavaScript may recurse: about as many frames as V8 allows. The engine checks no limit
/// above 16 MB.
pub(crate) const STACK_LIMIT: usize = 6 << 20;

/// Loading glue leaves no garbage, so no collection runs before the heap is this large.
const FIRST_COLLECTION_BYTES: usize = 4 << 20;

thread_local!(static CONTEXT: Cell<*mut qjs::JSContext> = const { Cell::new(null_mut()) });

pub(crate) struct Engine {
    pub runtime: Runtime,
    private_symbols: private_symbols::PrivateSymbols,
}

impl Engine {
    pub fn new() -> Js<Engine> {
        let runtime = Runtime::new_with_alloc(Counting)?;
        runtime.set_max_stack_size(STACK_LIMIT);
        runtime.set_gc_threshold(FIRST_COLLECTION_BYTES);
        Ok(Engine { runtime, private_symbols: Default::default() })
    }
}

/// For an agent's first realm: the runtime's own pointer is only to be had through a context.
pub(crate) fn configure(scope: Scope) {
    // SAFETY: the runtime is live, and the engine copies the table of functions.
    unsafe {
        qjs::JS_SetCanBlock(raw_runtime(), scope != Scope::Window);
        qjs::JS_SetSharedArrayBufferFunctions(raw_runtime(), &shared_memory::FUNCTIONS);
        qjs::JS_SetHostPromiseRejectionTracker(raw_runtime(), Some(microtasks::track_rejection), null_mut());
    }
}

/// From now on, closing this agent's inbox ends the JavaScript that it is running.
pub fn interrupt_once_closed() {
    let inbox = agent().inbox.clone();
    agent().engine.runtime.set_interrupt_handler(Some(Box::new(move || inbox.is_closed() || interruption::is_due())));
}

/// The engine measures the stack's depth from here.
pub(crate) fn note_new_thread() {
    // SAFETY: the runtime is this thread's.
    unsafe { qjs::JS_UpdateStackTop(raw_runtime()) }
}

#[inline]
pub(crate) fn set_context(context: *mut qjs::JSContext) {
    CONTEXT.set(context);
}

#[inline]
pub fn raw_context() -> *mut qjs::JSContext {
    CONTEXT.get()
}

#[inline]
pub fn raw_runtime() -> *mut qjs::JSRuntime {
    // SAFETY: only threads with an agent get here, and their context is live.
    unsafe { qjs::JS_GetRuntime(raw_context()) }
}

/// The current realm's context. Its values may be kept anywhere that ends before the agent does.
#[inline]
pub fn ctx() -> Ctx {
    // SAFETY: a context belongs to one thread, which is this one.
    unsafe { Ctx::from_raw(NonNull::new(raw_context()).expect("this thread runs JavaScript")) }
}

/// The engine's own name for an object's class, such as "Map".
pub fn class_of(value: &Value) -> Js<Value> {
    // SAFETY: the value is live, and the atom that the engine lends is given back.
    unsafe {
        let atom = qjs::JS_GetClassName(raw_runtime(), qjs::JS_GetClassID(value.as_raw()));
        let name = qjs::JS_AtomToString(raw_context(), atom);
        qjs::JS_FreeAtom(raw_context(), atom);
        owned(name)
    }
}

pub(crate) fn promise_state(promise: &Value) -> Js<(&'static str, Value)> {
    // SAFETY: the value is live; for one that is no promise the state is -1 and the result undefined.
    let (state, result) = unsafe {
        (
            qjs::JS_PromiseState(raw_context(), promise.as_raw()),
            owned(qjs::JS_PromiseResult(raw_context(), promise.as_raw())),
        )
    };
    let name = ["pending", "fulfilled", "rejected"].get(state as usize).ok_or_else(|| type_error("not a promise"))?;
    Ok((name, result?))
}

/// What an iterator of a Map or a Set runs over, whether for keys, values or entries, and a number that
/// stands for its place. The engine has no API for this.
fn iterator_parts(iterator: &Value) -> Js<Option<List<(Value, i32, f64)>>> {
    /// The engine's `JSMapIteratorData`.
    #[repr(C)]
    struct State {
        collection: qjs::JSValue,
        kind: i32,
        place: usize,
    }
    if !iterator.is_object() || !matches!(&*class_of(iterator)?.get::<String>()?, "Map Iterator" | "Set Iterator") {
        return Ok(None);
    }
    // SAFETY: objects of these two classes hold that struct for as long as they live.
    unsafe {
        let state = qjs::JS_GetAnyOpaque(iterator.as_raw(), &mut 0).cast::<State>().as_ref();
        Ok(state.map(|state| List((borrowed(state.collection), state.kind, state.place as f64))))
    }
}

/// `Object.defineProperty` takes longer to read its descriptor than to do this.
fn define_accessor(object: Value, key: Value, getter: Value, setter: Value, flags: u32) -> Js<Value> {
    let flags = flags & (qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_ENUMERABLE) | qjs::JS_PROP_THROW;
    // SAFETY: the values are live; the engine takes the two new references, and the atom is given back.
    let status = unsafe {
        let (context, atom) = (raw_context(), qjs::JS_ValueToAtom(raw_context(), key.as_raw()));
        let [getter, setter] = [getter, setter].map(|function| qjs::JS_DupValue(context, function.as_raw()));
        let status = qjs::JS_DefinePropertyGetSet(context, object.as_raw(), atom, getter, setter, flags as _);
        qjs::JS_FreeAtom(context, atom);
        status
    };
    if status < 0 { Err(rquickjs::Error::Exception) } else { Ok(object) }
}

pub fn new_class(definition: qjs::JSClassDef) -> qjs::JSClassID {
    let mut class = 0;
    // SAFETY: the runtime is this thread's, and it copies the definition.
    unsafe {
        qjs::JS_NewClassID(raw_runtime(), &mut class);
        qjs::JS_NewClass(raw_runtime(), class, &definition);
    }
    class
}

pub(crate) fn mark_handled(promise: &Value) {
    if promise.is_promise() {
        // SAFETY: it is a live promise.
        unsafe { qjs::JS_PromiseMarkAsHandled(raw_context(), promise.as_raw()) }
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("setHooks", |hooks: Object| realm().hooks.set_all(&hooks));
    natives.add("privateSymbol", private_symbols::private_symbol);
    natives.add("classOf", |value: Value| class_of(&value));
    natives.add("promiseState", |promise: Value| promise_state(&promise).map(List));
    natives.add("iteratorParts", |iterator: Value| iterator_parts(&iterator));
    natives.add("defineAccessor", define_accessor);
    natives.constant("CONFIGURABLE", qjs::JS_PROP_CONFIGURABLE);
    natives.constant("ENUMERABLE", qjs::JS_PROP_ENUMERABLE);
    natives.add("markHandled", |promise: Value| mark_handled(&promise));
    natives.add("proxyParts", |value: Value| -> Js<_> {
        if !value.is_proxy() {
            return Ok(None);
        }
        // SAFETY: it is a live proxy, and both calls return references of their own.
        unsafe {
            let target = owned(qjs::JS_GetProxyTarget(raw_context(), value.as_raw()))?;
            Ok(Some(List((target, owned(qjs::JS_GetProxyHandler(raw_context(), value.as_raw()))?))))
        }
    });
}
