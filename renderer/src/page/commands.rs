//! The shell's commands, as they reach the page.

use super::frames;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Instant;
use tabscope_protocol::Id;
use tabscope_protocol::messages::{Command, Reply};
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::Source;
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{Handle, Js, Natives, Text};
use tabscope_runtime::event_loop::{self, Plan, Wait, idle};
use tabscope_runtime::seam::agenda::Lane;
use tabscope_runtime::{browser, object};

thread_local! {
    /// The `--do` commands of a run on virtual time. The first is under way once the page has loaded.
    static SCRIPTED: RefCell<VecDeque<(Id, Command)>> = RefCell::default();
    /// The message that brought the latest command.
    static CURRENT: Cell<Option<Id>> = const { Cell::new(None) };
}

pub fn current() -> Option<Id> {
    CURRENT.get()
}

pub(super) fn label(command: &Command) -> String {
    let label = match command {
        Command::Eval(code) => format!("eval {code}"),
        Command::Click(selector) => format!("click {selector}"),
        Command::Type(selector, text) => format!("type {selector} {text}"),
        Command::Press(key) => format!("press {key}"),
        Command::WaitUntil(expression) => format!("wait {expression}"),
        other => tabscope_protocol::text::describe(other).0.to_lowercase(),
    };
    clip(&label, 60).into_owned()
}

pub(super) fn run(id: Id, command: Command, message: Option<Id>) -> Js<()> {
    CURRENT.set(message);
    let described = match command {
        Command::Eval(code) => object! { "kind": "eval", "code": code },
        Command::Click(selector) => object! { "kind": "click", "selector": selector },
        Command::Type(selector, text) => object! { "kind": "type", "selector": selector, "text": text },
        Command::Press(key) => object! { "kind": "press", "key": key },
        Command::Mouse(x, y) => object! { "kind": "mouse", "x": x, "y": y },
        Command::Wheel(x, y, delta) => object! { "kind": "wheel", "x": x, "y": y, "deltaY": delta },
        Command::WaitUntil(expression) => object! { "kind": "wait", "expression": expression },
        Command::Hang(duration) => {
            let start = Instant::now();
            while duration.is_none_or(|duration| start.elapsed() < duration) {
                std::hint::spin_loop();
            }
            return Ok(());
        }
        Command::Paint => {
            frames::paint();
            answer(id, Ok(Reply::Done));
            return Ok(());
        }
        Command::WaitIdle | Command::Picture | Command::ListPending => {
            answer(id, Ok(Reply::Done));
            return Ok(());
        }
    };
    agent().hooks.call("command", &[tabscope_runtime::engine::to_js(Handle(id))?, described?]).map(drop)
}

pub(super) fn give_after_load(commands: Vec<(Id, Command)>) {
    SCRIPTED.set(commands.into());
}

/// Lets the next scripted command land. Like any input, it may do so between any two tasks.
pub(super) fn give_next() {
    let Some((id, command)) = SCRIPTED.with_borrow(|scripted| scripted.front().cloned()) else { return };
    let (plan, lane) = (Plan::new(Source::UserInteraction, label(&command)), Lane::of(Source::UserInteraction));
    if command == Command::WaitIdle {
        let inbox = agent().inbox.clone();
        return idle::when_idle(move || {
            event_loop::send(&inbox, plan, Wait::Nothing, lane, move || run(id, command, None))
        });
    }
    event_loop::wait_for(plan, Wait::Outside, lane, move |()| run(id, command, None)).redeem("input", ());
}

fn answer(id: Id, reply: Result<Reply, String>) {
    let succeeded = reply.is_ok();
    browser::reply(id, reply);
    if SCRIPTED.with_borrow_mut(|scripted| scripted.pop_front_if(|(first, _)| *first == id)).is_some() && succeeded {
        give_next();
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add("reply", |Handle(id), json: Option<Text>| {
        let too_long = format!("the result is longer than {} MB", tabscope_protocol::limits::PAYLOAD_BYTES >> 20);
        match json {
            Some(Text(json)) if json.len() > tabscope_protocol::limits::PAYLOAD_BYTES => answer(id, Err(too_long)),
            json => answer(id, Ok(json.map_or(Reply::Done, |json| Reply::Text(json.0)))),
        }
    });
    natives.add("refuse", |Handle(id), Text(error)| answer(id, Err(clip(&error, 64 << 10).into_owned())));
}
