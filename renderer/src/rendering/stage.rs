//! Blitz's painter has no hooks. So its tree is rearranged for the length of one painting, and then put back.

use super::stacking::{self, Placed, Stacking};
use super::{boxes, control_sizes, ellipsis, inline_svg};
use anyrender::Scene;
use anyrender::recording::RenderCommand;
use blitz_dom::node::{ImageData, SpecialElementData};
use blitz_dom::{BaseDocument, ElementData, Node, NodeData, NodeId as TwinId};
use html5ever::{QualName, local_name, ns};
use kurbo::{Rect, Vec2};
use rustc_hash::FxHashSet;
use style::computed_values::position::T as Position;
use style::properties::ComputedValues;
use style::properties::style_structs::Font;
use style::servo_arc::Arc;
use style::values::computed::{BorderStyle, Color, ColorOrAuto, Overflow};

/// Blitz makes every dot and dash of a border, in view or not. Of a box with a longer side, it sees only a part.
const LONGEST_BROKEN_BORDER: f64 = 20_000.0;
const MARGIN_AROUND_VIEW: f64 = 1000.0;

/// How far beyond the view layers are painted. Scrolling any further shows only the background.
const REACH: f64 = 4000.0;
/// The stacking order holds only what is in view, so Blitz need cull nothing.
const EVERYWHERE: Rect = Rect::new(-1e7, -1e7, 1e7, 1e7);
/// A mark is a box whose opacity, a multiple of this, can be recognised among the drawing commands.
const MARK_OPACITY: f32 = 1.0 / (1u64 << 40) as f32;

/// What a mark says: of the box inside it, or with `Scrolled`, of all that is in the clip around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fixed,
    Animated(TwinId),
    Scrolled(TwinId),
}

/// Its index, if it is a mark.
pub fn mark_with(opacity: f32) -> Option<usize> {
    ((opacity / MARK_OPACITY) as usize).checked_sub(1)
}

type Undo = Box<dyn FnOnce(&mut Node)>;

/// In the content of the box that holds its line.
pub struct Caret {
    pub block: TwinId,
    pub rect: Rect,
}

#[derive(Default)]
pub struct Stage {
    /// Boxes that belong to no element. They are used again, because Blitz never forgets a node.
    extras: Vec<TwinId>,
    extras_used: usize,
    undo: Vec<(TwinId, Undo)>,
    svgs: inline_svg::Pictures,
    /// Some while layers are painted.
    animated: Option<FxHashSet<TwinId>>,
    marks: Vec<Role>,
}

impl Stage {
    pub fn paint(&mut self, document: &mut BaseDocument, caret: Option<Caret>, scene: &mut Scene) {
        let stacking = stacking::of(document);
        self.animated = None;
        self.paint_in_order(document, &stacking, caret, scene);
    }

    /// Also paints what is out of view by up to `reach` pixels.
    pub fn paint_beyond_the_view(&mut self, document: &mut BaseDocument, reach: f64, scene: &mut Scene) {
        let stacking = stacking::within(document, reach);
        self.animated = None;
        self.paint_in_order(document, &stacking, None, scene);
    }

    /// Paints more than is in view, with marks where the layers are. Animated boxes have no transform or opacity.
    pub fn paint_layers(
        &mut self,
        document: &mut BaseDocument,
        animated: &[TwinId],
        scene: &mut Scene,
    ) -> (Vec<Role>, Stacking) {
        for twin in animated {
            let Some(node) = document.get_node_mut(*twin) else { continue };
            let old = node.transform_mut().take();
            self.later(*twin, move |node| *node.transform_mut() = old);
        }
        let stacking = stacking::within(document, REACH);
        for twin in animated {
            let Some(node) = document.get_node_mut(*twin) else { continue };
            let Some(mut style) = node.primary_styles().map(|style| ComputedValues::clone(&style)) else { continue };
            style.mutate_effects().opacity = 1.0;
            let old = node.stylo_element_data_mut().ensure_init_mut().styles.primary.replace(Arc::new(style));
            self.later(*twin, move |node| node.stylo_element_data_mut().ensure_init_mut().styles.primary = old);
        }
        self.animated = Some(animated.iter().copied().collect());
        self.paint_in_order(document, &stacking, None, scene);
        (std::mem::take(&mut self.marks), stacking)
    }

