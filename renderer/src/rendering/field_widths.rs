//! To Blitz, every text field is naturally 300 pixels wide. That shows when a field has no fixed width, and a box
//! around it shrinks to fit. Such a field is given its true natural width, and its percentage as a limit.

use super::{boxes, css};
use blitz_dom::{BaseDocument, Node};
use style::properties::PropertyDeclaration;
use style::values::generics::length::{GenericMaxSize, GenericSize};
use style::values::specified::box_::{DisplayInside, DisplayOutside};
use style_traits::ToCss;

const BLITZ_WIDTH: f64 = 300.0;

fn is_flex_row(node: &Node) -> bool {
    boxes::display_inside(node) == Some(DisplayInside::Flex)
        && node.primary_styles().is_some_and(|style| style.clone_flex_direction().to_css_string().starts_with("row"))
}

/// Whether the width of a box around it may depend on its own.
fn is_shrunk_to_fit(field: &Node) -> bool {
    for outer in boxes::containing_blocks(field).skip(1) {
        let Some(style) = outer.primary_styles() else { return false };
        if matches!(&style.get_position().width, GenericSize::LengthPercentage(width) if !width.0.has_percentage()) {
            return false;
        }
        let is_plain_block = style.clone_display().outside() == DisplayOutside::Block
            && style.clone_display().inside() != DisplayInside::Table
            && matches!(style.get_position().width, GenericSize::Auto | GenericSize::LengthPercentage(_))
            && !style.clone_float().is_floating()
            && !outer.is_out_of_flow();
        if !is_plain_block || boxes::containing_blocks(outer).nth(1).is_some_and(is_flex_row) {
            return true;
        }
    }
    false
}

/// None if it needs no correction.
pub fn correction(document: &BaseDocument, field: &Node) -> Option<Vec<PropertyDeclaration>> {
    field.element_data()?.text_input_data().filter(|input| !input.is_multiline)?;
    let (style, width) = (field.primary_styles()?, boxes::content_box(field).width());
    let sizes = style.get_position();
    let is_border_box = document.resolved_style_value(field.id, "box-sizing") == "border-box";
    let edges = if is_border_box { boxes::border_box(field).width() - width } else { 0.0 };
    // As in `controls.css`.
    let natural = format!("width: calc(var(--tabscope-columns, 20) * 0.6em + 0.825em + {edges}px)");
    let text = match &sizes.width {
        GenericSize::Auto if width == BLITZ_WIDTH => natural,
        GenericSize::LengthPercentage(share) if share.0.has_percentage() && width >= BLITZ_WIDTH - 1.0 => {
            let has_limit =
                matches!(&sizes.max_width, GenericMaxSize::LengthPercentage(most) if !most.0.has_percentage());
            if has_limit || !is_shrunk_to_fit(field) {
                return None;
            }
            let share = share.to_css_string();
            if !boxes::containing_blocks(field).nth(1).is_some_and(is_flex_row) {
                format!("{natural}; min-width: {share}; max-width: {share}")
            } else if document.resolved_style_value(field.id, "flex-basis") == "auto" {
                format!("{natural}; flex-basis: {share}")
            } else {
                natural
            }
        }
        _ => return None,
    };
    Some(css::parse(&text).declarations().to_vec())
}
