//! How late an order makes an event, on the program's clock.

use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::schedule::{Event, Name};

/// Follows one run, step by step.
pub struct Lateness {
    limit: u64,
    /// When each event could first have run.
    earliest: FxHashMap<Name, u64>,
}

impl Lateness {
    pub fn new(limit: Duration) -> Lateness {
        Lateness { limit: limit.as_nanos() as u64, earliest: FxHashMap::default() }
    }

    /// `time` is when it would run now.
    pub(super) fn earliest(&self, event: &Event, time: u64) -> u64 {
        self.earliest.get(&event.name).copied().unwrap_or(time)
    }

    /// For each option: whether it can go next without making one that it overtakes too late.
    pub fn allowed(&self, options: &[Arc<Event>], times: &[u64]) -> Vec<bool> {
        let mut overtaken_since = u64::MAX;
        let is_allowed = |(event, &time): (&Arc<Event>, &u64)| {
            let lateness = time.saturating_sub(overtaken_since);
            overtaken_since = overtaken_since.min(self.earliest(event, time));
            lateness <= self.limit
        };
        options.iter().zip(times).map(is_allowed).collect()
    }

    /// The same, for a step that is then over.
    pub fn pass(&mut self, options: &[Arc<Event>], times: &[u64]) -> Vec<bool> {
        options.iter().zip(times).for_each(|(event, time)| _ = self.earliest.entry(event.name).or_insert(*time));
        self.allowed(options, times)
    }
}
