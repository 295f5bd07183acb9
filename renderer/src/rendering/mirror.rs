//! Keeps Blitz's tree the same as the DOM's flat tree, while keeping from it what it cannot take.

use super::controls::{self, is_drawn_whole};
use super::css::NO_BASE;
use super::resources::Resources;
use crate::dom::{Changes, Dirty, Dom, Element, Kind, NodeId, State};
use blitz_dom::{Attribute, BaseDocument, DocumentMutator, NodeId as TwinId, RestyleHint};
use html5ever::{QualName, local_name, ns};
use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_protocol::limits::TREE_DEPTH;
use url::Url;

const HOLLOW: &str = "tabscope-hollow";

#[derive(Default)]
pub struct Mirror {
    /// From a twin back to its element.
    pub elements: FxHashMap<TwinId, NodeId>,
    /// It may have lost focus since, or be gone.
    pub last_focused: Option<TwinId>,
    /// Whether `scoping` writes the `class` attributes.
    pub has_markers: bool,
    base: Option<Url>,
    twins_made: usize,
}

struct Update<'a> {
    mirror: &'a mut Mirror,
    dom: &'a mut Dom,
    blitz: DocumentMutator<'a>,
    resources: &'a Resources,
}

impl Mirror {
    pub fn forget(&mut self, dom: &mut Dom, root: NodeId) {
        (self.elements, self.twins_made) = Default::default();
        for node in dom.composed_subtree(root).collect::<Vec<_>>() {
            (dom[node].mirror, dom[node].dirty) = (None, Dirty::default());
        }
        let changes = dom.changes(root);
        (changes.nodes, changes.removed) = Default::default();
        (changes.sheets, changes.any) = (true, true);
    }

    /// Blitz keeps the id of every node that it has ever had, so a page that makes and drops nodes
    /// without end needs a new document now and then.
    pub fn is_worn_out(&self) -> bool {
        self.twins_made > 100_000 + 8 * self.elements.len()
    }

    /// Blitz gives no size to a block that holds only empty inlines, unless it holds a block too.
    /// Gives each such block an empty one, and tells whether there were any.
    pub fn prop_up_hollow_blocks(&self, document: &mut BaseDocument) -> bool {
        let is_hollow = |twin: &TwinId| {
            let twin = document
                .get_node(*twin)
                .filter(|twin| twin.flags.is_inline_root() && twin.unrounded_layout().size.width == 0.0);
            let element = twin.and_then(|twin| twin.element_data());
            let text = element.and_then(|element| element.inline_layout_data.as_ref());
            text.is_some_and(|text| text.text.is_empty() && text.layout.inline_boxes().len() == 0)
                && element
                    .is_some_and(|element| element.attrs().iter().all(|attribute| &*attribute.name.local != HOLLOW))
        };
        let hollow: Vec<TwinId> = self.elements.keys().copied().filter(is_hollow).collect();
        let mut blitz = document.mutate();
        hollow.iter().for_each(|twin| blitz.set_attribute(*twin, QualName::new(None, ns!(), HOLLOW.into()), ""));
        !hollow.is_empty()
    }

    pub fn apply(
        &mut self,
        dom: &mut Dom,
        root: NodeId,
        changes: &Changes,
        document: &mut BaseDocument,
        resources: &Resources,
    ) {
        if let Some(base) = &changes.base_url {
            self.base = Url::parse(base).ok().filter(|base| !base.cannot_be_a_base());
        }
        document.set_base_url(self.base.as_ref().map_or(NO_BASE, Url::as_str));
        let is_first = dom[root].mirror.replace(document.root_node().id).is_none();
        let mut update = Update { mirror: self, dom, blitz: document.mutate(), resources };
        update.drop_all(&changes.removed);
        if is_first {
            update.add_new_children(root);
        }
        changes.nodes.iter().for_each(|node| update.refresh(*node));
    }
}

