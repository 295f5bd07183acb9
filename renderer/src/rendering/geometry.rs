//! <https://drafts.csswg.org/cssom-view/>: where things are, and scrolling.

use super::{Freshness, View, boxes};
use crate::dom::{Dom, NodeId};
use blitz_dom::{BoundingRect, Node, Point, ScrollBehavior};
use html5ever::local_name;
use kurbo::Affine;
use style::computed_values::position::T as Position;
use style::values::specified::box_::DisplayInside;

/// Left, top, width and height.
type Rect = [f64; 4];

pub struct Measures {
    pub bounds: Rect,
    pub rects: Vec<Rect>,
    pub offset_parent: Option<NodeId>,
    pub offset: Rect,
    pub client: Rect,
    pub content: Rect,
    pub scroll: Rect,
}

fn rect(rect: BoundingRect) -> Rect {
    [rect.x, rect.y, rect.width, rect.height]
}

/// Chromium lays out in 64ths of a pixel.
fn snap(length: f64) -> f64 {
    (length * 64.0).round() / 64.0
}

fn snapped(area: kurbo::Rect) -> Rect {
    [area.x0, area.y0, area.width(), area.height()].map(snap)
}

/// Blitz resolves `width` and `height` from the box that it paints, which is rounded to whole pixels.
pub(super) fn unrounded_size(twin: &Node, property: &str, resolved: &str) -> Option<String> {
    let (exact, rounded) = (twin.unrounded_layout().size, twin.final_layout().size);
    let error = match property {
        "width" => exact.width - rounded.width,
        "height" => exact.height - rounded.height,
        _ => 0.0,
    };
    let pixels: f64 = resolved.strip_suffix("px").filter(|_| error != 0.0)?.parse().ok()?;
    let exact = style::values::computed::Length::new(snap(pixels + f64::from(error)).max(0.0) as f32);
    Some(style_traits::ToCss::to_css_string(&exact))
}

fn is_row_or_row_group(twin: &Node) -> bool {
    use DisplayInside::*;
    twin.primary_styles().is_some_and(|style| {
        matches!(style.clone_display().inside(), TableRow | TableRowGroup | TableHeaderGroup | TableFooterGroup)
    })
}

impl View {
    pub fn measure(&self, dom: &Dom, node: NodeId) -> Option<Measures> {
        let document = &self.document;
        let twin = document.get_node(dom[node].mirror?)?;
        let is_hidden = |node: &Node| {
            node.is_element() && node.primary_styles().is_none_or(|style| style.clone_display().is_none())
        };
        if !twin.has_boxes() || std::iter::successors(Some(twin), |node| document.get_node(node.parent?)).any(is_hidden)
        {
            return None;
        }
        let is_root = document.root_element().id == twin.id;
        let (layout, (width, height)) = (twin.unrounded_layout(), self.size());
        let (border, padding) = (layout.border.map(f64::from), layout.padding.map(f64::from));
        let inner = [
            f64::from(layout.size.width) - border.left - border.right,
            f64::from(layout.size.height) - border.top - border.bottom,
        ];
        let mut measures = Measures {
            bounds: self.bounds(twin),
            rects: Vec::new(),
            offset_parent: self.offset_parent(twin).and_then(|parent| self.mirror.elements.get(&parent.id).copied()),
            offset: document.offset_rect(twin.id).map(rect).unwrap_or_default(),
            client: [border.left, border.top, inner[0], inner[1]],
            content: [
                padding.left,
                padding.top,
                inner[0] - padding.left - padding.right,
                inner[1] - padding.top - padding.bottom,
            ],
            scroll: [
                twin.scroll_offset().x,
                twin.scroll_offset().y,
                twin.scroll_width().into(),
                twin.scroll_height().into(),
            ],
        };
        measures.rects = vec![measures.bounds];
        if twin.is_non_atomic_inline() {
            let lines = self.line_fragments(twin).unwrap_or_default();
            // Blitz lays out an inline element that holds a block as a block, which is on no line.
            let holds_block = lines.is_empty() && !twin.children.is_empty() && layout.size.height > 0.0;
            if !holds_block {
                measures.bounds =
                    lines.iter().copied().reduce(|all, line| all.union(line)).map(snapped).unwrap_or_default();
                measures.rects = lines.into_iter().map(snapped).collect();
            }
            (measures.client, measures.content, measures.scroll) = Default::default();
        } else if is_row_or_row_group(twin) {
            let table = self.offset_parent(twin).map(|table| self.bounds(table)).unwrap_or_default();
            let [x, y, width, height] = measures.bounds;
            (measures.offset, measures.client) =
                ([x - table[0], y - table[1], width, height], [0.0, 0.0, width, height]);
        } else if dom[node].is_html(local_name!("body")) {
            measures.offset[..2].fill(0.0);
        } else if is_root {
            let (scroll, width, height) = (document.viewport_scroll(), f64::from(width), f64::from(height));
            measures.client = [0.0, 0.0, width, height];
            measures.scroll = [scroll.x, scroll.y, measures.scroll[2].max(width), measures.scroll[3].max(height)];
        }
        Some(measures)
    }

