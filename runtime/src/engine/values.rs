//! JavaScript values, and the shapes in which they cross to Rust.

use super::{ctx, qjs, raw_context};
use rquickjs::{Exception, FromJs, IntoJs, TypedArray};
use serde::de::{DeserializeOwned, IntoDeserializer};
use tabscope_protocol::Id;

pub use rquickjs::convert::List;

pub type Js<T> = rquickjs::Result<T>;
pub type Ctx = rquickjs::Ctx<'static>;
pub type Value = rquickjs::Value<'static>;
pub type Object = rquickjs::Object<'static>;
pub type Function = rquickjs::Function<'static>;

/// Builds a plain object: `object! { "url": url, "status": 200 }`.
#[macro_export]
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::engine::Object::new($crate::engine::ctx()).and_then(|object| {
            $(object.set($key, $value)?;)*
            Ok(object.into_value())
        })
    };
}

pub fn undefined() -> Value {
    Value::new_undefined(ctx())
}

pub fn null() -> Value {
    Value::new_null(ctx())
}

pub fn to_js(value: impl IntoJs<'static>) -> Js<Value> {
    value.into_js(&ctx())
}

pub fn type_error(message: &str) -> rquickjs::Error {
    Exception::throw_type(&ctx(), &tabscope_protocol::text::clip(message, 240))
}

pub fn range_error(message: &str) -> rquickjs::Error {
    Exception::throw_range(&ctx(), message)
}

pub fn dom_exception(name: &str, message: &str) -> rquickjs::Error {
    Exception::throw_dom(&ctx(), name, &tabscope_protocol::text::clip(message, 240))
}

/// Takes the thrown value out of a failed call.
pub fn caught(error: rquickjs::Error) -> Value {
    if !error.is_exception() {
        type_error(&error.to_string());
    }
    ctx().catch()
}

/// Stops the process over a fault in glue that it cannot start without.
pub fn must<T>(result: Js<T>) -> T {
    result.unwrap_or_else(|error| panic!("{}", describe_thrown(&caught(error))))
}

pub(crate) fn describe_thrown(thrown: &Value) -> String {
    let stack = thrown.as_object().and_then(|error| error.get::<_, String>("stack").ok());
    format!("{} {}", thrown.get::<Text>().map(|text| text.0).unwrap_or_default(), stack.unwrap_or_default())
}

/// # Safety
/// `raw` is a reference that the caller owns, from this thread's engine.
#[inline]
pub unsafe fn owned(raw: qjs::JSValue) -> Js<Value> {
    // SAFETY: as the caller promises.
    unsafe { if qjs::JS_IsException(raw) { Err(rquickjs::Error::Exception) } else { Ok(Value::from_raw(ctx(), raw)) } }
}

/// # Safety
/// `raw` is a live value of this thread's engine.
#[inline]
pub unsafe fn borrowed(raw: qjs::JSValue) -> Value {
    // SAFETY: as the caller promises; the new reference is ours.
    unsafe { Value::from_raw(ctx(), qjs::JS_DupValue(raw_context(), raw)) }
}

/// What a C callback returns for a result.
#[inline]
pub fn into_raw(result: Js<Value>) -> qjs::JSValue {
    match result {
        // SAFETY: the value is live, and the new reference goes to the engine.
        Ok(value) => unsafe { qjs::JS_DupValue(raw_context(), value.as_raw()) },
        Err(error) => {
            ctx().throw(caught(error));
            qjs::JS_EXCEPTION
        }
    }
}

#[inline]
pub fn call(function: &Value, this: &Value, arguments: &[Value]) -> Js<Value> {
    let mut few = [qjs::JS_UNDEFINED; 8];
    let mut many = Vec::new();
    let raw = few.get_mut(..arguments.len()).unwrap_or_else(|| {
        many.resize(arguments.len(), qjs::JS_UNDEFINED);
        &mut many
    });
    raw.iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument.as_raw());
    // SAFETY: all the values outlive the call, and its result is ours.
    unsafe { owned(qjs::JS_Call(raw_context(), function.as_raw(), this.as_raw(), raw.len() as _, raw.as_mut_ptr())) }
}

