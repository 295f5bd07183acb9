//! CSS that needs only Stylo's parser: declaration blocks, rule lists and media queries.

use cssparser::{Parser, Token};
use std::sync::{LazyLock, Once};
use style::context::QuirksMode;
use style::media_queries::MediaList;
use style::parser::ParserContext;
use style::properties::declaration_block::{parse_one_declaration_into, parse_style_attribute};
use style::properties::{
    Importance, NonCustomPropertyId, PropertyDeclaration as Declaration, PropertyDeclarationBlock, PropertyId,
    SourcePropertyDeclaration,
};
use style::stylesheets::{CssRuleType, CustomMediaEvaluator, Origin, UrlExtraData};
use style_traits::{ParsingMode, ToCss};
use stylo_static_prefs::set_pref;

/// Stands in for a base URL that relative URLs cannot be resolved against. Nothing loads from it.
pub const NO_BASE: &str = "no-base://page/";

/// Blitz sets most of these too, but only with its first document, and a script may parse CSS before that.
pub fn set_preferences() {
    static SET: Once = Once::new();
    SET.call_once(|| {
        set_pref!("layout.css.has-selector.enabled", true);
        set_pref!("layout.css.nth-child-of.enabled", true);
        set_pref!("layout.css.basic-shape-shape.enabled", true);
        set_pref!("layout.css.progress-function.enabled", true);
        set_pref!("layout.css.tree-counting-functions.enabled", true);
        set_pref!("layout.flexbox.balance", true);
        set_pref!("layout.grid.enabled", true);
        set_pref!("layout.columns.enabled", true);
        set_pref!("layout.unimplemented", true);
        set_pref!("layout.variable_fonts.enabled", true);
    });
}

pub fn url_data() -> UrlExtraData {
    static DATA: LazyLock<UrlExtraData> = LazyLock::new(|| url::Url::parse(NO_BASE).expect("a valid URL").into());
    DATA.clone()
}

pub(super) fn parse(text: &str) -> PropertyDeclarationBlock {
    parse_style_attribute(text, &url_data(), None, QuirksMode::NoQuirks, CssRuleType::Style)
}

fn serialize(block: &PropertyDeclarationBlock) -> String {
    let is_plain = |declaration: &_| !matches!(declaration, Declaration::WithVariables(_) | Declaration::Custom(_));
    let mut text = String::new();
    match block.declarations() {
        // Stylo would search all shorthands, which takes longer than the rest of setting a style.
        [only] if !block.any_important() && is_plain(only) => {
            text = format!("{}: ", only.id().name());
            only.to_css(&mut text).ok();
            text.push(';');
        }
        _ => drop(block.to_css(&mut text)),
    }
    text
}

pub fn normalize(text: &str) -> String {
    serialize(&parse(text))
}

pub fn longhands(text: &str) -> Vec<(String, String, bool)> {
    let block = parse(text);
    let described = block.declaration_importance_iter().map(|(declaration, importance)| {
        let mut value = String::new();
        declaration.to_css(&mut value).ok();
        (declaration.id().name().into_owned(), value, importance.important())
    });
    described.collect()
}

pub fn get(text: &str, name: &str) -> Option<String> {
    let mut value = String::new();
    parse(text).property_value_to_css(&PropertyId::parse_enabled_for_all_content(name).ok()?, &mut value).ok()?;
    Some(value)
}

/// The block's new text. An empty value removes the property; None if either is invalid.
pub fn set(text: &str, name: &str, value: &str, important: bool) -> Option<String> {
    let (property, mut block) = (PropertyId::parse_enabled_for_all_content(name).ok()?, parse(text));
    if value.is_empty() {
        if let Some(first) = block.first_declaration_to_remove(&property) {
            block.remove_property(&property, first);
        }
        return Some(serialize(&block));
    }
    let (mut parsed, mut updates) = (SourcePropertyDeclaration::default(), Default::default());
    let (mode, quirks) = (ParsingMode::DEFAULT, QuirksMode::NoQuirks);
    parse_one_declaration_into(
        &mut parsed,
        property,
        value,
        Origin::Author,
        &url_data(),
        None,
        mode,
        quirks,
        CssRuleType::Style,
    )
    .ok()?;
    let importance = if important { Importance::Important } else { Importance::Normal };
    if block.prepare_for_update(&parsed, importance, &mut updates) {
        block.update(parsed.drain(), importance, &mut updates);
    }
    Some(serialize(&block))
}

pub fn property_names() -> Vec<&'static str> {
    NonCustomPropertyId::iter().map(|id| id.name()).filter(|name| blitz_dom::css_property_is_supported(name)).collect()
}

/// Whether `getComputedStyle` gives this property's used value.
pub fn depends_on_layout(name: &str) -> bool {
    let parts = [
        "width",
        "height",
        "size",
        "top",
        "right",
        "bottom",
        "left",
        "inset",
        "margin",
        "padding",
        "transform",
        "grid",
        "origin",
    ];
    parts.iter().any(|part| name.contains(part)) && !name.starts_with("font") && !name.ends_with("color")
}

/// The text of each rule at the top level.
pub fn split_rules(css: &str) -> Vec<String> {
    let (mut parser, mut rules) = (Parser::new(css), Vec::new());
    parser.skip_whitespace();
    let mut start = parser.position();
    while let Ok(token) = parser.next() {
        if matches!(token, Token::CurlyBracketBlock | Token::Semicolon) {
            if *token == Token::CurlyBracketBlock {
                parser
                    .parse_nested_block(|inner| {
                        while inner.next().is_ok() {}
                        Ok::<_, cssparser::ParseError<()>>(())
                    })
                    .ok();
            }
            rules.push(parser.slice_from(start).into());
            parser.skip_whitespace();
            start = parser.position();
        }
    }
    rules
}

pub fn match_media(query: &str, device: &style::device::Device) -> (String, bool) {
    let (data, mode, quirks) = (url_data(), ParsingMode::DEFAULT, QuirksMode::NoQuirks);
    let mut context = ParserContext::new(
        Origin::Author,
        &data,
        Some(CssRuleType::Media),
        mode,
        quirks,
        Default::default(),
        None,
        None,
        Default::default(),
    );
    let list = MediaList::parse(&mut context, &mut Parser::new(query));
    (list.to_css_string(), list.evaluate(device, quirks, &mut CustomMediaEvaluator::none()))
}
