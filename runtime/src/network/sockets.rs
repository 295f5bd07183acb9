//! A WebSocket's way between its agent and the browser process, which speaks the protocol.

use super::{Job, listening};
use crate::agent::agent;
use crate::engine::{Binary, Js, Natives, Text, Value, call, range_error, type_error, undefined};
use crate::event_loop::idle::Hold;
use crate::event_loop::{self, Inbox, Plan, Ticket};
use crate::host::host;
use crate::object;
use crate::realm::{self, RealmId};
use crate::scheduler::{Lane, Wait, scheduler};
use crate::{browser, findings};
use crossbeam_channel::Sender;
use std::sync::Arc;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::limits::{PAYLOAD_BYTES, SOCKET_MESSAGE_COST, SOCKETS};
use tabscope_protocol::messages::RendererToBrowser as Message;
use tabscope_protocol::net::{SocketData, SocketEvent};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_protocol::{Bytes, Private, RequestId};
use url::Url;

pub(super) struct Socket {
    on_event: Value,
    pub(super) realm: RealmId,
    /// While it opens or closes, it counts as a request.
    hold: Option<Hold>,
    /// Whether what it says is gathered until it pauses, and whether a task for that is queued.
    is_steered: bool,
    will_listen: bool,
}

fn open(Text(url): Text, protocols: Vec<String>, on_event: Value) -> Js<u32> {
    let (agent, url) = (agent(), url.parse::<Url>().map_err(|_| type_error("Invalid URL"))?);
    if agent.requests.sockets.borrow().len() >= SOCKETS {
        return Err(range_error(&format!("A tab may have {SOCKETS} WebSockets open.")));
    }
    let (id, is_to_itself) = (RequestId::next(), host().serves(&url));
    let is_within_the_run = event_loop::is_served_in_the_run(&url);
    let is_steered = scheduler().names_events() && !is_to_itself && !is_within_the_run;
    agent.requests.sockets.borrow_mut().insert(
        id,
        Socket {
            on_event,
            realm: realm::current(),
            hold: Some(Hold::new(Source::Networking)),
            is_steered,
            will_listen: false,
        },
    );
    let opened_by = Plan::origin(Kind::Socket);
    let plan = Plan::on_behalf_of(opened_by.clone(), Source::WebSocket, Kind::SocketOpen);
    // A script's own server answers only if the loop goes on.
    let wait = if is_to_itself || is_within_the_run { Wait::Indefinite } else { Wait::Outside };
    let first = Some(event_loop::wait_holding(plan, wait, Lane::Request(id), None, move |event| dispatch(id, event)));
    host().network(Job::Listen(
        id,
        Listener {
            inbox: agent.inbox.clone(),
            opened_by,
            first,
            gathered: is_steered.then(Vec::new),
            watcher: None,
            has_closed: false,
        },
    ));
    if !is_within_the_run {
        findings::leave_out(LeftOut::Socket(url[url::Position::BeforeHost..url::Position::AfterPath].into()));
    }
    host().network(Job::Send(browser::current_document(), Message::OpenSocket(id, url, protocols)));
    Ok(id.0)
}

fn set_hold(id: RequestId, hold: Option<Hold>) {
    agent().requests.sockets.borrow_mut().entry(id).and_modify(|socket| socket.hold = hold);
}

/// Before whatever the other end may answer.
fn listen_soon(id: RequestId) {
    let is_needed = |socket: &mut Socket| socket.is_steered && !std::mem::replace(&mut socket.will_listen, true);
    if !agent().requests.sockets.borrow_mut().get_mut(&id).is_some_and(is_needed) {
        return;
    }
    host().network(Job::Watch(id, crossbeam_channel::unbounded().0));
    let listen = move |()| {
        agent().requests.sockets.borrow_mut().entry(id).and_modify(|socket| socket.will_listen = false);
        listening::wait_for_a_pause(id);
        host().network(Job::Release(id));
        super::flush();
        Ok(())
    };
    let plan = Plan::new(Source::WebSocket, Kind::SocketListen);
    event_loop::wait_for(plan, Wait::Housekeeping, Lane::Source(Source::WebSocket), listen)
        .redeem(Handover::Response, ());
}

