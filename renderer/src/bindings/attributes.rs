//! An element's attributes and states.

use super::dom_string::DomString;
use super::with_dom;
use crate::dom::{Attribute, Element, NodeId, State};
use html5ever::QualName;
use std::sync::Arc;
use tabscope_runtime::engine::{Js, List, Natives, OrNull, Text, type_error};

pub(super) fn qualified_name(namespace: Option<Text>, prefix: Option<Text>, Text(name): Text) -> QualName {
    QualName::new(
        prefix.map(|prefix| prefix.0.into()),
        namespace.map(|namespace| namespace.0.into()).unwrap_or_default(),
        name.into(),
    )
}

fn not_an_element() -> rquickjs::Error {
    type_error("Illegal invocation")
}

fn read<T>(node: NodeId, read: impl FnOnce(&Element) -> T) -> Js<T> {
    with_dom(|dom| dom[node].element().map(read)).ok_or_else(not_an_element)
}

fn edit<T>(node: NodeId, edit: impl FnOnce(&mut Element) -> T) -> Js<T> {
    let (result, changed_slots) = with_dom(|dom| (dom.edit_element(node, edit), !dom.signaled_slots.is_empty()));
    if changed_slots {
        super::components::announce_slots()?;
    }
    result.ok_or_else(not_an_element)
}

fn position(element: &Element, name: &QualName) -> Option<usize> {
    element.attributes.iter().position(|attribute| attribute.name.expanded() == name.expanded())
}

/// Gives the old value.
fn set(
    element: &mut Element,
    position: Option<usize>,
    name: impl FnOnce() -> QualName,
    value: String,
) -> OrNull<DomString> {
    let Some(position) = position else {
        element.attributes.reserve_exact(1);
        element.attributes.push(Attribute { name: name(), value });
        return OrNull(None);
    };
    OrNull(Some(DomString(std::mem::replace(&mut element.attributes[position].value, value))))
}

fn state(Text(name): Text) -> Js<State> {
    use State::*;
    let names = ["checked", "indeterminate", "focus", "quietFocus", "hover", "active", "target", "invalid"];
    let mut known = names.into_iter().zip([Checked, Indeterminate, Focus, QuietFocus, Hover, Active, Target, Invalid]);
    known.find(|(known, _)| *known == name).map(|(_, state)| state).ok_or_else(|| type_error("unknown state"))
}

pub(super) fn install(natives: &Natives) {
    natives.add("getAttribute", |node, Text(name)| {
        read(node, |element| {
            OrNull(
                element.attributes.iter().find(|it| it.has_qualified_name(&name)).map(|it| DomString(it.value.clone())),
            )
        })
    });
    natives.add("getAttributeNS", |node, namespace, name| {
        let name = qualified_name(namespace, None, name);
        read(node, |element| {
            OrNull(position(element, &name).map(|position| DomString(element.attributes[position].value.clone())))
        })
    });
    natives.add("setAttribute", |node, Text(name), DomString(value)| {
        edit(node, |element| {
            let position = element.attributes.iter().position(|attribute| attribute.has_qualified_name(&name));
            set(element, position, || qualified_name(None, None, Text(name)), value)
        })
    });
    natives.add("setAttributeNS", |node, namespace, prefix, name, DomString(value)| {
        let name = qualified_name(namespace, prefix, name);
        edit(node, |element| set(element, position(element, &name), || name, value))
    });
    natives.add("removeAttributeNS", |node, namespace, name| {
        let name = qualified_name(namespace, None, name);
        edit(node, |element| {
            OrNull(position(element, &name).map(|position| DomString(element.attributes.remove(position).value)))
        })
    });
    natives.add("attributes", |node| {
        let describe = |Attribute { name, value }: &Attribute| {
            let namespace = Some(name.ns.to_string()).filter(|namespace| !namespace.is_empty());
            List((
                OrNull(namespace),
                OrNull(name.prefix.as_deref().map(String::from)),
                name.local.to_string(),
                DomString(value.clone()),
            ))
        };
        read(node, |element| element.attributes.iter().map(describe).collect::<Vec<_>>())
    });
    natives.add("setState", |node, name, on: bool| {
        state(name).and_then(|state| edit(node, |element| element.set(state, on)))
    });
    natives.add("hasState", |node, name| state(name).and_then(|state| read(node, |element| element.has(state))));
    natives.add("isInertScript", |node| read(node, |script| script.has(State::Started)));
    natives.add("makeScriptInert", |node: NodeId| {
        with_dom(|dom| dom[node].element_mut().map(|script| script.set(State::Started, true)))
    });
    let show = |node, text: Option<Text>, url: Option<Text>| {
        edit(node, |element| {
            element.shown = text.map(|text| Arc::new((text.0, url.map(|url| url.0).unwrap_or_default())))
        })
    };
    natives.add("setControlText", show);
    natives.add("setControlSelection", |node, anchor: u32, caret: u32| {
        edit(node, |field| field.selection = [anchor, caret])
    });
    natives.add("setSheet", show);
    natives.add("setImageSource", show);
}
