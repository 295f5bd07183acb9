//! The events of CSS animations and transitions. Blitz runs both but tells no one, so they are read
//! off each new set of styles.

mod steering;

use super::mirror::Mirror;
use super::{keyframes, tracks};
use crate::dom::NodeId;
use crate::dom::visuals::{Course, Stop};
use blitz_dom::{BaseDocument, Node, NodeId as TwinId, RestyleHint};
use std::collections::BTreeMap;
use style::properties::{PropertyDeclaration, PropertyId};
use style_traits::ToCss;

/// Whether further frames are needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Still,
    Finite,
    Endless,
}

pub struct Event {
    pub element: NodeId,
    pub kind: &'static str,
    pub name: String,
    pub elapsed: f64,
}

/// What `getAnimations` tells of one. Times are in seconds.
pub struct Description {
    pub element: NodeId,
    pub is_transition: bool,
    pub name: String,
    /// When its delay began.
    pub since: f64,
    pub delay: f64,
    pub duration: f64,
    pub iterations: f64,
    pub is_paused: bool,
}

/// Times are in seconds.
#[derive(Default)]
struct Run {
    start: f64,
    delay: f64,
    /// The last look, if it was paused then.
    paused_at: Option<f64>,
    /// What it leaves behind, once it has ended.
    fill: Vec<PropertyDeclaration>,
    duration: f64,
    iterations: f64,
    /// How many iterations had begun at the last look. Infinite once it has ended.
    begun: f64,
    steering: Option<steering::Steering>,
}

#[derive(Default)]
pub struct Animations {
    animations: BTreeMap<(TwinId, String), Run>,
    /// By property.
    transitions: BTreeMap<(TwinId, String), Run>,
    events: Vec<(TwinId, &'static str, String, f64)>,
    blitz_is_animating: bool,
    /// Elements that have lost an animation since `forget_cancelled`.
    cancelled: Vec<TwinId>,
    /// The element whose transitions are being thinned out, and those that go on.
    kept_transitions: Option<(TwinId, String)>,
}

/// The items of a computed list, repeated for ever as CSS repeats them.
fn numbers(document: &BaseDocument, twin: TwinId, property: &str) -> impl Iterator<Item = f64> + use<> {
    let list = document.resolved_style_value(twin, property);
    let number =
        |item: &str| if item == "infinite" { f64::INFINITY } else { item.trim_end_matches('s').parse().unwrap_or(0.0) };
    list.split(", ").map(number).collect::<Vec<_>>().into_iter().cycle()
}

/// The item of a computed list that belongs to the animation at `index`.
fn keyword(document: &BaseDocument, twin: TwinId, property: &str, index: usize) -> String {
    document.resolved_style_value(twin, property).split(", ").cycle().nth(index).unwrap_or_default().into()
}

/// A running transition shows as a rule of its own in the cascade.
fn properties_in_transition(document: &BaseDocument, twin: &Node) -> Vec<String> {
    let (Some(style), guard) = (twin.primary_styles(), document.guard().read()) else { return Vec::new() };
    let rules = style.rules.iter().flat_map(|rules| rules.self_and_ancestors());
    let transitions =
        rules.filter(|rule| rule.cascade_level().origin() == style::rule_tree::CascadeOrigin::Transitions);
    let declarations =
        transitions.filter_map(|rule| rule.style_source()).flat_map(|source| source.read(&guard).declarations());
    declarations.map(|declaration| declaration.id().name().into_owned()).collect()
}

impl Run {
    fn course(&self, direction: String, fill: String, easing: String, stops: Vec<Stop>) -> Course {
        let Run { start, duration, iterations, .. } = *self;
        Course { start, rate: 1.0, duration, iterations, direction, fill, easing, stops }
    }

    fn course_of_animation(&self, document: &BaseDocument, twin: TwinId, name: &str, property: &str) -> Option<Course> {
        let index = document.resolved_style_value(twin, "animation-name").split(", ").position(|own| own == name)?;
        let easing = document.get_node(twin)?.primary_styles()?.get_ui().animation_timing_function_mod(index);
        let stops = keyframes::stops(document, name, property, &easing.to_css_string())?;
        let [direction, fill] =
            ["animation-direction", "animation-fill-mode"].map(|list| keyword(document, twin, list, index));
        Some(self.course(direction, fill, "linear".into(), stops))
    }

