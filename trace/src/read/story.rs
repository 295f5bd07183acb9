//! Tells a chain of causes in words, from the effect backwards.

use super::chain::{Chain, Origin, Part, messages_behind};
use super::delays::{Timeline, obstacles};
use super::event::{Event, Kind, MILLISECOND};
use super::index::Trace;
use super::terminal::{duration, line, moment, quoted, short_site, source_line, split_site};
use crate::narration::name_of;
use std::collections::BTreeMap;
use tabscope_protocol::messages::Level;
use tabscope_protocol::trace::Source;
use tabscope_words::{Language, Phrase, say};

/// A shorter wait is the loop's own overhead, and is not reported.
const NOTICEABLE: f64 = 0.5 * MILLISECOND;
/// How many tasks or layouts a list names.
const NAMED: usize = 5;
/// Longer than most lines that people write. Only a part of a minified line is shown.
const SOURCE_COLUMNS: usize = 120;

struct Story<'a> {
    trace: &'a Trace<'a>,
    language: Language,
    lines: Vec<String>,
}

pub fn tell<'a>(trace: &'a Trace<'a>, chain: &Chain<'a>, unfolded: bool, language: Language) -> Vec<String> {
    let (mut story, steps) = (Story { trace, language, lines: Vec::new() }, &chain.steps);
    story.say(0, say!("why.question", subject = story.subject(steps[0])));
    story.circumstances(steps[0], steps.get(1).copied());
    for part in if unfolded { (1..steps.len()).map(Part::Step).collect() } else { chain.folded() } {
        story.lines.push(String::new());
        story.part(steps, part);
    }
    story.origin(chain);
    story.obstacles(steps);
    story.lines
}

