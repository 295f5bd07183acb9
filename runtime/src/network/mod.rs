//! Requests, as an agent starts them and reads their responses.

mod listening;
mod local;
mod sockets;
mod transfers;

pub use transfers::{Job, Part, serve};

use crate::agent::agent;
use crate::engine::{Binary, Js, Keyword, List, Natives, Object, Text, Value, call, type_error, undefined};
use crate::event_loop::idle::Hold;
use crate::event_loop::{self, Plan};
use crate::host::host;
use crate::realm::{self, RealmId};
use crate::scheduler::{Lane, Wait, scheduler};
use crate::source::stack;
use crate::{browser, findings, object};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{Finding, Question, RendererToBrowser};
use tabscope_protocol::net::{Credentials, Destination, Initiator, Mode, Redirect, Request, may_change_server};
use tabscope_protocol::trace::{Activity, Blocker, Handover, Record, Source, Span};
use tabscope_protocol::{Bytes, DocumentId, Id, RequestId, text, trace};
use transfers::{Reader, Want};
use url::Url;

/// A request that is not over.
#[derive(Clone)]
struct Open {
    url: Url,
    realm: RealmId,
    /// A Node script asks a server of its own.
    is_to_itself: bool,
    /// The script of `--server` answers it.
    is_within_the_run: bool,
    has_been_read: bool,
    /// The last task that waited for it.
    task: Id,
}

/// A page may have thousands of requests open.
const OVERLAPS_TOLD: usize = 32;

#[derive(Default)]
pub(crate) struct Requests {
    open: RefCell<FxHashMap<RequestId, Open>>,
    /// Those to other servers that have no response yet, as `METHOD file`: the ones that may change their server, and the rest.
    unanswered: [RefCell<BTreeMap<RequestId, String>>; 2],
    sockets: RefCell<FxHashMap<RequestId, sockets::Socket>>,
}

impl Requests {
    pub fn abort_all(&self) {
        let all = self.open.take().into_keys().chain(self.sockets.take().into_keys());
        all.for_each(|id| host().network(Job::Abort(id)));
    }

    /// Requests that have no response yet go on, so that a beacon arrives.
    pub fn close_connections_of(&self, realm: RealmId) {
        let is_stream = |_: &RequestId, open: &mut Open| open.realm == realm && open.has_been_read;
        let streams: Vec<_> = self.open.borrow_mut().extract_if(is_stream).collect();
        let sockets: Vec<_> = self.sockets.borrow_mut().extract_if(|_, socket| socket.realm == realm).collect();
        let all = streams.iter().map(|(id, _)| *id).chain(sockets.iter().map(|(id, _)| *id));
        all.for_each(|id| host().network(Job::Abort(id)));
        // No task will take their responses, and a test must still hear of them.
        for (id, _) in
            self.open.borrow().iter().filter(|(_, open)| open.realm == realm && browser::settings().is_driven)
        {
            host().network(Job::Send(None, RendererToBrowser::ResponseTaken(*id)));
        }
    }

    pub fn has_a_socket(&self) -> bool {
        !self.sockets.borrow().is_empty()
    }

    /// A server may take two such requests in either order.
    fn note_overlap(&self, id: RequestId, request: &Request) {
        let name = format!("{} {}", request.method, text::file_name(request.url.as_str()));
        let [mut writes, mut reads] = self.unanswered.each_ref().map(RefCell::borrow_mut);
        let is_write = may_change_server(&request.method);
        if let Some(write) = writes.values().next() {
            let pair = [write.clone(), name.clone()];
            findings::note(if is_write {
                Finding::LeftOut(LeftOut::OverlappingWrites(pair))
            } else {
                Finding::WriteBesideRead(pair)
            });
        }
        for read in reads.values().take(if is_write { OVERLAPS_TOLD } else { 0 }) {
            findings::note(Finding::WriteBesideRead([name.clone(), read.clone()]));
        }
        if is_write { &mut writes } else { &mut reads }.insert(id, name);
    }

    fn note_answered(&self, id: RequestId) {
        self.unanswered.iter().for_each(|requests| _ = requests.borrow_mut().remove(&id));
    }
}

