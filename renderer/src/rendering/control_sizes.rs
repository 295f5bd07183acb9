//! Declarations that make Blitz size a form control as Chromium does, where a style sheet cannot say when they apply.

use super::{boxes, css};
use blitz_dom::{BaseDocument, Node};
use html5ever::local_name;
use style::properties::PropertyDeclaration;
use style::values::generics::length::{GenericMaxSize, GenericSize};
use style::values::specified::box_::{DisplayInside, DisplayOutside};
use style_traits::ToCss;

/// The natural width that Blitz gives every text field.
const BLITZ_WIDTH: f64 = 300.0;

/// None if it needs no correction.
pub fn correction(document: &BaseDocument, node: &Node) -> Option<Vec<PropertyDeclaration>> {
    let element = node.element_data()?;
    let mut text = match element.name.local {
        local_name!("input") if element.checkbox_input_checked().is_some() => bare_checkbox(node)?,
        local_name!("input") if element.text_input_data().is_some() => field_width(document, node).unwrap_or_default(),
        local_name!("select") if !has_native_look(node) => "--tabscope-arrow: none".into(),
        local_name!("input") | local_name!("button") | local_name!("select") | local_name!("textarea") => String::new(),
        _ => return None,
    };
    if fills_a_line_that_should_shrink(node) {
        text += "; display: block";
    }
    (!text.is_empty()).then(|| css::parse(&text).declarations().to_vec())
}

pub fn has_native_look(control: &Node) -> bool {
    control.primary_styles().is_some_and(|style| style.clone_appearance().to_css_string() != "none")
}

/// The page's borders and padding apply only to a checkbox that it draws itself.
fn bare_checkbox(checkbox: &Node) -> Option<String> {
    let has_edges = boxes::content_box(checkbox) != boxes::border_box(checkbox);
    (has_edges && has_native_look(checkbox)).then(|| "border: 0; padding: 0".into())
}

fn width_of(node: &Node) -> String {
    node.primary_styles().map(|style| style.get_position().width.to_css_string()).unwrap_or_default()
}

fn is_flex_row(node: &Node) -> bool {
    boxes::display_inside(node) == Some(DisplayInside::Flex)
        && node.primary_styles().is_some_and(|style| style.clone_flex_direction().to_css_string().starts_with("row"))
}

fn is_flex_row_item(node: &Node) -> bool {
    boxes::containing_blocks(node).nth(1).is_some_and(is_flex_row)
}

/// The nearest box around it whose width may depend on its own.
fn shrinking_box(control: &Node) -> Option<&Node> {
    for outer in boxes::containing_blocks(control).skip(1) {
        let style = outer.primary_styles()?;
        if matches!(&style.get_position().width, GenericSize::LengthPercentage(width) if !width.0.has_percentage()) {
            return None;
        }
        let is_plain_block = style.clone_display().outside() == DisplayOutside::Block
            && style.clone_display().inside() != DisplayInside::Table
            && matches!(style.get_position().width, GenericSize::Auto | GenericSize::LengthPercentage(_))
            && !style.clone_float().is_floating()
            && !outer.is_out_of_flow();
        if !is_plain_block || is_flex_row_item(outer) {
            return Some(outer);
        }
    }
    None
}

/// In a line, Blitz takes a percentage of all the room there is, even if the box around it should shrink to fit.
fn fills_a_line_that_should_shrink(control: &Node) -> bool {
    let is_inline_block =
        control.primary_styles().is_some_and(|style| style.clone_display().to_css_string() == "inline-block");
    let shrinks_to_its_lines = |outer: &Node| {
        matches!(boxes::display_inside(outer), Some(DisplayInside::Flow | DisplayInside::FlowRoot))
            && !is_flex_row_item(outer)
            && width_of(outer) == "auto"
    };
    is_inline_block && width_of(control) == "100%" && shrinking_box(control).is_some_and(shrinks_to_its_lines)
}

/// A field with a percentage for its width gives way, so a positioned box around it stays within its containing block.
fn room_when_out_of_flow(field: &Node) -> Option<f64> {
    let outer = shrinking_box(field).filter(|outer| outer.is_out_of_flow() && width_of(outer) == "auto")?;
    let room = boxes::padding_box(boxes::containing_blocks(outer).nth(1)?).width();
    (room > 0.0).then_some(room)
}

/// Blitz's natural width shows when a field has no fixed one, and a box around it shrinks to fit. Such a field
/// gets its true natural width, and its percentage as a limit.
fn field_width(document: &BaseDocument, field: &Node) -> Option<String> {
    let (style, width) = (field.primary_styles()?, boxes::content_box(field).width());
    if width < BLITZ_WIDTH - 1.0 {
        return None;
    }
    let (sizes, share) = (style.get_position(), width_of(field));
    let is_border_box = document.resolved_style_value(field.id, "box-sizing") == "border-box";
    let edges = if is_border_box { boxes::border_box(field).width() - width } else { 0.0 };
    // As in `controls.css`.
    let natural = format!("calc(var(--tabscope-columns, 20) * 0.6em + 0.825em + {edges}px)");
    let natural = match room_when_out_of_flow(field).filter(|_| share.contains('%')) {
        Some(room) => format!("width: min({natural}, {room}px)"),
        None => format!("width: {natural}"),
    };
    let has_limit = matches!(&sizes.max_width, GenericMaxSize::LengthPercentage(most) if !most.0.has_percentage());
    if share == "auto" && width == BLITZ_WIDTH {
        Some(natural)
    } else if !share.contains('%') || has_limit || shrinking_box(field).is_none() {
        None
    } else if !is_flex_row_item(field) {
        Some(format!("{natural}; min-width: {share}; max-width: {share}"))
    } else {
        (share == "100%").then(|| format!("{natural}; flex-grow: 1"))
    }
}
