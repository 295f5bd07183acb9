//! One <https://w3c.github.io/IndexedDB/#database-construct>: who may open it, and which transactions may run.

use super::budget::{Budget, Charge};
use super::claims::{Claims, Place};
use super::transaction::{Mode, Stores, Transaction, generated_keys};
use super::{Address, Caller, Outbox};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use tabscope_protocol::Bytes;
use tabscope_protocol::service::{DatabaseRequest, Failure, Notice};

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Open(Option<u64>),
    Delete,
}

/// How far the head of the connection queue has got in having the other connections closed.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Queued,
    /// It has told them of this new version.
    Asked(Option<u64>),
    Blocked,
}

struct Opening {
    from: Address,
    goal: Goal,
    progress: Progress,
    charge: Charge,
}

#[derive(Default)]
pub struct Database {
    /// Zero while it does not exist.
    pub version: u64,
    schema: Arc<str>,
    schema_charge: Option<Charge>,
    stores: Stores,
    /// <https://w3c.github.io/IndexedDB/#connection-queue>
    queue: VecDeque<Opening>,
    connections: BTreeMap<Address, Charge>,
    transactions: BTreeMap<Address, Transaction>,
    is_upgrading: bool,
    /// For each store: the transactions that have it in their scope.
    claims: BTreeMap<u32, Claims>,
    last_place: Place,
}

impl Database {
    pub fn is_unused(&self) -> bool {
        self.version == 0 && self.queue.is_empty() && self.connections.is_empty() && self.transactions.is_empty()
    }

    /// The error says what an honest child would not have done.
    pub fn handle(
        &mut self,
        (name, request, value): (&str, DatabaseRequest, Bytes),
        caller: &Caller,
        quota: &Arc<Budget>,
        outbox: &mut Outbox,
    ) -> Result<(), String> {
        let from = caller.address;
        match request {
            DatabaseRequest::Open { version: Some(0) } => return Err("version 0 of a database".into()),
            DatabaseRequest::Open { version } => self.enqueue(from, Goal::Open(version), caller.charge(name.len())?),
            DatabaseRequest::Delete => self.enqueue(from, Goal::Delete, caller.charge(name.len())?),
            DatabaseRequest::Close => {
                self.connections.remove(&from);
            }
            DatabaseRequest::StayOpen => self.note_blocked(outbox),
            DatabaseRequest::Begin { connection, scope, is_writing } => {
                let may_begin = self.connections.contains_key(&from.about(connection))
                    && !self.is_upgrading
                    && !self.transactions.contains_key(&from)
                    && scope.iter().all(|store| self.stores.contains_key(store));
                if !may_begin {
                    return Err("a transaction that its connection cannot have".into());
                }
                let (mode, charge) =
                    (if is_writing { Mode::ReadWrite } else { Mode::ReadOnly }, caller.charge(64 * scope.len())?);
                self.last_place += 1;
                for store in &scope {
                    self.claims.entry(*store).or_default().add(self.last_place, from, is_writing);
                }
                self.transactions.insert(from, Transaction::new(mode, scope, self.last_place, Some(charge)));
                self.start_if_free(from, outbox);
            }
            DatabaseRequest::Operate { transaction, store, operation } => {
                let transaction = self.transactions.get_mut(&from.about(transaction));
                let outcome = transaction.and_then(|transaction| transaction.operate(store, operation, value, quota));
                let (notice, values) = outcome.ok_or("a request that its transaction cannot make")?;
                outbox.send_with(from, notice, values);
            }
            DatabaseRequest::Commit { transaction, schema } => {
                let (id, schema) = (from.about(transaction), schema.unwrap_or_default());
                let mut transaction = self.transactions.remove(&id).ok_or("a commit of no transaction")?;
                let kept = self.keep(&mut transaction, name, schema, quota);
                outbox.send(from, kept.map_or_else(Notice::Failed, |()| Notice::Done));
                self.finish(id, &transaction, kept.is_ok(), outbox);
            }
            DatabaseRequest::Abort { transaction, unsent } => {
                unsent.into_iter().for_each(|id| outbox.send(from.about(id), Notice::Failed(Failure::Aborted)));
                outbox.send(from, Notice::Done);
                self.abort(from.about(transaction), outbox);
            }
        }
        self.process_queue(outbox);
        Ok(())
    }

    pub fn forget(&mut self, has_gone: &dyn Fn(&Address) -> bool, outbox: &mut Outbox) {
        self.queue.retain(|opening| !has_gone(&opening.from));
        self.connections.retain(|connection, _| !has_gone(connection));
        let gone: Vec<Address> = self.transactions.keys().copied().filter(has_gone).collect();
        gone.into_iter().for_each(|transaction| self.abort(transaction, outbox));
        self.process_queue(outbox);
    }

    fn enqueue(&mut self, from: Address, goal: Goal, charge: Charge) {
        self.queue.push_back(Opening { from, goal, progress: Progress::Queued, charge });
    }

