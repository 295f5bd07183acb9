//! Turns one process's records into events: it pairs each end with its beginning, and each task
//! with what was said of it when it was scheduled. A child can write anything into its ring, so
//! all that is kept here is bounded.

use super::event::{Args, Event, Frame, microseconds};
use base64::Engine;
use rustc_hash::FxHashMap;
use tabscope_protocol::text::{clip, file_name};
use tabscope_protocol::trace::{Entry, Record, Ring, Source, SpanKind};
use tabscope_protocol::{Id, codec, os};

const SCHEDULED: usize = 1 << 20;
const THREADS: usize = 4096;
const NESTING: usize = 64;
const NAME_BYTES: usize = 200;

type Out<'a> = &'a mut dyn FnMut(&mut Event);

#[derive(Default)]
struct Slice {
    category: &'static str,
    name: Box<str>,
    site: Option<Box<str>>,
    cause: Id,
    start: u64,
    /// Its id, its queue, when it became ready and was queued, and the message that made it ready.
    task: Option<(Id, Source, [u64; 2], Id)>,
    poll: Option<(i64, Box<str>)>,
}

#[derive(Default)]
struct Thread {
    open: Vec<Slice>,
    child_serial: Option<u32>,
}

/// A name, a site and a cause.
type Scheduled = (Box<str>, Option<Box<str>>, Id);

pub struct Assembler {
    pid: u32,
    kind: &'static str,
    tab: Option<(u32, String)>,
    threads: FxHashMap<u32, Thread>,
    scheduled: FxHashMap<Id, Scheduled>,
}

fn id(id: Id) -> Option<u64> {
    (!id.is_none()).then_some(id.0)
}

fn keep(text: &str) -> Box<str> {
    clip(text, NAME_BYTES).into()
}

/// A site can be as long as a `data:` URL, and only its end tells the line.
fn keep_site(site: Option<&str>) -> Option<Box<str>> {
    site.map(|site| if site.len() > 4096 { file_name(site).into() } else { site.into() })
}

impl Assembler {
    pub fn new(pid: u32, kind: &'static str) -> Assembler {
        Assembler { pid, kind, tab: None, threads: FxHashMap::default(), scheduled: FxHashMap::default() }
    }

    pub fn assign(&mut self, tab: u32, url: &str) {
        self.tab = Some((tab, clip(url, 4096).into_owned()));
    }

    pub fn reset(&mut self) {
        (self.threads, self.scheduled) = Default::default();
    }

    pub fn introduce(&self, out: Out) {
        let name = match &self.tab {
            Some((tab, url)) => format!("tab {tab}: {}", file_name(url)),
            None if self.kind == "browser" => "browser".into(),
            None => return,
        };
        let (tab, url) = self.tab.as_ref().map(|(tab, url)| (*tab, url.as_str())).unzip();
        out(&mut Event::metadata(
            "process_name",
            self.pid,
            0,
            Args { name: Some(&name), kind: Some(self.kind), tab, url, ..Args::default() },
        ));
    }

    pub fn drain(&mut self, ring: &Ring, out: Out) {
        let mut lost = ring.take_dropped();
        ring.drain(|bytes| match codec::decode::<Entry>(bytes) {
            Ok(entry) if self.threads.len() < THREADS || self.threads.contains_key(&entry.thread) => {
                self.assemble(entry, out)
            }
            _ => lost += 1,
        });
        if self.threads.len() >= THREADS / 2 {
            self.threads.retain(|_, thread| !thread.open.is_empty() || thread.child_serial.is_some());
        }
        if lost > 0 {
            out(&mut Event::metadata("dropped_events", self.pid, 0, Args { count: Some(lost), ..Args::default() }));
        }
    }

    /// Forgets the threads that served a child.
    pub fn forget_child(&mut self, serial: u32) {
        self.threads.retain(|_, thread| thread.child_serial != Some(serial));
    }

