//! Where style and layout take in what Blitz does not do by itself.

use super::overrides::Declarations;
use super::sticky::{self, Sticky};
use super::{View, boxes, control_sizes, css, effects};
use crate::dom::{Dom, NodeId};
use blitz_dom::node::{ImageData, SpecialElementData};
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use style::computed_values::position::T as Position;
use style::properties::PropertyDeclaration;
use style::rule_tree::StrongRuleNode;
use style::selector_parser::RestyleDamage;
use style::values::generics::length::GenericSize;
use style::values::specified::box_::DisplayInside;
use tabscope_protocol::messages::Level;
use tabscope_runtime::browser::settings;
use tabscope_runtime::console;
use tabscope_words::say;

/// Taffy's limit. It puts all further rows on the last.
const MOST_ROWS: usize = 10_000;

/// What a control is given after a look at its layout.
pub struct Correction {
    declarations: Vec<PropertyDeclaration>,
    /// Those that applied once it was given.
    rules: Option<StrongRuleNode>,
}

fn rules_of(document: &BaseDocument, twin: TwinId) -> Option<StrongRuleNode> {
    document.get_node(twin)?.primary_styles()?.rules.clone()
}

impl View {
    /// None for an element of another document.
    fn own_twin(&self, dom: &Dom, element: NodeId) -> Option<TwinId> {
        dom[element].mirror.filter(|twin| self.mirror.elements.get(twin) == Some(&element))
    }

    pub(super) fn show_canvases(&mut self, dom: &Dom) {
        for (canvas, visuals) in &dom.visuals {
            let Some((surface, twin)) = visuals.surface.as_ref().zip(self.own_twin(dom, *canvas)) else { continue };
            let Some(element) = self.document.get_node_mut(twin).and_then(Node::element_data_mut) else { continue };
            element.special_data = match surface.lock().snapshot() {
                Some(image) => SpecialElementData::Image(Box::new(ImageData::Raster(image))),
                None => SpecialElementData::None,
            };
        }
    }

    /// After styles are resolved.
    pub(super) fn override_styles(&mut self, dom: &Dom, seconds: f64) {
        self.animations.forget_cancelled(&mut self.document, seconds);
        // Other rules may need another correction, which the next layout finds.
        self.corrections.retain(|twin, it| it.rules.is_none() || it.rules == rules_of(&self.document, *twin));
        let mut wanted: Declarations =
            self.corrections.iter().map(|(twin, it)| (*twin, it.declarations.clone())).collect();
        for (twin, fill) in self.animations.fills() {
            wanted.entry(twin).or_default().extend_from_slice(fill);
        }
        for (twin, timing) in self.animations.steered_timing() {
            wanted.entry(twin).or_default().extend(timing);
        }
        let animated = dom.visuals.iter().filter(|(_, visuals)| !visuals.effects.is_empty());
        let animated =
            animated.filter_map(|(element, visuals)| Some((self.own_twin(dom, *element)?, &visuals.effects)));
        let (relative, absolute): (Vec<_>, Vec<_>) =
            animated.partition(|(_, all)| effects::needs_underlying_values(all));
        self.courses.clear();
        for (twin, all) in absolute.iter().chain(&relative) {
            self.courses.extend(all.iter().filter_map(|it| Some((*twin, it.property.clone(), it.course.clone()?))));
        }
        for (twin, all) in absolute {
            wanted.entry(twin).or_default().extend(effects::values(&mut self.document, twin, all));
        }
        if !relative.is_empty() {
            self.overrides.replace(&mut self.document, wanted.clone(), seconds);
        }
        for (twin, all) in relative {
            wanted.entry(twin).or_default().extend(effects::values(&mut self.document, twin, all));
        }
        self.overrides.replace(&mut self.document, wanted, seconds);
        self.corrections.iter_mut().for_each(|(twin, it)| it.rules = rules_of(&self.document, *twin));
    }

