//! Turns what happens to documents into the protocol's events. What a document says is not trusted.

use super::call::Error;
use super::page::{Frame, Page, WORLDS_IN_A_DOCUMENT};
use super::server::Server;
use super::{browser, dialogs, targets};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::rc::Rc;
use std::sync::Arc;
use tabscope_browser::{Document, Driving, Event};
use tabscope_protocol::driver::{DriverNews, Method};
use tabscope_protocol::{BrowserId, QuestionId, TabId, os};

/// In seconds, on a clock that never goes back.
pub fn timestamp() -> f64 {
    os::now() as f64 / 1e9
}

pub fn describe(frame: &Frame) -> Value {
    let url = frame.url.borrow();
    let (before, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let name = if frame.place.name.is_empty() { frame.element_id.borrow().clone() } else { frame.place.name.clone() };
    let mut described = json!({
        "id": frame.id(),
        "loaderId": frame.loader_id(),
        "name": name,
        "url": before,
        "urlFragment": fragment,
        "securityOrigin": frame.document.origin(),
    });
    if let Some(parent) = frame.place.parent {
        described["parentId"] = parent.0.to_string().into();
    }
    described
}

pub fn lifecycle_event(frame: &Frame, name: &str) -> Value {
    json!({ "frameId": frame.id(), "loaderId": frame.loader_id(), "name": name, "timestamp": timestamp() })
}

pub fn note(server: &Server, key: (BrowserId, TabId), event: Event) {
    let page = server.pages.borrow().get(&key).cloned();
    match (event, page) {
        (Event::Driving(document, Driving::Started(setup)), page) => start(server, key, page, document, setup),
        (Event::Driving(document, Driving::Left), Some(page)) => leave(server, &page, &document),
        (Event::Driving(document, what), Some(page)) => {
            let Ok(frame) = page.frame_with_document(document.id().0.into()) else { return };
            match what {
                Driving::Said(DriverNews::Result(id, result)) => {
                    frame.end_call(id, result.map(|json| json.0).map_err(Error::new))
                }
                Driving::Said(DriverNews::Event(event)) if event.name.starts_with("Worker.") => {
                    super::workers::note(server, &page, &frame, &event)
                }
                Driving::Said(DriverNews::Event(event)) if frame.is_live() => pass_on(server, &page, &frame, event),
                Driving::Moved(url) => move_within_document(server, &page, &frame, url),
                Driving::Download { url, file_name } => {
                    browser::refuse_download(server, &frame, json!({ "url": url, "suggestedFilename": file_name }))
                }
                Driving::RefusedFrame { url, option } => {
                    let text = format!(
                        "Refused to display '{url}' in a frame because it set 'X-Frame-Options' to '{option}'."
                    );
                    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1e3;
                    let entry = json!({ "source": "security", "level": "error", "text": text, "timestamp": now });
                    page.emit("Log.entryAdded", &json!({ "entry": entry }));
                }
                Driving::Stayed if frame.is_main() => keep_initial_document(server, &page, &frame),
                _ => {}
            }
        }
        (Event::Dialog(..), Some(page)) => dialogs::open(&page),
        (Event::Crashed(_), Some(page)) => {
            page.crashed_document.set(Some(page.tab.document()).filter(|it| it.has_ended()).map(|it| it.id()));
            page.frames().iter().for_each(|frame| frame.end_calls());
            page.sessions.borrow().iter().for_each(|session| session.emit("Inspector.targetCrashed", &json!({})));
        }
        (Event::FrameCrashed { .. }, Some(page)) => {
            for frame in page.frames().iter().filter(|frame| frame.document.has_ended()) {
                end(&page, frame);
                page.emit("Page.frameStoppedLoading", &json!({ "frameId": frame.id() }));
            }
        }
        _ => {}
    }
}

fn start(server: &Server, key: (BrowserId, TabId), page: Option<Rc<Page>>, document: Arc<Document>, setup: QuestionId) {
    let context = server.contexts.borrow().get(&key.0).cloned();
    // A frame's processes are read side by side, so a document can be heard of after the one that replaced it.
    let is_replaced = |page: &Rc<Page>| {
        let is_later = |it: &Rc<Frame>| it.place.frame == document.frame() && it.document.id() > document.id();
        page.frames().iter().any(is_later)
    };
    let place = document.place().filter(|place| !place.hosts_a_worker && !page.as_ref().is_some_and(is_replaced));
    let (Some(place), Some(tab), Some(context)) = (place, document.tab(), context) else {
        return document.set_up(setup, Vec::new());
    };
    let frame = Frame::new(document, place, setup);
    let Some(page) = page else {
        // Clients expect a new page to have loaded by the time that they get it.
        if *frame.url.borrow() == "about:blank" {
            frame.stages.replace(vec!["DOMContentLoaded".into(), "load".into()]);
        }
        let page = Page::new(context, tab, frame);
        server.pages.borrow_mut().insert(key, page.clone());
        targets::announce(server, &page);
        return page.start_documents();
    };
    let place = page.frames.borrow().iter().position(|old| old.place.frame == frame.place.frame);
    match place {
        Some(place) => {
            let old = std::mem::replace(&mut page.frames.borrow_mut()[place], frame.clone());
            frame.element_id.swap(&old.element_id);
            end(&page, &old);
        }
        None => {
            page.frames.borrow_mut().push(frame.clone());
            let parent = frame.place.parent.map(|parent| parent.0.to_string());
            page.emit("Page.frameAttached", &json!({ "frameId": frame.id(), "parentFrameId": parent }));
        }
    }
    if !frame.place.is_initial {
        page.emit("Page.frameStartedLoading", &json!({ "frameId": frame.id() }));
        announce_commit(server, &page, &frame);
    }
    page.start_documents();
}

fn announce_commit(server: &Server, page: &Rc<Page>, frame: &Frame) {
    page.emit("Page.lifecycleEvent", &lifecycle_event(frame, "init"));
    page.emit("Page.frameNavigated", &json!({ "frame": describe(frame), "type": "Navigation" }));
    if frame.is_main() {
        targets::announce_change(server, page);
    }
}

/// No other document is on its way, so the first `about:blank` counts as one that has loaded.
fn keep_initial_document(server: &Server, page: &Rc<Page>, frame: &Frame) {
    if frame.url.borrow().is_empty() {
        frame.url.replace(frame.place.url.clone());
        announce_commit(server, page, frame);
        reach_stage(page, frame, "DOMContentLoaded");
        reach_stage(page, frame, "load");
    }
}

fn move_within_document(server: &Server, page: &Rc<Page>, frame: &Frame, url: String) {
    let event = json!({ "frameId": frame.id(), "url": url, "navigationType": "other" });
    frame.url.replace(url);
    page.emit("Page.navigatedWithinDocument", &event);
    if frame.is_main() {
        targets::announce_change(server, page);
    }
}

fn end(page: &Page, frame: &Frame) {
    frame.end_calls();
    frame.setup.take().into_iter().for_each(|question| frame.document.set_up(question, Vec::new()));
    for world in frame.worlds.take() {
        let ids = json!({ "executionContextId": world["id"], "executionContextUniqueId": world["uniqueId"] });
        page.emit("Runtime.executionContextDestroyed", &ids);
    }
}

/// A document that another replaces ends when that one starts, so what it says until then still arrives.
fn leave(server: &Server, page: &Rc<Page>, document: &Document) {
    let frame = page.frames().into_iter().find(|frame| frame.place.frame == document.frame());
    let Some(frame) = frame else { return };
    if document.place().is_some() {
        // It may be waiting for a client, and its process must now go on.
        return frame.setup.take().into_iter().for_each(|question| frame.document.set_up(question, Vec::new()));
    }
    // Sessions are detached first, so that a client blames its failed calls on the closing and not on a navigation.
    if frame.is_main() {
        targets::remove(server, page);
        return end(page, &frame);
    }
    end(page, &frame);
    page.frames.borrow_mut().retain(|other| !Rc::ptr_eq(other, &frame));
    page.emit("Page.frameDetached", &json!({ "frameId": frame.id(), "reason": "remove" }));
}

fn pass_on(server: &Server, page: &Rc<Page>, frame: &Frame, Method { name, params }: Method) {
    let value = || serde_json::from_str::<Value>(&params.0).ok().filter(Value::is_object).unwrap_or_else(|| json!({}));
    match &*name {
        "Runtime.executionContextCreated" => add_world(page, frame, value()["context"].take()),
        "Page.initialDocumentStays" => keep_initial_document(server, page, frame),
        "Page.frameRequestedNavigation" if !page.tab.is_navigating_for_user() => {
            let mut params = value();
            (params["reason"], params["disposition"]) = ("other".into(), "currentTab".into());
            page.emit(&name, &params);
        }
        "Page.frameElement" => _ = frame.element_id.replace(value()["id"].as_str().unwrap_or_default().into()),
        "Clipboard.written" => super::clipboard::share(server, page, frame, &value()["entries"]),
        "Page.windowOpen" => page.emit(&name, &value()),
        "Page.downloadWillBegin" => browser::refuse_download(server, frame, value()),
        "Page.frameStoppedLoading" => page.emit(&name, &json!({ "frameId": frame.id() })),
        "Page.lifecycleEvent" if frame.url.borrow().is_empty() => {}
        "Page.lifecycleEvent" => reach_stage(page, frame, value()["name"].as_str().unwrap_or_default()),
        "Runtime.bindingCalled" => super::runtime::pass_on_binding_call(page, &params.0),
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => {
            serde_json::from_str::<&RawValue>(&params.0).into_iter().for_each(|params| page.emit(&name, params))
        }
        "Page.fileChooserOpened" => {
            let mut params = value();
            params["frameId"] = frame.id().into();
            page.emit(&name, &params);
        }
        _ => {}
    }
}

fn add_world(page: &Page, frame: &Frame, world: Value) {
    let is_its_own = world["id"].as_u64().map(|id| id / WORLDS_IN_A_DOCUMENT) == Some(frame.document.id().0.into());
    let is_new = frame.worlds.borrow().iter().all(|known| known["id"] != world["id"]);
    if is_its_own && is_new && world["auxData"]["frameId"] == frame.id() {
        page.emit("Runtime.executionContextCreated", &json!({ "context": world }));
        frame.worlds.borrow_mut().push(world);
    }
}

fn reach_stage(page: &Page, frame: &Frame, name: &str) {
    let fired = match name {
        "init" => None,
        _ if frame.stages.borrow().iter().any(|earlier| earlier == name) => return,
        "DOMContentLoaded" => Some("Page.domContentEventFired"),
        "load" => Some("Page.loadEventFired"),
        _ => return,
    };
    frame.stages.borrow_mut().retain(|_| name != "init");
    frame.stages.borrow_mut().push(name.into());
    fired.filter(|_| frame.is_main()).into_iter().for_each(|it| page.emit(it, &json!({ "timestamp": timestamp() })));
    page.emit("Page.lifecycleEvent", &lifecycle_event(frame, name));
    if name == "load" {
        page.emit("Page.frameStoppedLoading", &json!({ "frameId": frame.id() }));
    }
}
