//! Which lifelines and rows a sequence diagram has, whatever it is drawn with.

use super::delays::Timeline;
use super::event::{Event, Kind, MILLISECOND, Thread};
use super::index::Trace;
use super::words::{count, duration, line, moment, short_site};
use anyhow::{Result, bail};
use std::collections::BTreeSet;

/// From left to right, a task travels towards `js`. Workers and the pool come last.
const THREAD_ORDER: [&str; 6] = ["ipc", "http", "timer", "event-trigger", "js", "gui"];

#[derive(Default, clap::Args)]
pub struct Filter {
    /// Only these tabs. Each filter can be repeated, or take a list with commas
    #[arg(long, value_name = "N", value_delimiter = ',')]
    tab: Vec<u32>,
    /// Only these threads, such as js, gui, timer, worker or worker-2
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    thread: Vec<String>,
    /// Only these kinds: task, microtask, ipc, handover, gui, blocked, phase, schedule, cancel, console, process, crash
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Start this many milliseconds into the recording
    #[arg(long, value_name = "MS")]
    from: Option<f64>,
}

pub struct Lifeline {
    pub process: String,
    /// Empty for the browser process, whose threads share a lifeline.
    pub thread: String,
}

pub struct Row {
    pub kind: Kind,
    pub start: f64,
    pub end: f64,
    /// Positions among the lifelines. They differ for an arrow.
    pub from: usize,
    pub to: usize,
    /// On one line, and harmless to a terminal.
    pub label: String,
    /// How long it took, if that is worth a word. It stays when the label is cut.
    pub took: String,
    /// What may be left out if there is no room.
    pub site: String,
}

pub struct Sequence {
    pub lifelines: Vec<Lifeline>,
    pub rows: Vec<Row>,
    /// What the reader should know of the rows that are not there.
    pub remark: Option<String>,
}

/// An event that passed the filter, with the threads that it goes from and to.
type Chosen<'a> = (&'a Event<'a>, [Thread; 2]);

pub fn select<'a>(trace: &'a Trace<'a>, filter: &Filter, limit: usize) -> Result<Sequence> {
    let kinds = filter.check(trace)?;
    let tasks = Timeline::of(trace, |event| event.runs_code());
    let mut chosen: Vec<Chosen<'a>> = trace
        .events
        .iter()
        .filter(|event| if kinds.is_empty() { is_notable(trace, event, &tasks) } else { kinds.contains(&event.kind) })
        .map(|event| (event, ends(trace, event)))
        .filter(|(event, ends)| filter.admits(trace, event, *ends))
        .collect();
    // A slice that holds another goes first.
    chosen.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start).then(b.duration.total_cmp(&a.duration)));
    let remark = match chosen.get(limit) {
        Some((next, _)) => Some(format!(
            "{} not shown. Go on with --from {}, or see all with --limit 0.",
            count(chosen.len() - limit, "more row"),
            moment((next.start / 10.0).floor() * 10.0)
        )),
        None => chosen.is_empty().then(|| "No events to show.".to_string()),
    };
    chosen.truncate(limit);

    let key = |thread: Thread| lifeline_key(trace, thread);
    let keys: BTreeSet<_> = chosen.iter().flat_map(|(_, ends)| ends.map(key)).collect();
    let keys: Vec<_> = keys.into_iter().collect();
    let rows = chosen.iter().map(|(event, ends)| {
        let [from, to] = ends.map(|thread| keys.binary_search(&key(thread)).unwrap_or(0));
        let site = if event.site.is_empty() { String::new() } else { short_site(&event.site) };
        Row {
            kind: event.kind,
            start: event.start,
            end: event.end(),
            from,
            to,
            label: label(trace, event),
            took: took(event),
            site,
        }
    });
    let lifelines = keys.iter().map(|&(is_child, _, pid, _, tid)| Lifeline {
        process: trace.process_name(pid),
        thread: if is_child { trace.thread_name(Thread { pid, tid }) } else { String::new() },
    });
    Ok(Sequence { lifelines: lifelines.collect(), rows: rows.collect(), remark })
}

/// Sorts as the lifelines stand: whether it is in a child, its tab, pid, rank and tid.
fn lifeline_key(trace: &Trace, thread: Thread) -> (bool, Option<u32>, u32, usize, u32) {
    if trace.is_browser(thread.pid) {
        return (false, None, thread.pid, 0, 0);
    }
    let name = trace.thread_name(thread);
    let rank = THREAD_ORDER.iter().position(|family| is_called(&name, family)).unwrap_or(THREAD_ORDER.len());
    (true, tab_of(trace, thread), thread.pid, rank, thread.tid)
}

fn tab_of(trace: &Trace, thread: Thread) -> Option<u32> {
    trace.processes.get(&thread.pid)?.tab
}

