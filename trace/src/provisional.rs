//! A script does not wait for its source map, so that tracing changes no order. Its records wait instead.

use rustc_hash::FxHashMap;
use tabscope_protocol::text::file_name;
use tabscope_protocol::trace::PROVISIONAL_MARK;

const HELD_BYTES: usize = 64 << 20;
const SETTLED_SITES: usize = 1 << 16;
const SITE_BYTES: usize = 4096;

#[derive(Default)]
pub struct Sites {
    settled: FxHashMap<Box<str>, Box<str>>,
    /// Encoded records, and their size.
    held: Option<(Vec<Vec<u8>>, usize)>,
}

/// A site can be as long as a `data:` URL, and only its end tells the line.
fn bounded(site: &str) -> Box<str> {
    if site.len() > SITE_BYTES { file_name(site).into() } else { site.into() }
}

impl Sites {
    pub fn start_holding(&mut self) {
        self.held.get_or_insert_default();
    }

    /// False if the record need not wait.
    pub fn hold(&mut self, record: &[u8]) -> bool {
        let Some((records, bytes)) = &mut self.held else { return false };
        records.push(record.into());
        *bytes += record.len();
        true
    }

    pub fn is_full(&self) -> bool {
        self.held.as_ref().is_some_and(|(_, bytes)| *bytes > HELD_BYTES)
    }

    pub fn settle(&mut self, sites: &[(&str, &str)]) {
        let room = SETTLED_SITES.saturating_sub(self.settled.len());
        self.settled.extend(sites.iter().take(room).map(|(from, to)| (bounded(from), bounded(to))));
    }

    pub fn release(&mut self) -> Vec<Vec<u8>> {
        self.held.take().unwrap_or_default().0
    }

    /// Where the map says, or if it never came, in the file that ran.
    pub fn resolve(&self, site: &str) -> Box<str> {
        match site.split_once(PROVISIONAL_MARK) {
            Some((unmapped, _)) => self.settled.get(site).cloned().unwrap_or_else(|| bounded(unmapped)),
            None => bounded(site),
        }
    }
}
