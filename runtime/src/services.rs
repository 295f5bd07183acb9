//! A child's end of what the browser process keeps for an origin: locks, IndexedDB and shared workers.
//!
//! Glue plans a task when the page asks for something, and the task becomes ready when the notice about it comes.

use crate::agent::agent;
use crate::browser;
use crate::engine::{Binary, Handle, Js, Natives, Text, Value, dom_exception, to_js, type_error};
use crate::event_loop::idle::Hold;
use crate::event_loop::{self, GlueLabel, Inbox, Plan, source_named};
use crate::messaging;
use crate::realm::{self, RealmId, realm};
use crate::scheduler::{Lane, Wait, scheduler};
use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::{CALL_BYTES, UNSERVED_CALLS};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::service::{Call, Letter, Notice, Request};
use tabscope_protocol::trace::{self, Source};
use tabscope_protocol::{Bytes, DocumentId, Id};

static CLIENTS: Mutex<BTreeMap<Id, Client>> = Mutex::new(BTreeMap::new());
/// Held from the check that a client is connected until its call has left, so that no call follows its `Disconnect`.
static CALLING: Mutex<()> = Mutex::new(());
/// A tab is not idle while a call may still cause notices.
static UNSERVED: Mutex<VecDeque<Hold>> = Mutex::new(VecDeque::new());
static SERVED: Condvar = Condvar::new();

/// One realm's use of one API.
struct Client {
    document: Option<DocumentId>,
    inbox: Arc<Inbox>,
    realm: RealmId,
    source: Source,
    /// By subject, which is the plan's own id.
    plans: FxHashMap<Id, Plan>,
    /// Notices are taken in the order of their coming, which is not that of their plans. So only one has a task at
    /// a time, and the others wait here with the messages that brought them. None while none has a task.
    waiting: Option<VecDeque<(Plan, Id, Letter)>>,
}

fn wait_until_unserved_are_fewer_than(limit: usize) {
    SERVED.wait_while(&mut UNSERVED.lock(), |unserved| unserved.len() >= limit);
}

/// `is_wanted` is asked when no other thread can make a call.
fn call(document: Option<DocumentId>, source: Source, call: Call, is_wanted: impl FnOnce() -> bool) {
    let _one_at_a_time = CALLING.lock();
    if is_wanted() {
        wait_until_unserved_are_fewer_than(UNSERVED_CALLS);
        UNSERVED.lock().push_back(Hold::new(source));
        browser::send_about(document, RendererToBrowser::Call(Box::new(call)));
        scheduler().settle(&|| wait_until_unserved_are_fewer_than(1));
    }
}

/// On the reader thread.
pub(crate) fn note_served() {
    let _hold = UNSERVED.lock().pop_front();
    SERVED.notify_all();
}

/// The kind of a notice that comes besides the one that was planned.
fn unplanned_kind(notice: &Notice) -> Option<Kind> {
    match notice {
        Notice::LockStolen => Some(Kind::LockStolen),
        Notice::VersionChange { .. } => Some(Kind::VersionChange),
        Notice::Blocked { .. } => Some(Kind::DatabaseBlocked),
        Notice::UpgradeNeeded { .. } => Some(Kind::UpgradeNeeded),
        _ => None,
    }
}

/// On the reader thread.
pub(crate) fn receive(letter: Letter) {
    let mut clients = CLIENTS.lock();
    let Some(client) = clients.get_mut(&letter.client) else { return };
    let plan = match unplanned_kind(&letter.notice) {
        Some(kind) => {
            let origin = client.plans.get(&letter.subject).and_then(|plan| plan.event.clone());
            Some(Plan::on_behalf_of(origin, client.source, kind))
        }
        None => client.plans.remove(&letter.subject),
    };
    let Some(plan) = plan else { return };
    if let Some(waiting) = &mut client.waiting {
        return waiting.push_back((plan, trace::cause(), letter));
    }
    client.waiting = Some(VecDeque::new());
    let inbox = client.inbox.clone();
    drop(clients);
    event_loop::send(&inbox, plan, Wait::Message, Lane::Of(letter.client), move || open(letter));
}

