//! `/live`: the shell's commands one way, and its events and the running trace the other.

use super::Inspector;
use super::history::{Cursor, History, Topic, Unread};
use crate::commands::report::{event_in_json, reply_with_words};
use crate::commands::{Command, Line, Outcome, TabCommand};
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use tabscope_browser::Event;
use tabscope_protocol::messages::Command as PageCommand;
use tabscope_protocol::{TabId, os};
use tokio::sync::{Mutex, mpsc};

const REPLIES_BEHIND: usize = 64;
/// Any of these may be missing from a list only because it is still being opened.
const LATEST_TABS: u32 = 64;

/// Keeps an event of a tab for the pages, present and future.
pub fn announce(history: &History, tab: TabId, event: &Event) {
    let topic = if matches!(event, Event::Console(..)) { Topic::Console(tab) } else { Topic::Tab(tab) };
    let Some(mut json) = event_in_json(tab, event) else { return };
    if let Event::Notice(phrase) | Event::Crashed(phrase) | Event::FrameCrashed { reason: phrase, .. } = event {
        json["words"] = json!(phrase.both());
    }
    history.announce(topic, json);
}

#[derive(Deserialize)]
struct Request {
    id: Value,
    command: String,
}

pub async fn upgrade(State(inspector): State<Arc<Inspector>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |socket| {
        converse(inspector, socket).await.ok();
    })
}

/// Ends when the page has gone.
async fn converse(inspector: Arc<Inspector>, mut socket: WebSocket) -> Result<(), axum::Error> {
    let (page, mut replies) = mpsc::channel::<String>(REPLIES_BEHIND);
    let (mut changes, mut cursor) = (inspector.history.subscribe(), Cursor::default());
    let mut input_turns = HashMap::<TabId, Arc<Mutex<()>>>::new();
    socket.send(Message::text(json!({ "event": "hello", "pid": std::process::id() }).to_string())).await?;
    inspector.visits.try_send(()).ok();
    loop {
        let texts = tokio::select! {
            Some(reply) = replies.recv() => vec![reply],
            _ = changes.changed() => messages_for(inspector.history.read(&mut cursor), inspector.origin),
            received = socket.recv() => {
                let Some(message) = received.transpose()? else { return Ok(()) };
                if let Some(request) = message.to_text().ok().and_then(|text| serde_json::from_str::<Request>(text).ok()) {
                    let turn = input_target(&request.command).map(|tab| input_turns.entry(tab).or_default().clone());
                    tokio::spawn(obey(inspector.clone(), request, turn, page.clone()));
                }
                continue;
            }
        };
        for text in texts {
            socket.send(Message::text(text)).await?;
        }
    }
}

/// The shell's events, and then one `trace` message. `origin` is the zero of the trace's times.
fn messages_for(Unread { shell_events, trace_events, open_slices, skipped }: Unread, origin: u64) -> Vec<String> {
    let (events, open) = (trace_events.join(","), Value::from(open_slices));
    let now = os::now().saturating_sub(origin) as f64 / 1e3;
    let trace = format!(r#"{{"event":"trace","events":[{events}],"open":{open},"now":{now},"skipped":{skipped}}}"#);
    shell_events.iter().map(|event| event.to_string()).chain([trace]).collect()
}

/// Keys and clicks for one tab keep their order. Other commands do not wait for each other, so that
/// a hung tab can still be killed.
fn input_target(command: &str) -> Option<TabId> {
    match Line::parse(command).ok()?.command {
        Command::Tab(
            tab,
            TabCommand::Page(PageCommand::Press(_) | PageCommand::Mouse(..) | PageCommand::Wheel(..)),
        ) => Some(tab),
        _ => None,
    }
}

async fn obey(
    inspector: Arc<Inspector>,
    Request { id, command }: Request,
    turn: Option<Arc<Mutex<()>>>,
    page: mpsc::Sender<String>,
) {
    let _turn = if let Some(turn) = turn { Some(turn.lock_owned().await) } else { None };
    if let Ok(mut reply) = tokio::task::spawn_blocking(move || run(&inspector, &command)).await {
        reply["id"] = id;
        page.send(reply.to_string()).await.ok();
    }
}

fn run(inspector: &Inspector, command: &str) -> Value {
    let result = inspector.session.run_line(command);
    if let Ok(Line { command: Command::Tab(tab, TabCommand::Close), .. }) = Line::parse(command) {
        inspector.history.forget_tab(tab);
    }
    // A driver closes its tabs with no command.
    if let Ok(Outcome::Tabs(open, _)) = &result {
        let newest = open.iter().map(|listing| listing.tab.0).max().unwrap_or(0);
        inspector.history.keep_tabs(|tab| tab.0 + LATEST_TABS > newest || open.iter().any(|it| it.tab == tab));
    }
    reply_with_words(&result)
}
