//! From the bytes of a response to a document that has loaded, and on to the end of the run.

use super::commands;
use crate::dom::parser::DocumentParser;
use crate::threads::gui;
use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use parking_lot::Mutex;
use std::sync::Arc;
use tabscope_protocol::messages::{Document, RendererToBrowser, ScriptKind};
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Js, Natives};
use tabscope_runtime::event_loop::idle::{self, Hold};
use tabscope_runtime::event_loop::{self, Inbox, Plan, Wait};
use tabscope_runtime::seam::agenda::Lane;
use tabscope_runtime::source::{registry, stack};
use tabscope_runtime::{network, object, seam};

const EMPTY_PAGE: &str = "<!doctype html><html><head></head><body></body></html>";

/// Until the `load` event.
static LOADING: Mutex<Option<Hold>> = Mutex::new(None);

/// On the reader thread.
pub(super) fn load(page: &Arc<Inbox>, mut document: Document) {
    *LOADING.lock() = Some(Hold::new(Source::Navigation));
    seam::start_clock();
    seam::follow(std::mem::take(&mut document.plan.schedule));
    network::set_origin(&document.url);
    if document.plan.until.is_some() || document.plan.duration.is_some() {
        idle::let_connections_hold();
    }
    let mime: Option<Mime> = document.content_type.parse().ok();
    let (text, encoding, _) = encoding_of(&document, mime.as_ref()).decode(&document.body.0);
    let text: Arc<str> = text.into();
    document.body.0 = Vec::new();
    registry::add_file(document.url.as_str(), text.clone());
    stack::set_main_url(document.url.as_str());
    let essence = mime.map_or("text/html".into(), |mime| format!("{}/{}", mime.type_, mime.subtype));
    let steps = move || start(document, &text, essence, encoding);
    event_loop::send(
        page,
        Plan::new(Source::Parser, "parse the document"),
        Wait::Nothing,
        Lane::of(Source::Parser),
        steps,
    );
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#encoding-sniffing-algorithm>. A BOM wins
/// over this when the text is decoded.
fn encoding_of(document: &Document, mime: Option<&Mime>) -> &'static Encoding {
    let declared = mime.and_then(|mime| Encoding::for_label(mime.get_parameter("charset")?.as_bytes()));
    let is_web_page = document.url.scheme().starts_with("http") && mime.is_none_or(|mime| mime.subtype == "html");
    let in_meta = || meta_charset(&document.body.0).filter(|_| document.run_script.is_none());
    declared.or_else(in_meta).unwrap_or(if is_web_page { WINDOWS_1252 } else { UTF_8 })
}

fn meta_charset(body: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&body[..body.len().min(4096)]).to_ascii_lowercase();
    let mut pieces = start.split("<!--");
    let uncommented = pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1)));
    uncommented.flat_map(|text| text.split("<meta").skip(1)).find_map(|tag| {
        let value = tag.split('>').next()?.split_once("charset")?.1.trim_start().strip_prefix('=')?;
        let label = value.trim_start_matches([' ', '"', '\'']).split([' ', '"', '\'', ';', '/']).next()?;
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    })
}

/// What is not HTML is shown inside a page.
fn as_html(document: &Document, text: &str, essence: &str) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    match essence {
        _ if document.run_script.is_some() => EMPTY_PAGE.into(),
        "text/html" | "application/xhtml+xml" | "image/svg+xml" => text.into(),
        _ if essence.starts_with("image/") => {
            format!("<body style=margin:0><img src=\"{}\">", escape(document.url.as_str()))
        }
        _ => format!("<pre style=\"white-space:pre-wrap\">\n{}</pre>", escape(text)),
    }
}

fn start(document: Document, text: &str, essence: String, encoding: &'static Encoding) -> Js<()> {
    let html = as_html(&document, text, &essence);
    crate::dom::dom().changes.base_url = Some(document.url.to_string());
    gui::run_aside(move |gui| gui.parser = Some(DocumentParser::new(&html)));
    if let Some(duration) = document.plan.duration {
        let ms = duration.as_secs_f64() * 1e3;
        event_loop::queue_at(
            Plan::delayed(Source::Command, "the end of --for", ms),
            seam::after(ms),
            Wait::End,
            None,
            |()| {
                finish();
                Ok(())
            },
        );
    }
    commands::give_after_load(document.plan.commands);
    let script = document.run_script.map(|kind| object! { "source": text, "module": kind == ScriptKind::Module });
    let init = object! {
        "url": document.url.as_str(),
        "referrer": document.referrer,
        "contentType": if script.is_some() { "text/html".into() } else { essence },
        "characterSet": encoding.name(),
        "script": script,
        "historyBefore": document.history.0,
        "historyAfter": document.history.1,
        "width": settings().viewport.0,
        "height": settings().viewport.1,
        "language": settings().language.pick("en-US", "zh-CN"),
        "until": document.plan.until,
    };
    agent().hooks.call("start", &[init?]).map(drop)
}

fn finish() {
    agent().inbox.finish();
    seam::check_schedule_was_used();
    browser::send(RendererToBrowser::Finished);
}

pub(super) fn install(natives: &Natives) {
    natives.add("finish", finish);
    natives.add("notifyLoaded", || {
        if LOADING.lock().take().is_some() {
            browser::send(RendererToBrowser::Loaded);
            commands::give_next();
        }
    });
}
