//! Which schedules are still to be tried, those that delay the fewest events first.

use crate::run::{Choice, Course, Run};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use tabscope_protocol::messages::Quiet;
use tabscope_protocol::schedule::{Delay, Name, Schedule};
use tabscope_scheduler::policy::{Lateness, Priorities};

pub struct Trial {
    pub course: Course,
    /// How many events it holds back.
    pub depth: usize,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The search goes on from it by small steps. Its schedule leaves the steps from this one on free.
    Branch { free_from: usize },
    /// One of the probes that are a framework's first depth.
    FirstDepth,
    /// It may find a race early, and no verdict relies on it.
    Guess,
}

impl Trial {
    pub fn natural() -> Trial {
        Trial { course: Course::default(), depth: 0, purpose: Purpose::Branch { free_from: 0 } }
    }

    pub fn by(priorities: Priorities, depth: usize) -> Trial {
        Trial { course: Course { priorities: Some(priorities), ..Course::default() }, depth, purpose: Purpose::Guess }
    }
}

/// The least depth at which each state was reached.
#[derive(Default)]
struct Reached(FxHashMap<u64, usize>);

impl Reached {
    fn is_news(&mut self, state: impl Hash, depth: usize) -> bool {
        let least = self.0.entry(hash(state)).or_insert(usize::MAX);
        depth < std::mem::replace(least, depth.min(*least))
    }
}

#[derive(Default)]
pub struct Frontier {
    by_depth: BTreeMap<usize, VecDeque<Trial>>,
    /// No more than this many can ever be run, so no more are kept.
    room: usize,
    max_depth: usize,
    /// The least depth of a trial that was not kept.
    dropped_depth: Option<usize>,
    prune: bool,
    quiet_steps_that_matter: BTreeSet<Quiet>,
    expanded: Reached,
    entered: Reached,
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
        let event = choice.event().name;
        let own;
        (own, self.sum) = self.sum_after(agent, event);
        self.by_agent.insert(agent, own);
        if choice.printed {
            self.output = hash((self.output, event));
        }
    }
}

impl Frontier {
    pub fn new(room: usize, max_depth: Option<usize>, prune: bool) -> Frontier {
        Frontier { room, max_depth: max_depth.unwrap_or(usize::MAX), prune, ..Frontier::default() }
    }

    pub fn take(&mut self) -> Option<Trial> {
        self.by_depth.values_mut().find_map(VecDeque::pop_front)
    }

    pub fn has_trials(&self) -> bool {
        self.by_depth.values().any(|trials| !trials.is_empty())
    }

    /// The least depth at which an order is known and has not been handed out.
    pub fn least_untried_depth(&self) -> Option<usize> {
        self.level().map(|(depth, _)| depth).into_iter().chain(self.dropped_depth).min()
    }

    /// The depth that is being searched, and how many trials it still has.
    pub fn level(&self) -> Option<(usize, usize)> {
        self.by_depth.iter().map(|(depth, trials)| (*depth, trials.len())).find(|(_, count)| *count > 0)
    }

    pub fn dropped_depth(&self) -> Option<usize> {
        self.dropped_depth
    }

    /// For a trial that will never be seen to its end.
    pub fn drop_at(&mut self, depth: usize) {
        self.dropped_depth = Some(self.dropped_depth.map_or(depth, |least| least.min(depth)));
    }

    fn push(&mut self, depth: usize, free_from: usize, delays: impl FnOnce() -> Vec<Delay>) {
        if self.room == 0 && depth <= self.max_depth {
            let deeper = self.by_depth.range_mut(depth + 1..).rev().find_map(|(_, trials)| trials.pop_back());
            if let Some(deeper) = deeper {
                self.drop_at(deeper.depth);
                self.room += 1;
            }
        }
        if self.room == 0 || depth > self.max_depth {
            return self.drop_at(depth);
        }
        self.room -= 1;
        self.by_depth.entry(depth).or_default().push_back(Trial {
            course: Schedule(delays()).into(),
            depth,
            purpose: Purpose::Branch { free_from },
        });
    }

    /// For when what was skipped turns out to matter.
    fn start_again(&mut self) {
        self.room += std::mem::take(&mut self.by_depth).values().map(VecDeque::len).sum::<usize>();
        (self.expanded, self.entered) = Default::default();
        self.push(0, 0, Vec::new);
    }

    /// Adds each way in which the run could have gone otherwise, from its first free step on.
    pub fn expand(&mut self, trial: &Trial, run: &Run, mut lateness: Lateness) {
        let (Purpose::Branch { free_from }, mut point) = (trial.purpose, Point::default()) else { return };
        let is_news = !run.quiet_steps_that_matter.is_subset(&self.quiet_steps_that_matter);
        self.quiet_steps_that_matter.extend(&run.quiet_steps_that_matter);
        if is_news && trial.depth > 0 {
            return self.start_again();
        }
        let held: FxHashSet<Name> = trial.course.schedule.0.iter().map(|delay| delay.event).collect();
        for (index, choice) in run.choices.iter().enumerate() {
            let (step, prune) = (&choice.step, self.prune);
            let agent = |option: usize| if prune { step.agents[option] } else { Name::default() };
            let allowed = lateness.pass(&step.options, &step.times);
            if index >= free_from {
                if !self.expanded.is_news((point.sum, point.output), trial.depth) {
                    return;
                }
                let is_inert = prune && choice.quiet.is_some_and(|it| !self.quiet_steps_that_matter.contains(&it));
                let mut depth = trial.depth;
                for (option, event) in step.options.iter().enumerate().take(if is_inert { 1 } else { usize::MAX }) {
                    let after = (point.sum_after(agent(option), event.name).1, point.output);
                    if allowed[option] && self.entered.is_news(after, depth) && option > step.chosen {
                        let overtaken = step.options[..option]
                            .iter()
                            .map(|ahead| Delay { event: ahead.name, until: Some(event.name) });
                        self.push(depth, index + 1, || {
                            trial.course.schedule.0.iter().copied().chain(overtaken).collect()
                        });
                    }
                    depth += usize::from(!held.contains(&event.name));
                }
            }
            point.pass(choice, agent(step.chosen));
        }
    }
}
