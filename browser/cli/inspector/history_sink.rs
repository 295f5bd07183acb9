//! Puts the live browser's trace into its history, and thins out floods on the way.

use super::history::{History, Topic};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::sync::Arc;
use tabscope_protocol::TabId;
use tabscope_protocol::trace::Fate;
use tabscope_trace::{Category, Event, Metadata, Phase, Sink};

// A leaky bucket for each process and category: a flood of microtasks costs no console line and no other tab.
const BURST_EVENTS: usize = 5000;
const EVENTS_PER_ROUND: usize = 200;

pub struct HistorySink {
    history: Arc<History>,
    buckets: FxHashMap<(u32, Category), usize>,
    /// In this round.
    dropped: u64,
    has_added: bool,
}

impl HistorySink {
    pub fn new(history: Arc<History>) -> HistorySink {
        HistorySink { history, buckets: FxHashMap::default(), dropped: 0, has_added: false }
    }

    fn add(&mut self, topic: Topic, event: &Event) {
        self.history.add(topic, event.to_json());
        self.has_added = true;
    }

    fn add_if_there_is_room(&mut self, event: &Event) {
        let level = self.buckets.entry((event.pid, event.category)).or_default();
        if *level < BURST_EVENTS {
            *level += 1;
            self.add(Topic::Trace, event);
        } else {
            self.dropped += 1;
        }
    }
}

/// The page's own requests for pictures are not what it came to see.
fn is_about_a_picture(event: &Event) -> bool {
    matches!(event.args.variant, Some("Picture" | "Png" | "Surface"))
}

impl Sink for HistorySink {
    fn accept(&mut self, event: &Event) {
        let args = &event.args;
        match (event.phase, event.category, event.name.parse()) {
            (Phase::Metadata, _, Ok(Metadata::ProcessName | Metadata::ThreadName)) => {
                self.add(Topic::Process(event.pid), event);
            }
            (Phase::Metadata, _, Ok(change @ (Metadata::DocumentEntered | Metadata::DocumentLeft))) => {
                self.add(Topic::Documents(event.pid), event);
                // It comes after the old document's last line, and before the new one's first.
                if let (Some(tab), None, Metadata::DocumentEntered) = (args.tab, args.parent, change) {
                    let document = json!({ "event": "document", "tab": tab, "pid": event.pid, "url": args.url });
                    self.history.announce(Topic::Tab(TabId(tab)), document);
                }
            }
            (Phase::Metadata, _, Ok(Metadata::DroppedEvents)) => self.dropped += args.count.unwrap_or(0),
            (_, Category::Process | Category::Crash, _) => {
                let pid = args.pid.unwrap_or(event.pid);
                self.add(Topic::Process(pid), event);
                if event.name.parse() == Ok(Fate::Exit) {
                    self.history.note_process_ended(pid);
                }
            }
            (Phase::Slice | Phase::Instant, ..) if !is_about_a_picture(event) => self.add_if_there_is_room(event),
            // The page draws no flows or counters, and shows no sources for live tabs.
            _ => {}
        }
    }

    fn flush(&mut self, open: &dyn Fn() -> Vec<Value>) {
        if self.dropped > 0 {
            let gap = Event::dropped(std::process::id(), std::mem::take(&mut self.dropped));
            self.add(Topic::Trace, &gap);
        }
        self.buckets.retain(|_, level| {
            *level = level.saturating_sub(EVENTS_PER_ROUND);
            *level > 0
        });
        if self.history.set_open_slices(open()) | std::mem::take(&mut self.has_added) {
            self.history.wake_readers();
        }
    }
}