    /// Where it began is not known, so the course begins with the present value.
    fn course_of_transition(&self, document: &BaseDocument, twin: TwinId, property: &str, now: f64) -> Option<Course> {
        let id = PropertyId::parse_enabled_for_all_content(property).ok();
        let id = id.filter(|_| tracks::PROPERTIES.contains(&property))?;
        let style = document.get_node(twin)?.primary_styles()?;
        let index =
            document.resolved_style_value(twin, "transition-property").split(", ").position(|it| it == property);
        let easing = style.get_ui().transition_timing_function_mod(index.unwrap_or(0));
        let reached = tracks::ease(&easing, ((now - self.start).max(0.0) / self.duration).min(1.0));
        let present = style.computed_value_to_string(id.as_shorthand().err()?);
        let stops = [(reached, Some(present)), (1.0, None)];
        let stops = stops.map(|(offset, value)| Stop { offset, value, easing: "linear".into() });
        Some(self.course("normal".into(), "both".into(), easing.to_css_string(), stops.into()))
    }
}

impl Animations {
    pub fn observe(&mut self, document: &BaseDocument, mirror: &Mirror, now: f64) {
        self.blitz_is_animating = document.is_animating();
        if !self.blitz_is_animating && self.animations.is_empty() && self.transitions.is_empty() {
            return;
        }
        let (mut animations, mut transitions) =
            (std::mem::take(&mut self.animations), std::mem::take(&mut self.transitions));
        let mut twins: Vec<&Node> = mirror.elements.keys().filter_map(|twin| document.get_node(*twin)).collect();
        twins.sort_by_key(|twin| twin.id);
        for twin in twins {
            let Some(style) = twin.primary_styles().filter(|_| twin.has_boxes()) else { continue };
            if style.get_ui().specifies_animations() {
                self.observe_animations(document, twin.id, &mut animations, now);
            }
            for property in properties_in_transition(document, twin) {
                let key = (twin.id, property);
                let run = transitions.remove(&key).unwrap_or_else(|| {
                    self.events
                        .extend(["transitionrun", "transitionstart"].map(|kind| (twin.id, kind, key.1.clone(), 0.0)));
                    let listed = document.resolved_style_value(twin.id, "transition-property");
                    let index = listed.split(", ").position(|listed| key.1.starts_with(listed)).unwrap_or(0);
                    let [delay, duration] = ["transition-delay", "transition-duration"]
                        .map(|property| numbers(document, twin.id, property).nth(index).unwrap_or(0.0));
                    Run { start: now + delay, delay, duration, iterations: 1.0, ..Run::default() }
                });
                // The last value may stay in the cascade until the element is next restyled.
                if self.blitz_is_animating {
                    self.transitions.insert(key, run);
                } else {
                    transitions.insert(key, run);
                }
            }
        }
        for ((twin, property), Run { duration, .. }) in transitions {
            let is_shown = document.get_node(twin).is_some_and(Node::has_boxes);
            self.events.push((twin, if is_shown { "transitionend" } else { "transitioncancel" }, property, duration));
        }
        for ((twin, name), run) in animations.into_iter().filter(|(_, run)| run.begun.is_finite()) {
            self.cancelled.push(twin);
            self.events.push((twin, "animationcancel", name, (now - run.start).max(0.0)));
        }
    }

