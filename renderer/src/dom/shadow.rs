//! <https://dom.spec.whatwg.org/#shadow-trees>

use super::{Dom, Kind, NodeId};
use html5ever::ns;

#[derive(Clone, Copy)]
pub struct ShadowOptions {
    pub open: bool,
    pub delegates_focus: bool,
    pub clonable: bool,
    pub serializable: bool,
    /// Scripts fill its slots, and names play no part.
    pub manual: bool,
    /// The parser made it.
    pub declarative: bool,
}

#[derive(Clone)]
pub struct ShadowRoot {
    pub host: NodeId,
    pub options: ShadowOptions,
    /// In tree order.
    pub(super) slots: Vec<NodeId>,
}

const BUILT_IN_HOSTS: &str =
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";

impl Dom {
    /// None if the element has one already, or is of a kind that may have none.
    pub fn attach_shadow(&mut self, host: NodeId, options: ShadowOptions) -> Option<NodeId> {
        let element = self[host].element().filter(|host| host.name.ns == ns!(html) && host.shadow_root.is_none())?;
        let name = &*element.name.local;
        if !super::custom::is_valid_name(name) && !BUILT_IN_HOSTS.split(' ').any(|allowed| allowed == name) {
            return None;
        }
        self.drop_child_twins(host);
        let shadow = ShadowRoot { host, options, slots: Vec::new() };
        let root = self.create(self[host].document, Kind::ShadowRoot(Box::new(shadow)));
        self[host].element_mut()?.shadow_root = Some(root);
        self.has_shadow_roots = true;
        self.version += 1;
        if self[host].connected {
            self[root].connected = true;
            self[root].in_shadow_tree = true;
            self.changes(host).sheets = true;
            self.mark(host, |dirty| dirty.children = true);
        }
        Some(root)
    }

    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        self[host].element()?.shadow_root
    }

    /// None for a node that is no shadow root.
    pub fn host(&self, root: NodeId) -> Option<NodeId> {
        self[root].shadow().map(|shadow| shadow.host)
    }

    /// The shadow-including inclusive ancestors.
    pub fn composed_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self[*node].parent.or_else(|| self.host(*node)))
    }

    /// The shadow-including root.
    pub fn composed_root(&self, node: NodeId) -> NodeId {
        if self[node].connected { self[node].document } else { self.composed_ancestors(node).last().unwrap_or(node) }
    }

    /// The shadow-including inclusive descendants. A host's shadow tree comes before its children.
    pub fn composed_subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(root), move |node| self.following_composed(*node, root))
    }

    pub fn following_composed(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        let after = |node: NodeId| self.host(node).map_or(self[node].next, |host| self[host].first_child);
        let inside = self.shadow_root(node).or(self[node].first_child);
        inside.or_else(|| self.composed_ancestors(node).take_while(|node| *node != root).find_map(after))
    }

    /// The root of a node's own tree, and then those of the trees around it.
    pub fn enclosing_trees(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.root(node)), |tree| self.host(*tree).map(|host| self.root(host)))
    }
}
