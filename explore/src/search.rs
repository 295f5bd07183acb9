//! Runs the frontier's trials on every core, and groups them by outcome.

use crate::frontier::{Frontier, Trial};
use crate::lateness::Lateness;
use crate::omissions;
use crate::report::{Outcome, Report, Stop};
use crate::run::{Limits, Program, Run};
use crate::simplify::simplify;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tabscope_protocol::left_out::{Effect, LeftOut, LeftOutKind};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Schedule;
use tabscope_words::Phrase;

/// A run with more steps than this never goes idle, unless something else will end it.
const STEPS: usize = 10_000;
const STEPS_WITH_AN_END: usize = 200_000;
/// Once a check has both held and failed, only a small search is still seen to its end.
const AFTER_BOTH_VERDICTS: Duration = Duration::from_secs(2);
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(3);

pub struct Budget {
    pub runs: usize,
    pub time: Duration,
    /// Stop once every order that delays at most so many events has been tried.
    pub depth: Option<usize>,
    /// How late any one event may be.
    pub max_delay: Duration,
    pub jobs: usize,
    pub prune: bool,
    /// What the user accepts being left out.
    pub ignored: Vec<LeftOutKind>,
}

pub enum Failure {
    /// In its natural order it was still busy after so many tasks.
    NeverIdle(usize),
    CannotRun(Phrase),
}

/// Is told the numbers of runs and of outcomes.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

pub struct Found {
    pub schedule: Schedule,
    pub run: Run,
    pub count: usize,
}

struct Search {
    frontier: Frontier,
    max_delay: Duration,
    found: Vec<Found>,
    runs: usize,
    under_way: usize,
    deepest: usize,
    left_out: BTreeSet<LeftOut>,
    unexplored: usize,
    unrepeatable: usize,
    deadline: Deadline,
    failure: Option<Failure>,
    /// Set when the search was cut short.
    stop: Option<Stop>,
}

impl Search {
    fn record(&mut self, trial: Trial, run: Run) {
        let is_first = self.runs == 0;
        self.runs += 1;
        if trial.free_from.is_none() {
            let in_time = Lateness::new(self.max_delay).steps_in_time(&run);
            if in_time.len() < run.choices.len() {
                return self.frontier.shorten_probe(&trial, in_time);
            }
            // A probe that holds back what a loop is waiting for shows no fault of the program.
            if run.endless || run.mismatch || run.unanswered.is_some() {
                return;
            }
        }
        self.deepest = self.deepest.max(trial.depth);
        if is_first {
            self.frontier.add_probes(&run);
        }
        if !run.mismatch && !run.endless {
            self.frontier.expand(&trial, &run, Lateness::new(self.max_delay));
        }
        self.note_omissions(&run);
        if let Some(effect) = run.effect.clone().filter(|_| !is_first || self.frontier.has_trials()) {
            self.stop_for(effect, &trial);
        }
        if is_first || run.counts() {
            self.add_outcome(trial.schedule, run);
        }
        if self.has_both_verdicts() {
            self.deadline = self.deadline.min(Deadline::after(AFTER_BOTH_VERDICTS));
        }
    }

    fn note_omissions(&mut self, run: &Run) {
        let is_unrepeatable = run.mismatch && run.effect.is_none();
        self.unrepeatable += usize::from(is_unrepeatable);
        self.unexplored += usize::from(run.unanswered.is_some());
        self.left_out.extend(run.left_out.iter().cloned().chain(run.unanswered.clone().map(LeftOut::Unexplored)));
        self.left_out.extend(is_unrepeatable.then_some(LeftOut::Unrepeatable));
    }

    fn stop_for(&mut self, effect: Effect, trial: &Trial) {
        self.left_out.insert(LeftOut::Effect(effect));
        self.frontier.drop_at(trial.depth.max(1));
        self.stop.get_or_insert(Stop::Effect);
    }

    fn add_outcome(&mut self, schedule: Schedule, run: Run) {
        match self.found.iter_mut().find(|found| found.run.seen.is_like(&run.seen)) {
            Some(found) if schedule.0.len() < found.schedule.0.len() => {
                *found = Found { schedule, run, count: found.count + 1 }
            }
            Some(found) => found.count += 1,
            None => self.found.push(Found { schedule, run, count: 1 }),
        }
    }

    fn has_both_verdicts(&self) -> bool {
        self.found.len() == 2 && self.found[0].run.seen.check.is_some()
    }

    fn goes_on(&self) -> bool {
        self.stop.is_none() && self.failure.is_none()
    }
}

struct Shared<'a> {
    search: Mutex<Search>,
    change: Condvar,
    program: &'a dyn Program,
}

