//! The short way from a message to its handler, for when it has no ports and one plain listener.
//!
//! Little of the dispatch algorithm is then left, and most handlers read only `data`. So the event
//! starts as a sketch, and gets the state that `js/events/event.js` describes when more is asked of it.

use crate::agent::agent;
use crate::engine::{
    Js, Key, Natives, Value, borrowed, call, getter, new_class, owned, qjs, raw_context, to_js, undefined,
};
use crate::event_loop::enter_page;
use crate::seam;
use std::cell::{Cell, OnceCell, RefCell};
use tabscope_protocol::Id;

pub(super) struct Shortcut {
    pub port: Id,
    pub target: Value,
    /// Gives the target's only listener, if that is a plain one.
    pub only_listener: Value,
}

/// Holds references of its own.
struct Sketch {
    data: qjs::JSValue,
    target: qjs::JSValue,
    state: Option<qjs::JSValue>,
    time: u64,
}

/// What all of an agent's sketches share.
#[derive(Default)]
pub(super) struct Sketches {
    is_trusted: OnceCell<(Key, Value)>,
    /// What `only_listener` gave for the port of the last message.
    last_listener: RefCell<Option<(Id, Value)>>,
}

thread_local! {
    static CLASS: Cell<qjs::JSClassID> = const { Cell::new(0) };
    /// The event whose handler is running. `deliver` holds the reference.
    static CURRENT: Cell<Option<qjs::JSValue>> = const { Cell::new(None) };
}

impl Sketch {
    /// Null for any other value.
    #[inline]
    fn of(value: qjs::JSValue) -> *mut Sketch {
        // SAFETY: callers pass live values, and the engine checks the class.
        unsafe { qjs::JS_GetOpaque(value, CLASS.get()) }.cast()
    }

    fn references(&self) -> impl Iterator<Item = qjs::JSValue> {
        [self.data, self.target].into_iter().chain(self.state)
    }
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, event: qjs::JSValue, visit: qjs::JS_MarkFunc) {
    // SAFETY: the sketch is this event's box, and holds only references that it owns.
    unsafe {
        if let Some(sketch) = Sketch::of(event).as_ref() {
            sketch.references().for_each(|held| qjs::JS_MarkValue(runtime, held, visit));
        }
    }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, event: qjs::JSValue) {
    // SAFETY: the engine calls this once for each event, whose box and references end here.
    unsafe { Box::from_raw(Sketch::of(event)).references().for_each(|held| qjs::JS_FreeValueRT(runtime, held)) }
}

impl Sketches {
    pub fn forget_listener(&self) {
        self.last_listener.take();
    }

    fn create(&self, data: &Value, target: &Value) -> Js<Value> {
        let (context, (name, is_trusted)) =
            (raw_context(), self.is_trusted.get().expect("glue defines the class first"));
        // SAFETY: the values are live, and the new references go to the box and to the engine.
        unsafe {
            let event = owned(qjs::JS_NewObjectClass(context, CLASS.get()))?;
            let [data, target, getter] = [data, target, is_trusted].map(|it| qjs::JS_DupValue(context, it.as_raw()));
            let sketch = Box::new(Sketch { data, target, state: None, time: seam::now() });
            qjs::JS_SetOpaque(event.as_raw(), Box::into_raw(sketch).cast());
            let flags = qjs::JS_PROP_ENUMERABLE as _;
            let status =
                qjs::JS_DefinePropertyGetSet(context, event.as_raw(), name.0, getter, qjs::JS_UNDEFINED, flags);
            if status < 0 { Err(rquickjs::Error::Exception) } else { Ok(event) }
        }
    }
}

impl Shortcut {
    /// False if the message must go the long way.
    pub fn deliver(&self, data: &Value) -> Js<bool> {
        let agent = agent();
        let sketches = &agent.messaging.sketches;
        let known = sketches.last_listener.take().filter(|(port, _)| *port == self.port);
        let handler = &known.map_or_else(|| call(&self.only_listener, &self.target, &[]), |(_, known)| Ok(known))?;
        sketches.last_listener.replace(Some((self.port, handler.clone())));
        if !handler.is_object() {
            return Ok(false);
        }
        let event = sketches.create(data, &self.target)?;
        CURRENT.set(Some(event.as_raw()));
        let result = enter_page(|| call(handler, &self.target, std::slice::from_ref(&event)));
        CURRENT.set(None);
        result?;
        kept_state(&event).map(|state| agent.hooks.call("endDispatch", &[state])).transpose().map(|_| true)
    }
}

fn kept_state(event: &Value) -> Option<Value> {
    // SAFETY: the event is live, and so is all that its sketch holds.
    unsafe { Some(borrowed(Sketch::of(event.as_raw()).as_ref()?.state?)) }
}

/// The state of an event that began as a sketch. `fill_in` makes it the first time.
fn state_of(event: Value, fill_in: Value) -> Js<Option<Value>> {
    let sketch = Sketch::of(event.as_raw());
    if sketch.is_null() || kept_state(&event).is_some() {
        return Ok(kept_state(&event));
    }
    let is_current = CURRENT.get().is_some_and(|current| Sketch::of(current) == sketch);
    // SAFETY: the event is live, and so is its sketch, which takes the new reference.
    unsafe {
        let (data, target, time) = (borrowed((*sketch).data), borrowed((*sketch).target), (*sketch).time);
        let state = call(&fill_in, &undefined(), &[data, target, to_js(seam::time_stamp(time))?, to_js(is_current)?])?;
        (*sketch).state = Some(qjs::JS_DupValue(raw_context(), state.as_raw()));
        Ok(Some(state))
    }
}

fn data_of(event: Value) -> Js<Value> {
    // SAFETY: the event is live, and so is all that its sketch holds.
    let untouched =
        unsafe { Sketch::of(event.as_raw()).as_ref().filter(|it| it.state.is_none()).map(|it| borrowed(it.data)) };
    untouched.map_or_else(|| agent().hooks.call("messageData", &[event]), Ok)
}

/// Gives the getter of `data`, and two objects for glue to keep: the engine frees a layout with the
/// last object that has it, and would build an event's two anew for each message.
fn define_class(prototype: Value, is_trusted: Value) -> Js<Vec<Value>> {
    CLASS.set(new_class(qjs::JSClassDef {
        class_name: c"Object".as_ptr(),
        finalizer: Some(finalize),
        gc_mark: Some(mark),
        call: None,
        exotic: std::ptr::null_mut(),
    }));
    let (context, sketches) = (raw_context(), &agent().messaging.sketches);
    // SAFETY: the prototype is live, and the engine takes the new reference.
    let bare = unsafe {
        qjs::JS_SetClassProto(context, CLASS.get(), qjs::JS_DupValue(context, prototype.as_raw()));
        owned(qjs::JS_NewObjectProto(context, prototype.as_raw()))?
    };
    let name = Key::new(&to_js("isTrusted")?);
    sketches.is_trusted.get_or_init(|| (name, is_trusted));
    Ok(vec![getter("data", data_of)?, bare, sketches.create(&undefined(), &undefined())?])
}

pub(super) fn install(natives: &Natives) {
    natives.add("defineSketches", define_class);
    natives.add("forgetOnlyListener", || agent().messaging.sketches.forget_listener());
    natives.add("stateOfSketch", state_of);
    // SAFETY: `deliver` keeps it alive.
    natives.add("currentSketch", || CURRENT.get().map(|event| unsafe { borrowed(event) }));
}
