//! Turns the network's reports into the protocol's events.

use super::super::server::Server;
use super::super::{fetch, frames};
use super::bodies::Side;
use super::conditions;
use super::request::{Answer, Request, describe, head_text, raw_response_headers, request_headers};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;
use tabscope_network::Hop;
use tabscope_network::watch::{News, Place, Purpose, Report, WATCHED_BODY_BYTES};
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::net::{Destination, Headers, SocketData, header};
use tabscope_protocol::{DocumentId, RequestId};

const ABORTED: &str = "net::ERR_ABORTED";

/// The requests of all pages.
#[derive(Default)]
pub struct Traffic {
    open: RefCell<BTreeMap<RequestId, Request>>,
    /// `--ignore-certificate-errors`
    pub ignores_certificates: Cell<bool>,
}

impl Traffic {
    pub fn has_open_requests(&self) -> bool {
        self.open.borrow().values().any(|request| request.purpose != Purpose::Socket)
    }

    /// A WebSocket does not count.
    pub fn open_requests_of(&self, document: DocumentId) -> usize {
        let open = self.open.borrow();
        open.values().filter(|it| it.place.document == document && it.purpose != Purpose::Socket).count()
    }
}

/// When something happened, in seconds on both of the protocol's clocks.
#[derive(Clone, Copy)]
struct Moment {
    timestamp: f64,
    wall_time: f64,
}

/// A request that belongs to no page goes on as planned, since its reports are dropped.
pub fn note(server: &Server, Report { request: key, place, time, news }: Report) {
    let at = Moment {
        timestamp: frames::timestamp() - time.elapsed().unwrap_or_default().as_secs_f64(),
        wall_time: time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
    };
    let known = server.traffic.open.borrow_mut().remove(&key);
    let still_open = match (known, news) {
        (known, News::Planned(purpose, hop)) => plan(server, (key, place), known, purpose, hop, at),
        (Some(request), news) => request.take(news, at),
        (None, _) => None,
    };
    server.traffic.open.borrow_mut().extend(still_open.map(|request| (key, request)));
}

/// `before` is the hop that was redirected.
fn plan(
    server: &Server,
    (key, place): (RequestId, Place),
    before: Option<Request>,
    purpose: Purpose,
    mut hop: Box<Hop>,
    at: Moment,
) -> Option<Request> {
    let page = match &before {
        Some(before) => before.page.clone(),
        None => {
            let mut pages = server.pages().into_iter();
            pages.find(|page| page.frames.borrow().iter().any(|frame| frame.place.frame == place.navigable))?
        }
    };
    let id = match purpose {
        Purpose::Resource(Destination::Document, _) => place.document.0.to_string(),
        _ => format!("{}.{}", place.document.0, key.0),
    };
    conditions::add_headers(&page, &mut hop, purpose == Purpose::Preflight);
    hop.ignores_certificates = server.traffic.ignores_certificates.get();
    let redirects = before.as_ref().map_or(0, |before| before.redirects + 1);
    let request = Request { id, page, place, purpose, hop, redirects, start: at.timestamp, answer: None };
    match purpose {
        Purpose::Socket => request.announce_socket(at),
        _ => request.announce(before.as_ref(), at),
    }
    Some(request)
}

/// A document that is only an answer, or a file to save, replaces no other.
fn brings_no_document(head: &Incoming) -> bool {
    let disposition = header(&head.headers, "content-disposition").unwrap_or_default().to_ascii_lowercase();
    matches!(head.status, 204 | 205) || disposition.starts_with("attachment")
}

fn describe_frame(data: SocketData, is_sent: bool) -> Value {
    let (opcode, payload) = match data {
        SocketData::Text(text) => (1, text.0),
        SocketData::Binary(bytes) => (2, BASE64_STANDARD.encode(bytes.0)),
    };
    json!({ "response": { "opcode": opcode, "mask": is_sent, "payloadData": payload } })
}

impl Request {
    /// Gives itself back unless it is over.
    fn take(mut self, news: News, at: Moment) -> Option<Request> {
        match news {
            News::Waiting(decision) => fetch::decide(&self, decision),
            News::Challenged(realm, authorization) => fetch::authenticate(&self, &realm, authorization),
            News::Answered(head, sent) => self.note_answer(head, sent, at),
            News::Accepted => self.announce_response(at),
            News::FrameSent(data) => self.emit("Network.webSocketFrameSent", describe_frame(data, true), at),
            News::FrameReceived(data) => self.emit("Network.webSocketFrameReceived", describe_frame(data, false), at),
            News::Finished(size, body) => {
                self.finish(size, body, at);
                return None;
            }
            News::Failed(name) => {
                self.fail(&name, at);
                return None;
            }
            News::Planned(..) => unreachable!("it makes a new request"),
        }
        Some(self)
    }