    fn paint_in_order(
        &mut self,
        document: &mut BaseDocument,
        stacking: &Stacking,
        caret: Option<Caret>,
        scene: &mut Scene,
    ) {
        let ellipses = ellipsis::find(document, stacking);
        self.show_svgs(document, stacking);
        for (twin, shown) in stacking {
            let visible: Vec<_> =
                shown.children.iter().filter(|it| !has_left_a_transparent_box(document, it.twin)).collect();
            let mut children: Vec<_> = visible.into_iter().map(|child| self.place(document, child, *twin)).collect();
            children.extend(caret.iter().filter(|caret| caret.block == *twin).map(|caret| self.caret(document, caret)));
            children.extend(self.mark_if_scrolled(document, *twin));
            let Some(node) = document.get_node_mut(*twin) else { continue };
            let overflow = std::mem::replace(node.scrollable_overflow_mut(), EVERYWHERE);
            self.later(*twin, move |node| *node.scrollable_overflow_mut() = overflow);
            let old = (node.paint_children.replace(Some(children.into_iter().collect())), node.stacking_context.take());
            self.later(*twin, move |node| (*node.paint_children.get_mut(), node.stacking_context) = old);
        }
        for (twin, shown) in stacking {
            let view = shown.to_viewport.inverse().transform_rect_bbox(boxes::viewport(document));
            let Some(node) = document.get_node_mut(*twin) else { continue };
            self.trim_broken_border(node, view);
            if let Some(offset) = super::caret::alignment_offset(node) {
                scroll_text(node, -offset);
                self.later(node.id, |node| scroll_text(node, 0.0));
            }
            let is_checkbox = node.element_data().is_some_and(|element| element.checkbox_input_checked().is_some());
            if is_checkbox && !control_sizes::has_native_look(node) {
                self.replace_content(node, SpecialElementData::None);
            }
        }

        let (width, height) = document.viewport().window_size;
        blitz_paint::paint_scene(scene, document, 1.0, width, height, 0, 0);
        ellipses.iter().for_each(|ellipsis| ellipsis.apply(scene));
        // An inset shadow that spreads over its whole box leaves no hole, where Blitz makes one inside out.
        scene.commands.retain(|command| {
            !matches!(command, RenderCommand::BoxShadow(hole) if hole.rect.width().min(hole.rect.height()) < 0.0)
        });

        while let Some((twin, undo)) = self.undo.pop() {
            if let Some(node) = document.get_node_mut(twin) {
                undo(node);
            }
        }
        self.extras_used = 0;
    }

    fn later(&mut self, twin: TwinId, undo: impl FnOnce(&mut Node) + 'static) {
        self.undo.push((twin, Box::new(undo)));
    }

    fn shift(&mut self, node: &mut Node, by: Vec2) {
        let old = *node.final_layout();
        let location = &mut node.final_layout_mut().location;
        (location.x, location.y) = (location.x + by.x as f32, location.y + by.y as f32);
        self.later(node.id, move |node| *node.final_layout_mut() = old);
    }

    /// Gives the box for `parent` to paint: the child, or the outermost of the clips around it.
    fn place(&mut self, document: &mut BaseDocument, child: &Placed, parent: TwinId) -> TwinId {
        let mut shift = child.shift - child.clips.last().map_or(Vec2::ZERO, |(_, clip)| clip.origin().to_vec2());
        let (root, scroll) = (document.root_element().id, document.viewport_scroll());
        let Some(node) = document.get_node_mut(child.twin) else { return child.twin };
        let is_fixed = boxes::position(node) == Position::Fixed
            && node.oof_containing_block.get().or(node.layout_parent.get()) == Some(root);
        // Here Blitz makes up for scrolling by itself.
        if parent == root
            && child.clips.is_empty()
            && boxes::position(node) == Position::Fixed
            && self.animated.is_none()
        {
            shift -= boxes::vector(scroll);
        }
        if shift != Vec2::ZERO {
            self.shift(node, shift);
        }
        let mut inner = child.twin;
        if self.animated.as_ref().is_some_and(|animated| animated.contains(&child.twin)) {
            inner = self.mark(document, Role::Animated(child.twin), Some(inner));
        }
        if self.animated.is_some() && is_fixed {
            inner = self.mark(document, Role::Fixed, Some(inner));
        }
        for (index, (owner, clip)) in child.clips.iter().enumerate().rev() {
            let outer = child.clips[..index].last().map_or(Vec2::ZERO, |(_, outer)| outer.origin().to_vec2());
            let style = clip_style(document.root_node().with(*owner));
            let children = std::iter::once(inner).chain(self.mark_if_scrolled(document, *owner));
            inner = self.extra(document, *clip - outer, style, children);
        }
        inner
    }

    fn mark(&mut self, document: &mut BaseDocument, role: Role, child: Option<TwinId>) -> TwinId {
        self.marks.push(role);
        let mut style = plain_style();
        style.mutate_effects().opacity = self.marks.len() as f32 * MARK_OPACITY;
        self.extra(document, Rect::new(0.0, 0.0, 1.0, 1.0), style, child)
    }

    fn mark_if_scrolled(&mut self, document: &mut BaseDocument, twin: TwinId) -> Option<TwinId> {
        let is_layer = self.animated.is_some() && document.get_node(twin).is_some_and(boxes::takes_the_wheel);
        is_layer.then(|| self.mark(document, Role::Scrolled(twin), None))
    }

