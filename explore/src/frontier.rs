//! Which schedules are still to be tried, those that delay the fewest events first.

use crate::run::{Choice, Course, Run};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{Delay, Event, Name, Schedule, Step};
use tabscope_scheduler::policy::{Lateness, Priorities};

pub struct Trial {
    pub course: Course,
    /// How many events it holds back.
    pub depth: usize,
    /// The first step that its schedule leaves free. None for a probe, whose neighbours the systematic
    /// search reaches by itself: it holds one event back to the very end, or goes by priorities.
    pub free_from: Option<usize>,
}

impl Trial {
    pub fn natural() -> Trial {
        Trial { course: Course::default(), depth: 0, free_from: Some(0) }
    }

    pub fn by(priorities: Priorities, depth: usize) -> Trial {
        Trial { course: Course { priorities: Some(priorities), ..Course::default() }, depth, free_from: None }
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
    quiet_steps_matter: bool,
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
        let event = choice.step.options[choice.step.chosen].name;
        let own;
        (own, self.sum) = self.sum_after(agent, event);
        self.by_agent.insert(agent, own);
        if choice.printed {
            self.output = hash((self.output, event));
        }
    }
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
        let waiting = self.by_depth.values().flatten().find(|trial| trial.free_from.is_some());
        waiting.map(|trial| trial.depth).into_iter().chain(self.dropped_depth).min()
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

    fn push(&mut self, depth: usize, free_from: Option<usize>, delays: impl FnOnce() -> Vec<Delay>) {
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
            free_from,
        });
    }

    /// For when what was skipped turns out to matter.
    fn start_again(&mut self) {
        for trials in self.by_depth.values_mut() {
            self.room += trials.len();
            trials.retain(|trial| trial.free_from.is_none());
            self.room -= trials.len();
        }
        (self.expanded, self.entered) = Default::default();
        self.push(0, Some(0), Vec::new);
    }

    /// Most races show when one thing is very late, which a search by small steps would reach last.
    pub fn add_probes(&mut self, natural: &Run) {
        let contested = natural.choices.iter().filter(|choice| choice.step.options.len() > 1 && !choice.quiet);
        let mut events: Vec<&Event> = contested.map(|Choice { step, .. }| &*step.options[step.chosen]).collect();
        events.sort_by_key(|event| suspicion_rank(event));
        for event in events.into_iter().take(if self.max_depth == 0 { 0 } else { self.room / 2 }) {
            self.push(1, None, || vec![Delay { event: event.name, until: None }]);
        }
    }

    /// For a probe that held its event too long: next, it is held only as far as these steps went.
    pub fn shorten_probe(&mut self, probe: &Trial, steps: &[Choice]) {
        let [Delay { event, until: None }] = probe.course.schedule.0[..] else { return };
        let overtakes = |step: &&Step| step.options[..step.chosen].iter().any(|option| option.name == event);
        let Some(last) = steps.iter().map(|choice| &choice.step).rfind(overtakes) else { return };
        let waiting = self.by_depth.entry(1).or_default().len();
        self.push(1, None, || vec![Delay { event, until: Some(last.options[last.chosen].name) }]);
        self.by_depth.entry(1).and_modify(|trials| trials.rotate_right(trials.len() - waiting));
    }

    /// Adds each way in which the run could have gone otherwise, from its first free step on.
    pub fn expand(&mut self, trial: &Trial, run: &Run, mut lateness: Lateness) {
        let (Some(free_from), mut point) = (trial.free_from, Point::default()) else { return };
        if run.quiet_steps_matter && !std::mem::replace(&mut self.quiet_steps_matter, true) && trial.depth > 0 {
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
                let is_inert = prune && choice.quiet && !self.quiet_steps_matter;
                let mut depth = trial.depth;
                for (option, event) in step.options.iter().enumerate().take(if is_inert { 1 } else { usize::MAX }) {
                    let after = (point.sum_after(agent(option), event.name).1, point.output);
                    if allowed[option] && self.entered.is_news(after, depth) && option > step.chosen {
                        let overtaken = step.options[..option]
                            .iter()
                            .map(|ahead| Delay { event: ahead.name, until: Some(event.name) });
                        self.push(depth, Some(index + 1), || {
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
