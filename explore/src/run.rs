//! One run of a program, as a search sees it.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::messages::Quiet;
use tabscope_protocol::schedule::{Delay, Event, Name, Schedule, Step};
use tabscope_scheduler::policy::{Lateness, Priorities};
use tabscope_words::{Both, Phrase, say};

pub trait Program: Sync {
    /// Runs it afresh. None if it was halted.
    fn run(&self, course: &Course, limits: Limits) -> Result<Option<Run>, Phrase>;

    /// Ends the runs that are under way, and starts no more until it is called with false.
    fn halt(&self, halted: bool);

    /// Whether something other than being idle ends a run.
    fn has_an_end(&self) -> bool;

    /// False for a Node script.
    fn has_pages(&self) -> bool;
}

/// What decides the order of a run.
#[derive(Default)]
pub struct Course {
    pub schedule: Schedule,
    /// They pick in the schedule's place.
    pub priorities: Option<Priorities>,
}

impl From<Schedule> for Course {
    fn from(schedule: Schedule) -> Course {
        Course { schedule, priorities: None }
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// A run with more is endless.
    pub steps: usize,
    /// Only the first run may do what cannot be undone.
    pub is_first: bool,
}

impl Limits {
    /// For a later run that should be about as long as that one.
    pub fn near(run: &Run) -> Limits {
        Limits { steps: 4 * run.choices.len() + 200, is_first: false }
    }
}

/// What can be seen of a run from outside.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Seen {
    pub console: Vec<String>,
    /// Uncaught errors and unhandled rejections.
    pub errors: Vec<String>,
    /// `console.warn`, `console.error` and dialogs.
    pub warnings: Vec<String>,
    pub dom: Option<String>,
    /// What form controls hold that the markup does not show.
    pub controls: Vec<String>,
    /// How it ended, if not well.
    #[serde(skip)]
    pub ending: Option<Phrase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_command: Option<FailedCommand>,
    /// None if no test runner ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_tests: Option<BTreeSet<String>>,
}

impl Seen {
    pub(crate) fn has_failed(&self) -> bool {
        let has_failed_tests = self.failed_tests.as_ref().is_some_and(|names| !names.is_empty());
        self.check.map_or(has_failed_tests, |holds| !holds) || self.failed_command.is_some()
    }

    /// With a check, nothing else counts. With a test runner, its output does not: a reporter prints durations.
    pub fn is_like(&self, other: &Seen) -> bool {
        if self.check.is_some() {
            self.check == other.check
        } else if self.failed_tests.is_some() {
            self.failed_tests == other.failed_tests && self.ending == other.ending
        } else {
            self == other
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub struct FailedCommand {
    pub command: String,
    error: String,
    pub words: Both,
}

impl FailedCommand {
    pub fn new(command: &str, why: &Phrase) -> FailedCommand {
        FailedCommand { command: command.into(), error: why.to_string(), words: why.both() }
    }

    pub fn words_for_terminal(&self) -> Phrase {
        say!("explore.do-failed", command = self.command, why = self.words)
    }
}

pub struct Choice {
    pub step: Step,
    pub printed: bool,
    /// What it did, if it ran no page code.
    pub quiet: Option<Quiet>,
}

impl Choice {
    pub(crate) fn event(&self) -> &Event {
        &self.step.options[self.step.chosen]
    }

    /// What would have gone before it in the natural order.
    pub(crate) fn overtaken(&self) -> impl Iterator<Item = Name> {
        self.step.options[..self.step.chosen].iter().map(|event| event.name)
    }
}

#[derive(Default)]
pub struct Run {
    pub choices: Vec<Choice>,
    pub seen: Seen,
    pub left_out: BTreeSet<LeftOut>,
    /// The first thing that it did, or was stopped from doing, that cannot be undone.
    pub effect: Option<Effect>,
    pub quiet_steps_that_matter: BTreeSet<Quiet>,
    /// It did not follow its schedule, so the program depends on something that the scheduler does not control.
    pub mismatch: bool,
    /// A request that the recording could not answer.
    pub unanswered: Option<String>,
    pub endless: bool,
    /// How long each server really took to answer, by the detail of the response's label.
    pub latencies: BTreeMap<String, Duration>,
}

impl Run {
    /// Whether it made no event too late.
    pub(crate) fn is_in_time(&self, max_delay: Duration) -> bool {
        let mut lateness = Lateness::new(max_delay);
        self.choices.iter().all(|Choice { step, .. }| lateness.pass(&step.options, &step.times)[step.chosen])
    }

    /// Whether the event waited for all others, and nothing else left the natural order.
    pub(crate) fn held_to_the_end(&self, event: Name) -> bool {
        let first_other = |step: &Step| step.options.iter().position(|option| option.name != event);
        self.choices.iter().all(|Choice { step, .. }| step.chosen == first_other(step).unwrap_or(0))
    }

    /// The schedule that repeats it: each event that was overtaken waits for the last that did so.
    pub(crate) fn schedule(&self) -> Schedule {
        let (mut delays, mut held) = (Vec::new(), BTreeSet::new());
        for choice in self.choices.iter().rev() {
            let overtaken = choice.overtaken().filter(|event| held.insert(*event));
            delays.extend(overtaken.map(|event| Delay { event, until: Some(choice.event().name) }));
        }
        delays.reverse();
        Schedule(delays)
    }

    /// Whether its order, and nothing else, brought about what was seen.
    pub fn counts(&self) -> bool {
        let was_slow = self.left_out.iter().any(|what| matches!(what, LeftOut::Slow(_)));
        !self.mismatch && self.unanswered.is_none() && self.effect.is_none() && !was_slow
    }
}
