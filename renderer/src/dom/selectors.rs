//! Selector matching on our own tree, with Stylo's parser, so that a query needs no layout.

use super::{Dom, Element, Kind, NodeId, State};
use html5ever::{LocalName, Namespace, local_name, ns};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
};
use selectors::matching::{ElementSelectorFlags, matches_selector, matches_selector_list};
use selectors::parser::Selector;
use selectors::{Element as _, OpaqueElement};
use style::selector_parser::{AttrValue, NonTSPseudoClass, PseudoElement, SelectorImpl, SelectorParser};
use style::values::AtomIdent;

pub type Selectors = selectors::SelectorList<SelectorImpl>;

pub fn parse(text: &str) -> Option<Selectors> {
    SelectorParser::parse_author_origin_no_namespace(text, &crate::rendering::css::url_data()).ok()
}

/// Tests elements against the selectors, with `scope` as `:scope`. With `pierces`, a host counts as the parent of its
/// shadow root's children.
pub fn matcher<'a>(
    dom: &'a Dom,
    selectors: &'a Selectors,
    scope: NodeId,
    pierces: bool,
) -> impl FnMut(&NodeId) -> bool + 'a {
    let mut caches = SelectorCaches::default();
    let quirks = if dom.is_in_quirks_mode(scope) { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
    let host = if dom.has_shadow_roots { Candidate::new(dom, dom.host(dom.root(scope))) } else { None };
    move |node| {
        Candidate::new(dom, Some(*node)).is_some_and(|candidate| {
            let mut context = MatchingContext::new(
                MatchingMode::Normal,
                None,
                &mut caches,
                quirks,
                NeedsSelectorFlags::No,
                MatchingForInvalidation::No,
            );
            context.scope_element = Candidate::new(dom, Some(scope)).map(|scope| scope.opaque());
            context.current_host = host.map(|host| host.opaque());
            matches_selector_list(selectors, &Candidate { pierces, ..candidate }, &mut context)
        })
    }
}

/// Whether the selector of a style rule matches an element, or a pseudo-element of it. `host` is that of the shadow
/// tree which has the rule.
pub fn matches_rule(
    dom: &Dom,
    selector: &Selector<SelectorImpl>,
    node: NodeId,
    host: Option<NodeId>,
    caches: &mut SelectorCaches,
) -> bool {
    let mode =
        if selector.has_pseudo_element() { MatchingMode::ForStatelessPseudoElement } else { MatchingMode::Normal };
    let mut context = MatchingContext::new(
        mode,
        None,
        caches,
        QuirksMode::NoQuirks,
        NeedsSelectorFlags::No,
        MatchingForInvalidation::No,
    );
    context.current_host = Candidate::new(dom, host).map(|host| host.opaque());
    Candidate::new(dom, Some(node)).is_some_and(|element| matches_selector(selector, 0, None, &element, &mut context))
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    dom: &'a Dom,
    id: NodeId,
    element: &'a Element,
    pierces: bool,
}

impl std::fmt::Debug for Candidate<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.id.fmt(f)
    }
}

impl<'a> Candidate<'a> {
    fn new(dom: &'a Dom, id: Option<NodeId>) -> Option<Candidate<'a>> {
        Some(Candidate { dom, id: id?, element: dom[id?].element()?, pierces: false })
    }

    fn relative(&self, id: Option<NodeId>) -> Option<Candidate<'a>> {
        Candidate::new(self.dom, id).map(|other| Candidate { pierces: self.pierces, ..other })
    }

    fn is_form_associated_custom(&self) -> bool {
        self.element.custom.as_ref().is_some_and(|custom| custom.is_form_associated)
    }

    fn is(&self, names: &[&str]) -> bool {
        self.element.name.ns == ns!(html) && names.contains(&&*self.element.name.local)
    }

    fn has(&self, attribute: &str) -> bool {
        self.element.attribute(attribute).is_some()
    }

