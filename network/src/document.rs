//! Fetching the document that a navigation leads to.

use crate::trail::Trail;
use crate::{AddressSpace, Client, Embedding, Network, Result, about, files, replay, runtime};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;
use tabscope_protocol::Bytes;
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Request};
use tabscope_protocol::os::Deadline;
use tabscope_words::{Phrase, say};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Loaded {
    pub head: Head,
    pub body: Vec<u8>,
    pub address_space: AddressSpace,
}

impl Network {
    /// Blocks until the document is whole. `post` is a form's content type and body.
    pub fn load_document(
        self: &Arc<Self>,
        client: &Client,
        url: &Url,
        post: Option<(String, Bytes)>,
    ) -> Result<Loaded> {
        let (head, body) = match url.scheme() {
            "about" => about::page(url)?,
            "data" if client.is_user() || client.embedding != Embedding::TopLevel => {
                let data = data_url::DataUrl::process(url.as_str()).map_err(Phrase::verbatim)?;
                (
                    Head::local(url.clone(), data.mime_type().to_string()),
                    data.decode_to_vec().map_err(Phrase::verbatim)?.0,
                )
            }
            "file" if !self.is_watched() => files::read_document(client, url)?,
            "file" | "http" | "https" => return self.fetch_document(client, url, post),
            scheme => return Err(say!("network.no-navigation", scheme)),
        };
        Ok(Loaded { head, body, address_space: client.address_space })
    }

    fn fetch_document(self: &Arc<Self>, client: &Client, url: &Url, post: Option<(String, Bytes)>) -> Result<Loaded> {
        let mut request = Request::get(url.clone(), Destination::Document);
        if let Some((content_type, body)) = post {
            (request.method, request.body) = ("POST".into(), Some(body));
            request.headers.push(("content-type".into(), content_type));
        }
        let loading = replay::fetch(self.clone(), client.clone(), request);
        let waiter = self.tunnel_to(url).map(|tunnel| tunnel.add_waiter());
        let load = async move {
            let _waiter = waiter;
            let fetched = loading.await?;
            Ok(Loaded {
                body: fetched.body.read_all(DOCUMENT_BYTES).await?,
                head: fetched.head,
                address_space: fetched.address_space,
            })
        };
        let stop = client.stop.clone();
        let load = async move {
            tokio::select! {
                // The request always begins, so that a watcher sees it fail.
                biased;
                loaded = load => loaded,
                () = stop.cancelled() => Err(say!("network.aborted")),
            }
        };
        let (sender, result) = std::sync::mpsc::channel();
        let trail = Trail::begin();
        let task = runtime()?.spawn(trail.clone().follow(async move { sender.send(load.await).ok() }));
        let watched = client.place.filter(|_| self.is_watched());
        // A driver has timeouts of its own, and may pause a request for as long as it likes.
        let deadline = if watched.is_some() { Deadline::NEVER } else { Deadline::after(TIMEOUT) };
        let result = deadline.wait(|left| match result.recv_timeout(left) {
            Err(RecvTimeoutError::Disconnected) => Some(Err(say!("network.aborted"))),
            received => received.ok(),
        });
        tabscope_protocol::trace::set_cause(trail.get());
        result.unwrap_or_else(|| {
            task.abort();
            Err(say!("network.timed-out", seconds = TIMEOUT.as_secs()))
        })
    }
}
