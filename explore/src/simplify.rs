//! The smallest change of order that still gives an outcome.

use crate::run::{Course, Limits, Program, Run};
use crate::search::Found;
use std::time::Duration;
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::{Delay, Name, Schedule};

struct Simplifier<'a> {
    program: &'a dyn Program,
    found: Found,
    deadline: Deadline,
    max_delay: Duration,
    runs: usize,
}

/// Keeps each simpler schedule that a real run shows to give the same outcome. Also gives the number of runs.
pub fn simplify(program: &dyn Program, found: Found, deadline: Deadline, max_delay: Duration) -> (Found, usize) {
    let mut simplifier = Simplifier { program, found, deadline, max_delay, runs: 0 };
    simplifier.drop_delays();
    simplifier.shorten_lone_delay();
    (simplifier.found, simplifier.runs)
}

impl Simplifier<'_> {
    fn attempt(&mut self, delays: Vec<Delay>) -> bool {
        if self.deadline.has_passed() || delays.is_empty() {
            return false;
        }
        self.runs += 1;
        let (course, found) = (Course::from(Schedule(delays)), &mut self.found);
        let is_alike = |run: &Run| run.counts() && run.is_in_time(self.max_delay) && run.seen.is_like(&found.run.seen);
        let run = self.program.run(&course, Limits::near(&found.run)).ok().flatten().filter(is_alike);
        run.map(|run| (found.schedule, found.run) = (course.schedule, run)).is_some()
    }

    /// Halves first, since a random run has many delays and needs few.
    fn drop_delays(&mut self) {
        let mut size = self.found.schedule.0.len();
        while size > 1 {
            size = size.div_ceil(2);
            let mut end = self.found.schedule.0.len();
            while end > 0 {
                let (start, mut fewer) = (end.saturating_sub(size), self.found.schedule.0.clone());
                fewer.drain(start..end);
                self.attempt(fewer);
                end = start;
            }
        }
    }

    /// "Later than all of these" becomes "later than this one", for the earliest one that will do.
    fn shorten_lone_delay(&mut self) {
        let [Delay { event, until }] = self.found.schedule.0[..] else { return };
        let (mut overtakers, mut low) = (overtakers(&self.found.run, event), 0);
        overtakers.pop_if(|last| Some(*last) == until);
        while low < overtakers.len() {
            let middle = (low + overtakers.len()) / 2;
            if self.attempt(vec![Delay { event, until: Some(overtakers[middle]) }]) {
                overtakers.truncate(middle)
            } else {
                low = middle + 1
            }
        }
    }
}

/// What ran while the event could have.
pub fn overtakers(run: &Run, event: Name) -> Vec<Name> {
    let since = run.choices.iter().skip_while(|choice| choice.step.options.iter().all(|option| option.name != event));
    since.map(|choice| choice.event().name).take_while(|name| *name != event).collect()
}
