//! <https://chromedevtools.github.io/devtools-protocol/tot/Network/>

use super::call::{Call, Reply, done};
use super::session::Session;

pub fn handle(session: &Session, call: &Call) -> Reply {
    match &*call.method {
        "Network.enable" | "Network.disable" => session.set_enabled("Network", call.method == "Network.enable"),
        // There is no cache.
        "Network.setCacheDisabled" => {}
        "Network.emulateNetworkConditions" => return call.only_with("offline", false.into()),
        _ => return call.unknown(),
    }
    done()
}
