//! Finds a trace's events by id, and knows the names of its processes, threads and files.

use super::event::{Event, Kind, Thread};
use super::words::line;
use std::collections::{BTreeMap, BTreeSet};

/// A real task is passed on twice at most.
const MOST_HANDOVERS: usize = 8;

pub struct Process {
    /// `browser`, `tab 2` or `node`.
    pub name: String,
    pub tab: Option<u32>,
    pub is_browser: bool,
}

pub struct Trace<'a> {
    /// In the file's order, which is not that of time.
    pub events: Vec<Event<'a>>,
    pub processes: BTreeMap<u32, Process>,
    pub threads: BTreeMap<Thread, String>,
    /// From a URL to the position of its `source` event.
    sources: BTreeMap<String, usize>,
    /// Sorted, and not hashed: no choice of ids can make this slow.
    positions: Vec<(u64, Kind, usize)>,
}

impl<'a> Trace<'a> {
    pub fn new(events: Vec<Event<'a>>) -> Trace<'a> {
        let (mut processes, mut threads, mut sources) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut positions = Vec::with_capacity(events.len());
        for (position, event) in events.iter().enumerate() {
            match (event.kind, &*event.name) {
                (Kind::Metadata, "process_name") => {
                    processes.insert(event.thread.pid, process(event));
                }
                (Kind::Metadata, "thread_name") => {
                    threads.insert(event.thread, line(&event.string("name"), 24));
                }
                (Kind::Metadata, "source") => {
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
                process.name = format!("{} (pid {pid})", process.name);
            }
        }
        Trace { events, processes, threads, sources, positions }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Event<'a>> {
        self.events.iter().filter(move |event| event.kind == kind)
    }

    fn with_id(&self, id: u64, kind: Kind) -> impl Iterator<Item = &Event<'a>> {
        let first = self.positions.partition_point(|entry| (entry.0, entry.1) < (id, kind));
        let entries = self.positions[first..].iter().take_while(move |entry| (entry.0, entry.1) == (id, kind));
        entries.map(move |entry| &self.events[entry.2])
    }

    pub fn find(&self, id: u64, kind: Kind) -> Option<&Event<'a>> {
        self.with_id(id, kind).next()
    }

    /// The task, the microtask or the sending of the message. Of a task that was running when the
    /// file was cut, only its scheduling is there.
    pub fn cause(&self, id: u64) -> Option<&Event<'a>> {
        [Kind::Task, Kind::Microtask, Kind::Message, Kind::Schedule].into_iter().find_map(|kind| self.find(id, kind))
    }

    /// Oldest first.
    pub fn handovers(&self, task: u64) -> Vec<&Event<'a>> {
        let mut handovers: Vec<_> = self.with_id(task, Kind::Handover).take(MOST_HANDOVERS).collect();
        handovers.sort_by(|a, b| a.start.total_cmp(&b.start));
        handovers
    }

    pub fn source(&self, url: &str) -> Option<&str> {
        self.sources.get(url).map(|position| &*self.events[*position].text)
    }

    pub fn is_browser(&self, pid: u32) -> bool {
        self.processes.get(&pid).is_some_and(|process| process.is_browser)
    }

    pub fn process_name(&self, pid: u32) -> String {
        self.processes.get(&pid).map_or_else(|| format!("pid {pid}"), |process| process.name.clone())
    }

    pub fn thread_name(&self, thread: Thread) -> String {
        self.threads.get(&thread).cloned().unwrap_or_else(|| format!("thread {}", thread.tid))
    }

    pub fn thread_named(&self, pid: u32, name: &str) -> Option<Thread> {
        let mut threads = self.threads.range(Thread { pid, tid: 0 }..=Thread { pid, tid: u32::MAX });
        threads.find(|(_, known)| *known == name).map(|(thread, _)| *thread)
    }

    /// `tab 1 js`. The browser process counts as one place.
    pub fn place(&self, thread: Thread) -> String {
        let process = self.process_name(thread.pid);
        if self.is_browser(thread.pid) { process } else { format!("{process} {}", self.thread_name(thread)) }
    }

    /// What befell a child: `tab 1 crashed: SIGKILL`.
    pub fn fate(&self, event: &Event) -> String {
        let who = match event.number("pid") {
            Some(pid) if self.processes.contains_key(&pid) => self.process_name(pid),
            _ => format!("tab {}", event.number("tab").unwrap_or(0)),
        };
        let what = match &*event.name {
            "crash" => "crashed",
            "spawn" => "was spawned",
            "signal" => "was sent a signal",
            "stop" => "was stopped",
            "continue" => "continued",
            "exit" => "exited",
            "unresponsive" => "became unresponsive",
            "responsive" => "became responsive",
            other => other,
        };
        let colon = if event.text.is_empty() { "" } else { ": " };
        line(&format!("{who} {what}{colon}{}", event.text), 300)
    }
}

fn process(event: &Event) -> Process {
    let (kind, tab) = (event.string("kind"), event.number("tab").filter(|tab| *tab != 0));
    let name = match (kind.as_str(), tab) {
        ("browser" | "node", _) => kind.clone(),
        (_, Some(tab)) => format!("tab {tab}"),
        _ => line(&event.string("name"), 24),
    };
    Process { name, tab, is_browser: kind == "browser" }
}
