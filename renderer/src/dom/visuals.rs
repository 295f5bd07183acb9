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
    /// Some if `compositor` can carry it on.
    pub course: Option<Course>,
}

/// The whole of a running animation of one property. Times are in seconds.
#[derive(Clone)]
pub struct Course {
    /// When its delay ends.
    pub start: f64,
    pub rate: f64,
    pub duration: f64,
    pub iterations: f64,
    pub direction: String,
    pub fill: String,
    pub easing: String,
    pub stops: Vec<Stop>,
}

#[derive(Clone)]
pub struct Stop {
    pub offset: f64,
    /// As in a `Keyframe`.
    pub value: Option<String>,
    pub easing: String,
}

impl Course {
    /// Before easing. None while it has no effect.
    pub fn progress_at(&self, seconds: f64) -> Option<f64> {
        let done = (seconds - self.start) * self.rate / self.duration;
        let fills = self.fill == "both" || self.fill == if done < 0.0 { "backwards" } else { "forwards" };
        if !(fills || (0.0..self.iterations).contains(&done)) {
            return None;
        }
        let done = done.max(0.0).min(self.iterations);
        let iteration = if done < self.iterations { done.floor() } else { (done.ceil() - 1.0).max(0.0) };
        let has_turned = self.direction.starts_with("alternate") && iteration % 2.0 == 1.0;
        let progress =
            if self.direction.ends_with("reverse") == has_turned { done - iteration } else { 1.0 - (done - iteration) };
        Some(progress).filter(|progress| progress.is_finite())
    }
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