/// Where the `http` thread sends a socket's events.
pub struct Listener {
    inbox: Arc<Inbox>,
    opened_by: Option<Arc<Event>>,
    /// The task of the first event is planned from the start, since it is sure to come, as a response is.
    first: Option<Ticket<SocketEvent>>,
    /// Events that wait for `release`. None while they are passed on as they come.
    gathered: Option<Vec<SocketEvent>>,
    watcher: Option<Sender<()>>,
    has_closed: bool,
}

impl Listener {
    pub(super) fn is_over(&self) -> bool {
        self.has_closed && self.gathered.as_ref().is_none_or(Vec::is_empty)
    }

    pub(super) fn watch(&mut self, watcher: Sender<()>) {
        self.gathered.get_or_insert_default();
        self.watcher = (!self.has_closed).then_some(watcher);
    }

    pub(super) fn release(&mut self, id: RequestId) {
        let mut events = self.gathered.take().unwrap_or_default();
        // What was sent and what was heard arrive in either order.
        events.sort_by_key(|event| !matches!(event, SocketEvent::Sent(_)));
        events.into_iter().for_each(|event| self.deliver(id, event));
    }

    pub(super) fn deliver(&mut self, id: RequestId, event: SocketEvent) {
        self.has_closed |= matches!(event, SocketEvent::Closed { .. });
        if let Some(ticket) = self.first.take() {
            return ticket.redeem(Handover::Response, event);
        }
        if let Some(gathered) = &mut self.gathered {
            gathered.push(event);
            self.watcher.take_if(|watcher| watcher.send(()).is_err() || self.has_closed);
            return;
        }
        let kind = match event {
            SocketEvent::Open { .. } => Kind::SocketOpen,
            SocketEvent::Data(_) => Kind::SocketMessage,
            SocketEvent::Sent(_) => Kind::SocketSent,
            SocketEvent::Closed { .. } => Kind::SocketClose,
        };
        let plan = Plan::on_behalf_of(self.opened_by.clone(), Source::WebSocket, kind);
        event_loop::send(&self.inbox, plan, Wait::Message, Lane::Request(id), move || dispatch(id, event));
    }
}

fn dispatch(id: RequestId, event: SocketEvent) -> Js<()> {
    let sockets = &agent().requests.sockets;
    let Some((on_event, realm)) = sockets.borrow().get(&id).map(|socket| (socket.on_event.clone(), socket.realm))
    else {
        return Ok(());
    };
    realm::switch_to(realm);
    let event = match event {
        SocketEvent::Open { protocol } => {
            set_hold(id, Hold::for_connection());
            listen_soon(id);
            object! { "kind": "open", "protocol": protocol }
        }
        SocketEvent::Data(data) => {
            host().network(Job::Send(None, Message::Credit(id, data.size() + SOCKET_MESSAGE_COST)));
            match data {
                SocketData::Text(text) => object! { "kind": "text", "text": text.0 },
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
    natives.add("sendToSocket", |id: u32, data: Value| {
        let data = if data.is_string() {
            SocketData::Text(Private(data.get::<Text>()?.0))
        } else {
            SocketData::Binary(Bytes(data.get::<Binary>()?.0))
        };
        if data.size() > PAYLOAD_BYTES {
            return Err(range_error(&format!("A WebSocket message may have {} MB.", PAYLOAD_BYTES >> 20)));
        }
        listen_soon(RequestId(id));
        host().network(Job::Send(None, Message::SendToSocket(RequestId(id), data)));
        Ok(())
    });
    natives.add("closeSocket", |id: u32, code: Option<u16>, Text(reason)| {
        set_hold(RequestId(id), Some(Hold::new(Source::Networking)));
        listen_soon(RequestId(id));
        host().network(Job::Send(None, Message::CloseSocket(RequestId(id), code, reason)));
    });
}
