//! The queue for one thing that readers share and that a writer has alone: a Web Lock, or an object store.
//! No claim overtakes an earlier one that it conflicts with.

use super::Address;
use std::collections::{BTreeMap, BTreeSet};

/// A place in the queue. The lowest is first.
pub type Place = i64;

#[derive(Default)]
pub struct Claims {
    all: BTreeMap<Place, Address>,
    exclusive: BTreeSet<Place>,
}

impl Claims {
    pub fn add(&mut self, place: Place, claimant: Address, is_exclusive: bool) {
        self.all.insert(place, claimant);
        self.exclusive.extend(is_exclusive.then_some(place));
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn is_met(&self, place: Place) -> bool {
        self.all.range(..place).next().is_none() || self.exclusive.first().is_none_or(|first| place < *first)
    }

    /// The claims from that place on that are met.
    pub fn met_from(&self, start: Place) -> Vec<(Place, Address)> {
        let claims = self.all.range(start..).map(|(place, claimant)| (*place, *claimant));
        claims.take_while(|(place, _)| self.is_met(*place)).collect()
    }

    /// Gives the claims that are met now and were not before.
    pub fn remove(&mut self, place: Place) -> Vec<(Place, Address)> {
        let first_waiting = self.exclusive.first().copied().map(|first| first + i64::from(self.is_met(first)));
        self.all.remove(&place);
        self.exclusive.remove(&place);
        first_waiting.map(|start| self.met_from(start)).unwrap_or_default()
    }
}
