//! <https://drafts.csswg.org/css2/#elaborate-stacking-contexts>: the boxes in view, from back to front.
//!
//! Painting and hit-testing both follow this order. Blitz has one of its own, but there a box with a
//! `z-index` escapes its ancestors' clips, and one without stays among its siblings.

use super::{boxes, top_layer};
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use kurbo::{Affine, Rect, Vec2};
use rustc_hash::FxHashMap;
use style::computed_values::position::T as Position;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use style::values::computed::Length;
use style::values::specified::box_::DisplayInside;

/// A box, as seen from the content of the box that paints it.
#[derive(Clone)]
pub struct Placed {
    pub twin: TwinId,
    /// Where its containing block's content begins.
    pub shift: Vec2,
    /// Those of the boxes between the two, from the outermost in.
    pub clips: Vec<(TwinId, Rect)>,
}

pub struct Shown {
    pub to_viewport: Affine,
    pub children: Vec<Placed>,
}

pub type Stacking = FxHashMap<TwinId, Shown>;

pub fn of(document: &BaseDocument) -> Stacking {
    within(document, 0.0)
}

/// Also the boxes that are out of view by up to `reach` pixels.
pub fn within(document: &BaseDocument, reach: f64) -> Stacking {
    let Some(root) = document.try_root_element() else { return Stacking::default() };
    let scroll = boxes::vector(document.viewport_scroll());
    let to_viewport = Affine::translate(-scroll) * boxes::placement(root);
    let mut walk = Walk { scroll, reach, to_root: to_viewport.inverse(), ..Walk::default() };
    walk.visit_context(root, to_viewport, boxes::viewport(document).inflate(reach, reach));
    walk.stack_layers(root);
    walk.top_layer.sort_by_key(|(order, _)| *order);
    if let Some(root) = walk.shown.get_mut(&root.id) {
        root.children.extend(walk.top_layer.into_iter().map(|(_, placed)| placed));
    }
    walk.shown
}

#[derive(Default)]
struct Walk {
    /// Of the viewport.
    scroll: Vec2,
    reach: f64,
    to_root: Affine,
    shown: Stacking,
    /// Each with the stacking context that its containing block is in.
    layers: Vec<(TwinId, Placed)>,
    top_layer: Vec<(u32, Placed)>,
}

impl Walk {
    fn visit_context(&mut self, node: &Node, to_viewport: Affine, view: Rect) {
        let (here, mut layers) = (Placed { twin: node.id, shift: Vec2::ZERO, clips: Vec::new() }, Vec::new());
        let children = self.visit_content(node, to_viewport, view, &here, &mut layers);
        self.layers.extend(layers.into_iter().map(|layer| (node.id, layer)));
        self.shown.insert(node.id, Shown { to_viewport, children });
    }

    /// Puts each layer behind or in front of the other boxes of its stacking context.
    fn stack_layers(&mut self, root: &Node) {
        let mut contexts: FxHashMap<TwinId, Vec<Placed>> = FxHashMap::default();
        for (context, layer) in std::mem::take(&mut self.layers) {
            let (context, layer) = self.bring_home(root.with(layer.twin)).unwrap_or((context, layer));
            contexts.entry(context).or_default().push(layer);
        }
        for (context, layers) in contexts {
            let Some(Shown { children, .. }) = self.shown.get_mut(&context) else { continue };
            let mut layers: Vec<_> =
                layers.into_iter().map(|layer| (rank(root.with(layer.twin), context), layer)).collect();
            layers.sort_by(|one, other| one.0.cmp(&other.0));
            let behind = layers.partition_point(|(rank, _)| rank.first().is_some_and(|(z_index, _)| *z_index < 0));
            let flow = std::mem::replace(children, layers.into_iter().map(|(_, layer)| layer).collect());
            children.splice(behind..behind, flow);
        }
    }

    /// A fixed box belongs to the nearest stacking context, even one inside its containing block. It can be painted
    /// there unless Blitz would then clip or hide it.
    fn bring_home(&self, layer: &Node) -> Option<(TwinId, Placed)> {
        let block = layer.oof_containing_block.get()?;
        let outwards = std::iter::successors(Some(layer), |node| node.tree().get(node.layout_parent.get()?));
        let between = outwards.skip(1).take_while(|node| node.id != block);
        let around: Vec<&Node> = between.skip_while(|node| !is_context(node)).collect();
        let context = around.first().filter(|_| around.iter().all(|node| lets_all_show(node)))?.id;
        let origin = self.shown.get(&layer.id)?.to_viewport * boxes::placement(layer).inverse();
        let shift = (self.shown.get(&context)?.to_viewport.inverse() * origin).translation();
        shift.is_finite().then_some((context, Placed { twin: layer.id, shift, clips: Vec::new() }))
    }

