//! Every source that has run in this process, and the way from the engine's positions back to
//! those that the user wrote.

use super::inline::{self, Start};
use super::maps::{self, Map};
use super::scripts::Goal;
use super::{callees, instrument, notes, probes};
use crate::engine::{List, Natives, Text};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, LazyLock, OnceLock};
use tabscope_protocol::text::is_library;
use tabscope_protocol::trace::{self, Record};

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
    goal: Goal,
    line_starts: OnceLock<Vec<usize>>,
    hash: OnceLock<u64>,
    /// Offsets in `text`, and how many bytes were added before each.
    additions: Vec<(usize, usize)>,
    map: Option<Arc<Map>>,
}

#[derive(Default)]
struct Registry {
    /// By the name that the engine has for each.
    scripts: FxHashMap<Arc<str>, Arc<Script>>,
    /// Where each inline source that has been looked for starts. None if the document's text does not hold it.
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
    REGISTRY.lock().files.insert(url.into(), text);
}

/// Keeps a source, and gives what to compile: `head`, then the source with any probes.
pub(super) fn prepare(url: &str, first_line: u32, source: String, goal: Goal, head: &str) -> String {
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
    let map = Map::named_in(&source, &url);
    let script = Script {
        first_line,
        text: source.into(),
        goal,
        line_starts: OnceLock::new(),
        hash: OnceLock::new(),
        additions,
        map,
    };
    let mut registry = REGISTRY.lock();
    if !registry.files.contains_key(&url) {
        // A site may have pointed into it before its text was here.
        registry.published.remove(&*url);
    }
    registry.scripts.insert(url, Arc::new(script));
    compiled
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

    /// The offset in `text` of a position in the line that begins at `start`.
    fn written_offset(&self, start: usize, position: &Position) -> usize {
        let mut offset = start + position.column.saturating_sub(1) as usize;
        if position.as_compiled {
            for (at, length) in &self.additions[self.additions.partition_point(|(at, _)| *at < start)..] {
                if *at >= offset {
                    break;
                }
                offset = offset.saturating_sub(*length).max(*at);
            }
        }
        offset
    }

    /// In UTF-16 units from 1, as browsers count.
    fn written_column(&self, position: &Position) -> u32 {
        let Some((start, text)) = self.line(position.line) else { return position.column };
        let offset = self.written_offset(start, position);
        text[..text.floor_char_boundary(offset - start)].encode_utf16().count() as u32 + 1
    }

    fn follow_map(&self, line: u32, column: u32) -> Option<(String, u32, u32)> {
        let original = self.map.as_ref()?.original(line.checked_sub(self.first_line)?, column)?;
        if let Some(text) = original.text {
            REGISTRY.lock().files.entry(original.url.as_str().into()).or_insert_with(|| text.into());
        }
        Some((original.url.into(), original.line, original.column))
    }
}

