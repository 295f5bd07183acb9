//! Collects what every process records, and hands it to sinks as trace events.
//!
//! Records wait in each process's ring. While there is a sink, the collector's thread empties the
//! rings a hundred times a second; with none, nothing is recorded and nothing wakes.

use crate::Result;
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tabscope_protocol::trace::{self, Ring};
use tabscope_protocol::{BrowserId, DocumentId, ProcessId, TabId, os};
use tabscope_trace::{Assembler, Event, HostedDocument, Phase, ProcessKind, Sink};
use tabscope_words::{Phrase, say};

const TICK: Duration = Duration::from_millis(10);

/// How a sink ended. It may have a warning.
pub type Ending = Result<Option<Phrase>>;

pub(crate) struct Watched {
    pub pid: u32,
    pub id: ProcessId,
    pub browser: BrowserId,
    pub ring: Arc<Ring>,
}

struct Attached {
    number: u64,
    browser: BrowserId,
    /// The zero of its times.
    origin: u64,
    sink: Box<dyn Sink>,
}

#[derive(Default)]
struct Collector {
    children: BTreeMap<u32, (Watched, Assembler)>,
    own: Option<Assembler>,
    sinks: Vec<Attached>,
    recordings: u64,
    /// For each browser that has a host.
    hosts: BTreeMap<BrowserId, BrowserId>,
}

static COLLECTOR: Mutex<Collector> = Mutex::new(Collector {
    children: BTreeMap::new(),
    own: None,
    sinks: Vec::new(),
    recordings: 0,
    hosts: BTreeMap::new(),
});
static WANTED: Condvar = Condvar::new();
/// The browsers that have a sink. Apart from the collector, so that asking never waits for a disk.
static WATCHED: Mutex<Vec<BrowserId>> = Mutex::new(Vec::new());
static OWN_RING: OnceLock<&'static Ring> = OnceLock::new();

/// Ends its sink when it is given to `detach`.
pub struct Attachment {
    number: u64,
    /// The zero of its events' times.
    pub origin: u64,
}

fn deliver(sinks: &mut [Attached], browser: Option<BrowserId>, event: &mut Event) {
    for attached in sinks.iter_mut().filter(|attached| browser.is_none_or(|browser| browser == attached.browser)) {
        event.origin = attached.origin;
        if event.time >= attached.origin || event.phase == Phase::Metadata {
            attached.sink.accept(event);
        }
    }
}

impl Collector {
    fn collect(&mut self) {
        let Collector { children, own: Some(own), sinks, .. } = self else { return };
        let owners: BTreeMap<_, _> = children
            .values()
            .flat_map(|(it, _)| [((false, it.id.0), it.browser), ((true, it.pid), it.browser)])
            .collect();
        // The browser process's ring comes last, so that a child's end follows its last records.
        for (process, assembler) in children.values_mut() {
            assembler.drain(&process.ring, &mut |event| deliver(sinks, Some(process.browser), event));
        }
        if let Some(ring) = OWN_RING.get() {
            own.drain(ring, &mut |event| {
                let about = event.args.pid.map(|pid| (true, pid)).or(event.serves.map(|id| (false, id.0)));
                // What concerns a child that has been forgotten concerns no sink.
                if let Some(browser) =
                    about.map_or(Some(None), |about| owners.get(&about).map(|browser| Some(*browser)))
                {
                    deliver(sinks, browser, event);
                }
            });
        }
        for Attached { browser, origin, sink, .. } in sinks {
            let own_children = || children.values().filter(|(process, _)| process.browser == *browser);
            sink.flush(&|| own_children().flat_map(|(_, assembler)| assembler.open_slices(*origin)).collect());
        }
    }

    /// Tells each ring whether anyone listens. A new number makes threads and files name themselves again.
    fn set_recording(&mut self) {
        let watched: Vec<BrowserId> = self.sinks.iter().map(|attached| attached.browser).collect();
        let number = |is_watched: bool| if is_watched { self.recordings } else { 0 };
        self.children
            .values()
            .for_each(|(process, _)| process.ring.set_recording(number(watched.contains(&process.browser))));
        OWN_RING.get().into_iter().for_each(|ring| ring.set_recording(number(!watched.is_empty())));
        *WATCHED.lock() = watched;
    }

    /// Gives the browser whose sinks get the ring's records.
    fn prepare(&self, ring: &Ring, browser: BrowserId) -> BrowserId {
        let browser = self.hosts.get(&browser).copied().unwrap_or(browser);
        ring.set_recording(if is_watched(browser) { self.recordings } else { 0 });
        browser
    }

