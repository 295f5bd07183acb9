//! What a request asks for, and which types of response it must not get.

use crate::Result;
use data_url::mime::Mime;
use tabscope_protocol::net::{Destination, Headers, header};
use tabscope_words::say;

pub fn accept(destination: Destination) -> &'static str {
    match destination {
        Destination::Document => "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        Destination::Style => "text/css,*/*;q=0.1",
        Destination::JsonModule => "application/json,*/*;q=0.5",
        Destination::Image => "image/webp,image/png,image/svg+xml,image/*,*/*;q=0.8",
        _ => "*/*",
    }
}

/// In lower case and without parameters. Empty if it cannot be parsed.
pub fn essence(content_type: &str) -> String {
    content_type.parse::<Mime>().map(|mime| format!("{}/{}", mime.type_, mime.subtype)).unwrap_or_default()
}

/// <https://mimesniff.spec.whatwg.org/#javascript-mime-type>
pub fn is_javascript(essence: &str) -> bool {
    let Some((kind, name)) = essence.split_once('/') else { return false };
    let is_common = matches!(name, "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript");
    let is_versioned = matches!(name.strip_prefix("javascript1."), Some("0" | "1" | "2" | "3" | "4" | "5"));
    (kind == "application" && is_common)
        || (kind == "text" && (is_common || is_versioned || matches!(name, "jscript" | "livescript")))
}

pub fn forbids_sniffing(headers: &Headers) -> bool {
    let options = header(headers, "x-content-type-options").and_then(|list| list.split(',').next());
    options.is_some_and(|first| first.trim().eq_ignore_ascii_case("nosniff"))
}

/// <https://fetch.spec.whatwg.org/#should-response-to-request-be-blocked-due-to-mime-type?>, and due to nosniff.
pub fn check(destination: Destination, headers: &Headers) -> Result<()> {
    let given = essence(header(headers, "content-type").unwrap_or_default());
    let is_media = given == "text/csv" || matches!(given.split('/').next(), Some("audio" | "image" | "video"));
    let fits = match destination {
        Destination::Script | Destination::Worker if is_media => {
            return Err(say!("network.not-a-script", given));
        }
        Destination::Script | Destination::Worker => is_javascript(&given),
        Destination::Style => given == "text/css",
        _ => true,
    };
    if forbids_sniffing(headers) && !fits {
        return Err(say!("network.nosniff", given));
    }
    Ok(())
}
