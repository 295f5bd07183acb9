//! The contexts, pages and sessions, and the loop that takes all that happens to them in order.

use super::call::{Call, Error, Reply, off_thread};
use super::client::{Client, ClientId};
use super::conductor::{self, Conductor};
use super::network::idleness;
use super::network::traffic::{self, Traffic};
use super::page::Page;
use super::session::{Session, Target};
use super::{dispatch, frames, targets};
use crate::output;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::{Browser, CompiledScripts, Event, NetworkProcess, Options, Result, Zygote};
use tabscope_network::watch::Report;
use tabscope_protocol::settings::Settings;
use tabscope_protocol::{BrowserId, TabId};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{Notify, oneshot};
use tokio::task::{LocalSet, spawn_local};

/// How long the last answers may take to leave.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

pub enum Inbound {
    Connected(Client),
    Message(ClientId, String),
    Gone(ClientId),
    /// Its connection has broken, with no closing handshake.
    Died(ClientId),
    Event(BrowserId, TabId, Event),
    Request(Report),
    /// For the conductor.
    Steered(Event),
    /// Its sender waits until all that came before has been taken.
    Marker(oneshot::Sender<()>),
    Quit,
}

pub type Inbox = UnboundedSender<Inbound>;

/// A set of pages that share cookies and storage.
pub struct Context {
    pub id: String,
    pub browser: Arc<Browser>,
    pub creator: Option<ClientId>,
    pub conductor: Option<Rc<RefCell<Conductor>>>,
    pub permissions: super::permissions::Permissions,
    ends_with_creator: bool,
    pub clipboard: super::clipboard::Clipboard,
}

pub struct Server {
    pub inbox: Inbox,
    pub settings: Settings,
    pub traffic: Traffic,
    conductor: Option<Rc<RefCell<Conductor>>>,
    zygote: Arc<Zygote>,
    network_process: Arc<NetworkProcess>,
    compiled: Arc<CompiledScripts>,
    default_context: OnceCell<Rc<Context>>,
    pub contexts: RefCell<BTreeMap<BrowserId, Rc<Context>>>,
    pub pages: RefCell<BTreeMap<(BrowserId, TabId), Rc<Page>>>,
    pub sessions: RefCell<Vec<Rc<Session>>>,
    pub workers: RefCell<Vec<Rc<super::workers::Worker>>>,
    changed: Notify,
}

impl Server {
    pub fn new(mut settings: Settings) -> Result<(Rc<Server>, UnboundedReceiver<Inbound>)> {
        let (inbox, inbound) = unbounded_channel();
        settings.is_driven = true;
        let conductor = Conductor::from_environment(&mut settings, inbox.clone())?.map(RefCell::new).map(Rc::new);
        let server = Server {
            inbox,
            settings,
            conductor,
            traffic: Traffic::default(),
            zygote: Arc::default(),
            network_process: Arc::default(),
            compiled: Arc::default(),
            default_context: OnceCell::new(),
            contexts: RefCell::default(),
            pages: RefCell::default(),
            sessions: RefCell::default(),
            workers: RefCell::default(),
            changed: Notify::new(),
        };
        Ok((Rc::new(server), inbound))
    }

