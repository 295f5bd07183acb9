//! Style and layout. What needs only the CSS parser runs here; the rest waits for `gui`.

use super::with_dom;
use crate::dom::NodeId;
use crate::page::style_reads::{self, Question};
use crate::page::{document, frames};
use crate::rendering::{self, Freshness, Measures, css};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use tabscope_protocol::Id;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_runtime::engine::{Binary, Js, List, Natives, OrNull, Text, Value, call, to_js, undefined};
use tabscope_runtime::event_loop::{self, GlueLabel, Plan};
use tabscope_runtime::object;
use tabscope_runtime::scheduler::{Lane, Wait};

fn describe(measures: Measures) -> Js<Value> {
    let Measures { bounds, rects, offset_parent, offset, client, content, scroll } = measures;
    object! {
        "x": bounds[0], "y": bounds[1], "width": bounds[2], "height": bounds[3],
        "rects": rects.into_iter().map(Vec::from).collect::<Vec<_>>(),
        "offsetParent": OrNull(offset_parent),
        "offsetLeft": offset[0], "offsetTop": offset[1], "offsetWidth": offset[2], "offsetHeight": offset[3],
        "clientLeft": client[0], "clientTop": client[1], "clientWidth": client[2], "clientHeight": client[3],
        "paddingLeft": content[0], "paddingTop": content[1], "contentWidth": content[2], "contentHeight": content[3],
        "scrollLeft": scroll[0], "scrollTop": scroll[1], "scrollWidth": scroll[2], "scrollHeight": scroll[3],
    }
}

/// Input goes to `gui`, which finds its target and hands it to `event-trigger`.
fn route_input(GlueLabel(label): GlueLabel, point: Option<List<(f64, f64)>>, steps: Value) -> Js<()> {
    let hit = point.and_then(|List((x, y))| {
        frames::ask(Freshness::Layout, move |view, _| view.elements_at(x, y).first().copied())
    });
    let target = to_js(OrNull(hit))?;
    let (plan, lane) = (Plan::new(Source::UserInteraction, label), Lane::Source(Source::UserInteraction));
    let ticket =
        event_loop::wait_for(plan, Wait::Outside, lane, move |()| call(&steps, &undefined(), &[target]).map(drop));
    let command = crate::page::commands::current();
    crate::threads::gui::run_aside(move |_| {
        tabscope_protocol::trace::set_cause(command.unwrap_or(Id::NONE));
        ticket.redeem(Handover::Input, ());
    });
    Ok(())
}

/// Scripts give one row after another the same styles, so the latest answers are kept.
fn set_declaration(Text(text): Text, Text(name): Text, Text(value): Text, important: bool) -> Option<String> {
    const REMEMBERED: usize = 64;
    const LONGEST_TEXT: usize = 1024;
    type Edit = (String, String, String, bool);
    thread_local!(static ANSWERS: RefCell<FxHashMap<Edit, Option<String>>> = RefCell::default());
    let answer = |(text, name, value, important): &Edit| css::set(text, name, value, *important);
    let (length, question) = (text.len() + name.len() + value.len(), (text, name, value, important));
    if length > LONGEST_TEXT {
        return answer(&question);
    }
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() > REMEMBERED {
            answers.clear();
        }
        answers.entry(question).or_insert_with_key(answer).clone()
    })
}

pub(super) fn install(natives: &Natives) {
    natives.add("parseDeclarations", |Text(text)| css::longhands(&text).into_iter().map(List).collect::<Vec<_>>());
    natives.add("getDeclaration", |Text(text), Text(name)| css::get(&text, &name).unwrap_or_default());
    natives.add("setDeclaration", set_declaration);
    natives.add("normalizeDeclarations", |Text(text)| css::normalize(&text));
    natives.add("cssPropertyNames", css::property_names);
    natives.add("splitRules", |Text(text)| css::split_rules(&text));
    natives.add("computedPropertyNames", || blitz_dom::resolved_style_property_names().to_vec());
    natives.add("imageSize", |Binary(bytes)| rendering::image_size(&bytes).map(List));
    natives.add("provideResource", |Text(url), Binary(bytes)| {
        with_dom(|dom| {
            dom.changes(document().root).resources.push((url, bytes));
            dom.changes(document().root).note();
        })
    });
    natives.add("setBaseUrl", |Text(url)| with_dom(|dom| dom.changes(document().root).base_url = Some(url)));

    let is_connected = |node: NodeId| with_dom(|dom| dom[node].connected && dom[node].element().is_some());
    natives.add("measure", move |node| {
        let measures =
            is_connected(node).then(|| frames::ask(Freshness::Layout, move |view, dom| view.measure(dom, node)));
        OrNull(measures.flatten().map(describe))
    });
    natives.add("placement", move |node| {
        is_connected(node).then(|| frames::ask(Freshness::Layout, move |view, dom| view.placement(dom, node))).flatten()
    });
    natives.add("computedValue", move |node, Text(name), pseudo: Option<String>| {
        let value = if !is_connected(node) {
            None
        } else if css::depends_on_layout(&name) {
            frames::ask(Freshness::Layout, move |view, dom| view.computed_value(dom, node, &name, pseudo.as_deref()))
        } else {
            style_reads::read(node, Question::Value { name, pseudo })
        };
        value.unwrap_or_default()
    });
    natives.add("hasBox", move |node| is_connected(node) && style_reads::read(node, Question::HasBox).is_some());
    natives.add("elementsAt", |x: f64, y: f64| frames::ask(Freshness::Layout, move |view, _| view.elements_at(x, y)));
    natives.add("caretPositionAt", |node: NodeId, x: f64, y: f64| {
        OrNull(frames::ask(Freshness::Layout, move |view, dom| view.caret_position_at(dom, node, x, y)))
    });
    natives.add("scrollTo", |node: Option<NodeId>, x: f64, y: f64| {
        let moved = frames::ask(Freshness::Layout, move |view, dom| view.scroll_to(dom, node, x, y));
        with_dom(|dom| dom.changes(document().root).wants_frame |= moved);
        moved
    });
    natives.add("matchMedia", |Text(query)| {
        List(frames::ask(Freshness::Any, move |view, dom| view.match_media(dom, &query)))
    });
    natives.add("supportsCondition", |Text(condition)| {
        frames::ask(Freshness::Any, move |view, _| view.supports(&condition))
    });
    natives.add("routeInput", route_input);
}
