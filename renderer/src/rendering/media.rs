//! What media queries are asked about. <https://drafts.csswg.org/mediaqueries-5/>
//!
//! Stylo lacks most of the user's preferences, and Blitz cannot be told of a screen. So we answer the tests of those
//! features, and Blitz gets each as a test that is always true or always false.

use super::{View, css};
use crate::dom::{Dom, NodeId};
use blitz_traits::shell::ColorScheme;
use std::collections::BTreeMap;
use style::context::QuirksMode;
use style::device::Device;
use style::device::servo::FontMetricsProvider;
use style::font_metrics::FontMetrics;
use style::media_queries::MediaType;
use style::properties::ComputedValues;
use style::properties::style_structs::Font;
use style::queries::values::PrefersColorScheme;
use style::values::computed::Length;
use style::values::computed::font::{GenericFontFamily, QueryFontMetricsFlags};

const ALWAYS: &str = "(width >= 0px)";
const NEVER: &str = "(width < 0px)";
const LONGEST_TEST: usize = 100;

/// Each with the value that it has unless a driver gives it another.
const PREFERENCES: [(&str, &str); 6] = [
    ("display-mode", "browser"),
    ("color-gamut", "srgb"),
    ("forced-colors", "none"),
    ("prefers-contrast", "no-preference"),
    ("prefers-reduced-motion", "no-preference"),
    ("prefers-reduced-transparency", "no-preference"),
];

const SCREEN_FEATURES: [&str; 4] = ["device-width", "device-height", "device-pixel-ratio", "resolution"];

/// What a driver emulates for one document.
#[derive(Default)]
pub struct Media {
    pub is_print: bool,
    /// The values of features that take keywords.
    pub features: BTreeMap<String, String>,
    /// Its width, its height, and the device pixels in a CSS pixel.
    pub screen: Option<(f32, f32, f32)>,
}

fn media_of(dom: &Dom, root: NodeId) -> &Media {
    static USUAL: Media = Media { is_print: false, features: BTreeMap::new(), screen: None };
    dom.media.get(&root).unwrap_or(&USUAL)
}

#[derive(Debug)]
struct NoFonts;

impl FontMetricsProvider for NoFonts {
    fn query_font_metrics(&self, _: bool, _: &Font, _: Length, _: QueryFontMetricsFlags) -> FontMetrics {
        FontMetrics::default()
    }

    fn base_size_for_generic(&self, _: GenericFontFamily) -> Length {
        Length::new(16.0)
    }
}

fn screen_device((width, height, ratio): (f32, f32, f32)) -> Device {
    Device::new(
        MediaType::screen(),
        QuirksMode::NoQuirks,
        euclid::Size2D::new(width, height),
        euclid::Size2D::new(width * ratio, height * ratio),
        euclid::Scale::new(ratio),
        Box::new(NoFonts),
        ComputedValues::initial_values_with_font_override(Font::initial_values()),
        PrefersColorScheme::Light,
        Default::default(),
        Default::default(),
    )
}

impl Media {
    /// `test` is what stands between two brackets. None if it is Blitz's to answer.
    fn answer(&self, test: &str) -> Option<bool> {
        let (name, wanted) = test.split_once(':').map_or((test, None), |(name, value)| (name, Some(value.trim())));
        let name = name.trim();
        let usual = || PREFERENCES.iter().find(|(feature, _)| *feature == name).map(|(_, value)| *value);
        if let Some(value) = self.features.get(name).map(String::as_str).or_else(usual) {
            let is_on = !["none", "no-preference"].contains(&value);
            return Some(wanted.map_or(is_on, |wanted| wanted.eq_ignore_ascii_case(value)));
        }
        let screen = self.screen.filter(|_| SCREEN_FEATURES.iter().any(|feature| name.contains(feature)))?;
        Some(css::match_media(&format!("({test})"), &screen_device(screen)).1)
    }

    fn adapt_query(&self, query: &str) -> String {
        let mut parts = query.split('(');
        let mut adapted = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let test = part.split_once(')').filter(|(test, _)| test.len() < LONGEST_TEST);
            let (start, rest) = match test.and_then(|(test, rest)| Some((self.answer(test)?, rest))) {
                Some((true, rest)) => (ALWAYS, rest),
                Some((false, rest)) => (NEVER, rest),
                None => ("(", part),
            };
            adapted.extend([start, rest]);
        }
        adapted
    }
}

/// Rewrites the queries of a style sheet's `@media` rules.
pub fn adapt(dom: &Dom, owner: NodeId, css: &str) -> String {
    let (media, mut rules) = (media_of(dom, dom[owner].document), css.split("@media"));
    let mut adapted = String::from(rules.next().unwrap_or_default());
    for rule in rules {
        let (query, rest) = rule.split_at(rule.find('{').unwrap_or_default());
        adapted.extend(["@media", media.adapt_query(query).as_str(), rest]);
    }
    adapted
}

impl View {
    /// Tells Blitz the two things that it can be told.
    pub(super) fn follow_media(&mut self, dom: &Dom) {
        let Some(media) = dom.media.get(&self.root) else { return };
        let is_dark = media.features.get("prefers-color-scheme").is_some_and(|scheme| scheme == "dark");
        let mut viewport = self.document.get_viewport();
        viewport.color_scheme = if is_dark { ColorScheme::Dark } else { ColorScheme::Light };
        self.document.set_viewport(viewport);
        self.document.set_media_type(if media.is_print { MediaType::print() } else { MediaType::screen() });
    }

    /// The query as it is serialized, and whether it matches.
    pub fn match_media(&mut self, dom: &Dom, query: &str) -> (String, bool) {
        self.follow_media(dom);
        let (adapted, device) = (media_of(dom, self.root).adapt_query(query), self.document.stylist_device());
        let (text, matches) = css::match_media(query, device);
        (text, if adapted == query { matches } else { css::match_media(&adapted, device).1 })
    }
}
