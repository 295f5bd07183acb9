//! Declarations that no style sheet holds, such as an animation's values. They join the twin's parsed `style`
//! attribute, which is the only way into Blitz's cascade. Unlike changes to that, they start no transitions.

use super::css;
use blitz_dom::{BaseDocument, NodeId as TwinId, RestyleHint};
use html5ever::local_name;
use rustc_hash::FxHashMap;
use style::context::QuirksMode;
use style::properties::declaration_block::parse_style_attribute;
use style::properties::{Importance, PropertyDeclaration, PropertyDeclarationBlock};
use style::servo_arc::Arc;
use style::shared_lock::Locked;
use style::stylesheets::{CssRuleType, UrlExtraData};

pub type Declarations = FxHashMap<TwinId, Vec<PropertyDeclaration>>;
type Block = Arc<Locked<PropertyDeclarationBlock>>;

#[derive(Default)]
pub struct Overrides {
    declarations: Declarations,
    blocks: FxHashMap<TwinId, Block>,
}

impl Overrides {
    /// Before styles are resolved: a twin whose `style` attribute has changed has lost its overrides.
    pub fn restore(&mut self, document: &mut BaseDocument) {
        for (twin, block) in &mut self.blocks {
            let own = document.get_node(*twin).and_then(|node| node.element_data()?.style_attribute.as_ref());
            if !own.is_some_and(|own| Arc::ptr_eq(own, block))
                && let Some(new) = write(document, *twin, self.declarations.get(twin).into_iter().flatten())
            {
                *block = new;
            }
        }
    }

    /// After styles are resolved. Resolves them again if anything has changed.
    pub fn replace(&mut self, document: &mut BaseDocument, wanted: Declarations, seconds: f64) {
        let old = std::mem::replace(&mut self.declarations, wanted);
        let added = self.declarations.keys().filter(|twin| !old.contains_key(*twin));
        let all = old.keys().chain(added).copied();
        let changed: Vec<TwinId> = all.filter(|twin| old.get(twin) != self.declarations.get(twin)).collect();
        let has_transitions = |twin: &TwinId| {
            let style = document.get_node(*twin).and_then(|node| node.primary_styles());
            style.is_some_and(|style| style.get_ui().specifies_transitions())
        };
        if changed.iter().any(has_transitions) {
            let at_once = css::parse("transition-duration: 0s; transition-delay: 0s");
            self.show(document, &changed, at_once.declarations(), seconds);
        }
        self.show(document, &changed, &[], seconds);
        self.blocks.retain(|twin, _| self.declarations.contains_key(twin));
    }

    fn show(&mut self, document: &mut BaseDocument, twins: &[TwinId], extra: &[PropertyDeclaration], seconds: f64) {
        for twin in twins {
            let declarations = self.declarations.get(twin).into_iter().flatten().chain(extra);
            self.blocks.extend(write(document, *twin, declarations).map(|block| (*twin, block)));
        }
        if !twins.is_empty() && document.try_root_element().is_some() {
            document.resolve_stylist(seconds);
        }
    }
}

fn write<'a>(
    document: &mut BaseDocument,
    twin: TwinId,
    declarations: impl Iterator<Item = &'a PropertyDeclaration>,
) -> Option<Block> {
    let (guard, base) = (document.guard().clone(), UrlExtraData::from(document.base_url().clone()));
    let node = document.get_node_mut(twin)?;
    let element = node.element_data_mut()?;
    let own = element.attr(local_name!("style")).unwrap_or_default();
    let mut block = parse_style_attribute(own, &base, None, QuirksMode::NoQuirks, CssRuleType::Style);
    declarations.for_each(|declaration| _ = block.push(declaration.clone(), Importance::Normal));
    let block = Arc::new(guard.wrap(block));
    element.style_attribute = Some(block.clone());
    node.set_restyle_hint(RestyleHint::RESTYLE_SELF);
    Some(block)
}
