//! Runs a search's trials on every core, and keeps its time.

use crate::frontier::{Purpose, Trial};
use crate::report::Stop;
use crate::run::{Limits, Program};
use crate::search::{Failure, Progress, Search};
use parking_lot::{Condvar, Mutex, MutexGuard};

/// A run with more steps than this never goes idle, unless something else will end it.
const STEPS: usize = 10_000;
const STEPS_WITH_AN_END: usize = 200_000;

struct Shared<'a> {
    search: Mutex<Search<'a>>,
    change: Condvar,
    program: &'a dyn Program,
}

impl Shared<'_> {
    fn run(&self, search: &mut MutexGuard<Search>, trial: Trial) {
        let steps = match search.found.first().filter(|_| trial.purpose == Purpose::Guess) {
            Some(natural) => Limits::near(&natural.run).steps,
            None if self.program.has_an_end() => STEPS_WITH_AN_END,
            None => STEPS,
        };
        let limits = Limits { steps, is_first: search.runs == 0 };
        match MutexGuard::unlocked(search, || self.program.run(&trial.course, limits)) {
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
            match first.take().or_else(|| search.next_trial()) {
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
        while search.under_way > 0 || (search.goes_on() && search.has_trials()) {
            progress(search.runs, search.found.len());
            if search.stop.is_none() && search.deadline.has_passed() && !search.start_overtime() {
                search.stop = Some(if search.has_both_verdicts() { Stop::Check } else { Stop::Timeout });
                MutexGuard::unlocked(&mut search, || self.program.halt(true));
            } else if search.stop.is_some() {
                self.change.wait(&mut search);
            } else {
                let left = search.deadline.left();
                self.change.wait_for(&mut search, left);
            }
        }
    }
}

pub fn run_all<'a>(search: Search<'a>, program: &'a dyn Program, progress: Progress) -> Search<'a> {
    let jobs = search.budget.jobs;
    let shared = Shared { search: Mutex::new(search), change: Condvar::new(), program };
    std::thread::scope(|scope| {
        for job in 0..jobs {
            let shared = &shared;
            scope.spawn(move || shared.work((job == 0).then(Trial::natural)));
        }
        shared.oversee(progress);
    });
    program.halt(false);
    shared.search.into_inner()
}
