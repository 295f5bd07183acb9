use super::custom::Custom;
use super::{Dom, Kind, NodeId};
use html5ever::{LocalName, QualName, local_name, ns};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Attribute {
    pub name: QualName,
    pub value: String,
}

impl Attribute {
    pub fn has_qualified_name(&self, name: &str) -> bool {
        match &self.name.prefix {
            Some(prefix) => name.split_once(':') == Some((prefix, &self.name.local)),
            None => &*self.name.local == name,
        }
    }
}

/// What scripts and input do to an element that no attribute shows.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Checked,
    Indeterminate,
    Focus,
    /// It got focus in a way that shows no ring, such as by a click on a button.
    QuietFocus,
    Hover,
    Active,
    Target,
    Invalid,
    /// `Checked` no longer follows its attribute.
    DirtyCheckedness,
    /// A script's "already started".
    Started,
}

#[derive(Clone)]
pub struct Element {
    pub name: QualName,
    pub attributes: Vec<Attribute>,
    states: u16,
    /// Of a template.
    pub contents: Option<NodeId>,
    pub shadow_root: Option<NodeId>,
    pub custom: Option<Box<Custom>>,
    /// What a control shows, the CSS of a `link` or `style` with the URL that it came from, or the
    /// width and URL of an image from `srcset`.
    pub shown: Option<Arc<(String, String)>>,
    /// Of a text field, in UTF-16 code units: where its selection was begun, and its caret.
    pub selection: [u32; 2],
}

impl Element {
    pub fn is_html(&self, name: LocalName) -> bool {
        self.name.local == name && self.name.ns == ns!(html)
    }

    /// One that has no namespace.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found =
            self.attributes.iter().find(|attribute| &*attribute.name.local == name && attribute.name.ns == ns!());
        found.map(|attribute| attribute.value.as_str())
    }

    pub fn has(&self, state: State) -> bool {
        if state == State::Checked && !self.has(State::DirtyCheckedness) {
            return self.attribute(if self.is_html(local_name!("option")) { "selected" } else { "checked" }).is_some();
        }
        self.states & (1 << state as u16) != 0
    }

    pub fn set(&mut self, state: State, on: bool) {
        self.states = self.states & !(1 << state as u16) | u16::from(on) << state as u16;
        if state == State::Checked {
            self.set(State::DirtyCheckedness, true);
        }
    }

    /// The names under which `window` finds it.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let by_name = matches!(
            self.name.local,
            local_name!("img") | local_name!("form") | local_name!("embed") | local_name!("object")
        );
        let name = if by_name { self.attribute("name") } else { None };
        self.attribute("id").into_iter().chain(name).filter(|name| !name.is_empty())
    }

    pub fn is_style_sheet_owner(&self) -> bool {
        matches!(self.name.local, local_name!("style") | local_name!("link"))
    }
}

impl Dom {
    pub fn create_element(&mut self, document: NodeId, name: QualName, attributes: Vec<Attribute>) -> NodeId {
        let mut element = Element {
            name,
            attributes,
            states: 0,
            contents: None,
            shadow_root: None,
            custom: None,
            shown: None,
            selection: [0, 0],
        };
        element.custom = Custom::of(&element);
        let is_template = element.is_html(local_name!("template"));
        let id = self.create(document, Kind::Element(Box::new(element)));
        if is_template {
            let contents = self.create(self.inert_document(document), Kind::Fragment(Some(id)));
            self[id].element_mut().into_iter().for_each(|template| template.contents = Some(contents));
        }
        id
    }

    /// The one way to change an element. None for any other node.
    pub fn edit_element<T>(&mut self, id: NodeId, edit: impl FnOnce(&mut Element) -> T) -> Option<T> {
        self.list_names(id, false);
        let result = self[id].element_mut().map(edit);
        self.list_names(id, true);
        self.version += 1;
        self.mark(id, |dirty| dirty.own = true);
        if self.has_shadow_roots {
            self.update_slots_after_edit(id);
        }
        result
    }

    pub(super) fn list_names(&mut self, id: NodeId, listed: bool) {
        if !self[id].connected || self[id].in_shadow_tree {
            return;
        }
        let position = self.shown(id);
        let named = &mut self.shown[position].named;
        for name in self.nodes[id.index()].element().into_iter().flat_map(Element::names) {
            let elements = named.entry(name.into()).or_default();
            if listed {
                elements.push(id);
            } else if let Some(position) = elements.iter().rposition(|element| *element == id) {
                elements.swap_remove(position);
            }
            if elements.is_empty() {
                named.remove(name);
            }
        }
    }
}
