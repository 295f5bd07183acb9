//! A style sheet whose selectors we match ourselves. In its place Blitz gets, for each selector, one that asks for a
//! class of its own, the *marker*, and has the same specificity.

use crate::dom::selectors::{self as matching, Selectors};
use crate::dom::{Dom, NodeId};
use blitz_dom::BaseDocument;
use cssparser::ToCss;
use rustc_hash::FxHashMap;
use selectors::context::SelectorCaches;
use selectors::parser::{Component, Selector};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};
use style::selector_parser::SelectorImpl;
use style::servo_arc::Arc;
use style::shared_lock::{Locked, SharedRwLock, SharedRwLockReadGuard};
use style::stylesheets::import_rule::ImportSheet;
use style::stylesheets::layer_rule::LayerName;
use style::stylesheets::{CssRule, CssRules, DocumentStyleSheet, LayerBlockRule, Origin, StyleRule};
use style::values::AtomIdent;
use url::Url;

/// Where rules stand in <https://drafts.csswg.org/css-cascade-5/#cascade-context>. Outer trees win, except among
/// important declarations. Cascade layers have the same rule, so each context is a layer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Context {
    Document,
    /// A shadow tree, and how deep it is nested.
    ShadowTree(usize),
    /// The `:host` rules, which come from further in than any others for their element.
    Host,
}

impl Context {
    pub fn layer(self) -> Option<String> {
        match self {
            Context::Document => None,
            Context::ShadowTree(depth) => Some(format!("tabscope-shadow-{depth}")),
            Context::Host => Some("tabscope-host".into()),
        }
    }
}

/// How an element stands to the tree of a sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Member,
    Host,
    SlottedOrPart,
}

struct Entry {
    selector: Selector<SelectorImpl>,
    marker: String,
}

/// Selectors by what they ask of their subject, so that few are tried on each element.
#[derive(Default)]
struct Index {
    by_id: FxHashMap<String, Vec<Entry>>,
    by_class: FxHashMap<String, Vec<Entry>>,
    by_name: FxHashMap<String, Vec<Entry>>,
    others: Vec<Entry>,
    slotted_or_part: Vec<Entry>,
    /// `@import` rules whose sheets have not arrived.
    pending: Vec<CssRule>,
}

pub struct Sheet {
    pub context: Context,
    /// For Blitz.
    pub rules: Vec<CssRule>,
    /// Whether a change can matter to elements anywhere in the tree.
    pub has_relative_selectors: bool,
    index: RefCell<Index>,
}

pub fn rules_of(sheet: &DocumentStyleSheet, lock: &SharedRwLock) -> Arc<Locked<CssRules>> {
    let guard = lock.read();
    sheet.0.contents.read_with(&guard).rules.clone()
}

/// Short, because Stylo interns longer names under a lock, and with a sign that pages do not use.
fn new_marker() -> String {
    static MADE: AtomicU32 = AtomicU32::new(0);
    format!("§{:x}", MADE.fetch_add(1, Ordering::Relaxed))
}

fn selector_for_marker(marker: &str, original: &Selector<SelectorImpl>) -> String {
    let pseudo = original.pseudo_element().map(ToCss::to_css_string).unwrap_or_default();
    // Specificity is three counts of ten bits each.
    let [ids, classes, names] = [20, 10, 0].map(|shift: u32| ((original.specificity() >> shift) & 1023) as usize);
    let names = names.saturating_sub(usize::from(!pseudo.is_empty()));
    let weight = [":not(#§)".repeat(ids), ":not(.§)".repeat(classes), ":not(§)".repeat(names)].concat();
    format!(":where(.{marker}){weight}{pseudo}")
}

type Edits = Vec<(Arc<Locked<StyleRule>>, Selectors)>;

impl Index {
    fn list_for(&mut self, selector: &Selector<SelectorImpl>) -> &mut Vec<Entry> {
        if selector.is_slotted() || selector.is_part() {
            return &mut self.slotted_or_part;
        }
        let (mut id, mut class, mut name) = (None, None, None);
        for component in selector.iter_raw_match_order() {
            match component {
                Component::ID(wanted) => id = Some(String::from(&*wanted.0)),
                Component::Class(wanted) => class = Some(String::from(&*wanted.0)),
                Component::LocalName(wanted) => name = Some(String::from(&*wanted.lower_name.0)),
                Component::Combinator(combinator) if !combinator.is_pseudo_element() => break,
                _ => {}
            }
        }
        match (id, class, name) {
            (Some(id), _, _) => self.by_id.entry(id).or_default(),
            (_, Some(class), _) => self.by_class.entry(class).or_default(),
            (_, _, Some(name)) => self.by_name.entry(name).or_default(),
            _ => &mut self.others,
        }
    }

