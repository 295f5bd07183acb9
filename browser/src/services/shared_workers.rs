//! <https://html.spec.whatwg.org/multipage/workers.html#shared-workers-and-the-sharedworker-interface>
//!
//! A shared worker outlives the document that started it, so it has a tab of its own, and with that a process. There
//! its thread runs beside an empty document, the *host*, which has the origin and the rights of the first owner.

use super::Caller;
use crate::{Browser, Document, Event, Tab};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tabscope_protocol::DocumentId;
use tabscope_protocol::limits::{NAME_BYTES, SHARED_WORKERS, URL_BYTES};
use tabscope_protocol::service::{CONNECTIONS_PORT, Failure};
use tabscope_words::say;

struct SharedWorker {
    tab: Arc<Tab>,
    host: Arc<Document>,
    /// It ends with the last of these.
    owners: BTreeSet<DocumentId>,
}

/// The storage key, the script's URL and the worker's name.
type Identity = (String, String, String);

/// It stays locked while a worker starts, so that no second one does.
#[derive(Default)]
pub struct SharedWorkers(Mutex<BTreeMap<Identity, SharedWorker>>);

impl Browser {
    /// Makes the call's subject a port that leads to the worker, which is started if need be.
    pub(super) fn find_worker(self: &Arc<Self>, caller: &Caller, identity: Identity) -> Result<(), Failure> {
        let owner = caller.document;
        if identity.1.len() > URL_BYTES || identity.2.len() > NAME_BYTES {
            return Err(Failure::TooLarge);
        }
        let mut workers = self.services.workers.0.lock();
        if workers.values().any(|worker| worker.host.id == owner.id) || !owner.is_current() {
            return Err(Failure::Denied);
        }
        workers.retain(|_, worker| worker.host.is_current() && worker.host.process.state().exit.is_none());
        if !workers.contains_key(&identity) {
            let opened = if workers.len() < SHARED_WORKERS {
                self.open_worker_host(owner, &identity.1)
            } else {
                Err(say!("shared-worker.too-many", most = SHARED_WORKERS))
            };
            let news = opened.as_ref().map_or_else(Clone::clone, |tab| say!("shared-worker.started", tab = tab.id));
            owner.tell(Event::Notice(news));
            let tab = opened.map_err(|_| Failure::NotStarted)?;
            workers.insert(identity.clone(), SharedWorker { host: tab.document(), tab, owners: BTreeSet::new() });
        }
        let worker = workers.get_mut(&identity).ok_or(Failure::NotStarted)?;
        worker.owners.insert(owner.id);
        let is_open = crate::ports::open_one_way(owner, caller.address.subject, (&*worker.host, CONNECTIONS_PORT));
        if is_open { Ok(()) } else { Err(Failure::NotStarted) }
    }

    /// For the host of a worker that has called `close()`.
    pub(super) fn end_worker(&self, host: &Document) {
        self.services.workers.0.lock().retain(|_, worker| {
            let is_its_own = worker.host.id == host.id;
            if is_its_own {
                worker.end();
            }
            !is_its_own
        });
    }

    /// Ends the workers of which the document was the last owner. The tab of a host that has crashed stays.
    pub(super) fn release_workers(&self, document: &Document) {
        self.services.workers.0.lock().retain(|_, worker| {
            let was_last_owner = worker.owners.remove(&document.id) && worker.owners.is_empty();
            if was_last_owner {
                worker.end();
            }
            !was_last_owner && worker.host.id != document.id
        });
    }
}

impl SharedWorker {
    fn end(&self) {
        let (Some(browser), tab) = (self.host.browser.upgrade(), self.tab.clone()) else { return };
        if browser.aside(move |browser| browser.close(&[tab])).is_err() {
            self.host.process.dismiss();
        }
    }
}
