//! What one run of an exploration has worked out about a script, left with the browser process for the later runs.

use crate::browser::{self, settings};
use crate::realm::try_realm;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use tabscope_protocol::messages::{Answer, Question, RendererToBrowser};
use tabscope_protocol::{Bytes, codec};

/// The same in every process.
pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Only threads that run JavaScript may wait for the browser process.
pub(super) fn are_kept() -> bool {
    settings().is_trial && try_realm().is_some()
}

pub(super) fn read<T: DeserializeOwned>(key: u64) -> Option<T> {
    let Answer::Bytes(Bytes(bytes)) = browser::ask(Question::Note(key)) else { return None };
    codec::decode(&bytes).ok()
}

pub(super) fn write(key: u64, value: &impl Serialize) {
    browser::send(RendererToBrowser::Note(key, Bytes(codec::encode(value))));
}
