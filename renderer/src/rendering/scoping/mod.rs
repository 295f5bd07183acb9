//! Style for pages with shadow trees. <https://drafts.csswg.org/css-scoping/>
//!
//! Blitz has only the flat tree, on which selectors would cross every boundary. So for these pages we match the
//! selectors on the DOM, and give each twin the markers of those that match. Blitz still does the cascade.

mod sheet;

use super::mirror::Mirror;
use super::sheets::{owners_in, sheet_of};
use crate::dom::{Dom, NodeId, State};
use blitz_dom::{BaseDocument, NodeId as TwinId, RestyleHint};
use html5ever::{QualName, local_name, ns};
use rustc_hash::{FxHashMap, FxHashSet};
use selectors::context::SelectorCaches;
use sheet::{Context, Relation, Sheet, rules_of};
use std::rc::Rc;
use style::stylesheets::Origin;

/// Shadow trees that are nested deeper share a layer.
const DEEPEST: usize = 32;

type Sheets = Vec<Rc<Sheet>>;

/// The CSS and its base URL, its position among the sheets of its tree, and the context. All instances of a component
/// share what is parsed.
type Key = ((String, String), usize, Context);

#[derive(Default)]
pub struct Scoping {
    /// With the order in which they were parsed.
    parsed: FxHashMap<Key, (usize, Rc<Sheet>)>,
    parsed_count: usize,
    /// By the root of each tree.
    trees: FxHashMap<NodeId, Sheets>,
    /// By rising id. The first holds the sheets of all shadow trees, and each other one a sheet of the document.
    holders: Vec<(TwinId, Sheets)>,
    /// Nodes whose flat subtrees must be matched again.
    stale: FxHashSet<NodeId>,
    focused: Option<NodeId>,
}

fn are_same(first: &[Rc<Sheet>], second: &[Rc<Sheet>]) -> bool {
    first.iter().map(Rc::as_ptr).eq(second.iter().map(Rc::as_ptr))
}

/// Puts the layers of shadow trees before any of the page's own, the innermost first.
fn layer_order() -> String {
    let contexts = std::iter::once(Context::Host).chain((1..=DEEPEST).rev().map(Context::ShadowTree));
    format!("@layer {};", contexts.filter_map(Context::layer).collect::<Vec<_>>().join(","))
}

impl Scoping {
    pub fn update_sheets(&mut self, dom: &Dom, root: NodeId, document: &mut BaseDocument) {
        let (mut unused, old_trees) = (std::mem::take(&mut self.parsed), std::mem::take(&mut self.trees));
        // Many trees adopt one sheet, whose text is then read once.
        let mut by_owner: FxHashMap<(NodeId, usize, Context), Option<Rc<Sheet>>> = FxHashMap::default();
        for tree in dom.composed_subtree(root).filter(|node| *node == root || dom.host(*node).is_some()) {
            let contexts = match dom.enclosing_trees(tree).skip(1).take(DEEPEST).count() {
                0 => vec![Context::Document],
                depth => vec![Context::ShadowTree(depth), Context::Host],
            };
            let mut sheets = Sheets::new();
            for (position, owner) in owners_in(dom, tree).enumerate() {
                for context in contexts.iter().copied() {
                    let find = || Some(self.find((sheet_of(dom, owner)?, position, context), &mut unused, document));
                    sheets.extend(by_owner.entry((owner, position, context)).or_insert_with(find).clone());
                }
            }
            if old_trees.get(&tree).is_none_or(|old| !are_same(old, &sheets)) {
                self.stale.insert(dom.host(tree).unwrap_or(tree));
            }
            self.trees.insert(tree, sheets);
        }
        self.hand_over(root, document);
    }

    fn find(
        &mut self,
        key: Key,
        unused: &mut FxHashMap<Key, (usize, Rc<Sheet>)>,
        document: &mut BaseDocument,
    ) -> Rc<Sheet> {
        if let Some((_, sheet)) = self.parsed.get(&key) {
            return sheet.clone();
        }
        let ((css, base), _, context) = &key;
        let (age, sheet) = unused.remove(&key).unwrap_or_else(|| {
            self.parsed_count += 1;
            (self.parsed_count, Rc::new(Sheet::parse(css, base, *context, document)))
        });
        self.parsed.insert(key, (age, sheet.clone()));
        sheet
    }