impl Update<'_> {
    fn drop_all(&mut self, twins: &[TwinId]) {
        let mut by_parent: FxHashMap<Option<TwinId>, FxHashSet<TwinId>> = FxHashMap::default();
        for twin in twins.iter().filter_map(|twin| self.blitz.doc.get_node(*twin)) {
            by_parent.entry(twin.parent).or_default().insert(twin.id);
        }
        for (parent, leaving) in by_parent {
            // Blitz searches all siblings for each child that is removed, so they are taken out of the list meanwhile.
            let children = parent
                .and_then(|parent| self.blitz.doc.get_node_mut(parent))
                .map(|parent| std::mem::take(&mut parent.children));
            leaving.iter().for_each(|twin| self.drop(*twin));
            if let Some((parent, mut children)) =
                parent.and_then(|parent| self.blitz.doc.get_node_mut(parent)).zip(children)
            {
                children.retain(|child| !leaving.contains(child));
                parent.children = children;
            }
        }
    }

    fn drop(&mut self, twin: TwinId) {
        if self.blitz.doc.get_node(twin).is_some() {
            self.blitz.remove_and_drop_node_with(twin, &mut |gone| _ = self.mirror.elements.remove(&gone));
        }
    }

    fn refresh(&mut self, node: NodeId) {
        let dirty = std::mem::take(&mut self.dom[node].dirty);
        let Some(twin) = self.dom[node].mirror.filter(|_| dirty != Dirty::default()) else { return };
        let is_svg = |node: &NodeId| self.dom[*node].name().is_some_and(|name| name.ns == ns!(svg));
        let outermost_svg =
            self.dom.ancestors(node).skip_while(|inner| self.dom[*inner].text().is_some()).take_while(is_svg).last();
        let control = self.dom.ancestors(node).find(|outer| self.dom[*outer].element().is_some_and(is_drawn_whole));
        let has_toggled =
            dirty.own && (self.dom[node].is_html(local_name!("details")) || self.becomes_list_box(node, twin));
        if let Some(whole) = outermost_svg.or(control).or(has_toggled.then_some(node)) {
            return self.rebuild(whole);
        }
        if let Some(text) = self.dom[node].text() {
            return self.blitz.set_node_text(twin, text);
        }
        if dirty.own {
            self.update_attributes(node, twin);
            self.update_states(node, twin);
        }
        if dirty.children {
            self.add_new_children(node);
        }
    }

    fn becomes_list_box(&self, node: NodeId, twin: TwinId) -> bool {
        let attributes = self.blitz.doc.get_node(twin).and_then(|twin| twin.attrs()).unwrap_or_default();
        self.dom[node].element().and_then(controls::list_box_rows).is_some()
            && attributes.iter().all(|attribute| &*attribute.name.local != controls::LIST_BOX)
    }

    fn rebuild(&mut self, node: NodeId) {
        let old = self.dom[node].mirror;
        self.dom.forget_twins(node);
        if let Some((old, new)) = old.zip(self.build(node)) {
            self.blitz.insert_nodes_before(old, &[new]);
            self.drop(old);
        }
    }

    fn add_new_children(&mut self, parent: NodeId) {
        let is_raw = |element: &Element| {
            is_drawn_whole(element) || matches!(element.name.local, local_name!("script") | local_name!("style"))
        };
        let Some(twin) = self.dom[parent].mirror.filter(|_| !self.dom[parent].element().is_some_and(is_raw)) else {
            return;
        };
        // Slots can make the flat tree deeper than any tree of the DOM, and layout recurses.
        if self.dom.is_slot(parent) && self.dom.flat_ancestors(parent).nth(TREE_DEPTH).is_some() {
            return;
        }
        let mut new = Vec::new();
        for child in self.dom.flat_children(parent) {
            match self.dom[child].mirror {
                Some(anchor) if !new.is_empty() => self.blitz.insert_nodes_before(anchor, &std::mem::take(&mut new)),
                Some(_) => {}
                None => new.extend(self.build(child)),
            }
        }
        if !new.is_empty() {
            self.blitz.append_children(twin, &new);
        }
    }

    fn build(&mut self, node: NodeId) -> Option<TwinId> {
        let twin = match &self.dom[node].kind {
            Kind::Text(_) if controls::is_folded_away(self.dom, node) => return None,
            Kind::Text(text) | Kind::CData(text) => self.blitz.create_text_node(text),
            Kind::Element(element) => self.blitz.create_element(element.name.clone(), self.attributes(node)),
            _ => return None,
        };
        (self.dom[node].mirror, self.dom[node].dirty) = (Some(twin), Dirty::default());
        self.mirror.twins_made += 1;
        if let Some(label) = controls::label(self.dom, node) {
            let label = self.blitz.create_text_node(&label);
            self.blitz.append_children(twin, &[label]);
        }
        if self.dom[node].element().is_some() {
            self.mirror.elements.insert(twin, node);
            self.update_states(node, twin);
            self.add_new_children(node);
        }
        if self.dom[node].element().is_some_and(controls::is_drop_down) {
            self.add_closed_picker(node, twin);
        }
        Some(twin)
    }

    /// The options of a drop-down have no boxes, but scripts read their styles.
    fn add_closed_picker(&mut self, select: NodeId, twin: TwinId) {
        let picker = self.blitz.create_element(QualName::new(None, ns!(html), "tabscope-picker".into()), Vec::new());
        let children: Vec<NodeId> = self.dom.children(select).collect();
        let options: Vec<TwinId> = children.into_iter().filter_map(|child| self.build(child)).collect();
        self.blitz.append_children(picker, &options);
        self.blitz.append_children(twin, &[picker]);
    }

    fn attributes(&self, node: NodeId) -> Vec<Attribute> {
        let Some(element) = self.dom[node].element() else { return Vec::new() };
        let (tag, mut all) = (&*element.name.local, Vec::with_capacity(element.attributes.len()));
        for own in &element.attributes {
            let value = match (tag, &*own.name.local) {
                // Blitz panics over a URL that does not parse, and must load nothing by itself.
                ("img", "src") => Url::options()
                    .base_url(self.mirror.base.as_ref())
                    .parse(&own.value)
                    .ok()
                    .map(|url| self.resources.expect(url)),
                ("link", "href") | ("iframe" | "canvas", "src" | "srcdoc") => None,
                _ => Some(own.value.clone()),
            };
            all.extend(value.map(|value| Attribute { name: own.name.clone(), value }));
        }
        if let Some((width, url)) = element.shown.as_deref().filter(|_| tag == "img") {
            let named = |name, value| Attribute { name: QualName::new(None, ns!(), name), value };
            all.retain(|attribute| attribute.name.local != local_name!("src"));
            all.extend(url.parse().ok().map(|url| named(local_name!("src"), self.resources.expect(url))));
            if element.attribute("width").or(element.attribute("height")).is_none() {
                all.push(named(local_name!("width"), width.clone()));
                // With no URL, it is the square that stands for a broken image.
                all.extend(url.is_empty().then(|| named(local_name!("height"), width.clone())));
            }
        }
        controls::adapt(self.dom, node, &mut all);
        super::framesets::adapt(self.dom, node, &mut all);
        all.extend(super::top_layer::attribute(self.dom, node));
        all
    }

    fn update_attributes(&mut self, node: NodeId, twin: TwinId) {
        let new = self.attributes(node);
        let old = self.blitz.doc.get_node(twin).and_then(|twin| twin.attrs()).unwrap_or_default().to_vec();
        let gone = old.iter().filter(|old| new.iter().all(|new| new.name != old.name)).map(|old| (&old.name, None));
        let changed = new.iter().filter(|new| !old.contains(new)).map(|new| (&new.name, Some(new.value.as_str())));
        for (name, value) in gone.chain(changed) {
            match value {
                _ if name.local == local_name!("class") && self.mirror.has_markers => {}
                _ if matches!(name.local, local_name!("style") | local_name!("class")) => {
                    self.restyle_with(twin, name, value)
                }
                Some(value) => self.blitz.set_attribute(twin, name.clone(), value),
                None => self.blitz.clear_attribute(twin, name.clone()),
            }
        }
    }

    /// Blitz's own setter damages the layout whatever changes. This leaves it to the new style to
    /// say whether a repaint is enough.
    fn restyle_with(&mut self, twin: TwinId, name: &QualName, value: Option<&str>) {
        let document = &mut *self.blitz.doc;
        document.snapshot_node(twin);
        let (guard, base) = (document.guard().clone(), document.base_url().clone().into());
        let Some(node) = document.get_node_mut(twin) else { return };
        if let Some(element) = node.element_data_mut() {
            match value {
                Some(value) => element.attrs.set(name.clone(), value),
                None => drop(element.attrs.remove(name)),
            }
            if name.local == local_name!("style") {
                element.flush_style_attribute(&guard, &base);
            }
        }
        node.set_restyle_hint(if name.local == local_name!("style") {
            RestyleHint::RESTYLE_SELF
        } else {
            RestyleHint::restyle_subtree()
        });
    }

    fn update_states(&mut self, node: NodeId, twin: TwinId) {
        let Some(element) = self.dom[node].element() else { return };
        let wanted = [State::Hover, State::Active, State::Focus].map(|state| element.has(state));
        if element.has(State::Focus) {
            self.mirror.last_focused = Some(twin);
        }
        let document = &mut *self.blitz.doc;
        if document
            .get_node(twin)
            .is_none_or(|twin| [twin.is_hovered(), twin.is_active(), twin.is_focussed()] == wanted)
        {
            return;
        }
        let shell = document.shell_provider.clone();
        let Some(twin) = document.get_node_mut(twin) else { return };
        if wanted[0] {
            twin.hover()
        } else {
            twin.unhover()
        }
        if wanted[1] {
            twin.active()
        } else {
            twin.unactive()
        }
        if wanted[2] {
            twin.focus(shell)
        } else {
            twin.blur(shell)
        }
        twin.set_restyle_hint(RestyleHint::restyle_subtree());
    }
}
