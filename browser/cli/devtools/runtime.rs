//! <https://chromedevtools.github.io/devtools-protocol/tot/Runtime/>

use super::call::{Call, Error, Reply};
use super::page::Page;
use super::session::Session;
use serde_json::value::RawValue;
use serde_json::{Value, json};

fn raw(json: String) -> Reply<Box<RawValue>> {
    RawValue::from_string(json).map_err(|why| Error::new(why.to_string()))
}

pub async fn handle(page: &Page, session: &Session, call: &Call) -> Reply<Box<RawValue>> {
    let binding = || call.params::<Value>().map(|it| format!("binding {}", it["name"]));
    match &*call.method {
        "Runtime.enable" => {
            session.set_enabled("Runtime", true);
            for world in page.frames().iter().flat_map(|frame| frame.worlds.borrow().clone()) {
                session.emit("Runtime.executionContextCreated", &json!({ "context": world }));
            }
            page.stand(&call.method, &call.method, "{}").await?;
        }
        "Log.enable" => session.set_enabled("Log", true),
        "Runtime.disable" | "Log.disable" => session.set_enabled(call.domain(), false),
        "Runtime.addBinding" => {
            let key = format!("{} {}", binding()?, call.params::<Value>()?["executionContextName"]);
            page.stand(&key, &call.method, call.raw_params()).await?;
        }
        "Runtime.removeBinding" => {
            page.stand(&format!("{} null", binding()?), &call.method, call.raw_params()).await?;
        }
        _ => return raw(page.call_raw(&*page.frame_for(call)?, &call.method, call.raw_params()).await?),
    }
    raw("{}".into())
}
