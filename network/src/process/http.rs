//! The HTTP client.

use super::explain;
use crate::address::Resolver;
use crate::{Result, Tunnel, trail};
use parking_lot::Mutex;
use reqwest::header::{HeaderName, HeaderValue};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;
use tabscope_protocol::exchange::{Outgoing, Route};
use tabscope_protocol::net::Headers;
use tabscope_protocol::trace::{self, Stage};
use tabscope_words::say;

pub const USER_AGENT: &str = concat!("Mozilla/5.0 (X11; Linux) tabscope/", env!("CARGO_PKG_VERSION"));
const IDLE_CONNECTIONS: usize = 6;
const MOST_HEADERS: usize = 2000;

tokio::task_local!(static HAS_CONNECTED: Cell<bool>);

/// reqwest sets all of these for a whole pool of connections.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pool {
    route: Route,
    /// Reading the system's certificates takes milliseconds, so only the first https: request does.
    is_secure: bool,
    only_http1: bool,
    ignores_certificates: bool,
}

impl Pool {
    fn client(self) -> Result<reqwest::Client> {
        static CLIENTS: Mutex<BTreeMap<Pool, Result<reqwest::Client>>> = Mutex::new(BTreeMap::new());
        CLIENTS.lock().entry(self).or_insert_with(|| self.build().map_err(|error| explain(&error))).clone()
    }

    fn build(self) -> reqwest::Result<reqwest::Client> {
        #[expect(deprecated, reason = "the provider with post-quantum algorithms takes minutes longer to build")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(Resolver { only_public: self.route == Route::DirectToPublic })
            .connector_layer(tower::util::MapRequestLayer::new(|destination| {
                HAS_CONNECTED.try_with(|connected| connected.set(true)).ok();
                destination
            }))
            .connector_layer(tower::util::MapResponseLayer::new(move |connection| {
                trace::stage(Stage::Connection, trail::current().get(), || match self.is_secure {
                    true => say!("stage.tls"),
                    false => say!("stage.tcp"),
                });
                connection
            }))
            .pool_max_idle_per_host(IDLE_CONNECTIONS)
            .tls_danger_accept_invalid_certs(self.ignores_certificates)
            .tcp_user_timeout(None)
            .http1_title_case_headers()
            .http1_max_headers(MOST_HEADERS)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true);
        let builder = if self.route == Route::Proxy { builder } else { builder.no_proxy() };
        let builder = if self.only_http1 { builder.http1_only() } else { builder };
        if self.is_secure { builder } else { builder.tls_certs_only([]) }.build()
    }
}

pub fn headers_of(response: &reqwest::Response) -> Headers {
    let latin1 = |value: &HeaderValue| encoding_rs::mem::decode_latin1(value.as_bytes()).into_owned();
    response.headers().iter().map(|(name, value)| (name.to_string(), latin1(value))).collect()
}

pub fn status_text(response: &reqwest::Response) -> String {
    let given = response.extensions().get::<hyper::ext::ReasonPhrase>();
    let given = given.map(|reason| String::from_utf8_lossy(reason.as_bytes()).into_owned());
    given.unwrap_or_else(|| response.status().canonical_reason().unwrap_or_default().into())
}

pub async fn send(outgoing: Outgoing, tunnel: Option<&Arc<Tunnel>>) -> Result<reqwest::Response> {
    let Outgoing { method, url, headers, body, route, retries, ignores_certificates, .. } = outgoing;
    let only_http1 = headers.iter().any(|(name, _)| name == "upgrade");
    let pool = Pool { route, is_secure: url.scheme() == "https", only_http1, ignores_certificates };
    let method = method.parse().map_err(|_| say!("network.bad-method", method))?;
    let mut request = pool.client()?.request(method, url);
    for (name, value) in headers {
        let bytes: Vec<u8> = value.chars().map(|character| character as u8).collect();
        let header = name.parse::<HeaderName>().ok().zip(HeaderValue::from_bytes(&bytes).ok());
        let (name, value) = header.ok_or_else(|| say!("network.bad-header", name))?;
        request = request.header(name, value);
    }
    let request = body.map(|body| body.0).into_iter().fold(request, reqwest::RequestBuilder::body);
    match tunnel {
        Some(tunnel) => tunnel.send(request.build().map_err(|error| explain(&error))?).await,
        None => send_until_answered(request, if retries { IDLE_CONNECTIONS } else { 0 })
            .await
            .map_err(|error| explain(&error)),
    }
}

/// A server may close an idle connection just as it is used again. As in Chromium, the request then takes another.
async fn send_until_answered(request: reqwest::RequestBuilder, retries: usize) -> reqwest::Result<reqwest::Response> {
    for attempt in (0..retries).map_while(|_| request.try_clone()) {
        let attempt = async { (attempt.send().await, HAS_CONNECTED.with(Cell::get)) };
        match HAS_CONNECTED.scope(Cell::new(false), attempt).await {
            (Err(error), false) if was_dropped(&error) => {}
            (result, _) => return result,
        }
    }
    request.send().await
}

fn was_dropped(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| (*error).source()).any(|cause| {
        cause.is::<std::io::Error>() || cause.downcast_ref().is_some_and(hyper::Error::is_incomplete_message)
    })
}
