//! <https://html.spec.whatwg.org/multipage/webstorage.html>, in memory.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use tabscope_protocol::Private;
use tabscope_protocol::limits::STORAGE_UNITS;
use tabscope_protocol::messages::{self, StorageChange};

#[derive(Clone, Default)]
struct Area {
    items: BTreeMap<String, String>,
    units: usize,
}

/// One area for each origin.
#[derive(Default)]
pub struct Storage(Mutex<BTreeMap<String, Area>>);

pub struct OverQuota;

impl Storage {
    /// A popup starts with its opener's session storage.
    pub fn copy_from(&self, other: &Storage) {
        let copy = other.0.lock().clone();
        *self.0.lock() = copy;
    }

    pub fn keys(&self, origin: &str) -> Vec<String> {
        self.0.lock().get(origin).map(|area| area.items.keys().cloned().collect()).unwrap_or_default()
    }

    pub fn get(&self, origin: &str, key: &str) -> Option<String> {
        self.0.lock().get(origin)?.items.get(key).cloned()
    }

    /// No value removes the key, and no key clears the area. None if nothing changed.
    pub fn set(
        &self,
        origin: &str,
        key: Option<String>,
        new: Option<String>,
        (kind, url): (messages::Area, &str),
    ) -> Result<Option<StorageChange>, OverQuota> {
        let mut areas = self.0.lock();
        let Some(key) = key else {
            let cleared = areas.remove(origin).filter(|area| !area.items.is_empty());
            return Ok(cleared.map(|_| StorageChange { area: kind, key: None, old: None, new: None, url: url.into() }));
        };
        let area = areas.entry(origin.into()).or_default();
        let units =
            |value: Option<&String>| value.map_or(0, |value| key.encode_utf16().count() + value.encode_utf16().count());
        let total = area.units - units(area.items.get(&key)) + units(new.as_ref());
        if total > STORAGE_UNITS {
            return Err(OverQuota);
        }
        area.units = total;
        let old = match &new {
            Some(value) => area.items.insert(key.clone(), value.clone()),
            None => area.items.remove(&key),
        };
        Ok((old != new).then(|| StorageChange {
            area: kind,
            key: Some(key),
            old: old.map(Private),
            new: new.map(Private),
            url: url.into(),
        }))
    }
}
