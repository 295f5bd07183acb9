//! Tells a chain of causes in words, from the effect backwards.

use super::chain::{Chain, Origin, Part, messages_behind};
use super::delays::{Timeline, on_the_way};
use super::event::{Event, Kind, MILLISECOND};
use super::index::Trace;
use super::words::{count, duration, line, moment, quoted, short_site, source_line, split_site};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// A shorter wait is the loop's own work, and no one's fault.
const NOTICEABLE: f64 = 0.5 * MILLISECOND;
/// How many tasks or layouts a list names.
const NAMED: usize = 5;
/// More than a line that a person wrote. Of a minified one, only a part is shown.
const SOURCE_COLUMNS: usize = 120;

struct Story<'a> {
    trace: &'a Trace<'a>,
    tasks: Timeline<'a>,
    microtasks: Timeline<'a>,
    lines: Vec<String>,
}

pub fn tell<'a>(trace: &'a Trace<'a>, chain: &Chain<'a>, unfolded: bool, out: &mut dyn Write) -> io::Result<()> {
    let tasks = Timeline::of(trace, |event| event.kind == Kind::Task);
    let microtasks = Timeline::of(trace, |event| event.kind == Kind::Microtask);
    let mut story = Story { trace, tasks, microtasks, lines: Vec::new() };
    let steps = &chain.steps;
    story.say(0, format!("Why {}?", story.subject(steps[0])));
    story.circumstances(steps[0], steps.get(1).copied());
    for part in if unfolded { (1..steps.len()).map(Part::Step).collect() } else { chain.folded() } {
        story.say(0, String::new());
        story.part(steps, part);
    }
    story.origin(chain);
    story.obstacles(steps);
    story.lines.iter().try_for_each(|text| writeln!(out, "{text}"))
}

