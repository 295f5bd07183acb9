//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use super::{Dom, Kind, NodeId};
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use html5ever::{QualName, ns};
use std::io;

pub fn serialize(dom: &Dom, node: NodeId, include_self: bool) -> String {
    let parent = if include_self { dom[node].parent } else { Some(node) };
    let options = SerializeOpts {
        scripting_enabled: dom[dom[node].document].connected,
        traversal_scope: TraversalScope::ChildrenOnly(parent.and_then(|parent| dom[parent].name().cloned())),
        create_missing_parent: true,
    };
    let mut serializer = HtmlSerializer::new(Vec::new(), options);
    let written =
        if include_self { write(dom, node, &mut serializer) } else { write_children(dom, node, &mut serializer) };
    written.expect("a Vec takes any bytes");
    String::from_utf8_lossy(&serializer.writer).into_owned()
}

fn write_children(dom: &Dom, node: NodeId, out: &mut impl Serializer) -> io::Result<()> {
    let parent = dom[node].element().and_then(|element| element.contents).unwrap_or(node);
    dom.children(parent).try_for_each(|child| write(dom, child, out))
}

fn write(dom: &Dom, node: NodeId, out: &mut impl Serializer) -> io::Result<()> {
    match &dom[node].kind {
        Kind::Element(element) => {
            let names: Vec<QualName> = element.attributes.iter().map(|attribute| as_written(&attribute.name)).collect();
            out.start_elem(
                as_written(&element.name),
                names.iter().zip(element.attributes.iter().map(|attribute| &*attribute.value)),
            )?;
            write_children(dom, node, out)?;
            out.end_elem(as_written(&element.name))
        }
        Kind::Text(text) | Kind::CData(text) => out.write_text(text),
        Kind::Comment(text) => out.write_comment(text),
        Kind::Doctype(parts) => out.write_doctype(&parts[0]),
        Kind::Instruction(parts) => out.write_processing_instruction(&parts.0, &parts.1),
        Kind::Document { .. } | Kind::Fragment(_) | Kind::Free => write_children(dom, node, out),
    }
}

/// html5ever knows the prefixes of the usual namespaces only.
fn as_written(name: &QualName) -> QualName {
    match (&name.ns, &name.prefix) {
        (&ns!(html) | &ns!(svg) | &ns!(mathml) | &ns!(xml) | &ns!(xmlns) | &ns!(xlink), _) => name.clone(),
        (_, Some(prefix)) => QualName::new(None, ns!(), format!("{prefix}:{}", name.local).into()),
        (_, None) => QualName::new(None, ns!(), name.local.clone()),
    }
}
