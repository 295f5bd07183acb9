//! A context's clipboard. What one of its documents copies is given to all of them.

use super::page::{Frame, Page};
use super::server::Server;
use serde_json::{Value, json};
use std::cell::RefCell;
use tabscope_protocol::Private;
use tabscope_protocol::driver::Method;

const METHOD: &str = "Clipboard.update";
/// More than this stays in the document that copied it.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Clipboard(RefCell<Option<String>>);

impl Clipboard {
    /// What a new page starts with, and its key.
    pub fn standing_call(&self) -> Option<(String, Method)> {
        let params = Private(self.0.borrow().clone()?);
        Some((METHOD.into(), Method { name: METHOD.into(), params }))
    }
}

pub fn share(server: &Server, page: &Page, writer: &Frame, entries: &Value) {
    let describe = |entries: &Value| json!({ "entries": entries, "writer": writer.document.id().0 }).to_string();
    let params = Some(describe(entries)).filter(|it| it.len() <= MOST_BYTES).unwrap_or_else(|| describe(&json!([])));
    page.context.clipboard.0.replace(Some(params.clone()));
    for other in server.pages().into_iter().filter(|other| other.context.id == page.context.id) {
        let params = params.clone();
        tokio::task::spawn_local(async move { other.stand(METHOD, METHOD, &params).await.ok() });
    }
}