    /// Gives the boxes that `node` paints itself, and adds the others to its stacking context's `layers`.
    /// `content` tells where its content lies in that context.
    fn visit_content(
        &mut self,
        node: &Node,
        to_viewport: Affine,
        view: Rect,
        content: &Placed,
        layers: &mut Vec<Placed>,
    ) -> Vec<Placed> {
        let clip = boxes::clip(node).map(|clip| to_viewport.transform_rect_bbox(clip).inflate(self.reach, self.reach));
        let view = clip.map_or(view, |clip| view.intersect(clip));
        let scrolled = to_viewport * Affine::translate(-boxes::vector(*node.scroll_offset()));
        let (is_root, mut flow) = (boxes::is_root(node), Vec::new());
        for child in boxes_in(node) {
            let fixed = if is_root && boxes::position(child) == Position::Fixed { self.scroll } else { Vec2::ZERO };
            let (origin, twin) = (scrolled * Affine::translate(fixed), child.id);
            let child_to_viewport = origin * boxes::placement(child);
            // Blitz would take an empty `clip-path` for none.
            let is_cut_away = boxes::clip_path(child).is_some_and(|rect| rect.is_zero_area());
            if is_cut_away || !child_to_viewport.transform_rect_bbox(extent(child)).overlaps(view) {
                continue;
            }
            let shift = content.shift + fixed;
            if let Some(order) = top_layer::order(child) {
                let shift = (self.to_root * origin).translation();
                self.top_layer.push((order, Placed { twin, shift, clips: Vec::new() }));
                self.visit_context(child, child_to_viewport, view);
            } else if is_context(child) {
                layers.push(lift(child, shift, content));
                self.visit_context(child, child_to_viewport, view);
            } else {
                if boxes::positioned_by(child).is_some() {
                    layers.push(lift(child, shift, content));
                } else {
                    flow.push(Placed { twin, shift: Vec2::ZERO, clips: Vec::new() });
                }
                let corner = shift + boxes::location(child);
                let own_clip = boxes::clip(child).map(|clip| (twin, clip + corner));
                let clips = content.clips.iter().copied().chain(own_clip).collect();
                let inner = Placed { twin, shift: corner - boxes::vector(*child.scroll_offset()), clips };
                let children = self.visit_content(child, child_to_viewport, view, &inner, layers);
                self.shown.insert(twin, Shown { to_viewport: child_to_viewport, children });
            }
        }
        flow.sort_by_key(|placed| {
            node.with(placed.twin).primary_styles().is_some_and(|it| it.clone_float().is_floating())
        });
        flow
    }
}

/// Those whose containing block it is.
fn boxes_in(node: &Node) -> Vec<&Node> {
    let (children, hoisted) = (node.layout_children.borrow(), node.hoisted_children.borrow());
    let own = children.iter().flatten().filter_map(|child| node.tree().get(*child));
    let own = own.filter(|child| child.oof_containing_block.get().is_none_or(|block| block == node.id));
    let hoisted = hoisted.iter().filter_map(|child| node.tree().get(*child));
    let hoisted = hoisted.filter(|child| child.layout_parent.get() != Some(node.id));
    own.chain(hoisted)
        .filter(|child| boxes::display_inside(child).is_some_and(|it| it != DisplayInside::None))
        .collect()
}

/// What it and its content may cover.
fn extent(node: &Node) -> Rect {
    let content = node.final_layout().scrollable_overflow_rect;
    let content = Rect::new(0.0, 0.0, content.right.into(), content.bottom.into());
    node.scrollable_overflow().union(boxes::border_box(node)).union(content)
}

/// Blitz paints only about a thousand clips in a frame, so those that can cut nothing off are left out.
fn lift(node: &Node, shift: Vec2, content: &Placed) -> Placed {
    // Shadows and outlines reach a little further.
    const INK: f64 = 8.0;
    let covered = (boxes::placement(node).transform_rect_bbox(extent(node)) + shift).inflate(INK, INK);
    let cuts = |(twin, clip): &(TwinId, Rect)| {
        let radius = largest_radius(node.with(*twin));
        boxes::takes_the_wheel(node.with(*twin)) || !clip.inflate(-radius, -radius).contains_rect(covered)
    };
    Placed { twin: node.id, shift, clips: content.clips.iter().copied().filter(cuts).collect() }
}

fn largest_radius(node: &Node) -> f64 {
    let Some(style) = node.primary_styles() else { return 0.0 };
    let (border, width) = (style.get_border(), Length::new(node.final_layout().size.width));
    let corners = [
        &border.border_top_left_radius,
        &border.border_top_right_radius,
        &border.border_bottom_right_radius,
        &border.border_bottom_left_radius,
    ];
    corners.into_iter().map(|corner| f64::from(corner.0.width.0.resolve(width).px())).fold(0.0, f64::max)
}

fn lets_all_show(node: &Node) -> bool {
    let is_opaque =
        |style: &ComputedValues| style.clone_opacity() == 1.0 && style.clone_visibility() == Visibility::Visible;
    boxes::clip(node).is_none() && node.primary_styles().is_some_and(|style| is_opaque(&style))
}

fn is_flex_or_grid_item(node: &Node) -> bool {
    let container = node.layout_parent.get().and_then(|parent| node.tree().get(parent));
    matches!(container.and_then(boxes::display_inside), Some(DisplayInside::Flex | DisplayInside::Grid))
}

fn is_context(node: &Node) -> bool {
    node.is_stacking_context_root(is_flex_or_grid_item(node))
}

/// Its `z-index` and its path from `context`. If there are stacking contexts between the two,
/// theirs come first.
fn rank(layer: &Node, context: TwinId) -> Vec<(i32, Vec<usize>)> {
    let outwards = std::iter::successors(Some(layer), |node| node.tree().get(node.layout_parent.get()?));
    let chain: Vec<&Node> = outwards.take_while(|node| node.id != context).collect();
    let (mut rank, mut path) = (Vec::new(), Vec::new());
    for node in chain.into_iter().rev() {
        let parent = node.layout_parent.get().and_then(|parent| node.tree().get(parent));
        let index =
            parent.and_then(|parent| parent.layout_children.borrow().as_ref()?.iter().position(|it| *it == node.id));
        path.push(index.unwrap_or(0));
        if node.id == layer.id || is_context(node) {
            let stacked = boxes::positioned_by(node).or(is_flex_or_grid_item(node).then_some(node));
            rank.push((stacked.map_or(0, Node::z_index), path.clone()));
        }
    }
    rank
}
