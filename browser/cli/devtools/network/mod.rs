//! <https://chromedevtools.github.io/devtools-protocol/tot/Network/>. No document takes part: every request passes
//! through this process, whose network reports it to [`traffic`].

mod bodies;
pub mod conditions;
pub mod idleness;
pub mod request;
pub mod traffic;

pub use bodies::Bodies;

use super::call::{Call, Error, Reply, done};
use super::server::Server;
use super::session::Session;
use super::storage;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    request_id: String,
    headers: BTreeMap<String, String>,
    offline: bool,
    latency: f64,
    download_throughput: f64,
    upload_throughput: f64,
    ignore: bool,
}

/// Also the Security domain, which has one method.
pub async fn handle(server: &Server, session: &Session, call: &Call) -> Reply {
    let params: Params = call.params()?;
    match (&*call.method, session.page()) {
        ("Security.setIgnoreCertificateErrors", _) => {
            session.conditions.borrow_mut().ignores_certificates = params.ignore
        }
        (_, None) => return call.unknown(),
        ("Network.enable" | "Network.disable", _) => session.set_enabled("Network", call.method == "Network.enable"),
        // There is no cache, and no service worker.
        ("Network.setCacheDisabled" | "Network.clearBrowserCache" | "Network.setBypassServiceWorker", _) => {}
        ("Network.getResponseBody", Some(page)) => return page.bodies.response(&params.request_id),
        ("Network.getRequestPostData", Some(page)) => return page.bodies.post_data(&params.request_id),
        ("Network.setExtraHTTPHeaders", _) => {
            session.conditions.borrow_mut().extra_headers = request::parse_headers(params.headers)?
        }
        ("Network.setUserAgentOverride", Some(page)) => {
            let method = "Emulation.setUserAgentOverride";
            return page.stand(method, method, call.raw_params()).await;
        }
        ("Network.emulateNetworkConditions", Some(page)) => {
            if params.download_throughput > 0.0 || params.upload_throughput > 0.0 {
                return Err(Error::new("A limit on throughput is not supported"));
            }
            let latency = Duration::try_from_secs_f64(params.latency / 1000.0).unwrap_or_default();
            session.conditions.borrow_mut().latency = latency;
            let was_offline = std::mem::replace(&mut session.conditions.borrow_mut().is_offline, params.offline);
            if was_offline != params.offline {
                return page.stand(&call.method, &call.method, call.raw_params()).await;
            }
        }
        _ => return storage::handle(server, session, call),
    }
    done()
}
