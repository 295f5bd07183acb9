//! The smallest change of order that still gives an outcome.

use crate::lateness::Lateness;
use crate::run::{Limits, Program, Run};
use crate::search::Found;
use std::time::Duration;
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::{Delay, Name, Schedule};

/// Keeps each simpler schedule that a real run shows to give the same outcome. Also gives the number of runs.
pub fn simplify(program: &dyn Program, mut found: Found, deadline: Deadline, max_delay: Duration) -> (Found, usize) {
    let mut runs = 0;
    let mut attempt = |found: &mut Found, delays: Vec<Delay>| {
        if deadline.has_passed() || delays.is_empty() {
            return false;
        }
        runs += 1;
        let (schedule, limits) = (Schedule(delays), Limits::near(&found.run));
        let run =
            program.run(&schedule, limits).ok().flatten().filter(|run| {
                run.counts() && Lateness::new(max_delay).allows(run) && run.seen.is_like(&found.run.seen)
            });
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
    (found, runs)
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
