//! How html5ever builds our tree.

use super::{Attribute, Dom, Kind, NodeId, ShadowOptions, State, dom};
use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{ExpandedName, QualName, local_name, ns};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use tabscope_protocol::limits::PARSER_DEPTH;

/// It carries the name, which the parser asks for all the time, so that asking takes no lock.
#[derive(Clone)]
pub struct Handle {
    pub id: NodeId,
    name: QualName,
}

impl Handle {
    pub fn new(id: NodeId, name: Option<QualName>) -> Handle {
        Handle { id, name: name.unwrap_or_else(|| QualName::new(None, ns!(), local_name!(""))) }
    }
}

pub struct Sink {
    /// A document, or a fragment that stands in for one.
    root: NodeId,
    document: NodeId,
    is_shown: bool,
    line: Cell<u64>,
    /// Where the last script's text began.
    pub script_line: Cell<u64>,
    /// For the tab's own document: each node that was inserted.
    pub inserted: RefCell<Vec<NodeId>>,
    allows_shadow_roots: bool,
    /// What a handle stands for, where that is not its own node: the custom element that a constructor gave, or the
    /// shadow root that a template declared.
    pub substitutes: RefCell<FxHashMap<NodeId, NodeId>>,
}

impl Sink {
    pub fn new(root: NodeId, allows_shadow_roots: bool) -> Sink {
        let (document, is_shown) = {
            let dom = dom();
            (dom[root].document, dom[root].connected)
        };
        Sink {
            root,
            document,
            is_shown,
            line: Cell::new(1),
            script_line: Cell::new(1),
            inserted: RefCell::default(),
            allows_shadow_roots,
            substitutes: RefCell::default(),
        }
    }

    fn node(&self, handle: &Handle) -> NodeId {
        self.substitutes.borrow().get(&handle.id).copied().unwrap_or(handle.id)
    }

    fn create(&self, dom: &mut Dom, make: impl FnOnce(&mut Dom, NodeId) -> NodeId) -> NodeId {
        let id = make(dom, self.document);
        dom[id].parser_made = self.is_shown;
        id
    }

    fn insert(&self, mut parent: NodeId, new: NodeOrText<Handle>, mut before: Option<NodeId>) {
        let dom = &mut *dom();
        let node = match new {
            NodeOrText::AppendNode(handle) => {
                let node = self.node(&handle);
                let mut containers = std::iter::successors(Some(parent), |node| dom[*node].container());
                // A script may have moved the parent inside the node.
                let has_contents = dom[node].first_child.is_some() || dom.shadow_root(node).is_some();
                if has_contents && containers.clone().any(|container| container == node) {
                    return;
                }
                if let Some(grandparent) = containers.nth(PARSER_DEPTH).and(dom[parent].container()) {
                    (parent, before) = (grandparent, None);
                }
                node
            }
            NodeOrText::AppendText(text) => {
                let previous = before.map_or(dom[parent].last_child, |before| dom[before].previous);
                if let Some(previous) = previous.filter(|previous| matches!(dom[*previous].kind, Kind::Text(_))) {
                    return dom.edit_data(previous, |data| data.push_str(&text));
                }
                dom.create(self.document, Kind::Text(text.into()))
            }
        };
        dom.insert(parent, node, before);
        if self.is_shown && dom[node].connected {
            self.inserted.borrow_mut().push(node);
        }
    }
}

fn convert(attributes: Vec<html5ever::Attribute>) -> Vec<Attribute> {
    let convert = |html5ever::Attribute { mut name, value }| {
        // html5ever gives `xmlns` an empty prefix.
        name.prefix.take_if(|prefix| prefix.is_empty());
        Attribute { name, value: value.into() }
    };
    attributes.into_iter().map(convert).collect()
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a> = ExpandedName<'a>;

    fn finish(self) {}

    fn parse_error(&self, _: std::borrow::Cow<'static, str>) {}

    fn get_document(&self) -> Handle {
        Handle::new(self.root, None)
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.name.expanded()
    }

    fn create_element(&self, name: QualName, attributes: Vec<html5ever::Attribute>, _: ElementFlags) -> Handle {
        let dom = &mut *dom();
        let id = self.create(dom, |dom, document| dom.create_element(document, name.clone(), convert(attributes)));
        if name.local == local_name!("script") {
            self.script_line.set(self.line.get());
            dom.edit_element(id, |script| script.set(State::Started, !self.is_shown));
        }
        Handle::new(id, Some(name))
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        Handle::new(self.create(&mut dom(), |dom, document| dom.create(document, Kind::Comment(text.into()))), None)
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> Handle {
        Handle::new(dom().create(self.document, Kind::Instruction(Box::new((target.into(), data.into())))), None)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(self.node(parent), child, None);
    }

    fn append_before_sibling(&self, sibling: &Handle, new: NodeOrText<Handle>) {
        let sibling = self.node(sibling);
        let parent = dom()[sibling].parent;
        parent.into_iter().zip([new]).for_each(|(parent, new)| self.insert(parent, new, Some(sibling)));
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        let has_parent = dom()[self.node(element)].parent.is_some();
        if has_parent { self.append_before_sibling(element, child) } else { self.append(previous, child) }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public_id: StrTendril, system_id: StrTendril) {
        let doctype =
            dom().create(self.document, Kind::Doctype(Box::new([name, public_id, system_id].map(String::from))));
        self.insert(self.root, NodeOrText::AppendNode(Handle::new(doctype, None)), None);
    }

    fn mark_script_already_started(&self, script: &Handle) {
        dom().edit_element(script.id, |script| script.set(State::Started, true));
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        let node = self.node(template);
        Handle::new(dom()[node].element().and_then(|template| template.contents).unwrap_or(node), None)
    }

    fn same_node(&self, first: &Handle, second: &Handle) -> bool {
        first.id == second.id
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        if let Kind::Document { quirks, .. } = &mut dom()[self.root].kind {
            *quirks = mode == QuirksMode::Quirks;
        }
    }

    fn add_attrs_if_missing(&self, target: &Handle, attributes: Vec<html5ever::Attribute>) {
        dom().edit_element(self.node(target), |element| {
            let mut missing = convert(attributes);
            missing.retain(|new| element.attributes.iter().all(|old| old.name != new.name));
            element.attributes.extend(missing);
        });
    }

    fn remove_from_parent(&self, target: &Handle) {
        dom().remove(self.node(target));
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        let dom = &mut *dom();
        let (from, to) = (self.node(from), self.node(to));
        dom.children(from).collect::<Vec<_>>().into_iter().for_each(|child| dom.insert(to, child, None));
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(line);
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        self.allows_shadow_roots
    }

    fn attach_declarative_shadow(&self, host: &Handle, template: &Handle, attributes: &[html5ever::Attribute]) -> bool {
        let value = |name: &str| attributes.iter().find(|it| &*it.name.local == name).map(|it| &*it.value);
        let options = ShadowOptions {
            open: value("shadowrootmode") == Some("open"),
            delegates_focus: value("shadowrootdelegatesfocus").is_some(),
            clonable: value("shadowrootclonable").is_some(),
            serializable: value("shadowrootserializable").is_some(),
            manual: false,
            declarative: true,
        };
        let dom = &mut *dom();
        // It never enters the tree.
        dom.orphans.push(template.id);
        let root = dom.attach_shadow(self.node(host), options);
        self.substitutes.borrow_mut().extend(root.map(|root| (template.id, root)));
        root.is_some()
    }
}
