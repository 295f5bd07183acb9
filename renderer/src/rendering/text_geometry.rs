//! Where the characters of a text are. Blitz lays out the texts of a paragraph as one string, with white space
//! collapsed, and keeps no record of which part is whose.

use super::stage::Caret;
use super::{View, boxes};
use crate::dom::visuals::Selected;
use crate::dom::{Dom, NodeId};
use blitz_dom::node::{ListItemLayoutPosition, Marker, TextLayout};
use blitz_dom::{Node, NodeId as TwinId};
use html5ever::local_name;
use kurbo::{Affine, Rect};
use parley::{Affinity, Cluster, Cursor};
use std::ops::Range;
use style::computed_values::position::T as Position;
use style::computed_values::white_space_collapse::T as WhiteSpaceCollapse;
use style::values::specified::box_::DisplayInside;

/// A text or a `br`, in its paragraph.
struct Span<'a> {
    block: &'a Node,
    paragraph: &'a TextLayout,
    /// Of each character that was not collapsed away: its UTF-16 code units, and its first byte in the paragraph.
    characters: Vec<(Range<u32>, usize)>,
    end: usize,
}

fn is_line_break(node: &Node) -> bool {
    node.data.is_element_with_tag_name(&local_name!("br"))
}

/// The texts and line breaks that Blitz puts into the same paragraph.
fn collect_leaves<'a>(parent: &'a Node, leaves: &mut Vec<&'a Node>) {
    for child in parent.before().into_iter().chain(parent.children.iter().copied()).chain(parent.after()) {
        let Some(child) = parent.tree().get(child) else { continue };
        if child.is_text_node() || (is_line_break(child) && child.is_non_atomic_inline()) {
            leaves.push(child);
        } else if child.is_non_atomic_inline() || boxes::display_inside(child) == Some(DisplayInside::Contents) {
            collect_leaves(child, leaves);
        }
    }
}

/// The `display: contents` element whose own text is at the point, measured from where the block's text begins.
/// Blitz takes such a text for its grandparent's.
pub(super) fn boxless_parent_at(block: &Node, point: kurbo::Point) -> Option<&Node> {
    let mut leaves = Vec::new();
    collect_leaves(block, &mut leaves);
    leaves.into_iter().find_map(|leaf| {
        let parent = leaf.tree().get(leaf.parent?)?;
        let is_slot = parent.data.is_element_with_tag_name(&local_name!("slot"));
        if is_slot || boxes::display_inside(parent) != Some(DisplayInside::Contents) {
            return None;
        }
        let span = Span::of(leaf)?;
        let (cluster, _) = Cluster::from_point_exact(&span.paragraph.layout, point.x as f32, point.y as f32)?;
        span.units_in(cluster.text_range()).map(|_| parent)
    })
}

/// How many bytes at the start of `shown` stand for the character.
fn shown_length(character: char, shown: &str, collapse: WhiteSpaceCollapse) -> usize {
    let is_kept = match collapse {
        WhiteSpaceCollapse::Collapse => false,
        WhiteSpaceCollapse::PreserveBreaks => character == '\n',
        _ => true,
    };
    if character.is_ascii_whitespace() && !is_kept {
        return usize::from(shown.starts_with(' '));
    }
    // As `text-transform` makes SS of ß.
    if !shown.starts_with(character) && shown.starts_with(&character.to_uppercase().to_string()) {
        return character.to_uppercase().map(char::len_utf8).sum();
    }
    shown.chars().next().map_or(0, char::len_utf8)
}

impl<'a> Span<'a> {
    fn of(leaf: &'a Node) -> Option<Span<'a>> {
        let mut outwards = std::iter::successors(Some(leaf), |node| node.tree().get(node.parent?));
        if outwards.any(|node| boxes::display_inside(node) == Some(DisplayInside::None)) {
            return None;
        }
        let mut blocks = std::iter::successors(Some(leaf), |node| node.tree().get(node.layout_parent.get()?));
        let block = blocks.find(|node| node.flags.is_inline_root())?;
        let element = block.element_data()?;
        let paragraph = element.inline_layout_data.as_deref()?;
        let marker =
            element.list_item_data.as_deref().filter(|item| matches!(item.position, ListItemLayoutPosition::Inside));
        let mut end = marker.map_or(0, |item| match &item.marker {
            Marker::Char(bullet) => bullet.len_utf8() + 1,
            Marker::String(number) => number.len(),
        });
        let mut leaves = Vec::new();
        collect_leaves(block, &mut leaves);
        for other in leaves {
            let style = other.parent.and_then(|parent| other.with(parent).primary_styles());
            let (text, collapse) = match other.text_data().zip(style) {
                Some((text, style)) => (text.content.as_str(), style.clone_white_space_collapse()),
                None => ("\n", WhiteSpaceCollapse::Preserve),
            };
            let (mut characters, mut unit) = (Vec::new(), 0);
            for character in text.chars() {
                let length = shown_length(character, paragraph.text.get(end..)?, collapse);
                let units = unit..unit + character.len_utf16() as u32;
                unit = units.end;
                if length > 0 && other.id == leaf.id {
                    characters.push((units, end));
                }
                end += length;
            }
            if other.id == leaf.id {
                return Some(Span { block, paragraph, characters, end });
            }
        }
        None
    }

    fn byte_at(&self, unit: u32) -> usize {
        let index = self.characters.partition_point(|(units, _)| units.end <= unit);
        self.characters.get(index).map_or(self.end, |(_, byte)| *byte)
    }

    /// None if those bytes are another text's.
    fn units_in(&self, bytes: Range<usize>) -> Option<Range<u32>> {
        let [first, last] =
            [bytes.start, bytes.end].map(|edge| self.characters.partition_point(|(_, byte)| *byte < edge));
        let inside = &self.characters[first..last];
        Some(inside.first()?.0.start..inside.last()?.0.end)
    }
}

impl View {
    fn span(&self, dom: &Dom, node: NodeId) -> Option<Span<'_>> {
        Span::of(self.document.get_node(dom[node].mirror?)?)
    }