/// The steps of a notice's task.
fn open(letter: Letter) -> Js<()> {
    let mut clients = CLIENTS.lock();
    let Some(client) = clients.get_mut(&letter.client) else { return Ok(()) };
    let (own_realm, next) = (client.realm, client.waiting.as_mut().and_then(VecDeque::pop_front));
    if next.is_none() {
        client.waiting = None;
    }
    drop(clients);
    if let Some((plan, via, next)) = next {
        event_loop::send_late(&agent().inbox, plan, via, Lane::Of(next.client), move || open(next));
    }
    realm::switch_to(own_realm);
    let notice = serde_json::to_string(&letter.notice).expect("a notice has only plain values");
    let values: Vec<Binary> = letter.values.into_iter().map(|value| Binary(Arc::unwrap_or_clone(value).0)).collect();
    let arguments = [to_js(Handle(letter.client))?, to_js(Handle(letter.subject))?, to_js(notice)?, to_js(values)?];
    realm().hooks.call("receiveNotice", &arguments).map(drop)
}

fn disconnect(id: Id) {
    let Some(client) = CLIENTS.lock().remove(&id) else { return };
    client.plans.values().chain(client.waiting.iter().flatten().map(|(plan, ..)| plan)).for_each(Plan::cancel);
    let farewell = Call { client: id, subject: Id::NONE, request: Request::Disconnect, value: Bytes::default() };
    call(client.document, client.source, farewell, || true);
}

/// For a realm that is ending, or with none for the whole agent.
pub(crate) fn disconnect_all(inbox: &Inbox, realm: Option<RealmId>) {
    let is_ending = |client: &Client| std::ptr::eq(&*client.inbox, inbox) && realm.is_none_or(|id| id == client.realm);
    let ids: Vec<Id> = CLIENTS.lock().iter().filter(|(_, client)| is_ending(client)).map(|(id, _)| *id).collect();
    ids.into_iter().for_each(disconnect);
}

fn connect(Text(source): Text) -> Js<Handle> {
    let client = Client {
        document: browser::current_document(),
        inbox: agent().inbox.clone(),
        realm: realm::current(),
        source: source_named(&source)?,
        plans: FxHashMap::default(),
        waiting: None,
    };
    let (id, mut clients) = (Id::next(), CLIENTS.lock());
    if !client.inbox.is_closed() && !realm().is_closed.get() {
        clients.insert(id, client);
    }
    Ok(Handle(id))
}

fn plan_notice(Handle(client): Handle, GlueLabel(label): GlueLabel) -> Handle {
    let Some(source) = CLIENTS.lock().get(&client).map(|client| client.source) else { return Handle(Id::next()) };
    let plan = Plan::new(source, label);
    let id = plan.id;
    CLIENTS.lock().entry(client).and_modify(|client| _ = client.plans.insert(id, plan));
    Handle(id)
}

fn cancel_notice(Handle(client): Handle, Handle(subject): Handle) {
    let plan = CLIENTS.lock().get_mut(&client).and_then(|client| client.plans.remove(&subject));
    plan.iter().for_each(Plan::cancel);
}

fn call_from_glue(Handle(client): Handle, Handle(subject): Handle, Text(json): Text, value: Option<Binary>) -> Js<()> {
    let value = Bytes(value.map(|value| value.0).unwrap_or_default());
    check_size(json.len() + value.0.len())?;
    let request: Request = serde_json::from_str(&json).map_err(|error| type_error(&error.to_string()))?;
    let Some((document, source)) = CLIENTS.lock().get(&client).map(|it| (it.document, it.source)) else {
        return Ok(());
    };
    call(document, source, Call { client, subject, request, value }, || CLIENTS.lock().contains_key(&client));
    Ok(())
}

fn check_size(bytes: usize) -> Js<()> {
    if bytes > CALL_BYTES {
        let why = format!("A record may have {} MB.", CALL_BYTES >> 20);
        return Err(dom_exception("DataCloneError", &why));
    }
    Ok(())
}

pub(crate) fn install(natives: &Natives) {
    natives.add("connectToServices", connect);
    natives.add("planNotice", plan_notice);
    natives.add("cancelNotice", cancel_notice);
    natives.add("callService", call_from_glue);
    natives.add("serializeForStorage", |value: Value| -> Js<_> {
        let bytes = messaging::serialize(&value, &[])?.to_bytes()?;
        check_size(bytes.0.len()).map(|()| Binary(bytes.0))
    });
    natives.add("deserializeStored", |Binary(bytes): Binary| -> Js<_> {
        Ok(messaging::deserialize(messaging::Cloned::from_bytes(&bytes))?.0)
    });
}
