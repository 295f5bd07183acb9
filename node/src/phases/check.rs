//! `setImmediate`.

use crate::callbacks::{self, Callback};
use crate::state::the_loop;
use std::collections::{BTreeMap, BTreeSet};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{self, Activity, Phase, Record, Source, Span};
use tabscope_runtime::engine::Value;
use tabscope_runtime::event_loop::Plan;

#[derive(Default)]
pub struct Immediates {
    /// Oldest first.
    queue: BTreeMap<Id, Callback>,
    unreferenced: BTreeSet<Id>,
}

fn note_length(immediates: &Immediates) {
    trace::record(Record::Queue { thread: "js", source: Source::Immediate, length: immediates.queue.len() });
}

pub fn start(function: Value) -> Id {
    let callback = Callback::new(Plan::new(Source::Immediate, Kind::Immediate), function, Vec::new());
    let id = callback.plan.id;
    the_loop().immediates.change(|immediates| {
        immediates.queue.insert(id, callback);
        note_length(immediates);
    });
    id
}

fn take(id: Id) -> Option<Callback> {
    the_loop().immediates.change(|immediates| {
        immediates.unreferenced.remove(&id);
        immediates.queue.remove(&id).inspect(|_| note_length(immediates))
    })
}

pub fn stop(id: Id) {
    take(id).into_iter().for_each(|callback| callback.plan.cancel());
}

pub fn set_referenced(id: Id, referenced: bool) {
    the_loop().immediates.change(|Immediates { queue, unreferenced }| {
        if referenced || !queue.contains_key(&id) { unreferenced.remove(&id) } else { unreferenced.insert(id) }
    });
}

pub fn is_waiting() -> bool {
    the_loop().immediates.read(|immediates| !immediates.queue.is_empty())
}

/// Node sets an immediate of its own after an uncaught exception, for the ticks that are left.
pub fn is_referenced() -> bool {
    the_loop().is_drain_cut_short.get()
        || the_loop().immediates.read(|immediates| immediates.queue.len() > immediates.unreferenced.len())
}

/// Those that are set meanwhile wait for the next turn.
pub fn run() {
    let _phase = Span::of(Activity::Phase(Phase::Check));
    callbacks::resume_after_a_throw();
    let horizon = Id::next();
    let oldest = || the_loop().immediates.read(|immediates| immediates.queue.keys().next().copied());
    while let Some(callback) = oldest().filter(|id| *id < horizon).and_then(take) {
        callback.run(!crate::script().node10);
    }
    callbacks::drain_queues();
}
