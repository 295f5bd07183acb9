//! `--remote-debugging-port`: a WebSocket on loopback, and the addresses that clients ask first.
//!
//! Whoever connects can run code and read files as the user, so `guard` stands before every route.

use super::browser::version;
use super::client::{Client, MESSAGE_BYTES};
use super::server::{Inbound, Inbox};
use crate::playground;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use std::net::{Ipv4Addr, TcpListener};
use tabscope_browser::Result;
use tabscope_words::{Phrase, say};

/// Gives the `ws://` address.
pub fn listen(port: u16, inbox: Inbox) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| say!("cli.cannot-listen", address = format!("127.0.0.1:{port}"), error))?;
    tabscope_network::keep_pages_from(listener.local_addr()?.port());
    let path = format!("/devtools/browser/{:016x}", getrandom::u64().map_err(Phrase::verbatim)?);
    let address = format!("ws://{}{path}", listener.local_addr()?);
    let facts = version();
    let facts = Json(json!({
        "Browser": facts["product"],
        "Protocol-Version": facts["protocolVersion"],
        "User-Agent": facts["userAgent"],
        "webSocketDebuggerUrl": address,
    }));
    let describe = get(move || std::future::ready(facts.clone()));
    let routes = Router::new()
        .route("/json/version", describe.clone())
        .route("/json/version/", describe)
        .route(&path, get(upgrade))
        .layer(middleware::from_fn(guard))
        .with_state(inbox);
    playground::serve(listener, routes)?;
    Ok(address)
}

/// A name other than `localhost` could be an attacker's, pointed at this machine. A page's WebSocket always has an
/// `Origin`, and a driver's has none. Our own tabs cannot connect at all.
async fn guard(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    if !matches!(name, "localhost" | "127.0.0.1") || request.headers().contains_key(header::ORIGIN) {
        return (StatusCode::FORBIDDEN, "Only a program on this machine may use this port.\n").into_response();
    }
    next.run(request).await
}

async fn upgrade(State(inbox): State<Inbox>, socket: WebSocketUpgrade) -> Response {
    socket.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES).on_upgrade(|socket| converse(socket, inbox))
}

async fn converse(mut socket: WebSocket, inbox: Inbox) {
    let (client, mut outbox) = Client::new();
    let id = client.id;
    inbox.send(Inbound::Connected(client)).ok();
    let mut end = Inbound::Died(id);
    loop {
        tokio::select! {
            message = outbox.recv() => {
                let Some(mut message) = message else { break };
                if socket.send(Message::Text(std::mem::take(&mut message.text).into())).await.is_err() {
                    break;
                }
            }
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => _ = inbox.send(Inbound::Message(id, text.as_str().into())),
                Some(Ok(Message::Close(_))) => end = Inbound::Gone(id),
                Some(Ok(_)) => {}
                _ => break,
            },
        }
    }
    inbox.send(end).ok();
}
