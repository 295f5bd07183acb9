//! Runs the frontier's trials on every core, and groups them by outcome.

use super::explanation;
use super::frontier::{Frontier, Trial};
use super::report::{Outcome, Report, Stop};
use super::runner::{Run, Runner, Seen};
use super::simplify::simplify;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use tabscope_protocol::schedule::Schedule;

/// A run with more steps than this never goes idle, unless `--until` or `--for` will end it.
pub const STEPS: usize = 10_000;
const STEPS_WITH_AN_END: usize = 200_000;
/// Once a check has both held and failed, only a small search is still seen to its end.
const AFTER_BOTH_VERDICTS: Duration = Duration::from_secs(2);
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(3);

pub struct Budget {
    pub runs: usize,
    pub time: Duration,
    pub jobs: usize,
    pub prune: bool,
}

#[derive(Debug)]
pub struct NeverIdle(bool);

impl std::error::Error for NeverIdle {}

impl std::fmt::Display for NeverIdle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0 {
            true => write!(
                f,
                "it never goes idle, and has not reached its --until or --for after {STEPS_WITH_AN_END} tasks"
            ),
            false => write!(
                f,
                "it never goes idle (still busy after {STEPS} tasks); say where a run ends with --until EXPR or --for SECONDS"
            ),
        }
    }
}

pub struct Found {
    pub schedule: Schedule,
    pub run: Run,
    pub count: usize,
}

/// With `--check`, nothing else counts.
pub fn are_alike(first: &Seen, second: &Seen) -> bool {
    if first.check.is_some() { first.check == second.check } else { first == second }
}

struct Search {
    frontier: Frontier,
    found: Vec<Found>,
    runs: usize,
    under_way: usize,
    unexplored: Vec<String>,
    overlapping: Option<[String; 2]>,
    misfits: usize,
    deadline: Instant,
    failure: Option<anyhow::Error>,
    /// Set when the search was cut short.
    stop: Option<Stop>,
}

impl Search {
    fn record(&mut self, trial: Trial, run: Run) {
        self.runs += 1;
        // A long shot that holds back what a loop is waiting for shows no fault of the program.
        if trial.free_from.is_none() && (run.endless || run.misfit || run.unanswered.is_some()) {
            return;
        }
        self.misfits += usize::from(run.misfit);
        if !run.misfit && !run.endless {
            self.frontier.expand(&trial, &run);
        }
        self.overlapping = self.overlapping.take().or_else(|| explanation::overlapping_requests(&run));
        self.unexplored.extend(run.unanswered.clone());
        if run.misfit || run.unanswered.is_some() {
            return;
        }
        match self.found.iter_mut().find(|found| are_alike(&found.run.seen, &run.seen)) {
            Some(found) if trial.schedule.0.len() < found.schedule.0.len() => {
                *found = Found { schedule: trial.schedule, run, count: found.count + 1 }
            }
            Some(found) => found.count += 1,
            None => self.found.push(Found { schedule: trial.schedule, run, count: 1 }),
        }
        if self.has_both_verdicts() {
            self.deadline = self.deadline.min(Instant::now() + AFTER_BOTH_VERDICTS);
        }
    }

    fn has_both_verdicts(&self) -> bool {
        self.found.len() == 2 && self.found[0].run.seen.check.is_some()
    }
}

struct Shared<'a> {
    search: Mutex<Search>,
    change: Condvar,
    runner: &'a Runner,
    step_limit: usize,
}

