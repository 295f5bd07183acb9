//! The orders of one test. Each event is first held for as long as it can be, which shows what can overtake it, and
//! then until each of those. The search ends at the first order that changes the verdict.

use super::record::{Ran, TestRun};
use std::collections::BTreeSet;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::schedule::{Delay, Name, Schedule};

/// How many runs may go into finding the shortest delay that changes the verdict.
const RUNS_TO_SHORTEN: usize = 3;

/// How often the search may start again from a run in which the events had other names.
const RESTARTS: usize = 2;

#[derive(Clone)]
pub(super) struct Trial {
    /// The last delay is the new one. A request that leaves late takes two.
    pub schedule: Schedule,
    depth: usize,
    /// Within a depth, the lowest goes first.
    rank: u8,
}

/// An order that changes the verdict.
pub(super) struct Found {
    pub trial: Trial,
    pub run: TestRun,
    /// The shorter holds that may do the same, by the event that would end each.
    shorter: Vec<Name>,
    tries: usize,
    /// A second run has changed the verdict too, so it was not the test's own chance.
    pub is_confirmed: bool,
}

pub struct TestSearch {
    pub title: String,
    wanted_depth: usize,
    pub(super) natural: TestRun,
    queue: Vec<Trial>,
    tried: Vec<Schedule>,
    restarts: usize,
    pub(super) found: Option<Found>,
    pub(super) runs: usize,
    pub(super) left_out: BTreeSet<LeftOut>,
}

impl Trial {
    pub fn delay(&self) -> Option<Delay> {
        self.schedule.0.last().copied()
    }

    fn then(&self, delays: &[Delay], rank: u8) -> Trial {
        Trial { schedule: Schedule([&self.schedule.0, delays].concat()), depth: self.depth + 1, rank }
    }

    fn only_until(&self, until: Name, rank: u8) -> Trial {
        let mut trial = Trial { rank, ..self.clone() };
        trial.schedule.0.last_mut().into_iter().for_each(|delay| delay.until = Some(until));
        trial
    }
}

/// The page's own requests and a slow test cause most flaky tests. A test waits for what the parser asks for.
fn rank(Ran { event, .. }: &Ran) -> u8 {
    match event.label.kind {
        Kind::Action => 0,
        _ if event.site.as_deref().is_some_and(|site| site.contains("/@vite/client")) => 3,
        Kind::Timeout | Kind::Interval => 2,
        Kind::Response if !event.site.as_deref().is_some_and(|site| site.contains("://")) => 2,
        _ => 0,
    }
}

/// The events that could end a hold sooner than this run's did.
fn shorter_holds(trial: &Trial, run: &TestRun) -> Vec<Name> {
    let Some(Delay { event, until }) = trial.delay() else { return Vec::new() };
    let overtakers = run.overtakers(event).into_iter().map(|ran| ran.event.name);
    overtakers.take_while(|name| Some(*name) != until).collect()
}

impl TestSearch {
    pub fn new(title: String, natural: TestRun, wanted_depth: usize) -> TestSearch {
        let left_out = natural.left_out.clone();
        let mut search = TestSearch {
            title,
            wanted_depth,
            natural: natural.clone(),
            queue: Vec::new(),
            tried: Vec::new(),
            restarts: 0,
            found: None,
            runs: 1,
            left_out,
        };
        search.start_from(&natural);
        search
    }

    /// `run` has held nothing.
    fn start_from(&mut self, run: &TestRun) {
        self.queue.retain(|trial| trial.depth > 1 || trial.delay().is_some_and(|delay| delay.until.is_some()));
        self.queue.retain(|trial| run.knows_all_of(&trial.schedule));
        self.add_longest_holds(&Trial { schedule: Schedule::default(), depth: 0, rank: 0 }, run);
        self.queue.retain(|trial| !self.tried.contains(&trial.schedule));
    }

