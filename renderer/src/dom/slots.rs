//! Which slot shows which node, and the flat tree that follows from it: the tree that is laid out.
//!
//! <https://dom.spec.whatwg.org/#finding-slots-and-slotables>, <https://drafts.csswg.org/css-scoping/#flattening>

use super::{Dom, Kind, NodeId};
use html5ever::local_name;

impl Dom {
    pub fn is_slot(&self, node: NodeId) -> bool {
        self[node].is_html(local_name!("slot"))
    }

    fn find_slot(&self, node: NodeId) -> Option<NodeId> {
        let shadow = self[self.shadow_root(self[node].parent?)?].shadow()?;
        let name = match &self[node].kind {
            Kind::Element(element) => element.attribute("slot").unwrap_or_default(),
            Kind::Text(_) | Kind::CData(_) => "",
            _ => return None,
        };
        shadow.slots.iter().copied().find(|slot| {
            if shadow.options.manual {
                self.manually_assigned.get(slot).is_some_and(|nodes| nodes.contains(&node))
            } else {
                self[*slot].element().is_some_and(|slot| slot.attribute("name").unwrap_or_default() == name)
            }
        })
    }

    pub fn assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        let Some(shadow) = self[self.root(slot)].shadow() else { return Vec::new() };
        let is_assigned = |node: &NodeId| self[*node].assigned_slot == Some(slot);
        if shadow.options.manual {
            self.manually_assigned.get(&slot).into_iter().flatten().copied().filter(is_assigned).collect()
        } else {
            self.children(shadow.host).filter(is_assigned).collect()
        }
    }

    /// Signals a slot change. Glue fires `slotchange` for it.
    fn signal(&mut self, slot: NodeId) {
        if self.signaled_slots.last() != Some(&slot) {
            self.signaled_slots.push(slot);
        }
        self.mark(slot, |dirty| dirty.children = true);
    }

    fn assign_slot(&mut self, node: NodeId) {
        let (old, new) = (self[node].assigned_slot, self.find_slot(node));
        if old == new {
            return;
        }
        self.drop_twin(node);
        self[node].assigned_slot = new;
        if let Some(slot) = new {
            // Its fallback content is no longer shown.
            self.drop_child_twins(slot);
        }
        old.into_iter().chain(new).for_each(|slot| self.signal(slot));
    }

    /// Assigns slottables for the tree that this node is in, if that is a shadow tree.
    fn assign_slots_around(&mut self, node: NodeId) {
        let root = self.root(node);
        let Some(host) = self.host(root) else { return };
        let slots: Vec<NodeId> = self.subtree(root).filter(|node| self.is_slot(*node)).collect();
        if let Kind::ShadowRoot(shadow) = &mut self[root].kind {
            shadow.slots = slots;
        }
        for child in self.children(host).collect::<Vec<_>>() {
            self.assign_slot(child);
        }
    }

    /// After `node` has entered or left `parent`.
    pub(super) fn update_slots_after_move(&mut self, parent: NodeId, node: NodeId) {
        self.assign_slot(node);
        if self.host(self.root(parent)).is_none() {
            return;
        }
        if self.is_slot(parent) && self.assigned_nodes(parent).is_empty() {
            self.signal(parent);
        }
        if self.subtree(node).any(|inner| self.is_slot(inner)) {
            self.assign_slots_around(parent);
        }
    }

    /// After a change that may have been to the `slot` or `name` attribute.
    pub(super) fn update_slots_after_edit(&mut self, element: NodeId) {
        self.assign_slot(element);
        if self.is_slot(element) {
            self.assign_slots_around(element);
        }
    }

    /// Glue keeps the nodes alive, and each in one slot only.
    pub fn assign_manually(&mut self, slot: NodeId, nodes: Vec<NodeId>) {
        let old = self.assigned_nodes(slot);
        self.manually_assigned.insert(slot, nodes);
        self.assign_slots_around(slot);
        // The same nodes may have a new order.
        if self.assigned_nodes(slot) != old {
            old.into_iter().for_each(|node| self.drop_twin(node));
            self.signal(slot);
        }
    }

    pub fn flat_children(&self, node: NodeId) -> Vec<NodeId> {
        let assigned = if self.is_slot(node) { self.assigned_nodes(node) } else { Vec::new() };
        if assigned.is_empty() { self.children(self.shadow_root(node).unwrap_or(node)).collect() } else { assigned }
    }

    /// For a node that the flat tree leaves out, its parent.
    pub fn flat_parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self[node].assigned_slot.or(self[node].parent)?;
        Some(self.host(parent).unwrap_or(parent))
    }

    /// From the node itself upwards.
    pub fn flat_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self.flat_parent(*node))
    }

    /// The node has left its place in the flat tree.
    fn drop_twin(&mut self, node: NodeId) {
        if let Some(twin) = self[node].mirror {
            self.changes(node).removed.push(twin);
            self.forget_twins(node);
        }
    }

    pub(super) fn drop_child_twins(&mut self, parent: NodeId) {
        for child in self.children(parent).collect::<Vec<_>>() {
            self.drop_twin(child);
        }
    }

    /// Of a node and its descendants in the flat tree.
    pub fn forget_twins(&mut self, root: NodeId) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            if self[node].mirror.take().is_some() {
                waiting.extend(self.flat_children(node));
            }
        }
    }
}
