//! One request and its response, with no redirect, cookie or CORS.

use crate::line::Exchange;
use crate::{AddressSpace, Client, Network, Result, Role};
use hyper_util::client::proxy::matcher::Matcher;
use std::sync::LazyLock;
use tabscope_protocol::Bytes;
use tabscope_protocol::exchange::{Incoming, Outgoing, Route};
use tabscope_protocol::net::Headers;
use url::Url;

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

pub struct Response {
    pub head: Incoming,
    pub exchange: Exchange,
    pub address_space: AddressSpace,
}

pub fn outgoing(client: &Client, method: &str, url: &Url, headers: Headers, body: Option<Bytes>) -> Outgoing {
    let (route, retries) = (route(client, url), client.role != Role::Node);
    Outgoing { method: method.into(), url: url.clone(), headers, body, route, retries, is_opaque: false }
}

impl Network {
    pub(crate) async fn send(&self, client: &Client, request: Outgoing) -> Result<Response> {
        self.check_reach(client, &request.url)?;
        let by_url = AddressSpace::of_url(&request.url);
        let line = self.tunnel_to(&request.url).map_or_else(|| Ok((self.line)()), |tunnel| tunnel.line())?;
        let (head, exchange) = line.send(request).await?;
        let address_space = head.server.map(AddressSpace::of).or(by_url).unwrap_or(AddressSpace::Public);
        Ok(Response { head, exchange, address_space })
    }
}
