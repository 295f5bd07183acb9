//! Which lifelines and rows a sequence diagram has, whatever it is drawn with.

use super::delays::Timeline;
use super::event::{Event, Kind, MILLISECOND, Thread};
use super::index::Trace;
use super::terminal::{duration, line, moment, short_site};
use std::collections::BTreeSet;
use tabscope_protocol::trace::{Blocker, Handover};
use tabscope_words::{Language, Phrase, say};

/// From left to right, a task travels towards `js`. Workers and the pool come last.
const THREAD_ORDER: [&str; 7] = ["ipc", "http", "timer", "event-trigger", "js", "gui", "compositor"];

/// The categories that a filter may ask for.
const KINDS: &str =
    "task, microtask, ipc, handover, gui, blocked, phase, schedule, cancel, console, process, crash, stage";

/// An empty list admits all.
pub struct Filter {
    pub tab: Vec<u32>,
    pub thread: Vec<String>,
    pub kind: Vec<String>,
    /// Milliseconds into the recording.
    pub from: Option<f64>,
}

pub struct Lifeline {
    pub process: String,
    /// Empty for the browser process, whose threads share a lifeline.
    pub thread: String,
}

pub struct Row {
    pub(super) kind: Kind,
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

pub fn select<'a>(trace: &'a Trace<'a>, filter: &Filter, limit: usize, language: Language) -> Result<Sequence, Phrase> {
    let kinds = filter.check(trace)?;
    let mut chosen: Vec<Chosen<'a>> = trace
        .events
        .iter()
        .filter(|event| if kinds.is_empty() { is_notable(trace, event) } else { kinds.contains(&event.kind) })
        .map(|event| (event, ends(trace, event)))
        .filter(|(event, ends)| filter.admits(trace, event, *ends))
        .collect();
    // A slice that holds another goes first.
    chosen.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start).then(b.duration.total_cmp(&a.duration)));
    let remark = match chosen.get(limit) {
        Some((next, _)) => {
            let (count, from) = (chosen.len() - limit, moment((next.start / 10.0).floor() * 10.0));
            Some(say!("show.more-rows", count, from))
        }
        None => chosen.is_empty().then(|| say!("show.empty")),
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
            label: label(trace, event, language),
            took: took(event).text(language),
            site,
        }
    });
    let lifelines = keys.iter().map(|&(is_child, _, pid, _, tid)| Lifeline {
        process: trace.process_name(pid).text(language),
        thread: if is_child { trace.thread_name(Thread { pid, tid }) } else { String::new() },
    });
    Ok(Sequence {
        lifelines: lifelines.collect(),
        rows: rows.collect(),
        remark: remark.map(|remark| remark.text(language)),
    })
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
    fn check(&self, trace: &Trace) -> Result<Vec<Kind>, Phrase> {
        fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> Phrase {
            let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
            if items.is_empty() { say!("show.none") } else { Phrase::verbatim(line(&items.join(", "), 600)) }
        }
        let tabs: BTreeSet<u32> = trace.processes.values().filter_map(|process| process.tab).collect();
        if let Some(tab) = self.tab.iter().find(|tab| !tabs.contains(*tab)) {
            return Err(say!("show.no-tab", tab, known = list(tabs)));
        }
        let threads: BTreeSet<&String> = trace.threads.values().collect();
        if let Some(name) = self.thread.iter().find(|name| !threads.iter().any(|thread| is_called(thread, name))) {
            return Err(say!("show.no-thread", name, known = list(threads)));
        }
        let kind = |name: &String| {
            let kind = name.parse().ok().map(Kind::of).filter(|kind| kind.is_told() && *kind != Kind::Metadata);
            kind.ok_or_else(|| say!("show.no-kind", name, known = KINDS))
        };
        self.kind.iter().map(kind).collect()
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
fn is_notable(trace: &Trace, event: &Event) -> bool {
    match event.kind {
        Kind::Receipt | Kind::Metadata | Kind::Other | Kind::Cancel => false,
        Kind::Schedule => event.delay.is_some() || helper(trace, event.id).is_some(),
        // The work of `gui` stands for these waits, and only a forced one adds anything to it.
        Kind::Blocked => !matches!(event.word(), Some(Blocker::Parse | Blocker::Frame | Blocker::LayoutQuery)),
        Kind::Phase => {
            let holds =
                |kind| Timeline::of(trace, kind).during(event.thread, event.start, event.end()).next().is_some();
            event.duration >= MILLISECOND || holds(Kind::Task) || holds(Kind::Microtask)
        }
        _ => true,
    }
}

/// The thread that waited for the network or did the work on a task's behalf.
fn helper(trace: &Trace, task: u64) -> Option<Thread> {
    let first = trace.find(task, Kind::Handover)?;
    matches!(first.word(), Some(Handover::Response | Handover::PoolWork)).then_some(first.thread)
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
        Kind::Blocked if !matches!(event.word(), Some(Blocker::Network | Blocker::Browser | Blocker::Dialog)) => {
            beside("gui")
        }
        _ => None,
    };
    [event.thread, to.unwrap_or(event.thread)]
}

fn took(event: &Event) -> Phrase {
    let time = duration(event.duration);
    match (event.unfinished, event.duration >= MILLISECOND) {
        (true, _) => say!("show.unfinished", time),
        (false, true) => Phrase::verbatim(format!(" [{time}]")),
        (false, false) => Phrase::verbatim(""),
    }
}

fn label(trace: &Trace, event: &Event, language: Language) -> String {
    let title = |event: &Event| line(&event.title().text(language), 80);
    let (name, text) = (title(event), line(event.text.trim_end_matches('\n'), 300));
    let task = || {
        let known = trace.find(event.id, Kind::Task).or_else(|| trace.find(event.id, Kind::Schedule));
        known.map_or_else(|| say!("show.a-task").text(language), title)
    };
    let phrase = match event.kind {
        Kind::Task if event.is_long_task() => say!("show.long-task", name),
        Kind::Task => say!("show.task", name),
        Kind::Message if trace.find(event.id, Kind::Receipt).is_none() => say!("show.no-receipt", name, text),
        Kind::Message => return format!("{name} {text}").trim_end().to_string(),
        Kind::Handover => return format!("{name}: {}", task()),
        Kind::Blocked => say!("show.waits", name),
        Kind::Phase if text.is_empty() => say!("show.phase", name),
        Kind::Phase => say!("show.phase-because", name, why = line(&event.words().text(language), 80)),
        Kind::Schedule => say!("show.schedules", name),
        Kind::Cancel => say!("show.cancels", name = task()),
        Kind::Stage => return line(&event.words().text(language), 300),
        Kind::Console => return format!("{name}: {text}"),
        Kind::Process | Kind::Crash => return line(&trace.fate(event).text(language), 300),
        _ => return name,
    };
    phrase.text(language)
}
