//! How late an order makes an event, on the program's clock.

use crate::run::{Choice, Run};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::schedule::{Event, Name, Step};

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

    /// For each option: whether it can go next without making one that it overtakes too late.
    pub fn allowed(&mut self, step: &Step) -> Vec<bool> {
        let mut overtaken_since = u64::MAX;
        let is_allowed = |(event, &time): (&Arc<Event>, &u64)| {
            let lateness = time.saturating_sub(overtaken_since);
            overtaken_since = overtaken_since.min(*self.earliest.entry(event.name).or_insert(time));
            lateness <= self.limit
        };
        step.options.iter().zip(&step.times).map(is_allowed).collect()
    }

    /// The steps before the first that makes an event too late.
    pub fn steps_in_time(mut self, run: &Run) -> &[Choice] {
        let count = run.choices.iter().take_while(|choice| self.allowed(&choice.step)[choice.step.chosen]).count();
        &run.choices[..count]
    }

    pub fn allows(self, run: &Run) -> bool {
        self.steps_in_time(run).len() == run.choices.len()
    }
}
