//! Runs a program for real, with probes, and keeps its trace in memory.

use crate::commands::{Session, report::reply_with_words};
use crate::lessons::{self, Beat};
use crate::plan::following;
use crate::playground::{Kind, Playground, Program};
use crossbeam_channel::{Sender, unbounded};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::{Browser, Result, collector};
use tabscope_explore::{FailedCommand, token};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::settings::{Instrument, Settings};
use tabscope_trace::read::{Trace, notes};
use tabscope_trace::{Category, Event, Phase, Sink};

// A recording is cut at whichever comes first.
const STEPS: usize = 5_000;
const EVENTS: usize = 100_000;
const BYTES: usize = 48 << 20;
const TIME: Duration = Duration::from_secs(10);

#[derive(Default, Serialize)]
pub struct Recording {
    #[serde(rename = "traceEvents")]
    events: Vec<Box<RawValue>>,
    /// One for each event.
    notes: Vec<notes::Note>,
    pub cut: Option<&'static str>,
    /// How long it had run, if it was cut for time. Its last event may be much earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transcript: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_command: Option<FailedCommand>,
}

impl Recording {
    pub fn with_events_of(self, trace: &Trace) -> Recording {
        let events = trace.json().map(|json| RawValue::from_string(json.into()).expect("it has been parsed"));
        Recording { events: events.collect(), notes: notes::for_all(trace), ..self }
    }
}

/// A recording under way, and its events so far.
type Shared = Arc<Mutex<(Recording, Vec<String>)>>;

struct MemorySink {
    shared: Shared,
    steps: usize,
    bytes: usize,
    /// When the limit was reached. Slices that began before then are still wanted.
    cut_at: Option<u64>,
    stop: Sender<Result<()>>,
}

impl Sink for MemorySink {
    fn accept(&mut self, event: &Event) {
        if self.cut_at.is_some_and(|cut| event.time >= cut && event.phase != Phase::Metadata) {
            return;
        }
        let ((recording, events), json) = (&mut *self.shared.lock(), event.to_json());
        self.steps += usize::from(event.category == Category::Step && event.name == "step");
        self.bytes += json.len();
        events.push(json);
        if self.cut_at.is_none() && (self.steps >= STEPS || events.len() >= EVENTS || self.bytes >= BYTES) {
            (recording.cut, self.cut_at) =
                (Some(if self.steps >= STEPS { "steps" } else { "events" }), Some(event.time));
            self.stop.send(Ok(())).ok();
        }
    }
}

pub fn record(program: &Program) -> Result<Recording> {
    let settings = Settings { viewport: (480, 270), language: program.lang.unwrap_or_default(), ..Settings::default() };
    let settings = match program.kind {
        Kind::Shell => Settings { hang_timeout: lessons::HANG_TIMEOUT, ..settings },
        _ => Settings { instrument: Instrument::Steps, ..settings },
    };
    let browser = Browser::new(following(program.schedule.as_deref().map(token::parse).transpose()?, settings));
    let ((stop, stopped), shared) =
        (unbounded(), Arc::new(Mutex::new((Recording::default(), vec![Event::header().to_json()]))));
    let mismatch = stop.clone();
    browser.subscribe(move |_, _, event| {
        if let tabscope_browser::Event::Mismatch(why) = event {
            mismatch.send(Err(why.clone())).ok();
        }
    });
    let sink = MemorySink { shared: shared.clone(), steps: 0, bytes: 0, cut_at: None, stop: stop.clone() };
    let attachment = collector::attach(browser.id, sink)?;

    let (played, filled, program, origin) = (browser.clone(), shared.clone(), program.clone(), attachment.origin);
    std::thread::Builder::new().name("recording".into()).spawn(move || {
        stop.send(if program.kind == Kind::Shell {
            play(&played, &program, &filled, origin)
        } else {
            run(&played, &program, &filled)
        })
        .ok();
    })?;
    let result = Deadline::after(TIME).wait(|left| stopped.recv_timeout(left).ok());
    let ended = collector::detach(attachment).map(drop);
    let (mut recording, events) = std::mem::take(&mut *shared.lock());
    browser.kill_all();
    if recording.cut.is_none() && result.is_none() {
        (recording.cut, recording.seconds) = (Some("time"), Some(TIME.as_secs()));
    }
    result.unwrap_or(ended).map(|()| recording.with_events_of(&Trace::of_events(events.iter().map(String::as_str))))
}

fn run(browser: &Arc<Browser>, program: &Program, shared: &Shared) -> Result<()> {
    let playground = Playground::new(program)?;
    let failed = playground.start(browser)?;
    shared.lock().0.failed_command = failed;
    let ended_well = browser.run_to_end(false);
    browser.check_schedule_was_used().filter(|_| ended_well).map_or(Ok(()), Err)
}

fn play(browser: &Arc<Browser>, program: &Program, shared: &Shared, origin: u64) -> Result<()> {
    let session = Session::new(browser.clone(), Some(TIME));
    let playground = Playground::new(program)?;
    for beat in playground.beats(&program.code).into_iter().take_while(|_| collector::is_watched(browser.id)) {
        let ts = (tabscope_protocol::os::now() - origin) as f64 / 1e3;
        let entry = match beat {
            Beat::Say(words) => json!({ "ts": ts, "say": words }),
            // The trace has the messages already.
            Beat::Command(command) if command.starts_with("messages") => continue,
            Beat::Command(command) => {
                json!({ "ts": ts, "command": command, "reply": reply_with_words(&session.run_line(&command)) })
            }
        };
        shared.lock().0.transcript.push(entry);
    }
    Ok(())
}
