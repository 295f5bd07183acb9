//! The trees of a renderer's documents: one arena of nodes that holds no JavaScript values, behind the lock that `js`
//! and `gui` share.

mod changes;
pub mod custom;
mod element;
pub mod mutation;
pub mod parser;
pub mod selectors;
pub mod serializer;
mod shadow;
mod sink;
mod slots;
pub mod visuals;
pub mod xml;

pub use changes::{Changes, Dirty};
pub use element::{Attribute, Element, State};
pub use shadow::{ShadowOptions, ShadowRoot};

use html5ever::{LocalName, QualName};
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};
use std::num::NonZeroU32;
use std::sync::LazyLock;

static DOM: LazyLock<Mutex<Dom>> = LazyLock::new(|| Mutex::new(Dom::new()));

/// Takes the DOM lock. No JavaScript may run while it is held.
#[inline]
pub fn dom() -> MutexGuard<'static, Dom> {
    DOM.lock()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// An empty document that no script can reach.
    pub const PLACEHOLDER: NodeId = NodeId::at(0);

    const fn at(index: usize) -> NodeId {
        NodeId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone)]
pub enum Kind {
    Document {
        html: bool,
        quirks: bool,
        /// The document that its templates' contents belong to. Each window has one, since scripts can reach it.
        inert: NodeId,
    },
    Doctype(Box<[String; 3]>),
    /// With its template, if it is one's contents.
    Fragment(Option<NodeId>),
    ShadowRoot(Box<ShadowRoot>),
    Element(Box<Element>),
    Text(String),
    CData(String),
    Comment(String),
    /// The target, and the data.
    Instruction(Box<(String, String)>),
    Free,
}

pub struct Node {
    pub kind: Kind,
    pub document: NodeId,
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
    /// In a document that is shown.
    pub connected: bool,
    /// Kept only while it is connected.
    in_shadow_tree: bool,
    pub assigned_slot: Option<NodeId>,
    /// Whether JavaScript has an object for it. If so, it has one for each ancestor too.
    pub wrapped: bool,
    /// The document's parser may still hold it.
    pub parser_made: bool,
    pub dirty: Dirty,
    /// Its twin: the node that mirrors it in `gui`'s layout tree.
    pub mirror: Option<blitz_dom::NodeId>,
}

impl Node {
    pub fn node_type(&self) -> u8 {
        match self.kind {
            Kind::Element(_) => 1,
            Kind::Text(_) => 3,
            Kind::CData(_) => 4,
            Kind::Instruction(_) => 7,
            Kind::Comment(_) => 8,
            Kind::Document { .. } => 9,
            Kind::Doctype(_) => 10,
            Kind::Fragment(_) | Kind::ShadowRoot(_) | Kind::Free => 11,
        }
    }

    pub fn element(&self) -> Option<&Element> {
        if let Kind::Element(element) = &self.kind { Some(element) } else { None }
    }

    pub fn element_mut(&mut self) -> Option<&mut Element> {
        if let Kind::Element(element) = &mut self.kind { Some(element) } else { None }
    }

    pub fn shadow(&self) -> Option<&ShadowRoot> {
        if let Kind::ShadowRoot(shadow) = &self.kind { Some(shadow) } else { None }
    }

    pub fn is_fragment(&self) -> bool {
        matches!(self.kind, Kind::Fragment(_) | Kind::ShadowRoot(_))
    }

    pub fn name(&self) -> Option<&QualName> {
        self.element().map(|element| &element.name)
    }

    pub fn is_html(&self, name: LocalName) -> bool {
        self.element().is_some_and(|element| element.is_html(name))
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) | Kind::CData(text) = &self.kind { Some(text) } else { None }
    }

    pub fn data_mut(&mut self) -> Option<&mut String> {
        match &mut self.kind {
            Kind::Text(data) | Kind::CData(data) | Kind::Comment(data) => Some(data),
            Kind::Instruction(parts) => Some(&mut parts.1),
            _ => None,
        }
    }

    /// The parent, or the host of a shadow root or of a template's contents.
    pub fn container(&self) -> Option<NodeId> {
        match &self.kind {
            Kind::Fragment(template) => *template,
            Kind::ShadowRoot(shadow) => Some(shadow.host),
            _ => self.parent,
        }
    }
}

