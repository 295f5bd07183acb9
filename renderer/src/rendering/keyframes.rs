//! Blitz keeps the keyframes of CSS animations to itself, so they are looked up in the style sheets.

use super::tracks::value_in;
use crate::dom::visuals::Stop;
use blitz_dom::BaseDocument;
use style::properties::PropertyDeclaration;
use style::shared_lock::SharedRwLockReadGuard;
use style::stylesheets::keyframes_rule::KeyframesRule;
use style::stylesheets::{CssRule, StylesheetInDocument};
use style_traits::ToCss;

/// The last one with that name.
fn find<'a>(rules: &'a [CssRule], name: &str, guard: &'a SharedRwLockReadGuard) -> Option<&'a KeyframesRule> {
    rules.iter().rev().find_map(|rule| match rule {
        CssRule::Keyframes(rule) => Some(rule.read_with(guard)).filter(|rule| rule.name.to_css_string() == name),
        _ => find(rule.children(guard), name, guard),
    })
}

fn rule<'a>(document: &'a BaseDocument, name: &str, guard: &'a SharedRwLockReadGuard) -> Option<&'a KeyframesRule> {
    document.author_stylesheets().filter_map(|sheet| find(sheet.contents(guard).rules(guard), name, guard)).last()
}

/// None if the animation leaves that property alone. `easing` is the element's.
pub fn stops(document: &BaseDocument, name: &str, property: &str, easing: &str) -> Option<Vec<Stop>> {
    let (guard, mut stops) = (document.guard().read(), Vec::new());
    for keyframe in rule(document, name, &guard)?.keyframes.iter().map(|keyframe| keyframe.read_with(&guard)) {
        let block = keyframe.block.read_with(&guard);
        let Some(value) = value_in(block, property) else { continue };
        let easing = value_in(block, "animation-timing-function").unwrap_or_else(|| easing.into());
        for percentage in keyframe.selector.to_css_string().split(", ") {
            let offset = percentage.trim_end_matches('%').parse::<f64>().ok()? / 100.0;
            stops.push(Stop { offset, value: Some(value.clone()), easing: easing.clone() });
        }
    }
    stops.sort_by(|one, other| one.offset.total_cmp(&other.offset));
    if stops.first()?.offset > 0.0 {
        stops.insert(0, Stop { offset: 0.0, value: None, easing: easing.into() });
    }
    if stops.last()?.offset < 1.0 {
        stops.push(Stop { offset: 1.0, value: None, easing: easing.into() });
    }
    Some(stops)
}

/// What an animation leaves behind after that many iterations. Stylo forgets it, even if it fills forwards.
pub fn last(document: &BaseDocument, name: &str, direction: &str, iterations: f64) -> Vec<PropertyDeclaration> {
    let has_turned = direction.starts_with("alternate") && iterations.ceil() % 2.0 == 0.0;
    let offset = if direction.ends_with("reverse") == has_turned { "100%" } else { "0%" };
    let guard = document.guard().read();
    let Some(rule) = rule(document, name, &guard) else { return Vec::new() };
    let keyframes = rule.keyframes.iter().map(|keyframe| keyframe.read_with(&guard));
    let keyframes = keyframes.filter(|keyframe| keyframe.selector.to_css_string().split(", ").any(|own| own == offset));
    // Either of these would start the animation anew.
    let is_animated = |declaration: &&PropertyDeclaration| {
        let name = declaration.id().name();
        name != "display" && !name.starts_with("animation")
    };
    keyframes
        .flat_map(|keyframe| keyframe.block.read_with(&guard).declarations())
        .filter(is_animated)
        .cloned()
        .collect()
}
