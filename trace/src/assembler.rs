//! Turns one process's records into events: it pairs each end with its beginning, and each task
//! with what was said of it when it was scheduled. A child can write anything into its ring, so
//! all that is kept here is bounded.

use crate::documents::HostedDocument;
use crate::event::{Args, Category, Event, Frame, Metadata, Phase};
use crate::narration::name_of;
use crate::provisional::Sites;
use crate::secrets;
use base64::Engine;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use tabscope_protocol::label::Kind;
use tabscope_protocol::text::{clip, file_name};
use tabscope_protocol::trace::{Activity, Entry, Fate, Inherited, PollReason, Record, Ring, Source};
use tabscope_protocol::{DocumentId, Id, ProcessId, TabId, codec, os};
use tabscope_words::Language;

const SCHEDULED: usize = 1 << 20;
const THREADS: usize = 4096;
const NESTING: usize = 64;
const DETAIL_BYTES: usize = 200;

type Out<'a> = &'a mut dyn FnMut(&mut Event);

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum ProcessKind {
    Browser,
    Network,
    Renderer,
    Node,
}

/// What a slice is called, and why and where it was asked for.
#[derive(Default)]
struct About {
    name: Box<str>,
    kind: Option<Kind>,
    detail: Box<str>,
    site: Option<Box<str>>,
    inherited: Option<Inherited>,
    cause: Id,
    is_held: bool,
}

struct Slice {
    category: Category,
    about: About,
    start: u64,
    /// Its id, its queue, when it became ready and was queued, and the message that made it ready.
    task: Option<(Id, Source, [u64; 2], Id)>,
    poll: Option<(Option<u64>, PollReason)>,
}

#[derive(Default)]
struct Thread {
    open: Vec<Slice>,
    serves: Option<ProcessId>,
}

pub struct Assembler {
    pid: u32,
    kind: ProcessKind,
    tab: Option<(TabId, String)>,
    documents: BTreeMap<DocumentId, HostedDocument>,
    threads: FxHashMap<u32, Thread>,
    scheduled: FxHashMap<Id, About>,
    sites: Sites,
}

fn id(id: Id) -> Option<u64> {
    (!id.is_none()).then_some(id.0)
}

impl Assembler {
    pub fn new(pid: u32, kind: ProcessKind) -> Assembler {
        let (threads, scheduled, sites) = Default::default();
        Assembler { pid, kind, tab: None, documents: BTreeMap::new(), threads, scheduled, sites }
    }

    pub fn assign(&mut self, tab: TabId, url: &str) {
        self.tab = Some((tab, clip(&secrets::hide(url), 4096).into_owned()));
    }

    pub fn add_document(&mut self, id: DocumentId, mut document: HostedDocument, out: Out) {
        let url = clip(&secrets::hide(&document.url), 4096).into_owned();
        document.url = url;
        out(&mut document.event(Metadata::DocumentEntered, self.pid));
        self.documents.insert(id, document);
    }

    pub fn remove_document(&mut self, id: DocumentId, out: Out) {
        if let Some(document) = self.documents.remove(&id) {
            out(&mut document.event(Metadata::DocumentLeft, self.pid));
        }
    }

    /// For a recording that starts after they came.
    pub fn introduce_documents(&self, out: Out) {
        self.documents.values().for_each(|document| out(&mut document.event(Metadata::DocumentEntered, self.pid)));
    }

    pub fn reset(&mut self) {
        (self.threads, self.scheduled) = Default::default();
    }

    pub fn introduce(&self, out: Out) {
        let name = match &self.tab {
            Some((TabId::SERVER, url)) => format!("server: {}", file_name(url)),
            Some((tab, url)) => format!("tab {}: {}", tab.0, file_name(url)),
            None if matches!(self.kind, ProcessKind::Browser | ProcessKind::Network) => <&str>::from(self.kind).into(),
            None => return,
        };
        let (tab, url) = self.tab.as_ref().map(|(tab, url)| (tab.0, url.as_str())).unzip();
        let args = Args { name: Some(&name), kind: Some(self.kind.into()), tab, url, ..Args::default() };
        out(&mut Event::metadata(Metadata::ProcessName, self.pid, 0, args));
    }

    pub fn drain(&mut self, ring: &Ring, out: Out) {
        let mut lost = ring.take_dropped();
        ring.drain(|bytes| match codec::decode::<Entry>(bytes) {
            Ok(Entry { record: Record::PasswordField { name }, .. }) => secrets::note_password_field(name),
            Ok(Entry { record: Record::AwaitSites, .. }) => self.sites.start_holding(),
            Ok(Entry { record: Record::Sites { settled }, .. }) => {
                self.sites.settle(&settled);
                self.release_held(out);
            }
            Ok(_) if self.sites.hold(bytes) => {}
            Ok(entry) => self.assemble(entry, out),
            Err(_) => lost += 1,
        });
        if self.sites.is_full() {
            self.release_held(out);
        }
        if self.threads.len() >= THREADS / 2 {
            self.threads.retain(|_, thread| !thread.open.is_empty() || thread.serves.is_some());
        }
        if lost > 0 {
            out(&mut Event::dropped(self.pid, lost));
        }
    }

