//! Everything that is due to run on virtual time, and the orders in which it may.
//! docs/explore.md states these rules in words.

use super::MILLISECOND;
use crate::event_loop::Wait;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use tabscope_protocol::Id;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::trace::Source;

pub const FRAME_INTERVAL: u64 = 16_666_667;
/// How much time may pass inside a task without its seeing it.
const SLACK: u64 = MILLISECOND;

/// Tasks of one agent in one lane keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Source(Source),
    /// One port, socket or request.
    Of(Id),
    /// A pool with that many threads: any of its oldest jobs can finish next.
    Pool(usize),
}

impl Lane {
    pub fn of(source: Source) -> Lane {
        Lane::Source(source)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: Id,
    pub agent: Name,
    pub wait: Wait,
    pub lane: Lane,
    pub planned: u64,
    pub due: u64,
    /// How often its agent had waited when it was planned. Any amount of time can pass in a wait.
    epoch: u32,
    /// Its agent's `leeway` when it was planned.
    leeway: u64,
}

impl Entry {
    fn is_outside(&self) -> bool {
        matches!(self.wait, Wait::Outside | Wait::Unhurried)
    }

    fn is_idle(&self) -> bool {
        self.wait == Wait::Nothing && self.lane == Lane::Source(Source::Idle)
    }

