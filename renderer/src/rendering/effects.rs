//! <https://drafts.csswg.org/web-animations-1/#combining-effects>. Glue keeps the time, and says how far each
//! property has come between two keyframes. Stylo finds the value there.

use super::css;
use crate::dom::visuals::{Composite, Effect, Keyframe};
use blitz_dom::{BaseDocument, NodeId as TwinId};
use style::context::{QuirksMode, TreeCountingCaches};
use style::device::Device;
use style::dom::{AttributeTracker, DummyElementContext};
use style::properties::animated_properties::AnimationValue;
use style::properties::{ComputedValues, PropertyDeclaration, PropertyId, StyleBuilder};
use style::rule_cache::RuleCacheConditions;
use style::servo_arc::Arc;
use style::stylesheets::container_rule::ContainerSizeQuery;
use style::values::animated::{Animate, Procedure};
use style::values::computed::Context;

pub fn needs_underlying_values(effects: &[Effect]) -> bool {
    let mut keyframes = effects.iter().flat_map(|effect| [&effect.from, &effect.to]);
    keyframes.any(|keyframe| keyframe.value.is_none() || keyframe.composite != Composite::Replace)
}

/// The underlying values are those of the twin's present style.
pub fn values(document: &mut BaseDocument, twin: TwinId, effects: &[Effect]) -> Vec<PropertyDeclaration> {
    let Some(style) = style_of(document, twin) else { return Vec::new() };
    let parent = parent_style_of(document, twin);
    let target = Target { device: document.stylist_device(), style: &style, parent: parent.as_deref() };
    let (mut values, mut discrete) = (Vec::new(), Vec::new());
    for effect in effects {
        if target.combine(effect, &mut values).is_none() {
            let nearer = if effect.progress < 0.5 { &effect.from } else { &effect.to };
            discrete.extend(declaration(effect, nearer));
        }
    }
    values.iter().map(AnimationValue::uncompute).chain(discrete).collect()
}

pub fn computed(document: &mut BaseDocument, twin: TwinId, property: &str, value: &str) -> Option<AnimationValue> {
    let (style, parent) = (style_of(document, twin)?, parent_style_of(document, twin));
    let block = css::parse(&format!("{property}: {value}"));
    let target = Target { device: document.stylist_device(), style: &style, parent: parent.as_deref() };
    target.compute(block.declarations().first()?)
}

fn style_of(document: &BaseDocument, twin: TwinId) -> Option<Arc<ComputedValues>> {
    match document.get_node(twin)?.primary_styles() {
        Some(style) => Some(Arc::<ComputedValues>::clone(&style)),
        None => document.resolve_undisplayed_style(twin),
    }
}

fn parent_style_of(document: &BaseDocument, twin: TwinId) -> Option<Arc<ComputedValues>> {
    style_of(document, document.get_node(twin)?.parent?)
}

fn declaration(effect: &Effect, keyframe: &Keyframe) -> Option<PropertyDeclaration> {
    css::parse(&format!("{}: {}", effect.property, keyframe.value.as_ref()?)).declarations().first().cloned()
}

struct Target<'a> {
    device: &'a Device,
    style: &'a ComputedValues,
    parent: Option<&'a ComputedValues>,
}

impl Target<'_> {
    /// Puts the effect on top of the `values` of those before it. None if Stylo does not animate the property.
    fn combine(&self, effect: &Effect, values: &mut Vec<AnimationValue>) -> Option<()> {
        let name = Some(&effect.property).filter(|name| !name.starts_with("--"))?;
        let id = PropertyId::parse_enabled_for_all_content(name).ok()?;
        let id = id.as_shorthand().err()?.to_physical(self.style.writing_mode);
        let underlying = match values.iter().position(|value| value.id() == id) {
            Some(position) => values.remove(position),
            None => AnimationValue::from_computed_values(id, self.style)?,
        };
        let [from, to] = [&effect.from, &effect.to].map(|keyframe| {
            let own = declaration(effect, keyframe).and_then(|own| self.compute(&own));
            let Some(own) = own.filter(|own| own.id() == id) else { return underlying.clone() };
            match keyframe.composite {
                Composite::Replace => own,
                Composite::Add => underlying.animate(&own, Procedure::Add).unwrap_or(own),
                Composite::Accumulate => underlying.animate(&own, Procedure::Accumulate { count: 1 }).unwrap_or(own),
            }
        });
        let between = from.animate(&to, Procedure::Interpolate { progress: effect.progress });
        values.push(between.unwrap_or(if effect.progress < 0.5 { from } else { to }));
        Some(())
    }

    fn compute(&self, declaration: &PropertyDeclaration) -> Option<AnimationValue> {
        // These need Blitz's own `Stylist`, so glue substitutes them beforehand.
        if matches!(declaration, PropertyDeclaration::WithVariables(_)) {
            return None;
        }
        let (mut conditions, mut caches) = (RuleCacheConditions::default(), TreeCountingCaches::default());
        let mut context = Context::new_for_animation(
            StyleBuilder::for_derived_style(self.device, None, self.style, self.parent),
            QuirksMode::NoQuirks,
            &mut conditions,
            ContainerSizeQuery::none(),
            &DummyElementContext,
            &mut caches,
        );
        let (initial, mut attributes) = (self.device.default_computed_values(), AttributeTracker::new_dummy());
        AnimationValue::from_declaration(declaration, &mut context, self.style, initial, &mut attributes)
    }
}