/// Lends any value's string form as UTF-8 in which lone surrogates are encoded too.
pub fn with_string_bytes<T>(value: &Value, read: impl FnOnce(&[u8]) -> T) -> Js<T> {
    let mut length = 0;
    // SAFETY: the engine's buffer holds `length` bytes until it is given back.
    unsafe {
        let start = qjs::JS_ToCStringLen2(raw_context(), &mut length, value.as_raw(), false);
        if start.is_null() {
            return Err(rquickjs::Error::Exception);
        }
        let result = read(std::slice::from_raw_parts(start.cast(), length as usize));
        qjs::JS_FreeCString(raw_context(), start);
        Ok(result)
    }
}

/// The reverse of `with_string_bytes`.
pub fn string_from_bytes(bytes: &[u8]) -> Js<Value> {
    // SAFETY: the engine copies the bytes, and replaces any that are not text.
    unsafe { owned(qjs::JS_NewStringLen(raw_context(), bytes.as_ptr().cast(), bytes.len() as _)) }
}

/// A property's name, which lasts as long as the runtime. A native may hold one, but no `Value`: that
/// would keep a worker's whole heap from being freed.
#[derive(Clone, Copy)]
pub struct Key(pub qjs::JSAtom);

impl Key {
    pub fn new(name: &Value) -> Key {
        // SAFETY: the value is live.
        Key(unsafe { qjs::JS_ValueToAtom(raw_context(), name.as_raw()) })
    }
}

/// Any value as a string, with U+FFFD for each lone surrogate.
pub struct Text(pub String);

impl FromJs<'static> for Text {
    fn from_js(_: &Ctx, value: Value) -> Js<Text> {
        with_string_bytes(&value, |bytes| match std::str::from_utf8(bytes) {
            Ok(text) => Text(text.into()),
            // A surrogate is three bad bytes, of which only the first is 0xED.
            Err(_) => Text(bytes.utf8_chunks().fold(String::new(), |text, chunk| {
                text + chunk.valid() + if chunk.invalid() == [0xED] { "\u{FFFD}" } else { "" }
            })),
        })
    }
}

/// A copy of a Uint8Array.
pub struct Binary(pub Vec<u8>);

impl FromJs<'static> for Binary {
    fn from_js(_: &Ctx, value: Value) -> Js<Binary> {
        let array = TypedArray::<u8>::from_value(value)?;
        // SAFETY: no JavaScript runs while the bytes are borrowed.
        Ok(Binary(unsafe { array.as_bytes() }.unwrap_or_default().to_vec()))
    }
}

impl IntoJs<'static> for Binary {
    fn into_js(self, ctx: &Ctx) -> Js<Value> {
        Ok(TypedArray::<u8>::new_copy(ctx.clone(), self.0)?.into_value())
    }
}

/// Where a Uint8Array's bytes are, which tells whether two threads mean the same shared memory.
pub struct Address(pub usize);

impl FromJs<'static> for Address {
    fn from_js(_: &Ctx, value: Value) -> Js<Address> {
        let array = TypedArray::<u8>::from_value(value)?;
        // SAFETY: the bytes are not read.
        Ok(Address(unsafe { array.as_bytes() }.unwrap_or_default().as_ptr().addr()))
    }
}

/// An `Option` that becomes null rather than undefined.
pub struct OrNull<T>(pub Option<T>);

impl<T: IntoJs<'static>> IntoJs<'static> for OrNull<T> {
    fn into_js(self, ctx: &Ctx) -> Js<Value> {
        self.0.map_or_else(|| Ok(null()), |value| value.into_js(ctx))
    }
}

/// An id as a JavaScript number.
#[derive(Clone, Copy)]
pub struct Handle(pub Id);

impl FromJs<'static> for Handle {
    fn from_js(_: &Ctx, value: Value) -> Js<Handle> {
        Ok(Handle(Id(value.as_number().unwrap_or_default() as u64)))
    }
}

impl IntoJs<'static> for Handle {
    fn into_js(self, ctx: &Ctx) -> Js<Value> {
        Ok(Value::new_float(ctx.clone(), self.0.0 as f64))
    }
}

/// An enum's variant, given by its serde name.
pub struct Keyword<T>(pub T);

impl<T: DeserializeOwned> FromJs<'static> for Keyword<T> {
    fn from_js(_: &Ctx, value: Value) -> Js<Keyword<T>> {
        let variant = T::deserialize(value.get::<String>()?.into_deserializer());
        variant.map(Keyword).map_err(|error: serde::de::value::Error| type_error(&error.to_string()))
    }
}
