//! Reads the JavaScript stack. The engine shows it only to `Error.prepareStackTrace`, so that hook
//! is ours, and glue formats errors through it.

use super::maps;
use super::registry::{self, Position};
use crate::agent::try_agent;
use crate::engine::{
    Js, Natives, Object, STACK_LIMIT, Text, Value, call, ctx, function, owned, qjs, raw_context, to_js, undefined,
};
use crate::realm::{realm, try_realm};
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Arc, OnceLock};
use tabscope_protocol::text::is_library;

/// For formatting the error of a stack that has just overflowed.
const HEADROOM: usize = 256 << 10;
/// Each frame costs, and the caller of a timer or a port is among the first three.
const USUAL_DEPTHS: [i32; 2] = [3, 12];
const GREATEST_DEPTH: i32 = 64;

static MAIN: OnceLock<Arc<str>> = OnceLock::new();

pub(crate) struct Stacks {
    /// `Error`, and the engine's accessors of its `stackTraceLimit`.
    limit: [Value; 3],
    /// The methods of a call site: file, line, column and function name.
    methods: OnceCell<[Value; 4]>,
    prepare: RefCell<Option<Value>>,
    capturing: Cell<bool>,
    captured: RefCell<Vec<Object>>,
}

impl Stacks {
    pub fn new() -> Js<Stacks> {
        let error: Object = ctx().globals().get("Error")?;
        error.set("prepareStackTrace", function("prepareStackTrace", prepare)?)?;
        let describe: Value = ctx().globals().get::<_, Object>("Object")?.get("getOwnPropertyDescriptor")?;
        let limit: Object =
            call(&describe, &undefined(), &[error.clone().into_value(), to_js("stackTraceLimit")?])?.get()?;
        Ok(Stacks {
            limit: [error.into_value(), limit.get("get")?, limit.get("set")?],
            methods: OnceCell::new(),
            prepare: RefCell::default(),
            capturing: Cell::new(false),
            captured: RefCell::default(),
        })
    }

    fn capture(&self, depth: i32) -> Js<Vec<Object>> {
        let [error, get_limit, set_limit] = &self.limit;
        let usual = call(get_limit, error, &[])?;
        call(set_limit, error, &[to_js(depth)?])?;
        self.capturing.set(true);
        // SAFETY: the new error is ours.
        let made = unsafe { owned(qjs::JS_NewError(raw_context())) };
        self.capturing.set(false);
        call(set_limit, error, &[usual])?;
        made.map(|_| self.captured.take())
    }

    fn read(&self, frame: &Object, method: usize) -> Option<Value> {
        let names = ["getFileName", "getLineNumber", "getColumnNumber", "getFunctionName"];
        let methods = self.methods.get_or_init(|| names.map(|name| frame.get(name).unwrap_or_else(|_| undefined())));
        call(&methods[method], frame, &[]).ok().filter(|value| value.is_string() || value.is_number())
    }

    /// None for glue and for the engine's own functions.
    fn position(&self, frame: &Object) -> Option<Position> {
        let Text(url) = self.read(frame, 0)?.get().ok()?;
        if url.starts_with("tabscope:") || url == "<input>" {
            return None;
        }
        let number = |method| Some(self.read(frame, method)?.as_number()? as u32);
        Some(Position { url: url.into(), line: number(1)?, column: number(2)?, as_compiled: true })
    }
}

fn prepare(error: Value, frames: Value) -> Js<Value> {
    let (Some(agent), Some(realm)) = (try_agent(), try_realm()) else { return Ok(undefined()) };
    if realm.stacks.capturing.get() {
        realm.stacks.captured.replace(frames.get()?);
        return Ok(undefined());
    }
    if !agent.inbox.is_closed() && !crate::engine::interruption::is_due() {
        // The engine would let no script catch its refusal of an allocation that cannot fit.
        // SAFETY: the error is live.
        unsafe { qjs::JS_ClearUncatchableError(raw_context(), error.as_raw()) };
    }
    let Some(prepare) = realm.stacks.prepare.borrow().clone() else {
        let positions = frames.get::<Vec<Object>>()?.into_iter().filter_map(|frame| {
            Some(format!(
                "at {}:{} ",
                realm.stacks.read(&frame, 0)?.get::<Text>().ok()?.0,
                realm.stacks.read(&frame, 1)?.as_number()?
            ))
        });
        return to_js(positions.collect::<String>());
    };
    agent.engine.runtime.set_max_stack_size(STACK_LIMIT + HEADROOM);
    let stack = call(&prepare, &undefined(), &[error, frames]);
    agent.engine.runtime.set_max_stack_size(STACK_LIMIT);
    stack
}

/// Looks at more and more of the stack, until `find` finds something in it. Otherwise gives its innermost position.
fn search<T>(find: impl Fn(&Position) -> Option<T>) -> Option<Result<T, Position>> {
    let (stacks, mut innermost) = (&try_realm()?.stacks, None);
    for depth in USUAL_DEPTHS.into_iter().chain([GREATEST_DEPTH]) {
        let frames = stacks.capture(depth).ok()?;
        for position in frames.iter().filter_map(|frame| stacks.position(frame)) {
            match find(&position) {
                Some(found) => return Some(Ok(found)),
                None => _ = innermost.get_or_insert(position),
            }
        }
        if frames.len() < depth as usize {
            break;
        }
    }
    innermost.map(Err)
}

/// Where the user's code is now: its innermost frame, outside `node_modules` if there is one.
pub fn current_site() -> Option<Arc<str>> {
    let found = search(|position| {
        let is_settled = registry::known_site(position).is_some() || registry::request_map(&position.url);
        let provisional = if is_settled { None } else { maps::provisional_site(&whole_stack()) };
        provisional.or_else(|| Some(registry::settled_site(position)).filter(|site| !is_library(site)))
    });
    Some(found?.unwrap_or_else(|innermost| registry::settled_site(&innermost)))
}

fn whole_stack() -> Vec<Position> {
    let stacks = &realm().stacks;
    stacks.capture(GREATEST_DEPTH).unwrap_or_default().iter().filter_map(|frame| stacks.position(frame)).collect()
}

/// The same with no source map, which costs no request.
pub(crate) fn current_position() -> Option<Position> {
    let found = search(|position| (!is_library(&position.url)).then(|| position.clone()));
    Some(found?.unwrap_or_else(|innermost| innermost))
}

/// The names and sites of the page's frames, innermost first.
pub(super) fn frames() -> Vec<(String, Arc<str>)> {
    let stacks = &realm().stacks;
    let describe = |frame: &Object| {
        let name = stacks.read(frame, 3).and_then(|name| name.get::<Text>().ok()).map(|name| name.0);
        Some((name.filter(|name| name != "<eval>").unwrap_or_default(), registry::site(&stacks.position(frame)?)))
    };
    stacks.capture(GREATEST_DEPTH).unwrap_or_default().iter().filter_map(describe).collect()
}

/// Names the document or script that everything in this process goes back to.
pub fn set_main_url(url: &str) {
    MAIN.get_or_init(|| url.into());
}

pub(crate) fn main_url() -> Option<Arc<str>> {
    MAIN.get().cloned()
}

pub(crate) fn start_of(url: Arc<str>) -> Arc<str> {
    registry::site(&Position { url, line: 1, column: 1, as_compiled: false })
}

pub(super) fn install(natives: &Natives) {
    natives.add("currentSite", || current_site().map(|site| site.to_string()));
    natives.add("setStackHook", |prepare: Value| drop(realm().stacks.prepare.replace(Some(prepare))));
}