    fn emit(&self, method: &str, mut params: Value, at: Moment) {
        params["requestId"] = self.id.as_str().into();
        params["timestamp"] = at.timestamp.into();
        self.page.emit(method, &params);
    }

    /// Clients know a preflight by its having no frame.
    fn emit_with_place(&self, method: &str, mut params: Value, at: Moment) {
        params["type"] = self.resource_type().into();
        params["loaderId"] = self.place.document.0.to_string().into();
        if self.purpose != Purpose::Preflight {
            params["frameId"] = self.frame_id().into();
        }
        self.emit(method, params, at);
    }

    fn keep(&self, side: Side, body: Option<Vec<u8>>) {
        if self.page.sessions.borrow().iter().any(|session| session.has_enabled("Network")) {
            self.page.bodies.keep(&self.id, side, body);
        }
    }

    fn announce(&self, before: Option<&Request>, at: Moment) {
        let owner = self.page.frame_with_document(self.place.document.0.into());
        let document_url = owner.map_or_else(|_| self.hop.url.to_string(), |frame| frame.url.borrow().clone());
        let initiator = if self.purpose == Purpose::Preflight { "preflight" } else { "other" };
        let mut params = json!({
            "documentURL": document_url,
            "request": describe(&self.hop),
            "wallTime": at.wall_time,
            "initiator": { "type": initiator },
            "redirectHasExtraInfo": false,
        });
        if let Some(before) = before
            && let Some(answer) = &before.answer
        {
            params["redirectResponse"] = before.describe_response(answer);
            params["redirectHasExtraInfo"] = answer.is_from_a_server.into();
        }
        self.emit_with_place("Network.requestWillBeSent", params, at);
        if let Some(body) = &self.hop.body {
            self.keep(Side::Request, (body.0.len() <= WATCHED_BODY_BYTES).then(|| body.0.clone()));
        }
    }

    fn announce_socket(&self, at: Moment) {
        // The handshake's URL has http: for ws:, and https: for wss:.
        let url = self.hop.url.as_str().replacen("http", "ws", 1);
        self.emit("Network.webSocketCreated", json!({ "url": url }), at);
        let handshake =
            json!({ "wallTime": at.wall_time, "request": { "headers": request_headers(&self.hop.headers) } });
        self.emit("Network.webSocketWillSendHandshakeRequest", handshake, at);
    }

    fn note_answer(&mut self, head: Box<Incoming>, sent: Option<Headers>, at: Moment) {
        let (status, headers, text) = (head.status, raw_response_headers(&head), head_text(&head));
        if self.purpose == Purpose::Socket {
            let response = json!({ "status": status, "statusText": head.status_text, "headers": headers });
            self.emit("Network.webSocketHandshakeResponseReceived", json!({ "response": response }), at);
        } else if let Some(sent) = &sent {
            let request = json!({ "headers": request_headers(sent), "associatedCookies": [] });
            self.emit("Network.requestWillBeSentExtraInfo", request, at);
            let response =
                json!({ "statusCode": status, "headers": headers, "headersText": text, "blockedCookies": [] });
            self.emit("Network.responseReceivedExtraInfo", response, at);
        }
        self.answer = Some(Answer { head, is_from_a_server: sent.is_some(), time: at.timestamp });
    }

    fn announce_response(&self, at: Moment) {
        let Some(answer) = &self.answer else { return };
        let params = json!({ "response": self.describe_response(answer), "hasExtraInfo": answer.is_from_a_server });
        self.emit_with_place("Network.responseReceived", params, at);
    }

    fn finish(&self, size: usize, body: Option<Vec<u8>>, at: Moment) {
        let Some(Answer { head, .. }) = &self.answer else { return };
        if self.purpose == Purpose::Socket {
            return self.emit("Network.webSocketClosed", json!({}), at);
        } else if self.is_document() && brings_no_document(head) {
            return self.fail(ABORTED, at);
        } else if self.is_document() && self.frame_id() == self.page.id() {
            self.page.bodies.keep_only(&self.id);
        }
        self.keep(Side::Response, body);
        // The size before decoding is known only from the header.
        let declared = header(&head.headers, "content-length").and_then(|length| length.parse::<usize>().ok());
        let transferred = head_text(head).len().saturating_add(declared.filter(|_| size > 0).unwrap_or(size));
        self.emit("Network.loadingFinished", json!({ "encodedDataLength": transferred }), at);
    }

    fn fail(&self, name: &str, at: Moment) {
        if self.purpose != Purpose::Socket {
            let params = json!({ "type": self.resource_type(), "errorText": name, "canceled": name == ABORTED });
            return self.emit("Network.loadingFailed", params, at);
        }
        if name != ABORTED {
            let message = format!("Error in connection establishment: {name}");
            self.emit("Network.webSocketFrameError", json!({ "errorMessage": message }), at);
        }
        self.emit("Network.webSocketClosed", json!({}), at);
    }
}
