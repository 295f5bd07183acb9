//! Which of a test's calls are actions, and names for them that are the same in every run.

use super::Action;
use crate::devtools::call::Call;
use crate::suite::exchange::ApiCall;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::text::is_library;

/// These change the page, so each is an action even in a loop. Any other call that a test repeats is its polling.
const CHANGES: &str = "blur check click dblclick dispatchEvent dragAndDrop fill focus goBack goForward goto hover \
    keyboardDown keyboardInsertText keyboardPress keyboardType keyboardUp mouseClick mouseDown mouseUp mouseWheel \
    newPage press reload selectOption setContent setInputFiles tap type uncheck";

#[derive(Default)]
pub struct Actions {
    /// By the name of the API, and then by the stack from which this test has called it.
    callers: BTreeMap<String, BTreeMap<Vec<String>, Caller>>,
}

struct Caller {
    /// It holds no line, so that a token outlives an edit of the test.
    name: Name,
    calls: u32,
}

pub fn id_of(call: &Call) -> String {
    format!("message {}", call.id)
}

/// Puppeteer ends each of the user's functions with `sourceURL=pptr:METHOD;FRAME`, in URL encoding.
fn origin_of_script(source: &str) -> Option<(String, String)> {
    let mark = source.rsplit_once("sourceURL=pptr:")?.1.trim();
    let mark = percent_encoding::percent_decode_str(mark).decode_utf8_lossy();
    let (method, frame) = mark.split_once(';')?;
    let site = frame.trim_end_matches(')').rsplit(['(', ' ']).next()?;
    (!is_library(site)).then(|| (method.into(), site.trim_start_matches("file://").into()))
}

impl Actions {
    /// Also whether the test has got somewhere that it has not been before.
    pub fn of_api_call(&mut self, call: &ApiCall) -> (Option<Action>, bool) {
        if call.sites.is_empty() {
            return (None, false);
        }
        let callers = self.callers.entry(call.name.clone()).or_default();
        let name = Name::default().child(&call.name, callers.len() as u32);
        let caller = callers.entry(call.sites.clone()).or_insert(Caller { name, calls: 0 });
        let count = caller.calls;
        caller.calls += 1;
        let is_action = count == 0 || CHANGES.split_whitespace().any(|method| method == call.method);
        let site = Some(Arc::from(&*call.sites[0])).filter(|site: &Arc<str>| !site.is_empty());
        let event = Event::new(caller.name.child("", count), Kind::Action.about(&call.name), site);
        (is_action.then(|| Arc::new(event)), count == 0 || call.sites[0].is_empty())
    }
}

fn is_key_down(call: &Call) -> bool {
    let is_down = |params: Value| matches!(params["type"].as_str(), Some("keyDown" | "rawKeyDown"));
    call.method == "Input.dispatchKeyEvent" && call.params().is_ok_and(is_down)
}

fn guessed(call: &Call, name: &str, sites: Vec<String>) -> ApiCall {
    ApiCall { id: id_of(call), name: name.into(), method: name.into(), sites, timeout: 0.0, sleep: None }
}

/// A key that goes down during that action.
pub fn of_key(call: &Call, action: &Event) -> Option<ApiCall> {
    let site = action.site.as_deref().filter(|_| is_key_down(call))?;
    Some(ApiCall { name: "keyboard.down".into(), ..guessed(call, "press", vec![site.into()]) })
}

/// For a driver that does not describe its calls. An input has no line, so its one site is empty.
pub fn of_message(call: &Call) -> ApiCall {
    let params: Value = call.params().unwrap_or_default();
    let input = |name: &str| guessed(call, name, vec![String::new()]);
    let script = params["functionDeclaration"].as_str().or(params["expression"].as_str());
    match (&*call.method, script.and_then(origin_of_script)) {
        ("Page.navigate", _) => input("goto"),
        ("Page.reload", _) => input("reload"),
        ("Input.dispatchMouseEvent", _) if params["type"] == "mousePressed" => input("click"),
        ("Input.insertText", _) => input("type"),
        _ if is_key_down(call) => input("press"),
        (_, Some((name, site))) => guessed(call, &name, vec![site]),
        (_, None) => guessed(call, "", Vec::new()),
    }
}
