//! `/live`: the shell's commands one way, and its events and the running trace the other.

use super::Inspector;
use crate::shell::command::{Command, Line, TabCommand};
use crate::shell::report::reply_in_json;
use crate::trace::{self, Event, Sink};
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use tabscope_protocol::messages::Command as PageCommand;
use tabscope_protocol::os;
use tabscope_protocol::text::clip;
use tokio::sync::{Mutex, broadcast, mpsc};

/// No one can follow more than this many events in a hundredth of a second.
const EVENTS_PER_BATCH: usize = 500;
const BATCHES_BEHIND: usize = 64;
const TEXT_BYTES: usize = 16 << 10;

pub fn announce(events: &broadcast::Sender<Arc<str>>, event: Option<Value>) {
    if let Some(mut event) = event {
        if let Some(Value::String(text)) = event.get_mut("text") {
            *text = clip(text, TEXT_BYTES).into_owned();
        }
        events.send(event.to_string().into()).ok();
    }
}

struct LiveSink {
    page: mpsc::Sender<String>,
    batch: Vec<String>,
    /// Names are kept for the next batch if this one cannot be sent.
    names: Vec<String>,
    skipped: usize,
    origin: u64,
    in_own_message: bool,
    had_open: bool,
}

impl Sink for LiveSink {
    fn accept(&mut self, event: &Event) {
        self.origin = event.origin;
        // The page's own requests for pictures are not what it came to see. A flow follows its slice.
        if event.flow.is_none() {
            self.in_own_message = event
                .args
                .summary
                .is_some_and(|summary| summary.ends_with(", Picture") || summary.contains(", Ok(Png("));
        }
        match event.phase {
            _ if self.in_own_message || event.name == "source" => {}
            "M" => self.names.extend(serde_json::to_string(event)),
            _ if self.batch.len() < EVENTS_PER_BATCH || matches!(event.category, "process" | "crash") => {
                self.batch.extend(serde_json::to_string(event))
            }
            _ => self.skipped += 1,
        }
    }

    fn flush(&mut self, open: &dyn Fn() -> Vec<Value>) {
        let (open, batch) = (open(), std::mem::take(&mut self.batch));
        if batch.is_empty() && self.names.is_empty() && open.is_empty() != self.had_open {
            return;
        }
        let (events, now) =
            ([&self.names[..], &batch[..]].concat().join(","), os::now().saturating_sub(self.origin) as f64 / 1e3);
        let message = format!(
            r#"{{"event":"trace","events":[{events}],"open":{},"now":{now},"skipped":{}}}"#,
            json!(open),
            self.skipped
        );
        if self.page.try_send(message).is_ok() {
            (self.names, self.skipped, self.had_open) = (Vec::new(), 0, !open.is_empty());
        } else {
            self.skipped += batch.len();
        }
    }
}

#[derive(Deserialize)]
struct Request {
    id: Value,
    command: String,
}

pub async fn upgrade(State(inspector): State<Arc<Inspector>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |socket| {
        let (page, outgoing) = mpsc::channel(BATCHES_BEHIND);
        page.try_send(json!({ "event": "hello", "pid": std::process::id() }).to_string()).ok();
        let sink = LiveSink {
            page: page.clone(),
            batch: Vec::new(),
            names: Vec::new(),
            skipped: 0,
            origin: 0,
            in_own_message: false,
            had_open: false,
        };
        let browser = inspector.session.browser.number;
        if let Ok(Ok(attachment)) = tokio::task::spawn_blocking(move || trace::attach(browser, sink)).await {
            converse(&inspector, socket, page, outgoing).await;
            tokio::task::spawn_blocking(|| trace::detach(attachment));
        }
    })
}

async fn converse(
    inspector: &Arc<Inspector>,
    mut socket: WebSocket,
    page: mpsc::Sender<String>,
    mut outgoing: mpsc::Receiver<String>,
) {
    let (mut events, mut input_turns) = (inspector.events.subscribe(), HashMap::<u32, Arc<Mutex<()>>>::new());
    loop {
        let text = tokio::select! {
            Some(text) = outgoing.recv() => text,
            event = events.recv() => match event {
                Ok(event) => event.to_string(),
                Err(_) => continue,
            },
            received = socket.recv() => {
                let Some(Ok(message)) = received else { return };
                if let Some(request) = message.to_text().ok().and_then(|text| serde_json::from_str::<Request>(text).ok()) {
                    let turn = input_target(&request.command).map(|tab| input_turns.entry(tab).or_default().clone());
                    tokio::spawn(obey(inspector.clone(), request, turn, page.clone()));
                }
                continue;
            }
        };
        if socket.send(Message::text(text)).await.is_err() {
            return;
        }
    }
}

/// Keys and clicks for one tab keep their order. Other commands do not wait for each other, so that
/// a hung tab can still be killed.
fn input_target(command: &str) -> Option<u32> {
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
    if let Ok(mut reply) =
        tokio::task::spawn_blocking(move || reply_in_json(&inspector.session.run_line(&command))).await
    {
        reply["id"] = id;
        page.send(reply.to_string()).await.ok();
    }
}
