//! The order of events while a test drives the pages. docs/flaky-tests.md states these rules in words.
//!
//! The test runs on real time, outside the scheduler. Each of its actions is an event, and the calls that make up an
//! action are not: they get through whenever the pages have done all that is due. The clock moves on only while the
//! test is seen to wait, and then no faster than real time.

use crate::MILLISECOND;
use std::sync::Arc;
use tabscope_protocol::Id;
use tabscope_protocol::schedule::{Enabled, Event, Name, Rank, Role};

/// What a test takes from one action to the next, in the natural order.
const THINKING: u64 = 20 * MILLISECOND;
/// After a change in the page, a test gets at least this long to notice it.
const SHORTEST_POLL: u64 = 120 * MILLISECOND;
/// How many tasks may pass a call that waits. A page that never comes to rest must not starve its test.
const TASKS_BEFORE_A_CALL: usize = 200;
const TASKS_BEFORE_AN_ACTION: usize = 5000;

/// What the test has been seen to do.
#[derive(Clone, Copy)]
pub struct Waiting {
    /// Real nanoseconds since the last look.
    pub elapsed: u64,
    /// False if it sleeps, or waits for something other than the browser.
    pub is_in_a_call: bool,
    /// No request has been open for so long that the test may soon take the pages for finished.
    pub seems_idle: bool,
}

struct Action {
    enabled: Enabled,
    /// It is not held beyond this time.
    latest: u64,
}

#[derive(Default)]
pub struct Driver {
    action: Option<Action>,
    /// True only for the one decision that follows a look at the test.
    is_seen_waiting: bool,
    is_in_a_call: bool,
    seems_idle: bool,
    /// How far the clock may go.
    horizon: u64,
    /// Real time since the test last made progress, and how much of it may pass before events are released.
    waited: u64,
    patience: u64,
    /// Real time since the pages last ran an event.
    quiet: u64,
    passed: usize,
}

impl Driver {
    /// The test wants to act, and may be made so much later.
    pub fn offer(&mut self, event: Arc<Event>, now: u64, lateness: u64) {
        let due = (now + THINKING).max(if self.is_in_a_call { 0 } else { self.horizon });
        let enabled = Enabled {
            task: Id::NONE,
            agent: Name::default(),
            rank: Rank::Future(due),
            time: due,
            role: Role::Choice(event),
        };
        (self.action, self.passed) = (Some(Action { enabled, latest: due.saturating_add(lateness) }), 0);
    }

    pub(super) fn action(&self) -> Option<&Enabled> {
        self.action.as_ref().map(|action| &action.enabled)
    }

    /// The test has done something new. Events may now be held for that much more real time.
    pub fn note_progress(&mut self, now: u64, patience: u64) {
        (self.horizon, self.waited, self.quiet, self.patience) = (now, 0, 0, patience);
    }

    /// What is held is released, until the test next makes progress.
    pub fn lose_patience(&mut self) {
        self.patience = 0;
    }

    pub fn note_waiting(&mut self, Waiting { elapsed, is_in_a_call, seems_idle }: Waiting) {
        (self.is_seen_waiting, self.is_in_a_call, self.seems_idle) = (true, is_in_a_call, seems_idle);
        for time in [&mut self.horizon, &mut self.waited, &mut self.quiet] {
            *time += elapsed;
        }
    }

    pub(super) fn forget_last_look(&mut self) {
        self.is_seen_waiting = false;
    }

    /// Whether it is of no use to hold events any longer. A test polls less often the longer it has waited.
    fn can_only_wait(&self, expects_more: bool) -> bool {
        let has_polled = self.quiet >= (self.waited - self.quiet).max(SHORTEST_POLL);
        self.waited >= self.patience || self.seems_idle || (self.is_in_a_call && has_polled && !expects_more)
    }

    /// Which of `all` goes next, if any may yet. They are in the natural order, with the action among them.
    pub(super) fn pick(
        &mut self,
        all: &[&Enabled],
        now: &mut u64,
        is_held: impl Fn(&Event) -> bool,
        awaits_the_network: bool,
    ) -> Option<usize> {
        let is_held = |it: &&Enabled| matches!(&it.role, Role::Choice(event) if is_held(event));
        let free = all.iter().position(|it| it.role != Role::Call && !is_held(it));
        let free_until = |time: u64| free.filter(|place| all[*place].time <= time);
        let call = all.iter().position(|it| it.role == Role::Call);
        let action = self.action().and_then(|action| all.iter().position(|it| *it == action));
        let picked = match (call, &self.action) {
            (Some(_), _) => free_until(*now).filter(|_| self.passed < TASKS_BEFORE_A_CALL).or(call),
            // A slow server takes real time, so an action that is late for it must too.
            (_, Some(it)) if awaits_the_network && is_held(&&it.enabled) && self.horizon < it.latest => {
                free_until(self.horizon.max(*now))
            }
            (_, Some(it)) => free_until(it.latest).filter(|_| self.passed < TASKS_BEFORE_AN_ACTION).or(action),
            _ if free_until(*now).is_some() || !self.is_seen_waiting => free_until(*now),
            _ => {
                let expects_more = awaits_the_network || free_until(*now + self.patience).is_some();
                let is_late = |it: &&Enabled| is_held(it) && it.time <= self.horizon.max(*now);
                let released = all.iter().position(is_late).filter(|_| self.can_only_wait(expects_more));
                let picked = released.or(free_until(self.horizon));
                *now = if picked.is_none() { self.horizon.max(*now) } else { *now };
                picked
            }
        }?;
        self.passed = if Some(picked) == call || call.or(action).is_none() { 0 } else { self.passed + 1 };
        if Some(picked) == action {
            self.action = None;
            *now = all[picked].time.max(*now);
            self.horizon = *now;
        } else if matches!(all[picked].role, Role::Choice(_)) {
            self.quiet = 0;
        }
        Some(picked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabscope_protocol::label::Kind;

    fn timer(name: u32, time: u64) -> Enabled {
        let role = Role::Choice(Arc::new(Event::new(Name(name), Kind::Timeout.into(), None)));
        Enabled { task: Id(name.into()), agent: Name(0), rank: Rank::Future(time), time, role }
    }

    #[test]
    fn a_waiting_test_gets_every_event_neither_early_nor_past_its_patience() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (mut driver, mut now, mut real) = (Driver::default(), 0, 0);
            let (patience, held) = (random.u64(..1000) * MILLISECOND, random.u32(..8));
            let mut left: Vec<_> = (0..6).map(|name| timer(name, random.u64(1..2000) * MILLISECOND)).collect();
            left.sort_by_key(|it| it.time);
            driver.note_progress(now, patience);
            while !left.is_empty() {
                driver.forget_last_look();
                let all: Vec<_> = left.iter().collect();
                real += MILLISECOND;
                driver.note_waiting(Waiting {
                    elapsed: MILLISECOND,
                    is_in_a_call: random.bool(),
                    seems_idle: random.bool(),
                });
                if let Some(place) = driver.pick(&all, &mut now, |event| event.name.0 == held, false) {
                    let ran = left.remove(place);
                    let latest = if ran.task.0 == u64::from(held) { ran.time.max(patience) } else { ran.time };
                    assert!((ran.time..=latest + 6 * MILLISECOND).contains(&real));
                }
            }
        }
    }
}
