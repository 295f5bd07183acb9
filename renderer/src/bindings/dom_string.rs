//! <https://webidl.spec.whatwg.org/#idl-DOMString>
//!
//! A script's string may hold lone surrogates, and Rust's may not. In the tree, each stands as the private-use
//! character at U+100000 plus its code. In UTF-8, that turns its first byte, ED, into F4 8D.

use rquickjs::{FromJs, IntoJs};
use tabscope_runtime::engine::{Ctx, Js, Value, string_from_bytes, with_string_bytes};

const SURROGATE: &[u8] = &[0xED];
const STAND_IN: &[u8] = &[0xF4, 0x8D];

/// Text of a node or an attribute, as the tree holds it.
pub struct DomString(pub String);

/// Replaces the first bytes of each character that goes on as a surrogate does.
fn replace_starts(mut bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(bytes.len());
    while let Some((first, others)) = bytes.split_first() {
        match bytes.strip_prefix(from) {
            Some(rest @ [0xA0..=0xBF, ..]) => {
                replaced.extend_from_slice(to);
                bytes = rest;
            }
            _ => {
                replaced.push(*first);
                bytes = others;
            }
        }
    }
    replaced
}

impl FromJs<'static> for DomString {
    fn from_js(_: &Ctx, value: Value) -> Js<DomString> {
        with_string_bytes(&value, |bytes| match std::str::from_utf8(bytes) {
            Ok(text) => DomString(text.into()),
            Err(_) => DomString(String::from_utf8_lossy(&replace_starts(bytes, SURROGATE, STAND_IN)).into_owned()),
        })
    }
}

impl IntoJs<'static> for DomString {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let bytes = self.0.as_bytes();
        if bytes.contains(&STAND_IN[0]) {
            return string_from_bytes(&replace_starts(bytes, STAND_IN, SURROGATE));
        }
        string_from_bytes(bytes)
    }
}