impl Shared<'_> {
    fn run(&self, search: &mut MutexGuard<Search>, trial: Trial) {
        let natural_steps = search.found.first().map_or(0, |natural| natural.run.choices.len());
        let step_limit = if trial.free_from.is_some() { self.step_limit } else { 4 * natural_steps + 200 };
        let is_natural = trial.schedule.0.is_empty();
        match MutexGuard::unlocked(search, || self.runner.run(&trial.schedule, step_limit)) {
            Ok(Some(run)) if is_natural && run.endless => {
                search.failure = Some(NeverIdle(self.step_limit != STEPS).into())
            }
            Ok(Some(run)) => {
                if search.runs == 0 {
                    search.frontier.add_long_shots(&run);
                }
                search.record(trial, run);
            }
            Ok(None) => drop(search.stop.get_or_insert(Stop::Interrupted)),
            Err(error) => search.failure = Some(error),
        }
    }

    /// The first worker starts with the natural order.
    fn work(&self, mut first: Option<Trial>) {
        let mut search = self.search.lock();
        while search.stop.is_none() && search.failure.is_none() {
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
    fn oversee(&self, progress: &ProgressBar) {
        let mut search = self.search.lock();
        while search.under_way > 0 || (search.stop.is_none() && search.failure.is_none() && !search.frontier.is_empty())
        {
            progress.set_message(format!(
                "{} runs, {} outcomes; Ctrl-C shows what was found",
                search.runs,
                search.found.len()
            ));
            let deadline = search.deadline;
            if search.stop.is_none() && Instant::now() >= deadline {
                search.stop = Some(if search.has_both_verdicts() { Stop::Check } else { Stop::Timeout });
                MutexGuard::unlocked(&mut search, || self.runner.halt(true));
            }
            self.change.wait_until(&mut search, deadline.max(Instant::now() + Duration::from_millis(50)));
        }
    }
}

fn explain_all(runner: &Runner, found: Vec<Found>, jobs: usize) -> Vec<Outcome> {
    let deadline = Instant::now() + TIME_TO_EXPLAIN;
    let (left, explained) = (Mutex::new(found.into_iter().enumerate()), Mutex::new(BTreeMap::new()));
    let explain_the_rest = || {
        for (number, found) in std::iter::from_fn(|| left.lock().next()) {
            let outcome = Outcome::new(simplify(runner, found, deadline), runner.settings.language);
            explained.lock().insert(number, outcome);
        }
    };
    std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(explain_the_rest))));
    explained.into_inner().into_values().collect()
}

pub fn explore(runner: &Runner, budget: &Budget, shows_progress: bool) -> Result<Report> {
    let step_limit = if runner.plan.end.is_given() { STEPS_WITH_AN_END } else { STEPS };
    let (frontier, deadline) = (Frontier::new(budget.runs - 1, budget.prune), Instant::now() + budget.time);
    let search = Search {
        frontier,
        found: Vec::new(),
        runs: 0,
        under_way: 1,
        unexplored: Vec::new(),
        overlapping: None,
        misfits: 0,
        deadline,
        failure: None,
        stop: None,
    };
    let shared = &Shared { search: Mutex::new(search), change: Condvar::new(), runner, step_limit };
    let progress = ProgressBar::new_spinner();
    progress.set_draw_target(if shows_progress { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() });
    std::thread::scope(|scope| {
        for job in 0..budget.jobs {
            scope.spawn(move || shared.work((job == 0).then(Trial::natural)));
        }
        shared.oversee(&progress);
    });
    progress.finish_and_clear();
    runner.halt(false);
    let mut search = shared.search.lock();
    if let Some(failure) = search.failure.take() {
        return Err(failure);
    }
    let runs_before = runner.runs_started();
    let outcomes = explain_all(runner, std::mem::take(&mut search.found), budget.jobs);
    let stopped_by = search.stop.or(search.frontier.overflowed.then_some(Stop::Runs));
    Ok(Report {
        runs: search.runs,
        runs_to_explain: runner.runs_started() - runs_before,
        exhausted: stopped_by.is_none() && search.unexplored.is_empty() && search.misfits == 0,
        outcomes,
        stopped_by,
        unexplored: search.unexplored.len(),
        unrepeatable: search.misfits,
        overlapping: search.overlapping.take(),
        first_unexplored: search.unexplored.first().cloned(),
        is_node: runner.is_node(),
    })
}
