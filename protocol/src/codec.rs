//! Values to bytes and back. Decoding trusts nothing.

use crate::limits::MESSAGE_BYTES;
use bincode::config::{Config, standard};
use serde::{Deserialize, Serialize};

/// Bytes that are copied as one block and that `--messages` shows by their length.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl std::fmt::Debug for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}

/// A value that traces and `--messages` never show.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Private<T>(pub T);

impl<T> std::fmt::Debug for Private<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("<private>")
    }
}

fn config() -> impl Config {
    standard().with_limit::<MESSAGE_BYTES>()
}

pub fn encode_into(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config()).expect("a Vec takes any bytes");
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    match bincode::serde::borrow_decode_from_slice(bytes, config()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok((_, used)) => Err(format!("{} stray bytes at the end", bytes.len() - used)),
        Err(error) => Err(error.to_string()),
    }
}
