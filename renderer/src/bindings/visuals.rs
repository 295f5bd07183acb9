//! Animations, fonts, the top layer, the selection, and where text is.

use super::with_dom;
use crate::dom::NodeId;
use crate::dom::visuals::{Composite, Course, Effect, Keyframe, Selected, Stop, TopLayer};
use crate::page::{document, frames};
use crate::rendering::Freshness;
use crate::rendering::fonts::{self, Face};
use rquickjs::FromJs;
use tabscope_runtime::engine::{Binary, Ctx, Js, List, Natives, Text, Value};
use tabscope_runtime::object;

impl FromJs<'static> for Keyframe {
    fn from_js(_: &Ctx, value: Value) -> Js<Keyframe> {
        let List((value, Text(composite))) = value.get::<List<(Option<Text>, Text)>>()?;
        let composite = match &*composite {
            "add" => Composite::Add,
            "accumulate" => Composite::Accumulate,
            _ => Composite::Replace,
        };
        Ok(Keyframe { value: value.map(|value| value.0), composite })
    }
}

impl FromJs<'static> for Effect {
    fn from_js(_: &Ctx, value: Value) -> Js<Effect> {
        let List((Text(property), from, to, progress, course)) =
            value.get::<List<(Text, Keyframe, Keyframe, f64, Option<Course>)>>()?;
        Ok(Effect { property, from, to, progress, course })
    }
}

impl FromJs<'static> for Stop {
    fn from_js(_: &Ctx, value: Value) -> Js<Stop> {
        let List((offset, value, Text(easing))) = value.get::<List<(f64, Option<Text>, Text)>>()?;
        Ok(Stop { offset, value: value.map(|value| value.0), easing })
    }
}

impl FromJs<'static> for Course {
    fn from_js(_: &Ctx, value: Value) -> Js<Course> {
        let course = value.get::<rquickjs::Object<'static>>()?;
        Ok(Course {
            start: course.get("start")?,
            rate: course.get("rate")?,
            duration: course.get("duration")?,
            iterations: course.get("iterations")?,
            direction: course.get("direction")?,
            fill: course.get("fill")?,
            easing: course.get("easing")?,
            stops: course.get("stops")?,
        })
    }
}

fn css_animations() -> Js<Vec<Value>> {
    let all = frames::ask(Freshness::Style, |view, _| view.css_animations());
    all.into_iter()
        .map(|it| {
            object! {
                "element": it.element, "isTransition": it.is_transition, "name": it.name, "since": it.since * 1e3,
                "delay": it.delay * 1e3, "duration": it.duration * 1e3, "iterations": it.iterations,
                "isPaused": it.is_paused,
            }
        })
        .collect()
}

fn steer_css_animation(element: NodeId, Text(name): Text, time: Option<f64>, is_paused: bool) {
    let seconds = time.map(|time| time / 1e3);
    frames::ask(Freshness::Style, move |view, dom| view.steer_animation(dom, element, &name, seconds, is_paused));
    with_dom(|dom| dom.changes(document().root).note());
}

fn end_css_transition(element: NodeId, Text(property): Text, is_cancelled: bool) {
    frames::ask(Freshness::Style, move |view, dom| view.end_transition(dom, element, &property, is_cancelled));
    with_dom(|dom| dom.changes(document().root).note());
}

fn prepare_for_transitions() {
    if with_dom(|dom| crate::rendering::mentions_transitions(dom, document().root)) {
        frames::ask(Freshness::Style, |_, _| ());
    }
}

fn set_top_layer(element: NodeId, role: Option<Text>, order: Option<u32>) {
    let role = role.map(|Text(role)| if role == "modal" { TopLayer::Modal } else { TopLayer::Popover });
    with_dom(|dom| {
        dom.edit_visuals(element, |visuals| visuals.top_layer = role.zip(order));
        // Other selectors match it now.
        dom.edit_element(element, |_| ());
    });
}

fn show_selection(ends: Vec<List<(NodeId, u32)>>) {
    let selected = match ends[..] {
        [List((node, offset))] => Selected::Caret(node, offset),
        [List(start), List(end)] => Selected::Range([start, end]),
        _ => Selected::Nothing,
    };
    with_dom(|dom| {
        let changes = dom.changes(document().root);
        changes.selected = Some(selected);
        changes.note();
    });
}

fn add_font(Text(family): Text, weight: f32, is_italic: bool, Binary(file): Binary, is_for_canvas_only: bool) {
    let Some(face) = Face::new(family, weight, is_italic, &file) else { return };
    crate::canvas::text::add_face(&face);
    if !is_for_canvas_only {
        with_dom(|dom| {
            let changes = dom.changes(document().root);
            changes.faces.push(face);
            changes.note();
        });
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add("setEffects", |element: NodeId, effects: Vec<Effect>| {
        with_dom(|dom| dom.edit_visuals(element, |visuals| visuals.effects = effects))
    });
    natives.add("cssAnimations", css_animations);
    natives.add("steerCssAnimation", steer_css_animation);
    natives.add("endCssTransition", end_css_transition);
    natives.add("prepareForTransitions", prepare_for_transitions);
    natives.add("setTopLayer", set_top_layer);
    natives.add("showSelection", show_selection);
    natives.add("characterBoxes", |node: NodeId, start: u32, end: u32| {
        frames::ask(Freshness::Layout, move |view, dom| view.character_boxes(dom, node, start..end))
    });
    natives.add("providedResource", |Text(url)| {
        Binary(frames::ask(Freshness::Style, move |view, _| view.provided_resource(&url)))
    });
    natives.add("isFont", |Binary(file)| fonts::unpack(&file).is_some());
    natives.add("addFont", add_font);
}
