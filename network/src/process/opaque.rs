//! Opaque Response Blocking: a page may use another origin's scripts, styles and images, but its documents and data
//! never reach the page's process, where a flaw or a side channel could read them. <https://github.com/annevk/orb>

use super::body::Body;
use crate::{Result, content_type};
use tabscope_protocol::net::{Headers, header};
use tabscope_words::say;

const SNIFFED_BYTES: usize = 1024;

/// No script, style sheet or image is ever sent as one of these.
const NEVER_A_SUBRESOURCE: &str = "application/gzip application/msword application/pdf application/x-gzip \
    application/x-protobuf application/zip multipart/byteranges multipart/signed text/csv text/event-stream";
/// Servers put these before JSON, so that it cannot run as a script.
const PARSER_BREAKERS: [&str; 4] = [")]}'", "{}&&", "for(;;);", "while(1);"];
const HTML_TAGS: &str = "!doctype html script head iframe h1 div font table a style title b body br p";

fn is_json(essence: &str) -> bool {
    matches!(essence, "application/json" | "text/json") || essence.ends_with("+json")
}

fn looks_like_html(mut text: &str) -> bool {
    // A script may begin with an HTML comment too.
    while let Some((_, rest)) = text.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        text = rest.trim_start();
    }
    let tag = text.strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\n', '\t']).next());
    tag.is_some_and(|tag| HTML_TAGS.split(' ').any(|known| tag.eq_ignore_ascii_case(known)))
}

/// `{"name":` begins no script.
fn looks_like_an_object(text: &str) -> bool {
    let name = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    name.is_some_and(|name| name.match_indices('"').any(|(end, _)| name[end + 1..].trim_start().starts_with(':')))
}

fn looks_like_an_image(bytes: &[u8]) -> bool {
    [&b"\x89PNG"[..], b"\xff\xd8\xff", b"GIF8", b"RIFF"].iter().any(|start| bytes.starts_with(start))
}

fn is_withheld(headers: &Headers, start: &[u8]) -> bool {
    let essence = content_type::essence(header(headers, "content-type").unwrap_or_default());
    let text = String::from_utf8_lossy(&start[..start.len().min(SNIFFED_BYTES)]);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_labelled_as_data =
        is_json(&essence) || essence == "text/html" || essence == "text/plain" || essence.ends_with("xml");
    match &*essence {
        "text/css" | "image/svg+xml" => false,
        _ if content_type::is_javascript(&essence) => false,
        _ if NEVER_A_SUBRESOURCE.split_whitespace().any(|never| never == essence) => true,
        _ if looks_like_an_image(start) => false,
        _ if is_labelled_as_data && content_type::forbids_sniffing(headers) => true,
        // Servers often mislabel scripts, so the label alone is not enough.
        _ => {
            looks_like_html(text)
                || text.starts_with("<?xml")
                || looks_like_an_object(text)
                || (is_json(&essence) && text.starts_with(['[', '"']))
                || PARSER_BREAKERS.iter().any(|breaker| text.replace(' ', "").starts_with(breaker))
        }
    }
}

/// The first bytes of a body and whether they are all, unless it is withheld.
pub async fn start_of(body: &mut Body, headers: &Headers) -> Result<(Vec<u8>, bool)> {
    let (mut start, mut is_last) = (Vec::new(), false);
    while start.len() < SNIFFED_BYTES && !is_last {
        let more;
        (more, is_last) = body.read().await?;
        start.extend(more);
    }
    if is_withheld(headers, &start) {
        return Err(say!("network.withheld"));
    }
    Ok((start, is_last))
}
