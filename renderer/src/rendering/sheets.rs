//! The page's style sheets, in tree order.
//!
//! Blitz cascades them by node id, and decodes entities in a `style`. So the mirror's own `style` and `link` elements
//! are empty, and each sheet is attached to an extra node outside the tree.

use super::scoping::Scoping;
use crate::dom::{Dom, NodeId};
use blitz_dom::BaseDocument;
use html5ever::{QualName, local_name, ns};
use style::stylesheets::Origin;
use url::Url;

#[derive(Default)]
pub struct Sheets {
    /// By rising id: each holder, with the CSS and the base URL of its sheet.
    holders: Vec<(blitz_dom::NodeId, (String, String))>,
    /// It takes over for good once the page has something that Blitz cannot match.
    pub scoping: Option<Scoping>,
}

/// The elements that may hold a sheet for a document or a shadow tree, in the order of the cascade.
pub fn owners_in(dom: &Dom, tree: NodeId) -> impl Iterator<Item = NodeId> {
    let is_owner = move |node: &NodeId| dom[*node].element().is_some_and(|element| element.is_style_sheet_owner());
    dom.subtree(tree).filter(is_owner).chain(dom.adopted_sheets.get(&tree).into_iter().flatten().copied())
}

/// The CSS, and its base URL.
pub fn sheet_of(dom: &Dom, node: NodeId) -> Option<(String, String)> {
    let element = dom[node].element().filter(|element| element.is_style_sheet_owner())?;
    let is_css = element.attribute("type").is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css"));
    let (css, base) = match &element.shown {
        Some(shown) => (**shown).clone(),
        None if element.name.local == local_name!("style") && is_css => (dom.text_content(node), String::new()),
        None => return None,
    };
    let media = element.attribute("media").filter(|media| !["", "all", "screen"].contains(&media.trim()));
    let css = media.map(|media| format!("@media {media} {{{css}}}")).unwrap_or(css);
    Some((super::media::adapt(dom, node, &css), base))
}

impl Sheets {
    pub fn update(&mut self, dom: &Dom, root: NodeId, document: &mut BaseDocument) {
        let mut sheets: Vec<_> = owners_in(dom, root).filter_map(|node| sheet_of(dom, node)).collect();
        let asks_about_custom_elements =
            |(css, _): &(String, String)| css.contains(":defined") || css.contains(":state(");
        let shows_a_shadow_root =
            || dom.has_shadow_roots && dom.composed_subtree(root).any(|node| dom.host(node).is_some());
        if self.scoping.is_some() || shows_a_shadow_root() || sheets.iter().any(asks_about_custom_elements) {
            self.scoping.get_or_insert_default().update_sheets(dom, root, document);
            sheets.clear();
        }
        while self.holders.len() < sheets.len() {
            let holder =
                document.mutate().create_element(QualName::new(None, ns!(html), local_name!("style")), Vec::new());
            self.holders.push((holder, Default::default()));
        }
        self.holders.sort_by_key(|(holder, _)| *holder);
        sheets.resize(self.holders.len(), Default::default());
        let page_base = document.base_url().clone();
        for ((holder, current), sheet) in
            self.holders.iter_mut().zip(sheets).filter(|((_, current), sheet)| current != sheet)
        {
            let own_base = Url::parse(&sheet.1).ok().filter(|base| !base.cannot_be_a_base());
            document.set_base_url(own_base.as_ref().unwrap_or(&page_base).as_str());
            let css = super::top_layer::adapt(&sheet.0);
            document.add_stylesheet_for_node(document.make_stylesheet(css, Origin::Author), *holder);
            *current = sheet;
        }
        document.set_base_url(page_base.as_str());
    }
}