    /// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
    fn offset_parent<'a>(&'a self, twin: &'a Node) -> Option<&'a Node> {
        let position = |node: &Node| node.primary_styles().map_or(Position::Static, |style| style.clone_position());
        let is = |node: &Node, names: &[&str]| {
            node.element_data().is_some_and(|element| names.contains(&&*element.name.local))
        };
        let mut ancestors = std::iter::successors(Some(twin), |node| self.document.get_node(node.parent?)).skip(1);
        let parent = ancestors.find(|node| {
            let is_table_part = position(twin) == Position::Static && is(node, &["td", "th", "table"]);
            position(node) != Position::Static
                || is(node, &["body"])
                || is_table_part
                || (node.is_element() && node.transform().is_some())
        });
        parent.filter(|_| position(twin) != Position::Fixed)
    }

    /// The border box in the viewport. Blitz's own leaves transforms out, and it has no box for a row.
    fn bounds(&self, twin: &Node) -> Rect {
        if is_row_or_row_group(twin) {
            let parts = twin
                .children
                .iter()
                .filter_map(|child| self.document.get_node(*child))
                .filter(|child| child.is_element() && child.has_boxes());
            let parts =
                parts.map(|part| self.bounds(part)).map(|[x, y, width, height]| BoundingRect { x, y, width, height });
            return parts.reduce(BoundingRect::union).map(rect).unwrap_or_default();
        }
        let size = twin.unrounded_layout().size.map(f64::from);
        snapped(self.box_to_viewport(twin).transform_rect_bbox(kurbo::Rect::new(0.0, 0.0, size.width, size.height)))
    }

    /// From the coordinates of its border box.
    fn box_to_viewport(&self, twin: &Node) -> Affine {
        let (mut matrix, mut scroll) = (Affine::IDENTITY, self.document.viewport_scroll());
        for node in boxes::containing_blocks(twin) {
            let place = node.unrounded_layout().location.map(f64::from);
            let own = node.transform().as_deref().copied().unwrap_or_default();
            let scrolled = if node.id == twin.id { Point::ZERO } else { *node.scroll_offset() };
            matrix = Affine::translate((place.x, place.y)) * own * Affine::translate(-boxes::vector(scrolled)) * matrix;
            if boxes::position(node) == Position::Fixed {
                scroll = Point::ZERO;
            }
        }
        matrix.then_translate(-boxes::vector(scroll))
    }

    /// The part of an inline element on each line, in the viewport.
    fn line_fragments(&self, twin: &Node) -> Option<Vec<kurbo::Rect>> {
        let block = twin.inline_root_ancestor()?;
        let matrix = self.box_to_viewport(block) * Affine::translate(-boxes::vector(*block.scroll_offset()));
        let parts = twin.inline_fragment_boxes()?.map(|part| part.map(f64::from));
        let parts = parts.map(|part| kurbo::Rect::new(part.left, part.top, part.right, part.bottom));
        Some(parts.map(|part| matrix.transform_rect_bbox(part)).collect())
    }

    /// Where the element's border box is put, with all transforms. None if it has no box of its own.
    pub fn placement(&self, dom: &Dom, node: NodeId) -> Option<Vec<f64>> {
        let twin = self.document.get_node(dom[node].mirror?)?;
        let has_box = twin.has_boxes() && !twin.is_non_atomic_inline() && !is_row_or_row_group(twin);
        has_box.then(|| self.box_to_viewport(twin).as_coeffs().to_vec())
    }

    /// Topmost first.
    pub fn elements_at(&self, x: f64, y: f64) -> Vec<NodeId> {
        let (width, height) = self.document.viewport().window_size;
        let in_view = (0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y);
        let Some(root) = self.document.try_root_element().filter(|_| in_view) else { return Vec::new() };
        let hits = super::hit_test::hits(&self.document, (x, y).into()).into_iter();
        let twins = hits.filter_map(|(twin, _)| self.document.nearest_non_anonymous_ancestor(twin)).chain([root.id]);
        let mut seen = rustc_hash::FxHashSet::default();
        let twins = twins.filter(|twin| seen.insert(*twin));
        twins.filter_map(|twin| self.mirror.elements.get(&twin).copied()).collect()
    }

    /// None stands for the viewport. True if it moved.
    pub fn scroll_to(&mut self, dom: &Dom, node: Option<NodeId>, x: f64, y: f64) -> bool {
        let root = self.document.try_root_element().map(|root| root.id);
        let Some(twin) = node.map_or(root, |node| dom[node].mirror) else { return false };
        let position = |view: &View| {
            (view.document.viewport_scroll(), view.document.get_node(twin).map(|twin| *twin.scroll_offset()))
        };
        let before = position(self);
        self.document.scroll_to(twin, x, y, ScrollBehavior::Instant);
        let moved = position(self) != before;
        if moved {
            self.sticky.stick(&mut self.document);
            self.freshness = Freshness::Layout;
            self.changed_in = Some(crate::threads::watchdog::latest_task());
        }
        moved
    }
}
