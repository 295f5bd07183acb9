//! Runs a program for real, with probes, and keeps its trace in memory.

use crate::cli::default_settings;
use crate::lessons::{self, Beat};
use crate::playground::{Kind, Playground, Program};
use crate::shell::Session;
use crate::shell::report::reply_in_json;
use crate::tabs::{self, Browser, Options};
use crate::trace::{self, Event, Sink};
use crate::{demo, run, token};
use anyhow::{Result, anyhow};
use crossbeam_channel::{Sender, unbounded};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::messages::{Instrument, Pace, Settings};

// A recording is cut at whichever comes first.
const STEPS: usize = 5_000;
const EVENTS: usize = 100_000;
const BYTES: usize = 48 << 20;
const TIME: Duration = Duration::from_secs(10);

#[derive(Default, Serialize)]
pub struct Recording {
    #[serde(rename = "traceEvents")]
    pub events: Vec<Box<RawValue>>,
    pub cut: Option<&'static str>,
    /// How long it had run, if it was cut for time. Its last event may be much earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<Value>,
}

struct MemorySink {
    recording: Arc<Mutex<Recording>>,
    steps: usize,
    bytes: usize,
    /// When the limit was reached. Slices that began before then are still wanted.
    cut_at: Option<u64>,
    stop: Sender<Result<()>>,
}

impl Sink for MemorySink {
    fn accept(&mut self, event: &Event) {
        if self.cut_at.is_some_and(|cut| event.time >= cut && event.phase != "M") {
            return;
        }
        let (mut recording, Ok(json)) = (self.recording.lock(), to_raw_value(event)) else { return };
        self.steps += usize::from(event.category == "step" && event.name == "step");
        self.bytes += json.get().len();
        recording.events.push(json);
        if self.cut_at.is_none() && (self.steps >= STEPS || recording.events.len() >= EVENTS || self.bytes >= BYTES) {
            (recording.cut, self.cut_at) =
                (Some(if self.steps >= STEPS { "steps" } else { "events" }), Some(event.time));
            self.stop.send(Ok(())).ok();
        }
    }
}

pub fn record(program: &Program) -> Result<Recording> {
    let token = program.schedule.as_deref().map(token::parse).transpose().map_err(anyhow::Error::msg)?;
    let settings = match program.kind {
        Kind::Shell => Settings { hang_timeout: demo::HANG_TIMEOUT, ..default_settings() },
        _ => Settings {
            instrument: Instrument::Steps,
            pace: token.as_ref().map_or(Pace::Real, |token| token.pace),
            ..default_settings()
        },
    };
    let ((stop, stopped), recording) = (unbounded(), Arc::new(Mutex::new(Recording::default())));
    let misfit = stop.clone();
    let browser = Browser::new(Options::new(Settings { viewport: (480, 270), ..settings }), move |_, event| {
        if let tabs::Event::ScheduleMisfit(place) = event {
            misfit.send(Err(anyhow!("the schedule does not fit this program: {place}"))).ok();
        }
    });
    recording.lock().events.push(to_raw_value(&Event::header())?);
    let sink = MemorySink { recording: recording.clone(), steps: 0, bytes: 0, cut_at: None, stop: stop.clone() };
    let attachment = trace::attach(browser.number, sink)?;
    let (played, shared, program, origin) = (browser.clone(), recording.clone(), program.clone(), attachment.origin);
    std::thread::Builder::new().name("recording".into()).spawn(move || {
        let result = if program.kind == Kind::Shell {
            play(&played, &program.code, &shared, origin)
        } else {
            run(&played, &program, token.map(|token| token.schedule))
        };
        stop.send(result).ok();
    })?;
    let result = stopped.recv_timeout(TIME);
    let ended = trace::detach(attachment);
    browser.kill_all();
    let mut recording = std::mem::take(&mut *recording.lock());
    if recording.cut.is_none() && result.is_err() {
        (recording.cut, recording.seconds) = (Some("time"), Some(TIME.as_secs()));
    }
    result.unwrap_or(ended).map(|()| recording)
}

fn run(
    browser: &Arc<Browser>,
    program: &Program,
    schedule: Option<tabscope_protocol::schedule::Schedule>,
) -> Result<()> {
    let playground = Playground::new(program)?;
    let scripted = playground.plan.page_commands().filter(|_| schedule.is_some());
    let tab = browser.open(
        playground.target.clone(),
        playground.plan.end.plan(scripted.clone().unwrap_or_default(), schedule.unwrap_or_default()),
    )?;
    run::give_commands(browser, &tab, &playground.plan.commands, scripted)?;
    tab.run_to_end(false);
    Ok(())
}

fn play(browser: &Arc<Browser>, code: &str, recording: &Mutex<Recording>, origin: u64) -> Result<()> {
    let session = Session::new(browser.clone(), Some(TIME));
    // The trace has the messages already.
    for beat in lessons::beats(code)
        .into_iter()
        .filter(|beat| !matches!(beat, Beat::Command(command) if command.starts_with("messages")))
    {
        if !trace::is_watched(browser.number) {
            break;
        }
        let ts = (tabscope_protocol::os::now() - origin) as f64 / 1e3;
        let entry = match beat {
            Beat::Say(words) => json!({ "ts": ts, "say": words }),
            Beat::Command(command) => {
                json!({ "ts": ts, "command": command, "reply": reply_in_json(&session.run_line(&command)) })
            }
        };
        recording.lock().transcript.push(entry);
    }
    Ok(())
}
