//! Custom elements, shadow roots and slots.

use super::{mutate, with_dom};
use crate::dom::custom::{self, Custom};
use crate::dom::{NodeId, ShadowOptions};
use html5ever::LocalName;
use tabscope_runtime::engine::{Js, Natives, Object, OrNull, Text, Value, to_js};
use tabscope_runtime::object;
use tabscope_runtime::realm::{self, realm};

/// Hands glue the slots whose contents have changed.
pub(super) fn announce_slots() -> Js<()> {
    let slots = with_dom(|dom| std::mem::take(&mut dom.signaled_slots));
    if slots.is_empty() {
        return Ok(());
    }
    realm().hooks.call("slotsSignaled", &[to_js(slots)?]).map(drop)
}

fn attach_shadow(host: NodeId, options: Object) -> Js<OrNull<NodeId>> {
    let options = ShadowOptions {
        open: options.get("open")?,
        delegates_focus: options.get("delegatesFocus")?,
        clonable: options.get("clonable")?,
        serializable: options.get("serializable")?,
        manual: options.get("manual")?,
        declarative: false,
    };
    Ok(OrNull(with_dom(|dom| dom.attach_shadow(host, options))))
}

fn describe(options: ShadowOptions) -> Js<Value> {
    let ShadowOptions { open, delegates_focus, clonable, serializable, manual, declarative } = options;
    object! {
        "open": open, "delegatesFocus": delegates_focus, "clonable": clonable, "serializable": serializable,
        "manual": manual, "declarative": declarative,
    }
}

/// Any window's methods may be used on a custom element, so all are told of the first.
fn add_custom_name(Text(name): Text) -> Js<()> {
    if with_dom(|dom| dom.custom_names.insert(LocalName::from(name)) && dom.custom_names.len() == 1) {
        for each in realm::all() {
            realm::enter(each.id, || each.hooks.call("customElementsInUse", &[]))?;
        }
    }
    Ok(())
}

fn edit_custom(element: NodeId, edit: impl FnOnce(&mut Custom)) {
    with_dom(|dom| dom.edit_element(element, |element| element.custom.as_deref_mut().map(edit)));
}

pub(super) fn install(natives: &Natives) {
    install_shadow_trees(natives);
    install_custom_elements(natives);
}

fn install_shadow_trees(natives: &Natives) {
    natives.add("attachShadow", attach_shadow);
    natives.add("hasShadowRoots", || with_dom(|dom| dom.has_shadow_roots));
    natives.add("shadowRoot", |host: NodeId| OrNull(with_dom(|dom| dom.shadow_root(host))));
    natives.add("shadowOptions", |root: NodeId| {
        with_dom(|dom| dom[root].shadow().map(|shadow| shadow.options)).map(describe)
    });
    natives.add("host", |root: NodeId| OrNull(with_dom(|dom| dom.host(root))));
    natives.add("composedRoot", |node: NodeId| with_dom(|dom| dom.composed_root(node)));
    natives.add("composedContains", |outer: NodeId, inner: NodeId| {
        with_dom(|dom| dom.composed_ancestors(inner).any(|ancestor| ancestor == outer))
    });
    natives.add("assignedSlot", |node: NodeId| OrNull(with_dom(|dom| dom[node].assigned_slot)));
    natives.add("assignedNodes", |slot: NodeId| with_dom(|dom| dom.assigned_nodes(slot)));
    natives.add("assignManually", |slot: NodeId, nodes: Vec<NodeId>| mutate(|dom| dom.assign_manually(slot, nodes)));
    natives.add("slotOrParent", |node: NodeId| OrNull(with_dom(|dom| dom[node].assigned_slot.or(dom[node].parent))));
    natives.add("flatParent", |node: NodeId| OrNull(with_dom(|dom| dom.flat_parent(node))));
    natives.add("flatChildren", |node: NodeId| with_dom(|dom| dom.flat_children(node)));
    natives.add("setAdoptedSheets", |root: NodeId, sheets: Vec<NodeId>| {
        with_dom(|dom| {
            dom.adopted_sheets.insert(root, sheets);
            dom.note_sheets_changed(root);
        })
    });
    natives.add("noteSheetsChanged", |node: NodeId| with_dom(|dom| dom.note_sheets_changed(node)));
}

fn install_custom_elements(natives: &Natives) {
    natives.add("isValidCustomName", |Text(name)| custom::is_valid_name(&name));
    natives.add("addCustomName", add_custom_name);
    natives.add("hasCustomNames", || with_dom(|dom| !dom.custom_names.is_empty()));
    natives.add("customName", |element: NodeId| {
        OrNull(with_dom(|dom| dom.custom(element).map(|custom| custom.name.to_string())))
    });
    natives.add("setIsValue", |node: NodeId, Text(name)| {
        with_dom(|dom| {
            if let Some(element) = dom[node].element_mut().filter(|element| element.custom.is_none()) {
                element.custom = Some(Custom::undefined(name.into()));
            }
        })
    });
    natives.add("setDefined", |element: NodeId, is_defined: bool, is_form_associated: bool| {
        edit_custom(element, |custom| {
            custom.is_defined = is_defined;
            custom.is_form_associated = is_form_associated;
        })
    });
    natives.add("setCustomStates", |element: NodeId, states: Vec<Text>| {
        edit_custom(element, |custom| custom.states = states.into_iter().map(|state| state.0).collect())
    });
    natives.add("customElements", |root: NodeId, name: Option<Text>| {
        let name = name.map(|name| LocalName::from(name.0));
        let has_name = |custom: &Custom| name.as_ref().is_none_or(|name| *name == custom.name);
        with_dom(|dom| {
            let is_wanted = |node: &NodeId| dom.has_definition(*node) && dom.custom(*node).is_some_and(has_name);
            dom.composed_subtree(root).filter(is_wanted).collect::<Vec<_>>()
        })
    });
}
