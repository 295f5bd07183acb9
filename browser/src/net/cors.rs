//! <https://fetch.spec.whatwg.org/#http-cors-protocol>, and the headers that a page may not touch.

use tabscope_protocol::net::{Credentials, Headers, Request, header};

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
    let essence = || value.split(';').next().unwrap_or_default().trim().to_lowercase();
    value.len() <= 128
        && match name.as_str() {
            "accept" | "accept-language" | "content-language" | "last-event-id" => true,
            "content-type" => {
                ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"].contains(&essence().as_str())
            }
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

pub fn check(request: &Request, origin: &str, response: &Headers) -> Result<(), String> {
    let with_credentials = request.credentials == Credentials::Include;
    let fault = match header(response, "access-control-allow-origin") {
        None => "the response has no Access-Control-Allow-Origin header".into(),
        Some("*") if with_credentials => {
            "Access-Control-Allow-Origin may not be * for a request with credentials".into()
        }
        Some(allowed) if allowed != "*" && allowed != origin => {
            format!("Access-Control-Allow-Origin is {allowed}, not {origin}")
        }
        _ if with_credentials && header(response, "access-control-allow-credentials") != Some("true") => {
            "Access-Control-Allow-Credentials must be true for a request with credentials".into()
        }
        _ => return Ok(()),
    };
    Err(format!("blocked by CORS: {fault}"))
}

/// Whether a list such as `Access-Control-Allow-Headers` covers the item.
fn lists(request: &Request, response: &Headers, list: &str, item: &str) -> bool {
    let may_use_wildcard = request.credentials != Credentials::Include && item != "authorization";
    let mut items =
        response.iter().filter(|(name, _)| name == list).flat_map(|(_, value)| value.split(',')).map(str::trim);
    items.any(|listed| listed.eq_ignore_ascii_case(item) || (listed == "*" && may_use_wildcard))
}

pub fn check_preflight(request: &Request, origin: &str, status: u16, response: &Headers) -> Result<(), String> {
    check(request, origin, response)?;
    let refused_header = unsafe_header_names(&request.headers)
        .into_iter()
        .find(|name| !lists(request, response, "access-control-allow-headers", name));
    let fault = match refused_header {
        _ if !(200..300).contains(&status) => format!("got status {status}"),
        _ if !is_simple_method(&request.method)
            && !lists(request, response, "access-control-allow-methods", &request.method) =>
        {
            format!("does not allow the method {}", request.method)
        }
        Some(name) => format!("does not allow the header {name}"),
        None => return Ok(()),
    };
    Err(format!("blocked by CORS: the preflight {fault}"))
}

pub fn exposed_headers(request: &Request, response: &Headers) -> Headers {
    const ALWAYS: [&str; 7] =
        ["cache-control", "content-language", "content-length", "content-type", "expires", "last-modified", "pragma"];
    let is_exposed =
        |name: &str| ALWAYS.contains(&name) || lists(request, response, "access-control-expose-headers", name);
    response.iter().filter(|(name, _)| is_exposed(name)).cloned().collect()
}
