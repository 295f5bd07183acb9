//! Form controls, recast as what Blitz can draw. `controls.css` does the rest.

use crate::dom::{Dom, Element, NodeId, State};
use blitz_dom::Attribute;
use html5ever::{LocalName, QualName, local_name, ns};

/// On the twin of a `select` that shows its options in rows.
pub const LIST_BOX: &str = "tabscope-list-box";

/// These are drawn from their state at creation, so any change makes their twins anew.
pub fn is_drawn_whole(element: &Element) -> bool {
    is_drop_down(element)
        || matches!(element.name.local, local_name!("input") | local_name!("textarea") | local_name!("progress"))
}

pub fn is_drop_down(element: &Element) -> bool {
    element.name.local == local_name!("select") && list_box_rows(element).is_none()
}

/// None for anything but a list box.
pub fn list_box_rows(element: &Element) -> Option<u32> {
    if element.name.local != local_name!("select") {
        return None;
    }
    let size = element.attribute("size").and_then(|size| size.trim().parse::<u32>().ok()).filter(|size| *size > 0);
    if element.attribute("multiple").is_some() { size.or(Some(4)) } else { size.filter(|size| *size > 1) }
}

/// Text in a closed `details`, which no selector can hide.
pub fn is_folded_away(dom: &Dom, text: NodeId) -> bool {
    let parent = dom[text].parent.and_then(|parent| dom[parent].element());
    parent.is_some_and(|parent| parent.is_html(local_name!("details")) && parent.attribute("open").is_none())
}

/// What a field shows, and whether that is its placeholder.
fn shown(dom: &Dom, node: NodeId, field: &Element) -> (String, bool) {
    let text = dom.control_text(node);
    match (field.attribute("type"), field.attribute("placeholder")) {
        (_, Some(hint)) if text.is_empty() => (hint.into(), true),
        (Some("password"), _) => ("•".repeat(text.chars().count()), false),
        (Some("submit"), _) if field.attribute("value").is_none() => ("Submit".into(), false),
        (Some("reset"), _) if field.attribute("value").is_none() => ("Reset".into(), false),
        _ => (text, false),
    }
}

/// The text that the element shows before its children, or in their place.
pub fn label(dom: &Dom, node: NodeId) -> Option<String> {
    let element = dom[node].element()?;
    match element.name.local {
        local_name!("optgroup") => element.attribute("label").map(String::from),
        local_name!("select") if is_drop_down(element) => {
            Some(dom.chosen_option(node).map_or("".into(), |option| dom.text_content(option).trim().into()))
        }
        local_name!("textarea") => Some(shown(dom, node, element).0),
        _ => None,
    }
}

pub fn adapt(dom: &Dom, node: NodeId, attributes: &mut Vec<Attribute>) {
    let is_adapted = |it: &&Element| {
        is_drawn_whole(it)
            || matches!(it.name.local, local_name!("table") | local_name!("select") | local_name!("option"))
    };
    let Some(element) = dom[node].element().filter(is_adapted) else { return };
    let mut set = |name: &str, value: Option<String>| {
        attributes.retain(|attribute| &*attribute.name.local != name);
        attributes
            .extend(value.map(|value| Attribute { name: QualName::new(None, ns!(), LocalName::from(name)), value }));
    };
    let number = |name| element.attribute(name).and_then(|value| value.trim().parse::<f64>().ok());
    let with_variable =
        |variable: String| Some(format!("{variable};{}", element.attribute("style").unwrap_or_default()));
    match element.name.local {
        local_name!("select") => {
            if let Some(rows) = list_box_rows(element) {
                set(LIST_BOX, Some(String::new()));
                set("style", with_variable(format!("--tabscope-rows:{rows}")));
            }
        }
        local_name!("option") => set("tabscope-selected", element.has(State::Checked).then(String::new)),
        local_name!("table") => {
            let variable = |name| number(name).map(|pixels| format!("--tabscope-{name}:{pixels}px"));
            let variables: Vec<String> = ["cellspacing", "cellpadding"].into_iter().filter_map(variable).collect();
            if !variables.is_empty() {
                set("style", with_variable(variables.join(";")));
            }
        }
        local_name!("progress") => {
            let percent = 100.0 * number("value").unwrap_or(0.0) / number("max").unwrap_or(1.0);
            set("style", with_variable(format!("--tabscope-done:{percent}%")));
        }
        _ => {
            let (text, is_placeholder) = shown(dom, node, element);
            set("value", Some(text));
            set("tabscope-placeholder", is_placeholder.then(String::new));
            set("checked", element.has(State::Checked).then(|| "true".into()));
            if let Some(columns) = number("size").or(number("cols")) {
                set("style", with_variable(format!("--tabscope-columns:{columns}")));
            }
            if matches!(element.attribute("type"), Some("date" | "time" | "datetime-local" | "month" | "week")) {
                set("type", Some("text".into()));
            }
        }
    }
}
