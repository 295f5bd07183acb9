//! <https://chromedevtools.github.io/devtools-protocol/tot/Browser/>

use super::call::{Call, Reply, done};
use super::page::Frame;
use super::server::{Inbound, Server};
use super::session::Session;
use serde_json::{Value, json};
use tabscope_protocol::Id;

pub fn version() -> Value {
    json!({
        "protocolVersion": "1.3",
        // Clients take what follows the slash as Chromium's version, and choose by it which events to wait for.
        "product": concat!("tabscope ", env!("CARGO_PKG_VERSION"), " with the protocol of Chromium/156.0.0.0"),
        "revision": "",
        // Playwright looks for "Headless", and otherwise expects windows.
        "userAgent": concat!("Mozilla/5.0 (X11; Linux) HeadlessTabscope/", env!("CARGO_PKG_VERSION")),
        "jsVersion": "",
    })
}

/// No files are saved for pages. A client that waits for a download is told that it was canceled.
pub fn refuse_download(server: &Server, frame: &Frame, mut download: Value) {
    let guid = format!("download-{}", Id::next().0);
    let end = json!({ "guid": guid, "totalBytes": 0, "receivedBytes": 0, "state": "canceled" });
    (download["guid"], download["frameId"]) = (guid.into(), frame.id().into());
    for session in server.sessions().iter().filter(|session| session.has_enabled("Browser")) {
        session.emit("Browser.downloadWillBegin", &download);
        session.emit("Browser.downloadProgress", &end);
    }
}

pub async fn handle(server: &Server, session: &Session, call: &Call) -> Reply {
    match &*call.method {
        "Browser.getVersion" => Ok(version()),
        "Browser.close" => {
            server.inbox.send(Inbound::Quit).ok();
            done()
        }
        // Playwright needs this to succeed for each context. Whatever it says, downloads are canceled.
        "Browser.setDownloadBehavior" => {
            if call.params::<Value>()?["eventsEnabled"] == true {
                session.set_enabled("Browser", true);
            }
            done()
        }
        _ => call.unknown(),
    }
}
