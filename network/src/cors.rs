//! <https://fetch.spec.whatwg.org/#http-cors-protocol>, and the headers that a page may not touch.

use crate::{Result, content_type};
use tabscope_protocol::net::{Credentials, Headers, Request, header};
use tabscope_words::say;

pub fn is_forbidden_request_header(name: &str) -> bool {
    const NAMES: &str = "accept-charset accept-encoding access-control-request-headers access-control-request-method \
        connection content-length cookie cookie2 date dnt expect host keep-alive origin referer set-cookie te trailer \
        transfer-encoding upgrade user-agent via";
    NAMES.split(' ').any(|forbidden| forbidden == name) || name.starts_with("proxy-") || name.starts_with("sec-")
}

pub fn is_simple_method(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "POST")
}

pub fn is_safelisted((name, value): &(String, String)) -> bool {
    value.len() <= 128
        && match name.as_str() {
            "accept" | "accept-language" | "content-language" | "last-event-id" => true,
            "content-type" => ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"]
                .contains(&content_type::essence(value).as_str()),
            "range" => value.starts_with("bytes=") && !value.contains(','),
            _ => false,
        }
}

/// Sorted, and each once.
pub fn unsafe_header_names(headers: &Headers) -> Vec<&str> {
    let names: std::collections::BTreeSet<&str> =
        headers.iter().filter(|header| !is_safelisted(header)).map(|(name, _)| name.as_str()).collect();
    names.into_iter().collect()
}

pub fn check(request: &Request, origin: &str, response: &Headers) -> Result<()> {
    let with_credentials = request.credentials == Credentials::Include;
    let all = response.iter().filter(|(name, _)| name == "access-control-allow-origin");
    let fault = match all.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(", ").as_str() {
        "" => say!("network.cors-missing"),
        "*" if with_credentials => say!("network.cors-wildcard"),
        allowed if allowed != "*" && allowed != origin => say!("network.cors-other", allowed, origin),
        _ if with_credentials && header(response, "access-control-allow-credentials") != Some("true") => {
            say!("network.cors-credentials")
        }
        _ => return Ok(()),
    };
    Err(say!("network.cors", fault))
}

/// Whether a list such as `Access-Control-Allow-Headers` covers the item.
fn lists(request: &Request, response: &Headers, list: &str, item: &str) -> bool {
    let may_use_wildcard = request.credentials != Credentials::Include && item != "authorization";
    let mut items =
        response.iter().filter(|(name, _)| name == list).flat_map(|(_, value)| value.split(',')).map(str::trim);
    items.any(|listed| listed.eq_ignore_ascii_case(item) || (listed == "*" && may_use_wildcard))
}

pub fn check_preflight(request: &Request, origin: &str, status: u16, response: &Headers) -> Result<()> {
    check(request, origin, response)?;
    let refused_header = unsafe_header_names(&request.headers)
        .into_iter()
        .find(|name| !lists(request, response, "access-control-allow-headers", name));
    let fault = match refused_header {
        _ if !(200..300).contains(&status) => say!("network.preflight-status", status),
        _ if !is_simple_method(&request.method)
            && !lists(request, response, "access-control-allow-methods", &request.method) =>
        {
            say!("network.preflight-method", method = request.method)
        }
        Some(name) => say!("network.preflight-header", name),
        None => return Ok(()),
    };
    Err(say!("network.cors", fault))
}

pub fn exposed_headers(request: &Request, response: &Headers) -> Headers {
    const ALWAYS: [&str; 7] =
        ["cache-control", "content-language", "content-length", "content-type", "expires", "last-modified", "pragma"];
    let is_exposed =
        |name: &str| ALWAYS.contains(&name) || lists(request, response, "access-control-expose-headers", name);
    response.iter().filter(|(name, _)| is_exposed(name)).cloned().collect()
}