    fn observe_animations(
        &mut self,
        document: &BaseDocument,
        twin: TwinId,
        known: &mut BTreeMap<(TwinId, String), Run>,
        now: f64,
    ) {
        let [delays, durations, counts] =
            ["delay", "duration", "iteration-count"].map(|part| numbers(document, twin, &format!("animation-{part}")));
        let names = document.resolved_style_value(twin, "animation-name");
        let all = names.split(", ").zip(delays).zip(durations).zip(counts).enumerate();
        for (index, (((name, delay), duration), iterations)) in all {
            let keyword = |property: &str| keyword(document, twin, property, index);
            let key = (twin, name.to_string());
            let mut run =
                known.remove(&key).unwrap_or(Run { start: now + delay, delay, duration, iterations, ..Run::default() });
            if run.steering.is_none() {
                (run.duration, run.iterations) = (duration, iterations);
            }
            run.start += run.paused_at.map_or(0.0, |last| now - last);
            run.paused_at = (keyword("animation-play-state") == "paused").then_some(now);
            let (elapsed, total) = (now - run.start, run.duration * run.iterations);
            let mut tell = |kind, elapsed| self.events.push((twin, kind, key.1.clone(), elapsed));
            if elapsed >= 0.0 && run.begun.is_finite() {
                let begun = if elapsed >= total || total.is_nan() {
                    f64::INFINITY
                } else {
                    (elapsed / run.duration).floor() + 1.0
                };
                if run.begun == 0.0 {
                    tell("animationstart", (-delay).max(0.0));
                } else if begun > run.begun && begun.is_finite() {
                    tell("animationiteration", (begun - 1.0) * run.duration);
                }
                if begun.is_infinite() {
                    tell("animationend", total.max(0.0));
                    if matches!(&*keyword("animation-fill-mode"), "forwards" | "both") {
                        run.fill = keyframes::last(document, name, &keyword("animation-direction"), iterations);
                    }
                }
                run.begun = begun;
            }
            self.animations.insert(key, run);
        }
    }

    /// Stylo leaves the last value of a cancelled animation in the cascade until the element is next restyled.
    pub fn forget_cancelled(&mut self, document: &mut BaseDocument, now: f64) {
        let mut is_stale = false;
        for twin in self.cancelled.drain(..) {
            if let Some(node) = document.get_node_mut(twin).filter(|node| node.has_boxes()) {
                node.set_restyle_hint(RestyleHint::RESTYLE_SELF);
                is_stale = true;
            }
        }
        if is_stale && document.try_root_element().is_some() {
            document.resolve_stylist(now);
        }
    }

    pub fn motion(&self) -> Motion {
        let mut running =
            self.animations.values().filter(|run| run.begun.is_finite() && run.paused_at.is_none()).peekable();
        let is_running = running.peek().is_some();
        if !self.events.is_empty() || !self.transitions.is_empty() || running.any(|run| run.iterations.is_finite()) {
            Motion::Finite
        } else if is_running || self.blitz_is_animating {
            Motion::Endless
        } else {
            Motion::Still
        }
    }

    /// Of those that `compositor` can carry on, from the lowest priority up.
    pub fn courses(&self, document: &BaseDocument, now: f64) -> Vec<(TwinId, String, Course)> {
        let mut courses = Vec::new();
        for ((twin, name), run) in &self.animations {
            let is_running = run.begun.is_finite() && run.paused_at.is_none();
            for property in tracks::PROPERTIES.into_iter().filter(|_| is_running) {
                let course = run.course_of_animation(document, *twin, name, property);
                courses.extend(course.map(|course| (*twin, property.to_string(), course)));
            }
        }
        for ((twin, property), run) in &self.transitions {
            let course = run.course_of_transition(document, *twin, property, now);
            courses.extend(course.map(|course| (*twin, property.clone(), course)));
        }
        courses
    }

    /// The values that ended animations still give.
    pub fn fills(&self) -> impl Iterator<Item = (TwinId, &[PropertyDeclaration])> {
        self.animations.iter().filter(|(_, run)| !run.fill.is_empty()).map(|((twin, _), run)| (*twin, &run.fill[..]))
    }

    pub fn describe(&self, mirror: &Mirror) -> Vec<Description> {
        let animations = self.animations.iter().filter(|(_, run)| run.begun.is_finite() || !run.fill.is_empty());
        let all = self.transitions.iter().map(|entry| (true, entry)).chain(animations.map(|entry| (false, entry)));
        all.filter_map(|(is_transition, ((twin, name), run))| {
            Some(Description {
                element: *mirror.elements.get(twin)?,
                is_transition,
                name: name.clone(),
                since: run.start - run.delay,
                delay: run.delay,
                duration: run.duration,
                iterations: run.iterations,
                is_paused: run.paused_at.is_some(),
            })
        })
        .collect()
    }

    pub fn take_events(&mut self, mirror: &Mirror) -> Vec<Event> {
        let events = self.events.drain(..);
        events
            .filter_map(|(twin, kind, name, elapsed)| {
                Some(Event { element: *mirror.elements.get(&twin)?, kind, name, elapsed })
            })
            .collect()
    }
}
