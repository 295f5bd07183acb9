//! A client's attachment to one target.

use super::call::{Error, Reply};
use super::client::Client;
use super::fetch::Interception;
use super::network::conditions::Conditions;
use super::page::Page;
use serde::Serialize;
use serde_json::value::RawValue;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone)]
pub enum Target {
    Browser,
    /// Puppeteer reaches each page through one of these.
    Tab(Rc<Page>),
    Page(Rc<Page>),
    Worker(Rc<super::workers::Worker>),
}

#[derive(Clone, Copy)]
pub struct AutoAttach {
    pub waits_for_debugger: bool,
    /// It takes tabs in place of pages.
    pub takes_tabs: bool,
}

pub struct Session {
    /// None for the connection's own.
    pub id: Option<String>,
    pub client: Rc<Client>,
    pub parent: Option<Rc<Session>>,
    pub target: Target,
    pub auto_attach: Cell<Option<AutoAttach>>,
    pub discovers: Cell<bool>,
    /// Its target runs nothing until `Runtime.runIfWaitingForDebugger`.
    pub holds_target: Cell<bool>,
    pub conditions: RefCell<Conditions>,
    pub interception: RefCell<Interception>,
    /// The domains whose events it wants.
    domains: RefCell<BTreeSet<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a, T> {
    #[serde(flatten)]
    body: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a, T: ?Sized> {
    Event { method: &'a str, params: &'a T },
    Result { id: i64, result: &'a T },
    Error { id: i64, error: &'a T },
}

impl Session {
    pub fn new(id: Option<String>, client: Rc<Client>, parent: Option<Rc<Session>>, target: Target) -> Rc<Session> {
        let (auto_attach, discovers, holds_target, domains) = Default::default();
        let (conditions, interception) = Default::default();
        Rc::new(Session {
            conditions,
            interception,
            id,
            client,
            parent,
            target,
            auto_attach,
            discovers,
            holds_target,
            domains,
        })
    }

    /// That of a tab too.
    pub fn page(&self) -> Option<&Rc<Page>> {
        match &self.target {
            Target::Tab(page) | Target::Page(page) => Some(page),
            _ => None,
        }
    }

    pub fn set_enabled(&self, domain: &str, is_enabled: bool) {
        let mut domains = self.domains.borrow_mut();
        _ = if is_enabled { domains.insert(domain.into()) } else { domains.remove(domain) };
    }

    pub fn has_enabled(&self, domain: &str) -> bool {
        self.domains.borrow().contains(domain)
    }

    pub fn emit(&self, method: &str, params: &(impl Serialize + ?Sized)) {
        self.send(Body::Event { method, params });
    }

    pub fn answer(&self, id: i64, reply: Reply<Box<RawValue>>) {
        // Playwright forgets its calls at a crash, and throws at any later answer that lacks this code.
        let has_crashed = self.page().is_some_and(|page| page.has_crashed());
        let reply = if has_crashed { Err(Error { code: -32001, message: "Target crashed".into() }) } else { reply };
        match &reply {
            Ok(result) => self.send(Body::Result { id, result }),
            Err(error) => self.send(Body::Error { id, error }),
        }
    }

    fn send(&self, body: impl Serialize) {
        let envelope = Envelope { body, session_id: self.id.as_deref() };
        self.client.send(serde_json::to_string(&envelope).expect("its keys are strings"));
    }
}
