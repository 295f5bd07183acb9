//! Responses that need no other process: `data:` and `blob:` URLs.

use crate::engine::{Binary, Natives, Text};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use tabscope_protocol::net::{Head, Request};
use url::Position;

static BLOBS: Mutex<BTreeMap<String, (String, Vec<u8>)>> = Mutex::new(BTreeMap::new());

pub(super) fn respond(request: &Request) -> Option<Result<(Head, Vec<u8>), String>> {
    let address = &request.url[..Position::AfterQuery];
    let found = match request.url.scheme() {
        "data" => data_url::DataUrl::process(address)
            .ok()
            .and_then(|data| Some((data.mime_type().to_string(), data.decode_to_vec().ok()?.0)))
            .ok_or("the data: URL is malformed"),
        "blob" if request.method != "GET" => Err("a blob: URL can only be fetched with GET"),
        "blob" => BLOBS.lock().get(address).cloned().ok_or("the blob: URL is unknown or was revoked"),
        _ => return None,
    };
    Some(found.map_err(String::from).map(|(content_type, bytes)| {
        let mut head = Head::local(request.url.clone(), content_type);
        if request.url.scheme() == "blob" {
            head.headers.push(("content-length".into(), bytes.len().to_string()));
        }
        (head, bytes)
    }))
}

pub(super) fn install(natives: &Natives) {
    natives
        .add("registerBlobUrl", |Text(url), Binary(bytes), Text(kind)| drop(BLOBS.lock().insert(url, (kind, bytes))));
    natives.add("revokeBlobUrl", |Text(url)| drop(BLOBS.lock().remove(&url)));
}
