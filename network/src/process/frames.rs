//! The frames of a WebSocket, after its handshake.

use super::explain;
use super::service::Reporter;
use crate::Result;
use futures_util::{SinkExt, StreamExt};
use std::time::Duration;
use tabscope_protocol::exchange::NetworkToBrowser::GotFrame;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::net::{SocketData, SocketEvent};
use tabscope_protocol::{Bytes, Private};
use tabscope_words::{Phrase, say};
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{self, CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// How long a server gets to answer a close.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(2);

pub enum Outbound {
    Data(SocketData),
    Close(Option<u16>, String),
}

type Stream = WebSocketStream<reqwest::Upgraded>;

pub async fn converse(
    response: reqwest::Response,
    outbound: mpsc::UnboundedReceiver<Outbound>,
    to: &Reporter,
) -> Result<()> {
    let upgraded = response.upgrade().await.map_err(|error| explain(&error))?;
    let limits = WebSocketConfig::default()
        .max_message_size(Some(PAYLOAD_BYTES))
        .max_frame_size(Some(PAYLOAD_BYTES))
        .read_buffer_size(16 << 10);
    let (sink, source) = WebSocketStream::from_raw_socket(upgraded, protocol::Role::Client, Some(limits)).await.split();
    let (code, reason) =
        tokio::select! { biased; why = write(sink, outbound, to) => Err(why), end = read(source, to) => end }?;
    to.send(GotFrame(to.id, SocketEvent::Closed { code, reason, error: None })).await;
    Ok(())
}

/// Ends with the code and the reason of the server's close.
async fn read(mut source: futures_util::stream::SplitStream<Stream>, to: &Reporter) -> Result<(u16, String)> {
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
        to.send(GotFrame(to.id, SocketEvent::Data(data))).await;
    }
}

/// Ends only with the reason why the connection has failed.
async fn write(
    mut sink: futures_util::stream::SplitSink<Stream, Message>,
    mut outbound: mpsc::UnboundedReceiver<Outbound>,
    to: &Reporter,
) -> Phrase {
    while let Some(next) = outbound.recv().await {
        match next {
            Outbound::Data(data) => {
                let size = data.size();
                let message = match data {
                    SocketData::Text(text) => Message::text(text.0),
                    SocketData::Binary(bytes) => Message::binary(bytes.0),
                };
                if sink.send(message).await.is_ok() {
                    to.send(GotFrame(to.id, SocketEvent::Sent(size))).await;
                }
            }
            Outbound::Close(code, reason) => {
                let frame = code
                    .or((!reason.is_empty()).then_some(1000))
                    .map(|code| CloseFrame { code: code.into(), reason: reason.into() });
                sink.send(Message::Close(frame)).await.ok();
                break;
            }
        }
    }
    tokio::time::sleep(CLOSING_TIMEOUT).await;
    say!("network.socket-no-close")
}
