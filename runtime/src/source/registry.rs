//! Every source that has run in this process, and the way from the engine's positions back to
//! those that the user wrote.

use super::inline::{self, Start};
use super::scripts::Goal;
use super::{instrument, probes};
use crate::engine::{List, Natives, Text};
use crate::{network, seam};
use oxc_sourcemap::SourceMap;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, LazyLock, OnceLock};
use tabscope_protocol::net::{Destination, Request};
use tabscope_protocol::trace::{self, Record};
use url::Url;

const TRACED_FILE_BYTES: usize = 2 << 20;

/// As the engine counts: lines from 1, and bytes within the line from 1, additions included.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub url: Arc<str>,
    pub line: u32,
    pub column: u32,
    /// False for a column that does not count the additions.
    pub as_compiled: bool,
}

struct Script {
    /// The number that the engine gives to its first line.
    first_line: u32,
    text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
    /// Offsets in `text`, and how many bytes were added before each.
    additions: Vec<(usize, usize)>,
    map: OnceLock<Option<(Url, SourceMap<'static>)>>,
}

#[derive(Default)]
struct Registry {
    /// By the name that the engine has for each.
    scripts: FxHashMap<Arc<str>, Arc<Script>>,
    /// Of the inline ones that have been looked for. None if the document's text does not hold it.
    starts: FxHashMap<Arc<str>, Option<Start>>,
    /// Whole files that are more than one script: documents, and what source maps hold.
    files: FxHashMap<Arc<str>, Arc<str>>,
    /// For the recording with that number: sites already worked out, and files already written.
    recording: u64,
    sites: FxHashMap<Position, Arc<str>>,
    published: FxHashSet<String>,
}

static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);

fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect()
}

pub fn add_file(url: &str, text: Arc<str>) {
    check_for_interest_in_loading(&text);
    REGISTRY.lock().files.insert(url.into(), text);
}

/// Keeps a source, and gives what to compile: `head`, then the source with any probes.
pub(super) fn prepare(url: &str, first_line: u32, source: String, goal: Goal, head: &str) -> String {
    check_for_interest_in_loading(&source);
    let url: Arc<str> = url.into();
    let mut additions = vec![(0, head.to_string())];
    if probes::is_instrumented() && !is_library(&url) {
        let starts = line_starts(&source);
        additions.extend(instrument::additions(&source, goal, |offset, kind| {
            let line = starts.partition_point(|start| *start <= offset) - 1;
            let (line, column) = (first_line + line as u32, (offset - starts[line] + 1) as u32);
            probes::register(Position { url: url.clone(), line, column, as_compiled: false }, kind)
        }));
    }
    let (mut compiled, mut copied) = (String::with_capacity(source.len() + head.len()), 0);
    for (offset, addition) in &additions {
        compiled.extend([&source[copied..*offset], addition]);
        copied = *offset;
    }
    compiled += &source[copied..];
    let additions = additions.into_iter().map(|(offset, text)| (offset, text.len())).collect();
    let script =
        Script { first_line, text: source.into(), line_starts: OnceLock::new(), additions, map: OnceLock::new() };
    let mut registry = REGISTRY.lock();
    if !registry.files.contains_key(&url) {
        // A site may have pointed into it before its text was here.
        registry.published.remove(&*url);
    }
    registry.scripts.insert(url, Arc::new(script));
    compiled
}

/// Exploration may skip the orders of `DOMContentLoaded` and `load` only if no script can tell.
fn check_for_interest_in_loading(source: &str) {
    if seam::is_exploring()
        && ["readyState", "DOMContentLoaded", "load", "pageshow"].iter().any(|word| source.contains(word))
    {
        seam::quiet::note_that_they_matter();
    }
}

pub(super) fn is_library(url: &str) -> bool {
    url.contains("/node_modules/") || url.starts_with("node:")
}

fn script_named(name: &str) -> Option<Arc<Script>> {
    REGISTRY.lock().scripts.get(name).cloned()
}

/// The document whose text holds an inline source, and where.
fn place_in_document<'a>(name: &'a str, script: &Script) -> Option<(&'a str, Start)> {
    let url = inline::document_of(name)?;
    let mut registry = REGISTRY.lock();
    let document = registry.files.get(url)?.clone();
    let find = || inline::find_script(&document, script.first_line, &script.text);
    let start = *registry.starts.entry(name.into()).or_insert_with(find);
    Some((url, start?))
}

fn place_handler(Text(name): Text, Text(attribute): Text, Text(source): Text, index: u32, count: u32) {
    let mut registry = REGISTRY.lock();
    let document = inline::document_of(&name).and_then(|url| registry.files.get(url));
    let start =
        document.and_then(|text| inline::find_attribute(text, &attribute, &source, index as usize, count as usize));
    registry.starts.insert(name.into(), start);
}

impl Script {
    /// The line's offset and its text.
    fn line(&self, line: u32) -> Option<(usize, &str)> {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let start = *starts.get(line.checked_sub(self.first_line)? as usize)?;
        Some((start, self.text[start..].lines().next().unwrap_or_default()))
    }

