//! Dedicated workers as targets. Calls and events travel through the worker's document: see `worker/js/devtools/`.

use super::call::{Call, Error, Reply};
use super::page::{Frame, Page};
use super::server::Server;
use super::session::{Session, Target};
use super::{dispatch, targets};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabscope_protocol::driver::Method;
use tabscope_protocol::limits::WORKERS;

const RUN: &str = "Runtime.runIfWaitingForDebugger";

pub struct Worker {
    /// Its parent's, a dot and a number. The topmost parent is a document.
    path: String,
    url: String,
    name: String,
    page: Rc<Page>,
    frame: Rc<Frame>,
    has_started: Cell<bool>,
    /// The parameters of its `Runtime.executionContextCreated`, for sessions that come later.
    context: RefCell<Option<Box<RawValue>>>,
    /// The sessions that have been told of it.
    told: RefCell<Vec<Option<String>>>,
}

impl Worker {
    pub fn id(&self) -> String {
        format!("worker-{}", self.path)
    }

    pub fn info(&self) -> Value {
        json!({
            "targetId": self.id(),
            "type": "worker",
            "title": if self.name.is_empty() { &self.url } else { &self.name },
            "url": self.url,
            "attached": true,
            "canAccessOpener": false,
            "parentFrameId": self.frame.id(),
            "browserContextId": self.page.context.id,
        })
    }

    fn is_child_of(&self, target: &Target) -> bool {
        let parent = self.path.rsplit_once('.').map_or("", |(parent, _)| parent);
        match target {
            Target::Page(page) => Rc::ptr_eq(page, &self.page) && !parent.contains('.'),
            Target::Worker(worker) => worker.path == parent,
            _ => false,
        }
    }

    fn sessions(&self, server: &Server) -> Vec<Rc<Session>> {
        let is_own = |it: &Rc<Session>| matches!(&it.target, Target::Worker(worker) if worker.path == self.path);
        server.sessions().into_iter().filter(is_own).collect()
    }

    fn is_held(&self, server: &Server) -> bool {
        self.sessions(server).iter().any(|session| session.holds_target.get())
    }

    fn call(&self, method: &str, params: &str) -> impl Future<Output = Reply<String>> + use<> {
        let request = format!(r#"{{"worker":{},"method":{},"params":{params}}}"#, json!(self.path), json!(method));
        self.page.call_raw(&self.frame, "Worker.call", &request)
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct News {
    worker: String,
    url: String,
    name: String,
    method: String,
    params: Option<Box<RawValue>>,
}

/// What a document says of its workers.
pub fn note(server: &Server, page: &Rc<Page>, frame: &Rc<Frame>, event: &Method) {
    let Ok(News { worker: path, url, name, method, params }) = serde_json::from_str::<News>(&event.params.0) else {
        return;
    };
    let own: Vec<_> = server.workers.borrow().iter().filter(|it| Rc::ptr_eq(&it.frame, frame)).cloned().collect();
    let is_its_own = path.starts_with(&format!("{}.", frame.loader_id()));
    match (&*event.name, own.iter().find(|worker| worker.path == path), params) {
        // A worker that has ended may still be listed, so there is room for more than can run.
        ("Worker.created", None, _) if is_its_own && own.len() < 2 * WORKERS => {
            let (page, frame) = (page.clone(), frame.clone());
            let (has_started, context, told) = Default::default();
            let worker = Worker { path, url, name, page, frame, has_started, context, told };
            server.workers.borrow_mut().push(Rc::new(worker));
        }
        ("Worker.destroyed", Some(worker), _) => {
            let below = format!("{path}.");
            own.iter().filter(|other| other.path.starts_with(&below)).for_each(|other| remove(server, other));
            remove(server, worker);
        }
        ("Worker.event", Some(worker), Some(params)) => pass_on(server, worker, &method, params),
        _ => {}
    }
}

fn pass_on(server: &Server, worker: &Worker, method: &str, params: Box<RawValue>) {
    let domain = match method {
        "Runtime.executionContextCreated" | "Runtime.bindingCalled" => "Runtime",
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" => "Runtime",
        "Log.entryAdded" => "Log",
        _ => return,
    };
    worker.sessions(server).iter().filter(|it| it.has_enabled(domain)).for_each(|it| it.emit(method, &params));
    if method == "Runtime.executionContextCreated" {
        worker.context.replace(Some(params));
    }
}

fn remove(server: &Server, worker: &Rc<Worker>) {
    worker.sessions(server).iter().for_each(|session| targets::detach(server, session));
    server.workers.borrow_mut().retain(|other| !Rc::ptr_eq(other, worker));
}

/// After anything has happened: attaches the sessions that want to be, and starts the workers that none holds.
pub fn update(server: &Server) {
    let workers = server.workers.borrow().clone();
    for worker in workers {
        if !worker.frame.is_live() {
            remove(server, &worker);
            continue;
        }
        for parent in server.sessions().iter().filter(|session| worker.is_child_of(&session.target)) {
            let is_told = worker.told.borrow().contains(&parent.id);
            let Some(wish) = parent.auto_attach.get().filter(|_| !is_told) else { continue };
            worker.told.borrow_mut().push(parent.id.clone());
            let holds = wish.waits_for_debugger && !worker.has_started.get();
            targets::attach(server, parent, Target::Worker(worker.clone()), holds);
        }
        if !worker.is_held(server) && !worker.has_started.replace(true) {
            drop(worker.call(RUN, "{}"));
        }
    }
}

/// A worker's requests are its page's, so the page's session has their events and their settings.
fn session_of_page(session: &Rc<Session>) -> Option<&Rc<Session>> {
    std::iter::successors(Some(session), |it| it.parent.as_ref()).find(|it| matches!(it.target, Target::Page(_)))
}

pub async fn handle(server: &Rc<Server>, worker: &Worker, session: &Rc<Session>, call: &Call) -> Reply<Box<RawValue>> {
    let result = match &*call.method {
        RUN => {
            session.holds_target.set(false);
            if !worker.is_held(server) {
                worker.has_started.set(true);
                worker.call(RUN, "{}").await?;
            }
            session.emit("Inspector.workerScriptLoaded", &json!({}));
            "{}".to_owned()
        }
        "Runtime.enable" => {
            session.set_enabled("Runtime", true);
            worker.context.borrow().iter().for_each(|it| session.emit("Runtime.executionContextCreated", it));
            worker.call(&call.method, "{}").await?
        }
        "Runtime.disable" | "Log.enable" | "Log.disable" => {
            session.set_enabled(call.domain(), call.method == "Log.enable");
            "{}".to_owned()
        }
        _ => match (call.domain(), session_of_page(session)) {
            ("Network" | "Fetch", Some(page)) => return Box::pin(dispatch::dispatch(server, page, call)).await,
            _ => worker.call(&call.method, call.raw_params()).await?,
        },
    };
    RawValue::from_string(result).map_err(|why| Error::new(why.to_string()))
}
