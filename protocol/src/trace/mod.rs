//! Recording what a thread does. When no one records, each call costs one load.

mod activity;
mod record;
mod ring;

pub use activity::*;
pub use record::{Entry, Record};
pub use ring::Ring;

use crate::{Id, codec, os};
use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

/// A provisional site is the one without its source map, then this and a number.
pub const PROVISIONAL_MARK: char = '\u{1}';

static RING: OnceLock<Ring> = OnceLock::new();
static LISTENER: OnceLock<fn(&Record)> = OnceLock::new();

thread_local! {
    static CAUSE: Cell<Id> = const { Cell::new(Id::NONE) };
    static THREAD_ID: u32 = os::thread_id();
    /// The recording that knows this thread's name.
    static NAMED_IN: Cell<u64> = const { Cell::new(0) };
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives this process its ring.
pub fn install(ring: Ring) -> &'static Ring {
    RING.get_or_init(|| ring)
}

/// Also hands every record to `listener`, on the thread that made it.
pub fn listen(listener: fn(&Record)) {
    LISTENER.get_or_init(|| listener);
}

/// The number of the recording under way, or 0.
#[inline]
pub fn recording() -> u64 {
    RING.get().map_or(0, Ring::recording)
}

#[inline]
pub fn is_recording() -> bool {
    recording() != 0
}

/// Whether records go anywhere.
#[inline]
pub fn is_on() -> bool {
    is_recording() || LISTENER.get().is_some()
}

/// The task, microtask or message that this thread is working on.
pub fn cause() -> Id {
    CAUSE.get()
}

pub fn set_cause(cause: Id) -> Id {
    CAUSE.replace(cause)
}

#[inline]
pub fn record(record: Record) {
    if is_on() {
        deliver(record);
    }
}

pub fn stage(what: Stage, cause: Id, words: impl FnOnce() -> tabscope_words::Phrase) {
    if is_recording() {
        deliver(Record::Stage { what, cause, words: words() });
    }
}

fn deliver(record: Record) {
    if let Some(listener) = LISTENER.get() {
        listener(&record);
    }
    let Some(ring) = RING.get().filter(|ring| ring.recording() != 0) else { return };
    if NAMED_IN.replace(ring.recording()) != ring.recording() {
        write(ring, Record::Thread { name: std::thread::current().name().unwrap_or("thread") });
    }
    write(ring, record);
}

fn write(ring: &Ring, record: Record) {
    SCRATCH.with_borrow_mut(|bytes| {
        bytes.clear();
        codec::encode_into(&Entry { time: os::now(), thread: THREAD_ID.with(|id| *id), record }, bytes);
        ring.write(bytes);
    });
}

/// Says why this process is about to die, where the browser process will find it. It takes an encoded `Phrase`,
/// so that the allocator can call it.
pub fn leave_crash_reason(encoded: &[u8]) {
    if let Some(ring) = RING.get() {
        ring.set_crash_reason(encoded);
    }
}

/// A slice of this thread's time, which ends when dropped.
#[must_use]
pub struct Span(bool);

impl Span {
    #[inline]
    pub fn begin(begin: Record) -> Span {
        let on = is_on();
        if on {
            deliver(begin);
        }
        Span(on)
    }

    pub fn of(activity: Activity) -> Span {
        Span::begin(Record::Begin { activity, site: None })
    }
}

impl Drop for Span {
    #[inline]
    fn drop(&mut self) {
        if self.0 {
            record(Record::End);
        }
    }
}
