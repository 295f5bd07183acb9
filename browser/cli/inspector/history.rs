//! What the live browser has said lately. Every page reads it from the start and at its own pace,
//! so a page that connects late, reloads or falls behind needs no special care.

use parking_lot::Mutex;
use serde_json::Value;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use tabscope_protocol::TabId;
use tabscope_protocol::text::clip;
use tokio::sync::watch;

/// How many ended processes keep their names and fates.
const ENDED_PROCESSES: usize = 256;
const TEXT_BYTES: usize = 16 << 10;

/// Each topic has its own limit, so that a flood in one pushes nothing out of another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// By pid: the trace events that name a process and its threads, and tell of its start and end.
    Process(u32),
    /// By pid: the trace events for documents that enter and leave it.
    Documents(u32),
    /// All other trace events.
    Trace,
    /// By tab: the shell's events for lines of output.
    Console(TabId),
    /// By tab: the shell's other events, such as notices and crashes.
    Tab(TabId),
}

impl Topic {
    /// Entries and bytes.
    fn limits(self) -> (usize, usize) {
        match self {
            Topic::Process(_) | Topic::Documents(_) => (4096, 1 << 20),
            Topic::Trace => (100_000, 48 << 20),
            Topic::Console(_) => (1000, 4 << 20),
            Topic::Tab(_) => (200, 1 << 20),
        }
    }
}

/// The latest entries of one topic, as JSON. Their numbers give the order among all topics.
#[derive(Default)]
struct Log {
    entries: VecDeque<(u64, Arc<str>)>,
    bytes: usize,
    evicted: usize,
}

#[derive(Default)]
struct Contents {
    logs: BTreeMap<Topic, Log>,
    next_number: u64,
    ended: VecDeque<u32>,
    open_slices: Vec<Value>,
}

pub struct History {
    contents: Mutex<Contents>,
    changed: watch::Sender<()>,
}

/// How far one page has read.
#[derive(Default)]
pub struct Cursor {
    next_number: u64,
    /// How many entries `Topic::Trace` had ever had. None before the first reading.
    trace_events: Option<usize>,
}

/// What a page has not read yet.
#[derive(Default)]
pub struct Unread {
    pub shell_events: Vec<Arc<str>>,
    pub trace_events: Vec<Arc<str>>,
    pub open_slices: Vec<Value>,
    /// Trace events that came and went since its last reading.
    pub skipped: usize,
}

impl History {
    pub fn new() -> Arc<History> {
        Arc::new(History { contents: Mutex::default(), changed: watch::channel(()).0 })
    }

    /// Pages hear of it at the next `wake_readers`.
    pub fn add(&self, topic: Topic, json: String) {
        let Contents { logs, next_number, .. } = &mut *self.contents.lock();
        let (log, (most_entries, most_bytes)) = (logs.entry(topic).or_default(), topic.limits());
        log.bytes += json.len();
        log.entries.push_back((*next_number, json.into()));
        *next_number += 1;
        while log.entries.len() > most_entries || log.bytes > most_bytes {
            log.bytes -= log.entries.pop_front().map_or(0, |(_, oldest)| oldest.len());
            log.evicted += 1;
        }
    }

    /// Adds one of the shell's events, and tells the pages.
    pub fn announce(&self, topic: Topic, mut event: Value) {
        if let Some(Value::String(text)) = event.get_mut("text") {
            *text = clip(text, TEXT_BYTES).into_owned();
        }
        self.add(topic, event.to_string());
        self.wake_readers();
    }

    /// True if they differ from the last ones.
    pub fn set_open_slices(&self, slices: Vec<Value>) -> bool {
        let mut contents = self.contents.lock();
        let differ = contents.open_slices != slices;
        contents.open_slices = slices;
        differ
    }

    pub fn note_process_ended(&self, pid: u32) {
        let Contents { logs, ended, .. } = &mut *self.contents.lock();
        ended.push_back(pid);
        for oldest in ended.drain(..ended.len().saturating_sub(ENDED_PROCESSES)) {
            logs.remove(&Topic::Process(oldest));
            logs.remove(&Topic::Documents(oldest));
        }
    }

    pub fn forget_tab(&self, tab: TabId) {
        self.keep_tabs(|other| other != tab);
    }

    pub fn keep_tabs(&self, is_kept: impl Fn(TabId) -> bool) {
        self.contents.lock().logs.retain(|topic, _| match topic {
            Topic::Console(tab) | Topic::Tab(tab) => is_kept(*tab),
            _ => true,
        });
    }

    pub fn wake_readers(&self) {
        self.changed.send_replace(());
    }

    /// It starts out as changed, since a new page has read nothing.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        let mut changes = self.changed.subscribe();
        changes.mark_changed();
        changes
    }

    pub fn read(&self, cursor: &mut Cursor) -> Unread {
        let contents = self.contents.lock();
        let mut unread = Unread { open_slices: contents.open_slices.clone(), ..Unread::default() };
        let mut shell_events = Vec::new();
        for (topic, log) in &contents.logs {
            let first = log.entries.partition_point(|(number, _)| *number < cursor.next_number);
            let entries = log.entries.range(first..).cloned();
            match topic {
                Topic::Process(_) | Topic::Documents(_) | Topic::Trace => {
                    unread.trace_events.extend(entries.map(|(_, json)| json))
                }
                Topic::Console(_) | Topic::Tab(_) => shell_events.extend(entries),
            }
        }
        shell_events.sort_by_key(|(number, _)| *number);
        unread.shell_events = shell_events.into_iter().map(|(_, json)| json).collect();
        let (evicted, kept) = contents.logs.get(&Topic::Trace).map_or((0, 0), |log| (log.evicted, log.entries.len()));
        unread.skipped = cursor.trace_events.map_or(0, |read| evicted.saturating_sub(read));
        *cursor = Cursor { next_number: contents.next_number, trace_events: Some(evicted + kept) };
        unread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(entries: &[Arc<str>]) -> Vec<&str> {
        entries.iter().map(|entry| &**entry).collect()
    }

    #[test]
    fn a_page_reads_each_event_once_and_in_order() {
        let (history, mut cursor) = (History::new(), Cursor::default());
        history.add(Topic::Tab(TabId(1)), "loaded".into());
        history.add(Topic::Console(TabId(1)), "line".into());
        assert_eq!(texts(&history.read(&mut cursor).shell_events), ["loaded", "line"]);
        history.add(Topic::Tab(TabId(1)), "crashed".into());
        assert_eq!(texts(&history.read(&mut cursor).shell_events), ["crashed"]);
        assert_eq!(texts(&history.read(&mut Cursor::default()).shell_events), ["loaded", "line", "crashed"]);
    }

    #[test]
    fn a_flood_is_counted_and_pushes_out_only_its_own_topic() {
        let (history, mut behind) = (History::new(), Cursor::default());
        history.read(&mut behind);
        history.add(Topic::Process(7), "crash".into());
        let (most, _) = Topic::Trace.limits();
        (0..most + 3).for_each(|index| history.add(Topic::Trace, index.to_string()));
        let unread = history.read(&mut behind);
        assert_eq!((texts(&unread.trace_events[..2]), unread.skipped), (vec!["crash", "3"], 3));
        assert_eq!(history.read(&mut Cursor::default()).skipped, 0);
    }
}
