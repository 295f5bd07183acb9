//! The caret of a text field: where it is drawn, and where a click puts it.
//!
//! Scripts count a field's value in UTF-16 code units. Blitz counts the bytes of what is shown, which
//! for a password is other text. Both have the same number of characters, so positions go by those.

use super::View;
use crate::dom::{Dom, NodeId, State};
use blitz_dom::Node;
use style::values::computed::text::TextAlign;

fn characters_before(value: &str, units: u32) -> usize {
    char::decode_utf16(value.encode_utf16().take(units as usize)).count()
}

fn bytes_before(shown: &str, characters: usize) -> usize {
    shown.chars().take(characters).map(char::len_utf8).sum()
}

/// Blitz starts a single line at the left, whatever its `text-align`. This is how far from there it belongs.
pub(super) fn alignment_offset(field: &Node) -> Option<f32> {
    let input = field.element_data()?.text_input_data().filter(|input| !input.is_multiline)?;
    let room = field.final_layout().content_box_width() - input.editor.try_layout()?.full_width();
    let offset = match field.primary_styles()?.clone_text_align() {
        TextAlign::Center => room / 2.0,
        TextAlign::Right | TextAlign::End => room,
        _ => 0.0,
    };
    (offset > 0.0).then_some(offset)
}

impl View {
    /// After layout: gives the focused field's twin its selection, and scrolls its caret into view.
    pub(super) fn place_caret(&mut self, dom: &Dom) {
        self.field_scroll = self.select_in_focused_field(dom);
    }

    /// Gives the field and how far its text is now scrolled, or None if no field has focus.
    fn select_in_focused_field(&mut self, dom: &Dom) -> Option<(NodeId, f32)> {
        let twin = self.mirror.last_focused?;
        let node = *self.mirror.elements.get(&twin)?;
        let field = dom[node].element().filter(|field| field.has(State::Focus))?;
        self.document.with_text_input(twin, |mut driver| {
            let (value, shown) = (dom.control_text(node), driver.editor.raw_text());
            let [anchor, caret] = field.selection.map(|units| bytes_before(shown, characters_before(&value, units)));
            driver.select_byte_range(anchor, caret);
        });
        let twin = self.document.get_node_mut(twin)?;
        let (width, height) = (twin.final_layout().content_box_width(), twin.final_layout().content_box_height());
        let input = twin.element_data_mut()?.text_input_data_mut()?;
        // Each change gives a field a new twin, which starts unscrolled.
        input.scroll_offset = self.field_scroll.filter(|(last, _)| *last == node).map_or(0.0, |(_, offset)| offset);
        input.clamp_scroll_offset(width, height);
        Some((node, input.scroll_offset))
    }

    /// The position in a field's value that is nearest to a point of the viewport. None if the field is not there.
    pub fn caret_position_at(&mut self, dom: &Dom, node: NodeId, x: f64, y: f64) -> Option<u32> {
        let id = dom[node].mirror?;
        let (_, hit) = super::hit_test::hits(&self.document, (x, y).into()).into_iter().find(|(hit, _)| *hit == id)?;
        let twin = self.document.get_node(id)?;
        let (layout, input) = (twin.final_layout(), twin.element_data()?.text_input_data()?);
        let (right, down) = if input.is_multiline { (0.0, input.scroll_offset) } else { (input.scroll_offset, 0.0) };
        let x = hit.x as f32 - layout.border.left - layout.padding.left + right - alignment_offset(twin).unwrap_or(0.0);
        let y = hit.y as f32 - layout.border.top - layout.padding.top - twin.text_input_v_centering_offset(1.0) as f32
            + down;
        let mut characters = 0;
        self.document.with_text_input(id, |mut driver| {
            let selection = *driver.editor.raw_selection();
            driver.move_to_point(x, y);
            characters = driver.editor.raw_text()[..driver.editor.raw_selection().focus().index()].chars().count();
            driver.set_selection(selection);
        });
        Some(dom.control_text(node).chars().take(characters).map(|character| character.len_utf16() as u32).sum())
    }
}