    /// The earliest and the latest time at which it can become ready, if the clock decides that.
    fn window(&self) -> Option<(u64, u64)> {
        match self.wait {
            Wait::Nothing | Wait::Timer => Some((self.due, self.due)),
            Wait::Frame(earliest) => Some((earliest, self.planned + FRAME_INTERVAL)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Progress {
    epoch: u32,
    /// How much later its frames could have fallen than they did, in all.
    leeway: u64,
    /// The clock when the agent last finished a task.
    time: u64,
}

#[derive(Default)]
pub struct Agenda {
    entries: FxHashMap<Id, Entry>,
    timeline: BTreeSet<(u64, Id)>,
    outside: BTreeSet<Id>,
    idle: BTreeSet<Id>,
    progress: FxHashMap<Name, Progress>,
}

impl Agenda {
    pub fn add(&mut self, id: Id, agent: Name, wait: Wait, lane: Lane, [planned, due]: [u64; 2]) {
        let Progress { epoch, leeway, .. } = *self.progress.entry(agent).or_default();
        self.insert(Entry { id, agent, wait, lane, planned, due, epoch, leeway });
    }

    fn insert(&mut self, entry: Entry) {
        if entry.is_outside() {
            self.outside.insert(entry.id);
        } else if entry.is_idle() {
            self.idle.insert(entry.id);
        } else {
            self.timeline.insert((entry.due, entry.id));
        }
        self.entries.insert(entry.id, entry);
    }

    pub fn remove(&mut self, id: Id) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        let _ = self.timeline.remove(&(entry.due, id)) || self.outside.remove(&id) || self.idle.remove(&id);
        Some(entry)
    }

    pub fn note_task_end(&mut self, agent: Name, now: u64) {
        self.progress.entry(agent).or_default().time = now;
    }

    /// The order when nothing steers: what is due, then what is under way outside, and only then
    /// a jump of the clock. Something outside that has waited a millisecond goes first, so that
    /// an endless chain of tasks cannot starve it.
    pub fn in_natural_order(&self, now: u64) -> impl Iterator<Item = &Entry> {
        let outside = || self.outside.iter().map(|id| &self.entries[id]);
        let has_waited = move |entry: &&Entry| entry.planned + MILLISECOND <= now;
        let present = (now, Id(u64::MAX));
        outside()
            .take_while(has_waited)
            .chain(self.timeline.range(..present).map(|(_, id)| &self.entries[id]))
            .chain(self.idle.iter().map(|id| &self.entries[id]))
            .chain(outside().skip_while(has_waited))
            .chain(self.timeline.range(present..).map(|(_, id)| &self.entries[id]))
    }

    pub fn may_run_next(&self, entry: &Entry) -> bool {
        let others = || self.entries.values().filter(|other| other.agent == entry.agent && other.id != entry.id);
        if entry.wait != Wait::Timer {
            let width = if let Lane::Pool(threads) = entry.lane { threads } else { 1 };
            if others().filter(|other| other.lane == entry.lane && other.id < entry.id).take(width).count() == width {
                return false;
            }
        }
        let mut timed = self.timeline.iter().map(|(_, id)| id).chain(&self.idle).map(|id| &self.entries[id]);
        !timed.any(|other| other.agent == entry.agent && other.id != entry.id && self.must_precede(other, entry))
    }

    fn must_precede(&self, first: &Entry, second: &Entry) -> bool {
        let (Some((_, latest)), Some((earliest, _))) = (first.window(), second.window()) else { return false };
        if second.is_idle() && !first.is_idle() {
            return first.wait == Wait::Nothing || latest <= self.progress[&first.agent].time;
        }
        if first.is_idle() && !second.is_idle() && super::is_steered_since_version_2() {
            // A browser need not start an idle period, however long it has nothing to do.
            return false;
        }
        let both_timers = first.wait == Wait::Timer && second.wait == Wait::Timer;
        if both_timers && first.id < second.id && first.due <= second.due {
            return true;
        }
        if first.epoch > second.epoch {
            // The wait in between may have been long enough for `second` to come due.
            return false;
        }
        // Among tasks that are all ready, the loop may pick any queue; but timers share one.
        let ready_by = if both_timers { latest } else { latest.max(self.progress[&first.agent].time) };
        earliest > ready_by + SLACK + first.leeway.saturating_sub(second.leeway)
    }

    /// Takes out the entry that runs next.
    pub fn run(&mut self, id: Id) -> Option<Entry> {
        let entry = self.remove(id)?;
        let waited = match entry.wait {
            Wait::Outside | Wait::Unhurried | Wait::Message => true,
            Wait::Timer => entry.due > entry.planned + SLACK,
            _ => false,
        };
        let progress = self.progress.entry(entry.agent).or_default();
        progress.epoch += u32::from(waited);
        if matches!(entry.wait, Wait::Frame(_)) && super::is_steered_since_version_2() {
            progress.leeway += (entry.planned + FRAME_INTERVAL).saturating_sub(entry.due.max(progress.time));
        }
        if entry.wait == Wait::Timer {
            self.postpone_overtaken(&entry);
        }
        Some(entry)
    }

    /// A timer can only have overtaken others if they were set later than they seemed to be.
    fn postpone_overtaken(&mut self, timer: &Entry) {
        let is_rival = |other: &&Entry| other.wait == Wait::Timer && other.agent == timer.agent;
        let mut earlier = self.timeline.range(..(timer.due, timer.id)).map(|(_, id)| &self.entries[id]);
        let Some(lateness) = earlier.find(is_rival).map(|overtaken| timer.due - overtaken.due) else { return };
        let is_late = |other: &&Entry| other.id > timer.id && (other.epoch > timer.epoch || other.due < timer.due);
        let late: Vec<Entry> = self.entries.values().filter(is_rival).filter(is_late).copied().collect();
        for entry in late {
            self.remove(entry.id);
            self.insert(Entry { planned: entry.planned + lateness, due: entry.due + lateness, ..entry });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn allowed(agenda: &Agenda, now: u64) -> Vec<Entry> {
        agenda.in_natural_order(now).filter(|entry| agenda.may_run_next(entry)).copied().collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        /// Whatever is picked, the run ends, the natural choice is allowed, lanes keep their
        /// order, and a timer never overtakes an older one with no longer a delay.
        #[test]
        fn every_allowed_order_keeps_the_guarantees(
            plans in prop::collection::vec((0..3usize, 0..30u64, 0..3usize), 1..20),
            picks in prop::collection::vec(0..8usize, 20),
        ) {
            let (mut agenda, mut now, mut ran) = (Agenda::default(), 0, Vec::new());
            let mut unplanned = plans.iter().zip(1..).peekable();
            for pick in picks {
                for ((kind, delay, pause), id) in unplanned.by_ref() {
                    let wait = [Wait::Nothing, Wait::Timer, Wait::Outside][*kind];
                    let due = now + if wait == Wait::Timer { delay * MILLISECOND } else { 0 };
                    let lane = [Lane::Source(Source::Parser), Lane::Source(Source::Timer), Lane::Of(Id(id))][*kind];
                    agenda.add(Id(id), Name(0), wait, lane, [now, due]);
                    if *pause == 0 {
                        break;
                    }
                }
                agenda.note_task_end(Name(0), now);
                let options = allowed(&agenda, now);
                prop_assert_eq!(options.first().map(|entry| entry.id), agenda.in_natural_order(now).next().map(|entry| entry.id));
                let Some(next) = options.get(pick % options.len().max(1)) else { break };
                now = now.max(next.due) + 10_000;
                ran.push(agenda.run(next.id).unwrap().id.0 as usize - 1);
            }
            prop_assert!(unplanned.peek().is_none() && ran.len() == plans.len());
            for (position, &first) in ran.iter().enumerate() {
                for &older in ran[position..].iter().filter(|later| **later < first) {
                    let ((kind, delay, _), (older_kind, older_delay, _)) = (plans[first], plans[older]);
                    prop_assert!(kind != older_kind || kind == 2 || (kind == 1 && delay < older_delay));
                }
            }
        }
    }
}
