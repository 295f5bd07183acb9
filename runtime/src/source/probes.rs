//! What an instrumented source calls as it runs.

use super::registry::{self, Position};
use super::{instrument, stack};
use crate::browser::settings;
use crate::engine::{Js, Natives, Text, Value, ctx, function};
use crate::event_loop::microtasks;
use parking_lot::Mutex;
use rquickjs::object::Property;
use std::cell::Cell;
use std::sync::Arc;
use tabscope_protocol::settings::Instrument;
use tabscope_protocol::trace::{self, Record};

pub(super) const NAME: &str = "__tabscope";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Statement,
    /// Just before a `then` or a `queueMicrotask`.
    Subscribe,
    /// Just before a function pauses.
    Await,
    Yield,
    /// Just after an `await` or a `yield`.
    Resume,
    /// Just before a function returns, once its result is known.
    Return,
}

impl Kind {
    /// The name of its step in a trace.
    fn name(self) -> &'static str {
        match self {
            Kind::Statement => "step",
            Kind::Subscribe => "subscribe",
            Kind::Await => "await",
            Kind::Yield => "yield",
            Kind::Resume => "resume",
            Kind::Return => "return",
        }
    }
}

/// The place that a microtask was queued from.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    probe: Option<usize>,
    /// Whether that place asked for this very microtask.
    is_exact: bool,
}

static PROBES: Mutex<Vec<(Position, Kind)>> = Mutex::new(Vec::new());

thread_local! {
    static LAST: Cell<Option<usize>> = const { Cell::new(None) };
    /// In a microtask that has met no probe yet: whether its site is already the exact one.
    static FRESH_MICROTASK: Cell<Option<bool>> = const { Cell::new(None) };
}

pub(super) fn register(position: Position, kind: Kind) -> usize {
    let mut probes = PROBES.lock();
    probes.push((position, kind));
    probes.len() - 1
}

fn look_up(number: usize) -> Option<(Arc<str>, Kind)> {
    let (position, kind) = PROBES.lock().get(number)?.clone();
    Some((registry::site(&position), kind))
}

/// Where page code last was. A microtask that runs none passes its own origin on.
pub(crate) fn origin() -> (Origin, Option<Arc<str>>) {
    let (site, kind) = LAST.get().and_then(look_up).unzip();
    let is_exact = matches!(kind, Some(Kind::Subscribe | Kind::Await)) && FRESH_MICROTASK.get().is_none();
    (Origin { probe: LAST.get(), is_exact }, site)
}

pub(crate) fn enter_microtask(origin: Origin) {
    LAST.set(origin.probe);
    FRESH_MICROTASK.set(Some(origin.is_exact));
}

pub(crate) fn leave_microtask() {
    LAST.set(None);
    FRESH_MICROTASK.set(None);
}

pub(crate) fn enter_task() {
    LAST.set(None);
}

fn hit(number: usize) {
    microtasks::notice_new();
    LAST.set(Some(number));
    let fresh = FRESH_MICROTASK.take();
    let steps = settings().instrument == Instrument::Steps;
    let Some((site, kind)) = (steps || fresh.is_some()).then(|| look_up(number)).flatten() else { return };
    // A reaction to a promise that was pending is queued wherever that promise is settled. The
    // `await` or the callback tells the reader more.
    if fresh.is_some_and(|is_exact| !is_exact || kind == Kind::Resume) {
        trace::record(Record::Resite { site: &site });
    }
    if steps {
        let frames = stack::frames();
        let mut stack: Vec<(&str, &str)> = frames.iter().map(|(name, site)| (name.as_str(), &**site)).collect();
        stack.iter_mut().take(1).for_each(|innermost| innermost.1 = &site);
        trace::record(Record::Step { name: kind.name(), site: &site, stack });
    }
}

/// Animation frame callbacks are no tasks, so only this tells whoever steps through a run where they wait.
fn note_frame_callback(Text(name): Text, handle: u32) {
    if let Ok(what) = name.parse()
        && trace::is_on()
        && settings().instrument == Instrument::Steps
    {
        microtasks::notice_new();
        let site = stack::current_site();
        trace::record(Record::FrameCallback { what, handle, site: site.as_deref() });
    }
}

pub(super) fn is_instrumented() -> bool {
    settings().instrument != Instrument::Off
}

pub(super) fn install(natives: &Natives) -> Js<()> {
    natives.add("isInstrumented", is_instrumented);
    natives.add("noteFrameCallback", note_frame_callback);
    natives.add("stripProbes", |Text(source)| instrument::strip(&source));
    if is_instrumented() {
        let probe = |number: usize, value: Value| {
            if trace::is_on() {
                hit(number);
            }
            value
        };
        ctx().globals().prop(NAME, Property::from(function(NAME, probe)?))?;
    }
    Ok(())
}