    fn lineage(&self) -> impl Iterator<Item = Candidate<'a>> {
        std::iter::successors(Some(*self), Candidate::parent_element)
    }

    fn is_field(&self) -> bool {
        self.is(&["input", "select", "textarea"])
    }

    fn can_be_disabled(&self) -> bool {
        self.is_field() || self.is(&["button", "fieldset", "optgroup", "option"]) || self.is_form_associated_custom()
    }

    fn is_disabled(&self) -> bool {
        let group = if self.is(&["option", "optgroup"]) { "optgroup" } else { "fieldset" };
        let disables = |(child, outer): (Candidate, Candidate)| {
            outer.is(&[group]) && outer.has("disabled") && !child.is_first_legend()
        };
        self.can_be_disabled() && (self.has("disabled") || self.lineage().zip(self.lineage().skip(1)).any(disables))
    }

    fn is_first_legend(&self) -> bool {
        let mut before = std::iter::successors(self.prev_sibling_element(), Candidate::prev_sibling_element);
        self.is(&["legend"]) && !before.any(|sibling| sibling.is(&["legend"]))
    }

    fn is_checked(&self) -> bool {
        let is_toggle = |kind: &str| ["checkbox", "radio"].iter().any(|toggle| kind.eq_ignore_ascii_case(toggle));
        if self.is(&["option"]) {
            let Some(select) = self.lineage().find(|outer| outer.is(&["select"]) && !outer.has("multiple")) else {
                return self.element.has(State::Checked);
            };
            // Finding the chosen one takes a look at all, so it is asked only for those that can be it.
            let first = || self.dom.subtree(select.id).find(|node| self.dom[*node].is_html(local_name!("option")));
            let can_be_chosen = self.element.has(State::Checked) || first() == Some(self.id);
            return can_be_chosen && self.dom.chosen_option(select.id) == Some(self.id);
        }
        self.is(&["input"]) && self.element.attribute("type").is_some_and(is_toggle) && self.element.has(State::Checked)
    }

    fn is_editable(&self) -> bool {
        let inherited = self.lineage().find_map(|outer| outer.element.attribute("contenteditable"));
        if self.is(&["input", "textarea"]) {
            !self.has("readonly") && !self.is_disabled()
        } else {
            inherited.is_some_and(|value| value != "false")
        }
    }

    fn holds(&self, state: State) -> bool {
        self.dom.subtree(self.id).any(|inner| self.dom[inner].element().is_some_and(|element| element.has(state)))
    }

    /// Whether focus is in the flat tree below, slotted nodes included.
    fn has_focus_within(&self) -> bool {
        if !self.dom.has_shadow_roots {
            return self.holds(State::Focus);
        }
        let mut waiting = vec![self.id];
        while let Some(node) = waiting.pop() {
            if self.dom[node].element().is_some_and(|element| element.has(State::Focus)) {
                return true;
            }
            waiting.extend(self.dom.flat_children(node));
        }
        false
    }

    /// A host has the focus of its shadow tree.
    fn has_focus(&self) -> bool {
        let is_focused = |node: NodeId| self.dom[node].element().is_some_and(|element| element.has(State::Focus));
        is_focused(self.id)
            || self.element.shadow_root.is_some_and(|root| self.dom.composed_subtree(root).any(is_focused))
    }
}

impl Dom {
    /// The option that a drop-down shows.
    pub fn chosen_option(&self, select: NodeId) -> Option<NodeId> {
        let options = || self.subtree(select).filter(|node| self[*node].is_html(local_name!("option")));
        let has = |option: &NodeId, state| self[*option].element().is_some_and(|option| option.has(state));
        let by_default = || options().next().filter(|first| !has(first, State::DirtyCheckedness));
        options().filter(|option| has(option, State::Checked)).last().or_else(by_default)
    }

    /// What an input or a textarea shows.
    pub fn control_text(&self, control: NodeId) -> String {
        match self[control].element() {
            Some(Element { shown: Some(shown), .. }) => shown.0.clone(),
            Some(element) if element.is_html(local_name!("input")) => {
                element.attribute("value").unwrap_or_default().into()
            }
            _ => self.text_content(control),
        }
    }
}

