//! Stylo forgets a CSS animation once it has ended, even one that fills forwards. So its last keyframe is looked up.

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

/// What an animation leaves behind after that many iterations.
pub fn last(document: &BaseDocument, name: &str, direction: &str, iterations: f64) -> Vec<PropertyDeclaration> {
    let has_turned = direction.starts_with("alternate") && iterations.ceil() % 2.0 == 0.0;
    let offset = if direction.ends_with("reverse") == has_turned { "100%" } else { "0%" };
    let guard = document.guard().read();
    let rules =
        document.author_stylesheets().filter_map(|sheet| find(sheet.contents(&guard).rules(&guard), name, &guard));
    let Some(rule) = rules.last() else { return Vec::new() };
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