    /// In UTF-16 units from 1, as browsers count.
    fn written_column(&self, position: &Position) -> u32 {
        let Some((start, text)) = self.line(position.line) else { return position.column };
        let mut offset = start + position.column.saturating_sub(1) as usize;
        if position.as_compiled {
            for (at, length) in &self.additions[self.additions.partition_point(|(at, _)| *at < start)..] {
                if *at >= offset {
                    break;
                }
                offset = offset.saturating_sub(*length).max(*at);
            }
        }
        text[..text.floor_char_boundary(offset - start)].encode_utf16().count() as u32 + 1
    }

    fn load_map(&self, url: &str) -> Option<(Url, SourceMap<'static>)> {
        let (_, comment) = self.text.rsplit_once("//# sourceMappingURL=")?;
        let base = Url::parse(url).ok().or_else(|| Url::from_file_path(url).ok())?;
        let address = base.join(comment.lines().next()?.trim()).ok()?;
        let base = if address.scheme() == "data" { base } else { address.clone() };
        let response = network::load_sync(Request::get(address, Destination::Script)).ok()?;
        Some((base, SourceMap::from_json_string(std::str::from_utf8(&response.bytes).ok()?).ok()?.into_owned()))
    }

    fn follow_map(&self, url: &str, line: u32, column: u32) -> Option<(String, u32, u32)> {
        let (base, map) = self.map.get_or_init(|| self.load_map(url)).as_ref()?;
        let on_line = map.get_tokens().filter(|token| token.get_dst_line() == line - self.first_line);
        let token =
            on_line.enumerate().take_while(|(index, token)| *index == 0 || token.get_dst_col() < column).last()?.1;
        let root = map
            .get_source_root()
            .filter(|root| !root.is_empty())
            .map(|root| format!("{}/", root.trim_end_matches('/')));
        let original = base.join(&(root.unwrap_or_default() + map.get_source(token.get_source_id()?)?)).ok()?;
        if let Some(text) = map.get_source_content(token.get_source_id()?) {
            REGISTRY.lock().files.entry(original.as_str().into()).or_insert_with(|| text.into());
        }
        Some((original.into(), token.get_src_line() + 1, token.get_src_col() + 1))
    }
}

/// An inline source that its document's text does not hold counts as a file of its own.
fn locate(position: &Position, follow_map: bool) -> (String, u32, u32) {
    let name = &*position.url;
    let Some(script) = script_named(name) else { return (name.into(), position.line, position.column) };
    let (line, column) = (position.line.max(script.first_line), script.written_column(position));
    if let Some(mapped) = follow_map.then(|| script.follow_map(name, line, column)).flatten() {
        return mapped;
    }
    let (url, start) = place_in_document(name, &script).unwrap_or((name, Start { line: 1, indent: 0 }));
    let lines_before = line - script.first_line;
    (url.into(), start.line + lines_before, if lines_before == 0 { start.indent + column } else { column })
}

fn whole_file(url: &str) -> Option<Arc<str>> {
    let registry = REGISTRY.lock();
    registry.files.get(url).or_else(|| Some(&registry.scripts.get(url)?.text)).cloned()
}

/// `url` and `line` are as `locate` gives them.
fn source_line(url: &str, line: u32) -> Option<String> {
    let lines_before = line.checked_sub(1)?;
    match script_named(url) {
        Some(script) => script.line(script.first_line.saturating_add(lines_before)).map(|(_, text)| text.to_string()),
        None => whole_file(url)?.lines().nth(lines_before as usize).map(str::to_string),
    }
}

/// `URL:line:column` in the user's source. The trace gets that file's text too.
pub(crate) fn site(position: Position) -> Arc<str> {
    let mut registry = REGISTRY.lock();
    if std::mem::replace(&mut registry.recording, trace::recording()) != trace::recording() {
        registry.sites.clear();
        registry.published.clear();
    }
    if let Some(site) = registry.sites.get(&position) {
        return site.clone();
    }
    drop(registry);
    let (url, line, column) = locate(&position, true);
    let site: Arc<str> = format!("{url}:{line}:{column}").into();
    REGISTRY.lock().sites.insert(position, site.clone());
    if REGISTRY.lock().published.insert(url.clone())
        && let Some(text) = whole_file(&url).filter(|text| text.len() <= TRACED_FILE_BYTES)
    {
        trace::record(Record::File { url: &url, text: &text });
    }
    site
}

pub(super) fn install(natives: &Natives) {
    natives.add("locate", |Text(url), line: f64, column: f64, follow_map: bool| {
        List(locate(
            &Position { url: url.into(), line: line as u32, column: column as u32, as_compiled: true },
            follow_map,
        ))
    });
    natives.add("sourceLine", |Text(url), line: f64| source_line(&url, line as u32));
    natives.add("placeHandler", place_handler);
}
