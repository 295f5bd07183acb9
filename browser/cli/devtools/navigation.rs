//! <https://chromedevtools.github.io/devtools-protocol/tot/Page/>

use super::call::{Call, Error, Reply, done, off_thread};
use super::page::{Frame, Page};
use super::server::Server;
use super::session::Session;
use super::{dialogs, frames, targets};
use serde_json::{Value, json};
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::{Document, Move, Result, Target};
use tabscope_network::error_name;
use tabscope_protocol::{DocumentId, Id};
use tokio::time::timeout;
use url::{Position, Url};

/// As in Chromium, a page that is busy for this long is left without being asked.
const BEFORE_UNLOAD_TIMEOUT: Duration = Duration::from_secs(1);
const ABORTED: &str = "net::ERR_ABORTED";

fn frame_tree(page: &Page, frame: &Frame) -> Value {
    let children: Vec<_> = page.children_of(frame).iter().map(|child| frame_tree(page, child)).collect();
    json!({ "frame": frames::describe(frame), "childFrames": children })
}

/// Fires `beforeunload` in the frame and in those below it. False if the client has chosen to stay.
async fn may_leave(page: &Page, frame: &Rc<Frame>) -> bool {
    dialogs::dismiss(page);
    let mut waiting = vec![frame.clone()];
    while let Some(frame) = waiting.pop() {
        waiting.extend(page.children_of(&frame));
        if frame.setup.get().is_some() {
            continue;
        }
        let none = json!({});
        let mut asked = pin!(page.call(&frame, "Page.fireBeforeUnload", &none));
        let answer = match timeout(BEFORE_UNLOAD_TIMEOUT, &mut asked).await {
            Ok(answer) => answer,
            Err(_) if frame.document.dialog().is_some() => asked.await,
            Err(_) => return true,
        };
        if answer.is_ok_and(|answer| answer["mayLeave"] == false) {
            return false;
        }
    }
    true
}

async fn go(server: &Server, page: &Page, frame: &Frame, to: Move) -> Result<Arc<Document>> {
    let outcome = off_thread(page.context.browser.begin_navigation(page.tab.id, frame.place.frame, to)?).await;
    if outcome.is_err() {
        // Drivers expect to hear of the request's failure first.
        server.catch_up().await;
    }
    outcome
}

fn is_to_a_fragment(frame: &Frame, url: &Url) -> bool {
    url.fragment().is_some() && frame.url.borrow().split('#').next() == Some(&url[..Position::AfterQuery])
}

async fn crash(page: &Page) -> Reply {
    let tab = page.tab.clone();
    off_thread(move || tab.crash()).await?;
    done()
}

async fn navigate(server: &Server, page: &Page, frame: &Rc<Frame>, params: &Value) -> Reply {
    let url = params["url"].as_str().and_then(|url| Url::parse(url).ok());
    let url = url.ok_or_else(|| Error::new("Cannot navigate to invalid URL"))?;
    let failure = |text: &str| Ok(json!({ "frameId": frame.id(), "errorText": text }));
    if is_to_a_fragment(frame, &url) && frame.is_live() && !frame.document.has_ended() {
        page.tab.stop_navigation(frame.place.frame);
        page.call(frame, "Page.navigateToFragment", &json!({ "url": url.as_str() })).await?;
        return Ok(json!({ "frameId": frame.id() }));
    } else if matches!(url.as_str(), "chrome://crash" | "chrome://kill") {
        crash(page).await?;
        return failure(ABORTED);
    } else if !may_leave(page, frame).await {
        return failure(ABORTED);
    }
    let referrer = params["referrer"].as_str().filter(|text| !text.is_empty()).map(String::from);
    let target = Target::Page(tabscope_browser::Page { referrer, ..tabscope_browser::Page::at(url) });
    // A failure names its loader too: that is how Playwright follows a redirect that it replays from a HAR file.
    let document = DocumentId::next();
    let mut result = json!({ "frameId": frame.id(), "loaderId": document.0.to_string() });
    match go(server, page, frame, Move::Visit(target, document)).await {
        Ok(shown) => result["loaderId"] = shown.id().0.to_string().into(),
        Err(why) if why.key() == "devtools.download" => {
            (result["errorText"], result["isDownload"]) = (ABORTED.into(), true.into())
        }
        Err(why) => result["errorText"] = error_name(&why).into(),
    }
    Ok(result)
}

