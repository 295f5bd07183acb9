//! An animation of one property that needs no layout, in a form that `compositor` can run by itself.

use super::{css, effects};
use crate::dom::visuals::Course;
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use html5ever::local_name;
use style::properties::animated_properties::AnimationValue;
use style::properties::{PropertyDeclaration, PropertyDeclarationBlock};
use style::rule_tree::CascadeOrigin;
use style::servo_arc::Arc;
use style::values::animated::{Animate, Procedure};
use style::values::computed::TimingFunction;
use style::values::generics::easing::BeforeFlag;

pub const PROPERTIES: [&str; 5] = ["transform", "translate", "rotate", "scale", "opacity"];

pub struct Track {
    course: Course,
    easing: TimingFunction,
    /// One for each of the course's stops.
    stops: Vec<(AnimationValue, TimingFunction)>,
    underlying: AnimationValue,
}

pub fn parse_easing(text: &str) -> Option<TimingFunction> {
    match css::parse(&format!("animation-timing-function: {text}")).declarations().first()? {
        PropertyDeclaration::AnimationTimingFunction(list) => Some(list.0.first()?.to_computed_value_without_context()),
        _ => None,
    }
}

pub fn ease(easing: &TimingFunction, progress: f64) -> f64 {
    easing.calculate_output(progress, BeforeFlag::Unset, 1e-6)
}

pub fn value_in(block: &PropertyDeclarationBlock, property: &str) -> Option<String> {
    let mut text = String::new();
    block.declarations().iter().find(|declaration| declaration.id().name() == property)?.to_css(&mut text).ok()?;
    Some(text)
}

/// What the cascade gives without animations and transitions.
fn underlying_value(document: &BaseDocument, twin: &Node, property: &str) -> Option<String> {
    // The parsed `style` attribute holds the overrides too.
    let (overridden, guard) = (twin.element_data()?.style_attribute.as_ref(), document.guard().read());
    let own = value_in(&css::parse(twin.attr(local_name!("style")).unwrap_or_default()), property);
    let style = twin.primary_styles()?;
    let from_sheets = style
        .rules
        .iter()
        .flat_map(|rules| rules.self_and_ancestors())
        .filter(|rule| !matches!(rule.cascade_level().origin(), CascadeOrigin::Animations | CascadeOrigin::Transitions))
        .filter_map(|rule| rule.style_source())
        .filter(|source| !overridden.is_some_and(|block| Arc::ptr_eq(block, source.get())))
        .find_map(|source| value_in(source.read(&guard), property));
    own.or(from_sheets)
}

impl Track {
    /// None if a value holds a `var()`.
    pub fn new(document: &mut BaseDocument, twin: TwinId, property: &str, course: Course) -> Option<Track> {
        let underlying = underlying_value(document, document.get_node(twin)?, property).unwrap_or("initial".into());
        let mut stops = Vec::new();
        for stop in &course.stops {
            let value = effects::computed(document, twin, property, stop.value.as_ref().unwrap_or(&underlying))?;
            stops.push((value, parse_easing(&stop.easing)?));
        }
        let underlying = effects::computed(document, twin, property, &underlying)?;
        let easing = parse_easing(&course.easing)?;
        (stops.len() > 1).then_some(Track { course, easing, stops, underlying })
    }

    pub fn value_at(&self, seconds: f64) -> AnimationValue {
        let Some(progress) = self.course.progress_at(seconds) else { return self.underlying.clone() };
        let (progress, stops) = (ease(&self.easing, progress), &self.course.stops);
        let index = stops[..stops.len() - 1].iter().rposition(|stop| stop.offset <= progress).unwrap_or(0);
        let (begin, length) = (stops[index].offset, stops[index + 1].offset - stops[index].offset);
        let ((from, easing), (to, _)) = (&self.stops[index], &self.stops[index + 1]);
        let progress = if length == 0.0 { 1.0 } else { ease(easing, (progress - begin) / length) };
        from.animate(to, Procedure::Interpolate { progress }).unwrap_or_else(|()| to.clone())
    }
}
