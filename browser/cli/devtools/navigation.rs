//! <https://chromedevtools.github.io/devtools-protocol/tot/Page/>

use super::call::{Call, Error, Reply, done, off_thread};
use super::page::{Frame, Page};
use super::server::Server;
use super::session::Session;
use super::{frames, targets};
use serde_json::{Value, json};
use std::sync::Arc;
use tabscope_browser::{Document, Move, Result, Target};
use tabscope_protocol::Id;

fn frame_tree(page: &Page, frame: &Frame) -> Value {
    let children = page.frames().into_iter().filter(|child| child.place.parent == Some(frame.place.frame));
    let children: Vec<_> = children.map(|child| frame_tree(page, &child)).collect();
    json!({ "frame": frames::describe(frame), "childFrames": children })
}

async fn go(page: &Page, frame: &Frame, to: Move) -> Result<Arc<Document>> {
    let (browser, tab, frame) = (page.context.browser.clone(), page.tab.id, frame.place.frame);
    off_thread(move || browser.navigate_frame(tab, frame, to)).await
}

async fn navigate(page: &Page, frame: &Frame, url: &str) -> Reply {
    let url = url.parse().map_err(|_| Error::new("Cannot navigate to invalid URL"))?;
    Ok(match go(page, frame, Move::Go(Target::Page(tabscope_browser::Page::at(url)))).await {
        Ok(document) => json!({ "frameId": frame.id(), "loaderId": document.id().0.to_string() }),
        Err(why) => json!({ "frameId": frame.id(), "errorText": why.to_string() }),
    })
}

pub async fn handle(_: &Server, page: &Page, session: &Session, call: &Call) -> Reply {
    let mut params: Value = call.params()?;
    match &*call.method {
        "Page.getFrameTree" => return Ok(json!({ "frameTree": frame_tree(page, &page.main()) })),
        "Page.navigate" => {
            return navigate(page, &*page.frame_for(call)?, params["url"].as_str().unwrap_or_default()).await;
        }
        "Page.createIsolatedWorld" => return page.forward(call).await,
        "Page.addScriptToEvaluateOnNewDocument" => {
            let identifier = Id::next().0.to_string();
            page.stand(&format!("script {identifier}"), &call.method, call.raw_params()).await?;
            return Ok(json!({ "identifier": identifier }));
        }
        "Page.removeScriptToEvaluateOnNewDocument" => {
            page.withdraw(&format!("script {}", params["identifier"].as_str().unwrap_or_default()))
        }
        "Page.enable" | "Page.disable" => session.set_enabled("Page", call.method == "Page.enable"),
        "Page.setLifecycleEventsEnabled" => {
            for frame in page.frames() {
                let event = |name: &String| frames::lifecycle_event(&frame, name);
                frame.stages.borrow().iter().for_each(|name| session.emit("Page.lifecycleEvent", &event(name)));
            }
        }
        "Page.reload" => _ = go(page, &page.main(), Move::Traverse(0)).await?,
        "Page.close" => targets::close(page).await,
        "Page.handleJavaScriptDialog" => {
            let text = params["promptText"].take().as_str().unwrap_or_default().to_owned();
            let answer = (params["accept"] == true).then_some(text);
            page.tab.answer_dialog(answer).map_err(|_| Error::new("No dialog is showing"))?;
            page.emit("Page.javascriptDialogClosed", &json!({ "result": params["accept"] }));
        }
        // No page has a content security policy to bypass.
        "Page.setBypassCSP" => {}
        "Page.setInterceptFileChooserDialog" | "Page.setFontFamilies" => {
            return page.stand(&call.method, &call.method, call.raw_params()).await;
        }
        _ => return call.unknown(),
    }
    done()
}