impl selectors::Element for Candidate<'_> {
    type Impl = SelectorImpl;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.element)
    }

    fn parent_element(&self) -> Option<Self> {
        let parent = self.dom[self.id].parent?;
        self.relative(if self.pierces { self.dom.host(parent).or(Some(parent)) } else { Some(parent) })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.relative(self.dom.element_from(self.dom[self.id].previous, |node| node.previous))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.relative(self.dom.element_from(self.dom[self.id].next, |node| node.next))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.relative(self.dom.element_from(self.dom[self.id].first_child, |node| node.next))
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.element.name.ns == ns!(html) && self.dom.is_in_html_document(self.id)
    }

    fn has_local_name(&self, name: &LocalName) -> bool {
        self.element.name.local == *name
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.element.name.ns == *namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.name.expanded() == other.element.name.expanded()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&style::Namespace>,
        name: &style::LocalName,
        test: &AttrSelectorOperation<&AttrValue>,
    ) -> bool {
        self.element.attributes.iter().any(|attribute| {
            let in_namespace =
                !matches!(namespace, NamespaceConstraint::Specific(wanted) if wanted.0 != attribute.name.ns);
            attribute.name.local == name.0 && in_namespace && test.eval_str(&attribute.value)
        })
    }

    fn match_non_ts_pseudo_class(&self, class: &NonTSPseudoClass, _: &mut MatchingContext<SelectorImpl>) -> bool {
        use NonTSPseudoClass::*;
        let can_be_invalid = || self.is_field() || self.is(&["form", "fieldset"]) || self.is_form_associated_custom();
        match class {
            Active => self.element.has(State::Active),
            Hover => self.element.has(State::Hover),
            Focus => self.has_focus(),
            FocusVisible => self.element.has(State::Focus) && !self.element.has(State::QuietFocus),
            FocusWithin => self.has_focus_within(),
            Target => self.element.has(State::Target),
            Indeterminate => self.element.has(State::Indeterminate),
            Checked => self.is_checked(),
            Default => self.has("checked") || self.has("selected"),
            AnyLink | Link => self.is_link(),
            Defined => self.element.custom.as_ref().is_none_or(|custom| custom.is_defined),
            CustomState(state) => self.has_custom_state(&state.0),
            Disabled => self.is_disabled(),
            Enabled => self.can_be_disabled() && !self.is_disabled(),
            Invalid => can_be_invalid() && self.holds(State::Invalid),
            Valid => can_be_invalid() && !self.holds(State::Invalid),
            Required => self.is_field() && self.has("required"),
            Optional => self.is_field() && !self.has("required"),
            ReadWrite => self.is_editable(),
            ReadOnly => !self.is_editable(),
            Open => self.is(&["details", "dialog"]) && self.has("open"),
            PopoverOpen => self.dom.is_in_top_layer_as(self.id, super::visuals::TopLayer::Popover),
            Modal => self.dom.is_in_top_layer_as(self.id, super::visuals::TopLayer::Modal),
            PlaceholderShown => self.is_field() && self.has("placeholder") && self.dom.control_text(self.id).is_empty(),
            Lang(range) => self
                .lineage()
                .find_map(|outer| outer.element.attribute("lang"))
                .is_some_and(|language| style::servo::selector_parser::extended_filtering(language, range)),
            _ => false,
        }
    }

    fn is_link(&self) -> bool {
        self.is(&["a", "area"]) && self.has("href")
    }

    fn has_id(&self, id: &AtomIdent, case: CaseSensitivity) -> bool {
        self.element.attribute("id").is_some_and(|own| case.eq(own.as_bytes(), id.as_bytes()))
    }

    fn has_class(&self, class: &AtomIdent, case: CaseSensitivity) -> bool {
        let classes = self.element.attribute("class").unwrap_or_default();
        classes.split_ascii_whitespace().any(|own| case.eq(own.as_bytes(), class.as_bytes()))
    }

    fn is_empty(&self) -> bool {
        let mut children = self.dom.children(self.id).map(|child| &self.dom[child]);
        children.all(|child| child.element().is_none() && child.text().is_none_or(str::is_empty))
    }

    fn is_root(&self) -> bool {
        self.dom[self.id].parent.is_some_and(|parent| matches!(self.dom[parent].kind, Kind::Document { .. }))
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.dom[self.id].parent.is_some_and(|parent| self.dom.host(parent).is_some())
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.relative(self.dom.host(self.dom.root(self.id)))
    }

    fn is_html_slot_element(&self) -> bool {
        self.dom.is_slot(self.id)
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.relative(self.dom[self.id].assigned_slot)
    }

    fn has_custom_state(&self, name: &AtomIdent) -> bool {
        self.element.custom.as_ref().is_some_and(|custom| custom.states.iter().any(|state| *state == *name.0))
    }

    /// The name, inside this host, of the part that it exports as `outer_name`.
    fn imported_part(&self, outer_name: &AtomIdent) -> Option<AtomIdent> {
        let mappings = self.element.attribute("exportparts")?.split(',');
        let mut mappings = mappings.map(|mapping| mapping.split_once(':').unwrap_or((mapping, mapping)));
        mappings.find(|(_, outer)| outer.trim() == &*outer_name.0).map(|(inner, _)| AtomIdent::from(inner.trim()))
    }

    fn is_part(&self, name: &AtomIdent) -> bool {
        self.element.attribute("part").unwrap_or_default().split_ascii_whitespace().any(|part| part == &*name.0)
    }

    // The rest is for pseudo-elements and style invalidation, which are Blitz's concern.

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<SelectorImpl>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut selectors::bloom::BloomFilter) -> bool {
        false
    }
}
