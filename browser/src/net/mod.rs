//! The network, and files. Only the browser process has sockets, so every rule about who may read
//! what is kept here, out of any page's reach.

mod about;
mod client;
mod cookies;
mod cors;
mod fetch;
mod files;
mod replay;
mod socket;
mod transfers;

pub use client::Client;
pub use cookies::CookieJar;
pub use replay::{Recording, Replayer, may_change_server};
pub use socket::open_socket;
pub use transfers::{Transfers, start_request};

use crate::tabs::Browser;
use crate::target::Page;
use std::sync::{Arc, LazyLock};
use tabscope_protocol::Bytes;
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Request};
use tokio::runtime::{Builder, Handle};
use url::Url;

/// One thread serves all sockets.
pub fn runtime() -> Result<&'static Handle, String> {
    static RUNTIME: LazyLock<std::io::Result<Handle>> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        std::thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(handle)
    });
    RUNTIME.as_ref().map_err(|error| format!("the network thread cannot start: {}", crate::output::describe(error)))
}

/// A file's URL as its path, which is what the user typed.
pub fn display(url: &Url) -> String {
    url.to_file_path()
        .ok()
        .filter(|_| url.scheme() == "file")
        .map_or_else(|| url.to_string(), |path| path.display().to_string())
}

/// Blocks until the document is whole. `from` is the page that led there, if the user did not.
pub fn load_document(
    browser: &Arc<Browser>,
    page: &Page,
    post: Option<(String, Bytes)>,
    from: Option<&Client>,
) -> Result<(Head, Vec<u8>), String> {
    let url = &page.url;
    if let Some(body) = &page.body {
        return Ok((Head::local(url.clone(), files::content_type(url)), body.clone()));
    }
    match url.scheme() {
        "about" => about::page(url),
        "data" if from.is_none() => {
            let data = data_url::DataUrl::process(url.as_str()).map_err(|error| error.to_string())?;
            Ok((
                Head::local(url.clone(), data.mime_type().to_string()),
                data.decode_to_vec().map_err(|error| error.to_string())?.0,
            ))
        }
        "file" if from.is_none_or(Client::is_local) => files::read_document(url),
        "file" => Err("a web page may not load files".into()),
        "http" | "https" => load_from_server(browser, url, post, from),
        scheme => Err(format!("a page may not navigate to a {scheme}: URL")),
    }
}

fn load_from_server(
    browser: &Arc<Browser>,
    url: &Url,
    post: Option<(String, Bytes)>,
    from: Option<&Client>,
) -> Result<(Head, Vec<u8>), String> {
    let mut request = Request::get(url.clone(), Destination::Fetch);
    request.headers.push(("accept".into(), "text/html,application/xhtml+xml,*/*;q=0.8".into()));
    if let Some((content_type, body)) = post {
        (request.method, request.body) = ("POST".into(), Some(body));
        request.headers.push(("content-type".into(), content_type));
    }
    let loading = replay::fetch(browser.clone(), Client::navigating(from), request);
    let load = async move {
        let (head, body) = loading.await?;
        Ok((head, body.read_all(DOCUMENT_BYTES).await?))
    };
    let (sender, result) = crossbeam_channel::bounded(1);
    let task = runtime()?.spawn(async move { sender.send(load.await).ok() });
    result.recv_timeout(crate::tabs::PATIENCE).unwrap_or_else(|_| {
        task.abort();
        Err(format!("timed out: the server has not finished after {} s", crate::tabs::PATIENCE.as_secs()))
    })
}
