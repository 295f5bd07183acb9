//! Making, walking and changing trees.

use super::attributes::qualified_name;
use super::dom_string::DomString;
use super::{mutate, with_dom, wrappers};
use crate::dom::{Dom, Kind, NodeId};
use crate::page::document;
use html5ever::{LocalName, QualName, ns};
use rquickjs::IntoJs;
use tabscope_runtime::engine::{Js, List, Natives, Object, OrNull, Text, Value, ctx, dom_exception, getter, to_js};

fn create(document: NodeId, make: impl FnOnce(&mut Dom, NodeId) -> NodeId) -> Js<NodeId> {
    // A script that only makes nodes and drops them never changes a tree.
    wrappers::settle()?;
    Ok(with_dom(|dom| make(dom, dom[document].document)))
}

fn check(parent: NodeId, node: NodeId, child: Option<NodeId>, replacing: bool) -> Js<()> {
    with_dom(|dom| dom.check_insertion(parent, node, child, replacing))
        .map_err(|(name, message)| dom_exception(name, message))
}

fn local_name(dom: &Dom, node: NodeId) -> Option<String> {
    match &dom[node].kind {
        Kind::Element(element) => Some(element.name.local.to_string()),
        Kind::Doctype(parts) => Some(parts[0].clone()),
        Kind::Instruction(parts) => Some(parts.0.clone()),
        _ => None,
    }
}

fn namespace(dom: &Dom, node: NodeId) -> Option<String> {
    dom[node].name().filter(|name| !name.ns.is_empty()).map(|name| name.ns.to_string())
}

fn getters() -> Js<Object> {
    fn add<T: IntoJs<'static>>(to: &Object, name: &str, read: impl Fn(&Dom, NodeId) -> Option<T> + 'static) -> Js<()> {
        to.set(
            name,
            getter(name, move |this| this.get().and_then(|node| to_js(OrNull(with_dom(|dom| read(dom, node))))))?,
        )
    }
    let all = Object::new(ctx())?;
    add(&all, "nodeType", |dom, node| Some(dom[node].node_type()))?;
    add(&all, "parentNode", |dom, node| dom[node].parent)?;
    add(&all, "parentElement", |dom, node| dom[node].parent.filter(|parent| dom[*parent].element().is_some()))?;
    add(&all, "firstChild", |dom, node| dom[node].first_child)?;
    add(&all, "lastChild", |dom, node| dom[node].last_child)?;
    add(&all, "previousSibling", |dom, node| dom[node].previous)?;
    add(&all, "nextSibling", |dom, node| dom[node].next)?;
    add(&all, "firstElementChild", |dom, node| dom.element_from(dom[node].first_child, |node| node.next))?;
    add(&all, "lastElementChild", |dom, node| dom.element_from(dom[node].last_child, |node| node.previous))?;
    add(&all, "previousElementSibling", |dom, node| dom.element_from(dom[node].previous, |node| node.previous))?;
    add(&all, "nextElementSibling", |dom, node| dom.element_from(dom[node].next, |node| node.next))?;
    add(&all, "ownerDocument", |dom, node| Some(dom[node].document).filter(|document| *document != node))?;
    add(&all, "isConnected", |dom, node| Some(dom.composed_root(node) == dom[node].document))?;
    add(&all, "localName", local_name)?;
    add(&all, "namespaceURI", namespace)?;
    add(&all, "prefix", |dom, node| dom[node].name()?.prefix.as_deref().map(String::from))?;
    Ok(all)
}

pub(super) fn install(natives: &Natives) -> Js<()> {
    natives.constant("getters", getters()?);
    install_creation(natives);
    install_reading(natives);
    install_mutation(natives);
    Ok(())
}

fn install_creation(natives: &Natives) {
    natives.add("mainDocument", || document().root);
    natives.add("createDocument", |html: bool| create(document().root, |dom, own| dom.create_document(html, own)));
    natives.add("createElement", |document, namespace, prefix, name| {
        create(document, |dom, document| {
            dom.create_element(document, qualified_name(namespace, prefix, name), Vec::new())
        })
    });
    natives.add("createHtmlElement", |document, Text(name)| {
        let name = QualName::new(None, ns!(html), name.into());
        create(document, |dom, document| dom.create_element(document, name, Vec::new()))
    });
    natives.add("createCharacterData", |document, node_type: u8, DomString(data), target: Option<Text>| {
        let kind = match (node_type, target) {
            (3, _) => Kind::Text(data),
            (4, _) => Kind::CData(data),
            (7, Some(Text(target))) => Kind::Instruction(Box::new((target, data))),
            _ => Kind::Comment(data),
        };
        create(document, |dom, document| dom.create(document, kind))
    });
    natives
        .add("createFragment", |document| create(document, |dom, document| dom.create(document, Kind::Fragment(None))));
    natives.add("createDoctype", |document, Text(name), Text(public_id), Text(system_id)| {
        create(document, |dom, document| dom.create(document, Kind::Doctype(Box::new([name, public_id, system_id]))))
    });
    natives.add("clone", |node, deep: bool, document| {
        create(document, |dom, document| dom.clone_node(node, deep, document))
    });
}

