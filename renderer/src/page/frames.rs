//! When the rendering update runs, and `js`'s side of every wait for style or layout.

use super::document::{Document, document};
use crate::dom::{Dom, dom};
use crate::rendering::{Freshness, Motion, View};
use crate::threads::{compositor, gui};
use std::cell::Cell;
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::settings::Instrument;
use tabscope_protocol::trace::{self, Blocker, Source};
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Js, Natives, Value, to_js};
use tabscope_runtime::event_loop::idle::Hold;
use tabscope_runtime::event_loop::{self, Plan};
use tabscope_runtime::object;
use tabscope_runtime::realm::realm;
use tabscope_runtime::scheduler::{self, FRAME_INTERVAL, MILLISECOND, Wait, scheduler};

/// Why a frame is wanted, from the weakest reason up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reason {
    /// An animation that never ends does not keep the tab from being idle.
    EndlessAnimation,
    Change,
    PageCode,
}

/// Of one document.
#[derive(Default)]
pub(super) struct Frames {
    wanted: Cell<Option<Reason>>,
    pending: Cell<Option<(Id, Reason)>>,
    last: Cell<Option<u64>>,
    /// Animations stand still during a task.
    animation_time: Cell<Option<u64>>,
    motion: Cell<Option<Motion>>,
}

fn want(reason: Reason) {
    let wanted = &document().frames.wanted;
    if wanted.get() < Some(reason) {
        wanted.set(Some(reason));
    }
}

/// After each task. The inspector's steps show the screen as it is while a frame is overdue.
pub(super) fn film_if_overdue() {
    if settings().instrument != Instrument::Steps || !trace::is_recording() {
        return;
    }
    let (Document { frames, .. }, now) = (&*document(), scheduler::now());
    if frames.pending.get().is_some() && frames.last.get().is_some_and(|last| now >= last + compositor::PATIENCE) {
        compositor::film(browser::current_document().unwrap_or_default(), scheduler::time_stamp(now) / 1e3);
    }
}

/// After each task: plans a frame if one is wanted, at most 60 times a second.
pub(super) fn schedule() {
    let Document { frames, root, .. } = &*document();
    frames.animation_time.set(None);
    if std::mem::take(&mut dom().changes(*root).wants_frame) {
        want(Reason::Change);
    }
    if event_loop::background::is_hidden() {
        return;
    }
    let is_stronger = |reason: &Reason| frames.pending.get().is_none_or(|(_, pending)| pending < *reason);
    let Some(reason) = frames.wanted.take().filter(is_stronger) else { return };
    frames.pending.take().into_iter().for_each(|(weaker, _)| event_loop::cancel(weaker));
    let earliest = frames.last.get().map_or(0, |last| last + FRAME_INTERVAL).max(scheduler::now());
    // A display's next refresh is never this very moment, so what is queued now goes first.
    let due = earliest.max(scheduler::now() + MILLISECOND);
    let (wait, hold) = match reason {
        Reason::PageCode => (Wait::Frame(earliest), Some(Hold::new(Source::Rendering))),
        Reason::Change => (Wait::Housekeeping, Some(Hold::new(Source::Rendering))),
        Reason::EndlessAnimation => (Wait::Animation, None),
    };
    let plan = Plan::new(Source::Rendering, Kind::Frame);
    frames
        .pending
        .set(Some((event_loop::queue_at(plan, due, wait, hold, move |()| update_the_rendering(due)), reason)));
}

/// The frame that is pending comes once the document is shown again.
pub(super) fn put_off() {
    if let Some((task, reason)) = document().frames.pending.take() {
        event_loop::cancel(task);
        want(reason);
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering>
fn update_the_rendering(due: u64) -> Js<()> {
    document().frames.pending.set(None);
    // A frame that is a little late does not shift the frames after it.
    let time = if scheduler::now() < due + FRAME_INTERVAL { due } else { scheduler::now() };
    document().frames.last.set(Some(time));
    realm().hooks.call("updateRendering", &[to_js(scheduler::time_stamp(time))?]).map(drop)
}

/// Has `gui` bring the page that far up to date, and then answer.
pub fn ask<T: Default + Send + 'static>(
    freshness: Freshness,
    question: impl Fn(&mut View, &Dom) -> T + Send + 'static,
) -> T {
    let blocker = match freshness {
        Freshness::Style if dom().changes(document().root).any => Blocker::ForcedStyle,
        Freshness::Layout if dom().changes(document().root).any => Blocker::ForcedLayout,
        _ => Blocker::LayoutQuery,
    };
    lend(blocker, freshness, question)
}

/// In milliseconds.
fn animation_time() -> f64 {
    let time = document().frames.animation_time.get().unwrap_or_else(scheduler::now);
    document().frames.animation_time.set(Some(time));
    scheduler::time_stamp(time)
}

fn lend<T: Default + Send + 'static>(
    blocker: Blocker,
    freshness: Freshness,
    work: impl Fn(&mut View, &Dom) -> T + Send + 'static,
) -> T {
    super::style_reads::forget_if_changed();
    let seconds = animation_time() / 1e3;
    let (result, wanted, motion) = gui::lend(blocker, move |gui| {
        let view = gui.view();
        (view.answer(&mut dom(), freshness, seconds, work), view.take_wanted_resources(), view.motion())
    });
    for url in wanted {
        let plan = Plan::new(Source::Networking, Kind::StyleResource);
        event_loop::queue(plan, move |()| realm().hooks.call("resourceWanted", &[to_js(url)?]).map(drop));
    }
    document().frames.motion.set(Some(motion));
    match motion {
        Motion::Finite => want(Reason::Change),
        Motion::Endless => want(Reason::EndlessAnimation),
        _ => {}
    }
    result
}

pub(super) fn paint() {
    dom().changes(document().root).wants_frame = false;
    // An explored run makes no picture, and without style sheets its frames cause no events.
    if !settings().is_trial || crate::rendering::has_style(&dom(), document().root) {
        lend(Blocker::Frame, if settings().is_trial { Freshness::Layout } else { Freshness::Picture }, |_, _| ());
    }
}

fn update_animations() -> Js<Vec<Value>> {
    if matches!(document().frames.motion.get(), None | Some(Motion::Still)) {
        return Ok(Vec::new());
    }
    let events = lend(Blocker::Frame, Freshness::Style, |view, _| view.take_animation_events());
    events
        .into_iter()
        .map(|it| object! { "element": it.element, "type": it.kind, "name": it.name, "elapsedTime": it.elapsed })
        .collect()
}

/// The platform allows either, and a frame that is due usually goes first.
fn idle_period_goes_first() -> bool {
    let options = || [Kind::NextFrame, Kind::IdlePeriod].into_iter().filter_map(Plan::origin).collect();
    scheduler().chooser().is_some_and(|chooser| chooser.pick(&options) == 1)
}

pub(super) fn install(natives: &Natives) {
    natives.add("idlePeriodGoesFirst", idle_period_goes_first);
    natives.add("requestFrame", |observable: bool| want(if observable { Reason::PageCode } else { Reason::Change }));
    natives.add("requestEndlessFrame", || want(Reason::EndlessAnimation));
    natives.add("animationTime", animation_time);
    natives.add("updateAnimations", update_animations);
    natives.add("paint", paint);
}
