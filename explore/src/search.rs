//! Spends a budget on the frontier's trials, and groups them by outcome.

use crate::explanation::obscurity;
use crate::frontier::{Frontier, Purpose, Trial};
use crate::omissions;
use crate::probes::Probes;
use crate::report::{Outcome, Report, Stop};
use crate::run::{Course, Limits, Program, Run};
use crate::simplify::simplify;
use crate::workers;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};
use tabscope_protocol::left_out::{Effect, LeftOut, LeftOutKind};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Schedule;
use tabscope_scheduler::policy::{Lateness, Priorities, Rule};
use tabscope_words::Phrase;

/// Once a check has both held and failed, only a small search is still seen to its end.
const AFTER_BOTH_VERDICTS: Duration = Duration::from_secs(2);
/// Each outcome is simplified for this long, or for as long as that many runs take.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(3);
const RUNS_TO_EXPLAIN: u32 = 12;
/// A response that is slower than the quickest by less than this is as quick.
const NOTICEABLE_LATENCY: Duration = Duration::from_millis(40);

pub struct Budget {
    pub runs: usize,
    pub time: Duration,
    /// A search that has found no race takes up to this much longer, if it can then finish the first depth.
    pub overtime: Duration,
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

pub(crate) struct Search<'a> {
    pub frontier: Frontier,
    probes: Probes,
    has_pages: bool,
    pub budget: &'a Budget,
    start: Instant,
    /// The run that follows the real times of the responses, until it is handed out.
    as_answered: Option<Trial>,
    /// Which of `found` that run gave.
    usual: usize,
    handed_out: usize,
    random_runs: u64,
    pub found: Vec<Found>,
    pub runs: usize,
    pub under_way: usize,
    deepest: usize,
    left_out: BTreeSet<LeftOut>,
    unexplored: usize,
    unrepeatable: usize,
    pub deadline: Deadline,
    is_in_overtime: bool,
    pub failure: Option<Failure>,
    /// Set when the search was cut short.
    pub stop: Option<Stop>,
}

