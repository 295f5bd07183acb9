//! A map whose keys count upwards. A usual hash would scatter neighbours, and with many timers
//! pending every look-up would then miss the cache.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub type SerialMap<K, V> = HashMap<K, V, BuildHasherDefault<SerialHasher>>;

#[derive(Default)]
pub struct SerialHasher(u64);

impl Hasher for SerialHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte));
    }

    /// Runs of 16 keys stay together. The top bits, by which the table tells keys apart, are mixed.
    fn finish(&self) -> u64 {
        let mix = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(self.0) >> 57 << 57 | mix(self.0 >> 4) >> 32 << 4 | self.0 & 15
    }
}
