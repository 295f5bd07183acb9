//! <https://chromedevtools.github.io/devtools-protocol/tot/Browser/>

use super::call::{Call, Reply, done};
use super::server::{Inbound, Server};
use super::session::Session;
use serde_json::{Value, json};

pub fn version() -> Value {
    json!({
        "protocolVersion": "1.3",
        "product": concat!("tabscope/", env!("CARGO_PKG_VERSION")),
        "revision": "",
        // Playwright looks for "Headless", and otherwise expects windows.
        "userAgent": concat!("Mozilla/5.0 (X11; Linux) HeadlessTabscope/", env!("CARGO_PKG_VERSION")),
        "jsVersion": "",
    })
}

pub async fn handle(server: &Server, _: &Session, call: &Call) -> Reply {
    match &*call.method {
        "Browser.getVersion" => Ok(version()),
        "Browser.close" => {
            server.inbox.send(Inbound::Quit).ok();
            done()
        }
        // It says what to do with a download, and no page starts one.
        "Browser.setDownloadBehavior" => done(),
        _ => call.unknown(),
    }
}
