//! A tab as its sessions see it, and the way from a call to the document that it is for.

use super::call::{Call, Error, Reply};
use super::client::ClientId;
use super::network::Bodies;
use super::server::Context;
use super::session::Session;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use tabscope_browser::{Document, Place, Tab};
use tabscope_protocol::driver::{DriverCall, Method};
use tabscope_protocol::{CommandId, DocumentId, Private, QuestionId};
use tokio::sync::oneshot;

/// An execution context's id is its document's times this, plus its world's number.
pub const WORLDS_IN_A_DOCUMENT: u64 = 1024;
const NODES_IN_A_DOCUMENT: u64 = 1 << 24;
const NO_CONTEXT: &str = "Cannot find context with specified id";

/// One document of the page.
pub struct Frame {
    pub document: Arc<Document>,
    pub place: Place,
    /// Empty while the first `about:blank` may yet be replaced, which is how clients know to wait.
    pub url: RefCell<String>,
    /// The `id` of its element, which stands in for a missing name.
    pub element_id: RefCell<String>,
    /// Until it has been given the standing calls.
    pub setup: Cell<Option<QuestionId>>,
    /// The description of each of its execution contexts.
    pub worlds: RefCell<Vec<Value>>,
    /// The lifecycle events that it has had.
    pub stages: RefCell<Vec<String>>,
    /// None once it has left or died.
    calls: RefCell<Option<BTreeMap<CommandId, oneshot::Sender<Reply<String>>>>>,
}

impl Frame {
    pub fn new(document: Arc<Document>, place: Place, setup: QuestionId) -> Rc<Frame> {
        let url = if place.is_initial { String::new() } else { place.url.clone() };
        let (url, setup, calls) = (url.into(), Some(setup).into(), Some(BTreeMap::new()).into());
        Rc::new(Frame {
            document,
            place,
            url,
            setup,
            element_id: RefCell::default(),
            worlds: RefCell::default(),
            stages: RefCell::default(),
            calls,
        })
    }

    /// The protocol's `frameId`.
    pub fn id(&self) -> String {
        self.place.frame.0.to_string()
    }

    pub fn loader_id(&self) -> String {
        self.document.id().0.to_string()
    }

    pub fn is_main(&self) -> bool {
        self.place.parent.is_none()
    }

    pub fn is_live(&self) -> bool {
        self.calls.borrow().is_some()
    }

    pub fn end_call(&self, id: CommandId, reply: Reply<String>) {
        let caller = self.calls.borrow_mut().as_mut().and_then(|calls| calls.remove(&id));
        caller.map(|caller| caller.send(reply));
    }

    pub fn end_calls(&self) {
        self.calls.take();
    }
}

pub struct Page {
    pub context: Rc<Context>,
    pub tab: Arc<Tab>,
    pub devices: super::input::Devices,
    pub display: super::emulation::Display,
    /// The main frame first. A frame's document stays until the next has started.
    pub frames: RefCell<Vec<Rc<Frame>>>,
    pub sessions: RefCell<Vec<Rc<Session>>>,
    pub bodies: Bodies,
    /// The client that opened it, or opened its opener.
    pub creator: Cell<Option<ClientId>>,
    pub shows_dialog: Cell<bool>,
    pub crashed_document: Cell<Option<DocumentId>>,
    /// The calls that each new document gets, by their keys.
    standing: RefCell<Vec<(String, Method)>>,
}

/// The ways in which a call can name its document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Address {
    #[serde(alias = "contextId")]
    execution_context_id: Option<u64>,
    object_id: Option<String>,
    backend_node_id: Option<u64>,
    frame_id: Option<String>,
}

impl Page {
    pub fn new(context: Rc<Context>, tab: Arc<Tab>, main: Rc<Frame>) -> Rc<Page> {
        let (sessions, shows_dialog, crashed_document, display) = Default::default();
        let mut standing = context.permissions.standing_calls();
        standing.extend(context.clipboard.standing_call());
        Rc::new(Page {
            context,
            tab,
            devices: Default::default(),
            display,
            frames: vec![main].into(),
            sessions,
            bodies: Bodies::default(),
            creator: Cell::default(),
            shows_dialog,
            crashed_document,
            standing: standing.into(),
        })
    }

    /// The protocol's `targetId`.
    pub fn id(&self) -> String {
        self.main().id()
    }

    /// Until it is navigated again.
    pub fn has_crashed(&self) -> bool {
        self.crashed_document.get().is_some_and(|id| id == self.tab.document().id())
    }

    pub fn main(&self) -> Rc<Frame> {
        self.frames.borrow()[0].clone()
    }

    pub fn frames(&self) -> Vec<Rc<Frame>> {
        self.frames.borrow().clone()
    }

