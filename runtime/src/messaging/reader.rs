//! <https://html.spec.whatwg.org/multipage/structured-data.html#structureddeserializewithtransfer>
//!
//! The tokens may come from another tab, so any sequence must end in a value or an exception.

use super::shared_memory::Block;
use super::writer::clone_error;
use super::{Cloned, ports};
use crate::engine::{Js, Object, Value, call, ctx, null, owned, qjs, raw_context, string_from_bytes, to_js, undefined};
use crate::realm::realm;
use rquickjs::object::Property;
use rquickjs::{Array, ArrayBuffer, Atom};
use tabscope_protocol::clone::Token;
use tabscope_protocol::limits::CLONE_DEPTH;

/// The value, and the MessagePorts that were transferred with it.
pub fn deserialize(cloned: Cloned) -> Js<(Value, Vec<Value>)> {
    let (mut ports, mut seen) = (Vec::new(), Vec::new());
    for port in cloned.ports {
        let port = ports::adopt(port)?;
        seen.push(Some(port.clone()));
        ports.push(port);
    }
    let mut reader = Reader { tokens: cloned.tokens.into_iter(), shared: cloned.shared, seen };
    Ok((reader.value(0)?, ports))
}

fn malformed() -> rquickjs::Error {
    clone_error("The message could not be read.")
}

struct Reader {
    tokens: std::vec::IntoIter<Token>,
    shared: Vec<Block>,
    /// None for an object whose head is still being read.
    seen: Vec<Option<Value>>,
}

impl Reader {
    fn value(&mut self, depth: usize) -> Js<Value> {
        self.item(depth)?.ok_or_else(malformed)
    }

    /// None at the end of a list.
    fn item(&mut self, depth: usize) -> Js<Option<Value>> {
        let token = self.tokens.next().filter(|_| depth <= CLONE_DEPTH + 1).ok_or_else(malformed)?;
        Ok(Some(match token {
            Token::End => return Ok(None),
            Token::Undefined => undefined(),
            Token::Null => null(),
            Token::Bool(value) => to_js(value)?,
            Token::Int(value) => to_js(value)?,
            Token::Float(value) => Value::new_float(ctx(), value),
            Token::BigInt(digits) => call(&ctx().globals().get("BigInt")?, &undefined(), &[to_js(digits)?])?,
            Token::Text(bytes) => string_from_bytes(&bytes.0)?,
            Token::Seen(number) => self.seen.get(number as usize).cloned().flatten().ok_or_else(malformed)?,
            Token::Object => self.fill(Object::new(ctx())?, depth)?.into_value(),
            Token::Array(length) => {
                let array = self.fill(Array::new(ctx())?.into_object(), depth)?;
                array.set("length", length)?;
                array.into_value()
            }
            Token::Buffer(bytes) => self.remember(ArrayBuffer::new_copy(ctx(), bytes.0)?.into_value()),
            Token::SharedBuffer(index) => {
                let block = self.shared.get(index as usize).ok_or_else(malformed)?;
                // SAFETY: the block is that long, and the engine retains it through `FUNCTIONS`.
                let buffer = block.lend(|start| unsafe {
                    owned(qjs::JS_NewArrayBuffer(
                        raw_context(),
                        start,
                        block.length as _,
                        0,
                        None,
                        std::ptr::null_mut(),
                        true,
                    ))
                });
                self.remember(buffer?)
            }
            Token::Described => self.described(depth)?,
        }))
    }

    fn remember(&mut self, object: Value) -> Value {
        self.seen.push(Some(object.clone()));
        object
    }

    fn fill(&mut self, object: Object, depth: usize) -> Js<Object> {
        self.remember(object.clone().into_value());
        while let Some(key) = self.item(depth + 1)? {
            if key.is_object() {
                return Err(malformed());
            }
            let property = Property::from(self.value(depth + 1)?).writable().enumerable().configurable();
            object.prop(Atom::from_value(ctx(), &key)?, property)?;
        }
        Ok(object)
    }

    fn list(&mut self, depth: usize) -> Js<Vec<Value>> {
        std::iter::from_fn(|| self.item(depth + 1).transpose()).collect()
    }

    fn described(&mut self, depth: usize) -> Js<Value> {
        let number = self.seen.len();
        self.seen.push(None);
        let tag = self.value(depth + 1)?;
        let object = realm().hooks.call("createFromClone", &[tag.clone(), to_js(self.list(depth)?)?])?;
        self.seen[number] = Some(object.clone());
        let contents = self.list(depth)?;
        if !contents.is_empty() {
            realm().hooks.call("fillFromClone", &[object.clone(), tag, to_js(contents)?])?;
        }
        Ok(object)
    }
}