    fn release_held(&mut self, out: Out) {
        for bytes in self.sites.release() {
            codec::decode(&bytes).into_iter().for_each(|entry| self.assemble(entry, out));
        }
    }

    /// Forgets the threads that served a child.
    pub fn forget_child(&mut self, child: ProcessId) {
        self.threads.retain(|_, thread| thread.serves != Some(child));
    }

    fn assemble(&mut self, Entry { time, thread: tid, record }: Entry, out: Out) {
        if self.threads.len() >= THREADS && !self.threads.contains_key(&tid) {
            return out(&mut Event::dropped(self.pid, 1));
        }
        let (pid, is_browser, sites) = (self.pid, self.kind == ProcessKind::Browser, &self.sites);
        let thread = self.threads.entry(tid).or_default();
        let (serves, none) = (thread.serves, Args::default);
        let mut emit = |category, name: &str, start: Option<u64>, args: Args| {
            let (phase, duration) = start.map(|start| (Phase::Slice, time.saturating_sub(start))).unzip();
            let (phase, time) = (phase.unwrap_or(Phase::Instant), start.unwrap_or(time));
            out(&mut Event { phase, category, name, pid, tid, time, duration, args, serves, ..Event::default() });
        };
        let mut begin = |category, about, task, poll| {
            thread.open.extend((thread.open.len() < NESTING).then_some(Slice {
                category,
                about,
                start: time,
                task,
                poll,
            }));
        };
        let resolve = |site: Option<&str>| site.map(|site| sites.resolve(site));
        match record {
            Record::Thread { name } => {
                // The browser process calls the threads of a child's link `ipc-in-N` and `ipc-out-N`.
                let number = name.strip_prefix("ipc-").and_then(|rest| rest.rsplit('-').next()?.parse().ok());
                thread.serves = number.filter(|_| is_browser).map(ProcessId);
                let name = match name {
                    "main" if is_browser => "browser",
                    "main" => "ipc-reader",
                    name => name,
                };
                let event = Event::metadata(Metadata::ThreadName, pid, tid, Args { name: Some(name), ..none() });
                out(&mut Event { serves: thread.serves, ..event });
            }
            Record::File { url, text } => {
                out(&mut Event::metadata(Metadata::Source, pid, 0, Args { url: Some(url), text: Some(text), ..none() }))
            }
            Record::Schedule { id: task, cause, source, kind, detail, site, inherited, delay } => {
                let label = kind.about(clip(&secrets::hide(detail), DETAIL_BYTES));
                let name = label.words().text(Language::English).into();
                let about = About {
                    name,
                    kind: Some(kind),
                    detail: label.detail.into(),
                    site: resolve(site),
                    inherited,
                    cause,
                    is_held: false,
                };
                let args = Args { id: id(task), source: Some(source.name()), delay, ..about.args() };
                emit(Category::Schedule, &about.name, None, args);
                if self.scheduled.len() < SCHEDULED {
                    self.scheduled.insert(task, about);
                }
            }
            Record::Cancel { id: task } => {
                self.scheduled.remove(&task);
                emit(Category::Cancel, "cancel", None, Args { id: id(task), ..none() });
            }
            Record::BeginTask { id, source, ready, queued, via } => {
                let about = self
                    .scheduled
                    .remove(&id)
                    .unwrap_or_else(|| About { name: source.name().into(), ..About::default() });
                let category = if source.is_microtask() { Category::Microtask } else { Category::Task };
                begin(category, about, Some((id, source, [ready, queued], via)), None);
            }
            Record::Begin { activity, site } => {
                let (category, name, poll) = match activity {
                    Activity::Gui(work) => (Category::Gui, work.name(), None),
                    Activity::Blocked(blocker) => (Category::Blocked, blocker.name(), None),
                    Activity::Phase(phase) => (Category::Phase, phase.name(), None),
                    Activity::Poll(timeout, reason) => (Category::Phase, "poll", Some((timeout, reason))),
                };
                begin(category, About { name: name.into(), site: resolve(site), ..About::default() }, None, poll);
            }
            Record::Resite { site } => {
                if let Some(Slice { about, .. }) = thread.open.last_mut() {
                    (about.site, about.inherited) = (resolve(Some(site)), None);
                }
            }
            Record::Held => thread.open.last_mut().into_iter().for_each(|slice| slice.about.is_held = true),
            Record::Recause { cause } => thread.open.last_mut().into_iter().for_each(|slice| slice.about.cause = cause),
            Record::End => thread.open.pop().into_iter().for_each(|slice| out(&mut slice.event(pid, tid, time))),
            Record::Message { id: message, sent_because, name, variant, summary, size, start } => {
                let (direction, phase) =
                    if sent_because.is_some() { ("send", Phase::FlowStart) } else { ("receive", Phase::FlowEnd) };
                let (cause, direction, size, summary) =
                    (sent_because.and_then(id), Some(direction), Some(size), Some(summary));
                emit(
                    Category::Message,
                    name,
                    Some(start),
                    Args { id: id(message), cause, direction, variant, size, summary, ..none() },
                );
                let (category, flow) = (Category::Message, Some(message.0));
                out(&mut Event { phase, category, name, pid, tid, time: start, flow, serves, ..Event::default() });
            }
            Record::Handover { why, task, start } => {
                emit(Category::Handover, why.name(), start.or(Some(time)), Args { task: id(task), ..none() })
            }
            Record::Queue { thread, source, length } => {
                let owner = if thread == "js" { String::new() } else { format!("{thread} ") };
                let (name, args) =
                    (&format!("{owner}queue {}", source.name()), Args { length: Some(length), ..none() });
                out(&mut Event {
                    phase: Phase::Counter,
                    category: Category::Queue,
                    name,
                    pid,
                    tid,
                    time,
                    args,
                    ..Event::default()
                });
            }
            Record::Console { level, text, cause, site } => {
                let site = resolve(site);
                emit(
                    Category::Console,
                    level.into(),
                    None,
                    Args { text: Some(text), cause: id(cause), site: site.as_deref(), ..none() },
                )
            }
            Record::Step { name, site, stack } => {
                let stack = stack.into_iter().map(|(name, site)| Frame { name, site: sites.resolve(site) }).collect();
                emit(
                    Category::Step,
                    name,
                    None,
                    Args { site: Some(&sites.resolve(site)), stack: Some(stack), ..none() },
                );
            }
            Record::FrameCallback { what, handle, site } => {
                let site = resolve(site);
                emit(
                    Category::FrameCallback,
                    what.name(),
                    None,
                    Args { handle: Some(handle), site: site.as_deref(), ..none() },
                )
            }
            Record::Stage { what, cause, words } => {
                let words = words.both();
                let args = Args { cause: id(cause), detail: Some(&words.en), words: Some(words.clone()), ..none() };
                emit(Category::Stage, what.name(), None, args)
            }
            Record::Picture { png } => emit(
                Category::Picture,
                "picture",
                None,
                Args { png: Some(base64::prelude::BASE64_STANDARD.encode(png)), ..none() },
            ),
            Record::Process { what, pid, tab, detail, code } if is_browser => {
                let words = detail.map(|detail| detail.both());
                let english = Some(words.as_ref().map_or("", |words| &words.en));
                let args = Args { pid: Some(pid), tab: tab.map(|tab| tab.0), code, words: words.clone(), ..none() };
                match what {
                    Fate::Crash => emit(Category::Crash, what.name(), None, Args { reason: english, ..args }),
                    _ => emit(Category::Process, what.name(), None, Args { detail: english, ..args }),
                }
            }
            Record::Process { .. } | Record::AwaitSites | Record::Sites { .. } | Record::PasswordField { .. } => {}
        }
    }