impl Shared<'_> {
    fn run(&self, search: &mut MutexGuard<Search>, trial: Trial) {
        let steps = match search.found.first().filter(|_| trial.free_from.is_none()) {
            Some(natural) => Limits::near(&natural.run).steps,
            None if self.program.has_an_end() => STEPS_WITH_AN_END,
            None => STEPS,
        };
        let limits = Limits { steps, is_first: search.runs == 0 };
        match MutexGuard::unlocked(search, || self.program.run(&trial.schedule, limits)) {
            Ok(Some(run)) if trial.depth == 0 && run.endless => search.failure = Some(Failure::NeverIdle(steps)),
            Ok(Some(run)) => search.record(trial, run),
            Ok(None) => {
                search.frontier.drop_at(trial.depth);
                search.stop.get_or_insert(Stop::Interrupted);
            }
            Err(error) => search.failure = Some(Failure::CannotRun(error)),
        }
    }

    /// The first worker starts with the natural order, which counts as under way from the start.
    fn work(&self, mut first: Option<Trial>) {
        let mut search = self.search.lock();
        while first.is_some() || search.goes_on() {
            let is_counted = first.is_some();
            match first.take().or_else(|| search.frontier.take()) {
                Some(trial) => {
                    search.under_way += usize::from(!is_counted);
                    self.run(&mut search, trial);
                    search.under_way -= 1;
                    self.change.notify_all();
                }
                None if search.under_way == 0 => return,
                None => self.change.wait(&mut search),
            }
        }
    }

    /// Shows progress, and keeps the time.
    fn oversee(&self, progress: Progress) {
        let mut search = self.search.lock();
        while search.under_way > 0 || (search.goes_on() && search.frontier.has_trials()) {
            progress(search.runs, search.found.len());
            let deadline = search.deadline;
            if search.stop.is_none() && deadline.has_passed() {
                search.stop = Some(if search.has_both_verdicts() { Stop::Check } else { Stop::Timeout });
                MutexGuard::unlocked(&mut search, || self.program.halt(true));
            } else if search.stop.is_some() {
                self.change.wait(&mut search);
            } else {
                self.change.wait_for(&mut search, deadline.left());
            }
        }
    }
}

/// Runs the natural order again, before any difference is blamed on order.
fn differs_from_itself(program: &dyn Program, natural: &Run) -> bool {
    let again = program.run(&Schedule::default(), Limits::near(natural)).ok().flatten();
    again.is_some_and(|again| again.counts() && !again.seen.is_like(&natural.seen))
}

/// Also gives the number of runs that it took.
fn explain_all(program: &dyn Program, found: Vec<Found>, budget: &Budget, time: Duration) -> (Vec<Outcome>, usize) {
    let deadline = Deadline::after(time);
    let (left, explained) = (Mutex::new(found.into_iter().enumerate()), Mutex::new(BTreeMap::new()));
    let explain_the_rest = || {
        for (number, found) in std::iter::from_fn(|| left.lock().next()) {
            let (found, runs) = simplify(program, found, deadline, budget.max_delay);
            explained.lock().insert(number, (Outcome::new(found), runs));
        }
    };
    std::thread::scope(|scope| (0..budget.jobs).for_each(|_| drop(scope.spawn(explain_the_rest))));
    let (outcomes, runs): (Vec<_>, Vec<usize>) = explained.into_inner().into_values().unzip();
    (outcomes, runs.into_iter().sum())
}

pub fn explore(program: &dyn Program, budget: &Budget, progress: Progress) -> Result<Report, Failure> {
    let search = Search {
        frontier: Frontier::new(budget.runs - 1, budget.depth, budget.prune),
        max_delay: budget.max_delay,
        found: Vec::new(),
        runs: 0,
        under_way: 1,
        deepest: 0,
        left_out: BTreeSet::new(),
        unexplored: 0,
        unrepeatable: 0,
        deadline: Deadline::after(budget.time),
        failure: None,
        stop: None,
    };
    let shared = Shared { search: Mutex::new(search), change: Condvar::new(), program };
    std::thread::scope(|scope| {
        for job in 0..budget.jobs {
            let shared = &shared;
            scope.spawn(move || shared.work((job == 0).then(Trial::natural)));
        }
        shared.oversee(progress);
    });
    program.halt(false);

    let mut search = shared.search.into_inner();
    if let Some(failure) = search.failure.take() {
        return Err(failure);
    }
    let (wanted, untried) = (budget.depth.unwrap_or(1), search.frontier.least_untried_depth());
    let is_deep_enough = untried.is_none_or(|untried| untried > wanted);
    let out_of_trials = if budget.depth.is_some() && is_deep_enough { Stop::Depth } else { Stop::Runs };
    let time = if search.stop == Some(Stop::Effect) { Duration::ZERO } else { TIME_TO_EXPLAIN };
    let checks_natural = search.found.len() > 1 && !time.is_zero();
    if checks_natural && differs_from_itself(program, &search.found[0].run) {
        search.left_out.insert(LeftOut::Unsteady);
    }
    let (outcomes, runs_to_explain) = explain_all(program, search.found, budget, time);
    let left_out = omissions::worth_telling(search.left_out, &budget.ignored);
    Ok(Report {
        runs: search.runs,
        runs_to_explain: runs_to_explain + usize::from(checks_natural),
        exhausted: untried.is_none() && left_out.is_empty(),
        depth: untried.map_or(search.deepest.max(wanted), |untried| untried.saturating_sub(1)),
        is_deep_enough,
        outcomes,
        stopped_by: untried.map(|_| search.stop.unwrap_or(out_of_trials)),
        left_out,
        unexplored: search.unexplored,
        unrepeatable: search.unrepeatable,
    })
}
