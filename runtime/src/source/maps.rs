//! Source maps. One that must come from a server is fetched out of band, since waiting for it in the middle
//! of a task would change the order. Until it is there, sites are provisional and output is held back.

use super::registry::{self, Position};
use crate::event_loop::idle::Hold;
use crate::scheduler::{Work, scheduler};
use crate::{browser, network};
use oxc_sourcemap::{SourceMap, Token};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;
use tabscope_protocol::DocumentId;
use tabscope_protocol::net::{Destination, Request};
use tabscope_protocol::trace::{self, PROVISIONAL_MARK, Record, Source};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(5);

/// The map that one script names.
pub(super) struct Map {
    address: Url,
    /// What its sources are relative to.
    base: Url,
    document: Option<DocumentId>,
    is_requested: AtomicBool,
    loaded: OnceLock<Option<Loaded>>,
}

struct Loaded {
    map: SourceMap<'static>,
    /// In order, so that a search takes no walk through a large bundle.
    tokens: Vec<Token>,
}

/// A place in an original source.
pub(super) struct Original<'a> {
    pub url: Url,
    pub line: u32,
    pub column: u32,
    pub text: Option<&'a str>,
}

#[derive(Default)]
struct Waiting {
    maps: usize,
    /// The site that has been given out for each stack.
    sites: FxHashMap<Vec<Position>, Arc<str>>,
    sites_so_far: usize,
    output: Vec<Work>,
}

static WAITING: LazyLock<Mutex<Waiting>> = LazyLock::new(Mutex::default);
static SETTLED: LazyLock<Mutex<FxHashMap<Arc<str>, Arc<str>>>> = LazyLock::new(Mutex::default);

impl Map {
    pub fn named_in(source: &str, url: &str) -> Option<Arc<Map>> {
        let (_, comment) = source.rsplit_once("//# sourceMappingURL=")?;
        let script = Url::parse(url).ok().or_else(|| Url::from_file_path(url).ok())?;
        let address = script.join(comment.lines().next()?.trim()).ok()?;
        let base = if address.scheme() == "data" { script } else { address.clone() };
        let document = browser::current_document();
        Some(Arc::new(Map { address, base, document, is_requested: false.into(), loaded: OnceLock::new() }))
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.address.scheme(), "http" | "https")
    }

    /// Then every run must ask for it: the request changes the server's connections, and so its later events.
    pub fn is_served_in_the_run(&self) -> bool {
        crate::event_loop::is_served_in_the_run(&self.address)
    }

    fn load(&self) -> Option<Loaded> {
        let request = Request::get(self.address.clone(), Destination::SourceMap);
        let response = network::load_sync(self.document, request, Some(TIMEOUT)).ok()?;
        let map = SourceMap::from_json_string(std::str::from_utf8(&response.bytes).ok()?).ok()?.into_owned();
        Some(Loaded { tokens: map.get_tokens().collect(), map })
    }

    /// Whether `original` can answer. If not, the map is on its way.
    pub fn request(self: &Arc<Map>) -> bool {
        if self.is_remote() && !self.is_requested.swap(true, Relaxed) {
            let (map, hold) = (self.clone(), Hold::new(Source::Networking));
            let mut waiting = WAITING.lock();
            waiting.maps += 1;
            trace::record(Record::AwaitSites);
            drop(waiting);
            scheduler().out_of_band(Box::new(move || {
                map.loaded.get_or_init(|| map.load());
                note_loaded();
                drop(hold);
            }));
        }
        !self.is_remote() || self.loaded.get().is_some()
    }

    /// `line` counts from 0 within the script, and all else from 1.
    pub fn original(&self, line: u32, column: u32) -> Option<Original<'_>> {
        let Loaded { map, tokens } =
            if self.is_remote() { self.loaded.get()? } else { self.loaded.get_or_init(|| self.load()) }.as_ref()?;
        let first_from = |place| tokens.partition_point(|token| (token.get_dst_line(), token.get_dst_col()) < place);
        let index = first_from((line, column)).saturating_sub(1).max(first_from((line, 0)));
        let token = tokens.get(index).filter(|token| token.get_dst_line() == line)?;
        let root = map
            .get_source_root()
            .filter(|root| !root.is_empty())
            .map(|root| format!("{}/", root.trim_end_matches('/')));
        let source = token.get_source_id()?;
        let url = self.base.join(&(root.unwrap_or_default() + map.get_source(source)?)).ok()?;
        Some(Original {
            url,
            line: token.get_src_line() + 1,
            column: token.get_src_col() + 1,
            text: map.get_source_content(source),
        })
    }
}

fn note_loaded() {
    let mut waiting = WAITING.lock();
    waiting.maps -= 1;
    if waiting.maps > 0 {
        return;
    }
    let sites = waiting.sites.drain().filter_map(|(stack, site)| Some((site, registry::users_site(&stack)?)));
    let sites: Vec<(Arc<str>, Arc<str>)> = sites.collect();
    trace::record(Record::Sites { settled: sites.iter().map(|(old, new)| (&**old, &**new)).collect() });
    SETTLED.lock().extend(sites);
    waiting.output.drain(..).for_each(|show| show());
}

/// Stands for the site of this stack until its maps have come. None if they have.
pub(super) fn provisional_site(stack: &[Position]) -> Option<Arc<str>> {
    if stack.iter().filter(|position| !registry::request_map(&position.url)).count() == 0 {
        return None;
    }
    let unmapped = registry::site_so_far(&stack[0]);
    let waiting = &mut *WAITING.lock();
    waiting.sites_so_far += 1;
    let site = || format!("{unmapped}{PROVISIONAL_MARK}{}", waiting.sites_so_far).into();
    (waiting.maps > 0).then(|| waiting.sites.entry(stack.into()).or_insert_with(site).clone())
}

pub(crate) fn settled(site: Arc<str>) -> Arc<str> {
    SETTLED.lock().get(&site).cloned().unwrap_or(site)
}

/// For output, which keeps its order.
pub fn when_loaded(show: impl FnOnce() + Send + 'static) {
    let mut waiting = WAITING.lock();
    if waiting.maps == 0 { show() } else { waiting.output.push(Box::new(show)) }
}

/// Waits until no output is held back. For the end of a run.
pub fn flush() {
    let (sender, flushed) = crossbeam_channel::bounded(1);
    when_loaded(move || _ = sender.send(()));
    flushed.recv().ok();
}
