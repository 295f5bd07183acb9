//! An order of events, as a list of departures from the natural one.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A hash of an event's label and of the path of its causes, so it means the same in every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(pub u32);

impl Name {
    /// Saved tokens hold these hashes, so the function (FNV-1a) is part of their format.
    pub fn child(self, label: &str, occurrence: u32) -> Name {
        let bytes = self.0.to_le_bytes().into_iter().chain(label.bytes()).chain(occurrence.to_le_bytes());
        Name(bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
    }
}

/// Something that can run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: Name,
    pub label: String,
    /// Where the user's source scheduled it.
    pub site: Option<Arc<str>>,
}

/// `event` may not run before `until` has, or with no `until`, while anything else can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Delay {
    pub event: Name,
    pub until: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule(pub Vec<Delay>);

/// One choice that a run made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// All that the platform allowed next, in their natural order.
    pub options: Vec<Arc<Event>>,
    pub chosen: usize,
    /// The event loop of each option. Different loops share no JavaScript objects.
    pub agents: Vec<Name>,
}