/// `worker` stands for `worker-1` and `worker-2`.
fn is_called(thread: &str, name: &str) -> bool {
    thread.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

impl Filter {
    /// Refuses values that the trace does not have, and gives the kinds that were asked for.
    fn check(&self, trace: &Trace) -> Result<Vec<Kind>> {
        fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
            let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
            if items.is_empty() { "none".to_string() } else { line(&items.join(", "), 600) }
        }
        let tabs: BTreeSet<u32> = trace.processes.values().filter_map(|process| process.tab).collect();
        if let Some(tab) = self.tab.iter().find(|tab| !tabs.contains(*tab)) {
            bail!("this trace has no tab {tab}. Its tabs: {}", list(tabs));
        }
        let threads: BTreeSet<&String> = trace.threads.values().collect();
        if let Some(name) = self.thread.iter().find(|name| !threads.iter().any(|thread| is_called(thread, name))) {
            bail!("this trace has no thread {name:?}. Its threads: {}", list(threads));
        }
        let mut kinds = Vec::new();
        for name in &self.kind {
            let Some(kind) = Kind::of_category(name) else {
                bail!("there is no kind {name:?}. The kinds: {}", list(Kind::CATEGORIES.map(|(name, _)| name)));
            };
            kinds.push(kind);
        }
        Ok(kinds)
    }

    /// An arrow passes if either end does.
    fn admits(&self, trace: &Trace, event: &Event, ends: [Thread; 2]) -> bool {
        let is_wanted_tab = |tab: Option<u32>| self.tab.is_empty() || tab.is_some_and(|tab| self.tab.contains(&tab));
        let is_wanted_thread = |thread: Thread| {
            let has_name = |name: &String| trace.threads.get(&thread).is_some_and(|known| is_called(known, name));
            self.thread.is_empty() || self.thread.iter().any(has_name)
        };
        let is_about_a_tab = matches!(event.kind, Kind::Process | Kind::Crash);
        let tab = |thread: Thread| if is_about_a_tab { event.number("tab") } else { tab_of(trace, thread) };
        self.from.is_none_or(|ms| event.start >= ms * MILLISECOND)
            && ends.into_iter().any(|thread| is_wanted_thread(thread) && is_wanted_tab(tab(thread)))
    }
}

/// What is shown when no kind is asked for.
fn is_notable(trace: &Trace, event: &Event, tasks: &Timeline) -> bool {
    match event.kind {
        Kind::Receipt | Kind::Metadata | Kind::Other | Kind::Cancel => false,
        Kind::Schedule => event.delay.is_some() || helper(trace, event.id).is_some(),
        // The work of `gui` stands for these waits, and only a forced one adds anything to it.
        Kind::Blocked => !matches!(&*event.name, "parse" | "frame" | "layout query"),
        Kind::Phase => {
            event.duration >= MILLISECOND || tasks.during(event.thread, event.start, event.end()).next().is_some()
        }
        _ => true,
    }
}

/// The thread that waited for the network or did the work on a task's behalf.
fn helper(trace: &Trace, task: u64) -> Option<Thread> {
    let first = trace.find(task, Kind::Handover)?;
    matches!(&*first.name, "response" | "pool work").then_some(first.thread)
}

fn ends(trace: &Trace, event: &Event) -> [Thread; 2] {
    let thread_of = |kind: Kind| trace.find(event.id, kind).map(|other| other.thread);
    let beside = |name: &str| trace.thread_named(event.thread.pid, name);
    let to = match event.kind {
        Kind::Message => thread_of(Kind::Receipt),
        Kind::Handover => {
            let next = trace.handovers(event.id).into_iter().find(|other| other.start > event.start);
            next.map(|next| next.thread).or_else(|| thread_of(Kind::Task))
        }
        Kind::Schedule if event.delay.is_some() => beside("timer"),
        Kind::Schedule => helper(trace, event.id),
        Kind::Blocked if !matches!(&*event.name, "network" | "browser" | "dialog") => beside("gui"),
        _ => None,
    };
    [event.thread, to.unwrap_or(event.thread)]
}

fn took(event: &Event) -> String {
    match (event.unfinished, event.duration >= MILLISECOND) {
        (true, _) => format!(" [{}, unfinished]", duration(event.duration)),
        (false, true) => format!(" [{}]", duration(event.duration)),
        (false, false) => String::new(),
    }
}

fn label(trace: &Trace, event: &Event) -> String {
    let (name, text) = (line(&event.name, 80), line(event.text.trim_end_matches('\n'), 300));
    let task = || {
        let known = trace.find(event.id, Kind::Task).or_else(|| trace.find(event.id, Kind::Schedule));
        known.map_or_else(|| "a task".to_string(), |task| line(&task.name, 80))
    };

    match event.kind {
        Kind::Task if event.is_long_task() => format!("long task {name}"),
        Kind::Task => format!("task {name}"),
        Kind::Message if trace.find(event.id, Kind::Receipt).is_none() => format!("{name} (no receipt) {text}"),
        Kind::Message => format!("{name} {text}").trim_end().to_string(),
        Kind::Handover => format!("{name}: {}", task()),
        Kind::Blocked => format!("waits for {name}"),
        Kind::Phase if text.is_empty() => format!("phase {name}"),
        Kind::Phase => format!("phase {name}: {text}"),
        Kind::Schedule => format!("schedules {name}"),
        Kind::Cancel => format!("cancels {}", task()),
        Kind::Console => format!("{name}: {text}"),
        Kind::Process | Kind::Crash => trace.fate(event),
        _ => name,
    }
}
