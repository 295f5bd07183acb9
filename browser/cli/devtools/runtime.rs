//! <https://chromedevtools.github.io/devtools-protocol/tot/Runtime/>

use super::call::{Call, Error, Reply};
use super::page::Page;
use super::session::Session;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

fn raw(json: String) -> Reply<Box<RawValue>> {
    RawValue::from_string(json).map_err(|why| Error::new(why.to_string()))
}

/// What a session enables by adding the binding that these parameters name.
fn binding_in(params: &str) -> Reply<String> {
    #[derive(Deserialize)]
    struct Binding {
        name: String,
    }
    serde_json::from_str::<Binding>(params).map(|it| format!("binding {}", it.name)).map_err(Error::invalid)
}

/// A call of a binding goes only to the sessions that added it. Another client could not read it.
pub fn pass_on_binding_call(page: &Page, params: &str) {
    let (Ok(binding), Ok(params)) = (binding_in(params), serde_json::from_str::<&RawValue>(params)) else { return };
    let sessions = page.sessions.borrow();
    sessions.iter().filter(|it| it.has_enabled(&binding)).for_each(|it| it.emit("Runtime.bindingCalled", params));
}

pub async fn handle(page: &Page, session: &Session, call: &Call) -> Reply<Box<RawValue>> {
    let binding = || binding_in(call.raw_params());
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
            session.set_enabled(&binding()?, true);
            let key = format!("{} {}", binding()?, call.params::<Value>()?["executionContextName"]);
            page.stand(&key, &call.method, call.raw_params()).await?;
        }
        "Runtime.removeBinding" => {
            let binding = binding()?;
            session.set_enabled(&binding, false);
            let is_still_wanted = page.sessions.borrow().iter().any(|other| other.has_enabled(&binding));
            if !is_still_wanted {
                page.stand(&format!("{binding} null"), &call.method, call.raw_params()).await?;
            }
        }
        _ => return raw(page.call_raw(&*page.frame_for(call)?, &call.method, call.raw_params()).await?),
    }
    raw("{}".into())
}