    fn hand_over(&mut self, root: NodeId, document: &mut BaseDocument) {
        let mut of_shadow_trees: Vec<_> = self.parsed.iter().filter(|(key, _)| key.2 != Context::Document).collect();
        of_shadow_trees.sort_by_key(|(key, (age, _))| (key.1, *age));
        let mut wanted: Vec<Sheets> = vec![of_shadow_trees.into_iter().map(|(_, (_, sheet))| sheet.clone()).collect()];
        wanted.extend(self.trees.get(&root).into_iter().flatten().map(|sheet| vec![sheet.clone()]));
        while self.holders.len() < wanted.len() {
            let name = QualName::new(None, ns!(html), local_name!("style"));
            self.holders.push((document.mutate().create_element(name, Vec::new()), Sheets::new()));
        }
        self.holders.sort_by_key(|(holder, _)| *holder);
        wanted.resize(self.holders.len(), Sheets::new());
        let lock = document.guard().clone();
        for (position, ((holder, current), sheets)) in self.holders.iter_mut().zip(wanted).enumerate() {
            if are_same(current, &sheets) {
                continue;
            }
            let start = if position == 0 { layer_order() } else { String::new() };
            let combined = document.make_stylesheet(start, Origin::Author);
            let rules = rules_of(&combined, &lock);
            rules.write_with(&mut lock.write()).0.extend(sheets.iter().flat_map(|sheet| sheet.rules.iter().cloned()));
            document.add_stylesheet_for_node(combined, *holder);
            *current = sheets;
        }
    }

    fn sheets_of(&self, tree: NodeId) -> &[Rc<Sheet>] {
        self.trees.get(&tree).map(Vec::as_slice).unwrap_or_default()
    }

    /// The node in whose flat subtree a change can alter what matches.
    fn reach_of(&self, dom: &Dom, changed: NodeId) -> NodeId {
        let tree = dom.root(changed);
        if self.sheets_of(tree).iter().any(|sheet| sheet.has_relative_selectors) {
            return dom.host(tree).unwrap_or(tree);
        }
        // The mirror builds an `svg` anew for any change inside it.
        let is_svg = |node: NodeId| dom[node].name().is_some_and(|name| name.ns == ns!(svg));
        let mut around = dom.composed_ancestors(changed).skip(1);
        around.find(|node| dom[*node].mirror.is_some() && !is_svg(*node)).unwrap_or(changed)
    }

    /// Brings the markers up to date, once the mirror has followed the `changed` nodes.
    pub fn update_markers(
        &mut self,
        dom: &Dom,
        root: NodeId,
        changed: &[NodeId],
        mirror: &Mirror,
        document: &mut BaseDocument,
    ) {
        let mut stale = std::mem::take(&mut self.stale);
        stale.extend(changed.iter().filter(|node| dom[**node].connected).map(|node| self.reach_of(dom, *node)));
        let has_focus = |node: &NodeId| dom[*node].element().is_some_and(|element| element.has(State::Focus));
        let focused = mirror.last_focused.and_then(|twin| mirror.elements.get(&twin).copied()).filter(has_focus);
        let imports = self.parsed.values().filter(|(_, sheet)| sheet.take_over_imports(document.guard())).count();
        if std::mem::replace(&mut self.focused, focused) != focused || imports > 0 {
            stale.insert(root);
        }
        // Ancestors are matched too, because a form is invalid when one of its fields is.
        let (mut waiting, mut ancestors) = (Vec::<TwinId>::new(), FxHashSet::<NodeId>::default());
        for node in stale.iter().copied().filter(|node| dom[*node].document == root) {
            if !dom.flat_ancestors(node).skip(1).any(|ancestor| stale.contains(&ancestor)) {
                waiting.extend(dom[node].mirror);
                ancestors.extend(dom.flat_ancestors(node).skip(1));
            }
        }
        let mut nodes: Vec<NodeId> = ancestors.into_iter().collect();
        while let Some(twin) = waiting.pop() {
            nodes.extend(mirror.elements.get(&twin).copied());
            waiting.extend(document.get_node(twin).into_iter().flat_map(|twin| twin.children.iter().copied()));
        }
        let mut caches = SelectorCaches::default();
        for node in nodes {
            self.mark(dom, node, &mut caches, document);
        }
    }

    fn mark(&self, dom: &Dom, node: NodeId, caches: &mut SelectorCaches, document: &mut BaseDocument) {
        let Some((element, twin)) = dom[node].element().zip(dom[node].mirror) else { return };
        let mut trees = vec![(dom.root(node), Relation::Member)];
        trees.extend(element.shadow_root.map(|tree| (tree, Relation::Host)));
        let slots = std::iter::successors(dom[node].assigned_slot, |slot| dom[*slot].assigned_slot);
        trees.extend(slots.map(|slot| (dom.root(slot), Relation::SlottedOrPart)));
        if element.attribute("part").is_some() {
            trees.extend(dom.enclosing_trees(node).map(|tree| (tree, Relation::SlottedOrPart)));
        }
        let mut classes = String::new();
        for (tree, relation) in trees {
            for sheet in self.sheets_of(tree) {
                sheet.add_markers(dom, node, (relation, dom.host(tree)), caches, &mut classes);
            }
        }
        classes.push_str(element.attribute("class").unwrap_or_default());
        let Some(twin) = document.get_node_mut(twin) else { return };
        if twin.attr(local_name!("class")).unwrap_or_default() != classes {
            if let Some(data) = twin.element_data_mut() {
                data.attrs.set(QualName::new(None, ns!(), local_name!("class")), &classes);
            }
            twin.set_restyle_hint(RestyleHint::RESTYLE_SELF);
        }
    }
}