impl Story<'_> {
    fn say(&mut self, depth: usize, phrase: Phrase) {
        self.lines.push("   ".repeat(depth) + &phrase.text(self.language));
    }

    fn subject(&self, event: &Event) -> Phrase {
        let name = event.title().text(self.language);
        let (plain, name) = (line(&name, 40), quoted(&name));
        match (event.kind, event.source) {
            (Kind::Console, _) => Phrase::verbatim(quoted(&event.text)),
            (Kind::Crash | Kind::Process, _) => Phrase::verbatim(quoted(&self.trace.fate(event).text(self.language))),
            (Kind::Blocked, _) => say!("why.the-wait", plain),
            (Kind::Message, _) => {
                say!("why.the-message", text = line(&format!("{} {}", event.name, event.text), 44).trim_end())
            }
            (_, Some(Source::Tick)) => say!("why.a-tick"),
            (_, Some(Source::Microtask)) => say!("why.a-microtask"),
            _ if event.is_long_task() => say!("why.the-long-task", name),
            (_, Some(Source::Command)) => say!("why.the-command", name),
            _ => say!("why.the-task", name),
        }
    }

    fn part(&mut self, steps: &[&Event], part: Part) {
        let (what, range) = match part {
            Part::Step(number) => {
                let (effect, step) = (steps[number - 1], steps[number]);
                let link = self.link(effect).with("cause", &self.subject(step));
                self.lines.push(format!("{number}. {}", link.text(self.language)));
                // The effect's site is a place in this step's code.
                self.site(&effect.site);
                return self.circumstances(step, steps.get(number + 1).copied());
            }
            Part::Repeats { steps, period: 1 } => (say!("why.step-repeats", count = steps.len()), steps),
            Part::Repeats { steps, period } => (say!("why.steps-repeat", period, count = steps.len() / period), steps),
            Part::Omitted(steps) => (say!("why.omitted", count = steps.len()), steps),
        };
        let (first, last) = (range.start, range.end - 1);
        let time = duration(steps[first - 1].start - steps[last].start);
        self.say(0, say!("why.folded", first, last, what, time));
    }

    /// The words that lead from an effect to its `cause`.
    fn link(&self, effect: &Event) -> Phrase {
        let is_timer = self.trace.find(effect.id, Kind::Schedule).is_some_and(|it| it.delay.is_some());
        match effect.kind {
            Kind::Console if effect.word() == Some(Level::Uncaught) => say!("why.uncaught-in"),
            Kind::Console => say!("why.printed-by"),
            Kind::Message => say!("why.sent-by"),
            Kind::Microtask => say!("why.queued-by"),
            Kind::Task | Kind::Schedule if is_timer => say!("why.set-by"),
            Kind::Task => say!("why.task-scheduled-by"),
            Kind::Schedule => say!("why.scheduled-by"),
            _ => say!("why.during"),
        }
    }

    fn site(&mut self, site: &str) {
        if site.is_empty() {
            return;
        }
        let code = split_site(site)
            .and_then(|(url, row, column)| source_line(self.trace.source(url)?, row, column, SOURCE_COLUMNS));
        self.lines.push(format!(
            "      {}{}",
            short_site(site),
            code.map(|code| format!(" │ {code}")).unwrap_or_default()
        ));
    }

    /// Where and when a step happened, and what it waited for.
    fn circumstances(&mut self, step: &Event, cause: Option<&Event>) {
        let (place, time, took) = (self.trace.place(step.thread), moment(step.start), duration(step.duration));
        let text = match step.kind {
            Kind::Message => say!("why.it-went", journey = self.journey(step)),
            Kind::Blocked => say!("why.held-up", place, time, took),
            Kind::Schedule => say!("why.cut", time),
            Kind::Crash | Kind::Process => say!("why.noted", time),
            Kind::Console => say!("why.console-line", level = line(&step.name, 20), place, time),
            _ if step.unfinished => say!("why.unfinished", place, time, took),
            _ => say!("why.ran", place, time, took),
        };
        self.say(1, text);
        if step.args()["held"] == true {
            self.say(1, say!("why.held"));
        }
        if step.runs_code() {
            let waited = step.kind == Kind::Task && self.wait_until_ready(step);
            self.wait_in_queue(step, cause, waited);
        }
    }

    fn journey(&self, message: &Event) -> Phrase {
        let (from, time) = (self.trace.place(message.thread), moment(message.start));
        let Some(receipt) = self.trace.find(message.id, Kind::Receipt) else {
            return say!("why.no-receipt", from, time);
        };
        let (to, took) = (self.trace.place(receipt.thread), duration(receipt.start - message.start));
        say!("why.journey", from, to, time, took)
    }

    /// True if there was such a wait to tell.
    fn wait_until_ready(&mut self, task: &Event) -> bool {
        let trace = self.trace;
        let wait = trace.find(task.id, Kind::Schedule).and_then(|schedule| {
            let time = duration(task.ready - schedule.start);
            Some(match (schedule.delay, task.source) {
                (Some(delay), _) => say!("why.waited-for-timer", time, ms = delay / MILLISECOND),
                _ if task.ready - schedule.start < NOTICEABLE => return None,
                (_, Some(Source::Networking | Source::WebSocket)) => say!("why.waited-for-network", time),
                (_, Some(Source::Rendering)) => say!("why.waited-for-frame", time),
                (_, Some(Source::Io | Source::FileReading)) => say!("why.waited-for-io", time),
                _ => say!("why.waited", time),
            })
        });
        // The message that brought an input is a step of the chain.
        let messages =
            if task.source == Some(Source::UserInteraction) { Vec::new() } else { messages_behind(trace, task) };
        let waited = wait.is_some() || !messages.is_empty();
        if waited {
            self.say(1, wait.unwrap_or_else(|| say!("why.ready-through")));
        }
        for message in messages {
            self.lines.push(format!("      {} {}", line(&message.name, 30), self.journey(message).text(self.language)));
        }
        let route: Vec<String> =
            trace.handovers(task.id).iter().map(|it| trace.thread_name(it.thread) + " → ").collect();
        if !route.is_empty() {
            self.say(1, say!("why.handed-over", route = route.concat() + &trace.thread_name(task.thread)));
        }
        waited
    }

    fn wait_in_queue(&mut self, step: &Event, cause: Option<&Event>, waited_before: bool) {
        // Nothing waits from before its cause. So the waits of a chain never overlap.
        let (from, to) = (cause.map_or(step.ready, |cause| step.ready.max(cause.start)), step.start);
        let (time, queue) = (duration(to - from), name_of("why.queue", step.source.map_or("?", Source::name)));
        let waited = match waited_before {
            true => say!("why.then-queued", time, queue),
            false => say!("why.queued", time, queue),
        };
        let ahead = Timeline::of(self.trace, step.kind);
        let tasks: Vec<&Event> = ahead.during(step.thread, from, to).collect();
        let microtasks = tasks.iter().filter(|it| it.start >= from).count();
        let text = match step.kind {
            _ if to - from < NOTICEABLE => say!("why.briefly", waited),
            Kind::Task if !ahead.has_any_before(step.thread, to) => say!("why.first-task", waited),
            Kind::Task if tasks.is_empty() => say!("why.behind-none", waited),
            Kind::Task => {
                self.say(1, say!("why.behind-tasks", waited, count = tasks.len()));
                return self.ranking("   ", &tasks, from, to);
            }
            _ if microtasks == 0 => say!("why.until-finished", waited),
            _ => say!("why.behind-others", waited, count = microtasks),
        };
        self.say(1, text);
    }

    fn origin(&mut self, chain: &Chain) {
        let (last, first) = (chain.steps[0], chain.steps[chain.steps.len() - 1]);
        let text = match chain.origin {
            Origin::FirstCause if matches!(first.kind, Kind::Crash | Kind::Process) => say!("why.no-task"),
            Origin::FirstCause if chain.steps.len() == 1 => say!("why.no-cause"),
            Origin::FirstCause => say!("why.first-cause", time = duration(last.start - first.start)),
            Origin::NotRecorded => say!("why.not-recorded"),
            Origin::Impossible => say!("why.impossible"),
        };
        self.lines.push(String::new());
        self.say(0, text);
        self.site(&first.site);
    }

    fn obstacles(&mut self, steps: &[&Event]) {
        let headings = [say!("why.long-tasks"), say!("why.forced-layouts")];
        for (heading, events) in
            headings.into_iter().zip(obstacles(self.trace, steps)).filter(|(_, events)| !events.is_empty())
        {
            self.lines.push(String::new());
            self.say(0, heading);
            self.ranking("", &events, f64::MIN, f64::MAX);
        }
    }

    /// A line for each of the slices that took most of that time. Those that read alike count together.
    fn ranking(&mut self, indent: &str, slices: &[&Event], from: f64, to: f64) {
        let mut totals = BTreeMap::new();
        for slice in slices {
            let alike = (slice.start < from, slice.is_long_task(), &slice.name, &slice.site);
            let (_, time, times) = totals.entry(alike).or_insert((*slice, 0.0, 0));
            (*time, *times) = (*time + slice.end().min(to) - slice.start.max(from), *times + 1);
        }
        let mut totals: Vec<(&Event, f64, usize)> = totals.into_values().collect();
        totals.sort_by(|a, b| b.1.total_cmp(&a.1));
        for &(slice, time, times) in totals.iter().take(NAMED) {
            let name = quoted(&slice.title().text(self.language));
            let what = if slice.is_long_task() { say!("why.the-long-task", name) } else { Phrase::verbatim(name) };
            let what = if slice.start < from { say!("why.the-rest", what) } else { what };
            let times = if times > 1 { format!("{times}× ") } else { String::new() };
            let site = if slice.site.is_empty() { String::new() } else { format!(" ({})", short_site(&slice.site)) };
            self.lines.push(format!("{indent}{:>9}  {times}{}{site}", duration(time), what.text(self.language)));
        }
        if totals.len() > NAMED {
            let (time, count) = totals[NAMED..].iter().fold((0.0, 0), |sum, total| (sum.0 + total.1, sum.1 + total.2));
            let others = say!("why.others", count);
            self.lines.push(format!("{indent}{:>9}  {}", duration(time), others.text(self.language)));
        }
    }
}