    fn add_longest_holds(&mut self, parent: &Trial, run: &TestRun) {
        let hold = |event: Name| Delay { event, until: None };
        let is_new = |ran: &&Ran| parent.schedule.0.iter().all(|delay| delay.event != ran.event.name);
        let mut requests: Vec<_> = run.requests.iter().collect();
        for ran in run.ran.iter().filter(is_new).filter(|_| parent.depth < self.wanted_depth) {
            let (name, label) = (ran.event.name, &ran.event.label);
            if label.kind != Kind::Action || ran.has_rivals {
                self.queue.push(parent.then(&[hold(name)], rank(ran)));
            }
            let request =
                requests.iter().position(|it| label.kind == Kind::Response && it.label.detail == label.detail);
            if let Some(request) = request.map(|place| requests.remove(place)) {
                // Only one that changes the server is likely to matter, and its name then starts with its method.
                let rank = if label.detail.contains(' ') { 0 } else { 3 };
                self.queue.push(parent.then(&[hold(request.name), hold(name)], rank));
            }
        }
        self.queue.sort_by_key(|trial| (trial.depth, trial.rank));
    }

    fn next_trial(&self) -> Option<Trial> {
        match &self.found {
            None => self.queue.first().cloned(),
            Some(found) if !found.shorter.is_empty() && found.tries < RUNS_TO_SHORTEN => {
                Some(found.trial.only_until(found.shorter[(found.shorter.len() - 1) / 2], 0))
            }
            Some(found) => (!found.is_confirmed).then(|| found.trial.clone()),
        }
    }

    /// None once the search is over.
    pub fn next_schedule(&self) -> Option<Schedule> {
        self.next_trial().map(|trial| trial.schedule)
    }

    /// Takes the run of `next_schedule`.
    pub fn record(&mut self, run: TestRun) {
        let Some(trial) = self.next_trial() else { return };
        let differs = run.has_passed() != self.natural.has_passed();
        self.runs += 1;
        self.left_out.extend(run.left_out.iter().cloned());
        let Some(mut found) = self.found.take() else {
            self.queue.remove(0);
            return self.take_first_look(trial, run, differs);
        };
        if trial.schedule == found.trial.schedule && !differs {
            self.left_out.insert(LeftOut::Unrepeatable);
            return;
        }
        let middle = found.shorter.len().saturating_sub(1) / 2;
        found.tries += 1;
        if differs {
            found.shorter.truncate(middle);
            (found.trial, found.run, found.is_confirmed) = (trial, run, true);
        } else {
            found.shorter.drain(..=middle);
        }
        self.found = Some(found);
    }

    fn take_first_look(&mut self, trial: Trial, run: TestRun, differs: bool) {
        if !run.knows_all_of(&trial.schedule) {
            return self.note_stray(&trial, &run, differs);
        }
        self.tried.push(trial.schedule.clone());
        let mut shorter = shorter_holds(&trial, &run);
        let is_longest = trial.delay().is_some_and(|delay| delay.until.is_none());
        if differs {
            // A hold until the last of them is the one that has just been tried.
            shorter.truncate(if is_longest { shorter.len().saturating_sub(1) } else { 0 });
            self.found = Some(Found { trial, run, shorter, tries: 0, is_confirmed: false });
            return;
        }
        for until in shorter.into_iter().filter(|_| is_longest) {
            // Two responses that trade places are the likeliest of these.
            let is_response = run.find(until).is_some_and(|ran| ran.event.label.kind == Kind::Response);
            self.queue.push(trial.only_until(until, if is_response { trial.rank } else { trial.rank + 1 }));
        }
        self.add_longest_holds(&trial, &run);
    }

    /// The event to hold never came. A server that is cold in the first run, and so slow, gives events other causes.
    fn note_stray(&mut self, trial: &Trial, run: &TestRun, differs: bool) {
        if trial.depth == 1 && !differs && self.restarts < RESTARTS {
            self.restarts += 1;
            self.start_from(run);
        } else {
            self.left_out.insert(LeftOut::Unrepeatable);
        }
    }

    /// Whether the next run is to show that a change of the verdict comes from this test's own schedule.
    pub fn is_confirming(&self) -> bool {
        self.found.as_ref().is_some_and(|found| !found.is_confirmed)
    }

    /// Every order with at most so many delays has been tried.
    pub(super) fn depth(&self) -> usize {
        self.queue.first().map_or(self.wanted_depth, |trial| trial.depth - 1)
    }

    pub(super) fn is_deep_enough(&self) -> bool {
        self.queue.is_empty() && self.found.is_none()
    }

    pub fn is_flaky(&self) -> bool {
        self.found.as_ref().is_some_and(|found| found.is_confirmed)
    }
}