/// An inline source that its document's text does not hold counts as a file of its own.
fn locate(position: &Position, follows: fn(&Map) -> bool) -> (String, u32, u32) {
    let name = &*position.url;
    let Some(script) = script_named(name) else { return (name.into(), position.line, position.column) };
    let (line, column) = (position.line.max(script.first_line), script.written_column(position));
    if let Some(mapped) = script.map.as_deref().filter(|map| follows(map)).and_then(|_| script.follow_map(line, column))
    {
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

fn blamed_callees(Text(url): Text, line: u32, column: u32) -> Option<Vec<List<callees::Callee>>> {
    let script = script_named(&url)?;
    let position = Position { url: url.into(), line, column, as_compiled: true };
    let offset = script.written_offset(script.line(line)?.0, &position);
    Some(callees::blamed_at(&script.text, script.goal, offset).into_iter().map(List).collect())
}

/// The same in a text that is no script of its own.
fn blamed_callees_in(Text(text): Text, line: u32, column: u32) -> Option<Vec<List<callees::Callee>>> {
    let offset = line_starts(&text).get(line.checked_sub(1)? as usize)? + column.checked_sub(1)? as usize;
    Some(callees::blamed_at(&text, Goal::Script, offset).into_iter().map(List).collect())
}

/// False if the script's map is still on its way.
pub(super) fn request_map(name: &str) -> bool {
    script_named(name).is_none_or(|script| script.map.as_ref().is_none_or(Map::request))
}

/// The scripts that an error's text points into, and whose maps come from a server.
pub(crate) fn request_maps_for(text: &str) -> Vec<Arc<str>> {
    let is_remote = |script: &Script| script.map.as_ref().is_some_and(|map| map.is_remote());
    let registry = REGISTRY.lock();
    let named = registry.scripts.iter().filter(|(name, script)| is_remote(script) && text.contains(&***name));
    let names: Vec<Arc<str>> = named.map(|(name, _)| name.clone()).collect();
    drop(registry);
    names.iter().for_each(|name| _ = request_map(name));
    names
}

/// Puts the original's place for each `URL:line:column` of those scripts.
pub(crate) fn follow_maps_in(text: String, scripts: &[Arc<str>]) -> String {
    scripts.iter().fold(text, |text, name| {
        let (mark, script) = (format!("{name}:"), script_named(name));
        let follow = |piece: &str| {
            let (line, rest) = piece.split_once(':')?;
            let (column, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let (url, line, column) = script.as_ref()?.follow_map(line.parse().ok()?, column.parse().ok()?)?;
            Some(format!("{url}:{line}:{column}{rest}"))
        };
        let mut pieces = text.split(&mark);
        let start = pieces.next().unwrap_or_default().to_string();
        pieces.fold(start, |text, piece| text + &follow(piece).unwrap_or_else(|| format!("{mark}{piece}")))
    })
}

/// By the maps that are there now.
pub(crate) fn site_so_far(position: &Position) -> String {
    let (url, line, column) = locate(position, |_| true);
    format!("{url}:{line}:{column}")
}

/// `URL:line:column` in the user's source. It is provisional if that takes a map that is still on its way.
pub(crate) fn site(position: &Position) -> Arc<str> {
    known_site(position)
        .or_else(|| maps::provisional_site(std::slice::from_ref(position)))
        .unwrap_or_else(|| settled_site(position))
}

/// The innermost site of a stack that is outside `node_modules`, if there is one.
pub(super) fn users_site(stack: &[Position]) -> Option<Arc<str>> {
    stack.iter().map(settled_site).find(|site| !is_library(site)).or_else(|| stack.first().map(settled_site))
}

pub(super) fn known_site(position: &Position) -> Option<Arc<str>> {
    let mut registry = REGISTRY.lock();
    if std::mem::replace(&mut registry.recording, trace::recording()) != trace::recording() {
        registry.sites.clear();
        registry.published.clear();
    }
    if let Some(site) = registry.sites.get(position) {
        return Some(site.clone());
    }
    drop(registry);
    let site: Arc<str> = notes::read::<String>(note_key(position)?)?.into();
    REGISTRY.lock().sites.insert(position.clone(), site.clone());
    Some(site)
}

/// A note of a site saves later runs the reading of a source map. A trace needs the map anyway, for its files.
fn note_key(position: &Position) -> Option<u64> {
    let has_a_map_to_save = |script: &Arc<Script>| script.map.as_ref().is_some_and(|map| !map.is_served_in_the_run());
    let script =
        script_named(&position.url).filter(|it| has_a_map_to_save(it) && notes::are_kept() && !trace::is_on())?;
    Some(notes::hash((script.hash.get_or_init(|| notes::hash(&script.text)), position)))
}

/// The trace gets that file's text too.
pub(super) fn settled_site(position: &Position) -> Arc<str> {
    if let Some(site) = known_site(position) {
        return site;
    }
    let (url, line, column) = locate(position, |_| true);
    let site: Arc<str> = format!("{url}:{line}:{column}").into();
    REGISTRY.lock().sites.insert(position.clone(), site.clone());
    if let Some(key) = note_key(position) {
        notes::write(key, &site);
    }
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
            // What a script can see must not depend on when a server answers. Output is mapped as it is shown.
            if follow_map { |map| !map.is_remote() } else { |_| false },
        ))
    });
    natives.add("sourceLine", |Text(url), line: f64| source_line(&url, line as u32));
    natives.add("blamedCallees", blamed_callees);
    natives.add("blamedCalleesIn", blamed_callees_in);
    natives.add("placeHandler", place_handler);
}
