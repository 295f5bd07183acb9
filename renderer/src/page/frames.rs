//! When the rendering update runs, and `js`'s side of every wait for style or layout.

use crate::dom::{Dom, dom};
use crate::rendering::{Freshness, Motion, View};
use crate::threads::gui;
use std::cell::Cell;
use tabscope_protocol::Id;
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{Js, Natives, Value, to_js};
use tabscope_runtime::event_loop::idle::Hold;
use tabscope_runtime::event_loop::{self, Plan, Wait};
use tabscope_runtime::object;
use tabscope_runtime::seam::agenda::FRAME_INTERVAL;
use tabscope_runtime::seam::{self, MILLISECOND};

/// Why a frame is wanted, from the weakest reason up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reason {
    /// An animation that never ends does not keep the tab from being idle.
    EndlessAnimation,
    Change,
    PageCode,
}

thread_local! {
    static WANTED: Cell<Option<Reason>> = const { Cell::new(None) };
    static PENDING: Cell<Option<(Id, Reason)>> = const { Cell::new(None) };
    static LAST_FRAME: Cell<Option<u64>> = const { Cell::new(None) };
    /// Animations stand still during a task.
    static ANIMATION_TIME: Cell<Option<u64>> = const { Cell::new(None) };
    static MOTION: Cell<Motion> = const { Cell::new(Motion::Still) };
}

fn want(reason: Reason) {
    if WANTED.get() < Some(reason) {
        WANTED.set(Some(reason));
    }
}

/// After each task: plans a frame if one is wanted, at most 60 times a second.
pub(super) fn schedule() {
    ANIMATION_TIME.set(None);
    if std::mem::take(&mut dom().changes.wants_frame) {
        want(Reason::Change);
    }
    let Some(reason) = WANTED.take().filter(|reason| PENDING.get().is_none_or(|(_, pending)| pending < *reason)) else {
        return;
    };
    PENDING.take().into_iter().for_each(|(weaker, _)| event_loop::cancel(weaker));
    let earliest = LAST_FRAME.get().map_or(0, |last| last + FRAME_INTERVAL).max(seam::now());
    // A display's next refresh is never this very moment, so what is queued now goes first.
    let due = earliest.max(seam::now() + MILLISECOND);
    let wait = if reason == Reason::PageCode { Wait::Frame(earliest) } else { Wait::Housekeeping };
    let hold = (reason != Reason::EndlessAnimation).then(|| Hold::new(Source::Rendering));
    let task = event_loop::queue_at(Plan::new(Source::Rendering, "frame"), due, wait, hold, move |()| {
        update_the_rendering(due)
    });
    PENDING.set(Some((task, reason)));
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>
fn update_the_rendering(due: u64) -> Js<()> {
    PENDING.set(None);
    // Frames keep their beat when they are a little late.
    let time = if seam::now() < due + FRAME_INTERVAL { due } else { seam::now() };
    LAST_FRAME.set(Some(time));
    agent().hooks.call("updateRendering", &[to_js(seam::time_stamp(time))?]).map(drop)
}

/// Has `gui` bring the page that far up to date, and then answer.
pub fn ask<T: Default + Send + 'static>(
    freshness: Freshness,
    question: impl Fn(&mut View, &Dom) -> T + Send + 'static,
) -> T {
    let reason = match freshness {
        Freshness::Style if dom().changes.any => "forced style",
        Freshness::Layout if dom().changes.any => "forced layout",
        _ => "layout query",
    };
    lend(reason, freshness, question)
}

fn lend<T: Default + Send + 'static>(
    reason: &str,
    freshness: Freshness,
    work: impl Fn(&mut View, &Dom) -> T + Send + 'static,
) -> T {
    let time = ANIMATION_TIME.get().unwrap_or_else(seam::now);
    ANIMATION_TIME.set(Some(time));
    let seconds = seam::time_stamp(time) / 1e3;
    let (result, wanted, motion) = gui::lend(reason, move |gui| {
        let view = gui.view();
        (view.answer(&mut dom(), freshness, seconds, work), view.take_wanted_resources(), view.motion())
    });
    for url in wanted {
        let plan = Plan::new(Source::Networking, "request a file for a style sheet");
        event_loop::queue(plan, move |()| agent().hooks.call("resourceWanted", &[to_js(url)?]).map(drop));
    }
    MOTION.set(motion);
    match motion {
        Motion::Finite => want(Reason::Change),
        Motion::Endless if !seam::is_virtual() => want(Reason::EndlessAnimation),
        _ => {}
    }
    result
}

pub(super) fn paint() {
    dom().changes.wants_frame = false;
    // No one looks at an explored run, and without style sheets nothing can come of its frames.
    if !seam::is_exploring() || crate::rendering::has_style(&dom()) {
        lend("frame", Freshness::Picture, |_, _| ());
    }
}

fn update_animations() -> Js<Vec<Value>> {
    if MOTION.get() == Motion::Still {
        return Ok(Vec::new());
    }
    let events = lend("frame", Freshness::Style, |view, _| view.take_animation_events());
    events
        .into_iter()
        .map(|it| object! { "element": it.element, "type": it.kind, "name": it.name, "elapsedTime": it.elapsed })
        .collect()
}

pub(super) fn install(natives: &Natives) {
    natives.add("requestFrame", |observable: bool| want(if observable { Reason::PageCode } else { Reason::Change }));
    natives.add("updateAnimations", update_animations);
    natives.add("paint", paint);
}
