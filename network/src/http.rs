//! One request and its response, with no redirect, cookie or CORS.

use crate::address::Resolver;
use crate::{AddressSpace, Client, Network, Result, Role};
use hyper_util::client::proxy::matcher::Matcher;
use parking_lot::Mutex;
use reqwest::header::{HeaderName, HeaderValue};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;
use std::sync::LazyLock;
use tabscope_protocol::net::Headers;
use tabscope_words::{Phrase, say};
use url::Url;

pub const USER_AGENT: &str = concat!("Mozilla/5.0 (X11; Linux) tabscope/", env!("CARGO_PKG_VERSION"));
const IDLE_CONNECTIONS: usize = 6;
const MOST_HEADERS: usize = 2000;

tokio::task_local!(static HAS_CONNECTED: Cell<bool>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    Direct,
    /// It has its own connections, so it cannot use one that another client opened.
    DirectToPublic,
    Proxy,
}

/// reqwest sets all of these for a whole pool of connections.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pool {
    route: Route,
    /// Reading the system's certificates takes milliseconds, so only the first https: request does.
    is_secure: bool,
    only_http1: bool,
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
            .pool_max_idle_per_host(IDLE_CONNECTIONS)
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

fn route(client: &Client, url: &Url) -> Route {
    static PROXIES: LazyLock<Matcher> = LazyLock::new(Matcher::from_env);
    let may_use_proxy = match client.role {
        Role::Node => std::env::var_os("NODE_USE_ENV_PROXY").is_some_and(|value| value == "1"),
        _ => AddressSpace::of_url(url) != Some(AddressSpace::Loopback),
    };
    match url.origin().ascii_serialization().parse() {
        Ok(origin) if may_use_proxy && PROXIES.intercept(&origin).is_some() => Route::Proxy,
        _ if client.must_stay_public(url) => Route::DirectToPublic,
        _ => Route::Direct,
    }
}

/// The innermost cause, which is the one that people can act on.
pub fn explain(error: &(dyn Error + 'static)) -> Phrase {
    Phrase::of(std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error))
}

/// Header values are bytes, which pages see as Latin-1.
pub fn to_header_value(text: &str) -> String {
    encoding_rs::mem::decode_latin1(text.as_bytes()).into_owned()
}

/// For a header that holds UTF-8.
pub fn from_header_value(value: &str) -> String {
    String::from_utf8_lossy(&encoding_rs::mem::encode_latin1_lossy(value)).into_owned()
}

pub struct Response {
    pub inner: reqwest::Response,
    pub headers: Headers,
    pub address_space: AddressSpace,
}

impl Response {
    pub fn new(inner: reqwest::Response, address_space: AddressSpace) -> Response {
        let latin1 = |value: &HeaderValue| encoding_rs::mem::decode_latin1(value.as_bytes()).into_owned();
        let headers = inner.headers().iter().map(|(name, value)| (name.to_string(), latin1(value))).collect();
        Response { inner, headers, address_space }
    }
}

impl Network {
    pub(crate) async fn send(
        &self,
        client: &Client,
        method: &str,
        url: &Url,
        headers: Headers,
        body: Option<Vec<u8>>,
    ) -> Result<Response> {
        self.check_reach(client, url)?;
        let only_http1 = headers.iter().any(|(name, _)| name == "upgrade");
        let pool = Pool { route: route(client, url), is_secure: url.scheme() == "https", only_http1 };
        let method = method.parse().map_err(|_| say!("network.bad-method", method))?;
        let mut request = pool.client()?.request(method, url.clone());
        for (name, value) in headers {
            let bytes: Vec<u8> = value.chars().map(|character| character as u8).collect();
            let header = name.parse::<HeaderName>().ok().zip(HeaderValue::from_bytes(&bytes).ok());
            let (name, value) = header.ok_or_else(|| say!("network.bad-header", name))?;
            request = request.header(name, value);
        }
        let request = body.into_iter().fold(request, reqwest::RequestBuilder::body);
        if let Some(tunnel) = self.tunnel_to(url) {
            return tunnel.send(request.build().map_err(|error| explain(&error))?).await;
        }
        let retries = if client.role == Role::Node { 0 } else { IDLE_CONNECTIONS };
        let inner = send_until_answered(request, retries).await.map_err(|error| explain(&error))?;
        let server =
            inner.remote_addr().filter(|_| pool.route != Route::Proxy).map(|server| AddressSpace::of(server.ip()));
        Ok(Response::new(inner, server.or(AddressSpace::of_url(url)).unwrap_or(AddressSpace::Public)))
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
