//! A WebSocket's way between its agent and the browser process, which speaks the protocol.

use super::Job;
use crate::agent::agent;
use crate::engine::{Binary, Handle, Js, Natives, Text, Value, call, range_error, type_error, undefined};
use crate::event_loop::idle::Hold;
use crate::event_loop::{self, Inbox, Plan, Wait};
use crate::host::host;
use crate::object;
use crate::seam::agenda::Lane;
use std::sync::Arc;
use tabscope_protocol::limits::{PAYLOAD_BYTES, SOCKET_MESSAGE_COST, SOCKETS};
use tabscope_protocol::messages::RendererToBrowser as Message;
use tabscope_protocol::net::{SocketData, SocketEvent};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, Id};

pub(super) struct Socket {
    on_event: Value,
    /// While it opens or closes, it counts as a request.
    hold: Option<Hold>,
}

fn open(Text(url): Text, protocols: Vec<String>, on_event: Value) -> Js<Handle> {
    let (agent, url) = (agent(), url.parse().map_err(|_| type_error("Invalid URL"))?);
    if agent.requests.sockets.borrow().len() >= SOCKETS {
        return Err(range_error(&format!("A tab may have {SOCKETS} WebSockets open.")));
    }
    let id = Id::next();
    agent.requests.sockets.borrow_mut().insert(id, Socket { on_event, hold: Some(Hold::new(Source::Networking)) });
    host().network(Job::Listen(id, agent.inbox.clone(), Plan::origin("WebSocket")));
    host().network(Job::Send(Message::OpenSocket(id, url, protocols)));
    Ok(Handle(id))
}

fn set_hold(id: Id, hold: Option<Hold>) {
    agent().requests.sockets.borrow_mut().entry(id).and_modify(|socket| socket.hold = hold);
}

/// On the `http` thread.
pub(super) fn deliver(id: Id, inbox: &Arc<Inbox>, opened_by: Option<Arc<Event>>, event: SocketEvent) {
    let label = match event {
        SocketEvent::Open { .. } => "WebSocket open",
        SocketEvent::Data(_) => "WebSocket message",
        SocketEvent::Sent(_) => "WebSocket sent",
        SocketEvent::Closed { .. } => "WebSocket close",
    };
    let plan = Plan::on_behalf_of(opened_by, Source::WebSocket, label);
    event_loop::send(inbox, plan, Wait::Message, Lane::Of(id), move || dispatch(id, event));
}

fn dispatch(id: Id, event: SocketEvent) -> Js<()> {
    let sockets = &agent().requests.sockets;
    let Some(on_event) = sockets.borrow().get(&id).map(|socket| socket.on_event.clone()) else { return Ok(()) };
    let event = match event {
        SocketEvent::Open { protocol } => {
            set_hold(id, Hold::for_connection());
            object! { "kind": "open", "protocol": protocol }
        }
        SocketEvent::Data(data) => {
            host().network(Job::Send(Message::Credit(id, data.size() + SOCKET_MESSAGE_COST)));
            match data {
                SocketData::Text(text) => object! { "kind": "text", "text": text },
                SocketData::Binary(bytes) => object! { "kind": "binary", "bytes": Binary(bytes.0) },
            }
        }
        SocketEvent::Sent(length) => object! { "kind": "sent", "length": length },
        SocketEvent::Closed { code, reason, error } => {
            let _socket = sockets.borrow_mut().remove(&id);
            object! { "kind": "close", "code": code, "reason": reason, "clean": code != 1006, "error": error }
        }
    };
    call(&on_event, &undefined(), &[event?]).map(drop)
}

pub(super) fn install(natives: &Natives) {
    natives.add("openSocket", open);
    natives.add("sendToSocket", |Handle(id), data: Value| {
        let data = if data.is_string() {
            SocketData::Text(data.get::<Text>()?.0)
        } else {
            SocketData::Binary(Bytes(data.get::<Binary>()?.0))
        };
        if data.size() > PAYLOAD_BYTES {
            return Err(range_error(&format!("A WebSocket message may have {} MB.", PAYLOAD_BYTES >> 20)));
        }
        host().network(Job::Send(Message::SendToSocket(id, data)));
        Ok(())
    });
    natives.add("closeSocket", |Handle(id), code: Option<u16>, Text(reason)| {
        set_hold(id, Some(Hold::new(Source::Networking)));
        host().network(Job::Send(Message::CloseSocket(id, code, reason)));
    });
}
