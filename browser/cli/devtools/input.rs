//! <https://chromedevtools.github.io/devtools-protocol/tot/Input/>
//!
//! Each input goes to the main frame's document, which either takes it or names the child frame that it is for. What
//! no one document can know is kept here: where the pointer was, and the drag that is under way.

use super::call::{Call, Error, Reply, done};
use super::page::{Frame, Page};
use super::uploads;
use serde_json::{Value, json};
use std::cell::Cell;
use std::rc::Rc;
use tokio::sync::Mutex;

const MOUSE: &str = "Input.dispatchMouseEvent";
const KEY: &str = "Input.dispatchKeyEvent";
const DRAG: &str = "Input.dispatchDragEvent";

#[derive(Default)]
pub struct Devices {
    /// Clients send a click's three parts without waiting. This lock is fair, so they keep their order.
    pointer: Mutex<Pointer>,
    intercepts_drags: Cell<bool>,
}

#[derive(Default)]
struct Pointer {
    /// The main frame, and each frame down to the one that it is over.
    path: Vec<Rc<Frame>>,
    /// The document in which a drag began.
    drag_source: Option<Rc<Frame>>,
    /// What the mouse drags, unless the client has taken that drag over.
    dragged: Option<Value>,
}

/// Gives the frames that the input went through, and the last one's answer.
async fn deliver(page: &Page, method: &str, mut params: Value) -> Reply<(Vec<Rc<Frame>>, Value)> {
    let (mut path, mut frame) = (Vec::new(), page.main());
    loop {
        path.push(frame.clone());
        let mut answer = match page.call(&frame, method, &params).await {
            Ok(answer) if answer.is_object() => answer,
            Err(error) if frame.is_live() => return Err(error),
            // The input itself may have made the document leave.
            _ => json!({}),
        };
        // A document may choose only one of its own frames, and a place in it.
        let child = answer["into"].as_str().and_then(|id| page.frame(id).ok());
        let Some(child) = child.filter(|child| child.place.parent == Some(frame.place.frame)) else {
            return Ok((path, answer));
        };
        for name in ["x", "y", "touchPoints"] {
            if !params[name].is_null() {
                params[name] = answer[name].take();
            }
        }
        frame = child;
    }
}

impl Pointer {
    async fn point(&mut self, page: &Page, method: &str, params: Value) -> Reply {
        let (path, answer) = deliver(page, method, params).await?;
        for left in std::mem::replace(&mut self.path, path).iter().rev() {
            if !self.path.iter().any(|frame| Rc::ptr_eq(frame, left)) {
                // The frame that was left may be busy, and must not hold up input to the others.
                drop(page.call_raw(left, "Input.leave", "{}"));
            }
        }
        Ok(answer)
    }

    async fn drag(&mut self, page: &Page, params: Value) -> Reply<()> {
        let is_last = params["type"] == "drop" || params["type"] == "dragCancel";
        let answer = self.point(page, DRAG, params).await?;
        if let Some(source) = self.drag_source.take_if(|_| is_last) {
            self.dragged = None;
            page.call(&source, "Input.endDrag", &json!({ "dropEffect": answer["dropEffect"] })).await.ok();
        }
        Ok(())
    }

    async fn use_mouse(&mut self, page: &Page, mut params: Value) -> Reply<()> {
        if let Some(data) = self.dragged.clone() {
            params["type"] = if params["type"] == "mouseReleased" { "drop" } else { "dragOver" }.into();
            params["data"] = data;
            return self.drag(page, params).await;
        }
        let answer = self.point(page, MOUSE, params.clone()).await?;
        let Some(drag) = answer.get("drag") else { return Ok(()) };
        // A client sends this back. With a `files` member, a document could have any file read for it.
        let data = json!({ "items": drag["items"], "dragOperationsMask": drag["dragOperationsMask"] });
        self.drag_source = self.path.last().cloned();
        if page.devices.intercepts_drags.get() {
            let event = json!({ "data": data });
            page.sessions.borrow().iter().for_each(|session| session.emit("Input.dragIntercepted", &event));
            return Ok(());
        }
        self.dragged = Some(data.clone());
        (params["type"], params["data"]) = ("dragEnter".into(), data);
        self.drag(page, params).await
    }

    async fn use_key(&mut self, page: &Page, params: Value) -> Reply<()> {
        if let Some(data) = self.dragged.clone().filter(|_| params["key"] == "Escape") {
            return self.drag(page, json!({ "type": "dragCancel", "x": 0, "y": 0, "data": data })).await;
        }
        deliver(page, KEY, params).await.map(drop)
    }
}

pub async fn handle(page: &Page, call: &Call) -> Reply {
    let mut params: Value = call.params()?;
    if !params.is_object() {
        return Err(Error::invalid("an object is expected"));
    }
    if call.method == "Input.setInterceptDrags" {
        page.devices.intercepts_drags.set(params["enabled"] == true);
        return done();
    }
    let mut pointer = page.devices.pointer.lock().await;
    match &*call.method {
        MOUSE => pointer.use_mouse(page, params).await?,
        KEY => pointer.use_key(page, params).await?,
        DRAG => {
            if let Some(files) = params.pointer_mut("/data/files") {
                *files = uploads::read(files.take()).await?;
            }
            pointer.drag(page, params).await?
        }
        "Input.insertText" | "Input.dispatchTouchEvent" => drop(deliver(page, &call.method, params).await?),
        _ => return call.unknown(),
    }
    done()
}
