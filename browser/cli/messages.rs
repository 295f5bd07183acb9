//! `--messages`: a line for each message between processes, and for what happens to a process.

use crate::output::{self, Speaker, Stream};
use rustc_hash::FxHashMap;
use tabscope_protocol::text::one_line;
use tabscope_trace::read::fit;
use tabscope_trace::{Category, Event, Phase, Sink, secrets};
use unicode_width::UnicodeWidthStr;

/// Halves that wait for their other half, at most. A stopped child never takes its messages.
const UNPAIRED: usize = 100_000;
const MIN_PAYLOAD_COLUMNS: usize = 24;

struct Half {
    time: u64,
    pid: u32,
    is_send: bool,
}

enum Line {
    Message { from: u32, to: u32, name: String, payload: String, size: usize, latency: u64 },
    Fate { pid: u32, what: String },
}

pub struct MessagesSink {
    stream: Stream,
    columns: usize,
    tabs: FxHashMap<u32, u32>,
    network: Option<u32>,
    unpaired: FxHashMap<u64, Half>,
    lines: Vec<(u64, Line)>,
    /// The zero of the times shown.
    origin: u64,
}

impl MessagesSink {
    /// Lines fit in `columns`, with the payload on a line of its own where that is narrow.
    pub fn new(stream: Stream, columns: usize) -> MessagesSink {
        static START: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
        let origin = *START.get_or_init(tabscope_protocol::os::now);
        MessagesSink {
            stream,
            columns,
            tabs: FxHashMap::default(),
            network: None,
            unpaired: FxHashMap::default(),
            lines: Vec::new(),
            origin,
        }
    }

    fn party(&self, pid: u32) -> String {
        match self.tabs.get(&pid) {
            Some(tab) => format!("tab {tab}[{pid}]"),
            None if pid == std::process::id() => format!("browser[{pid}]"),
            None if self.network == Some(pid) => format!("network[{pid}]"),
            None => format!("child[{pid}]"),
        }
    }

    fn format(&self, time: u64, line: &Line) -> String {
        let time = format!("{:>8.3}s", time.saturating_sub(self.origin) as f64 / 1e9);
        match line {
            Line::Fate { pid, what } => format!("{time} {} {}", self.party(*pid), one_line(what)),
            Line::Message { from, to, name, payload, size, latency } => {
                let (route, name) = (format!("{} → {}", self.party(*from), self.party(*to)), one_line(name));
                let head = format!("{time} {route:<31} {name:<13} {size:>5} B {:>5} µs", latency / 1000);
                let (payload, room) = (one_line(payload), self.columns.saturating_sub(head.width() + 2));
                match payload.width() {
                    0 => head,
                    width if width <= room || room >= MIN_PAYLOAD_COLUMNS => format!("{head}  {}", fit(&payload, room)),
                    _ => format!("{head}\n            {}", fit(&payload, self.columns.saturating_sub(12))),
                }
            }
        }
    }
}

impl Sink for MessagesSink {
    fn accept(&mut self, event: &Event) {
        let args = &event.args;
        match (event.phase, event.category, args.id) {
            (Phase::Metadata, ..) if args.kind == Some("network") => self.network = Some(event.pid),
            (Phase::Metadata, ..) if args.kind.is_some() => self.tabs.extend(args.tab.map(|tab| (event.pid, tab))),
            (_, Category::Process | Category::Crash, _) => {
                let what = format!("{} {}", event.name, args.detail.or(args.reason).unwrap_or_default());
                self.lines
                    .push((event.time, Line::Fate { pid: args.pid.unwrap_or_default(), what: what.trim_end().into() }));
            }
            (Phase::Slice, Category::Message, Some(id)) => {
                let half = Half { time: event.time, pid: event.pid, is_send: args.direction == Some("send") };
                let Some(other) = self.unpaired.remove(&id) else {
                    if self.unpaired.len() >= UNPAIRED {
                        self.unpaired.clear();
                    }
                    self.unpaired.insert(id, half);
                    return;
                };
                let (send, receipt) = if half.is_send { (half, other) } else { (other, half) };
                let (name, payload) = (event.name.into(), secrets::hide(args.summary.unwrap_or_default()).into());
                let (size, latency) = (args.size.unwrap_or(0), receipt.time.saturating_sub(send.time));
                self.lines
                    .push((send.time, Line::Message { from: send.pid, to: receipt.pid, name, payload, size, latency }));
            }
            _ => {}
        }
    }

    fn flush(&mut self, _: &dyn Fn() -> Vec<serde_json::Value>) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.sort_by_key(|(time, _)| *time);
        lines.iter().for_each(|(time, line)| output::line(Speaker::Messages, self.stream, &self.format(*time, line)));
    }
}
