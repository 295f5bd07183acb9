//! An <https://w3c.github.io/IndexedDB/#object-store-construct> and its indexes.
//!
//! Its trees share their nodes with their copies, so a copy costs next to nothing. A transaction works on copies:
//! to commit is to keep them, and to abort is to drop them.

use super::budget::{Budget, Charge};
use rpds::RedBlackTreeMapSync as Tree;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included};
use std::sync::Arc;
use tabscope_protocol::Bytes;
use tabscope_protocol::limits::DATABASE_KEY_BYTES;
use tabscope_protocol::service::{AFTER_ALL_KEYS, Failure, Key, Range, Walk};

pub struct Record {
    pub key: Key,
    pub value: Arc<Bytes>,
    _charge: Charge,
}

type Positions = Tree<Key, Arc<Record>>;
/// A record, and its position.
pub type Found<'a> = (&'a Key, &'a Arc<Record>);

#[derive(Clone)]
struct Index {
    is_unique: bool,
    entries: Positions,
    /// Where each record stands in `entries`.
    positions_of: Tree<Key, Vec<(Key, Charge)>>,
    _charge: Arc<Charge>,
}

#[derive(Clone)]
pub struct Store {
    records: Positions,
    indexes: BTreeMap<u32, Index>,
    /// The last number that its key generator has used.
    pub generated: u64,
    _charge: Arc<Charge>,
}

fn charge(quota: &Arc<Budget>, bytes: usize) -> Result<Charge, Failure> {
    quota.charge(bytes).ok_or(Failure::OverQuota)
}

fn check_length(key: &str) -> Result<(), Failure> {
    if key.len() <= DATABASE_KEY_BYTES { Ok(()) } else { Err(Failure::TooLarge) }
}

/// The first record from `from` on and before `to`, or the last.
fn outermost<'a>(tree: &'a Positions, from: &str, to: &str, is_backwards: bool) -> Option<Found<'a>> {
    if from >= to {
        return None;
    }
    let mut range = tree.range::<str, _>((Included(from), Excluded(to)));
    if is_backwards { range.next_back() } else { range.next() }
}

impl Index {
    fn add(&mut self, record: &Arc<Record>, keys: &[Key], quota: &Arc<Budget>) -> Result<(), Failure> {
        self.remove(&record.key);
        let mut positions = Vec::new();
        for key in keys {
            check_length(key)?;
            if self.is_unique && outermost(&self.entries, key, &format!("{key}{AFTER_ALL_KEYS}"), false).is_some() {
                return Err(Failure::NotUnique);
            }
            let position = Key::from(format!("{key}{}", record.key));
            positions.push((position.clone(), charge(quota, position.len())?));
            self.entries.insert_mut(position, record.clone());
        }
        if !positions.is_empty() {
            self.positions_of.insert_mut(record.key.clone(), positions);
        }
        Ok(())
    }

    fn remove(&mut self, key: &Key) {
        for (position, _) in self.positions_of.get(key).into_iter().flatten() {
            self.entries.remove_mut(position);
        }
        self.positions_of.remove_mut(key);
    }
}

/// A change that fails may be half done, so it is made on a copy.
impl Store {
    pub fn new(quota: &Arc<Budget>) -> Result<Store, Failure> {
        let _charge = Arc::new(charge(quota, 0)?);
        Ok(Store { records: Tree::new_sync(), indexes: BTreeMap::new(), generated: 0, _charge })
    }

    pub fn create_index(&mut self, id: u32, is_unique: bool, quota: &Arc<Budget>) -> Result<(), Failure> {
        let _charge = Arc::new(charge(quota, 0)?);
        let index = Index { is_unique, entries: Tree::new_sync(), positions_of: Tree::new_sync(), _charge };
        self.indexes.insert(id, index);
        Ok(())
    }

    pub fn delete_index(&mut self, id: u32) {
        self.indexes.remove(&id);
    }

    pub fn fill_index(&mut self, id: u32, records: &[(Key, Vec<Key>)], quota: &Arc<Budget>) -> Result<(), Failure> {
        let index = self.indexes.get_mut(&id).ok_or(Failure::Aborted)?;
        for (key, index_keys) in records {
            index.add(self.records.get(key).ok_or(Failure::Aborted)?, index_keys, quota)?;
        }
        Ok(())
    }

    pub fn has(&self, key: &Key) -> bool {
        self.records.contains_key(key)
    }

    pub fn put(
        &mut self,
        key: Key,
        value: Bytes,
        index_keys: &[(u32, Vec<Key>)],
        quota: &Arc<Budget>,
    ) -> Result<(), Failure> {
        check_length(&key)?;
        let _charge = charge(quota, key.len() + value.0.len())?;
        let record = Arc::new(Record { key: key.clone(), value: Arc::new(value), _charge });
        self.indexes.values_mut().for_each(|index| index.remove(&key));
        for (id, keys) in index_keys {
            self.indexes.get_mut(id).ok_or(Failure::Aborted)?.add(&record, keys, quota)?;
        }
        self.records.insert_mut(key, record);
        Ok(())
    }

    pub fn delete(&mut self, range: &Range) {
        if covers(range, &self.records) {
            self.records = Tree::new_sync();
            for index in self.indexes.values_mut() {
                (index.entries, index.positions_of) = (Tree::new_sync(), Tree::new_sync());
            }
        }
        while let Some(key) = outermost(&self.records, &range.from.0, &range.to.0, false).map(|(key, _)| key.clone()) {
            self.indexes.values_mut().for_each(|index| index.remove(&key));
            self.records.remove_mut(&key);
        }
    }

    fn tree(&self, range: &Range) -> Result<&Positions, Failure> {
        match range.index {
            Some(id) => self.indexes.get(&id).map(|index| &index.entries).ok_or(Failure::Aborted),
            None => Ok(&self.records),
        }
    }

    pub fn count(&self, range: &Range) -> Result<usize, Failure> {
        let (tree, from, to) = (self.tree(range)?, range.from.0.as_str(), range.to.0.as_str());
        Ok(match covers(range, tree) {
            true => tree.size(),
            false if from >= to => 0,
            false => tree.range::<str, _>((Included(from), Excluded(to))).count(),
        })
    }

    /// <https://w3c.github.io/IndexedDB/#iterate-a-cursor>
    pub fn walk<'a>(&'a self, range: &Range, walk: Walk) -> Result<impl Iterator<Item = Found<'a>> + use<'a>, Failure> {
        let (tree, mut from, mut to) = (self.tree(range)?, range.from.0.clone(), range.to.0.clone());
        let step = move || -> Option<Found<'a>> {
            let (position, record) = outermost(tree, &from, &to, walk.is_backwards)?;
            let index_key = position.strip_suffix(&*record.key).filter(|key| walk.is_distinct && !key.is_empty());
            match (index_key, walk.is_backwards) {
                (None, false) => from = format!("{position}\0"),
                (None, true) => to = position.to_string(),
                (Some(key), false) => from = format!("{key}{AFTER_ALL_KEYS}").max(format!("{position}\0")),
                (Some(key), true) => {
                    let end = std::mem::replace(&mut to, key.to_string());
                    return outermost(tree, key, &end, false);
                }
            }
            Some((position, record))
        };
        Ok(std::iter::from_fn(step).skip(walk.skip as usize).take(walk.limit as usize))
    }
}

fn covers(range: &Range, tree: &Positions) -> bool {
    let holds = |(position, _): Found| **position >= *range.from.0 && **position < *range.to.0;
    tree.first().is_none_or(holds) && tree.last().is_none_or(holds)
}
