//! An <https://w3c.github.io/IndexedDB/#transaction-construct>: its own copy of the stores, and what it does to them.

use super::budget::{Budget, Charge};
use super::claims::Place;
use super::store::Store;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::service::{Failure, Notice, Operation, Range, Walk};
use tabscope_protocol::{Bytes, Private};

pub type Stores = BTreeMap<u32, Store>;

/// A notice, and the values that travel beside it.
type Outcome = (Notice, Vec<Arc<Bytes>>);

/// What a record adds to a message besides its keys and its value.
const RECORD_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    ReadOnly,
    ReadWrite,
    /// To that version.
    Upgrade(u64),
}

pub struct Transaction {
    pub mode: Mode,
    pub scope: Vec<u32>,
    pub place: Place,
    /// None until it has started.
    pub stores: Option<Stores>,
    /// It has met the quota, so it cannot commit.
    pub is_over_quota: bool,
    _charge: Option<Charge>,
}

pub fn generated_keys(stores: &Stores) -> Vec<(u32, u64)> {
    stores.iter().map(|(id, store)| (*id, store.generated)).collect()
}

impl Transaction {
    pub fn new(mode: Mode, scope: Vec<u32>, place: Place, charge: Option<Charge>) -> Transaction {
        Transaction { mode, scope, place, stores: None, is_over_quota: false, _charge: charge }
    }

    /// None if the transaction may not do that.
    pub fn operate(&mut self, store: u32, operation: Operation, value: Bytes, quota: &Arc<Budget>) -> Option<Outcome> {
        let is_allowed = match operation {
            Operation::Count(_) | Operation::Read { .. } => true,
            Operation::Put { .. } | Operation::Delete(_) => self.mode != Mode::ReadOnly,
            _ => matches!(self.mode, Mode::Upgrade(_)),
        };
        let stores = self.stores.as_mut().filter(|_| is_allowed)?;
        let outcome = apply(stores, store, operation, value, quota);
        self.is_over_quota |= matches!(outcome, Err(Failure::OverQuota));
        Some(outcome.unwrap_or_else(|failure| (Notice::Failed(failure), Vec::new())))
    }
}

fn apply(
    stores: &mut Stores,
    id: u32,
    operation: Operation,
    value: Bytes,
    quota: &Arc<Budget>,
) -> Result<Outcome, Failure> {
    let mut store = match operation {
        Operation::CreateStore => Store::new(quota)?,
        _ => stores.get(&id).ok_or(Failure::Aborted)?.clone(),
    };
    match operation {
        Operation::Count(range) => return Ok((Notice::Count(store.count(&range)?), Vec::new())),
        Operation::Read { range, walk, with_values } => return read(&store, &range, walk, with_values),
        Operation::CreateStore => {}
        Operation::DeleteStore => {
            stores.remove(&id);
            return Ok((Notice::Done, Vec::new()));
        }
        Operation::CreateIndex { index, is_unique } => store.create_index(index, is_unique, quota)?,
        Operation::DeleteIndex { index } => store.delete_index(index),
        Operation::FillIndex { index, records } => store.fill_index(index, &records.0, quota)?,
        Operation::Put { key, index_keys, may_overwrite, generated } => {
            if !may_overwrite && store.has(&key.0) {
                return Err(Failure::KeyExists);
            }
            store.put(key.0, value, &index_keys.0, quota)?;
            store.generated = store.generated.max(generated);
        }
        Operation::Delete(range) => store.delete(&range),
    }
    stores.insert(id, store);
    Ok((Notice::Done, Vec::new()))
}

/// As many records as fit in one message, and at least one.
fn read(store: &Store, range: &Range, walk: Walk, with_values: bool) -> Result<Outcome, Failure> {
    let (mut found, mut values, mut bytes, mut is_cut) = (Vec::new(), Vec::new(), 0, false);
    for (position, record) in store.walk(range, walk)? {
        bytes += RECORD_BYTES + position.len() + record.key.len() + if with_values { record.value.0.len() } else { 0 };
        is_cut = bytes > PAYLOAD_BYTES && !found.is_empty();
        if is_cut {
            break;
        }
        found.push((position.clone(), record.key.clone()));
        values.extend(with_values.then(|| record.value.clone()));
    }
    Ok((Notice::Records { found: Private(found), is_cut }, values))
}
