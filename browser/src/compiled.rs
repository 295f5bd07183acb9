//! Scripts that earlier runs of an exploration have compiled. The engine trusts bytecode, so each site gets only its own.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tabscope_protocol::Bytes;

/// Past this, later runs compile the rest for themselves.
const MOST_BYTES: usize = 256 << 20;
/// What an entry costs besides its bytes, so that small ones count.
const ENTRY_BYTES: usize = 4096;

#[derive(Default)]
pub struct CompiledScripts(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    by_site_and_key: FxHashMap<(String, u64), Bytes>,
    bytes: usize,
}

impl CompiledScripts {
    pub(crate) fn get(&self, site: &str, key: u64) -> Option<Bytes> {
        self.0.lock().by_site_and_key.get(&(site.into(), key)).cloned()
    }

    pub(crate) fn keep(&self, site: &str, key: u64, code: Bytes) {
        let (mut kept, cost) = (self.0.lock(), code.0.len() + ENTRY_BYTES);
        if kept.bytes + cost <= MOST_BYTES && kept.by_site_and_key.insert((site.into(), key), code).is_none() {
            kept.bytes += cost;
        }
    }
}
