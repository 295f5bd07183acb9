//! A request in flight, and the protocol's objects for it.

use super::super::call::{Error, Reply};
use super::super::page::Page;
use axum::http::{HeaderName, HeaderValue};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use std::rc::Rc;
use tabscope_network::watch::{Place, Purpose, WATCHED_BODY_BYTES};
use tabscope_network::{Hop, from_header_value, to_header_value};
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::net::{Destination, Headers, Initiator, header};
use url::Position;

pub struct Request {
    /// The protocol's `requestId`. A document's is its `loaderId`.
    pub id: String,
    pub page: Rc<Page>,
    pub place: Place,
    pub purpose: Purpose,
    pub hop: Box<Hop>,
    /// How many redirects have led to this hop.
    pub redirects: usize,
    /// When this hop was planned.
    pub start: f64,
    pub answer: Option<Answer>,
}

pub struct Answer {
    pub head: Box<Incoming>,
    /// If so, the `ExtraInfo` events have told its real headers.
    pub is_from_a_server: bool,
    pub time: f64,
}

/// With names in lower case and values as bytes, as the network has them.
pub fn parse_headers(given: impl IntoIterator<Item = (String, String)>) -> Reply<Headers> {
    let parse = |(name, value): (String, String)| {
        let is_valid = name.parse::<HeaderName>().is_ok() && HeaderValue::from_bytes(value.as_bytes()).is_ok();
        let parsed = is_valid.then(|| (name.to_ascii_lowercase(), to_header_value(&value)));
        parsed.ok_or_else(|| Error::new(format!("Invalid header: {name}")))
    };
    given.into_iter().map(parse).collect()
}

/// The values of one name are joined.
pub fn header_object<'a>(headers: impl IntoIterator<Item = (String, &'a String)>, separator: &str) -> Value {
    let mut object = Map::new();
    for (name, value) in headers {
        let earlier = object.get(&name).and_then(Value::as_str).map(|earlier| format!("{earlier}{separator}"));
        object.insert(name, (earlier.unwrap_or_default() + &from_header_value(value)).into());
    }
    object.into()
}

/// Each word of a name begins with a capital, as on the wire.
pub fn request_headers(headers: &Headers) -> Value {
    let capitalised = |word: &str| word.split_at_checked(1).map(|(first, rest)| first.to_ascii_uppercase() + rest);
    let spelled = |name: &String| name.split_inclusive('-').filter_map(capitalised).collect::<String>();
    header_object(headers.iter().map(|(name, value)| (spelled(name), value)), "\n")
}

pub fn raw_response_headers(head: &Incoming) -> Value {
    header_object(head.headers.iter().map(|(name, value)| (name.clone(), value)), "\n")
}

/// The head as HTTP/1.1 would have it.
pub fn head_text(head: &Incoming) -> String {
    let lines: Vec<_> = head.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!("HTTP/1.1 {} {}\r\n{}\r\n", head.status, head.status_text, lines.concat())
}

/// The protocol's `Request`.
pub fn describe(hop: &Hop) -> Value {
    let mut described = json!({
        "url": &hop.url[..Position::AfterQuery],
        "method": hop.method,
        "headers": request_headers(&hop.headers),
    });
    if let Some(fragment) = hop.url.fragment() {
        described["urlFragment"] = format!("#{fragment}").into();
    }
    if hop.body.as_ref().is_some_and(|body| !body.0.is_empty()) {
        described["hasPostData"] = true.into();
    }
    if let Some(body) = hop.body.as_ref().filter(|body| (1..=WATCHED_BODY_BYTES).contains(&body.0.len())) {
        described["postDataEntries"] = json!([{ "bytes": BASE64_STANDARD.encode(&body.0) }]);
        if let Ok(text) = std::str::from_utf8(&body.0) {
            described["postData"] = text.into();
        }
    }
    described
}

impl Request {
    pub fn is_document(&self) -> bool {
        matches!(self.purpose, Purpose::Resource(Destination::Document, _))
    }

    pub fn resource_type(&self) -> &'static str {
        match self.purpose {
            Purpose::Preflight => "Preflight",
            Purpose::Socket => "WebSocket",
            Purpose::Resource(_, Initiator::Xhr) => "XHR",
            Purpose::Resource(_, Initiator::EventSource) => "EventSource",
            Purpose::Resource(destination, Initiator::Other) => match destination {
                Destination::Document => "Document",
                Destination::Fetch => "Fetch",
                Destination::Script | Destination::Module | Destination::JsonModule | Destination::Worker => "Script",
                Destination::Style => "Stylesheet",
                Destination::Image => "Image",
                Destination::Font => "Font",
                Destination::SourceMap => "Other",
            },
        }
    }

    pub fn frame_id(&self) -> String {
        self.place.navigable.0.to_string()
    }

    /// The protocol's `Response`. The network process does not tell when it connected, so those times are absent.
    pub fn describe_response(&self, Answer { head, time, .. }: &Answer) -> Value {
        let visible = head.headers.iter().filter(|(name, _)| name != "set-cookie");
        let content_type = header(&head.headers, "content-type").unwrap_or_default();
        let mut described = json!({
            "url": &self.hop.url[..Position::AfterQuery],
            "status": head.status,
            "statusText": head.status_text,
            "headers": header_object(visible.map(|(name, value)| (name.clone(), value)), ", "),
            "mimeType": content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase(),
            "encodedDataLength": head_text(head).len(),
            "fromDiskCache": false,
            "fromServiceWorker": false,
            "protocol": if self.hop.url.scheme() == "file" { "file" } else if head.is_http2 { "h2" } else { "http/1.1" },
            "timing": {
                "requestTime": self.start,
                "dnsStart": -1, "dnsEnd": -1, "connectStart": -1, "connectEnd": -1, "sslStart": -1, "sslEnd": -1,
                "sendStart": 0, "sendEnd": 0,
                "receiveHeadersEnd": (time - self.start).max(0.0) * 1000.0,
            },
        });
        if let Some(server) = head.server {
            let address = if server.is_ipv6() { format!("[{}]", server.ip()) } else { server.ip().to_string() };
            described["remoteIPAddress"] = address.into();
            described["remotePort"] = server.port().into();
        }
        described
    }
}