    fn end(&mut self, number: u64) -> Ending {
        let Some(index) = self.sinks.iter().position(|attached| attached.number == number) else { return Ok(None) };
        let mut ended = [self.sinks.remove(index)];
        let is_last = self.sinks.iter().all(|other| other.browser != ended[0].browser);
        self.set_recording();
        self.sinks.extend(ended);
        self.collect();
        ended = [self.sinks.pop().expect("it was put back just now")];
        let browser = ended[0].browser;
        for (_, assembler) in self.children.values_mut().filter(|(process, _)| process.browser == browser) {
            assembler.cut_open_slices(&mut |event| deliver(&mut ended, None, event));
            if is_last {
                assembler.reset();
            }
        }
        ended[0].sink.finish()
    }
}

pub fn attach(browser: BrowserId, sink: impl Sink + 'static) -> Result<Attachment> {
    let mut collector = COLLECTOR.lock();
    if collector.own.is_none() {
        let ring = trace::install(Ring::create()?.0);
        OWN_RING.get_or_init(|| ring);
        std::thread::Builder::new().name("collector".into()).spawn(collect_forever)?;
        collector.own = Some(Assembler::new(std::process::id(), ProcessKind::Browser));
    }
    collector.recordings += 1;
    let (number, origin) = (collector.recordings, os::now());
    let mut attached = [Attached { number, browser, origin, sink: Box::new(sink) }];
    let children =
        collector.children.values().filter(|(process, _)| process.browser == browser).map(|(_, assembler)| assembler);
    for assembler in collector.own.iter().chain(children) {
        assembler.introduce(&mut |event| deliver(&mut attached, None, event));
        assembler.introduce_documents(&mut |event| deliver(&mut attached, None, event));
    }
    collector.sinks.extend(attached);
    collector.set_recording();
    WANTED.notify_one();
    Ok(Attachment { number, origin })
}

pub fn detach(attachment: Attachment) -> Ending {
    COLLECTOR.lock().end(attachment.number)
}

pub fn detach_all() -> Vec<Ending> {
    // A sink may be stuck behind an output that no one reads.
    let Some(mut collector) = COLLECTOR.try_lock_for(Duration::from_secs(10)) else {
        return vec![Err(say!("trace.stuck"))];
    };
    let numbers: Vec<u64> = collector.sinks.iter().map(|attached| attached.number).collect();
    numbers.into_iter().map(|number| collector.end(number)).collect()
}

fn collect_forever() {
    loop {
        let mut collector = COLLECTOR.lock();
        WANTED.wait_while(&mut collector, |collector| collector.sinks.is_empty());
        collector.collect();
        drop(collector);
        std::thread::sleep(TICK);
    }
}

/// Has the sinks catch up with all that has happened.
pub fn catch_up(browser: BrowserId) {
    if is_watched(browser) {
        COLLECTOR.lock().collect();
    }
}

pub fn is_watched(browser: BrowserId) -> bool {
    WATCHED.lock().contains(&browser)
}

pub(crate) fn record_as(guest: BrowserId, host: BrowserId) {
    COLLECTOR.lock().hosts.insert(guest, host);
}

/// For a child that speaks first, and so may do it before `watch`.
pub(crate) fn prepare(ring: &Ring, browser: BrowserId) {
    COLLECTOR.lock().prepare(ring, browser);
}

pub(crate) fn watch(mut process: Watched, kind: ProcessKind) {
    let mut collector = COLLECTOR.lock();
    process.browser = collector.prepare(&process.ring, process.browser);
    let assembler = Assembler::new(process.pid, kind);
    assembler.introduce(&mut |event| deliver(&mut collector.sinks, Some(process.browser), event));
    collector.children.insert(process.pid, (process, assembler));
}

/// Says which tab a child has been given.
pub(crate) fn label(pid: u32, tab: TabId, url: &str) {
    let Collector { children, sinks, .. } = &mut *COLLECTOR.lock();
    if let Some((process, assembler)) = children.get_mut(&pid) {
        assembler.assign(tab, url);
        assembler.introduce(&mut |event| deliver(sinks, Some(process.browser), event));
    }
}

pub(crate) fn add_document(pid: u32, id: DocumentId, document: HostedDocument) {
    let Collector { children, sinks, .. } = &mut *COLLECTOR.lock();
    if let Some((process, assembler)) = children.get_mut(&pid) {
        assembler.add_document(id, document, &mut |event| deliver(sinks, Some(process.browser), event));
    }
}

pub(crate) fn remove_document(pid: u32, id: DocumentId) {
    let Collector { children, sinks, .. } = &mut *COLLECTOR.lock();
    if let Some((process, assembler)) = children.get_mut(&pid) {
        assembler.remove_document(id, &mut |event| deliver(sinks, Some(process.browser), event));
    }
}

/// Takes a dead child's last records, and the slices that it never ended.
pub(crate) fn forget(pid: u32) {
    let mut collector = COLLECTOR.lock();
    if !collector.sinks.is_empty() {
        collector.collect();
    }
    if let Some((process, mut assembler)) = collector.children.remove(&pid) {
        assembler.cut_open_slices(&mut |event| deliver(&mut collector.sinks, Some(process.browser), event));
        collector.own.iter_mut().for_each(|own| own.forget_child(process.id));
    }
}
