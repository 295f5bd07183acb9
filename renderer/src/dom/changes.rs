//! What has happened to a shown document since `gui` last looked.

use super::{Dom, NodeId};
use html5ever::local_name;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Dirty {
    /// Its attributes, state or text.
    pub own: bool,
    pub children: bool,
}

#[derive(Default)]
pub struct Changes {
    /// Mirrored nodes that are `Dirty`.
    pub nodes: Vec<NodeId>,
    /// The twins of subtrees that have left.
    pub removed: Vec<blitz_dom::NodeId>,
    pub sheets: bool,
    pub base_url: Option<String>,
    /// Files that style or an image was waiting for.
    pub resources: Vec<(String, Vec<u8>)>,
    /// Fonts that scripts have added.
    pub faces: Vec<crate::rendering::fonts::Face>,
    pub selected: Option<super::visuals::Selected>,
    /// Whether there is anything at all.
    pub any: bool,
    /// Set with `any`, and cleared once a frame has been asked for.
    pub wants_frame: bool,
}

impl Changes {
    pub fn note(&mut self) {
        (self.any, self.wants_frame) = (true, true);
    }
}

impl Dom {
    /// For the document that this node is in, if it is shown.
    pub fn note_sheets_changed(&mut self, node: NodeId) {
        if self[node].connected {
            self.changes(node).sheets = true;
            self.changes(node).note();
        }
    }

    pub fn mark(&mut self, node: NodeId, what: impl FnOnce(&mut Dirty)) {
        if !self[node].connected {
            return;
        }
        self.changes(node).note();
        let is_sheet = |node: NodeId| self[node].element().is_some_and(|element| element.is_style_sheet_owner());
        let changes_a_sheet =
            is_sheet(node) || self[node].parent.is_some_and(|parent| self[parent].is_html(local_name!("style")));
        self.changes(node).sheets |= changes_a_sheet;
        // A node that has no twin in the mirror yet gets one when the children of its nearest mirrored ancestor are
        // updated.
        let Some(mirrored) = self.composed_ancestors(node).find(|node| self[*node].mirror.is_some()) else { return };
        if self[mirrored].dirty == Dirty::default() {
            self.changes(node).nodes.push(mirrored);
        }
        if mirrored == node { what(&mut self[node].dirty) } else { self[mirrored].dirty.children = true }
    }
}
