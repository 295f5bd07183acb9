//! Which boxes lie under a point: the painting order, backwards.

use super::stacking::{self, Stacking};
use super::{boxes, top_layer};
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use html5ever::local_name;
use kurbo::{Point, Rect};
use parley::PositionedLayoutItem;
use style::computed_values::border_collapse::T as BorderCollapse;
use style::computed_values::pointer_events::T as PointerEvents;
use style::computed_values::visibility::T as Visibility;
use style::values::specified::box_::DisplayInside;

/// Topmost first, each with the point in the coordinates of its box.
pub fn hits(document: &BaseDocument, point: Point) -> Vec<(TwinId, Point)> {
    let mut test = Test { stacking: &stacking::of(document), point, hits: Vec::new() };
    document.try_root_element().into_iter().for_each(|root| test.visit(root));
    test.hits
}

struct Test<'a> {
    stacking: &'a Stacking,
    point: Point,
    hits: Vec<(TwinId, Point)>,
}

/// Blitz lays collapsed borders out as gaps between the cells. Half of each belongs to the cell.
fn hit_area(node: &Node) -> Rect {
    let area = boxes::border_box(node);
    let Some(style) = node.primary_styles().filter(|style| {
        style.clone_display().inside() == DisplayInside::TableCell
            && style.clone_border_collapse() == BorderCollapse::Collapse
    }) else {
        return area;
    };
    let border = style.get_border();
    let sides = [
        (border.border_left_width.0, border.border_left_style),
        (border.border_right_width.0, border.border_right_style),
        (border.border_top_width.0, border.border_top_style),
        (border.border_bottom_width.0, border.border_bottom_style),
    ];
    let [left, right, top, bottom] =
        sides.map(|(width, line)| if line.none_or_hidden() { 0.0 } else { width.to_f64_px() });
    area.inflate(left.max(right) / 2.0, top.max(bottom) / 2.0)
}

fn takes_hits(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| {
        style.clone_visibility() == Visibility::Visible && style.clone_pointer_events() != PointerEvents::None
    }) && !is_inert(node)
}

/// A modal dialog escapes the `inert` of its ancestors.
fn is_inert(node: &Node) -> bool {
    let has_attribute = |node: &Node| node.attrs().unwrap_or_default().iter().any(|it| &*it.name.local == "inert");
    let mut lineage = std::iter::successors(Some(node), |node| node.tree().get(node.parent?));
    lineage.find(|outer| has_attribute(outer) || top_layer::is_modal(outer)).is_some_and(has_attribute)
}

/// Glue finds out whether the point is on one of them.
fn has_shapes_that_do(svg: &Node) -> bool {
    let mut stack = Vec::from_iter(svg.data.is_element_with_tag_name(&local_name!("svg")).then_some(svg));
    while let Some(node) = stack.pop() {
        if takes_hits(node) {
            return true;
        }
        stack.extend(node.children.iter().map(|child| node.with(*child)).filter(|child| child.is_element()));
    }
    false
}

impl Test<'_> {
    fn visit(&mut self, node: &Node) {
        let stacking = self.stacking;
        let Some(shown) = stacking.get(&node.id) else { return };
        let own = shown.to_viewport.inverse() * self.point;
        if boxes::clip_path(node).is_some_and(|rect| !rect.contains(own)) {
            return;
        }
        if boxes::clip(node).is_none_or(|clip| clip.contains(own)) {
            let inside = own + boxes::vector(*node.scroll_offset());
            for child in shown.children.iter().rev() {
                if child.clips.iter().all(|(_, clip)| clip.contains(inside)) {
                    self.visit(node.with(child.twin));
                }
            }
            let spans = std::iter::successors(span_at(node, inside), |span| span.tree().get(span.parent?));
            let spans = spans.enumerate().take_while(|(depth, span)| *depth == 0 || span.is_non_atomic_inline());
            self.hits.extend(spans.filter(|(_, span)| takes_hits(span)).map(|(_, span)| (span.id, own)));
        }
        // A modal dialog's backdrop covers all that is behind it.
        if top_layer::is_modal(node) || (hit_area(node).contains(own) && (takes_hits(node) || has_shapes_that_do(node)))
        {
            self.hits.push((node.id, own));
        }
    }
}

/// The element whose text is at the point.
fn span_at(node: &Node, point: Point) -> Option<&Node> {
    let text = node.element_data()?.inline_layout_data.as_ref().filter(|_| node.flags.is_inline_root())?;
    let point = point - boxes::text_origin(node);
    for line in text.layout.lines() {
        let (top, bottom) = (f64::from(line.metrics().block_min_coord), f64::from(line.metrics().block_max_coord));
        if !(top..bottom).contains(&point.y) {
            continue;
        }
        for item in line.items() {
            let PositionedLayoutItem::GlyphRun(run) = item else { continue };
            if Rect::new(run.offset().into(), top, (run.offset() + run.advance()).into(), bottom).contains(point) {
                return super::text_geometry::boxless_parent_at(node, point).or(node.tree().get(run.style().brush.id));
            }
        }
    }
    None
}