impl Search<'_> {
    fn time_per_run(&self) -> Duration {
        self.start.elapsed() / self.runs.max(1) as u32
    }

    pub fn has_trials(&self) -> bool {
        let has_others = self.probes.has_trials() || self.as_answered.is_some() || self.wants_a_random_run();
        self.has_room() && (has_others || (self.frontier.has_trials() && self.takes_small_steps()))
    }

    /// False if all that is left to do is a first depth that the probes make.
    fn takes_small_steps(&self) -> bool {
        self.probes.still_needed().is_none() || !(self.is_in_overtime || self.budget.depth == Some(1))
    }

    /// How many trials the first depth is known to need still. None once it is over.
    fn left_of_first_depth(&self) -> Option<usize> {
        let by_small_steps = || self.frontier.level().filter(|(depth, _)| *depth <= 1).map(|(_, trials)| trials);
        self.probes.still_needed().or_else(by_small_steps).filter(|trials| *trials > 0)
    }

    /// The least depth of which some order has not been tried.
    fn least_untried_depth(&self) -> Option<usize> {
        let least = if self.probes.still_needed() == Some(0) { 2 } else { 0 };
        self.frontier.least_untried_depth().map(|depth| depth.max(least))
    }

    fn has_room(&self) -> bool {
        let is_worth_overtime = self.found.len() == 1 && self.left_of_first_depth().is_some();
        self.handed_out < self.budget.runs && (!self.is_in_overtime || is_worth_overtime)
    }

    /// Past the first depth, random runs get every other turn once the search cannot be exhausted, and all of them
    /// once its depth cannot be finished.
    fn wants_a_random_run(&self) -> bool {
        let (depth, trials) = self.frontier.level().unwrap_or((usize::MAX, 0));
        let (needed, left, dropped) =
            (self.time_per_run() * trials as u32, self.deadline.left(), self.frontier.dropped_depth());
        let is_out_of_reach = trials > self.budget.runs - self.handed_out || needed > 4 * left;
        let shares = (dropped.is_some() || needed > left) && self.handed_out.is_multiple_of(2);
        self.budget.depth.is_none()
            && !self.found.is_empty()
            && self.left_of_first_depth().is_none()
            && (shares || is_out_of_reach || dropped.is_some_and(|dropped| dropped <= depth))
    }

    pub fn next_trial(&mut self) -> Option<Trial> {
        if !self.has_room() {
            return None;
        }
        let trial = self.as_answered.take().or_else(|| self.probes.take()).or_else(|| self.next_random_run());
        let trial = trial.or_else(|| self.takes_small_steps().then(|| self.frontier.take())?);
        self.handed_out += usize::from(trial.is_some());
        trial
    }

    fn next_random_run(&mut self) -> Option<Trial> {
        let random = self.wants_a_random_run().then(|| {
            let rule = Rule::Random { seed: self.random_runs, steps: self.found[0].run.choices.len() };
            Trial::by(
                Priorities { rule, max_delay: self.budget.max_delay },
                self.frontier.least_untried_depth().unwrap_or(1),
            )
        });
        self.random_runs += u64::from(random.is_some());
        random
    }

    /// The natural order takes no notice of a slow server, and `run` does.
    fn plan_run_as_answered(&mut self, natural: &Run) {
        let quickest = natural.latencies.values().min().copied().unwrap_or_default();
        let slower = natural.latencies.iter().map(|(request, latency)| (request.clone(), *latency - quickest));
        let slow: BTreeMap<_, _> = slower.filter(|(_, latency)| *latency >= NOTICEABLE_LATENCY).collect();
        let has_a_choice = natural.choices.iter().any(|choice| choice.step.options.len() > 1);
        if !slow.is_empty() && has_a_choice {
            self.as_answered =
                Some(Trial::by(Priorities { rule: Rule::Latencies(slow), max_delay: self.budget.max_delay }, 1));
        }
    }

    /// At the deadline.
    pub fn start_overtime(&mut self) -> bool {
        let has_no_verdict = matches!(&self.found[..], [only] if !only.run.seen.has_failed());
        let Some(trials) = self.left_of_first_depth().filter(|_| has_no_verdict && !self.is_in_overtime) else {
            return false;
        };
        self.is_in_overtime = self.time_per_run() * trials as u32 <= self.budget.overtime;
        if self.is_in_overtime {
            self.deadline = Deadline::after(self.budget.overtime);
        }
        self.is_in_overtime
    }

    pub fn record(&mut self, trial: Trial, run: Run) {
        let is_first = self.runs == 0;
        self.runs += 1;
        // A probe that holds back what a loop is waiting for shows no fault of the program.
        match trial.purpose {
            Purpose::Branch { .. } => self.deepest = self.deepest.max(trial.depth),
            Purpose::Guess if run.endless || run.mismatch || run.unanswered.is_some() => return,
            Purpose::Guess => {}
            Purpose::FirstDepth => {
                self.probes.record(&trial, &run);
                if run.endless {
                    return;
                }
            }
        }
        if is_first && self.budget.depth != Some(0) {
            self.probes = Probes::after(&run, self.budget, self.has_pages);
            self.plan_run_as_answered(&run);
        }
        if !run.mismatch && !run.endless {
            self.frontier.expand(&trial, &run, Lateness::new(self.budget.max_delay));
        }
        self.note_omissions(&run);
        if let Some(effect) = run.effect.clone().filter(|_| !is_first || self.frontier.has_trials()) {
            self.stop_for(effect, &trial);
        }
        if is_first || run.counts() {
            match trial.course.priorities.map(|priorities| priorities.rule) {
                Some(Rule::Latencies(_)) => self.usual = self.add_outcome(run.schedule(), run),
                Some(Rule::Last(event)) if run.held_to_the_end(event) => {
                    _ = self.add_outcome(trial.course.schedule, run)
                }
                Some(_) => _ = self.add_outcome(run.schedule(), run),
                None => _ = self.add_outcome(trial.course.schedule, run),
            }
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

    /// Gives the outcome's place.
    fn add_outcome(&mut self, schedule: Schedule, run: Run) -> usize {
        let new = Found { schedule, run, count: 1 };
        let Some(place) = self.found.iter().position(|found| found.run.seen.is_like(&new.run.seen)) else {
            self.found.push(new);
            return self.found.len() - 1;
        };
        let (known, count) = (&self.found[place], self.found[place].count + 1);
        if obscurity(&new) < obscurity(known) {
            self.found[place] = new;
        }
        self.found[place].count = count;
        place
    }

    pub fn has_both_verdicts(&self) -> bool {
        self.found.len() == 2 && self.found[0].run.seen.check.is_some()
    }

    pub fn goes_on(&self) -> bool {
        self.stop.is_none() && self.failure.is_none()
    }
}

/// Runs the natural order again, before any difference is blamed on order.
fn differs_from_itself(program: &dyn Program, natural: &Run) -> bool {
    let again = program.run(&Course::default(), Limits::near(natural)).ok().flatten();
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
        probes: Probes::default(),
        has_pages: program.has_pages(),
        budget,
        start: Instant::now(),
        as_answered: None,
        usual: 0,
        handed_out: 1,
        random_runs: 0,
        is_in_overtime: false,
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
    let mut search = workers::run_all(search, program, progress);
    if let Some(failure) = search.failure.take() {
        return Err(failure);
    }
    let (wanted, untried) = (budget.depth.unwrap_or(1), search.least_untried_depth());
    let is_deep_enough = untried.is_none_or(|untried| untried > wanted);
    let out_of_trials = match budget.depth {
        Some(_) if is_deep_enough => Stop::Depth,
        _ if search.is_in_overtime => Stop::Timeout,
        _ => Stop::Runs,
    };
    let time = if search.stop == Some(Stop::Effect) {
        Duration::ZERO
    } else {
        TIME_TO_EXPLAIN.max(search.time_per_run() * RUNS_TO_EXPLAIN * budget.jobs as u32)
    };
    let checks_natural = search.found.len() > 1 && !time.is_zero();
    if checks_natural && differs_from_itself(program, &search.found[0].run) {
        search.left_out.insert(LeftOut::Unsteady);
    }
    let (mut outcomes, runs_to_explain) = explain_all(program, search.found, budget, time);
    outcomes.get_mut(..=search.usual).into_iter().for_each(|earlier| earlier.rotate_right(1));
    let left_out = omissions::worth_telling(search.left_out, &budget.ignored);
    Ok(Report {
        runs: search.runs,
        runs_to_explain: runs_to_explain + usize::from(checks_natural),
        exhausted: untried.is_none() && left_out.is_empty(),
        depth: untried.map_or(search.deepest.max(wanted), |untried| untried.saturating_sub(1)),
        joined_library_steps: untried != search.frontier.least_untried_depth(),
        is_deep_enough,
        outcomes,
        stopped_by: untried.map(|_| search.stop.unwrap_or(out_of_trials)),
        left_out,
        unexplored: search.unexplored,
        unrepeatable: search.unrepeatable,
    })
}
