//! <https://websockets.spec.whatwg.org/>

use super::client::{Client, Role};
use super::fetch::{explain, read_headers, send};
use super::transfers::{Downlink, Transfers};
use crate::tabs::{Browser, Child};
use futures_util::{SinkExt, StreamExt};
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::limits::{PAYLOAD_BYTES, SOCKET_MESSAGE_COST, SOCKETS};
use tabscope_protocol::messages::BrowserToRenderer::Socket;
use tabscope_protocol::net::{SocketData, SocketEvent, header};
use tabscope_protocol::{Bytes, Id};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{self, CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, handshake};
use url::Url;

/// How long a server gets to answer a close.
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);

pub enum Outbound {
    Data(SocketData, OwnedSemaphorePermit),
    Close(Option<u16>, String),
    Fail(String),
}

type Stream = WebSocketStream<reqwest::Upgraded>;

pub fn open_socket(
    child: &Arc<Child>,
    browser: Arc<Browser>,
    id: Id,
    url: Url,
    protocols: Vec<String>,
) -> Result<(), String> {
    let client = child.assignment.get().ok_or("a socket before it had a document")?.client.clone();
    let (sender, mut outbound) = mpsc::unbounded_channel();
    Transfers::start(child, id, Some(sender), |downlink| async move {
        let converse = async {
            let _socket = downlink
                .child
                .transfers
                .sockets
                .try_acquire()
                .map_err(|_| format!("a tab may have {SOCKETS} WebSockets open"))?;
            let (stream, protocol) = tokio::select! {
                connected = connect(&browser, &client, url, protocols) => connected?,
                _ = outbound.recv() => return Err("it was closed before the connection was established".to_string()),
            };
            downlink.send(Socket(id, SocketEvent::Open { protocol }), 0).await;
            let (sink, source) = stream.split();
            tokio::select! { end = read(source, &downlink) => end, why = write(sink, outbound, &downlink) => Err(why) }
        };
        let closed = match converse.await {
            Ok((code, reason)) => SocketEvent::Closed { code, reason, error: None },
            Err(why) => SocketEvent::Closed { code: 1006, reason: String::new(), error: Some(why) },
        };
        downlink.send_last(Socket(id, closed), 0).await;
    })
}

async fn connect(
    browser: &Browser,
    client: &Client,
    mut url: Url,
    protocols: Vec<String>,
) -> Result<(Stream, String), String> {
    let scheme = match url.scheme() {
        "ws" => "http",
        "wss" => "https",
        other => return Err(format!("{other}: is no WebSocket scheme")),
    };
    url.set_scheme(scheme).ok();
    let (key, is_page) = (handshake::client::generate_key(), client.role == Role::Page);
    let headers = [
        ("connection", "Upgrade".into()),
        ("upgrade", "websocket".into()),
        ("sec-websocket-version", "13".into()),
        ("sec-websocket-key", key.clone()),
        ("sec-websocket-protocol", protocols.join(", ")),
        ("origin", if is_page { client.origin_header() } else { String::new() }),
        ("cookie", if is_page { browser.cookies.for_request(&url, client.is_same_site(&url)) } else { String::new() }),
    ];
    let headers =
        headers.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.into(), value)).collect();
    let response = send("GET", &url, headers, None, true).await?;
    let answer = read_headers(response.headers());
    if response.status() != 101
        || header(&answer, "sec-websocket-accept") != Some(&handshake::derive_accept_key(key.as_bytes()))
    {
        return Err(format!("the server answered the handshake with {}", response.status()));
    }
    let protocol = header(&answer, "sec-websocket-protocol").map(String::from);
    if protocol.as_ref().map_or(!protocols.is_empty(), |chosen| !protocols.contains(chosen)) {
        return Err("the server chose none of the offered subprotocols".into());
    }
    let upgraded = response.upgrade().await.map_err(|error| explain(&error))?;
    let limits = WebSocketConfig::default()
        .max_message_size(Some(PAYLOAD_BYTES))
        .max_frame_size(Some(PAYLOAD_BYTES))
        .read_buffer_size(16 << 10);
    Ok((
        WebSocketStream::from_raw_socket(upgraded, protocol::Role::Client, Some(limits)).await,
        protocol.unwrap_or_default(),
    ))
}

/// Ends with the code and the reason of the server's close.
async fn read(
    mut source: futures_util::stream::SplitStream<Stream>,
    downlink: &Downlink,
) -> Result<(u16, String), String> {
    loop {
        let message = match source.next().await {
            // A connection that just drops closes uncleanly, but is no error.
            None | Some(Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                return Ok((1006, String::new()));
            }
            Some(message) => message.map_err(|error| explain(&error))?,
        };
        let data = match message {
            Message::Text(text) => SocketData::Text(text.as_str().into()),
            Message::Binary(bytes) => SocketData::Binary(Bytes(bytes.into())),
            Message::Close(frame) => {
                // Reading on is what sends our own close in answer.
                tokio::time::timeout(CLOSING_PATIENCE / 10, source.next()).await.ok();
                return Ok(
                    frame.map_or((1005, String::new()), |frame| (frame.code.into(), frame.reason.as_str().into()))
                );
            }
            _ => continue,
        };
        let size = data.size();
        downlink.pay(size + SOCKET_MESSAGE_COST).await;
        downlink.send(Socket(downlink.id, SocketEvent::Data(data)), size).await;
    }
}

/// Ends only with the reason why the connection has failed.
async fn write(
    mut sink: futures_util::stream::SplitSink<Stream, Message>,
    mut outbound: mpsc::UnboundedReceiver<Outbound>,
    downlink: &Downlink,
) -> String {
    while let Some(next) = outbound.recv().await {
        match next {
            Outbound::Data(data, _room) => {
                let size = data.size();
                let message = match data {
                    SocketData::Text(text) => Message::text(text),
                    SocketData::Binary(bytes) => Message::binary(bytes.0),
                };
                if sink.send(message).await.is_ok() {
                    downlink.send(Socket(downlink.id, SocketEvent::Sent(size)), 0).await;
                }
            }
            Outbound::Close(code, reason) => {
                let frame = code
                    .or((!reason.is_empty()).then_some(1000))
                    .map(|code| CloseFrame { code: code.into(), reason: reason.into() });
                sink.send(Message::Close(frame)).await.ok();
            }
            Outbound::Fail(why) => return why,
        }
    }
    tokio::time::sleep(CLOSING_PATIENCE).await;
    "the server did not answer the close".into()
}
