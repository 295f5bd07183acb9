//! Finding elements.

use super::dom_string::DomString;
use super::with_dom;
use crate::dom::selectors::{self, Selectors, matcher};
use crate::dom::{Dom, NodeId};
use crate::page::document;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use tabscope_runtime::engine::{Js, Natives, OrNull, Text, dom_exception};

const CACHED_SELECTORS: usize = 512;

thread_local!(static PARSED: RefCell<FxHashMap<String, Selectors>> = RefCell::default());

fn parse(Text(text): Text) -> Js<Selectors> {
    let selectors = PARSED.with_borrow_mut(|parsed| {
        if parsed.len() > CACHED_SELECTORS {
            parsed.clear();
        }
        parsed
            .get(&text)
            .cloned()
            .or_else(|| selectors::parse(&text).inspect(|new| drop(parsed.insert(text.clone(), new.clone()))))
    });
    selectors.ok_or_else(|| dom_exception("SyntaxError", &format!("'{text}' is not a valid selector.")))
}

fn query<T>(scope: NodeId, text: Text, search: impl FnOnce(&Dom, &mut dyn FnMut(&NodeId) -> bool) -> T) -> Js<T> {
    let selectors = parse(text)?;
    Ok(with_dom(|dom| search(dom, &mut matcher(dom, &selectors, scope, false))))
}

fn query_through_open_roots(root: NodeId, text: Text) -> Js<Vec<NodeId>> {
    let selectors = parse(text)?;
    Ok(with_dom(|dom| {
        let is_open = |tree: NodeId| dom[tree].shadow().is_none_or(|shadow| shadow.options.open);
        let found = dom.composed_subtree(root).skip(1).filter(matcher(dom, &selectors, root, true));
        found.filter(|node| dom.enclosing_trees(*node).all(is_open)).collect()
    }))
}

pub(super) fn install(natives: &Natives) {
    natives.add("elementById", |root, DomString(id)| OrNull(with_dom(|dom| dom.element_by_id(root, &id))));
    natives.add("namedElements", |Text(name)| {
        OrNull(Some(with_dom(|dom| dom.named(document().root, &name))).filter(|found| !found.is_empty()))
    });
    natives.add("querySelector", |root, text| {
        query(root, text, |dom, matches| OrNull(dom.subtree(root).skip(1).find(matches)))
    });
    natives.add("querySelectorAll", |root, text| {
        query(root, text, |dom, matches| dom.subtree(root).skip(1).filter(matches).collect::<Vec<_>>())
    });
    natives.add("queryThroughOpenRoots", query_through_open_roots);
    natives.add("matches", |element, text| query(element, text, |_, matches| matches(&element)));
    natives.add("closest", |element, text| {
        query(element, text, |dom, matches| OrNull(dom.ancestors(element).find(matches)))
    });
}
