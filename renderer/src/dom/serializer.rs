//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use super::{Dom, Kind, NodeId, ShadowOptions};
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use html5ever::{QualName, ns};
use std::io;

/// The shadow roots to write out.
#[derive(Default)]
pub struct ShadowRoots {
    pub serializable: bool,
    pub listed: Vec<NodeId>,
}

pub fn serialize(dom: &Dom, node: NodeId, include_self: bool, roots: &ShadowRoots) -> String {
    let parent = if include_self { dom[node].parent } else { Some(node) };
    let options = SerializeOpts {
        scripting_enabled: dom[dom[node].document].connected,
        traversal_scope: TraversalScope::ChildrenOnly(parent.and_then(|parent| dom[parent].name().cloned())),
        create_missing_parent: true,
    };
    let mut serializer = HtmlSerializer::new(Vec::new(), options);
    let written = if include_self {
        write(dom, node, roots, &mut serializer)
    } else {
        write_children(dom, node, roots, &mut serializer)
    };
    written.expect("a Vec takes any bytes");
    String::from_utf8_lossy(&serializer.writer).into_owned()
}

fn write_children(dom: &Dom, node: NodeId, roots: &ShadowRoots, out: &mut impl Serializer) -> io::Result<()> {
    if let Some(root) = dom.shadow_root(node)
        && let Some(shadow) = dom[root].shadow()
        && ((roots.serializable && shadow.options.serializable) || roots.listed.contains(&root))
    {
        let (template, attributes) = (QualName::new(None, ns!(html), "template".into()), declaration(shadow.options));
        out.start_elem(template.clone(), attributes.iter().map(|(name, value)| (name, *value)))?;
        write_children(dom, root, roots, out)?;
        out.end_elem(template)?;
    }
    let parent = dom[node].element().and_then(|element| element.contents).unwrap_or(node);
    dom.children(parent).try_for_each(|child| write(dom, child, roots, out))
}

fn write(dom: &Dom, node: NodeId, roots: &ShadowRoots, out: &mut impl Serializer) -> io::Result<()> {
    match &dom[node].kind {
        Kind::Element(element) => {
            let names: Vec<QualName> = element.attributes.iter().map(|attribute| as_written(&attribute.name)).collect();
            let is = element.is_value().filter(|_| element.attribute("is").is_none()).map(|is| (plain_name("is"), is));
            let own = names.iter().zip(element.attributes.iter().map(|attribute| &*attribute.value));
            out.start_elem(as_written(&element.name), is.iter().map(|(name, value)| (name, *value)).chain(own))?;
            write_children(dom, node, roots, out)?;
            out.end_elem(as_written(&element.name))
        }
        Kind::Text(text) | Kind::CData(text) => out.write_text(text),
        Kind::Comment(text) => out.write_comment(text),
        Kind::Doctype(parts) => out.write_doctype(&parts[0]),
        Kind::Instruction(parts) => out.write_processing_instruction(&parts.0, &parts.1),
        Kind::Document { .. } | Kind::Fragment(_) | Kind::ShadowRoot(_) | Kind::Free => {
            write_children(dom, node, roots, out)
        }
    }
}

fn plain_name(name: &str) -> QualName {
    QualName::new(None, ns!(), name.into())
}

/// The attributes of a template that declares such a shadow root.
fn declaration(options: ShadowOptions) -> Vec<(QualName, &'static str)> {
    let all = [
        ("shadowrootmode", Some(if options.open { "open" } else { "closed" })),
        ("shadowrootdelegatesfocus", options.delegates_focus.then_some("")),
        ("shadowrootserializable", options.serializable.then_some("")),
        ("shadowrootclonable", options.clonable.then_some("")),
    ];
    all.into_iter().filter_map(|(name, value)| Some((plain_name(name), value?))).collect()
}

/// html5ever knows the prefixes of the usual namespaces only.
fn as_written(name: &QualName) -> QualName {
    match (&name.ns, &name.prefix) {
        (&ns!(html) | &ns!(svg) | &ns!(mathml) | &ns!(xml) | &ns!(xmlns) | &ns!(xlink), _) => name.clone(),
        (_, Some(prefix)) => QualName::new(None, ns!(), format!("{prefix}:{}", name.local).into()),
        (_, None) => QualName::new(None, ns!(), name.local.clone()),
    }
}