    fn caret(&mut self, document: &mut BaseDocument, caret: &Caret) -> TwinId {
        let mut style = plain_style();
        if let Some(text) = document.root_node().with(caret.block).primary_styles() {
            style.mutate_background().background_color =
                Color::Absolute(match &text.get_inherited_ui().caret_color.0 {
                    ColorOrAuto::Auto => text.clone_color(),
                    ColorOrAuto::Color(color) => color.resolve_to_absolute(&text.clone_color()),
                });
        }
        self.extra(document, caret.rect, style, None)
    }

    fn extra(
        &mut self,
        document: &mut BaseDocument,
        rect: Rect,
        style: ComputedValues,
        children: impl IntoIterator<Item = TwinId>,
    ) -> TwinId {
        if self.extras_used == self.extras.len() {
            let data = ElementData::new(QualName::new(None, ns!(html), local_name!("div")), Vec::new());
            self.extras.push(document.create_node(NodeData::AnonymousBlock(Box::new(data))));
        }
        let twin = self.extras[self.extras_used];
        self.extras_used += 1;
        if let Some(node) = document.get_node_mut(twin) {
            node.stylo_element_data_mut().ensure_init_mut().styles.primary = Some(Arc::new(style));
            *node.paint_children.get_mut() = Some(children.into_iter().collect());
            *node.scrollable_overflow_mut() = EVERYWHERE;
            let layout = node.final_layout_mut();
            (layout.location.x, layout.location.y) = (rect.x0 as f32, rect.y0 as f32);
            (layout.size.width, layout.size.height) = (rect.width() as f32, rect.height() as f32);
        }
        twin
    }

    fn show_svgs(&mut self, document: &mut BaseDocument, stacking: &Stacking) {
        for (twin, picture) in self.svgs.update(document, stacking.keys().copied()) {
            let Some(node) = document.get_node_mut(twin) else { continue };
            self.replace_content(node, SpecialElementData::Image(Box::new(ImageData::Svg(picture))));
        }
    }

    fn replace_content(&mut self, node: &mut Node, content: SpecialElementData) {
        let Some(element) = node.element_data_mut() else { return };
        let old = std::mem::replace(&mut element.special_data, content);
        self.later(node.id, move |node| {
            if let Some(element) = node.element_data_mut() {
                element.special_data = old;
            }
        });
    }

    /// `view` is the viewport in the box's own coordinates.
    fn trim_broken_border(&mut self, node: &mut Node, view: Rect) {
        let whole = boxes::border_box(node);
        if whole.width().max(whole.height()) < LONGEST_BROKEN_BORDER || !has_broken_border(node) {
            return;
        }
        let part = whole.intersect(view.inflate(MARGIN_AROUND_VIEW, MARGIN_AROUND_VIEW).round());
        self.shift(node, part.origin().to_vec2());
        let size = &mut node.final_layout_mut().size;
        (size.width, size.height) = (part.width() as f32, part.height() as f32);
        // This keeps its content in place.
        let scroll = *node.scroll_offset();
        *node.scroll_offset_mut() = blitz_dom::Point { x: scroll.x + part.x0, y: scroll.y + part.y0 };
        self.later(node.id, move |node| *node.scroll_offset_mut() = scroll);
    }
}

/// A box is painted with its containing block, and so without the `opacity` of the boxes between them.
fn has_left_a_transparent_box(document: &BaseDocument, twin: TwinId) -> bool {
    let Some(node) = document.get_node(twin) else { return false };
    std::iter::successors(Some(node), |inner| document.get_node(inner.layout_parent.get()?))
        .take_while(|outer| Some(outer.id) != node.containing_block())
        .any(|outer| outer.primary_styles().is_some_and(|style| style.clone_opacity() == 0.0))
}

fn scroll_text(field: &mut Node, offset: f32) {
    if let Some(input) = field.element_data_mut().and_then(ElementData::text_input_data_mut) {
        input.scroll_offset = offset;
    }
}

fn has_broken_border(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| {
        let border = style.get_border();
        [border.border_top_style, border.border_right_style, border.border_bottom_style, border.border_left_style]
            .iter()
            .any(|side| matches!(side, BorderStyle::Dotted | BorderStyle::Dashed))
    })
}

fn plain_style() -> ComputedValues {
    thread_local!(static INITIAL: Arc<ComputedValues> =
        ComputedValues::initial_values_with_font_override(Font::initial_values()));
    INITIAL.with(|initial| ComputedValues::clone(initial))
}

fn clip_style(owner: &Node) -> ComputedValues {
    let mut style = plain_style();
    style.mutate_box().overflow_x = Overflow::Hidden;
    if let Some(owner) = owner.primary_styles() {
        let (from, to) = (owner.get_border(), style.mutate_border());
        to.border_top_left_radius = from.border_top_left_radius.clone();
        to.border_top_right_radius = from.border_top_right_radius.clone();
        to.border_bottom_right_radius = from.border_bottom_right_radius.clone();
        to.border_bottom_left_radius = from.border_bottom_left_radius.clone();
    }
    style
}