    /// From where its text begins.
    fn text_to_viewport(&self, block: &Node) -> Affine {
        let (mut matrix, mut scroll) = (Affine::translate(boxes::text_origin(block)), self.document.viewport_scroll());
        for outer in boxes::containing_blocks(block) {
            // Unlike painting, geometry is not rounded to whole pixels.
            let place = outer.unrounded_layout().location.map(f64::from);
            let own = outer.transform().as_deref().copied().unwrap_or_default();
            let scrolled = Affine::translate(-boxes::vector(*outer.scroll_offset()));
            matrix = Affine::translate((place.x, place.y)) * own * scrolled * matrix;
            if boxes::position(outer) == Position::Fixed {
                scroll = blitz_dom::Point::ZERO;
            }
        }
        matrix.then_translate(-boxes::vector(scroll))
    }

    /// Of each character in `units` that is shown, line by line and from the left: its first and last offset,
    /// its left, top, right and bottom in the viewport, and 1 if it runs from right to left.
    pub fn character_boxes(&self, dom: &Dom, node: NodeId, units: Range<u32>) -> Vec<Vec<f64>> {
        let Some(span) = self.span(dom, node) else { return Vec::new() };
        let (matrix, mut found) = (self.text_to_viewport(span.block), Vec::new());
        let bytes = span.byte_at(units.start)..span.byte_at(units.end);
        let is_wanted = |own: Range<usize>| own.start < bytes.end && bytes.start < own.end;
        for line in span.paragraph.layout.lines() {
            for run in line.runs().filter(|run| is_wanted(run.text_range())) {
                let Some(offset) = run.visual_clusters().next().and_then(|first| first.visual_offset()) else {
                    continue;
                };
                let (font, baseline) = (run.font_metrics(), line.metrics().baseline);
                let (top, bottom) = (baseline - font.ascent.round(), baseline + font.descent.round());
                let mut right = offset + line.metrics().inline_min_coord;
                for cluster in run.visual_clusters() {
                    let left = right;
                    right += if cluster.is_hard_line_break() { 0.0 } else { cluster.advance() };
                    let Some(own) = span.units_in(cluster.text_range()).filter(|_| is_wanted(cluster.text_range()))
                    else {
                        continue;
                    };
                    let rect =
                        matrix.transform_rect_bbox(Rect::new(left.into(), top.into(), right.into(), bottom.into()));
                    let backwards = f64::from(u8::from(cluster.is_rtl()));
                    found.push(vec![own.start.into(), own.end.into(), rect.x0, rect.y0, rect.x1, rect.y1, backwards]);
                }
            }
        }
        found
    }

    /// Before painting: has Blitz highlight what is selected, or gives the caret.
    pub(super) fn show_selection(&mut self, dom: &Dom) -> Option<Caret> {
        self.document.clear_text_selection();
        match self.selected? {
            Selected::Nothing => None,
            Selected::Caret(node, offset) => self.caret(dom, node, offset),
            Selected::Range(ends) => {
                let in_paragraph = |(node, offset): (NodeId, u32)| -> Option<(TwinId, usize)> {
                    self.span(dom, node).map(|span| (span.block.id, span.byte_at(offset)))
                };
                let (start, end) = (in_paragraph(ends[0])?, in_paragraph(ends[1])?);
                self.document.set_text_selection(start.0, start.1, end.0, end.1);
                None
            }
        }
    }

    fn caret(&self, dom: &Dom, node: NodeId, offset: u32) -> Option<Caret> {
        let (block, rect) = match self.span(dom, node) {
            Some(span) => {
                let layout = &span.paragraph.layout;
                let line =
                    Cursor::from_byte_index(layout, span.byte_at(offset), Affinity::Downstream).geometry(layout, 1.0);
                (span.block, Rect::new(line.x0, line.y0, line.x1, line.y1))
            }
            None => {
                let block = self.document.get_node(dom[node].mirror?)?;
                let font_size = block.primary_styles()?.clone_font_size().used_size().px();
                (block, Rect::new(0.0, 0.0, 1.0, f64::from(font_size) * 1.15))
            }
        };
        Some(Caret { block: block.id, rect: (rect + boxes::text_origin(block)).round() })
    }
}