impl Story<'_> {
    fn say(&mut self, depth: usize, text: String) {
        self.lines.push("   ".repeat(depth) + &text);
    }

    fn subject(&self, event: &Event) -> String {
        match event.kind {
            Kind::Console => quoted(&event.text),
            Kind::Crash | Kind::Process => quoted(&self.trace.fate(event)),
            Kind::Blocked => format!("the wait for {}", line(&event.name, 40)),
            Kind::Message => format!("the message {}", line(&format!("{} {}", event.name, event.text), 44).trim_end()),
            _ if event.name == "nextTick" => "a nextTick callback".to_string(),
            _ if event.name == "microtask" => "a microtask".to_string(),
            _ if event.is_long_task() => format!("the long task {}", quoted(&event.name)),
            _ if event.string("source") == "command" => format!("the command {}", quoted(&event.name)),
            _ => format!("the task {}", quoted(&event.name)),
        }
    }

    fn part(&mut self, steps: &[&Event], part: Part) {
        let (range, what) = match part {
            Part::Step(number) => {
                let (effect, step) = (steps[number - 1], steps[number]);
                self.say(0, format!("{number}. {} {}", self.link(effect), self.subject(step)));
                // The effect's site is a place in this step's code.
                self.site(&effect.site);
                return self.circumstances(step, steps.get(number + 1).copied());
            }
            Part::Repeats { steps, period: 1 } => {
                let what = format!("That step repeats {}", count(steps.len(), "more time"));
                (steps, what)
            }
            Part::Repeats { steps, period } => {
                let what = format!("Those {period} steps repeat {}", count(steps.len() / period, "more time"));
                (steps, what)
            }
            Part::Omitted(steps) => {
                let what = format!("{} left out", count(steps.len(), "step"));
                (steps, what)
            }
        };
        let time = duration(steps[range.start - 1].start - steps[range.end - 1].start);
        self.say(0, format!("{}-{}. {what}, over {time} (--all tells each).", range.start, range.end - 1));
    }

    /// The words that lead from an effect to its cause.
    fn link(&self, effect: &Event) -> &'static str {
        let is_timer = self.trace.find(effect.id, Kind::Schedule).is_some_and(|it| it.delay.is_some());
        match effect.kind {
            Kind::Console if effect.name == "uncaught" => "It went uncaught in",
            Kind::Console => "It was printed by",
            Kind::Message => "That message was sent because of",
            Kind::Microtask => "That was queued by",
            Kind::Task | Kind::Schedule if is_timer => "That timer was set by",
            Kind::Task => "That task was scheduled by",
            Kind::Schedule => "That was scheduled by",
            _ => "It happened during",
        }
    }

    fn site(&mut self, site: &str) {
        if site.is_empty() {
            return;
        }
        let place = short_site(site);
        let code = split_site(site)
            .and_then(|(url, row, column)| source_line(self.trace.source(url)?, row, column, SOURCE_COLUMNS));
        self.say(2, code.map_or_else(|| place.clone(), |code| format!("{place} │ {code}")));
    }

    /// Where and when a step happened, and what it waited for.
    fn circumstances(&mut self, step: &Event, cause: Option<&Event>) {
        let (place, time, took) = (self.trace.place(step.thread), moment(step.start), duration(step.duration));
        let text = match step.kind {
            Kind::Message => format!("It went {}.", self.journey(step)),
            Kind::Blocked => format!("It held up {place} at {time} ms, for {took}."),
            Kind::Schedule => format!("It was scheduled at {time} ms, and the file stops before its end."),
            Kind::Crash | Kind::Process => format!("The browser process noted it at {time} ms."),
            Kind::Console => format!("It is a console line ({}) of {place}, at {time} ms.", line(&step.name, 20)),
            _ if step.unfinished => format!("It began on {place} at {time} ms, and was unfinished {took} later."),
            _ => format!("It ran on {place} at {time} ms, for {took}."),
        };
        self.say(1, text);
        if step.runs_code() {
            let source = line(&step.string("source"), 24);
            let waited = step.kind == Kind::Task && self.wait_until_ready(step, &source);
            self.wait_in_queue(step, cause, &source, waited);
        }
    }

    fn journey(&self, message: &Event) -> String {
        let (from, time) = (self.trace.place(message.thread), moment(message.start));
        match self.trace.find(message.id, Kind::Receipt) {
            Some(receipt) => {
                let (to, took) = (self.trace.place(receipt.thread), duration(receipt.start - message.start));
                format!("from {from} to {to} at {time} ms, in {took}")
            }
            None => format!("from {from} at {time} ms, and has no receipt"),
        }
    }

    /// True if there was such a wait to tell.
    fn wait_until_ready(&mut self, task: &Event, source: &str) -> bool {
        let trace = self.trace;
        let wait = trace.find(task.id, Kind::Schedule).and_then(|schedule| {
            let waited = duration(task.ready - schedule.start);
            let what = match (schedule.delay, source) {
                (Some(delay), _) => format!("its timer to come due (a delay of {} ms)", delay / MILLISECOND),
                _ if task.ready - schedule.start < NOTICEABLE => return None,
                (_, "networking" | "websocket") => "the network".to_string(),
                (_, "rendering") => "the next frame".to_string(),
                (_, "io" | "file-reading") => "I/O".to_string(),
                _ => return Some(format!("It waited {waited} to become ready.")),
            };
            Some(format!("It waited {waited} for {what}."))
        });
        // The message that brought an input is a step of the chain.
        let messages = if source == "user-interaction" { Vec::new() } else { messages_behind(trace, task) };
        let waited = wait.is_some() || !messages.is_empty();
        if waited {
            self.say(1, wait.unwrap_or_else(|| "It became ready through:".to_string()));
        }
        for message in messages {
            self.say(2, format!("{} {}", line(&message.name, 30), self.journey(message)));
        }
        let route: Vec<String> = trace.handovers(task.id).iter().map(|it| trace.thread_name(it.thread)).collect();
        if !route.is_empty() {
            self.say(1, format!("It was handed over: {} → {}.", route.join(" → "), trace.thread_name(task.thread)));
        }
        waited
    }

    fn wait_in_queue(&mut self, step: &Event, cause: Option<&Event>, source: &str, waited_before: bool) {
        // Nothing waits from before its cause. So the waits of a chain never overlap.
        let (from, to) = (cause.map_or(step.ready, |cause| step.ready.max(cause.start)), step.start);
        let queue = match step.kind {
            Kind::Task => source,
            _ if step.name == "nextTick" => "nextTick",
            _ => "microtask",
        };
        let then = if waited_before { "then " } else { "" };
        let waited = format!("It {then}waited {} in the {queue} queue", duration(to - from));
        let tasks: Vec<&Event> = self.tasks.during(step.thread, from, to).collect();
        let lines = match step.kind {
            _ if to - from < NOTICEABLE => vec![format!("{waited}.")],
            Kind::Task if !self.tasks.has_any_before(step.thread, to) => {
                vec![format!("{waited}, as its thread's first task.")]
            }
            Kind::Task if tasks.is_empty() => vec![format!("{waited}, behind no other task.")],
            Kind::Task => {
                let heading = format!("{waited}, behind {}:", count(tasks.len(), "task"));
                std::iter::once(heading).chain(ranking(&tasks, from, to)).collect()
            }
            _ => match self.microtasks.during(step.thread, from, to).filter(|it| it.start >= from).count() {
                0 => vec![format!("{waited}, until the running code had finished.")],
                ahead => vec![format!("{waited}, behind {}.", count(ahead, "other"))],
            },
        };
        for text in lines {
            self.say(1, text);
        }
    }

    fn origin(&mut self, chain: &Chain) {
        let (last, first) = (chain.steps[0], chain.steps[chain.steps.len() - 1]);
        let text = match chain.origin {
            Origin::FirstCause if matches!(first.kind, Kind::Crash | Kind::Process) => {
                "No task was running.".to_string()
            }
            Origin::FirstCause if chain.steps.len() == 1 => "Nothing in the recording caused it.".to_string(),
            Origin::FirstCause => {
                format!("That is the first cause in the recording, {} earlier.", duration(last.start - first.start))
            }
            Origin::NotRecorded => {
                "Its cause is not in the file: it came before the recording, or was lost.".to_string()
            }
            Origin::Impossible => "The file names a cause that cannot have come before this.".to_string(),
        };
        self.say(0, String::new());
        self.say(0, text);
        self.site(&first.site);
    }

    fn obstacles(&mut self, steps: &[&Event]) {
        let [long, forced] = on_the_way(self.trace, steps);
        for (heading, events) in
            [("Long tasks (50 ms or more) on the way:", long), ("Forced layouts on the way:", forced)]
        {
            if !events.is_empty() {
                self.lines.extend([String::new(), heading.to_string()]);
                self.lines.extend(ranking(&events, f64::MIN, f64::MAX));
            }
        }
    }
}

