//! Follows an event back to its first cause, and folds the chain where it repeats itself.

use super::delays::Timeline;
use super::event::{Event, Kind, Thread};
use super::index::Trace;
use std::collections::BTreeSet;
use std::ops::Range;

/// The longest loop that is recognised, in steps.
const LONGEST_LOOP: usize = 12;
/// How many parts stay at each end of a chain that is still too long when folded.
const KEPT_AT_EACH_END: usize = 15;
/// The most messages to follow from a part of a response back to its request.
const MOST_MESSAGES: usize = 4;

pub struct Chain<'a> {
    /// The event that was asked about, then its cause, and so on.
    pub steps: Vec<&'a Event<'a>>,
    pub origin: Origin,
}

/// Why the chain goes no further back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    FirstCause,
    NotRecorded,
    /// The cause is later than its effect, or is its own.
    Impossible,
}

#[derive(Debug, PartialEq)]
pub enum Part {
    Step(usize),
    /// Steps that repeat the last `period` steps before them.
    Repeats {
        steps: Range<usize>,
        period: usize,
    },
    Omitted(Range<usize>),
}

pub fn follow<'a>(trace: &'a Trace<'a>, target: &'a Event<'a>) -> Chain<'a> {
    let (mut steps, mut effect) = (vec![target], target);
    // Time never runs forwards along the chain, so a cycle lies within one instant.
    let mut at_this_instant = BTreeSet::new();
    let origin = loop {
        let Some(cause) = cause_of(trace, effect) else {
            break if effect.cause == 0 && effect.via == 0 { Origin::FirstCause } else { Origin::NotRecorded };
        };
        if cause.start < effect.start {
            at_this_instant.clear();
        } else if cause.start > effect.start || !at_this_instant.insert(trace.position(cause)) {
            break Origin::Impossible;
        }
        steps.push(cause);
        effect = cause;
    };
    Chain { steps, origin }
}

pub fn cause_of<'a>(trace: &'a Trace<'a>, event: &Event) -> Option<&'a Event<'a>> {
    let named = trace.cause(event.cause).or_else(|| trace.cause(event.via));
    let running_on = |thread: Thread| {
        [Kind::Microtask, Kind::Task].into_iter().find_map(|kind| Timeline::of(trace, kind).at(thread, event.start))
    };
    named.or_else(|| match event.kind {
        Kind::Receipt => trace.find(event.id, Kind::Message),
        Kind::Handover => trace.find(event.id, Kind::Schedule),
        Kind::Console | Kind::Blocked | Kind::Cancel | Kind::Step | Kind::FrameCallback => running_on(event.thread),
        // `gui` works only while a task of `js` waits for it.
        Kind::Gui | Kind::Picture => running_on(trace.thread_named(event.thread.pid, "js")?),
        Kind::Crash | Kind::Process => {
            // A page's own thread counts before its workers.
            let pid = event.number("pid")?;
            let threads = trace.threads.range(Thread { pid, tid: 0 }..=Thread { pid, tid: u32::MAX });
            trace.thread_named(pid, "js").into_iter().chain(threads.map(|(thread, _)| *thread)).find_map(running_on)
        }
        _ => None,
    })
}

/// What lies between an event and its cause, from the event backwards.
pub fn on_the_way_to<'a>(trace: &'a Trace<'a>, event: &Event, cause: Option<&Event>) -> Vec<&'a Event<'a>> {
    let mut links = Vec::new();
    if let Some(message) = cause.filter(|cause| cause.kind == Kind::Message && event.kind != Kind::Receipt) {
        links.extend(trace.find(message.id, Kind::Receipt));
    }
    if event.runs_code() {
        links.extend(trace.find(event.id, Kind::Schedule));
        for message in messages_behind(trace, event) {
            links.extend([message].into_iter().chain(trace.find(message.id, Kind::Receipt)));
        }
        links.extend(trace.handovers(event.id));
    }
    links.retain(|link| link.start <= event.start);
    links.reverse();
    links
}