    /// Gives the selector that stands for it.
    fn add(&mut self, selector: &Selector<SelectorImpl>, context: Context) -> String {
        let marker = new_marker();
        let stand_in = selector_for_marker(&marker, selector);
        if context != Context::Host || selector.matches_featureless_host(false).may_match() {
            self.list_for(selector).push(Entry { selector: selector.clone(), marker });
        }
        stand_in
    }

    fn add_rules(
        &mut self,
        rules: &[CssRule],
        parent: Option<&Selectors>,
        context: Context,
        guard: &SharedRwLockReadGuard,
        edits: &mut Edits,
    ) {
        for rule in rules {
            match rule {
                CssRule::Style(style) => {
                    let own = &style.read_with(guard).selectors;
                    let resolved = parent.map_or_else(|| own.clone(), |parent| own.replace_parent_selector(parent));
                    let stand_ins: Vec<String> = resolved.slice().iter().map(|it| self.add(it, context)).collect();
                    edits.extend(matching::parse(&stand_ins.join(",")).map(|stand_ins| (style.clone(), stand_ins)));
                    self.add_rules(rule.children(guard), Some(&resolved), context, guard, edits);
                }
                CssRule::Import(import) if matches!(import.read_with(guard).stylesheet, ImportSheet::Pending) => {
                    self.pending.push(rule.clone())
                }
                _ => self.add_rules(rule.children(guard), parent, context, guard, edits),
            }
        }
    }

    /// Takes the selectors out of the rules. False if there were none.
    fn take_over(&mut self, rules: &[CssRule], context: Context, lock: &SharedRwLock) -> bool {
        let mut edits = Edits::new();
        self.add_rules(rules, None, context, &lock.read(), &mut edits);
        let (found_any, mut guard) = (!edits.is_empty(), lock.write());
        for (rule, selectors) in edits {
            rule.write_with(&mut guard).selectors = selectors;
        }
        found_any
    }
}

impl Sheet {
    pub fn parse(css: &str, base: &str, context: Context, document: &mut BaseDocument) -> Sheet {
        let (page_base, lock) = (document.base_url().clone(), document.guard().clone());
        let own_base = Url::parse(base).ok().filter(|base| !base.cannot_be_a_base());
        document.set_base_url(own_base.as_ref().unwrap_or(&page_base).as_str());
        let parsed = rules_of(&document.make_stylesheet(css, Origin::Author), &lock);
        document.set_base_url(page_base.as_str());
        let mut rules = parsed.read_with(&lock.read()).0.clone();
        let mut index = Index::default();
        index.take_over(&rules, context, &lock);
        if let Some(layer) = context.layer() {
            let name = Some(LayerName(std::iter::once(AtomIdent::from(layer.as_str())).collect()));
            let source_location = cssparser::SourceLocation { line: 0, column: 0 };
            rules = vec![CssRule::LayerBlock(Arc::new(LayerBlockRule { name, rules: parsed, source_location }))];
        }
        Sheet { context, rules, has_relative_selectors: css.contains(":has("), index: RefCell::new(index) }
    }

    /// Takes over the imported sheets that have arrived, and tells whether there were any.
    pub fn take_over_imports(&self, lock: &SharedRwLock) -> bool {
        let mut index = self.index.borrow_mut();
        let pending = std::mem::take(&mut index.pending);
        !pending.is_empty() && index.take_over(&pending, self.context, lock)
    }

    /// Adds the markers of the selectors that match. `host` is that of the tree which has this sheet.
    pub fn add_markers(
        &self,
        dom: &Dom,
        node: NodeId,
        (relation, host): (Relation, Option<NodeId>),
        caches: &mut SelectorCaches,
        markers: &mut String,
    ) {
        let is_for_host = self.context == Context::Host;
        let Some(element) = dom[node].element().filter(|_| is_for_host == (relation == Relation::Host)) else { return };
        let mut try_all = |entries: Option<&Vec<Entry>>| {
            for entry in entries.into_iter().flatten() {
                if matching::matches_rule(dom, &entry.selector, node, host, caches) {
                    markers.push_str(&entry.marker);
                    markers.push(' ');
                }
            }
        };
        let index = self.index.borrow();
        if relation == Relation::SlottedOrPart {
            return try_all(Some(&index.slotted_or_part));
        }
        try_all(Some(&index.others));
        try_all(index.by_name.get(&*element.name.local.to_ascii_lowercase()));
        try_all(element.attribute("id").and_then(|id| index.by_id.get(id)));
        for class in element.attribute("class").unwrap_or_default().split_ascii_whitespace() {
            try_all(index.by_class.get(class));
        }
    }
}
