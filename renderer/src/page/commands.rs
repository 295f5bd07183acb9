//! The shell's commands, as they reach the page.

use super::{document, frames, navigables};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::messages::{Command, Reply};
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_protocol::{CommandId, Id, Private};
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{Js, Natives, Text, to_js};
use tabscope_runtime::event_loop::{self, Plan, idle};
use tabscope_runtime::realm::{self, realm};
use tabscope_runtime::scheduler::{Lane, Wait};
use tabscope_runtime::{browser, object};
use tabscope_words::{Phrase, say};

/// The longest label, its kind included. Tokens depend on where a label is cut.
const LABEL_BYTES: usize = 60;

/// Of one document.
#[derive(Default)]
pub(super) struct Commands {
    /// The `--do` commands of a run on virtual time. The first is under way once the page has loaded.
    scripted: RefCell<VecDeque<(CommandId, Command)>>,
    /// The message that brought the latest command.
    message: Cell<Option<Id>>,
}

pub fn current() -> Option<Id> {
    document().commands.message.get()
}

/// What is typed stays secret, since only the page knows whether it goes to a password field.
pub(super) fn label(command: &Command) -> Label {
    let (kind, detail, secret) = match command {
        Command::Eval(code) => (Kind::Eval, &**code, String::new()),
        Command::Click(selector) => (Kind::Click, &**selector, String::new()),
        Command::Type(selector, Private(text)) => (Kind::Type, &**selector, format!(" {text}")),
        Command::Press(Private(key)) if names_no_character(key) => (Kind::Press, &**key, String::new()),
        Command::Press(Private(key)) => (Kind::Press, "", key.clone()),
        Command::WaitUntil(expression) => (Kind::WaitUntil, &**expression, String::new()),
        Command::Mouse(..) => return Kind::Mouse.into(),
        Command::Wheel(..) => return Kind::Wheel.into(),
        Command::SetHidden(true) => return Kind::Hide.into(),
        Command::SetHidden(false) => return Kind::Show.into(),
        Command::Hang(_) => return Kind::Hang.into(),
        Command::Paint | Command::Picture | Command::Surface(_) => return Kind::Paint.into(),
        Command::WaitIdle | Command::ListPending => return Kind::WaitIdle.into(),
        Command::Snapshot => return Kind::Snapshot.into(),
    };
    let mut shown = clip(&format!("{detail}{secret}"), LABEL_BYTES - Label::from(kind).spelling().len()).into_owned();
    let secret = shown.split_off(if shown.starts_with(detail) { detail.len() } else { shown.len() });
    Label { kind, detail: shown, secret }
}

/// Such as `Enter`, and unlike `a`, `KeyA` or `Shift+Digit1`.
fn names_no_character(chord: &str) -> bool {
    let key = chord.rsplit('+').next().unwrap_or_default();
    ["Enter", "Tab", "Escape", "Backspace", "Delete", "Home", "End", "Arrow", "Page"]
        .iter()
        .any(|name| key.starts_with(name))
}

pub(super) fn run(id: CommandId, command: Command, message: Option<Id>) -> Js<()> {
    document().commands.message.set(message);
    let described = match command {
        Command::Eval(code) => object! { "kind": "eval", "code": code },
        Command::Click(selector) => object! { "kind": "click", "selector": selector },
        Command::Type(selector, text) => object! { "kind": "type", "selector": selector, "text": text.0 },
        Command::Press(key) => object! { "kind": "press", "key": key.0 },
        Command::Mouse(x, y) => object! { "kind": "mouse", "x": x, "y": y },
        Command::Wheel(x, y, delta) => object! { "kind": "wheel", "x": x, "y": y, "deltaY": delta },
        Command::WaitUntil(expression) => object! { "kind": "wait", "expression": expression },
        Command::Snapshot => object! { "kind": "snapshot" },
        Command::Hang(duration) => {
            let start = Instant::now();
            while duration.is_none_or(|duration| start.elapsed() < duration) {
                std::hint::spin_loop();
            }
            return Ok(());
        }
        Command::SetHidden(is_hidden) => {
            navigables::hide_own_tab(is_hidden);
            answer(id, Ok(Reply::Done));
            return Ok(());
        }
        Command::Paint => {
            if navigables::are_several() {
                event_loop::report(realm().hooks.call("prepareToPaint", &[]));
            }
            frames::paint();
            answer(id, Ok(Reply::Done));
            return Ok(());
        }
        Command::WaitIdle | Command::Picture | Command::Surface(_) | Command::ListPending => {
            answer(id, Ok(Reply::Done));
            return Ok(());
        }
    };
    realm().hooks.call("command", &[to_js(id.0)?, described?]).map(drop)
}

pub(super) fn give_after_load(commands: Vec<(CommandId, Command)>) {
    document().commands.scripted.replace(commands.into());
}

/// Lets the next scripted command land. Like any input, it may do so between any two tasks.
pub(super) fn give_next() {
    let Some((id, command)) = document().commands.scripted.borrow().front().cloned() else { return };
    let (plan, lane) = (Plan::for_command(label(&command)), Lane::Source(Source::UserInteraction));
    if command == Command::WaitIdle {
        let (inbox, own) = (agent().inbox.clone(), realm::current());
        return idle::when_idle(move || {
            event_loop::send(&inbox, plan, Wait::Nothing, lane, move || realm::enter(own, || run(id, command, None)))
        });
    }
    event_loop::wait_for(plan, Wait::Outside, lane, move |()| run(id, command, None)).redeem(Handover::Input, ());
}

pub(super) fn answer(id: CommandId, reply: Result<Reply, Phrase>) {
    let succeeded = reply.is_ok();
    browser::reply(id, reply);
    if document().commands.scripted.borrow_mut().pop_front_if(|(first, _)| *first == id).is_some() && succeeded {
        give_next();
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add("reply", |id: u32, json: Option<Text>| {
        let reply = match json {
            Some(Text(json)) if json.len() > PAYLOAD_BYTES => {
                Err(say!("limit.result", megabytes = PAYLOAD_BYTES >> 20))
            }
            json => Ok(json.map_or(Reply::Done, |json| Reply::Json(Private(json.0)))),
        };
        answer(CommandId(id), reply);
    });
    natives.add("refuse", |id: u32, key: String, values: Option<BTreeMap<String, Text>>| {
        let with = |phrase: Phrase, (name, Text(value))| phrase.with(name, &clip(&value, 64 << 10));
        answer(CommandId(id), Err(values.into_iter().flatten().fold(Phrase::new(key), with)));
    });
}
