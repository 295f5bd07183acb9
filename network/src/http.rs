//! One request and its response, with no redirect, cookie or CORS.

use crate::body::Source;
use crate::watch::Watch;
use crate::{AddressSpace, Client, Network, Result, Role};
use hyper_util::client::proxy::matcher::Matcher;
use std::sync::LazyLock;
use tabscope_protocol::Bytes;
use tabscope_protocol::exchange::{Incoming, Outgoing, Route};
use tabscope_protocol::net::{Headers, header};
use url::{Position, Url};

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

/// Header values are bytes, which pages see as Latin-1.
pub fn to_header_value(text: &str) -> String {
    encoding_rs::mem::decode_latin1(text.as_bytes()).into_owned()
}

/// For a header that holds UTF-8.
pub fn from_header_value(value: &str) -> String {
    String::from_utf8_lossy(&encoding_rs::mem::encode_latin1_lossy(value)).into_owned()
}

/// One request on the way to a response. Each redirect makes another.
#[derive(Clone)]
pub struct Hop {
    pub method: String,
    pub url: Url,
    /// Names are lower case.
    pub headers: Headers,
    pub body: Option<Bytes>,
    /// For `Cookie`, unless the headers have that. With None, they are taken from the jar when it leaves.
    pub cookies: Option<String>,
    pub ignores_certificates: bool,
    /// The response goes to a page of another origin, with no CORS.
    pub(crate) is_opaque: bool,
}

impl Hop {
    pub(crate) fn new(method: &str, url: &Url, headers: Headers) -> Hop {
        let (method, url) = (method.into(), url.clone());
        Hop { method, url, headers, body: None, cookies: None, ignores_certificates: false, is_opaque: false }
    }

    pub(crate) fn add_missing<const N: usize>(&mut self, defaults: [(&str, Option<String>); N]) {
        for (name, value) in defaults {
            let missing = value.filter(|_| header(&self.headers, name).is_none());
            self.headers.extend(missing.map(|value| (name.to_string(), value)));
        }
    }

    /// With those that the HTTP client adds.
    pub(crate) fn headers_on_the_wire(&self) -> Headers {
        let mut sent = Hop::new(&self.method, &self.url, self.headers.clone());
        sent.add_missing([
            ("accept", Some("*/*".into())),
            ("user-agent", Some(crate::process::USER_AGENT.into())),
            ("host", Some(self.url[Position::BeforeHost..Position::AfterPort].into())),
            (
                "content-length",
                self.body.as_ref().map(|body| body.0.len()).filter(|it| *it > 0).map(|it| it.to_string()),
            ),
        ]);
        sent.headers
    }
}

pub struct Response {
    pub head: Incoming,
    pub source: Source,
    pub address_space: AddressSpace,
}

impl Network {
    pub(crate) async fn send(&self, client: &Client, hop: Hop) -> Result<Response> {
        let Hop { method, url, headers, body, ignores_certificates, is_opaque, .. } = hop;
        self.check_reach(client, &url)?;
        let (by_url, route, retries) = (AddressSpace::of_url(&url), route(client, &url), client.role != Role::Node);
        let line = self.tunnel_to(&url).map_or_else(|| Ok((self.line)()), |tunnel| tunnel.line())?;
        let request = Outgoing { method, url, headers, body, route, retries, is_opaque, ignores_certificates };
        let (head, exchange) = line.send(request).await?;
        let by_address = head.server.map(|server| AddressSpace::of(server.ip()));
        let address_space = by_address.or(by_url).unwrap_or(AddressSpace::Public);
        Ok(Response { head, source: Source::Http(exchange), address_space })
    }

    /// For a request of one hop, whose headers are complete. A watcher has its say first.
    pub(crate) async fn send_single(&self, client: &Client, mut hop: Hop, watch: Option<&Watch>) -> Result<Response> {
        let Some(watch) = watch else { return self.send(client, hop).await };
        watch.plan(&mut hop);
        match watch.decide(&mut hop).await? {
            Some(response) => Ok(response),
            None => self.send_watched(client, hop, watch, false).await,
        }
    }
}
