//! The loops of one process on virtual time: all that they expect to run, and which of it may go next.
//! docs/explore.md states these rules in words.

use super::priorities::{PRIORITISED, Priority, is_never_outranked, priority};
use super::task_queues::FRAME_LATENESS;
use crate::{FRAME_INTERVAL, MILLISECOND};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use tabscope_protocol::schedule::{Name, Rank};
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Id, RequestId};

/// How much time may pass inside a task without its seeing it.
const SLACK: u64 = MILLISECOND;

/// What a task waits for before it is ready.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// Nothing: it is queued at once.
    Nothing,
    /// Another agent or another tab sends it, or work in parallel does.
    Message,
    /// A response, a file or an input.
    Outside,
    /// As `Outside`, for something that may never come, so that virtual time does not wait.
    Indefinite,
    Timer,
    /// A frame in which page code runs. It could fall as early as the given time.
    Frame(u64),
    /// Its order cannot matter to the page, so it is never a choice.
    Housekeeping,
    /// A frame that only moves an endless animation on. On virtual time it never comes.
    Animation,
    /// The end of the run.
    End,
}

/// Tasks of one agent in one lane keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Source(Source),
    Request(RequestId),
    /// One port or handle, or a task that is alone in its lane.
    Of(Id),
    /// A pool with that many threads: any of its oldest jobs can finish next.
    Pool(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub id: Id,
    pub agent: Name,
    pub wait: Wait,
    pub lane: Lane,
    pub planned: u64,
    pub due: u64,
    /// Its agent's, when it was planned.
    progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Progress {
    /// How often the agent has waited. Any amount of time can pass in a wait.
    waits: u32,
    /// How much later its frames could have fallen than they did, in all.
    leeway: u64,
    /// The clock when it last finished a task.
    time: u64,
}

impl Lane {
    fn width(self) -> usize {
        if let Lane::Pool(threads) = self { threads } else { 1 }
    }
}

impl Entry {
    pub fn is_outside(&self) -> bool {
        matches!(self.wait, Wait::Outside | Wait::Indefinite)
    }

    /// Whether any amount of time could pass before it runs.
    pub fn is_after_a_wait(&self) -> bool {
        match self.wait {
            Wait::Outside | Wait::Indefinite | Wait::Message => true,
            Wait::Timer => self.due > self.planned + SLACK,
            _ => false,
        }
    }

    fn priority(&self) -> Priority {
        match self.lane {
            Lane::Source(source) if self.wait == Wait::Nothing => priority(source),
            _ => Priority::Normal,
        }
    }

    /// Whether it waits until the loop has no ordinary task to run.
    fn is_idle(&self) -> bool {
        self.priority() < Priority::Normal
    }

    /// The natural order: what is due, then what is under way outside, and only then a jump of the clock.
    pub fn rank(&self, now: u64) -> Rank {
        match self.is_outside() {
            true if self.planned + MILLISECOND <= now => Rank::Overdue,
            true => Rank::Outside,
            false if self.is_idle() => Rank::Idle,
            false if self.due <= now => Rank::Ready(self.due),
            false => Rank::Future(self.due),
        }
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

/// Some entries, sorted so that the first few in the natural order are found without a look at the rest.
#[derive(Default)]
struct Sorted {
    timeline: BTreeSet<(u64, Id)>,
    outside: BTreeSet<Id>,
    idle: BTreeSet<Id>,
}

impl Sorted {
    fn insert(&mut self, entry: &Entry) {
        match entry {
            _ if entry.is_outside() => self.outside.insert(entry.id),
            _ if entry.is_idle() => self.idle.insert(entry.id),
            _ => self.timeline.insert((entry.due, entry.id)),
        };
    }

    fn remove(&mut self, entry: &Entry) {
        _ = self.timeline.remove(&(entry.due, entry.id))
            || self.outside.remove(&entry.id)
            || self.idle.remove(&entry.id);
    }

    fn in_natural_order<'a>(&'a self, entries: &'a BTreeMap<Id, Entry>, now: u64) -> impl Iterator<Item = &'a Entry> {
        let outside = || self.outside.iter().map(|id| &entries[id]);
        let is_overdue = move |entry: &&Entry| entry.rank(now) == Rank::Overdue;
        outside()
            .take_while(is_overdue)
            .chain(self.timeline.range(..(now, Id::MAX)).map(|(_, id)| &entries[id]))
            .chain(self.idle.iter().map(|id| &entries[id]))
            .chain(outside().skip_while(is_overdue))
            .chain(self.timeline.range((now, Id::MAX)..).map(|(_, id)| &entries[id]))
    }
}

/// Of one agent.
#[derive(Default)]
struct Timers {
    by_deadline: BTreeSet<(u64, Id)>,
    by_age: BTreeSet<Id>,
}

#[derive(Default)]
pub struct Agenda {
    entries: BTreeMap<Id, Entry>,
    all: Sorted,
    /// Timers are in no lane.
    lanes: FxHashMap<(Name, Lane), BTreeSet<Id>>,
    lane_heads: Sorted,
    timers: FxHashMap<Name, Timers>,
    progress: FxHashMap<Name, Progress>,
}

impl Agenda {
    pub fn add(&mut self, id: Id, agent: Name, wait: Wait, lane: Lane, [planned, due]: [u64; 2]) {
        let progress = *self.progress.entry(agent).or_default();
        if wait != Wait::Animation {
            self.insert(Entry { id, agent, wait, lane, planned, due, progress });
        }
    }

    fn insert(&mut self, entry: Entry) {
        self.entries.insert(entry.id, entry);
        self.all.insert(&entry);
        if entry.wait == Wait::Timer {
            let timers = self.timers.entry(entry.agent).or_default();
            timers.by_deadline.insert((entry.due, entry.id));
            timers.by_age.insert(entry.id);
            return;
        }
        let lane = self.lanes.entry((entry.agent, entry.lane)).or_default();
        lane.insert(entry.id);
        self.lane_heads.insert(&entry);
        if let Some(behind) = lane.iter().nth(entry.lane.width()) {
            self.lane_heads.remove(&self.entries[&entry.id.max(*behind)]);
            self.lane_heads.remove(&self.entries[behind]);
        }
    }

    pub fn remove(&mut self, id: Id) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        self.all.remove(&entry);
        self.lane_heads.remove(&entry);
        if let Some(timers) = self.timers.get_mut(&entry.agent) {
            timers.by_deadline.remove(&(entry.due, id));
            timers.by_age.remove(&id);
        }
        if let Some(lane) = self.lanes.get_mut(&(entry.agent, entry.lane)) {
            lane.remove(&id);
            match lane.iter().nth(entry.lane.width() - 1).or(lane.last()) {
                Some(head) => self.lane_heads.insert(&self.entries[head]),
                None => _ = self.lanes.remove(&(entry.agent, entry.lane)),
            }
        }
        Some(entry)
    }

    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.entries.get(&id)
    }

    pub fn planned_after(&self, horizon: Id) -> impl Iterator<Item = &Entry> {
        self.entries.range(horizon..).map(|(_, entry)| entry)
    }

    pub fn note_task_end(&mut self, agent: Name, now: u64) {
        self.progress.entry(agent).or_default().time = now;
    }

    pub fn in_natural_order(&self, now: u64) -> impl Iterator<Item = &Entry> {
        self.all.in_natural_order(&self.entries, now).filter(move |entry| !self.is_outranked(entry, now))
    }

    /// The first task of each of the agent's queues that has a priority of its own.
    fn prioritised(&self, agent: Name) -> impl Iterator<Item = &Entry> {
        let head = move |source: Source| self.lanes.get(&(agent, Lane::Source(source)))?.first();
        PRIORITISED.into_iter().filter_map(head).map(|id| &self.entries[id])
    }

    fn is_outranked(&self, entry: &Entry, now: u64) -> bool {
        let is_exempt = match (entry.wait, entry.lane) {
            (Wait::Housekeeping | Wait::End, _) => true,
            (Wait::Frame(_), _) => now > entry.due + FRAME_LATENESS,
            (_, Lane::Source(source)) => is_never_outranked(source),
            _ => false,
        };
        !is_exempt && self.prioritised(entry.agent).any(|other| other.priority() > entry.priority())
    }

    /// The first `limit` of the entries that may run next, among those that are `available`.
    pub fn enabled(&self, now: u64, limit: usize, available: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let is_enabled =
            |entry: &&Entry| available(entry) && !self.is_outranked(entry, now) && !self.is_preceded(entry, now);
        let heads = self.lane_heads.in_natural_order(&self.entries, now).filter(is_enabled).take(limit);
        let timers = self.timers.values().flat_map(|timers| self.first_timers(timers)).filter(is_enabled);
        let mut enabled: Vec<Entry> = heads.chain(timers).copied().collect();
        enabled.sort_by_key(|entry| (entry.rank(now), entry.id));
        enabled.truncate(limit);
        enabled
    }

    /// Leaves out the timers that the oldest or the earliest must precede, which is nearly all.
    fn first_timers<'a>(&'a self, timers: &'a Timers) -> impl Iterator<Item = &'a Entry> {
        let oldest = timers.by_age.first().map(|id| &self.entries[id]);
        let earliest = timers.by_deadline.first().map(|(_, id)| &self.entries[id]);
        let last = oldest.zip(earliest).map_or((0, Id::NONE), |(oldest, earliest)| {
            let is_comparable = earliest.progress.waits <= oldest.progress.waits;
            let leeway = earliest.progress.leeway.saturating_sub(oldest.progress.leeway);
            (oldest.due, oldest.id).min((if is_comparable { earliest.due + SLACK + leeway } else { u64::MAX }, Id::MAX))
        });
        timers.by_deadline.range(..=last).map(|(_, id)| &self.entries[id])
    }

    fn is_preceded(&self, entry: &Entry, now: u64) -> bool {
        let latest = if entry.is_idle() { now } else { entry.due };
        let on_timeline = self.all.timeline.range(..(latest, Id::MAX)).map(|(_, id)| &self.entries[id]);
        let mut earlier = on_timeline.chain(self.prioritised(entry.agent).filter(|_| !entry.is_idle()));
        entry.window().is_some() && earlier.any(|other| self.must_precede(other, entry))
    }

    fn must_precede(&self, first: &Entry, second: &Entry) -> bool {
        let (Some((_, latest)), Some((earliest, _))) = (first.window(), second.window()) else { return false };
        // A browser need not start an idle period, however long it has nothing to do.
        if first.agent != second.agent || first.id == second.id || first.priority() == Priority::Idle {
            return false;
        }
        let last_task_end = self.progress[&first.agent].time;
        if second.is_idle() {
            return first.wait == Wait::Nothing || latest <= last_task_end;
        }
        let both_timers = first.wait == Wait::Timer && second.wait == Wait::Timer;
        if both_timers && first.id < second.id && first.due <= second.due {
            return true;
        }
        if first.progress.waits > second.progress.waits {
            // The wait in between may have been long enough for `second` to come due.
            return false;
        }
        // Among tasks that are all ready, the loop may pick any queue; but timers share one.
        let ready_by = if both_timers { latest } else { latest.max(last_task_end) };
        earliest > ready_by + SLACK + first.progress.leeway.saturating_sub(second.progress.leeway)
    }

    /// Takes out the entry that runs next.
    pub fn run(&mut self, id: Id) -> Option<Entry> {
        let entry = self.remove(id)?;
        let progress = self.progress.entry(entry.agent).or_default();
        progress.waits += u32::from(entry.is_after_a_wait());
        if matches!(entry.wait, Wait::Frame(_)) {
            progress.leeway += (entry.planned + FRAME_INTERVAL).saturating_sub(entry.due.max(progress.time));
        }
        if entry.wait == Wait::Timer {
            self.postpone_overtaken(&entry);
        }
        Some(entry)
    }

    /// A timer can only have overtaken others if they were set later than they seemed to be.
    fn postpone_overtaken(&mut self, timer: &Entry) {
        let timers = &self.timers[&timer.agent];
        let Some((overtaken, _)) = timers.by_deadline.range(..(timer.due, timer.id)).next() else { return };
        let lateness = timer.due - overtaken;
        let is_late = |other: &Entry| other.progress.waits > timer.progress.waits || other.due < timer.due;
        let late: Vec<Entry> = timers.by_age.range(timer.id..).map(|id| self.entries[id]).filter(is_late).collect();
        late.iter().for_each(|entry| self.postpone(entry.id, lateness));
    }

    pub fn postpone(&mut self, id: Id, by: u64) {
        if let Some(entry) = self.remove(id) {
            self.insert(Entry { planned: entry.planned + by, due: entry.due + by, ..entry });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The rules, with no index to speed them up.
    fn by_definition(agenda: &Agenda, now: u64) -> Vec<Entry> {
        let all = || agenda.entries.values();
        let ahead = |entry: &Entry| all().filter(|other| other.lane == entry.lane && other.id < entry.id).count();
        let is_enabled = |entry: &&Entry| {
            (entry.wait == Wait::Timer || ahead(entry) < entry.lane.width())
                && !all().any(|other| agenda.must_precede(other, entry))
        };
        agenda.in_natural_order(now).filter(is_enabled).copied().collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        /// Whatever is picked, the run ends, the natural choice is enabled, lanes keep their
        /// order, and a timer never overtakes an older one with no longer a delay.
        #[test]
        fn every_enabled_order_keeps_the_guarantees(
            plans in prop::collection::vec((0..6usize, 0..30u64, 0..3usize), 1..20),
            picks in prop::collection::vec(0..8usize, 20),
        ) {
            let (mut agenda, mut now, mut ran) = (Agenda::default(), 0, Vec::new());
            let mut unplanned = plans.iter().zip(1..).peekable();
            for pick in picks {
                for ((kind, delay, pause), id) in unplanned.by_ref() {
                    let (wait, lane, due) = match kind {
                        0 => (Wait::Nothing, Lane::Source(Source::Parser), now),
                        1 => (Wait::Timer, Lane::Of(Id(id)), now + delay * MILLISECOND),
                        2 => (Wait::Nothing, Lane::Source(Source::Idle), now),
                        3 => (Wait::Outside, Lane::Of(Id(id)), now),
                        4 => (Wait::Outside, Lane::Pool(2), now),
                        _ => (Wait::Frame(now), Lane::Of(Id(id)), now + MILLISECOND),
                    };
                    agenda.add(Id(id), Name(0), wait, lane, [now, due]);
                    if *pause == 0 {
                        break;
                    }
                }
                agenda.note_task_end(Name(0), now);
                let options = agenda.enabled(now, usize::MAX, |_| true);
                prop_assert_eq!(&options, &by_definition(&agenda, now));
                prop_assert_eq!(options.first(), agenda.in_natural_order(now).next());
                let Some(next) = options.get(pick % options.len().max(1)) else { break };
                now = now.max(next.due) + 10_000;
                ran.push(agenda.run(next.id).unwrap().id.0 as usize - 1);
            }
            prop_assert!(unplanned.peek().is_none() && ran.len() == plans.len());
            for (position, &first) in ran.iter().enumerate() {
                for &older in ran[position..].iter().filter(|later| **later < first) {
                    let ((kind, delay, _), (older_kind, older_delay, _)) = (plans[first], plans[older]);
                    prop_assert!(kind != older_kind || kind > 2 || (kind == 1 && delay < older_delay));
                }
            }
        }
    }
}
