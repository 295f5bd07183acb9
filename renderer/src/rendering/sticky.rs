//! <https://drafts.csswg.org/css-position/#stickypos-insets>. Blitz leaves such a box where it was laid out.

use super::boxes;
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use kurbo::{Insets, Rect, Vec2};
use style::computed_values::position::T as Position;
use style::values::computed::Length;
use style::values::generics::position::GenericInset;

/// Each sticky box, the outer ones first, with how far it has been moved.
#[derive(Default)]
pub struct Sticky(Vec<(TwinId, Vec2)>);

pub fn is_sticky(node: &Node) -> bool {
    boxes::positioned_by(node).is_some_and(|by| boxes::position(by) == Position::Sticky)
}

impl Sticky {
    pub fn new(mut all: Vec<&Node>) -> Sticky {
        all.sort_by_cached_key(|node| boxes::containing_blocks(node).count());
        Sticky(all.into_iter().map(|node| (node.id, Vec2::ZERO)).collect())
    }

    /// Before layout, which would otherwise find the moved boxes in its cache.
    pub fn release(&mut self, document: &mut BaseDocument) {
        self.0.iter_mut().for_each(|(twin, moved)| shift(document, *twin, -std::mem::take(moved)));
    }

    /// After layout or scrolling.
    pub fn stick(&mut self, document: &mut BaseDocument) {
        self.release(document);
        for (twin, moved) in &mut self.0 {
            *moved = document.get_node(*twin).and_then(|node| offset(document, node)).unwrap_or_default().round();
            shift(document, *twin, *moved);
        }
    }
}

fn shift(document: &mut BaseDocument, twin: TwinId, by: Vec2) {
    let Some(node) = document.get_node_mut(twin) else { return };
    let layouts = node.layout_data_mut();
    for layout in [&mut layouts.unrounded_layout, &mut layouts.final_layout] {
        layout.location.x += by.x as f32;
        layout.location.y += by.y as f32;
    }
}

fn offset(document: &BaseDocument, node: &Node) -> Option<Vec2> {
    let scrolls = |node: &Node| boxes::overflow(node).iter().any(|axis| axis.is_scrollable());
    let block = document.get_node(node.containing_block()?)?;
    let scroller = boxes::containing_blocks(block).find(|outer| scrolls(outer));
    let between = boxes::containing_blocks(block).take_while(|outer| !scrolls(outer));
    let corner = between.fold(Vec2::ZERO, |corner, outer| corner + boxes::location(outer));
    // All in the coordinates of the containing block.
    let view = match scroller {
        Some(scroller) => boxes::content_box(scroller) + boxes::vector(*scroller.scroll_offset()),
        None if boxes::containing_blocks(block).any(|outer| boxes::position(outer) == Position::Fixed) => {
            boxes::viewport(document)
        }
        None => boxes::viewport(document) + boxes::vector(document.viewport_scroll()),
    } - corner;
    let mut limits = boxes::content_box(block);
    if scrolls(block) {
        limits =
            limits.union(Rect::new(limits.x0, limits.y0, block.scroll_width().into(), block.scroll_height().into()));
    }
    let margin = node.final_layout().margin.map(f64::from);
    let limits = limits - Insets::new(margin.left, margin.top, margin.right, margin.bottom);
    let own = boxes::border_box(node) + boxes::location(node);

    let style = boxes::positioned_by(node)?.primary_styles()?;
    let insets = style.get_position();
    let [left, right, top, bottom] = [
        (&insets.left, view.width()),
        (&insets.right, view.width()),
        (&insets.top, view.height()),
        (&insets.bottom, view.height()),
    ]
    .map(|(inset, basis)| match inset {
        GenericInset::LengthPercentage(length) => Some(f64::from(length.resolve(Length::new(basis as f32)).px())),
        _ => None,
    });
    let forwards =
        |inset: Option<f64>, gap: f64, room: f64| inset.map_or(0.0, |inset| (gap + inset).min(room).max(0.0));
    Some(Vec2::new(
        forwards(left, view.x0 - own.x0, limits.x1 - own.x1) - forwards(right, own.x1 - view.x1, own.x0 - limits.x0),
        forwards(top, view.y0 - own.y0, limits.y1 - own.y1) - forwards(bottom, own.y1 - view.y1, own.y0 - limits.y0),
    ))
}