    pub fn children_of(&self, frame: &Frame) -> Vec<Rc<Frame>> {
        self.frames().into_iter().filter(|child| child.place.parent == Some(frame.place.frame)).collect()
    }

    pub fn frame(&self, id: &str) -> Reply<Rc<Frame>> {
        let found = self.frames().into_iter().find(|frame| frame.id() == id);
        found.ok_or_else(|| Error::new("No frame for given id found"))
    }

    pub fn frame_with_document(&self, id: u64) -> Reply<Rc<Frame>> {
        let found = self.frames().into_iter().find(|frame| u64::from(frame.document.id().0) == id);
        found.ok_or_else(|| Error::new(NO_CONTEXT))
    }

    /// The one that the call's parameters name, or else the main frame.
    pub fn frame_for(&self, call: &Call) -> Reply<Rc<Frame>> {
        let address: Address = call.params()?;
        let of_object = address.object_id.map(|id| id.split('.').next().and_then(|it| it.parse().ok()).unwrap_or(0));
        let of_context = address.execution_context_id.or(of_object).map(|id| id / WORLDS_IN_A_DOCUMENT);
        match (of_context.or(address.backend_node_id.map(|id| id / NODES_IN_A_DOCUMENT)), address.frame_id) {
            (Some(document), _) => self.frame_with_document(document),
            (None, Some(frame)) => self.frame(&frame),
            (None, None) => Ok(self.main()),
        }
    }

    /// To the sessions that have enabled its domain.
    pub fn emit(&self, method: &str, params: &(impl Serialize + ?Sized)) {
        let domain = method.split('.').next().unwrap_or_default();
        self.sessions.borrow().iter().filter(|it| it.has_enabled(domain)).for_each(|it| it.emit(method, params));
    }

    /// The call leaves at once, so calls keep their order whenever their results are awaited.
    pub fn call_raw(&self, frame: &Frame, method: &str, params: &str) -> impl Future<Output = Reply<String>> + use<> {
        let (id, (caller, result)) = (CommandId::next(), oneshot::channel());
        let was_live = frame.calls.borrow_mut().as_mut().map(|calls| calls.insert(id, caller)).is_some();
        if was_live {
            let method = Method { name: method.into(), params: Private(params.into()) };
            let action = self.context.conductor.as_ref().and_then(|conductor| conductor.borrow().current_action());
            frame.document.call(DriverCall { id, method, action });
        }
        let why = if was_live { "Inspected target navigated or closed" } else { NO_CONTEXT };
        async move { result.await.unwrap_or_else(|_| Err(Error::new(why))) }
    }

    pub async fn call(&self, frame: &Frame, method: &str, params: &Value) -> Reply {
        parse(self.call_raw(frame, method, &params.to_string()).await)
    }

    /// Lets the document that the call names answer it.
    pub async fn forward(&self, call: &Call) -> Reply {
        parse(self.call_raw(&*self.frame_for(call)?, &call.method, call.raw_params()).await)
    }

    /// Gives a call to each document, now and in future. It replaces the last one with that key.
    pub async fn stand(&self, key: &str, method: &str, params: &str) -> Reply {
        self.withdraw(key);
        let call = Method { name: method.into(), params: Private(params.into()) };
        // Init scripts go last, since they rely on the rest.
        let is_script = |call: &Method| call.name == "Page.addScriptToEvaluateOnNewDocument";
        let place = self.standing.borrow().partition_point(|(_, other)| is_script(&call) || !is_script(other));
        self.standing.borrow_mut().insert(place, (key.into(), call));
        let started = self.frames().into_iter().filter(|frame| frame.setup.get().is_none() && frame.is_live());
        let results: Vec<_> = started.map(|frame| (self.call_raw(&frame, method, params), frame)).collect();
        for (result, frame) in results {
            if let (Err(error), true) = (result.await, frame.is_live()) {
                self.withdraw(key);
                return Err(error);
            }
        }
        super::call::done()
    }

    pub fn withdraw(&self, key: &str) {
        self.standing.borrow_mut().retain(|(own, _)| own != key);
    }

    pub fn withdraw_all(&self) {
        self.standing.take();
    }

    /// Lets new documents run, unless a session is still setting the page up.
    pub fn start_documents(&self) {
        if self.sessions.borrow().iter().any(|session| session.holds_target.get()) {
            return;
        }
        for frame in self.frames() {
            let calls = || self.standing.borrow().iter().map(|(_, call)| call.clone()).collect();
            frame.setup.take().into_iter().for_each(|question| frame.document.set_up(question, calls()));
        }
    }
}

fn parse(result: Reply<String>) -> Reply {
    serde_json::from_str(&result?).map_err(|why| Error::new(why.to_string()))
}