    fn assemble(&mut self, Entry { time, thread: tid, record }: Entry, out: Out) {
        let (pid, is_browser) = (self.pid, self.kind == "browser");
        let thread = self.threads.entry(tid).or_default();
        let child_serial = thread.child_serial;
        let event = |phase, category, name, args| Event {
            phase,
            category,
            name,
            pid,
            tid,
            time,
            args,
            child_serial,
            ..Event::default()
        };
        let mut begin =
            |slice: Slice| thread.open.extend((thread.open.len() < NESTING).then_some(Slice { start: time, ..slice }));
        let none = Args::default;
        match record {
            Record::Thread { name } => {
                thread.child_serial = name
                    .strip_prefix("ipc-")
                    .and_then(|rest| rest.rsplit('-').next()?.parse().ok())
                    .filter(|_| is_browser);
                let name = if name != "main" {
                    name
                } else if is_browser {
                    "browser"
                } else {
                    "ipc-reader"
                };
                out(&mut Event {
                    child_serial: thread.child_serial,
                    ..Event::metadata("thread_name", pid, tid, Args { name: Some(name), ..none() })
                });
            }
            Record::File { url, text } => {
                out(&mut Event::metadata("source", pid, 0, Args { url: Some(url), text: Some(text), ..none() }))
            }
            Record::Schedule { id: task, cause, source, name, site, delay } => {
                let (name, site) = (keep(name), keep_site(site));
                let args = Args {
                    id: id(task),
                    cause: id(cause),
                    source: Some(source.name()),
                    site: site.as_deref(),
                    delay,
                    ..none()
                };
                out(&mut Event { name: &name, ..event("i", "schedule", "", args) });
                if self.scheduled.len() < SCHEDULED {
                    self.scheduled.insert(task, (name, site, cause));
                }
            }
            Record::Cancel { id: task } => {
                self.scheduled.remove(&task);
                out(&mut event("i", "cancel", "cancel", Args { id: id(task), ..none() }));
            }
            Record::BeginTask { id, source, ready, queued, via } => {
                let (name, site, cause) =
                    self.scheduled.remove(&id).unwrap_or_else(|| (source.name().into(), None, Id::NONE));
                let category = if source.is_microtask() { "microtask" } else { "task" };
                begin(Slice {
                    category,
                    name,
                    site,
                    cause,
                    task: Some((id, source, [ready, queued], via)),
                    ..Slice::default()
                });
            }
            Record::Begin { kind, name, site } => {
                let category = match kind {
                    SpanKind::Gui => "gui",
                    SpanKind::Blocked => "blocked",
                    SpanKind::Phase => "phase",
                };
                begin(Slice { category, name: keep(name), site: keep_site(site), ..Slice::default() });
            }
            Record::BeginPoll { timeout, reason } => begin(Slice {
                category: "phase",
                name: "poll".into(),
                poll: Some((timeout, keep(reason))),
                ..Slice::default()
            }),
            Record::Resite { site } => {
                thread.open.last_mut().into_iter().for_each(|slice| slice.site = keep_site(Some(site)))
            }
            Record::End => thread.open.pop().into_iter().for_each(|slice| out(&mut slice.event(pid, tid, time))),
            Record::Message { id: message, sent_because, name, summary, size, start } => {
                let (direction, flow) = if sent_because.is_some() { ("send", "s") } else { ("receive", "f") };
                let args = Args {
                    id: id(message),
                    direction: Some(direction),
                    cause: sent_because.and_then(id),
                    size: Some(size),
                    summary: Some(summary),
                    ..none()
                };
                out(&mut Event {
                    time: start,
                    duration: Some(time.saturating_sub(start)),
                    ..event("X", "ipc", name, args)
                });
                out(&mut Event { time: start, flow: Some(message.0), ..event(flow, "ipc", name, none()) });
            }
            Record::Handover { name, task, start } => out(&mut Event {
                time: start.unwrap_or(time),
                duration: Some(start.map_or(0, |start| time.saturating_sub(start))),
                ..event("X", "handover", name, Args { task: id(task), ..none() })
            }),
            Record::Queue { thread, source, length } => {
                let name = format!(
                    "{}queue {}",
                    if thread == "js" { String::new() } else { format!("{thread} ") },
                    source.name()
                );
                out(&mut Event { name: &name, ..event("C", "queue", "", Args { length: Some(length), ..none() }) });
            }
            Record::Console { level, text, cause, site } => out(&mut event(
                "i",
                "console",
                level.name(),
                Args { text: Some(text), cause: id(cause), site, ..none() },
            )),
            Record::Step { name, site, stack } => {
                let stack = stack.into_iter().map(|(name, site)| Frame { name, site }).collect();
                out(&mut event("i", "step", name, Args { site: Some(site), stack: Some(stack), ..none() }));
            }
            Record::FrameCallback { name, handle, site } => {
                out(&mut event("i", "frame-callback", name, Args { handle: Some(handle), site, ..none() }))
            }
            Record::Picture { png } => out(&mut event(
                "i",
                "picture",
                "picture",
                Args { png: Some(base64::prelude::BASE64_STANDARD.encode(png)), ..none() },
            )),
            Record::Process { what, pid, tab, detail } if is_browser => {
                let about = Args { pid: Some(pid), tab: (tab != 0).then_some(tab), ..none() };
                out(&mut match what {
                    "crash" => event("i", "crash", what, Args { reason: Some(detail), ..about }),
                    _ => event("i", "process", what, Args { detail: Some(detail), ..about }),
                });
            }
            Record::Process { .. } => {}
        }
    }

    /// Writes what is still open as ending now.
    pub fn cut_open_slices(&self, out: Out) {
        let now = os::now();
        for (tid, slice) in self.all_open() {
            let mut event = slice.event(self.pid, tid, now);
            event.args.unfinished = Some(true);
            out(&mut event);
        }
    }

    pub fn open_slices(&self, origin: u64) -> impl Iterator<Item = serde_json::Value> {
        self.all_open().map(move |(tid, slice)| {
            let ts = microseconds(slice.start.saturating_sub(origin));
            serde_json::json!({ "pid": self.pid, "tid": tid, "cat": slice.category, "name": slice.name, "ts": ts })
        })
    }

    fn all_open(&self) -> impl Iterator<Item = (u32, &Slice)> {
        self.threads.iter().flat_map(|(tid, thread)| thread.open.iter().map(|slice| (*tid, slice)))
    }
}

impl Slice {
    fn event(&self, pid: u32, tid: u32, end: u64) -> Event<'_> {
        let mut args = Args { site: self.site.as_deref(), cause: id(self.cause), ..Args::default() };
        if let Some((task, source, _, via)) = self.task {
            (args.id, args.source, args.via) = (id(task), Some(source.name()), id(via));
        }
        (args.timeout, args.reason) = self.poll.as_ref().map(|(timeout, reason)| (*timeout, &**reason)).unzip();
        let (duration, waited) = (Some(end.saturating_sub(self.start)), self.task.map(|(_, _, waited, _)| waited));
        Event {
            phase: "X",
            category: self.category,
            name: &self.name,
            pid,
            tid,
            time: self.start,
            duration,
            waited,
            args,
            ..Event::default()
        }
    }
}
