//! `Browser.grantPermissions` and `Browser.resetPermissions`. They hold for a whole context.

use super::call::{Call, Error, Reply, done};
use super::server::Server;
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;
use std::collections::BTreeMap;
use tabscope_protocol::Private;
use tabscope_protocol::driver::Method;

const METHOD: &str = "Emulation.setPermissions";

/// By origin, with "*" for all.
#[derive(Default)]
pub struct Permissions(RefCell<BTreeMap<String, Vec<String>>>);

impl Permissions {
    fn to_json(&self) -> String {
        json!(*self.0.borrow()).to_string()
    }

    /// What a new page starts with, by their keys.
    pub fn standing_calls(&self) -> Vec<(String, Method)> {
        let call = || (METHOD.into(), Method { name: METHOD.into(), params: Private(self.to_json()) });
        if self.0.borrow().is_empty() { Vec::new() } else { vec![call()] }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    browser_context_id: Option<String>,
    origin: Option<String>,
    #[serde(default)]
    permissions: Vec<String>,
}

pub async fn handle(server: &Server, call: &Call) -> Reply {
    let params: Params = call.params()?;
    let context = server.context(params.browser_context_id.as_deref())?;
    if call.method == "Browser.grantPermissions" {
        let url = params.origin.as_deref().map(url::Url::parse).transpose().map_err(Error::invalid)?;
        let origin = url.map_or_else(|| "*".into(), |url| url.origin().ascii_serialization());
        context.permissions.0.borrow_mut().insert(origin, params.permissions);
    } else if context.permissions.0.take().is_empty() {
        return done();
    }
    for page in server.pages().iter().filter(|page| page.context.id == context.id) {
        page.stand(METHOD, METHOD, &context.permissions.to_json()).await?;
    }
    done()
}