fn read_request(init: &Object) -> Js<Request> {
    fn keyword<T: serde::de::DeserializeOwned>(init: &Object, key: &str, default: T) -> Js<T> {
        Ok(init.get::<_, Option<Keyword<T>>>(key)?.map_or(default, |keyword| keyword.0))
    }
    let Text(url) = init.get("url")?;
    let headers: Option<Vec<List<(Text, Text)>>> = init.get("headers")?;
    let url = url.parse().map_err(|_| type_error(&format!("Invalid URL: {url}")))?;
    Ok(Request {
        is_to_itself: host().serves(&url) && !event_loop::is_server(),
        is_steered: false,
        blocks: false,
        method: init.get::<_, Option<String>>("method")?.unwrap_or_else(|| "GET".into()),
        url,
        headers: headers.into_iter().flatten().map(|List((name, value))| (name.0, value.0)).collect(),
        body: init.get::<_, Option<Binary>>("body")?.map(|body| Bytes(body.0)),
        mode: keyword(init, "mode", Mode::Cors)?,
        credentials: keyword(init, "credentials", Credentials::SameOrigin)?,
        redirect: keyword(init, "redirect", Redirect::Follow)?,
        destination: keyword(init, "destination", Destination::Fetch)?,
        initiator: keyword(init, "initiator", Initiator::Other)?,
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
fn reader(id: RequestId, open: Open, label: Label, want: Want, wait: Wait, callback: Value) -> Reader {
    // A script's own server answers only if the loop goes on.
    let wait = if open.is_to_itself { Wait::Indefinite } else { wait };
    let plan = Plan::new(Source::Networking, || label.clone());
    let hold = match wait {
        Wait::Indefinite => Hold::for_connection(),
        _ => Some(Hold::described(Source::Networking, || (label.clone(), stack::current_position()))),
    };
    let is_within_the_run = open.is_within_the_run;
    let wait = if is_within_the_run { Wait::Indefinite } else { wait };
    let steps = move |(mut outcome, message): (Result<Part, String>, Id)| {
        if is_within_the_run && outcome.as_ref().is_ok_and(|part| part.head.is_some()) {
            trace::record(Record::Recause { cause: message });
        }
        if outcome.as_mut().is_ok_and(|part| std::mem::take(&mut part.awaits_taking)) {
            browser::send(RendererToBrowser::ResponseTaken(id));
            let chooser = scheduler().chooser().filter(|_| !browser::settings().is_driven);
            let is_early = chooser.is_some_and(|chooser| chooser.sets_cookies_early(&label.detail));
            let open = agent().requests.open.borrow().get(&id).cloned();
            if let Some(open) = open.filter(|_| is_early) {
                reader(id, open, label, want, Wait::Outside, callback)(outcome);
                return Ok(());
            }
        }
        agent().requests.note_answered(id);
        if outcome.as_ref().map_or(true, |part| part.done) {
            agent().requests.open.borrow_mut().remove(&id);
        }
        call(&callback, &undefined(), &[part_to_js(outcome, want)?]).map(drop)
    };
    let ticket = event_loop::wait_holding(plan, wait, Lane::Request(id), hold, steps);
    agent().requests.open.borrow_mut().insert(id, Open { task: ticket.id(), ..open });
    Box::new(|outcome| ticket.redeem(Handover::Response, (outcome, trace::cause())))
}

fn start(init: &Object, want: Want, callback: Value) -> Js<u32> {
    let (id, mut request) = (RequestId::next(), read_request(init)?);
    let kind = if request.destination == Destination::Worker { Kind::WorkerScript } else { Kind::Response };
    let is_within_the_run = event_loop::is_served_in_the_run(&request.url);
    let is_to_a_server = request.url.scheme().starts_with("http") && !request.is_to_itself && !is_within_the_run;
    if request.is_to_itself {
        findings::leave_out(LeftOut::Socket(request.url.authority().into()));
    } else if is_to_a_server {
        agent().requests.note_overlap(id, &request);
    }
    let detail = request.short_name();
    let is_steered = (is_to_a_server || is_within_the_run) && scheduler().names_events();
    request.is_steered = is_steered;
    let chooser = scheduler().chooser().filter(|_| is_to_a_server && request.destination == Destination::Fetch);
    let is_held = chooser.is_some_and(|chooser| chooser.holds_request(&detail));
    let open = Open {
        url: request.url.clone(),
        realm: realm::current(),
        is_to_itself: request.is_to_itself,
        is_within_the_run,
        has_been_read: false,
        task: Id::NONE,
    };
    let (local, reader) =
        (local::respond(&request), reader(id, open, kind.about(detail), want, Wait::Outside, callback));
    let job = Job::Start { id, document: browser::current_document(), request: Box::new(request), local, want, reader };
    if is_held {
        scheduler().start_work(agent().requests.open.borrow()[&id].task, Box::new(|| host().network(job)));
    } else {
        host().network(job);
        // It must carry the cookies of this moment, whatever runs next.
        if is_steered {
            flush();
        }
    }
    Ok(id.0)
}

fn read_body(id: u32, whole: bool, on_chunk: Value, keeps_busy: Option<bool>) {
    let Some(open) = agent().requests.open.borrow().get(&RequestId(id)).cloned() else { return };
    let (id, file) = (RequestId(id), text::file_name(open.url.as_str()));
    let mut wait = if keeps_busy == Some(false) { Wait::Indefinite } else { Wait::Outside };
    let mut want = if whole { Want::Rest } else { Want::Chunk };
    if !whole && open.url.scheme().starts_with("http") && !open.is_within_the_run {
        findings::leave_out(if wait == Wait::Indefinite { LeftOut::Socket } else { LeftOut::Chunks }(file.clone()));
        let chooser =
            scheduler().chooser().filter(|_| wait == Wait::Outside && !open.is_to_itself && !open.has_been_read);
        want = chooser.and_then(|chooser| chooser.cut_body(&file)).map_or(want, Want::ChunkCut);
        let is_first_of_a_stream = wait == Wait::Indefinite && !open.is_to_itself && !open.has_been_read;
        if is_first_of_a_stream && scheduler().names_events() && listening::wait_for_a_pause(id) {
            wait = Wait::Outside;
        }
    }
    let open = Open { has_been_read: true, ..open };
    host().network(Job::Read(id, want, reader(id, open, Kind::Body.about(file), want, wait, on_chunk)));
}

/// Blocks this thread. The response comes back outside the task queues.
pub fn load_sync(
    document: Option<DocumentId>,
    mut request: Request,
    timeout: Option<Duration>,
) -> Result<Part, String> {
    request.blocks = true;
    let lends_its_turn =
        scheduler().names_events() && !event_loop::is_server() && event_loop::is_served_in_the_run(&request.url);
    let (id, (sender, response)) = (RequestId::next(), crossbeam_channel::bounded(1));
    let (local, reader) = (local::respond(&request), Box::new(move |outcome| drop(sender.send(outcome))));
    host().network(Job::Start { id, document, request: Box::new(request), local, want: Want::Rest, reader });
    let response = response.recv_timeout(timeout.unwrap_or(Duration::MAX)).unwrap_or_else(|_| {
        host().network(Job::Abort(id));
        Err("the request was dropped".into())
    });
    if lends_its_turn {
        browser::ask(Question::Resume);
    }
    response
}

/// Marks, in the trace, the time for which page code waits for something.
pub fn blocked_on(blocker: Blocker) -> Span {
    let site = trace::is_on().then(stack::current_site).flatten();
    Span::begin(Record::Begin { activity: Activity::Blocked(blocker), site: site.as_deref() })
}

fn parse_mime_type(Text(text): Text) -> Option<Js<Value>> {
    let mime: data_url::mime::Mime = text.parse().ok()?;
    let parameters: Vec<_> = mime.parameters.iter().cloned().map(List).collect();
    Some(
        object! { "essence": format!("{}/{}", mime.type_, mime.subtype), "parameters": parameters, "text": mime.to_string() },
    )
}

pub(crate) fn install(natives: &Natives) {
    natives.add("request", |init: Object, on_head| start(&init, Want::Head, on_head));
    natives.add("load", |init: Object, on_load| start(&init, Want::Rest, on_load));
    natives.add("loadSync", |init: Object| {
        let (request, _blocked) = (read_request(&init)?, blocked_on(Blocker::Network));
        part_to_js(load_sync(browser::current_document(), request, None), Want::Rest)
    });
    natives.add("readBody", read_body);
    natives.add("abortRequest", |id: u32| {
        let Some(open) = agent().requests.open.borrow_mut().remove(&RequestId(id)) else { return };
        agent().requests.note_answered(RequestId(id));
        event_loop::cancel(open.task);
        host().network(Job::Abort(RequestId(id)));
    });
    natives.add("stopRequests", || {
        let open = agent().requests.open.borrow().clone();
        open.iter()
            .filter(|(_, open)| open.realm == realm::current())
            .for_each(|(id, _)| host().network(Job::Stop(*id)));
    });
    natives.add("parseMimeType", parse_mime_type);
    local::install(natives);
    sockets::install(natives);
}

/// Waits until the `http` thread has sent on all that it was given, such as a last beacon.
pub fn flush() {
    load_sync(None, Request::get(Url::parse("data:,").expect("a valid URL"), Destination::Fetch), None).ok();
}