    fn note_blocked(&mut self, outbox: &mut Outbox) {
        if let Some(head) = self.queue.front_mut()
            && let Progress::Asked(new) = head.progress
        {
            head.progress = Progress::Blocked;
            outbox.send(head.from, Notice::Blocked { old: self.version, new });
        }
    }

    /// <https://w3c.github.io/IndexedDB/#opening> and <https://w3c.github.io/IndexedDB/#deleting-a-database>
    fn process_queue(&mut self, outbox: &mut Outbox) {
        while !self.is_upgrading {
            let Some(head) = self.queue.front_mut() else { return };
            let old = self.version;
            let new = if let Goal::Open(version) = head.goal { Some(version.unwrap_or(old.max(1))) } else { None };
            if new.is_none_or(|new| new > old) {
                if head.progress == Progress::Queued {
                    head.progress = Progress::Asked(new);
                    self.connections.keys().for_each(|other| outbox.send(*other, Notice::VersionChange { old, new }));
                }
                if !self.connections.is_empty() || !self.transactions.is_empty() {
                    return;
                }
            }
            let Some(Opening { from, charge, .. }) = self.queue.pop_front() else { return };
            let notice = match new {
                None => {
                    *self = Database { queue: std::mem::take(&mut self.queue), ..Database::default() };
                    Notice::Deleted { old }
                }
                Some(new) if new < old => Notice::Failed(Failure::Version),
                Some(new) => {
                    self.connections.insert(from, charge);
                    if new == old { self.opened() } else { self.start_upgrade(from, new) }
                }
            };
            outbox.send(from, notice);
        }
    }

    fn opened(&self) -> Notice {
        Notice::Opened { version: self.version, schema: self.schema.clone() }
    }

    fn start_upgrade(&mut self, connection: Address, new: u64) -> Notice {
        let mut transaction = Transaction::new(Mode::Upgrade(new), Vec::new(), 0, None);
        transaction.stores = Some(self.stores.clone());
        self.transactions.insert(connection, transaction);
        self.is_upgrading = true;
        let (schema, generated) = (self.schema.clone(), generated_keys(&self.stores));
        Notice::UpgradeNeeded { old: self.version, new, schema, generated }
    }

    /// <https://w3c.github.io/IndexedDB/#transaction-scheduling>
    fn start_if_free(&mut self, id: Address, outbox: &mut Outbox) {
        let Some(transaction) = self.transactions.get_mut(&id) else { return };
        let (place, claims, stores) = (transaction.place, &self.claims, &self.stores);
        let is_free = |store: &u32| claims.get(store).is_some_and(|claims| claims.is_met(place));
        if transaction.stores.is_none() && transaction.scope.iter().all(is_free) {
            let copies: Stores =
                transaction.scope.iter().filter_map(|store| Some((*store, stores.get(store)?.clone()))).collect();
            outbox.send(id, Notice::Started { generated: generated_keys(&copies) });
            transaction.stores = Some(copies);
        }
    }

    /// Makes the transaction's copies the database's own.
    fn keep(
        &mut self,
        transaction: &mut Transaction,
        name: &str,
        schema: Arc<str>,
        quota: &Arc<Budget>,
    ) -> Result<(), Failure> {
        if transaction.is_over_quota {
            return Err(Failure::OverQuota);
        }
        let stores = transaction.stores.take().unwrap_or_default();
        match transaction.mode {
            Mode::ReadOnly => {}
            Mode::ReadWrite => self.stores.extend(stores),
            Mode::Upgrade(version) => {
                self.schema_charge.replace(quota.charge(name.len() + schema.len()).ok_or(Failure::OverQuota)?);
                (self.version, self.schema, self.stores) = (version, schema, stores);
            }
        }
        Ok(())
    }

    fn abort(&mut self, id: Address, outbox: &mut Outbox) {
        if let Some(transaction) = self.transactions.remove(&id) {
            self.finish(id, &transaction, false, outbox);
        }
    }

    /// Lets whatever waited for the transaction go on.
    fn finish(&mut self, id: Address, transaction: &Transaction, has_committed: bool, outbox: &mut Outbox) {
        if matches!(transaction.mode, Mode::Upgrade(_)) {
            self.is_upgrading = false;
            if has_committed && self.connections.contains_key(&id) {
                outbox.send(id, self.opened());
            } else {
                self.connections.remove(&id);
                outbox.send(id, Notice::Failed(Failure::Aborted));
            }
        }
        let mut next: BTreeSet<(Place, Address)> = BTreeSet::new();
        for store in &transaction.scope {
            let Some(claims) = self.claims.get_mut(store) else { continue };
            next.extend(claims.remove(transaction.place));
            if claims.is_empty() {
                self.claims.remove(store);
            }
        }
        next.into_iter().for_each(|(_, waiting)| self.start_if_free(waiting, outbox));
    }
}
