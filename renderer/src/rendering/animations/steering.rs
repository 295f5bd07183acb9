//! Carries out a script's `finish`, `cancel`, `pause` and seeking of a CSS animation or transition.
//!
//! Blitz lets nobody reach those, so the element's timing properties are overridden: a duration of 0 stops an
//! animation, and a negative delay starts it anew from the middle.

use super::{Animations, Run};
use crate::dom::{Dom, NodeId};
use crate::rendering::{View, css};
use blitz_dom::{BaseDocument, NodeId as TwinId};
use std::collections::BTreeMap;
use style::properties::PropertyDeclaration;

/// Milliseconds do not come back as the same seconds.
const ROUNDING: f64 = 1e-6;

pub(super) struct Steering {
    /// The element's `animation-name`. Once that changes, the page is in charge again.
    names: String,
    /// None while it is stopped.
    delay: Option<f64>,
}

impl Animations {
    fn timing_of(&self, twin: TwinId, names: &str) -> String {
        let runs: Vec<&Run> =
            names.split(", ").filter_map(|name| self.animations.get(&(twin, String::from(name)))).collect();
        let list = |item: &dyn Fn(&Run) -> String| runs.iter().map(|run| item(run)).collect::<Vec<_>>().join(",");
        let delay = |run: &Run| run.steering.as_ref().map_or(Some(run.delay), |steering| steering.delay);
        let durations = list(&|run| format!("{}s", if delay(run).is_some() { run.duration } else { 0.0 }));
        let delays = list(&|run| format!("{}s", delay(run).unwrap_or(0.0)));
        let states = list(&|run| String::from(if run.paused_at.is_some() { "paused" } else { "running" }));
        format!("animation-duration: {durations}; animation-delay: {delays}; animation-play-state: {states}")
    }

    pub fn steered_timing(&self) -> Vec<(TwinId, Vec<PropertyDeclaration>)> {
        let steered: BTreeMap<TwinId, &String> = self
            .animations
            .iter()
            .filter_map(|((twin, _), run)| Some((*twin, &run.steering.as_ref()?.names)))
            .collect();
        let of_animations = steered.into_iter().map(|(twin, names)| (twin, self.timing_of(twin, names)));
        let of_transitions =
            self.kept_transitions.iter().map(|(twin, kept)| (*twin, format!("transition-property: {kept}")));
        let all = of_animations.chain(of_transitions);
        all.map(|(twin, text)| (twin, css::parse(&text).declarations().to_vec())).collect()
    }

    /// True if there was any.
    pub fn drop_stale_steering(&mut self, document: &BaseDocument) -> bool {
        let mut has_dropped = false;
        for ((twin, _), run) in &mut self.animations {
            let is_stale = |steering: &mut Steering| {
                document.get_node(*twin).is_none()
                    || steering.names != document.resolved_style_value(*twin, "animation-name")
            };
            has_dropped |= run.steering.take_if(is_stale).is_some();
        }
        has_dropped
    }
}

impl View {
    /// Makes `time` the animation's current time, or with None cancels it.
    pub fn steer_animation(&mut self, dom: &Dom, element: NodeId, name: &str, time: Option<f64>, is_paused: bool) {
        let (Some(twin), now) = (dom[element].mirror, self.styled_at.seconds) else { return };
        let (key, Animations { animations, events, .. }) = ((twin, String::from(name)), &mut self.animations);
        let Some(run) = animations.get_mut(&key) else { return };
        let names = self.document.resolved_style_value(twin, "animation-name");
        run.steering = Some(Steering { names, delay: None });
        run.paused_at = is_paused.then_some(now);
        let mut delay = None;
        match time {
            None => {
                let elapsed = (now - run.start).max(0.0);
                events.extend(run.begun.is_finite().then(|| (twin, "animationcancel", key.1.clone(), elapsed)));
                (run.begun, run.fill) = (f64::INFINITY, Vec::new());
            }
            Some(time) if time + ROUNDING >= run.delay + run.duration * run.iterations => {
                run.start = now - time + run.delay - 2.0 * ROUNDING
            }
            Some(time) => {
                // Events compare one frame with the last, so a cancel that is undone before then has none.
                events.retain(|(own, kind, other, _)| !(*own == twin && *kind == "animationcancel" && other == name));
                if run.begun.is_infinite() {
                    (run.begun, run.fill) = (0.0, Vec::new());
                }
                (run.start, delay) = (now - time + run.delay, Some(run.delay - time));
            }
        }
        self.override_styles(dom, now);
        self.animations.cancelled.push(twin);
        if let Some(steering) = self.animations.animations.get_mut(&key).and_then(|run| run.steering.as_mut()) {
            steering.delay = delay;
        }
        self.override_styles(dom, now);
    }

    pub fn end_transition(&mut self, dom: &Dom, element: NodeId, property: &str, is_cancelled: bool) {
        let (Some(twin), now) = (dom[element].mirror, self.styled_at.seconds) else { return };
        let Animations { transitions, events, kept_transitions, .. } = &mut self.animations;
        let Some(run) = transitions.remove(&(twin, String::from(property))) else { return };
        let (kind, elapsed) = if is_cancelled {
            ("transitioncancel", (now - run.start).max(0.0))
        } else {
            ("transitionend", run.duration)
        };
        events.push((twin, kind, property.into(), elapsed));
        let kept: Vec<&str> = transitions.keys().filter(|(own, _)| *own == twin).map(|(_, other)| &**other).collect();
        *kept_transitions = Some((twin, if kept.is_empty() { "none".into() } else { kept.join(",") }));
        self.override_styles(dom, now);
        self.animations.kept_transitions = None;
        self.override_styles(dom, now);
    }
}
