//! A `<frameset>` is laid out as a grid.
//! <https://html.spec.whatwg.org/multipage/rendering.html#frames-and-framesets>

use crate::dom::{Dom, NodeId};
use blitz_dom::Attribute;
use html5ever::{QualName, local_name, ns};

const MAX_TRACKS: usize = 100;

/// `"100, 20%, 2*"` as a CSS track list. With no `*`, all parts grow or shrink to fill the space.
fn tracks(list: Option<&str>) -> String {
    let parts: Vec<&str> = list.unwrap_or("*").split_terminator(',').map(str::trim).take(MAX_TRACKS).collect();
    let is_relative = |part: &str| part.is_empty() || part.ends_with('*');
    let has_relative = parts.iter().any(|part| is_relative(part));
    let has_percentage = parts.iter().any(|part| part.ends_with('%'));
    let track = |part: &&str| {
        let digits = part.split(|it: char| !it.is_ascii_digit() && it != '.').next().unwrap_or_default();
        let unit = match part.ends_with('%') {
            true if has_relative => "%",
            false if !is_relative(part) && (has_relative || has_percentage) => "px",
            _ => "fr",
        };
        format!("minmax(0, {}{unit}) ", digits.parse::<f32>().unwrap_or(1.0))
    };
    parts.iter().map(track).collect()
}

pub(super) fn adapt(dom: &Dom, node: NodeId, attributes: &mut Vec<Attribute>) {
    let Some(element) = dom[node].element().filter(|it| it.name.local == local_name!("frameset")) else { return };
    let (rows, columns) = (tracks(element.attribute("rows")), tracks(element.attribute("cols")));
    let own = element.attribute("style").unwrap_or_default();
    let value = format!("grid-template-rows: {rows}; grid-template-columns: {columns}; {own}");
    attributes.retain(|attribute| attribute.name.local != local_name!("style"));
    attributes.push(Attribute { name: QualName::new(None, ns!(), local_name!("style")), value });
}
