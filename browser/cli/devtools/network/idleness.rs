//! The lifecycle events `networkAlmostIdle` and `networkIdle`, for which Puppeteer waits.

use super::super::frames;
use super::super::page::{Frame, Page};
use super::super::server::Server;
use serde_json::Value;
use std::rc::Rc;
use std::time::Duration;
use tabscope_browser::{Driving, Event};
use tabscope_protocol::driver::DriverNews;
use tabscope_protocol::{BrowserId, TabId};
use tokio::task::spawn_local;
use tokio::time::timeout;

const PARSED: &str = "DOMContentLoaded";
const QUIET_TIME: Duration = Duration::from_millis(500);
/// With the most requests that a document may have open all that time.
const STAGES: [(&str, usize); 2] = [("networkAlmostIdle", 2), ("networkIdle", 0)];

/// Begins to count when a document says that it has been parsed.
pub fn note(server: &Rc<Server>, key: (BrowserId, TabId), event: &Event) {
    if let Event::Driving(document, Driving::Said(DriverNews::Event(said))) = event
        && said.name == "Page.lifecycleEvent"
        && serde_json::from_str::<Value>(&said.params.0).is_ok_and(|params| params["name"] == PARSED)
        && let Some(page) = server.pages.borrow().get(&key)
        && let Ok(frame) = page.frame_with_document(document.id().0.into())
        && !frame.stages.borrow().iter().any(|stage| stage == PARSED)
    {
        follow(server, page, &frame);
    }
}

fn follow(server: &Rc<Server>, page: &Rc<Page>, frame: &Rc<Frame>) {
    for (name, most) in STAGES {
        let (server, page, frame) = (server.clone(), page.clone(), frame.clone());
        spawn_local(async move {
            let has_had = |name: &str| frame.stages.borrow().iter().any(|stage| stage == name);
            // `document.open()` takes the stages back.
            let is_due = || frame.is_live() && has_had(PARSED) && !has_had(name);
            let is_quiet = || server.traffic.open_requests_of(frame.document.id()) <= most;
            while is_due() {
                server.until(|| (is_quiet() || !is_due()).then_some(())).await;
                let disturbance = server.until(|| (!is_quiet() || !is_due()).then_some(()));
                if timeout(QUIET_TIME, disturbance).await.is_err() && is_due() {
                    frame.stages.borrow_mut().push(name.into());
                    page.emit("Page.lifecycleEvent", &frames::lifecycle_event(&frame, name));
                }
            }
        });
    }
}
