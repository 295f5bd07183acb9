//! <https://chromedevtools.github.io/devtools-protocol/tot/Fetch/>: a request waits until a client says what becomes of it.

use super::call::{Call, Error, Reply, done};
use super::network::conditions;
use super::network::request::{Request, describe, parse_headers};
use super::session::Session;
use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;
use tabscope_network::watch::{Decision, Purpose};
use tabscope_network::{Hop, to_header_value};
use tabscope_protocol::Bytes;
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::net::{Headers, header};
use tokio::sync::oneshot;
use tokio::task::spawn_local;
use url::Url;
use wildcard::Wildcard;

/// They belong to the connection, so a client may not set them.
const UNSAFE_HEADERS: [&str; 9] =
    ["content-length", "cookie2", "host", "keep-alive", "set-cookie", "te", "trailer", "transfer-encoding", "upgrade"];

/// What one session intercepts. Dropping it lets its requests go on.
#[derive(Default)]
pub struct Interception {
    /// Of the URL, and the resource type.
    patterns: Vec<(Wildcard<'static>, Option<String>)>,
    handles_authentication: bool,
    paused: BTreeMap<String, (Box<Hop>, oneshot::Sender<Decision>)>,
    challenged: BTreeMap<String, oneshot::Sender<String>>,
}

impl Interception {
    fn wants(&self, hop: &Hop, resource_type: &str) -> bool {
        self.patterns.iter().any(|(url, only)| {
            url.is_match(hop.url[..url::Position::AfterQuery].as_bytes())
                && only.as_ref().is_none_or(|only| only == resource_type)
        })
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    patterns: Option<Vec<Pattern>>,
    handle_auth_requests: bool,
    request_id: String,
    url: Option<Url>,
    method: Option<String>,
    post_data: Option<String>,
    headers: Option<Vec<Header>>,
    intercept_response: bool,
    response_code: u16,
    response_phrase: Option<String>,
    response_headers: Vec<Header>,
    body: String,
    error_reason: String,
    auth_challenge_response: Credentials,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Pattern {
    url_pattern: Option<String>,
    resource_type: Option<String>,
    request_stage: Option<String>,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Credentials {
    response: String,
    username: String,
    password: String,
}

/// It stays the same when the hop is sent again with credentials, which is how clients notice that those were wrong.
fn interception_id(request: &Request) -> String {
    format!("interception-{}-{}", request.id, request.redirects)
}

fn event_for(request: &Request) -> Value {
    json!({ "requestId": interception_id(request), "frameId": request.frame_id(), "resourceType": request.resource_type() })
}

/// Each session that wants the hop gets it in turn, as the one before has left it.
pub fn decide(request: &Request, mut decision: oneshot::Sender<Decision>) {
    let (page, mut hop, id) = (request.page.clone(), request.hop.clone(), interception_id(request));
    let (resource_type, mut event) = (request.resource_type(), event_for(request));
    event["networkId"] = request.id.as_str().into();
    let sessions = if request.purpose == Purpose::Socket { Vec::new() } else { page.sessions.borrow().clone() };
    spawn_local(async move {
        let consult = async {
            for session in &sessions {
                if !session.interception.borrow().wants(&hop, resource_type) {
                    continue;
                }
                match pause(session, &id, &hop, event.clone()).await {
                    Ok(Decision::Send(changed)) => hop = changed,
                    Ok(other) => return other,
                    Err(_) => {}
                }
            }
            conditions::send(&page, hop).await
        };
        let decided = tokio::select! { decided = consult => Some(decided), () = decision.closed() => None };
        sessions.iter().for_each(|session| _ = session.interception.borrow_mut().paused.remove(&id));
        decided.map(|decided| decision.send(decided));
    });
}

fn pause(session: &Session, id: &str, hop: &Hop, mut event: Value) -> oneshot::Receiver<Decision> {
    let ((sender, decision), mut hop) = (oneshot::channel(), Box::new(hop.clone()));
    event["request"] = describe(&hop);
    // The client sees the cookies of now, and the server gets those of when the request leaves.
    let cookies = hop.cookies.take().filter(|cookies| !cookies.is_empty());
    if let Some(cookies) = cookies.filter(|_| header(&hop.headers, "cookie").is_none()) {
        event["request"]["headers"]["Cookie"] = cookies.into();
    }
    session.interception.borrow_mut().paused.insert(id.into(), (hop, sender));
    session.emit("Fetch.requestPaused", &event);
    decision
}

/// With no session to ask, the page gets the server's refusal.
pub fn authenticate(request: &Request, realm: &str, authorization: oneshot::Sender<String>) {
    let handles_it = |session: &&Rc<Session>| {
        let interception = session.interception.borrow();
        interception.handles_authentication && interception.wants(&request.hop, request.resource_type())
    };
    let Some(session) = request.page.sessions.borrow().iter().find(handles_it).cloned() else { return };
    let (mut event, origin) = (event_for(request), request.hop.url.origin().ascii_serialization());
    event["request"] = describe(&request.hop);
    event["authChallenge"] = json!({ "source": "Server", "origin": origin, "scheme": "basic", "realm": realm });
    let mut interception = session.interception.borrow_mut();
    interception.challenged.retain(|_, earlier| !earlier.is_closed());
    interception.challenged.insert(interception_id(request), authorization);
    session.emit("Fetch.authRequired", &event);
}

fn no_response_stage() -> Error {
    Error::new("Pausing at the response stage is not supported")
}

fn unknown_id() -> Error {
    Error::new("Invalid InterceptionId.")
}

fn decode(text: &str) -> Reply<Vec<u8>> {
    BASE64_STANDARD.decode(text).map_err(Error::invalid)
}

fn compile(
    Pattern { url_pattern, resource_type, request_stage }: Pattern,
) -> Reply<(Wildcard<'static>, Option<String>)> {
    if request_stage.is_some_and(|stage| stage != "Request") {
        return Err(no_response_stage());
    }
    let url = Wildcard::from_owned(url_pattern.unwrap_or_else(|| "*".into()).into_bytes());
    Ok((url.map_err(Error::invalid)?, resource_type))
}

fn headers_of(entries: Vec<Header>) -> Reply<Headers> {
    parse_headers(entries.into_iter().map(|entry| (entry.name, entry.value)))
}

fn changed(hop: &Hop, params: Params) -> Reply<Decision> {
    let mut hop = Box::new(hop.clone());
    if params.intercept_response {
        return Err(no_response_stage());
    }
    if let Some(entries) = params.headers {
        hop.headers = headers_of(entries)?;
        if let Some((name, _)) = hop.headers.iter().find(|(name, _)| UNSAFE_HEADERS.contains(&name.as_str())) {
            return Err(Error::new(format!("Unsafe header: {name}")));
        }
    }
    if let Some(url) = params.url {
        if ![&url, &hop.url].iter().all(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(Error::new("Only an http: or https: URL can take the place of another"));
        }
        hop.url = url;
    }
    if let Some(data) = params.post_data {
        hop.body = Some(Bytes(decode(&data)?));
    }
    if let Some(method) = params.method {
        hop.method = method;
    }
    Ok(Decision::Send(hop))
}

fn fulfilled(params: Params) -> Reply<Decision> {
    let invalid = || Error::new("Invalid http status code or phrase");
    let status = StatusCode::from_u16(params.response_code).map_err(|_| invalid())?;
    let phrase = params.response_phrase.as_deref().or(status.canonical_reason()).ok_or_else(invalid)?;
    let head = Incoming {
        status: status.as_u16(),
        status_text: to_header_value(phrase),
        headers: headers_of(params.response_headers)?,
        server: None,
        is_http2: false,
    };
    Ok(Decision::Fulfil(Box::new(head), decode(&params.body)?))
}

fn failed(reason: &str) -> Reply<Decision> {
    let name = match reason {
        "Failed" => "FAILED",
        "Aborted" => "ABORTED",
        "TimedOut" => "TIMED_OUT",
        "AccessDenied" => "ACCESS_DENIED",
        "ConnectionClosed" => "CONNECTION_CLOSED",
        "ConnectionReset" => "CONNECTION_RESET",
        "ConnectionRefused" => "CONNECTION_REFUSED",
        "ConnectionAborted" => "CONNECTION_ABORTED",
        "ConnectionFailed" => "CONNECTION_FAILED",
        "NameNotResolved" => "NAME_NOT_RESOLVED",
        "InternetDisconnected" => "INTERNET_DISCONNECTED",
        "AddressUnreachable" => "ADDRESS_UNREACHABLE",
        "BlockedByClient" => "BLOCKED_BY_CLIENT.Inspector",
        "BlockedByResponse" => "BLOCKED_BY_RESPONSE",
        _ => return Err(Error::invalid("Invalid errorReason")),
    };
    Ok(Decision::Fail(format!("net::ERR_{name}")))
}

pub fn handle(session: &Session, call: &Call) -> Reply {
    let (params, mut interception): (Params, _) = (call.params()?, session.interception.borrow_mut());
    let id = params.request_id.clone();
    // A call that is refused leaves its request paused.
    let decision = match &*call.method {
        "Fetch.continueRequest" => changed(&interception.paused.get(&id).ok_or_else(unknown_id)?.0, params)?,
        "Fetch.fulfillRequest" => fulfilled(params)?,
        "Fetch.failRequest" => failed(&params.error_reason)?,
        "Fetch.continueWithAuth" => {
            let authorization = interception.challenged.remove(&id).ok_or_else(unknown_id)?;
            let Credentials { response, username, password } = params.auth_challenge_response;
            if response == "ProvideCredentials" {
                authorization.send(format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}")))).ok();
            }
            return done();
        }
        "Fetch.enable" => {
            let patterns = params.patterns.unwrap_or_else(|| vec![Pattern::default()]);
            interception.patterns = patterns.into_iter().map(compile).collect::<Reply<_>>()?;
            interception.handles_authentication = params.handle_auth_requests;
            return done();
        }
        "Fetch.disable" => {
            *interception = Interception::default();
            return done();
        }
        _ => return call.unknown(),
    };
    let (_, waiting) = interception.paused.remove(&id).ok_or_else(unknown_id)?;
    waiting.send(decision).map_err(|_| unknown_id())?;
    done()
}
