//! What the tree knows of custom elements. Definitions and reactions are in glue.
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html#custom-elements-core-concepts>

use super::{Dom, Element, NodeId};
use html5ever::{LocalName, ns};

const RESERVED_NAMES: [&str; 8] = [
    "annotation-xml",
    "color-profile",
    "font-face",
    "font-face-src",
    "font-face-uri",
    "font-face-format",
    "font-face-name",
    "missing-glyph",
];

pub fn is_valid_name(name: &str) -> bool {
    let is_barred = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_whitespace() || b"\0/>".contains(&byte);
    name.contains('-')
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.bytes().any(is_barred)
        && !RESERVED_NAMES.contains(&name)
}

/// Of an element that is custom, or that a definition could make so.
#[derive(Clone)]
pub struct Custom {
    /// Of its definition: its own name, or its "is value".
    pub name: LocalName,
    /// Whether its constructor has run to the end.
    pub is_defined: bool,
    pub is_form_associated: bool,
    /// What `:state()` matches.
    pub states: Vec<String>,
}

impl Custom {
    pub fn undefined(name: LocalName) -> Box<Custom> {
        Box::new(Custom { name, is_defined: false, is_form_associated: false, states: Vec::new() })
    }

    /// For a new element.
    pub(super) fn of(element: &Element) -> Option<Box<Custom>> {
        if element.name.ns != ns!(html) {
            None
        } else if is_valid_name(&element.name.local) {
            Some(Custom::undefined(element.name.local.clone()))
        } else {
            element.attribute("is").map(|name| Custom::undefined(name.into()))
        }
    }
}

impl Element {
    pub fn is_value(&self) -> Option<&str> {
        self.custom.as_ref().filter(|custom| custom.name != self.name.local).map(|custom| &*custom.name)
    }
}

impl Dom {
    pub fn custom(&self, node: NodeId) -> Option<&Custom> {
        self[node].element()?.custom.as_deref()
    }

    /// Whether some window has a definition under this element's name.
    pub fn has_definition(&self, node: NodeId) -> bool {
        self.custom(node).is_some_and(|custom| self.custom_names.contains(&custom.name))
    }
}
