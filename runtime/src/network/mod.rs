//! Requests, as an agent starts them and reads their responses.

mod local;
mod sockets;
mod transfers;

pub use transfers::{Job, Part, serve};

use crate::agent::agent;
use crate::engine::{Binary, Handle, Js, Keyword, List, Natives, Object, Text, Value, call, type_error, undefined};
use crate::event_loop::{self, Plan, Wait};
use crate::host::host;
use crate::object;
use crate::seam::{self, agenda::Lane};
use crate::source::stack;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::OnceLock;
use tabscope_protocol::net::{Credentials, Destination, Mode, Redirect, Request};
use tabscope_protocol::trace::{Record, Source, Span, SpanKind};
use tabscope_protocol::{Bytes, Id, text, trace};
use transfers::{Reader, Want};
use url::Url;

static ORIGIN: OnceLock<String> = OnceLock::new();

#[derive(Clone)]
struct Server {
    url: Url,
    is_own: bool,
}

#[derive(Default)]
pub(crate) struct Requests {
    /// Each request that is not over: whom it asks, and the last task that waited for it.
    open: RefCell<FxHashMap<Id, (Server, Id)>>,
    sockets: RefCell<FxHashMap<Id, sockets::Socket>>,
}

impl Requests {
    pub fn abort_all(&self) {
        self.open
            .take()
            .into_keys()
            .chain(self.sockets.take().into_keys())
            .for_each(|id| host().network(Job::Abort(id)));
    }
}

/// What scripts are told their origin is. The browser process keeps its own record.
pub fn set_origin(document: &Url) {
    ORIGIN.get_or_init(|| {
        if document.scheme() == "file" { "file://".into() } else { document.origin().ascii_serialization() }
    });
}

fn read_request(init: &Object) -> Js<Request> {
    fn keyword<T: serde::de::DeserializeOwned>(init: &Object, key: &str, default: T) -> Js<T> {
        Ok(init.get::<_, Option<Keyword<T>>>(key)?.map_or(default, |keyword| keyword.0))
    }
    let Text(url) = init.get("url")?;
    let headers: Option<Vec<List<(Text, Text)>>> = init.get("headers")?;
    let url = url.parse().map_err(|_| type_error(&format!("Invalid URL: {url}")))?;
    Ok(Request {
        is_to_itself: seam::is_virtual() && host().serves(&url),
        method: init.get::<_, Option<String>>("method")?.unwrap_or_else(|| "GET".into()),
        url,
        headers: headers.into_iter().flatten().map(|List((name, value))| (name.0, value.0)).collect(),
        body: init.get::<_, Option<Binary>>("body")?.map(|body| Bytes(body.0)),
        mode: keyword(init, "mode", Mode::Cors)?,
        credentials: keyword(init, "credentials", Credentials::SameOrigin)?,
        redirect: keyword(init, "redirect", Redirect::Follow)?,
        destination: keyword(init, "destination", Destination::Fetch)?,
    })
}

fn part_to_js(outcome: Result<Part, String>, want: Want) -> Js<Value> {
    let part = match outcome {
        Ok(part) => part,
        Err(error) => return object! { "error": error },
    };
    let object: Object = match part.head {
        Some(head) => object! {
            "url": head.url.as_str(),
            "redirected": head.redirected,
            "type": ["basic", "cors", "opaque", "opaqueredirect"][head.kind as usize],
            "status": head.status,
            "statusText": head.status_text,
            "headers": head.headers.into_iter().map(List).collect::<Vec<_>>(),
        },
        None => object! { "done": part.done },
    }?
    .get()?;
    if want != Want::Head {
        object.set("bytes", Binary(part.bytes))?;
    }
    Ok(object.into_value())
}

/// Plans the task in which `callback` gets the next part of a response.
fn reader(id: Id, server: Server, what: &str, want: Want, wait: Wait, callback: Value) -> Reader {
    let label = std::fmt::from_fn(|f| write!(f, "{what} {}", text::file_name(server.url.as_str())));
    // A script's own server answers only if the loop goes on.
    let wait = if server.is_own { Wait::Unhurried } else { wait };
    let ticket = event_loop::wait_for(
        Plan::new(Source::Networking, label),
        wait,
        Lane::Of(id),
        move |outcome: Result<Part, String>| {
            if outcome.as_ref().map_or(true, |part| part.done) {
                agent().requests.open.borrow_mut().remove(&id);
            }
            call(&callback, &undefined(), &[part_to_js(outcome, want)?]).map(drop)
        },
    );
    agent().requests.open.borrow_mut().insert(id, (server, ticket.id()));
    Box::new(|outcome| ticket.redeem("response", outcome))
}

fn start(init: &Object, want: Want, callback: Value) -> Js<Handle> {
    let (id, request) = (Id::next(), read_request(init)?);
    let what = if request.method == "GET" { "response to".into() } else { format!("response to {}", request.method) };
    let server = Server { url: request.url.clone(), is_own: request.is_to_itself };
    let (local, reader) = (local::respond(&request), reader(id, server, &what, want, Wait::Outside, callback));
    host().network(Job::Start(id, Box::new(request), local, want, reader));
    Ok(Handle(id))
}

/// Blocks this thread. The response comes back outside the task queues.
pub fn load_sync(request: Request) -> Result<Part, String> {
    let (sender, response) = crossbeam_channel::bounded(1);
    let (local, reader) = (local::respond(&request), Box::new(move |outcome| drop(sender.send(outcome))));
    host().network(Job::Start(Id::next(), Box::new(request), local, Want::Rest, reader));
    response.recv().unwrap_or_else(|_| Err("the request was dropped".into()))
}

/// Marks, in the trace, the time for which page code waits for something.
pub fn blocked_on(name: &str) -> Span {
    let site = trace::is_on().then(stack::current_site).flatten();
    Span::begin(Record::Begin { kind: SpanKind::Blocked, name, site: site.as_deref() })
}

pub(crate) fn install(natives: &Natives) {
    natives.add("origin", || ORIGIN.get().map_or("null", String::as_str));
    natives.add("request", |init: Object, on_head| start(&init, Want::Head, on_head));
    natives.add("load", |init: Object, on_load| start(&init, Want::Rest, on_load));
    natives.add("loadSync", |init: Object| {
        let (request, _blocked) = (read_request(&init)?, blocked_on("network"));
        part_to_js(load_sync(request), Want::Rest)
    });
    natives.add("readBody", |Handle(id), whole: bool, on_chunk: Value, keeps_busy: Option<bool>| {
        let Some((server, _)) = agent().requests.open.borrow().get(&id).cloned() else { return };
        let want = if whole { Want::Rest } else { Want::Chunk };
        let wait = if keeps_busy == Some(false) { Wait::Unhurried } else { Wait::Outside };
        host().network(Job::Read(id, want, reader(id, server, "body of", want, wait, on_chunk)));
    });
    natives.add("abortRequest", |Handle(id)| {
        let Some((_, task)) = agent().requests.open.borrow_mut().remove(&id) else { return };
        event_loop::cancel(task);
        host().network(Job::Abort(id));
    });
    local::install(natives);
    sockets::install(natives);
}

/// Waits until the `http` thread has sent on all that it was given, such as a last beacon.
pub fn flush() {
    load_sync(Request::get(Url::parse("data:,").expect("a valid URL"), Destination::Fetch)).ok();
}