/// A line for each of the slices that took most of that time. Those that read alike count together.
fn ranking(slices: &[&Event], from: f64, to: f64) -> Vec<String> {
    let mut totals: BTreeMap<[&str; 3], (f64, usize)> = BTreeMap::new();
    for slice in slices {
        let article = match (slice.start < from, slice.is_long_task()) {
            (true, true) => "the rest of the long task ",
            (true, false) => "the rest of ",
            (false, true) => "the long task ",
            (false, false) => "",
        };
        let total = totals.entry([article, &*slice.name, &*slice.site]).or_default();
        *total = (total.0 + slice.end().min(to) - slice.start.max(from), total.1 + 1);
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    let mut lines = Vec::new();
    for &([article, name, site], (time, times)) in totals.iter().take(NAMED) {
        let times = if times > 1 { format!("{times}× ") } else { String::new() };
        let site = if site.is_empty() { String::new() } else { format!(" ({})", short_site(site)) };
        lines.push(format!("{:>9}  {times}{article}{}{site}", duration(time), quoted(name)));
    }
    if totals.len() > NAMED {
        let (time, times) = totals[NAMED..].iter().fold((0.0, 0), |sum, (_, total)| (sum.0 + total.0, sum.1 + total.1));
        lines.push(format!("{:>9}  {}", duration(time), count(times, "other")));
    }
    lines
}
