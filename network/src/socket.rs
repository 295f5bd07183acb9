//! <https://websockets.spec.whatwg.org/>

use crate::body::Source;
use crate::http::{Hop, Response, from_header_value, to_header_value};
use crate::line::{Exchange, out_of_turn};
use crate::transfers::{Downlink, Misuse, Transfers};
use crate::watch::{News, Purpose, Watch};
use crate::{Client, Network, Result, Role};
use std::collections::VecDeque;
use std::sync::Arc;
use tabscope_protocol::RequestId;
use tabscope_protocol::exchange::{BrowserToNetwork, NetworkToBrowser};
use tabscope_protocol::limits::{SOCKET_MESSAGE_COST, SOCKETS};
use tabscope_protocol::messages::BrowserToRenderer::Socket;
use tabscope_protocol::net::{SocketData, SocketEvent, header};
use tabscope_words::{Phrase, say};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio_tungstenite::tungstenite::handshake;
use url::Url;

pub enum Outbound {
    Data(SocketData, OwnedSemaphorePermit),
    Close(Option<u16>, String),
    Fail(Phrase),
}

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
            let mut watch = network.watch(&client, Purpose::Socket);
            let converse = async {
                let too_many = |_| say!("network.socket-limit", most = SOCKETS);
                let _socket = transfers.sockets.try_acquire().map_err(too_many)?;
                let (exchange, protocol) = tokio::select! {
                    connected = connect(network, &client, &mut url, protocols, watch.as_ref()) => connected?,
                    _ = outbound.recv() => return Err(say!("network.socket-closed-early")),
                };
                downlink.send(Socket(id, SocketEvent::Open { protocol }), 0).await;
                // The page may read a file while the socket is open.
                let check = || network.check_reach(&client, &url);
                relay(exchange, outbound, &downlink, watch.as_ref(), check).await
            };
            let outcome: Result<(u16, String)> = converse.await;
            watch.iter_mut().for_each(|watch| watch.end(outcome.as_ref().err()));
            let closed = match outcome {
                Ok((code, reason)) => SocketEvent::Closed { code, reason, error: None },
                Err(why) => {
                    SocketEvent::Closed { code: 1006, reason: String::new(), error: Some(why.text(transfers.language)) }
                }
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
    watch: Option<&Watch>,
) -> Result<(Exchange, String)> {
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
    let Response { head, source, .. } = network.send_single(client, Hop::new("GET", url, headers), watch).await?;
    let answer = head.headers;
    for (_, cookie) in answer.iter().filter(|(name, _)| is_page && name == "set-cookie") {
        network.cookies.set_from_response(url, &from_header_value(cookie), context);
    }
    if head.status != 101
        || header(&answer, "sec-websocket-accept") != Some(&handshake::derive_accept_key(key.as_bytes()))
    {
        return Err(say!("network.socket-handshake", status = format!("{} {}", head.status, head.status_text)));
    }
    let protocol = header(&answer, "sec-websocket-protocol").map(String::from);
    if protocol.as_ref().map_or(!protocols.is_empty(), |chosen| !protocols.contains(chosen)) {
        return Err(say!("network.socket-protocol"));
    }
    let Source::Http(exchange) = source else { return Err(out_of_turn()) };
    Ok((exchange, protocol.unwrap_or_default()))
}

/// Between the page and the network process. Ends with the code and the reason of the server's close.
async fn relay(
    mut exchange: Exchange,
    mut outbound: mpsc::UnboundedReceiver<Outbound>,
    downlink: &Downlink,
    watch: Option<&Watch>,
    check: impl Fn() -> Result<()>,
) -> Result<(u16, String)> {
    let (mut unsent, mut heard) = (VecDeque::new(), None::<SocketData>);
    loop {
        // A page that does not read can still send.
        let size = heard.as_ref().map(SocketData::size);
        tokio::select! {
            biased;
            Some(next) = outbound.recv() => {
                check()?;
                exchange.post(match next {
                    Outbound::Data(data, room) => {
                        unsent.push_back(room);
                        watch.iter().for_each(|watch| watch.tell(News::FrameSent(data.clone())));
                        BrowserToNetwork::SendFrame(exchange.id, data)
                    }
                    Outbound::Close(code, reason) => BrowserToNetwork::SendClose(exchange.id, code, reason),
                    Outbound::Fail(why) => return Err(why),
                });
            }
            () = downlink.wait_for_credit(size.unwrap_or(0) + SOCKET_MESSAGE_COST), if size.is_some() => {
                let Some(data) = heard.take() else { continue };
                watch.iter().for_each(|watch| watch.tell(News::FrameReceived(data.clone())));
                downlink.send(Socket(downlink.id, SocketEvent::Data(data)), size.unwrap_or(0)).await;
            }
            report = exchange.next(), if size.is_none() => match report? {
                NetworkToBrowser::GotFrame(_, SocketEvent::Data(data)) => heard = Some(data),
                NetworkToBrowser::GotFrame(_, SocketEvent::Closed { code, reason, .. }) => return Ok((code, reason)),
                NetworkToBrowser::GotFrame(_, sent @ SocketEvent::Sent(_)) => {
                    unsent.pop_front();
                    downlink.send(Socket(downlink.id, sent), 0).await;
                }
                _ => return Err(out_of_turn()),
            },
        }
    }
}
