//! Requests and responses, as they cross between a renderer and the browser process.

use crate::{Bytes, Private};
use serde::{Deserialize, Serialize};
use url::Url;

pub type Headers = Vec<(String, String)>;

/// It names no origin: the browser process knows who asks.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub headers: Headers,
    pub body: Option<Bytes>,
    pub mode: Mode,
    pub credentials: Credentials,
    pub redirect: Redirect,
    pub destination: Destination,
    pub initiator: Initiator,
    /// A Node script asks a server of its own, so no recording may answer.
    pub is_to_itself: bool,
    /// A schedule decides when its response is taken.
    pub is_steered: bool,
    /// Its thread can do nothing else until it is answered.
    pub blocks: bool,
}

impl Request {
    pub fn get(url: Url, destination: Destination) -> Request {
        Request {
            method: "GET".into(),
            url,
            headers: Vec::new(),
            body: None,
            mode: Mode::NoCors,
            credentials: Credentials::Include,
            redirect: Redirect::Follow,
            destination,
            initiator: Initiator::Other,
            is_to_itself: false,
            is_steered: false,
            blocks: false,
        }
    }

    /// The detail of its response's label.
    pub fn short_name(&self) -> String {
        let file = crate::text::file_name(self.url.as_str());
        if self.method == "GET" { file } else { format!("{} {file}", self.method) }
    }
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.method, self.url)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Cors,
    NoCors,
    SameOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Credentials {
    Omit,
    SameOrigin,
    Include,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Redirect {
    Follow,
    Error,
    Manual,
}

/// What the response is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Destination {
    Fetch,
    Script,
    Module,
    JsonModule,
    Worker,
    Style,
    Image,
    Font,
    /// A navigation. Only the browser process asks for one.
    Document,
    /// No script sees it.
    SourceMap,
}

/// The API that asks, where the destination does not tell. It is only shown, and decides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Initiator {
    Xhr,
    EventSource,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResponseType {
    Basic,
    Cors,
    Opaque,
    OpaqueRedirect,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub url: Url,
    pub redirected: bool,
    pub kind: ResponseType,
    pub status: u16,
    pub status_text: String,
    /// Names are lower case.
    pub headers: Headers,
}

impl Head {
    /// The head of a response that no server sent.
    pub fn local(url: Url, content_type: String) -> Head {
        Head {
            url,
            redirected: false,
            kind: ResponseType::Basic,
            status: 200,
            status_text: "OK".into(),
            headers: vec![("content-type".into(), content_type)],
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }
}

impl std::fmt::Debug for Head {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.status, self.url)
    }
}

pub fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    let found = headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SocketData {
    Text(Private<String>),
    Binary(Bytes),
}

impl SocketData {
    pub fn size(&self) -> usize {
        match self {
            SocketData::Text(text) => text.0.len(),
            SocketData::Binary(bytes) => bytes.0.len(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SocketEvent {
    Open {
        protocol: String,
    },
    Data(SocketData),
    /// That many bytes have left for the server.
    Sent(usize),
    /// Always the last.
    Closed {
        code: u16,
        reason: String,
        error: Option<String>,
    },
}

pub fn may_change_server(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// A piece of a connection to the script of `--server`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wire {
    /// With the method and the file of its request.
    Open {
        port: u16,
        request: String,
    },
    Data(Bytes),
    End,
}

/// Whether it is plain HTTP or a plain WebSocket to one of those ports of this machine.
pub fn is_loopback_port(url: &Url, ports: &[u16]) -> bool {
    matches!(url.scheme(), "http" | "ws")
        && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
        && url.port_or_known_default().is_some_and(|port| ports.contains(&port))
}
