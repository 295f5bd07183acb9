//! <https://drafts.csswg.org/css-position-4/#top-layer>
//!
//! Blitz matches neither `:popover-open` nor `:modal`, so an attribute of the twin stands in for each.

use crate::dom::visuals::TopLayer;
use crate::dom::{Dom, NodeId};
use blitz_dom::{Attribute, Node};
use html5ever::{QualName, ns};

const POPOVER: &str = "tabscope-popover-open";
const MODAL: &str = "tabscope-modal";

pub fn attribute(dom: &Dom, node: NodeId) -> Option<Attribute> {
    let (role, order) = dom.top_layer(node)?;
    let name = if role == TopLayer::Modal { MODAL } else { POPOVER };
    Some(Attribute { name: QualName::new(None, ns!(), name.into()), value: order.to_string() })
}

/// Rewrites the two pseudo-classes in a style sheet.
pub fn adapt(css: &str) -> String {
    [(":popover-open", POPOVER), (":modal", MODAL)].into_iter().fold(String::from(css), |css, (class, attribute)| {
        let mut parts = css.split(class);
        let mut adapted = String::from(parts.next().unwrap_or_default());
        for part in parts {
            // As in the class `sm\:modal`, or in `content: ":modal"`.
            let is_other_text = adapted.ends_with(['\\', '"', '\''])
                || part.starts_with(|next: char| next.is_alphanumeric() || next == '-' || next == '_');
            adapted += &if is_other_text { format!("{class}{part}") } else { format!("[{attribute}]{part}") };
        }
        adapted
    })
}

pub fn order(twin: &Node) -> Option<u32> {
    let own = twin.attrs()?.iter().find(|attribute| [POPOVER, MODAL].contains(&&*attribute.name.local))?;
    own.value.parse().ok()
}

pub fn is_modal(twin: &Node) -> bool {
    twin.attrs().unwrap_or_default().iter().any(|attribute| &*attribute.name.local == MODAL)
}
