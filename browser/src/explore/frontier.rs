//! Which schedules are still to be tried, those nearest to the natural order first.

use super::runner::{Choice, Run};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use tabscope_protocol::schedule::{Delay, Name, Schedule};

pub struct Trial {
    pub schedule: Schedule,
    /// The first step that its schedule leaves free. None for a long shot, whose neighbours the
    /// systematic search reaches by itself.
    pub free_from: Option<usize>,
}

impl Trial {
    pub fn natural() -> Trial {
        Trial { schedule: Schedule::default(), free_from: Some(0) }
    }
}

pub struct Frontier {
    trials: VecDeque<Trial>,
    /// No more than this many can ever be run, so no more are kept.
    room: usize,
    pub overflowed: bool,
    prune: bool,
    quiet_steps_matter: bool,
    expanded: FxHashSet<u64>,
    entered: FxHashSet<u64>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A point in a run, told by what each agent has run and in which order they printed. Agents share
/// no objects, so two runs that agree in these go on alike however their steps were interleaved.
#[derive(Default)]
struct Point {
    by_agent: FxHashMap<Name, u64>,
    sum: u64,
    output: u64,
}

impl Point {
    fn sum_after(&self, agent: Name, event: Name) -> (u64, u64) {
        let before = self.by_agent.get(&agent).copied().unwrap_or(0);
        let after = hash((before, agent, event));
        (after, self.sum.wrapping_sub(before).wrapping_add(after))
    }

    fn pass(&mut self, choice: &Choice, agent: Name) {
        let event = choice.step.options[choice.step.chosen].name;
        let own;
        (own, self.sum) = self.sum_after(agent, event);
        self.by_agent.insert(agent, own);
        if choice.printed {
            self.output = hash((self.output, event));
        }
    }
}

impl Frontier {
    pub fn new(room: usize, prune: bool) -> Frontier {
        Frontier {
            trials: VecDeque::new(),
            room,
            overflowed: false,
            prune,
            quiet_steps_matter: false,
            expanded: Default::default(),
            entered: Default::default(),
        }
    }

    pub fn take(&mut self) -> Option<Trial> {
        self.trials.pop_front()
    }

    pub fn is_empty(&self) -> bool {
        self.trials.iter().all(|trial| trial.free_from.is_none())
    }

    fn push(&mut self, trial: impl FnOnce() -> Trial) {
        self.overflowed |= self.room == 0;
        self.trials.extend(self.room.checked_sub(1).map(|_| trial()));
        self.room = self.room.saturating_sub(1);
    }

    /// For when what was skipped turns out to matter.
    fn start_again(&mut self) {
        self.room += self.trials.len();
        self.trials.retain(|trial| trial.free_from.is_none());
        self.room -= self.trials.len();
        self.expanded.clear();
        self.entered.clear();
        self.push(Trial::natural);
    }

    /// Most races show when one thing is very late, which a search by small steps would reach last.
    pub fn add_long_shots(&mut self, natural: &Run) {
        let contested = natural.choices.iter().filter(|choice| choice.step.options.len() > 1 && !choice.quiet);
        for choice in contested.take(self.room / 2) {
            let delay = Delay { event: choice.step.options[choice.step.chosen].name, until: None };
            self.push(|| Trial { schedule: Schedule(vec![delay]), free_from: None });
        }
    }

    /// Adds each way in which the run could have gone otherwise, from its first free step on.
    pub fn expand(&mut self, trial: &Trial, run: &Run) {
        let (Some(free_from), mut point) = (trial.free_from, Point::default()) else { return };
        if run.quiet_steps_matter && !std::mem::replace(&mut self.quiet_steps_matter, true) && !self.expanded.is_empty()
        {
            return self.start_again();
        }
        for (index, choice) in run.choices.iter().enumerate() {
            let (step, prune) = (&choice.step, self.prune);
            let agent = |option: usize| if prune { step.agents[option] } else { Name::default() };
            if index >= free_from {
                if !self.expanded.insert(hash((point.sum, point.output))) {
                    return;
                }
                let is_inert = prune && choice.quiet && !self.quiet_steps_matter;
                for (option, event) in step.options.iter().enumerate().take(if is_inert { 1 } else { usize::MAX }) {
                    let is_new =
                        self.entered.insert(hash((point.sum_after(agent(option), event.name).1, point.output)));
                    if is_new && option > step.chosen {
                        let overtaken = step.options[..option]
                            .iter()
                            .map(|ahead| Delay { event: ahead.name, until: Some(event.name) });
                        let delays = || trial.schedule.0.iter().copied().chain(overtaken).collect();
                        self.push(|| Trial { schedule: Schedule(delays()), free_from: Some(index + 1) });
                    }
                }
            }
            point.pass(choice, agent(step.chosen));
        }
    }
}
