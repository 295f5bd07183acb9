//! <https://websockets.spec.whatwg.org/>

use crate::http::{explain, from_header_value, to_header_value};
use crate::transfers::{Downlink, Misuse, Transfers};
use crate::{Client, Network, Result, Role};
use futures_util::{SinkExt, StreamExt};
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::limits::{PAYLOAD_BYTES, SOCKET_MESSAGE_COST, SOCKETS};
use tabscope_protocol::messages::BrowserToRenderer::Socket;
use tabscope_protocol::net::{SocketData, SocketEvent, header};
use tabscope_protocol::{Bytes, Private, RequestId};
use tabscope_words::{Phrase, say};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{self, CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, handshake};
use url::Url;

/// How long a server gets to answer a close.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(2);

pub enum Outbound {
    Data(SocketData, OwnedSemaphorePermit),
    Close(Option<u16>, String),
    Fail(Phrase),
}

type Stream = WebSocketStream<reqwest::Upgraded>;

impl Transfers {
    pub fn open_socket(
        self: &Arc<Self>,
        client: Client,
        id: RequestId,
        mut url: Url,
        protocols: Vec<String>,
    ) -> std::result::Result<(), Misuse> {
        let (sender, mut outbound) = mpsc::unbounded_channel();
        self.start(id, Some(sender), |downlink| async move {
            let (transfers, network) = (&downlink.transfers, &*downlink.transfers.network);
            let converse = async {
                let too_many = |_| say!("network.socket-limit", most = SOCKETS);
                let _socket = transfers.sockets.try_acquire().map_err(too_many)?;
                let (stream, protocol) = tokio::select! {
                    connected = connect(network, &client, &mut url, protocols) => connected?,
                    _ = outbound.recv() => return Err(say!("network.socket-closed-early")),
                };
                downlink.send(Socket(id, SocketEvent::Open { protocol }), 0).await;
                let (sink, source) = stream.split();
                // The page may read a file while the socket is open.
                let check = || network.check_reach(&client, &url);
                tokio::select! { end = read(source, &downlink) => end, why = write(sink, outbound, &downlink, check) => Err(why) }
            };
            let closed = match converse.await {
                Ok((code, reason)) => SocketEvent::Closed { code, reason, error: None },
                Err(why) => SocketEvent::Closed { code: 1006, reason: String::new(), error: Some(why.text(transfers.language)) },
            };
            downlink.send_last(Socket(id, closed), 0).await;
        })
    }
}

/// Also changes the URL's scheme to that of the handshake, `http` or `https`.
async fn connect(
    network: &Network,
    client: &Client,
    url: &mut Url,
    protocols: Vec<String>,
) -> Result<(Stream, String)> {
    let scheme = match url.scheme() {
        "ws" => "http",
        "wss" => "https",
        scheme => return Err(say!("network.scheme", scheme)),
    };
    url.set_scheme(scheme).ok();
    let (key, is_page, context) =
        (handshake::client::generate_key(), client.role == Role::Page, client.same_site(url, "GET"));
    let headers = [
        ("connection", "Upgrade".into()),
        ("upgrade", "websocket".into()),
        ("sec-websocket-version", "13".into()),
        ("sec-websocket-key", key.clone()),
        ("sec-websocket-protocol", protocols.join(", ")),
        ("origin", if is_page { client.origin_header() } else { String::new() }),
        ("cookie", if is_page { to_header_value(&network.cookies.for_request(url, context)) } else { String::new() }),
    ];
    let headers =
        headers.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.into(), value)).collect();
    let crate::http::Response { inner: response, headers: answer, .. } =
        network.send(client, "GET", url, headers, None).await?;
    for (_, cookie) in answer.iter().filter(|(name, _)| is_page && name == "set-cookie") {
        network.cookies.set_from_response(url, &from_header_value(cookie), context);
    }
    if response.status() != 101
        || header(&answer, "sec-websocket-accept") != Some(&handshake::derive_accept_key(key.as_bytes()))
    {
        return Err(say!("network.socket-handshake", status = response.status().to_string()));
    }
    let protocol = header(&answer, "sec-websocket-protocol").map(String::from);
    if protocol.as_ref().map_or(!protocols.is_empty(), |chosen| !protocols.contains(chosen)) {
        return Err(say!("network.socket-protocol"));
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
async fn read(mut source: futures_util::stream::SplitStream<Stream>, downlink: &Downlink) -> Result<(u16, String)> {
    loop {
        let message = match source.next().await {
            // A connection that just drops closes uncleanly, but is no error.
            None | Some(Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                return Ok((1006, String::new()));
            }
            Some(message) => message.map_err(|error| explain(&error))?,
        };
        let data = match message {
            Message::Text(text) => SocketData::Text(Private(text.as_str().into())),
            Message::Binary(bytes) => SocketData::Binary(Bytes(bytes.into())),
            Message::Close(frame) => {
                // The library sends our answer to the close during the next read.
                tokio::time::timeout(CLOSING_TIMEOUT / 10, source.next()).await.ok();
                return Ok(
                    frame.map_or((1005, String::new()), |frame| (frame.code.into(), frame.reason.as_str().into()))
                );
            }
            _ => continue,
        };
        let size = data.size();
        downlink.wait_for_credit(size + SOCKET_MESSAGE_COST).await;
        downlink.send(Socket(downlink.id, SocketEvent::Data(data)), size).await;
    }
}

/// Ends only with the reason why the connection has failed.
async fn write(
    mut sink: futures_util::stream::SplitSink<Stream, Message>,
    mut outbound: mpsc::UnboundedReceiver<Outbound>,
    downlink: &Downlink,
    check: impl Fn() -> Result<()>,
) -> Phrase {
    while let Some(next) = outbound.recv().await {
        if let Err(why) = check() {
            return why;
        }
        match next {
            Outbound::Data(data, _room) => {
                let size = data.size();
                let message = match data {
                    SocketData::Text(text) => Message::text(text.0),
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
    tokio::time::sleep(CLOSING_TIMEOUT).await;
    say!("network.socket-no-close")
}
