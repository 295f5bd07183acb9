//! Rust closures as JavaScript functions. Unlike rquickjs's own, these take undefined for a missing
//! argument and cost one C call, which the DOM's getters need.

use super::{Js, Object, Value, borrowed, ctx, glue, into_raw, must, owned, qjs, raw_context, to_js};
use crate::event_loop::async_context;
use crate::realm;
use rquickjs::{FromJs, IntoJs};
use std::ffi::{CString, c_int, c_void};

/// A module of native functions, as a `native.d.ts` describes it.
pub struct Natives {
    exports: Object,
    binds_callbacks: bool,
}

impl Natives {
    pub fn module(name: &str) -> Js<Natives> {
        glue::native_module(name).map(|exports| Natives { exports, binds_callbacks: false })
    }

    /// A function that is passed to one of these natives will run in the async context that passed it.
    pub fn binding_callbacks(self) -> Natives {
        Natives { binds_callbacks: true, ..self }
    }

    pub fn constant(&self, name: &str, value: impl IntoJs<'static>) {
        must(self.exports.set(name, value));
    }

    pub fn add<Parameters>(&self, name: &str, body: impl Native<Parameters>) {
        let binds_callbacks = self.binds_callbacks;
        let native = wrap(name, body.length(), move |_, arguments| {
            let bound = if binds_callbacks { async_context::bind_callbacks(Arguments(arguments))? } else { None };
            let raw: Option<Vec<_>> = bound.as_ref().map(|bound| bound.iter().map(|value| value.as_raw()).collect());
            body.call(raw.as_deref().unwrap_or(arguments))
        });
        self.constant(name, native);
    }

    /// The body gets all the arguments, of which there are at least `length`.
    pub fn add_variadic(&self, name: &str, length: usize, body: impl Fn(Arguments) -> Js<Value> + 'static) {
        self.constant(name, wrap(name, length, move |_, all| body(Arguments(all))));
    }
}

/// Values that the engine keeps alive during a call. Unlike a `Value`, they cost nothing until they are used.
#[derive(Clone, Copy)]
pub struct Arguments<'call>(&'call [qjs::JSValue]);

impl Arguments<'_> {
    pub fn values(self) -> impl Iterator<Item = Value> {
        // SAFETY: they are live.
        self.0.iter().map(|raw| unsafe { borrowed(*raw) })
    }

    /// Calls the first, with the second as `this` and the rest as its arguments.
    #[inline]
    pub fn call(self) -> Js<Value> {
        let (function, this, rest) = (self.0[0], self.0[1], &self.0[2..]);
        // SAFETY: they are live, `JS_Call` copies them before it lets a function change them, and its result is ours.
        unsafe { owned(qjs::JS_Call(raw_context(), function, this, rest.len() as _, rest.as_ptr().cast_mut())) }
    }
}

pub fn function<Parameters, F: Native<Parameters>>(name: &str, body: F) -> Js<Value> {
    wrap(name, F::LENGTH, move |_, arguments| body.call(arguments))
}

/// A function of `this` alone.
pub fn getter(name: &str, body: impl Fn(Value) -> Js<Value> + 'static) -> Js<Value> {
    // SAFETY: the engine keeps `this` alive during the call.
    wrap(&format!("get {name}"), 0, move |this, _| body(unsafe { borrowed(this) }))
}

/// The engine calls such a function in its caller's realm. This one always runs in the realm that made it.
fn wrap(name: &str, length: usize, body: impl Fn(qjs::JSValue, &[qjs::JSValue]) -> Js<Value> + 'static) -> Js<Value> {
    let own = realm::current();
    closure(name, length, move |this, arguments| realm::enter(own, || body(this, arguments)))
}

fn closure<F: Fn(qjs::JSValue, &[qjs::JSValue]) -> Js<Value> + 'static>(
    name: &str,
    length: usize,
    body: F,
) -> Js<Value> {
    unsafe extern "C" fn enter<F: Fn(qjs::JSValue, &[qjs::JSValue]) -> Js<Value>>(
        _: *mut qjs::JSContext,
        this: qjs::JSValue,
        count: c_int,
        arguments: *mut qjs::JSValue,
        length: c_int,
        body: *mut c_void,
    ) -> qjs::JSValue {
        // SAFETY: `body` is the box made below, and the engine pads the arguments up to `length`.
        into_raw(unsafe {
            let count = count.max(length) as usize;
            (*body.cast::<F>())(this, if count == 0 { &[] } else { std::slice::from_raw_parts(arguments, count) })
        })
    }
    unsafe extern "C" fn free<F>(body: *mut c_void) {
        // SAFETY: the engine calls this once, with the box made below.
        drop(unsafe { Box::from_raw(body.cast::<F>()) });
    }
    let (name, length, body) = (CString::new(name)?, length as c_int, Box::into_raw(Box::new(body)).cast());
    // SAFETY: `enter` and `free` are made for this `F`.
    unsafe {
        owned(qjs::JS_NewCClosure(
            raw_context(),
            Some(enter::<F>),
            name.as_ptr(),
            Some(free::<F>),
            length,
            length,
            body,
        ))
    }
}

pub trait Native<Parameters>: 'static {
    const LENGTH: usize;
    fn call(&self, arguments: &[qjs::JSValue]) -> Js<Value>;

    fn length(&self) -> usize {
        Self::LENGTH
    }
}

macro_rules! native {
    ($length:literal $(, $index:literal $Parameter:ident)*) => {
        impl<Body, Output, $($Parameter),*> Native<($($Parameter,)*)> for Body
        where
            Body: Fn($($Parameter),*) -> Output + 'static,
            Output: IntoJs<'static>,
            $($Parameter: FromJs<'static>,)*
        {
            const LENGTH: usize = $length;

            #[inline]
            fn call(&self, _arguments: &[qjs::JSValue]) -> Js<Value> {
                to_js(self($(argument::<$Parameter>(_arguments[$index])?),*))
            }
        }
    };
}

#[inline]
fn argument<T: FromJs<'static>>(raw: qjs::JSValue) -> Js<T> {
    // SAFETY: the engine keeps the arguments alive during the call.
    T::from_js(&ctx(), unsafe { borrowed(raw) })
}

native!(0);
native!(1, 0 A);
native!(2, 0 A, 1 B);
native!(3, 0 A, 1 B, 2 C);
native!(4, 0 A, 1 B, 2 C, 3 D);
native!(5, 0 A, 1 B, 2 C, 3 D, 4 E);