async fn reload(server: &Server, page: &Page) -> Reply {
    if !may_leave(page, &page.main()).await {
        return done();
    }
    match go(server, page, &page.main(), Move::Traverse(0)).await {
        Err(why) if error_name(&why) != ABORTED => Err(Error::new(error_name(&why))),
        _ => done(),
    }
}

/// An entry's id is its place in the list.
fn history(page: &Page) -> Value {
    let history = page.tab.history();
    let describe = |(id, url): (usize, &String)| {
        let title = if id == history.current { page.main().document.title() } else { String::new() };
        json!({ "id": id, "url": url, "userTypedURL": url, "title": title, "transitionType": "link" })
    };
    let entries: Vec<_> = history.addresses.iter().enumerate().map(describe).collect();
    json!({ "currentIndex": history.current, "entries": entries })
}

async fn traverse(page: &Page, entry: Option<u64>) -> Reply {
    let history = page.tab.history();
    let entry = entry.map(|id| id as usize).filter(|id| *id < history.addresses.len());
    let entry = entry.ok_or_else(|| Error::new("No entry with passed id"))?;
    if history.of_this_document.contains(&entry) || may_leave(page, &page.main()).await {
        page.context.browser.traverse_for_user(&page.tab, entry as i32 - history.current as i32);
    }
    done()
}

async fn enable(page: &Page, session: &Session) {
    let main = page.main();
    if !session.has_enabled("Page") {
        session.set_enabled("Page", true);
        dialogs::describe(page).iter().for_each(|dialog| session.emit("Page.javascriptDialogOpening", dialog));
    } else if main.setup.get().is_none() {
        // Playwright calls it again after each action, to learn of any navigation that the action has asked for.
        page.call(&main, "Page.runPlannedNavigations", &json!({})).await.ok();
    }
}

pub async fn handle(server: &Server, page: &Rc<Page>, session: &Session, call: &Call) -> Reply {
    let params: Value = call.params()?;
    match &*call.method {
        "Page.enable" => enable(page, session).await,
        "Page.disable" => session.set_enabled("Page", false),
        "Page.getFrameTree" => return Ok(json!({ "frameTree": frame_tree(page, &page.main()) })),
        "Page.setLifecycleEventsEnabled" => {
            for frame in page.frames() {
                let event = |name: &String| frames::lifecycle_event(&frame, name);
                frame.stages.borrow().iter().for_each(|name| session.emit("Page.lifecycleEvent", &event(name)));
            }
        }
        "Page.navigate" => return navigate(server, page, &page.frame_for(call)?, &params).await,
        "Page.reload" => return reload(server, page).await,
        "Page.getNavigationHistory" => return Ok(history(page)),
        "Page.navigateToHistoryEntry" => return traverse(page, params["entryId"].as_u64()).await,
        "Page.stopLoading" => {
            page.tab.stop_navigation(page.tab.main_frame());
            return page.forward(call).await;
        }
        "Page.createIsolatedWorld" | "Page.setDocumentContent" => return page.forward(call).await,
        "Page.addScriptToEvaluateOnNewDocument" => {
            let identifier = Id::next().0.to_string();
            page.stand(&format!("script {identifier}"), &call.method, call.raw_params()).await?;
            return Ok(json!({ "identifier": identifier }));
        }
        "Page.removeScriptToEvaluateOnNewDocument" => {
            page.withdraw(&format!("script {}", params["identifier"].as_str().unwrap_or_default()))
        }
        "Page.close" => {
            // Clients await this answer before they handle the dialog of `beforeunload`.
            let page = page.clone();
            tokio::task::spawn_local(async move {
                if may_leave(&page, &page.main()).await {
                    targets::close(&page).await
                }
            });
        }
        "Page.crash" => return crash(page).await,
        "Page.handleJavaScriptDialog" => {
            let text = params["promptText"].as_str().unwrap_or_default();
            return dialogs::answer(page, (params["accept"] == true).then(|| text.into()));
        }
        // No page has a content security policy to bypass.
        "Page.setBypassCSP" => {}
        // Every page is visible and has the focus.
        "Page.bringToFront" => {}
        "Page.setInterceptFileChooserDialog" => {
            return page.stand(&call.method, &call.method, call.raw_params()).await;
        }
        _ => return call.unknown(),
    }
    done()
}
