//! HTML to trees and back. The document is parsed on `gui`; fragments are parsed right here.

use super::dom_string::DomString;
use super::{with_dom, wrappers};
use crate::dom::parser::{self, DocumentParser, ParseStep};
use crate::dom::serializer::{self, ShadowRoots};
use crate::dom::{Attribute, NodeId, xml};
use crate::page::document;
use crate::threads::gui::{lend, run_aside};
use tabscope_protocol::trace::Blocker;
use tabscope_runtime::engine::{Js, Natives, OrNull, Text, Value};
use tabscope_runtime::object;

fn describe(step: ParseStep, report_insertions: bool) -> Js<Value> {
    let needs_glue =
        |attribute: &Attribute| attribute.name.local.starts_with("on") || &*attribute.name.local == "autofocus";
    let active: Vec<NodeId> = with_dom(|dom| {
        let is_active = |node: &NodeId| {
            dom.is_active(*node) || dom[*node].element().is_some_and(|it| it.attributes.iter().any(needs_glue))
        };
        step.inserted.iter().copied().filter(is_active).collect()
    });
    let inserted = if report_insertions { step.inserted } else { Vec::new() };
    let custom = step
        .custom
        .map(|it| object! { "placeholder": it.placeholder, "parent": it.parent, "before": OrNull(it.before) });
    let described = object! { "script": OrNull(step.script), "custom": OrNull(custom), "line": step.line, "active": active, "inserted": inserted };
    wrappers::settle().and(described)
}

pub(super) fn install(natives: &Natives) {
    natives.add("parseFragment", |context, DomString(html), allows_shadow_roots: Option<bool>| {
        parser::parse_fragment(context, &html, allows_shadow_roots == Some(true))
    });
    natives.add("parseDocument", |DomString(html), allows_shadow_roots: Option<bool>| {
        parser::parse_document(&html, document().root, allows_shadow_roots == Some(true))
    });
    natives.add("parseXml", |document, Text(text)| with_dom(|dom| xml::parse_into(dom, document, &text)));
    natives.add("serialize", |node, include_self: bool| {
        DomString(with_dom(|dom| serializer::serialize(dom, node, include_self, &ShadowRoots::default())))
    });
    natives.add("serializeWithShadowRoots", |node, serializable: bool, listed: Vec<NodeId>| {
        DomString(with_dom(|dom| serializer::serialize(dom, node, false, &ShadowRoots { serializable, listed })))
    });
    natives.add("parse", |report_insertions: bool| {
        let step = lend(Blocker::Parse, |gui| {
            let step = gui.parser.as_mut().map(DocumentParser::parse).unwrap_or_default();
            gui.parser.take_if(|_| step.script.is_none() && step.custom.is_none());
            step
        });
        describe(step, report_insertions)
    });
    natives.add("write", |DomString(text), report_insertions: bool| {
        describe(
            lend(Blocker::Parse, move |gui| gui.parser.as_mut().map(|parser| parser.write(&text)).unwrap_or_default()),
            report_insertions,
        )
    });
    natives.add("substituteParsed", |placeholder: NodeId, element: NodeId| {
        with_dom(|dom| dom[element].parser_made = true);
        run_aside(move |gui| gui.parser.iter_mut().for_each(|parser| parser.substitute(placeholder, element)))
    });
    natives.add("leaveScript", || run_aside(|gui| gui.parser.iter_mut().for_each(DocumentParser::leave_script)));
    natives.add("unparsedInput", || {
        lend(Blocker::Parse, |gui| gui.parser.as_ref().map(DocumentParser::unparsed).unwrap_or_default())
    });
    natives.add("reopenParser", || {
        lend(Blocker::Parse, |gui| gui.parser = gui.root.map(|root| DocumentParser::new(root, "")))
    });
}
