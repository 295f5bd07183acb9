//! A structured clone between its writer and its reader: a value's parts, in depth-first order.

use crate::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Undefined,
    Null,
    Bool(bool),
    Int(i32),
    Float(f64),
    /// Decimal digits.
    BigInt(String),
    /// UTF-8 that may hold lone surrogates.
    Text(Bytes),
    /// An object met before, by the order of meeting. Transferred ports come first.
    Seen(u32),
    /// Keys and values follow in turn, up to `End`.
    Object,
    /// As `Object`, with a length.
    Array(u32),
    End,
    Buffer(Bytes),
    /// An index into the shared buffers that travel beside the tokens.
    SharedBuffer(u32),
    /// An object that glue described: its tag and its head follow, then its contents.
    Described,
}