fn install_reading(natives: &Natives) {
    natives.add("isNode", |value: Value| wrappers::node_of(&value).is_some());
    natives.add("nodeType", |node: NodeId| with_dom(|dom| dom[node].node_type()));
    natives.add("parent", |node: NodeId| OrNull(with_dom(|dom| dom[node].parent)));
    natives.add("root", |node| with_dom(|dom| dom.root(node)));
    natives.add("documentOf", |node: NodeId| with_dom(|dom| dom[node].document));
    natives.add("localName", |node| with_dom(|dom| local_name(dom, node)).unwrap_or_default());
    natives.add("namespace", |node| OrNull(with_dom(|dom| namespace(dom, node))));
    natives.add("doctypeIds", |node: NodeId| {
        with_dom(|dom| {
            if let Kind::Doctype(parts) = &dom[node].kind {
                Some(List((parts[1].clone(), parts[2].clone())))
            } else {
                None
            }
        })
    });
    natives.add("isHtmlDocument", |node| with_dom(|dom| dom.is_in_html_document(node)));
    natives.add("isQuirksMode", |node| with_dom(|dom| dom.is_in_quirks_mode(node)));
    natives.add("children", |node, elements_only: bool| {
        with_dom(|dom| {
            dom.children(node).filter(|child| !elements_only || dom[*child].element().is_some()).collect::<Vec<_>>()
        })
    });
    natives
        .add("contains", |outer: NodeId, inner| with_dom(|dom| dom.ancestors(inner).any(|ancestor| ancestor == outer)));
    natives.add("templateContent", |node: NodeId| with_dom(|dom| dom[node].element()?.contents));
    natives.add("data", |node: NodeId| DomString(with_dom(|dom| dom[node].data_mut().cloned().unwrap_or_default())));
    natives.add("textContent", |node| DomString(with_dom(|dom| dom.text_content(node))));
    natives.add("treeVersion", || with_dom(|dom| dom.version as f64));
    natives.add("setActiveElementNames", |names: Vec<String>| {
        // Each realm gives its own, and all share the tree.
        with_dom(|dom| {
            let names: Vec<LocalName> = names.into_iter().map(LocalName::from).collect();
            dom.active_names.retain(|name| !names.contains(name));
            dom.active_names.extend(names);
        })
    });
    natives.add("activeElements", |root| {
        let active: Vec<NodeId> =
            with_dom(|dom| dom.composed_subtree(root).filter(|node| dom.is_active(*node)).collect());
        OrNull(Some(active).filter(|active| !active.is_empty()))
    });
}

fn install_mutation(natives: &Natives) {
    natives.add("checkInsertion", check);
    natives.add("insert", |parent, node, before: Option<NodeId>| {
        // Glue has checked, but page code may have run since.
        if !with_dom(|dom| {
            matches!(dom[parent].kind, Kind::Document { .. })
                && before.is_none_or(|before| dom[before].parent == Some(parent))
        }) {
            check(parent, node, before, false)?;
        }
        mutate(|dom| dom.insert(parent, node, before))
    });
    natives.add("insertIfPlain", |parent, node: NodeId, before| -> Js<bool> {
        check(parent, node, before, false)?;
        let is_plain =
            with_dom(|dom| dom[node].parent.is_none() && !dom.composed_subtree(node).any(|node| dom.is_active(node)));
        if is_plain {
            mutate(|dom| dom.insert(parent, node, before))?;
        }
        Ok(is_plain)
    });
    natives.add("remove", |node| mutate(|dom| dom.remove(node)));
    natives.add("replaceChildrenWithText", |parent, DomString(text)| {
        mutate(|dom| dom.replace_children_with_text(parent, text))
    });
    natives.add("setData", |node, DomString(text)| with_dom(|dom| dom.edit_data(node, |data| *data = text)));
    natives.add("adopt", |node, document: NodeId| {
        mutate(|dom| {
            dom.remove(node);
            dom.set_document(node, dom[document].document);
        })
    });
}
