//! The smallest change of order that still gives an outcome.

use super::runner::{Run, Runner};
use super::search::{Found, are_alike};
use std::time::Instant;
use tabscope_protocol::schedule::{Delay, Name, Schedule};

/// Keeps each simpler schedule that a real run shows to give the same outcome.
pub fn simplify(runner: &Runner, mut found: Found, deadline: Instant) -> Found {
    let attempt = |found: &mut Found, delays: Vec<Delay>| {
        let schedule = Schedule(delays);
        let run = (Instant::now() < deadline && !schedule.0.is_empty())
            .then(|| runner.run(&schedule, 4 * found.run.choices.len() + 200).ok()?)
            .flatten();
        let run = run.filter(|run| !run.misfit && run.unanswered.is_none() && are_alike(&run.seen, &found.run.seen));
        run.map(|run| (found.schedule, found.run) = (schedule, run)).is_some()
    };
    if let [Delay { event, until: None }] = found.schedule.0[..] {
        // "Later than everything" becomes "later than this one", for the earliest one that will do.
        let (mut overtakers, mut low) = (overtakers(&found.run, event), 0);
        while low < overtakers.len() {
            let middle = (low + overtakers.len()) / 2;
            if attempt(&mut found, vec![Delay { event, until: Some(overtakers[middle]) }]) {
                overtakers.truncate(middle)
            } else {
                low = middle + 1
            }
        }
    }
    for index in (0..found.schedule.0.len()).rev() {
        let mut fewer = found.schedule.0.clone();
        fewer.remove(index);
        attempt(&mut found, fewer);
    }
    found
}

/// What ran while the event could have.
pub fn overtakers(run: &Run, event: Name) -> Vec<Name> {
    let steps = run
        .choices
        .iter()
        .map(|choice| &choice.step)
        .skip_while(|step| step.options.iter().all(|option| option.name != event));
    steps.map(|step| step.options[step.chosen].name).take_while(|name| *name != event).collect()
}