/// A document that has a realm and a view, unlike one that `DOMParser` makes.
struct Shown {
    root: NodeId,
    /// The connected elements that have each id or name.
    named: FxHashMap<String, Vec<NodeId>>,
    changes: Changes,
    is_being_parsed: bool,
}

#[derive(Default)]
pub struct Dom {
    nodes: Vec<Node>,
    free: Vec<NodeId>,
    shown: Vec<Shown>,
    pub visuals: FxHashMap<NodeId, visuals::Visuals>,
    pub version: u64,
    /// Nodes with wrappers whose parent or document has changed.
    pub moved: Vec<NodeId>,
    /// Roots that nothing may be able to reach any more.
    pub orphans: Vec<NodeId>,
    /// Orphans that a document's parser may still hold, while one runs.
    pub spared: Vec<NodeId>,
    /// The HTML elements for which glue has insertion or removing steps.
    pub active_names: Vec<LocalName>,
    /// Those under which custom elements are defined.
    pub custom_names: FxHashSet<LocalName>,
    /// Until the first one is attached, no change needs to look for slots.
    pub has_shadow_roots: bool,
    /// Slots whose contents have changed, until glue hears of them.
    pub signaled_slots: Vec<NodeId>,
    /// By slot.
    manually_assigned: FxHashMap<NodeId, Vec<NodeId>>,
    /// By document or shadow root: a `style` element outside any tree for each sheet. Glue keeps them alive.
    pub adopted_sheets: FxHashMap<NodeId, Vec<NodeId>>,
    /// By document.
    pub media: FxHashMap<NodeId, crate::rendering::Media>,
}

impl std::ops::Index<NodeId> for Dom {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl std::ops::IndexMut<NodeId> for Dom {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Dom {
    fn new() -> Dom {
        let mut dom = Dom::default();
        dom.create_inert_document();
        dom
    }

    pub fn create_shown_document(&mut self) -> NodeId {
        let inert = self.create_inert_document();
        let root = self.create_document(true, inert);
        self[root].connected = true;
        self.shown.push(Shown {
            root,
            named: FxHashMap::default(),
            changes: Changes::default(),
            is_being_parsed: false,
        });
        root
    }

    /// Of a connected node's document.
    fn shown(&self, node: NodeId) -> usize {
        self.shown.iter().position(|shown| shown.root == self[node].document).expect("the node is in a shown document")
    }

    pub fn changes(&mut self, node: NodeId) -> &mut Changes {
        let position = self.shown(node);
        &mut self.shown[position].changes
    }

    pub fn set_being_parsed(&mut self, root: NodeId, is_being_parsed: bool) {
        let position = self.shown(root);
        self.shown[position].is_being_parsed = is_being_parsed;
        self.orphans.append(&mut self.spared);
    }

    pub fn create(&mut self, document: NodeId, kind: Kind) -> NodeId {
        let node = Node {
            kind,
            document,
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
            connected: false,
            in_shadow_tree: false,
            assigned_slot: None,
            wrapped: false,
            parser_made: false,
            dirty: Dirty::default(),
            mirror: None,
        };
        let Some(id) = self.free.pop() else {
            self.nodes.push(node);
            return NodeId::at(self.nodes.len() - 1);
        };
        self[id] = node;
        id
    }

    /// It shares the inert document of `relative`.
    pub fn create_document(&mut self, html: bool, relative: NodeId) -> NodeId {
        let id = self.create(relative, Kind::Document { html, quirks: false, inert: self.inert_document(relative) });
        self[id].document = id;
        id
    }

    fn create_inert_document(&mut self) -> NodeId {
        let id = self.create(NodeId::PLACEHOLDER, Kind::Free);
        self[id].kind = Kind::Document { html: true, quirks: false, inert: id };
        self[id].document = id;
        id
    }

    pub fn inert_document(&self, node: NodeId) -> NodeId {
        match self[self[node].document].kind {
            Kind::Document { inert, .. } => inert,
            _ => NodeId::PLACEHOLDER,
        }
    }

    /// Whether it is a document that is never freed.
    pub fn is_permanent(&self, node: NodeId) -> bool {
        matches!(self[node].kind, Kind::Document { inert, .. } if inert == node || self[node].connected)
    }