/// The messages that made a task ready, where they are not its cause: a request and its response.
pub fn messages_behind<'a>(trace: &'a Trace<'a>, task: &Event) -> Vec<&'a Event<'a>> {
    let last = trace.find(task.via, Kind::Message).filter(|_| task.cause != 0 && task.cause != task.via);
    let earlier = std::iter::successors(last, |message| trace.find(message.cause, Kind::Message));
    let mut messages: Vec<_> = earlier.take(MOST_MESSAGES).collect();
    messages.reverse();
    messages
}

impl Chain<'_> {
    /// The parts to tell of all steps but the first.
    pub fn folded(&self) -> Vec<Part> {
        let (mut parts, mut next) = (Vec::new(), 1);
        while next < self.steps.len() {
            let loops = (1..=LONGEST_LOOP).rev().map(|period| (period, self.repeats(next, period)));
            let worth_folding = loops.filter(|(period, length)| *length >= (2 * period).max(3));
            let (period, length) = worth_folding.max_by_key(|(_, length)| *length).unwrap_or((1, 0));
            parts.extend((next..next + period).map(Part::Step));
            next += period;
            if length > 0 {
                parts.push(Part::Repeats { steps: next..next + length, period });
                next += length;
            }
        }
        if parts.len() > 2 * KEPT_AT_EACH_END + 3 {
            let middle = KEPT_AT_EACH_END..parts.len() - KEPT_AT_EACH_END;
            let omitted = parts[middle.start].first_step()..parts[middle.end].first_step();
            parts.drain(middle);
            parts.insert(KEPT_AT_EACH_END, Part::Omitted(omitted));
        }
        parts
    }

    /// How many steps after those from `first` on are whole repeats of them.
    fn repeats(&self, first: usize, period: usize) -> usize {
        let pairs = self.steps[first..].iter().zip(self.steps[first..].iter().skip(period));
        let alike = pairs.take_while(|(a, b)| a.thread == b.thread && a.name == b.name && a.site == b.site).count();
        alike - alike % period
    }
}

impl Part {
    fn first_step(&self) -> usize {
        match self {
            Part::Step(step) => *step,
            Part::Repeats { steps, .. } | Part::Omitted(steps) => steps.start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::file::parse;
    use super::*;

    /// Follows the first of these tasks, each a name, a time and a cause. Their ids count from 1.
    fn check(tasks: &[(&str, f64, u64)], expect: impl FnOnce(&Chain)) {
        let mut events = vec![serde_json::json!({ "ph": "M", "name": "tabscope_trace", "args": { "version": 1 } })];
        for (id, (name, ts, cause)) in (1..).zip(tasks) {
            let args = serde_json::json!({ "id": id, "cause": cause });
            events.push(serde_json::json!({ "ph": "X", "cat": "task", "name": name, "ts": ts, "args": args }));
        }
        let text = serde_json::to_string(&events).unwrap();
        let trace = Trace::new(parse("t.json", &text, |_| true).unwrap().0);
        expect(&follow(&trace, &trace.events[1]));
    }

    #[test]
    fn forged_causes_end_the_chain() {
        check(&[("a", 1.0, 2), ("b", 1.0, 1)], |chain| assert_eq!(chain.origin, Origin::Impossible));
        check(&[("a", -1e300, 2), ("b", 1e300, 0)], |chain| assert_eq!(chain.origin, Origin::Impossible));
        check(&[("a", 1.0, u64::MAX)], |chain| assert_eq!(chain.origin, Origin::NotRecorded));
    }

    #[test]
    fn a_loop_is_told_once() {
        let mut tasks = vec![("end", 0.0, 2)];
        tasks.extend((1..=100u32).map(|n| (["ping", "pong"][n as usize % 2], -f64::from(n), u64::from(n) + 2)));
        tasks.push(("start", -200.0, 0));
        let parts = [Part::Step(1), Part::Step(2), Part::Repeats { steps: 3..101, period: 2 }, Part::Step(101)];
        check(&tasks, |chain| assert_eq!(chain.folded(), parts));
    }
}
