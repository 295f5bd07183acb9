//! What the browser process and the network process say to each other. An exchange is one request and its response,
//! with no redirect, cookie or CORS: the browser process keeps those, so the network process has nothing to lose.

use crate::messages::{Message, Sandbox};
use crate::net::{Headers, SocketData, SocketEvent};
use crate::{Bytes, RequestId, text};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::SocketAddr;
use strum::IntoStaticStr;
use tabscope_words::Phrase;
use url::Url;

/// How much of one exchange may be on its way to the browser process.
pub const WINDOW_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Route {
    Direct,
    /// It has its own connections, so it cannot use one that another client opened.
    DirectToPublic,
    Proxy,
}

#[derive(Serialize, Deserialize)]
pub struct Outgoing {
    pub method: String,
    pub url: Url,
    pub headers: Headers,
    pub body: Option<Bytes>,
    pub route: Route,
    /// Whether to take another connection if an idle one turns out to be closed.
    pub retries: bool,
    /// The response goes to a page of another origin, with no CORS.
    pub is_opaque: bool,
    /// A test driver has asked to trust any certificate.
    pub ignores_certificates: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Incoming {
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    /// None through a proxy.
    pub server: Option<SocketAddr>,
    pub is_http2: bool,
}

// Traces show these, and headers hold cookies.
impl fmt::Debug for Outgoing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.method, text::without_url_passwords(self.url.as_str()))
    }
}

impl fmt::Debug for Incoming {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.status.fmt(f)
    }
}

#[derive(Debug, Serialize, Deserialize, IntoStaticStr)]
pub enum BrowserToNetwork {
    SendRequest(RequestId, Box<Outgoing>),
    /// Flow control: reports that cost that much have been dealt with.
    MakeRoom(RequestId, usize),
    EndExchange(RequestId),
    /// After status 101.
    SendFrame(RequestId, SocketData),
    SendClose(RequestId, Option<u16>, String),
}

#[derive(Debug, Serialize, Deserialize, IntoStaticStr)]
pub enum NetworkToBrowser {
    Sandboxed(Sandbox),
    GotHead(RequestId, Box<Incoming>),
    /// With its `Content-Encoding` undone, and whether it is the last.
    GotBody(RequestId, Bytes, bool),
    GotFrame(RequestId, SocketEvent),
    GotError(RequestId, Phrase),
}

impl NetworkToBrowser {
    /// Of the window. No one report needs more than half, which is when room is given back.
    pub fn cost(&self) -> usize {
        let bytes = match self {
            NetworkToBrowser::GotBody(_, bytes, _) => bytes.0.len(),
            NetworkToBrowser::GotFrame(_, SocketEvent::Data(data)) => data.size(),
            _ => 0,
        };
        (bytes + 256).min(WINDOW_BYTES / 2)
    }
}

impl Message for BrowserToNetwork {
    fn name(&self) -> &'static str {
        self.into()
    }
}

impl Message for NetworkToBrowser {
    fn name(&self) -> &'static str {
        self.into()
    }
}