    /// Writes what is still open as ending now.
    pub fn cut_open_slices(&mut self, out: Out) {
        self.release_held(out);
        let now = os::now();
        for (tid, slice) in self.all_open() {
            let mut event = slice.event(self.pid, tid, now);
            event.args.unfinished = Some(true);
            out(&mut event);
        }
    }

    pub fn open_slices(&self, origin: u64) -> impl Iterator<Item = serde_json::Value> {
        self.all_open().map(move |(tid, slice)| {
            let mut event = slice.event(self.pid, tid, slice.start);
            (event.origin, event.duration, event.args.unfinished) = (origin, None, Some(true));
            serde_json::from_str(&event.to_json()).expect("it was written just now")
        })
    }

    fn all_open(&self) -> impl Iterator<Item = (u32, &Slice)> {
        self.threads.iter().flat_map(|(tid, thread)| thread.open.iter().map(|slice| (*tid, slice)))
    }
}

impl About {
    fn args(&self) -> Args<'_> {
        Args {
            kind: self.kind.map(Kind::name),
            detail: Some(&*self.detail).filter(|detail| !detail.is_empty()),
            site: self.site.as_deref(),
            inherited: self.inherited.map(Inherited::name),
            cause: id(self.cause),
            held: self.is_held.then_some(true),
            ..Args::default()
        }
    }
}

impl Slice {
    fn event(&self, pid: u32, tid: u32, end: u64) -> Event<'_> {
        let mut args = self.about.args();
        if let Some((task, source, _, via)) = self.task {
            (args.id, args.source, args.via) = (id(task), Some(source.name()), id(via));
        }
        if let Some((timeout, reason)) = self.poll {
            (args.timeout, args.reason) = (Some(timeout.map_or(-1, |ms| ms as i64)), Some(reason.name()));
            args.words = Some(name_of("names.poll", reason.name()).both());
        }
        let (duration, waited) = (Some(end.saturating_sub(self.start)), self.task.map(|(_, _, waited, _)| waited));
        let (phase, category, name) = (Phase::Slice, self.category, &*self.about.name);
        Event { phase, category, name, pid, tid, time: self.start, duration, waited, args, ..Event::default() }
    }
}
