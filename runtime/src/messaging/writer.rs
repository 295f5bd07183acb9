//! <https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializewithtransfer>

use super::shared_memory::Block;
use super::{Cloned, ports};
use crate::engine::{
    self, Handle, Js, Object, Text, Value, caught, ctx, dom_exception, qjs, raw_context, with_string_bytes,
};
use crate::realm::realm;
use rquickjs::{Atom, Type};
use rustc_hash::FxHashMap;
use tabscope_protocol::Bytes;
use tabscope_protocol::clone::Token;
use tabscope_protocol::limits::CLONE_DEPTH;

pub(super) fn clone_error(message: &str) -> rquickjs::Error {
    dom_exception("DataCloneError", message)
}

pub fn serialize(value: &Value, transfer: &[Value]) -> Js<Cloned> {
    let mut writer = Writer::default();
    if transfer.is_empty() {
        return writer.write(value, 0).map(|()| writer.cloned);
    }
    let (buffers, port_objects): (Vec<&Value>, Vec<&Value>) = transfer.iter().partition(|item| is_buffer(item));
    if transfer.iter().enumerate().any(|(index, item)| transfer[..index].iter().any(|other| other.strict_eq(item))) {
        return Err(clone_error("The transfer list holds the same object twice."));
    }
    let mut port_ids = Vec::new();
    for port in port_objects {
        port_ids.push(realm().hooks.call("portIdOf", std::slice::from_ref(port))?.get::<Handle>()?.0);
        writer.meet(port);
    }
    writer.write(value, 0)?;
    buffers.iter().try_for_each(|buffer| contents(buffer).map(drop))?;
    writer.cloned.ports = ports::detach(&port_ids)?;
    for buffer in buffers {
        // SAFETY: it is a live ArrayBuffer.
        unsafe { qjs::JS_DetachArrayBuffer(raw_context(), buffer.as_raw()) };
    }
    Ok(writer.cloned)
}

fn is_buffer(value: &Value) -> bool {
    // SAFETY: the value is live.
    unsafe { qjs::JS_IsArrayBuffer(value.as_raw()) }
}

fn contents(buffer: &Value) -> Js<(*mut u8, usize)> {
    let mut length = 0;
    // SAFETY: the value is live, and the engine checks its class.
    let start = unsafe { qjs::JS_GetArrayBuffer(raw_context(), &mut length, buffer.as_raw()) };
    if start.is_null() {
        caught(rquickjs::Error::Exception);
        return Err(clone_error("An ArrayBuffer is detached and could not be cloned."));
    }
    Ok((start, length as usize))
}

#[derive(Default)]
struct Writer {
    cloned: Cloned,
    /// By address. Each object is held, so that no other can take its place.
    seen: FxHashMap<usize, (u32, Value)>,
}

impl Writer {
    fn push(&mut self, token: Token) -> Js<()> {
        self.cloned.tokens.push(token);
        Ok(())
    }

    /// The object's number if it was met before.
    fn meet(&mut self, object: &Value) -> Option<u32> {
        // SAFETY: this only reads the pointer out of the value.
        let address = unsafe { qjs::JS_VALUE_GET_PTR(object.as_raw()) }.addr();
        let next = self.seen.len() as u32;
        Some(self.seen.entry(address).or_insert_with(|| (next, object.clone())).0).filter(|number| *number != next)
    }

    fn write(&mut self, value: &Value, depth: usize) -> Js<()> {
        if let Some(number) = value.as_int() {
            return self.push(Token::Int(number));
        }
        if !value.is_object() && !value.is_symbol() {
            return self.push(match value.type_of() {
                Type::Null => Token::Null,
                Type::Bool => Token::Bool(value.get()?),
                Type::Float => Token::Float(value.get()?),
                Type::BigInt => Token::BigInt(value.get::<Text>()?.0),
                Type::Undefined => Token::Undefined,
                _ => Token::Text(Bytes(with_string_bytes(value, <[u8]>::to_vec)?)),
            });
        }
        if depth > CLONE_DEPTH {
            return Err(engine::range_error(&format!("A value nested more than {CLONE_DEPTH} deep cannot be cloned.")));
        }
        if let Some(number) = self.meet(value) {
            return self.push(Token::Seen(number));
        }
        if is_buffer(value) {
            let (start, length) = contents(value)?;
            // SAFETY: the engine has just said that these bytes are the buffer's.
            return self.push(Token::Buffer(Bytes(unsafe { std::slice::from_raw_parts(start, length) }.to_vec())));
        }
        if let Some(object) = value.as_object().filter(|_| !value.is_proxy()) {
            if value.is_array() {
                return self.write_properties(Token::Array(object.get::<_, f64>("length")? as u32), object, depth);
            }
            if is_plain(object)? {
                return self.write_properties(Token::Object, object, depth);
            }
            if engine::class_of(value)?.get::<String>()? == "SharedArrayBuffer" {
                let (start, length) = contents(value)?;
                crate::findings::leave_out(tabscope_protocol::left_out::LeftOut::SharedMemory);
                self.cloned.shared.extend(Block::at(start, length));
                return self.push(Token::SharedBuffer(self.cloned.shared.len() as u32 - 1));
            }
        }
        self.write_described(value, depth)
    }

    fn write_described(&mut self, value: &Value, depth: usize) -> Js<()> {
        let description = realm().hooks.call("describeForClone", std::slice::from_ref(value))?;
        let Some(parts) = description.get::<Option<Vec<Value>>>()? else {
            return self.write_properties(Token::Object, &value.get()?, depth);
        };
        self.push(Token::Described)?;
        self.write(&parts[0], depth)?;
        for list in &parts[1..] {
            list.get::<Vec<Value>>()?.iter().try_for_each(|item| self.write(item, depth + 1))?;
            self.push(Token::End)?;
        }
        Ok(())
    }

    fn write_properties(&mut self, opening: Token, object: &Object, depth: usize) -> Js<()> {
        self.push(opening)?;
        for key in object.keys::<Atom>() {
            let key = key?;
            // A getter may have deleted it meanwhile.
            if object.contains_key(key.clone())? {
                self.write(&key.to_value()?, depth)?;
                self.write(&object.get(key)?, depth + 1)?;
            }
        }
        self.push(Token::End)
    }
}

/// An object literal, about which glue need not be asked.
fn is_plain(object: &Object) -> Js<bool> {
    let literal = Object::new(ctx())?;
    // SAFETY: both values are live.
    let same_class = unsafe { qjs::JS_GetClassID(object.as_raw()) == qjs::JS_GetClassID(literal.as_raw()) };
    Ok(same_class && object.get_prototype().is_none_or(|prototype| Some(prototype) == literal.get_prototype()))
}
