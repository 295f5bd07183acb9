//! What the documents and workers of an origin share: Web Locks, IndexedDB and shared workers. It is all kept in
//! memory, for as long as the `Browser` lives.
//!
//! A call is served on its sender's reader thread. The origin is that of the sender's document, whatever the child says.

mod budget;
mod claims;
mod database;
mod locks;
mod origin;
mod shared_workers;
mod store;
mod transaction;

use crate::{Browser, Document, Event};
use budget::{Budget, Charge};
use origin::Origin;
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tabscope_protocol::limits::{ALL_DATABASES_BYTES, CALL_BYTES, OPEN_HANDLES_BYTES, UNSERVED_CALLS};
use tabscope_protocol::messages::{BrowserToRenderer, Finding};
use tabscope_protocol::service::{Call, Failure, Letter, Notice, Request};
use tabscope_protocol::{Bytes, DocumentId, Id, ProcessId};
use tokio::sync::Semaphore;

pub struct Services {
    state: Mutex<State>,
    all_origins: Arc<Budget>,
    workers: shared_workers::SharedWorkers,
}

#[derive(Default)]
struct State {
    origins: BTreeMap<String, Origin>,
    /// Those that have made a call and have not ended.
    documents: BTreeMap<DocumentId, Arc<Document>>,
}

impl Default for Services {
    fn default() -> Services {
        let all_origins = Budget::new(ALL_DATABASES_BYTES, None);
        Services { state: Mutex::default(), all_origins, workers: shared_workers::SharedWorkers::default() }
    }
}

/// What one child may use.
pub struct Allowance {
    /// For its locks, connections and transactions.
    handles: Arc<Budget>,
    /// Room for each `Served` that has yet to leave. The child may see one just before its room is released.
    receipts: Arc<Semaphore>,
}

impl Default for Allowance {
    fn default() -> Allowance {
        let receipts = Arc::new(Semaphore::new(UNSERVED_CALLS + 1));
        Allowance { handles: Budget::new(OPEN_HANDLES_BYTES, None), receipts }
    }
}

/// Whom a notice is for, and what it is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    document: DocumentId,
    client: Id,
    subject: Id,
}

impl Address {
    fn about(self, subject: Id) -> Address {
        Address { subject, ..self }
    }
}

pub struct Caller<'a> {
    document: &'a Arc<Document>,
    address: Address,
}

impl Caller<'_> {
    fn charge(&self, bytes: usize) -> Result<Charge, String> {
        let charge = self.document.process.allowance.handles.charge(bytes);
        charge.ok_or_else(|| "more locks, connections and transactions than a tab may have".into())
    }
}

#[derive(Default)]
pub struct Outbox(Vec<(DocumentId, Letter)>);

impl Outbox {
    fn send(&mut self, to: Address, notice: Notice) {
        self.send_with(to, notice, Vec::new());
    }

    fn send_with(&mut self, to: Address, notice: Notice, values: Vec<Arc<Bytes>>) {
        // A call with no subject wants no answer.
        if !to.subject.is_none() {
            self.0.push((to.document, Letter { client: to.client, subject: to.subject, notice, values }));
        }
    }
}

impl Browser {
    /// The error says what is wrong with the call.
    pub(crate) fn serve_call(self: &Arc<Self>, document: &Arc<Document>, call: Call) -> Result<(), String> {
        let receipts = document.process.allowance.receipts.clone();
        let room = receipts.try_acquire_owned().map_err(|_| "a Call while its receipts lie unread")?;
        let Call { client, subject, request, value } = call;
        if value.0.len() > CALL_BYTES {
            return Err("an oversized Call".into());
        }
        if self.options.settings.is_trial {
            document.tell(Event::Finding(Finding::StepWasShared));
        }
        let caller = Caller { document, address: Address { document: document.id, client, subject } };
        let answer = |notice| {
            document.send(BrowserToRenderer::Letter(Box::new(Letter { client, subject, notice, values: Vec::new() })));
        };
        match (request, document.client().storage_key()) {
            (_, None) => answer(Notice::Failed(Failure::Denied)),
            (Request::FindWorker { url, name }, Some(origin)) => {
                answer(self.find_worker(&caller, (origin, url, name)).map_or_else(Notice::Failed, |()| Notice::Done));
            }
            (Request::EndWorker, _) => self.end_worker(document),
            (request, Some(origin)) => self.serve_origin(origin, &caller, request, value)?,
        }
        document.process.send_holding(Some(room), None, BrowserToRenderer::Served);
        Ok(())
    }

    fn serve_origin(&self, origin: String, caller: &Caller, request: Request, value: Bytes) -> Result<(), String> {
        let (mut state, mut outbox, document) = (self.services.state.lock(), Outbox::default(), caller.document);
        if document.has_left_services.load(Relaxed) {
            return Ok(());
        }
        state.documents.insert(document.id, document.clone());
        let origin = state.origins.entry(origin).or_insert_with(|| Origin::new(&self.services.all_origins));
        let handled = origin.handle(caller, request, value, &mut outbox);
        deliver(state, outbox, Some(document.process.id));
        handled
    }

    /// For a document that has ended, however that came about.
    pub(crate) fn leave_services(&self, document: &Document) {
        self.release_workers(document);
        let key = document.client().storage_key();
        let (mut state, mut outbox) = (self.services.state.lock(), Outbox::default());
        document.has_left_services.store(true, Relaxed);
        if state.documents.remove(&document.id).is_some()
            && let Some(origin) = state.origins.get_mut(&key.unwrap_or_default())
        {
            origin.forget(&|address: &Address| address.document == document.id, &mut outbox);
        }
        deliver(state, outbox, None);
    }
}

/// Letters leave under the lock, so that they keep the order in which things happened. The process whose call has
/// caused them expects them.
fn deliver(state: MutexGuard<'_, State>, outbox: Outbox, caller: Option<ProcessId>) {
    let mut others = BTreeMap::new();
    for (id, letter) in outbox.0 {
        let Some(receiver) = state.documents.get(&id) else { continue };
        receiver.send(BrowserToRenderer::Letter(Box::new(letter)));
        if caller != Some(receiver.process.id) {
            others.insert(id, receiver.clone());
        }
    }
    drop(state);
    others.values().for_each(|receiver| receiver.disturb());
}
