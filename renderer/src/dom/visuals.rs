//! What scripts show on an element that is neither in its attributes nor in a style sheet.

use super::{Dom, NodeId};
use crate::canvas::SharedSurface;

#[derive(Default)]
pub struct Visuals {
    /// Of its `Animation` objects, from the lowest priority up.
    pub effects: Vec<Effect>,
    /// Of a canvas.
    pub surface: Option<SharedSurface>,
    /// Why it is in the top layer, and a number that grows with each element that is put there.
    pub top_layer: Option<(TopLayer, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TopLayer {
    Popover,
    Modal,
}

/// One property, on its way between two keyframes.
pub struct Effect {
    pub property: String,
    pub from: Keyframe,
    pub to: Keyframe,
    pub progress: f64,
}

pub struct Keyframe {
    /// None stands for the value that the property would have without the effect.
    pub value: Option<String>,
    pub composite: Composite,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Composite {
    Replace,
    Add,
    Accumulate,
}

/// The document's selection. Each end is a text and an offset in UTF-16 code units, a `br`, or an empty block.
#[derive(Clone, Copy)]
pub enum Selected {
    Nothing,
    Caret(NodeId, u32),
    Range([(NodeId, u32); 2]),
}

impl Dom {
    pub fn edit_visuals(&mut self, element: NodeId, edit: impl FnOnce(&mut Visuals)) {
        let visuals = self.visuals.entry(element).or_default();
        edit(visuals);
        if visuals.effects.is_empty() && visuals.surface.is_none() && visuals.top_layer.is_none() {
            self.visuals.remove(&element);
        }
        self.note_visual_change(element);
    }

    pub fn note_visual_change(&mut self, element: NodeId) {
        if self[element].connected {
            self.changes(element).note();
        }
    }

    pub fn top_layer(&self, element: NodeId) -> Option<(TopLayer, u32)> {
        self.visuals.get(&element)?.top_layer
    }

    pub fn is_in_top_layer_as(&self, element: NodeId, role: TopLayer) -> bool {
        self.top_layer(element).is_some_and(|(own, _)| own == role)
    }
}