    /// Opens those pages, and serves until it is told to quit. Gives the exit code.
    pub fn run(self: Rc<Self>, mut inbound: UnboundedReceiver<Inbound>, pages: Vec<String>) -> Result<i32> {
        let serve = async {
            for page in pages {
                let (context, target) = (self.default_context(), tabscope_browser::Target::parse(&page)?);
                context.browser.open(target, Default::default())?;
            }
            while let Some(next) = self.next(&mut inbound).await.filter(|next| !matches!(next, Inbound::Quit)) {
                self.take(next);
                self.changed.notify_waiters();
                // The tasks that this has woken speak before the next event does.
                tokio::task::yield_now().await;
                super::workers::update(&self);
                let stalled = self.connections().into_iter().filter(|session| session.client.has_stalled());
                stalled.for_each(|session| self.disconnect(session.client.id, true));
            }
            for session in self.connections() {
                tokio::time::timeout(FLUSH_TIMEOUT, session.client.flush()).await.ok();
            }
            // In the inspector, the process goes on.
            if super::watching::host().is_some() {
                for context in self.contexts.take().values() {
                    self.dispose(context).await;
                }
            }
            Ok(0)
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let code = LocalSet::new().block_on(&runtime, serve);
        runtime.shutdown_background();
        code
    }

    async fn next(&self, inbound: &mut UnboundedReceiver<Inbound>) -> Option<Inbound> {
        let Some(conductor) = &self.conductor else { return inbound.recv().await };
        loop {
            match tokio::time::timeout(conductor::TICK, inbound.recv()).await {
                Ok(next) => {
                    conductor.borrow_mut().note_activity();
                    return next;
                }
                Err(_) => {
                    let has_read_all = self.connections().iter().all(|it| it.client.is_flushed());
                    conductor.borrow_mut().look(has_read_all, self.traffic.has_open_requests())
                }
            }
        }
    }

    fn take(self: &Rc<Self>, next: Inbound) {
        match next {
            Inbound::Connected(client) => {
                self.sessions.borrow_mut().push(Session::new(None, Rc::new(client), None, Target::Browser))
            }
            Inbound::Message(client, text) => self.receive(client, &text),
            Inbound::Gone(client) => self.disconnect(client, false),
            Inbound::Died(client) => self.disconnect(client, true),
            Inbound::Event(_, _, Event::Warning(warning)) => output::complain(&warning),
            Inbound::Event(browser, tab, event) => {
                idleness::note(self, (browser, tab), &event);
                frames::note(self, (browser, tab), event)
            }
            Inbound::Request(report) => traffic::note(self, report),
            Inbound::Steered(event) => {
                let calls = self.conductor.iter().flat_map(|it| it.borrow_mut().note_event(&event)).collect::<Vec<_>>();
                calls.into_iter().for_each(|(session, call)| self.start(session, call));
            }
            Inbound::Marker(reached) => reached.send(()).unwrap_or_default(),
            Inbound::Quit => {}
        }
    }

    fn receive(self: &Rc<Self>, client: ClientId, text: &str) {
        let find = |id: &Option<String>| self.sessions().into_iter().find(|it| it.client.id == client && it.id == *id);
        let Some(connection) = find(&None) else { return };
        let call: Call = match serde_json::from_str(text) {
            Ok(call) => call,
            Err(why) => return connection.answer(0, Err(Error { code: -32700, message: why.to_string() })),
        };
        let Some(session) = find(&call.session_id) else {
            let message = "Session with given id not found.".into();
            return connection.answer(call.id, Err(Error { code: -32001, message }));
        };
        let admitted = match &self.conductor {
            Some(conductor) => conductor.borrow_mut().admit((session, call)),
            None => Some((session, call)),
        };
        admitted.into_iter().for_each(|(session, call)| self.start(session, call));
    }

    fn start(self: &Rc<Self>, session: Rc<Session>, call: Call) {
        let server = self.clone();
        spawn_local(async move {
            session.answer(call.id, dispatch::dispatch(&server, &session, &call).await);
            server.conductor.iter().for_each(|conductor| conductor.borrow_mut().note_answer(&call));
        });
    }

    /// A client that leaves in good order may come back for its pages. One that has died loses them.
    fn disconnect(self: &Rc<Self>, client: ClientId, has_died: bool) {
        let connections = self.connections().into_iter().filter(|session| session.client.id == client);
        connections.for_each(|session| targets::detach(self, &session));
        for page in self.pages().into_iter().filter(|page| has_died && page.creator.get() == Some(client)) {
            spawn_local(async move { targets::close(&page).await });
        }
        let ends = |it: &&Rc<Context>| it.creator == Some(client) && (has_died || it.ends_with_creator);
        let owned: Vec<_> = self.contexts.borrow().values().filter(ends).cloned().collect();
        for context in owned {
            let server = self.clone();
            spawn_local(async move { server.dispose(&context).await });
        }
    }

    pub fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().clone()
    }

    pub fn connections(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().iter().filter(|session| session.id.is_none()).cloned().collect()
    }

    pub fn pages(&self) -> Vec<Rc<Page>> {
        self.pages.borrow().values().cloned().collect()
    }

    /// Looks again after each event.
    pub async fn until<T>(&self, mut find: impl FnMut() -> Option<T>) -> T {
        loop {
            match find() {
                Some(found) => return found,
                None => self.changed.notified().await,
            }
        }
    }

    /// Waits until clients have been told of all that is in the inbox now.
    pub async fn catch_up(&self) {
        let (marker, reached) = oneshot::channel();
        self.inbox.send(Inbound::Marker(marker)).ok();
        reached.await.ok();
    }

    pub fn create_context(&self, creator: Option<ClientId>, ends_with_creator: bool) -> Rc<Context> {
        let browser = Browser::new(Options {
            settings: self.settings.clone(),
            attended: true,
            host: super::watching::host(),
            zygote: self.zygote.clone(),
            network_process: self.network_process.clone(),
            compiled: self.compiled.clone(),
            ..Options::default()
        });
        let inbox = self.inbox.clone();
        browser.subscribe(move |browser, tab, event| _ = inbox.send(Inbound::Event(browser.id, tab, event.clone())));
        let reports = self.inbox.clone();
        browser.network.set_watcher(move |report| _ = reports.send(Inbound::Request(report)));
        let context = Rc::new(Context {
            id: format!("context-{}", browser.id.0),
            browser,
            conductor: self.conductor.clone(),
            permissions: Default::default(),
            clipboard: Default::default(),
            creator,
            ends_with_creator,
        });
        self.contexts.borrow_mut().insert(context.browser.id, context.clone());
        context
    }

    pub fn default_context(&self) -> Rc<Context> {
        self.default_context.get_or_init(|| self.create_context(None, false)).clone()
    }

    /// With no id, the default one.
    pub fn context(&self, id: Option<&str>) -> Reply<Rc<Context>> {
        let Some(id) = id else { return Ok(self.default_context()) };
        let found = self.contexts.borrow().values().find(|context| context.id == id).cloned();
        found.ok_or_else(|| Error::new(format!("Failed to find browser context for id {id}")))
    }

    pub async fn dispose(&self, context: &Context) {
        let browser = context.browser.clone();
        self.contexts.borrow_mut().remove(&browser.id);
        self.pages().iter().filter(|page| page.context.id == context.id).for_each(|page| targets::remove(self, page));
        off_thread(move || browser.kill_all()).await;
    }
}
