//! From the bytes of a response to a document that has loaded, and on to the end of the run.

use super::document::{self, document};
use super::{commands, sniffing};
use crate::dom::dom;
use crate::dom::parser::DocumentParser;
use crate::threads::gui;
use data_url::mime::Mime;
use encoding_rs::Encoding;
use std::sync::Arc;
use tabscope_protocol::DocumentId;
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::{DocumentInit, RendererToBrowser, ScriptKind};
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Js, Natives};
use tabscope_runtime::event_loop::idle::{self, Hold};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::object;
use tabscope_runtime::realm::{Client, realm};
use tabscope_runtime::scheduler::{self, Lane, Wait};
use tabscope_runtime::source::{maps, registry, stack};
use tabscope_words::Language;

const EMPTY_PAGE: &str = "<!doctype html><html><head></head><body></body></html>";

/// On the reader thread.
pub(super) fn load(inbox: &Arc<Inbox>, id: DocumentId, mut init: DocumentInit) {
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

    let origin = if init.url.scheme() == "file" { "file://".into() } else { init.url.origin().ascii_serialization() };
    let client = Client { document: id, url: init.url.as_str().into(), origin: origin.into() };
    let essence = mime.map_or("text/html".into(), |mime| format!("{}/{}", mime.type_, mime.subtype));
    let steps = move || {
        document::adopt(client)?;
        document().loading.set(Some(loading));
        start(init, &text, essence, encoding)
    };
    event_loop::send(inbox, Plan::new(Source::Parser, Kind::Parse), Wait::Nothing, Lane::Source(Source::Parser), steps);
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

fn start(init: DocumentInit, text: &str, essence: String, encoding: &'static Encoding) -> Js<()> {
    let (html, root) = (as_html(&init, text, &essence), document().root);
    dom().changes(root).base_url = Some(init.url.to_string());
    gui::run_aside(move |gui| (gui.root, gui.parser) = (Some(root), Some(DocumentParser::new(root, &html))));
    if let Some(duration) = init.plan.duration {
        let ms = duration.as_secs_f64() * 1e3;
        let plan = Plan::delayed(Source::Command, Kind::EndOfRun, ms);
        event_loop::queue_at(plan, scheduler::after(ms), Wait::End, None, |()| {
            finish();
            Ok(())
        });
    }
    commands::give_after_load(init.plan.commands);
    let script = init.run_script.map(|kind| object! { "source": text, "module": kind == ScriptKind::Module });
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
