//! Small questions about one box of Blitz's layout tree.

use blitz_dom::{BaseDocument, Node, Point};
use html5ever::local_name;
use kurbo::{Affine, Insets, Rect, Vec2};
use style::computed_values::position::T as Position;
use style::values::computed::basic_shape::ClipPath;
use style::values::computed::{Contain, Length, Overflow};
use style::values::generics::basic_shape::GenericBasicShape;
use style::values::specified::box_::DisplayInside;

/// Stands for no limit. The rasteriser cannot take infinity.
const FAR: f64 = 1e6;

pub fn vector(point: Point<f64>) -> Vec2 {
    Vec2::new(point.x, point.y)
}

/// In its containing block.
pub fn location(node: &Node) -> Vec2 {
    Vec2::new(node.final_layout().location.x.into(), node.final_layout().location.y.into())
}

/// From its own coordinates to those of its containing block's content.
pub fn placement(node: &Node) -> Affine {
    Affine::translate(location(node)) * node.transform().as_deref().copied().unwrap_or_default()
}

pub fn border_box(node: &Node) -> Rect {
    Rect::new(0.0, 0.0, node.final_layout().size.width.into(), node.final_layout().size.height.into())
}

pub fn padding_box(node: &Node) -> Rect {
    let border = node.final_layout().border.map(f64::from);
    border_box(node) - Insets::new(border.left, border.top, border.right, border.bottom)
}

pub fn content_box(node: &Node) -> Rect {
    let padding = node.final_layout().padding.map(f64::from);
    padding_box(node) - Insets::new(padding.left, padding.top, padding.right, padding.bottom)
}

pub fn viewport(document: &BaseDocument) -> Rect {
    let (width, height) = document.viewport().window_size;
    Rect::new(0.0, 0.0, width.into(), height.into())
}

/// Where its lines of text begin, in its own coordinates before scrolling.
pub fn text_origin(node: &Node) -> Vec2 {
    let text = node.element_data().and_then(|element| element.inline_layout_data.as_ref());
    content_box(node).origin().to_vec2() + Vec2::new(0.0, text.map_or(0.0, |text| text.block_offset.into()))
}

pub fn position(node: &Node) -> Position {
    node.primary_styles().map_or(Position::Static, |style| style.clone_position())
}

pub fn display_inside(node: &Node) -> Option<DisplayInside> {
    node.primary_styles().map(|style| style.clone_display().inside())
}

pub fn is_root(node: &Node) -> bool {
    node.parent.is_some_and(|parent| node.with(parent).parent.is_none())
}

/// The box itself, then its containing block, and so on.
pub fn containing_blocks(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| node.tree().get(node.containing_block()?))
}

/// A row has no box, so its cells stick in its place.
pub fn positioned_by(node: &Node) -> Option<&Node> {
    if position(node) != Position::Static {
        return Some(node);
    }
    if display_inside(node) != Some(DisplayInside::TableCell) {
        return None;
    }
    std::iter::successors(Some(node), |node| node.tree().get(node.parent?))
        .take_while(|outer| display_inside(outer) != Some(DisplayInside::Table))
        .find(|outer| position(outer) == Position::Sticky)
}

/// In each axis. That of the root, or else that of the body, belongs to the viewport.
pub fn overflow(node: &Node) -> [Overflow; 2] {
    const VISIBLE: [Overflow; 2] = [Overflow::Visible; 2];
    let own = |node: &Node| {
        node.primary_styles().map_or(VISIBLE, |style| [style.get_box().overflow_x, style.get_box().overflow_y])
    };
    let is_propagated_body = || {
        node.data.is_element_with_tag_name(&local_name!("body"))
            && node.parent.is_some_and(|parent| own(node.with(parent)) == VISIBLE)
    };
    if own(node) == VISIBLE || is_root(node) || is_propagated_body() { VISIBLE } else { own(node) }
}

pub fn takes_the_wheel(node: &Node) -> bool {
    matches!(overflow(node)[1], Overflow::Auto | Overflow::Scroll)
}

/// The rectangle of a `clip-path: inset()`.
pub fn clip_path(node: &Node) -> Option<Rect> {
    let style = node.primary_styles()?;
    let ClipPath::Shape(shape, _) = &style.get_svg().clip_path else { return None };
    let GenericBasicShape::Rect(inset) = &**shape else { return None };
    let (Rect { x1: width, y1: height, .. }, sides) = (border_box(node), &inset.rect);
    let [top, right, bottom, left] = [(&sides.0, height), (&sides.1, width), (&sides.2, height), (&sides.3, width)]
        .map(|(side, basis)| f64::from(side.resolve(Length::new(basis as f32)).px()));
    Some(Rect::new(left, top, (width - right).max(left), (height - bottom).max(top)))
}

/// What it cuts its content down to.
pub fn clip(node: &Node) -> Option<Rect> {
    let is_contained = node.primary_styles().is_some_and(|style| style.clone_contain().contains(Contain::PAINT));
    let edges = padding_box(node);
    match overflow(node).map(|axis| is_contained || axis != Overflow::Visible) {
        [true, true] => Some(edges),
        [true, false] => Some(edges.inflate(0.0, FAR)),
        [false, true] => Some(edges.inflate(FAR, 0.0)),
        [false, false] => None,
    }
}
