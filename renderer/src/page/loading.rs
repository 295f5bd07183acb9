//! From the bytes of a response to a document that has loaded, and on to the end of the run.

use super::document::document;
use super::{commands, navigables, sniffing};
use crate::dom::dom;
use crate::dom::parser::DocumentParser;
use crate::threads::gui;
use data_url::mime::Mime;
use encoding_rs::Encoding;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tabscope_protocol::Bytes;
use tabscope_protocol::frames::{NavigableInfo, Placement};
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::{DocumentInit, RendererToBrowser, RunPlan, ScriptKind};
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Js, Natives, Value};
use tabscope_runtime::event_loop::idle::{self, Hold};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::object;
use tabscope_runtime::realm::realm;
use tabscope_runtime::scheduler::{self, Lane, Wait};
use tabscope_runtime::source::{maps, registry, stack};
use tabscope_words::Language;

const EMPTY_PAGE: &str = "<!doctype html><html><head></head><body></body></html>";

enum Arrival {
    Initial,
    /// With the window that it replaces, if that had its origin and process.
    After(Option<Value>),
}

/// On the reader thread.
pub(super) fn load(inbox: &Arc<Inbox>, mut init: DocumentInit) {
    static HAS_A_DOCUMENT: AtomicBool = AtomicBool::new(false);
    let loading = Hold::new(Source::Navigation);
    event_loop::begin_run(&init.plan);
    if init.plan.until.is_some() || init.plan.duration.is_some() {
        idle::let_connections_hold();
    }
    let mime: Option<Mime> = init.content_type.parse().ok();
    let (text, encoding, _) = sniffing::encoding_of(&init, mime.as_ref()).decode(&init.body.0);
    let text: Arc<str> = text.into();
    init.body.0 = Vec::new();
    registry::add_file(init.url.as_str(), text.clone());
    stack::set_main_url(init.url.as_str());

    let essence = mime.map_or("text/html".into(), |mime| format!("{}/{}", mime.type_, mime.subtype));
    let plan = match HAS_A_DOCUMENT.swap(true, Relaxed) {
        true => Plan::below(init.plan.root, Source::Parser, Kind::Parse),
        false => Plan::new(Source::Parser, Kind::Parse),
    };
    let steps = move || {
        let (placement, url) = (init.placement.clone(), init.url.to_string());
        navigables::place(placement, &url, |previous_window| {
            document().loading.set(Some(loading));
            start(init, &text, essence, encoding, Arrival::After(previous_window))
        })
    };
    event_loop::send(inbox, plan, Wait::Nothing, Lane::Source(Source::Parser), steps);
}

/// A frame's or a popup's first document, which the browser process does not send.
pub(super) fn start_blank(navigable: NavigableInfo, base_url: String, referrer: String) -> Js<()> {
    let init = DocumentInit {
        url: "about:blank".parse().expect("a valid URL"),
        content_type: String::new(),
        body: Bytes::default(),
        referrer,
        history: (0, 0),
        run_script: None,
        placement: Placement { navigable, group: Vec::new(), base_url: Some(base_url) },
        plan: RunPlan::default(),
    };
    start(init, "", "text/html".into(), encoding_rs::UTF_8, Arrival::Initial)
}

/// What is not HTML is shown inside a page.
fn as_html(init: &DocumentInit, text: &str, essence: &str) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    match essence {
        _ if init.run_script.is_some() => EMPTY_PAGE.into(),
        "text/html" | "application/xhtml+xml" | "image/svg+xml" => text.into(),
        _ if essence.starts_with("image/") => {
            format!("<body style=margin:0><img src=\"{}\">", escape(init.url.as_str()))
        }
        _ => format!("<pre style=\"white-space:pre-wrap\">\n{}</pre>", escape(text)),
    }
}

fn start(init: DocumentInit, text: &str, essence: String, encoding: &'static Encoding, arrival: Arrival) -> Js<()> {
    let (html, root) = (as_html(&init, text, &essence), document().root);
    dom().changes(root).base_url = Some(init.url.to_string());
    let (Placement { navigable, base_url, .. }, is_srcdoc) = (init.placement, init.url.as_str() == "about:srcdoc");
    gui::run_aside(move |gui| {
        (gui.root, gui.parser) = (Some(root), Some(DocumentParser::with_mode(root, &html, is_srcdoc)))
    });
    let (is_initial, previous_window) = match arrival {
        Arrival::Initial => (true, None),
        Arrival::After(window) => (false, window),
    };
    if let Some(duration) = init.plan.duration {
        let ms = duration.as_secs_f64() * 1e3;
        let plan = Plan::delayed(Source::Command, Kind::EndOfRun, ms);
        event_loop::queue_at(plan, scheduler::after(ms), Wait::End, None, |()| {
            finish();
            Ok(())
        });
    }
    let is_hidden = navigables::is_hidden(navigable.id);
    if is_hidden {
        event_loop::background::hide(false);
    }
    commands::give_after_load(init.plan.commands);
    let script = init.run_script.map(|kind| {
        object! { "source": text, "module": kind == ScriptKind::Module, "sharedWorker": kind == ScriptKind::SharedWorker }
    });
    let facts = object! {
        "url": init.url.as_str(),
        "referrer": init.referrer,
        "contentType": if script.is_some() { "text/html".into() } else { essence },
        "characterSet": encoding.name(),
        "script": script,
        "historyBefore": init.history.0,
        "historyAfter": init.history.1,
        "width": settings().viewport.0,
        "height": settings().viewport.1,
        "language": if settings().language == Language::Chinese { "zh-CN" } else { "en-US" },
        "navigable": navigable.id.0,
        "document": navigable.document.0,
        "isFrame": navigable.parent.is_some(),
        "sandboxing": navigable.sandboxing.0,
        "creatorBaseUrl": base_url,
        "isInitial": is_initial,
        "visibilityState": if is_hidden { "hidden" } else { "visible" },
        "previousWindow": previous_window,
        "until": init.plan.until,
    };
    realm().hooks.call("start", &[facts?]).map(drop)
}

fn finish() {
    agent().inbox.finish();
    maps::flush();
    browser::send(RendererToBrowser::Finished);
}

pub(super) fn install(natives: &Natives) {
    natives.add("finish", finish);
    natives.add("notifyLoaded", || {
        if let Some(_until_now) = document().loading.take() {
            browser::send(RendererToBrowser::Loaded);
            commands::give_next();
        }
    });
}