    /// Frees the orphans that are still roots and have no wrapper.
    pub fn collect_orphans(&mut self) {
        let mut doomed = Vec::new();
        while let Some(root) = self.orphans.pop() {
            let node = &self[root];
            if node.wrapped
                || node.container().is_some()
                || matches!(node.kind, Kind::Free)
                || node.connected
                || self.is_permanent(root)
            {
                continue;
            }
            self.collect_with_templates(root, &mut doomed);
            let is_held = doomed.iter().any(|id| self[*id].parser_made);
            if is_held && self.shown.iter().any(|shown| shown.is_being_parsed) {
                self.spared.push(root);
                doomed.clear();
            }
            for id in doomed.drain(..) {
                if !self.manually_assigned.is_empty() || !self.adopted_sheets.is_empty() {
                    self.manually_assigned.remove(&id);
                    self.adopted_sheets.remove(&id);
                }
                self[id].kind = Kind::Free;
                self.free.push(id);
                self.visuals.remove(&id);
            }
        }
    }

    fn collect_with_templates(&self, root: NodeId, all: &mut Vec<NodeId>) {
        all.extend(self.composed_subtree(root));
        let mut looked_at = 0;
        while let Some(id) = all.get(looked_at) {
            let contents = self[*id].element().and_then(|element| element.contents);
            all.extend(contents.into_iter().flat_map(|contents| self.composed_subtree(contents)));
            looked_at += 1;
        }
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[parent].first_child, |child| self[*child].next)
    }

    /// From the node itself up to its root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self[*node].parent)
    }

    pub fn root(&self, node: NodeId) -> NodeId {
        let is_in_document_tree = self[node].connected && !self[node].in_shadow_tree;
        if is_in_document_tree { self[node].document } else { self.ancestors(node).last().unwrap_or(node) }
    }

    /// The root and its descendants, in tree order.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(root), move |node| self.following(*node, root))
    }

    fn following(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self[node]
            .first_child
            .or_else(|| self.ancestors(node).take_while(|node| *node != root).find_map(|node| self[node].next))
    }

    /// The first element among `start` and those that `step` leads to.
    pub fn element_from(&self, start: Option<NodeId>, step: fn(&Node) -> Option<NodeId>) -> Option<NodeId> {
        std::iter::successors(start, |node| step(&self[*node])).find(|node| self[*node].element().is_some())
    }

    pub fn text_content(&self, root: NodeId) -> String {
        self.subtree(root).filter_map(|node| self[node].text()).collect()
    }

    pub fn is_in_html_document(&self, node: NodeId) -> bool {
        matches!(self[self[node].document].kind, Kind::Document { html: true, .. })
    }

    pub fn is_in_quirks_mode(&self, node: NodeId) -> bool {
        matches!(self[self[node].document].kind, Kind::Document { quirks: true, .. })
    }

    pub fn is_active(&self, node: NodeId) -> bool {
        self[node].name().is_some_and(|name| name.ns == html5ever::ns!(html) && self.active_names.contains(&name.local))
            || self.has_definition(node)
    }

    /// In tree order, the connected elements with that id or name.
    pub fn named(&self, root: NodeId, name: &str) -> Vec<NodeId> {
        match self.shown[self.shown(root)].named.get(name).map(Vec::as_slice) {
            None => Vec::new(),
            // `<form id=a name=a>` is listed twice.
            Some([first, rest @ ..]) if rest.iter().all(|other| other == first) => vec![*first],
            Some(_) => {
                let has_name =
                    |node: &NodeId| self[*node].element().is_some_and(|element| element.names().any(|own| own == name));
                self.subtree(root).filter(has_name).collect()
            }
        }
    }

    pub fn element_by_id(&self, root: NodeId, id: &str) -> Option<NodeId> {
        let has_id = |node: &NodeId| self[*node].element().is_some_and(|element| element.attribute("id") == Some(id));
        if id.is_empty() {
            return None;
        } else if self[root].connected && self[root].document == root {
            return self.named(root, id).into_iter().find(has_id);
        }
        self.subtree(root).skip(1).find(has_id)
    }
}