    /// Before layout. Blitz looks for changed transforms only in damaged boxes, and never damages an anonymous one.
    pub(super) fn damage_anonymous_blocks(&mut self) {
        let (mut stack, mut blocks) = (vec![self.document.root_node()], Vec::new());
        while let Some(node) = stack.pop() {
            if node.has_damaged_descendants() || node.parent.is_none() {
                blocks.extend(node.anonymous_blocks.iter().copied());
                stack.extend(node.children.iter().filter_map(|child| self.document.get_node(*child)));
            }
        }
        for block in blocks {
            if let Some(block) = self.document.get_node_mut(block) {
                block.insert_damage(RestyleDamage::RECALCULATE_OVERFLOW);
            }
        }
    }

    /// After layout. Taffy leaves the absolute boxes with no positioned ancestor out of the area that can be scrolled to.
    pub(super) fn extend_scrolling_area(&mut self) {
        let Some(root) = self.document.try_root_element() else { return };
        let mut area = root.final_layout().scrollable_overflow_rect;
        for child in root.hoisted_children.borrow().iter().filter_map(|child| self.document.get_node(*child)) {
            if boxes::position(child) != Position::Absolute {
                continue;
            }
            let (mut own, content) = (boxes::border_box(child), child.final_layout().scrollable_overflow_rect);
            if boxes::clip(child).is_none() {
                own = own.union_pt((f64::from(content.right), f64::from(content.bottom)));
            }
            if own.area() > 0.0 {
                let placed = boxes::placement(child).transform_rect_bbox(own);
                (area.right, area.bottom) = (area.right.max(placed.x1 as f32), area.bottom.max(placed.y1 as f32));
            }
        }
        let root = root.id;
        if let Some(root) = self.document.get_node_mut(root) {
            root.final_layout_mut().scrollable_overflow_rect = area;
        }
    }

    /// After boxes have changed. True if they must be laid out again.
    pub(super) fn survey_layout(&mut self, dom: &Dom, seconds: f64) -> bool {
        let (document, corrected, mut stuck) = (&self.document, self.corrections.len(), Vec::new());
        let mut transformed = Vec::new();
        for node in self.mirror.elements.keys().filter_map(|twin| document.get_node(*twin)) {
            if has_transform(node) {
                transformed.push(node.id);
            }
            if sticky::is_sticky(node) {
                stuck.push(node);
            }
            if let Some(declarations) =
                control_sizes::correction(document, node).or_else(|| line_for_marker(document, node))
            {
                self.corrections.entry(node.id).or_insert(Correction { declarations, rules: None });
            }
            if !self.has_too_many_rows && has_too_many_rows(document, node) {
                self.has_too_many_rows = true;
                console::print(
                    Level::Warn,
                    say!("rendering.too-many-rows", count = MOST_ROWS).text(settings().language),
                );
            }
        }
        self.sticky = Sticky::new(stuck);
        // A transform depends on its box's size, which may have changed with that of another.
        for twin in transformed {
            if let Some(node) = self.document.get_node_mut(twin) {
                node.set_transform(1.0);
            }
        }
        let has_changed = self.corrections.len() > corrected;
        if has_changed {
            self.override_styles(dom, seconds);
        }
        has_changed
    }
}

/// An empty list item is as high as its marker.
fn line_for_marker(document: &BaseDocument, node: &Node) -> Option<Vec<PropertyDeclaration>> {
    let style = node.primary_styles().filter(|style| style.clone_display().is_list_item())?;
    let lacks_line = node.unrounded_layout().size.height == 0.0
        && matches!(style.get_position().height, GenericSize::Auto)
        && document.resolved_style_value(node.id, "list-style-type") != "none";
    lacks_line.then(|| css::parse("min-height: 1.15em").declarations().to_vec())
}

fn has_transform(node: &Node) -> bool {
    node.transform().is_some() || node.primary_styles().is_some_and(|style| !style.get_box().transform.0.is_empty())
}

fn has_too_many_rows(document: &BaseDocument, node: &Node) -> bool {
    if node.layout_children.borrow().as_ref().is_none_or(|children| children.len() <= MOST_ROWS) {
        return false;
    }
    match node.element_data().map(|element| &element.special_data) {
        Some(SpecialElementData::TableRoot(table)) => table.rows.len() > MOST_ROWS,
        _ => {
            boxes::display_inside(node) == Some(DisplayInside::Grid)
                && document.resolved_style_value(node.id, "grid-template-rows").split(' ').count() >= MOST_ROWS
        }
    }
}
