//! The locks and databases of one origin. Nothing here does I/O: a call changes the state, and fills an outbox.

use super::budget::{Budget, Charge};
use super::database::Database;
use super::locks::{IfBusy, Locks};
use super::{Address, Caller, Outbox};
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::limits::{DATABASE_BYTES, PAYLOAD_BYTES};
use tabscope_protocol::service::{Failure, Notice, Request};
use tabscope_protocol::{Bytes, Id, codec};

pub struct Origin {
    quota: Arc<Budget>,
    locks: Locks,
    /// A number for each client that has asked for a lock, which is the same in every run of one schedule.
    lock_clients: BTreeMap<Address, (u64, Charge)>,
    last_lock_client: u64,
    databases: BTreeMap<String, Database>,
}

fn unless_too_large(notice: Notice) -> Notice {
    if codec::encode(&notice).len() > PAYLOAD_BYTES { Notice::Failed(Failure::TooLarge) } else { notice }
}

impl Origin {
    pub fn new(all_origins: &Arc<Budget>) -> Origin {
        Origin {
            quota: Budget::new(DATABASE_BYTES, Some(all_origins.clone())),
            locks: Locks::default(),
            lock_clients: BTreeMap::new(),
            last_lock_client: 0,
            databases: BTreeMap::new(),
        }
    }

    pub fn handle(
        &mut self,
        caller: &Caller,
        request: Request,
        value: Bytes,
        outbox: &mut Outbox,
    ) -> Result<(), String> {
        let (from, client) = (caller.address, caller.address.about(Id::NONE));
        match request {
            Request::Disconnect => self.forget(&|address: &Address| address.about(Id::NONE) == client, outbox),
            Request::RequestLock { name, is_exclusive, if_available, steal } => {
                self.count_lock_client(client, caller.charge(0)?);
                let if_busy = match (steal, if_available) {
                    (true, _) => IfBusy::Steal,
                    (_, true) => IfBusy::GiveUp,
                    _ => IfBusy::Wait,
                };
                let charge = caller.charge(2 * name.len())?;
                self.locks.request(from, (name, is_exclusive), if_busy, charge, outbox);
            }
            Request::ReleaseLock => self.locks.release(from, outbox),
            Request::QueryLocks => {
                let number = |holder: &Address| self.lock_clients.get(&holder.about(Id::NONE)).map_or(0, |it| it.0);
                outbox.send(from, unless_too_large(Notice::Locks(self.locks.snapshot(number))));
            }
            Request::Database(name, request) => {
                let database = self.databases.entry(name.clone()).or_default();
                let handled = database.handle((name.as_str(), request, value), caller, &self.quota, outbox);
                if database.is_unused() {
                    self.databases.remove(&name);
                }
                handled?;
            }
            Request::ListDatabases => {
                let existing = self.databases.iter().filter(|(_, database)| database.version > 0);
                let list = existing.map(|(name, database)| (name.clone(), database.version)).collect();
                outbox.send(from, unless_too_large(Notice::Databases(list)));
            }
            Request::EstimateUsage => {
                outbox.send(from, Notice::Usage { usage: self.quota.used(), quota: DATABASE_BYTES });
            }
            Request::FindWorker { .. } | Request::EndWorker => {}
        }
        Ok(())
    }

    fn count_lock_client(&mut self, client: Address, charge: Charge) {
        let last = &mut self.last_lock_client;
        self.lock_clients.entry(client).or_insert_with(|| {
            *last += 1;
            (*last, charge)
        });
    }

    /// Releases the locks, aborts the transactions and closes the connections of those who have gone.
    pub fn forget(&mut self, has_gone: &dyn Fn(&Address) -> bool, outbox: &mut Outbox) {
        self.locks.forget(has_gone, outbox);
        self.lock_clients.retain(|client, _| !has_gone(client));
        self.databases.retain(|_, database| {
            database.forget(has_gone, outbox);
            !database.is_unused()
        });
    }
}
