//! Picks by a priority for each event, where no schedule names the order.

use super::Lateness;
use crate::MILLISECOND;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{Event, Name, Step};

/// The share of the events that a random run demotes. Few suit a long run, and many a race that needs several.
const DEMOTED_SHARES: [f64; 4] = [0.05, 0.15, 0.4, 0.8];

#[derive(Clone)]
pub struct Priorities {
    pub rule: Rule,
    pub max_delay: Duration,
}

#[derive(Clone)]
pub enum Rule {
    /// After PCT (Burckhardt et al., 2010): some events are demoted, each until a random point of a run of that length.
    Random { seed: u64, steps: usize },
    /// Each response comes so long after its request. They are named by the details of their labels.
    Latencies(BTreeMap<String, Duration>),
    /// This event comes as late as it can.
    Last(Name),
}

pub(super) struct Ranking {
    rule: Rule,
    lateness: Lateness,
    /// The step at which each event could first have run.
    first_step: FxHashMap<Name, u64>,
    step: u64,
}

impl Ranking {
    pub fn new(Priorities { rule, max_delay }: Priorities) -> Ranking {
        Ranking { rule, lateness: Lateness::new(max_delay), first_step: FxHashMap::default(), step: 0 }
    }

    /// The least goes first, and among equals the natural order decides.
    fn rank(&self, event: &Event, time: u64) -> u64 {
        match (&self.rule, event.label.kind) {
            (Rule::Last(last), _) => u64::from(event.name == *last),
            // Only some searches count this as a choice.
            (_, Kind::PromptRequest) => 0,
            (Rule::Random { seed, steps }, _) => {
                let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(event.name.0));
                let is_demoted = random.f64() < DEMOTED_SHARES[*seed as usize % DEMOTED_SHARES.len()];
                // Short and long delays are equally likely, by order of magnitude.
                let delay = if is_demoted { (2.0 * *steps as f64).powf(random.f64()) as u64 } else { 0 };
                (self.first_step.get(&event.name).unwrap_or(&self.step) + delay).max(self.step)
            }
            (Rule::Latencies(latencies), kind) => {
                let latency = latencies.get(&event.label.detail).filter(|_| kind == Kind::Response);
                let arrival = latency.map(|latency| self.lateness.earliest(event, time) + latency.as_nanos() as u64);
                arrival.unwrap_or(0).max(time) / MILLISECOND
            }
        }
    }

    pub fn pick(&self, options: &[Arc<Event>], times: &[u64]) -> usize {
        let allowed = self.lateness.allowed(options, times);
        (0..options.len()).filter(|it| allowed[*it]).min_by_key(|it| self.rank(&options[*it], times[*it])).unwrap_or(0)
    }

    pub fn commit(&mut self, step: &Step) {
        self.lateness.pass(&step.options, &step.times);
        step.options.iter().for_each(|event| _ = self.first_step.entry(event.name).or_insert(self.step));
        self.step += 1;
    }
}
