//! Runs that hold one event back. Most races show when one thing is very late, which a search by small steps would
//! reach last.
//!
//! A framework cuts its work into hundreds of short tasks, so one event can be late in thousands of ways. In such a
//! page the probes are the first depth: they let an event go only between the stretches of those tasks.

use crate::frontier::{Purpose, Trial};
use crate::run::{Choice, Course, Run};
use crate::search::Budget;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::time::Duration;
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::Quiet;
use tabscope_protocol::schedule::{Delay, Event, Name, Schedule, Step};
use tabscope_scheduler::policy::{Lateness, Priorities, Rule};

/// With no more than these in its natural run, a page is small enough for a first depth that joins none.
const FEW_LIBRARY_STEPS: usize = 20;

#[derive(Default)]
pub struct Probes {
    waiting: VecDeque<Trial>,
    /// Those that wait or are under way.
    unfinished: usize,
    are_first_depth: bool,
    skips_styles: bool,
}

/// Lower is tried first: most races that people meet lie between the requests of their own code.
fn suspicion_rank(event: &Event) -> u8 {
    let is_users = event.site.is_some() && !event.is_librarys();
    match event.label.kind {
        Kind::Response if is_users => 0,
        Kind::ShortWait => 3,
        Kind::Response => 1,
        _ if is_users => 1,
        // What a library does after an input races with the next input.
        _ if event.command.is_some() => 1,
        _ => 2,
    }
}

/// Whether a library asked for it only to go on with its work, and waits for nothing.
fn is_library_step(event: &Event) -> bool {
    use Kind::*;
    let goes_on = match event.label.kind {
        Timeout => event.label.detail == "0",
        kind => matches!(kind, Message | PostTask | Yield | Frame | IdlePeriod | IdleCallback | StyleLoad),
    };
    goes_on && event.is_librarys()
}

/// A step of the natural run at which something else could have gone first.
struct Contest<'a> {
    choice: &'a Choice,
    /// Each with whether it was due.
    rivals: Vec<(&'a Event, bool)>,
}

fn contests(natural: &Run, max_delay: Duration) -> impl Iterator<Item = Contest<'_>> {
    let mut lateness = Lateness::new(max_delay);
    natural.choices.iter().filter_map(move |choice| {
        let Step { options, times, .. } = &choice.step;
        let allowed = lateness.pass(options, times);
        let rivals = (1..options.len()).filter(|it| allowed[*it]).map(|it| (&*options[it], times[it] <= times[0]));
        Some(Contest { choice, rivals: rivals.collect() }).filter(|contest| !contest.rivals.is_empty())
    })
}

/// Keeps a library's step only if another kind of event could overtake it. A timer that is not yet due could
/// overtake every step of an animation, and is given only the first.
fn join_library_steps(contests: &mut Vec<Contest>) {
    let mut timers = FxHashSet::default();
    contests.retain(|Contest { choice, rivals }| {
        if !is_library_step(choice.event()) {
            return true;
        }
        let others = rivals.iter().filter(|(rival, _)| !is_library_step(rival));
        others.filter(|(rival, is_due)| *is_due || timers.insert(rival.name)).count() > 0
    });
}

/// None unless the stretch is an animation, which lasts long enough for anything to happen during it.
fn middle_frame<'a>(stretch: &[&'a Event]) -> Option<&'a Event> {
    let frames: Vec<_> = stretch.iter().copied().filter(|event| event.label.kind == Kind::Frame).collect();
    (frames.len() > 1).then(|| frames[frames.len() / 2 - 1])
}

impl Probes {
    /// One for each event of the natural run that another could overtake.
    pub fn after(natural: &Run, budget: &Budget, has_pages: bool) -> Probes {
        let skips_styles = !natural.quiet_steps_that_matter.contains(&Quiet::Style);
        let mut probes = Probes { skips_styles, ..Probes::default() };
        let steps = natural.choices.iter().filter(|choice| !probes.skips(choice) && is_library_step(choice.event()));
        probes.are_first_depth = has_pages && budget.prune && steps.count() > FEW_LIBRARY_STEPS;

        let mut contests: Vec<_> = contests(natural, budget.max_delay).filter(|it| !probes.skips(it.choice)).collect();
        if probes.are_first_depth {
            join_library_steps(&mut contests);
        } else {
            contests.retain(|contest| contest.choice.quiet.is_none());
        }
        let mut events: Vec<&Event> = contests.iter().map(|contest| contest.choice.event()).collect();
        events.sort_by_key(|event| suspicion_rank(event));
        let most = if probes.are_first_depth { usize::MAX } else { budget.runs.saturating_sub(1) / 2 };
        for event in events.into_iter().take(most).map(|event| event.name) {
            let priorities = Some(Priorities { rule: Rule::Last(event), max_delay: budget.max_delay });
            probes.push(Course { schedule: Schedule(vec![Delay { event, until: None }]), priorities });
        }
        probes
    }

    fn skips(&self, choice: &Choice) -> bool {
        self.skips_styles && choice.quiet == Some(Quiet::Style)
    }

    fn push(&mut self, course: Course) {
        let purpose = if self.are_first_depth { Purpose::FirstDepth } else { Purpose::Guess };
        self.unfinished += usize::from(self.are_first_depth);
        self.waiting.push_back(Trial { course, depth: 1, purpose });
    }

    pub fn take(&mut self) -> Option<Trial> {
        self.waiting.pop_front()
    }

    pub fn has_trials(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// How many are known to be needed still. None unless they are the first depth.
    pub fn still_needed(&self) -> Option<usize> {
        self.are_first_depth.then_some(self.unfinished)
    }

    /// For a trial of the first depth. One that is no proof leaves that depth to the search by small steps.
    pub fn record(&mut self, trial: &Trial, run: &Run) {
        let has_skipped_too_much = self.skips_styles && run.quiet_steps_that_matter.contains(&Quiet::Style);
        self.unfinished -= 1;
        self.are_first_depth &= !run.endless && run.effect.is_none() && !has_skipped_too_much;
        if let Some(Priorities { rule: Rule::Last(event), .. }) = trial.course.priorities
            && self.are_first_depth
        {
            self.add_shorter_delays(event, run);
        }
    }

    /// The run has held the event for as long as it could. Next it goes just before each event that overtook it,
    /// other than a library's steps, and half way through each animation.
    fn add_shorter_delays(&mut self, event: Name, run: &Run) {
        if run.choices.iter().map(Choice::event).any(|it| it.name == event && is_library_step(it)) {
            return;
        }
        let overtakes = |choice: &Choice| choice.overtaken().any(|name| name == event);
        let overtakers: Vec<&Event> =
            run.choices.iter().filter(|choice| overtakes(choice) && !self.skips(choice)).map(Choice::event).collect();
        let stretches: Vec<_> = overtakers.chunk_by(|_, next| is_library_step(next)).collect();
        let ends = stretches.iter().rev().skip(1).rev().filter_map(|stretch| stretch.last().copied());
        for until in ends.chain(stretches.iter().filter_map(|stretch| middle_frame(stretch))) {
            self.push(Schedule(vec![Delay { event, until: Some(until.name) }]).into());
        }
    }
}
