//! Finds a trace's events by id, and knows the names of its processes, threads and files.

use super::event::{Event, Kind, Thread};
use super::terminal::line;
use crate::narration::name_of;
use crate::{Metadata, ProcessKind};
use std::collections::{BTreeMap, BTreeSet};
use tabscope_words::{Phrase, say};

/// A real task is passed on twice at most.
const MOST_HANDOVERS: usize = 8;

pub struct Process {
    /// `browser`, `tab 2` or `node`.
    pub name: Phrase,
    pub tab: Option<u32>,
    pub kind: Option<ProcessKind>,
}

pub struct Trace<'a> {
    /// In the file's order, which is not that of time.
    pub(super) events: Vec<Event<'a>>,
    pub(super) processes: BTreeMap<u32, Process>,
    pub(super) threads: BTreeMap<Thread, String>,
    /// From a URL to the position of its `source` event.
    sources: BTreeMap<String, usize>,
    /// Sorted, and not hashed: no choice of ids can make this slow.
    positions: Vec<(u64, Kind, usize)>,
    /// Tasks and microtasks, by kind, thread and time.
    pub(super) runs: Vec<(Kind, Thread, f64, usize)>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(events: Vec<Event<'a>>) -> Trace<'a> {
        let (mut processes, mut threads, mut sources) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut positions = Vec::with_capacity(events.len());
        for (position, event) in events.iter().enumerate() {
            match (event.kind, event.word()) {
                (Kind::Metadata, Some(Metadata::ProcessName)) => {
                    processes.insert(event.thread.pid, process(event));
                }
                (Kind::Metadata, Some(Metadata::ThreadName)) => {
                    threads.insert(event.thread, line(&event.string("name"), 24));
                }
                (Kind::Metadata, Some(Metadata::Source)) => {
                    sources.insert(event.string("url"), position);
                }
                _ if event.id != 0 => positions.push((event.id, event.kind, position)),
                _ => {}
            }
        }
        positions.sort_unstable();
        // Each document of a tab has its own process.
        let mut taken = BTreeSet::new();
        for (pid, process) in &mut processes {
            if !taken.insert(process.name.clone()) {
                process.name = say!("trace.name-and-pid", name = process.name, pid);
            }
        }
        let running = events.iter().enumerate().filter(|(_, event)| event.runs_code());
        let mut runs: Vec<_> = running.map(|(position, it)| (it.kind, it.thread, it.start, position)).collect();
        runs.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
        Trace { events, processes, threads, sources, positions, runs }
    }

    /// Each event as it was written.
    pub fn json(&self) -> impl Iterator<Item = &'a str> {
        self.events.iter().map(|event| event.json)
    }

    pub(super) fn position(&self, event: &Event) -> usize {
        (std::ptr::from_ref(event).addr() - self.events.as_ptr().addr()) / size_of::<Event>()
    }

    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Event<'a>> {
        self.events.iter().filter(move |event| event.kind == kind)
    }

    fn with_id(&self, id: u64, kind: Kind) -> impl Iterator<Item = &Event<'a>> {
        let first = self.positions.partition_point(|entry| (entry.0, entry.1) < (id, kind));
        let entries = self.positions[first..].iter().take_while(move |entry| (entry.0, entry.1) == (id, kind));
        entries.map(move |entry| &self.events[entry.2])
    }

    pub(super) fn find(&self, id: u64, kind: Kind) -> Option<&Event<'a>> {
        self.with_id(id, kind).next()
    }

    /// The task, the microtask or the sending of the message. Of a task that was running when the
    /// file was cut, only its scheduling is there.
    pub(super) fn cause(&self, id: u64) -> Option<&Event<'a>> {
        [Kind::Task, Kind::Microtask, Kind::Message, Kind::Schedule].into_iter().find_map(|kind| self.find(id, kind))
    }

    /// Oldest first.
    pub(super) fn handovers(&self, task: u64) -> Vec<&Event<'a>> {
        let mut handovers: Vec<_> = self.with_id(task, Kind::Handover).take(MOST_HANDOVERS).collect();
        handovers.sort_by(|a, b| a.start.total_cmp(&b.start));
        handovers
    }

    pub(super) fn source(&self, url: &str) -> Option<&str> {
        self.sources.get(url).map(|position| &*self.events[*position].text)
    }

    pub(super) fn kind_of(&self, pid: u32) -> Option<ProcessKind> {
        self.processes.get(&pid)?.kind
    }

    pub(super) fn is_browser(&self, pid: u32) -> bool {
        self.kind_of(pid) == Some(ProcessKind::Browser)
    }

    pub(super) fn process_name(&self, pid: u32) -> Phrase {
        self.processes.get(&pid).map_or_else(|| Phrase::verbatim(format!("pid {pid}")), |process| process.name.clone())
    }

    pub(super) fn thread_name(&self, thread: Thread) -> String {
        self.threads.get(&thread).cloned().unwrap_or_else(|| format!("thread {}", thread.tid))
    }

    pub(super) fn thread_named(&self, pid: u32, name: &str) -> Option<Thread> {
        let mut threads = self.threads.range(Thread { pid, tid: 0 }..=Thread { pid, tid: u32::MAX });
        threads.find(|(_, known)| *known == name).map(|(thread, _)| *thread)
    }

    /// `tab 1 js`. The browser process counts as one place.
    pub(super) fn place(&self, thread: Thread) -> Phrase {
        let process = self.process_name(thread.pid);
        if self.is_browser(thread.pid) {
            process
        } else {
            say!("trace.place", process, thread = self.thread_name(thread))
        }
    }

    /// What happened to a child: `tab 1 crashed: SIGKILL`.
    pub(super) fn fate(&self, event: &Event) -> Phrase {
        let who = match event.number("pid") {
            Some(pid) if self.processes.contains_key(&pid) => self.process_name(pid),
            _ => say!("common.tab", tab = event.number("tab").unwrap_or(0)),
        };
        let what = name_of("trace.fate", &event.name);
        match event.text.is_empty() {
            true => say!("trace.who-what", who, what),
            false => say!("trace.who-what-why", who, what, why = event.words()),
        }
    }
}

fn process(event: &Event) -> Process {
    let (kind, tab) = (event.string("kind").parse().ok(), event.number("tab").filter(|tab| *tab != 0));
    let name = match (kind, tab) {
        (Some(ProcessKind::Browser), _) => say!("trace.browser"),
        (Some(ProcessKind::Network), _) => say!("trace.network"),
        (Some(ProcessKind::Node), _) => Phrase::verbatim("node"),
        (_, Some(tab)) => say!("common.tab", tab),
        _ => Phrase::verbatim(line(&event.string("name"), 24)),
    };
    Process { name, tab, kind }
}
