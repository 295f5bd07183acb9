//! <https://dom.spec.whatwg.org/#mutation-algorithms>, without observers and ranges, which glue adds.

use super::custom::Custom;
use super::{Dom, Kind, NodeId, State};
use tabscope_protocol::limits::TREE_DEPTH;

/// The name of a DOMException, and its message.
pub type Refusal = (&'static str, &'static str);

const fn hierarchy(message: &'static str) -> Result<(), Refusal> {
    Err(("HierarchyRequestError", message))
}

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity>, or with
    /// `replacing` the same checks of "replace".
    pub fn check_insertion(
        &self,
        parent: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        replacing: bool,
    ) -> Result<(), Refusal> {
        if !matches!(
            self[parent].kind,
            Kind::Document { .. } | Kind::Fragment(_) | Kind::ShadowRoot(_) | Kind::Element(_)
        ) {
            return hierarchy("This node type does not support this method.");
        }
        let mut depth = 0;
        for ancestor in std::iter::successors(Some(parent), |ancestor| self[*ancestor].container()) {
            if ancestor == node {
                return hierarchy("The new child element contains the parent.");
            }
            depth += 1;
        }
        if child.is_some_and(|child| self[child].parent != Some(parent)) {
            return Err((
                "NotFoundError",
                "The node before which the new node is to be inserted is not a child of this node.",
            ));
        }
        let into_document = matches!(self[parent].kind, Kind::Document { .. });
        match self[node].kind {
            Kind::Document { .. } => return hierarchy("A document cannot be inserted."),
            Kind::Doctype(_) if !into_document => return hierarchy("A doctype can only be a document's child."),
            _ if into_document => self.check_document_child(parent, node, child, replacing)?,
            _ => {}
        }
        if depth + self.height(node) > TREE_DEPTH {
            const { assert!(TREE_DEPTH == 2048) };
            return hierarchy("The tree would be more than 2048 levels deep.");
        }
        Ok(())
    }

    fn height(&self, node: NodeId) -> usize {
        1 + self.children(node).chain(self.shadow_root(node)).map(|child| self.height(child)).max().unwrap_or(0)
    }

    fn check_document_child(
        &self,
        document: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        replacing: bool,
    ) -> Result<(), Refusal> {
        let is_element = |node: &NodeId| self[*node].element().is_some();
        let is_doctype = |node: &NodeId| matches!(self[*node].kind, Kind::Doctype(_));
        let new: Vec<NodeId> = if self[node].is_fragment() { self.children(node).collect() } else { vec![node] };
        if new.iter().any(|node| self[*node].text().is_some()) {
            return hierarchy("Text cannot be a document's child.");
        }
        let before = self.children(document).take_while(|sibling| Some(*sibling) != child);
        let after = std::iter::successors(child, |sibling| self[*sibling].next).skip(usize::from(replacing));
        let result: Vec<NodeId> =
            before.chain(new).chain(after).filter(|node| is_element(node) || is_doctype(node)).collect();
        match result.as_slice() {
            [] | [_] => Ok(()),
            [first, second] if is_doctype(first) && is_element(second) => Ok(()),
            _ => hierarchy("A document may have one doctype, and after it one element."),
        }
    }

    /// Inserts a node, or a fragment's children. The caller has checked that it may.
    pub fn insert(&mut self, parent: NodeId, node: NodeId, before: Option<NodeId>) {
        if self[node].is_fragment() {
            while let Some(child) = self[node].first_child {
                self.insert(parent, child, before);
            }
            return;
        }
        let before = if before == Some(node) { self[node].next } else { before };
        self.remove(node);
        self.set_document(node, self[parent].document);
        let previous = before.map_or(self[parent].last_child, |before| self[before].previous);
        let inserted = &mut self[node];
        (inserted.parent, inserted.previous, inserted.next) = (Some(parent), previous, before);
        self.link(parent, previous, Some(node));
        self.link(parent, Some(node), before);
        self.note_move(parent, node, self[parent].connected);
    }

    pub fn remove(&mut self, node: NodeId) {
        let Some(parent) = self[node].parent.take() else { return };
        let (previous, next) = (self[node].previous.take(), self[node].next.take());
        self.link(parent, previous, next);
        if let Some(twin) = self[node].mirror {
            self.changes(parent).removed.push(twin);
        }
        self.note_move(parent, node, false);
        if !self[node].wrapped {
            self.orphans.push(node);
        }
    }

    /// Makes two nodes neighbours. None stands for the edge of the parent.
    fn link(&mut self, parent: NodeId, first: Option<NodeId>, second: Option<NodeId>) {
        *(if let Some(first) = first { &mut self[first].next } else { &mut self[parent].first_child }) = second;
        *(if let Some(second) = second { &mut self[second].previous } else { &mut self[parent].last_child }) = first;
    }

    fn note_move(&mut self, parent: NodeId, root: NodeId, connected: bool) {
        self.version += 1;
        self.mark(parent, |dirty| dirty.children = true);
        if self[root].wrapped {
            self.moved.push(root);
        }
        let mut next = Some(root).filter(|_| self[root].connected != connected);
        while let Some(id) = next {
            self.list_names(id, false);
            let is_shadow_root = self[id].shadow().is_some();
            let in_shadow_tree = is_shadow_root || self[id].parent.is_some_and(|parent| self[parent].in_shadow_tree);
            let node = &mut self[id];
            node.in_shadow_tree = in_shadow_tree;
            (node.connected, node.mirror, node.dirty) = (connected, None, Default::default());
            self.list_names(id, true);
            if is_shadow_root || self[id].element().is_some_and(|element| element.is_style_sheet_owner()) {
                self.changes(parent).sheets = true;
            }
            next = self.following_composed(id, root);
        }
        if self.has_shadow_roots {
            self.update_slots_after_move(parent, root);
        }
    }

    pub fn set_document(&mut self, root: NodeId, document: NodeId) {
        if self[root].document != document {
            for node in self.composed_subtree(root).collect::<Vec<_>>() {
                self[node].document = document;
            }
            self.moved.extend(Some(root).filter(|root| self.nodes[root.index()].wrapped));
        }
    }

    pub fn edit_data(&mut self, node: NodeId, edit: impl FnOnce(&mut String)) {
        self[node].data_mut().map(edit);
        self.version += 1;
        self.mark(node, |dirty| dirty.own = true);
    }

    pub fn replace_children_with_text(&mut self, parent: NodeId, text: String) {
        // No script can tell a text node that it has never seen from a new one.
        let only_child = self[parent].first_child.filter(|child| self[*child].next.is_none());
        let is_reusable = |child: &NodeId| !self[*child].wrapped && matches!(self[*child].kind, Kind::Text(_));
        if let Some(child) = only_child.filter(|child| is_reusable(child) && !text.is_empty()) {
            return self.edit_data(child, |data| *data = text);
        }
        while let Some(child) = self[parent].first_child {
            self.remove(child);
        }
        if !text.is_empty() {
            let child = self.create(self[parent].document, Kind::Text(text));
            self.insert(parent, child, None);
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-node-clone>
    pub fn clone_node(&mut self, node: NodeId, deep: bool, document: NodeId) -> NodeId {
        let copy = match self[node].kind.clone() {
            Kind::Element(element) => {
                let started = element.has(State::Started);
                let copy = self.create_element(document, element.name, element.attributes);
                if let Some(copy) = self[copy].element_mut() {
                    copy.set(State::Started, started);
                    copy.custom = element.custom.map(|custom| Custom::undefined(custom.name.clone()));
                }
                if let Some(root) = element.shadow_root {
                    self.clone_shadow_root(root, copy);
                }
                let contents = self[copy].element().and_then(|element| element.contents);
                if let Some((from, to)) = element.contents.zip(contents).filter(|_| deep) {
                    self.clone_children(from, to);
                }
                copy
            }
            Kind::Fragment(_) | Kind::ShadowRoot(_) => self.create(document, Kind::Fragment(None)),
            kind => self.create(document, kind),
        };
        if matches!(self[copy].kind, Kind::Document { .. }) {
            self[copy].document = copy;
        }
        if deep {
            self.clone_children(node, copy);
        }
        copy
    }

    fn clone_shadow_root(&mut self, root: NodeId, new_host: NodeId) {
        let options = self[root].shadow().map(|shadow| shadow.options).filter(|options| options.clonable);
        if let Some(copy) = options.and_then(|options| self.attach_shadow(new_host, options)) {
            self.clone_children(root, copy);
        }
    }

    fn clone_children(&mut self, from: NodeId, to: NodeId) {
        for child in self.children(from).collect::<Vec<_>>() {
            let copy = self.clone_node(child, true, self[to].document);
            self.insert(to, copy, None);
        }
    }
}
