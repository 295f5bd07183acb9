//! In a browser that `explore -- COMMAND` or `replay` has caused to start: tells the scheduler what the test is doing,
//! and holds the test's messages back until the scheduler picks its action.

mod actions;
mod notes;

use super::call::Call;
use super::server::{Inbound, Inbox};
use super::session::Session;
use crate::suite::exchange::{self, ApiCall, DriverLine, Orders, Tail};
use actions::Actions;
use notes::Notes;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_browser::{Browser, Event, Options, Result, os};
use tabscope_explore::flaky::test_name;
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{self, Name};
use tabscope_protocol::settings::{Policy, Settings};
use tabscope_scheduler::policy::Waiting;
use tabscope_words::Phrase;

/// How often the test is looked at while nothing happens.
pub const TICK: Duration = Duration::from_millis(1);
/// The most real time for which a test is kept waiting, and the most of its timeout that this may use up.
const PATIENCE: Duration = Duration::from_secs(1);
const PART_OF_A_TIMEOUT: f64 = 0.2;
/// A test that reads the same thing again after this long is polling. `expect.poll` first pauses for 100 ms.
const POLLING_PAUSE: Duration = Duration::from_millis(90);
/// A wait for an idle network ends after 500 ms, and must not end because a timer or a request is held.
const LONGEST_SILENCE: Duration = Duration::from_millis(300);

type Message = (Rc<Session>, Call);
type Action = Arc<schedule::Event>;

pub struct Conductor {
    /// Its scheduler steers every context.
    host: Arc<Browser>,
    orders: Orders,
    driver: i32,
    lines: Tail,
    actions: Actions,
    notes: Notes,
    /// The calls that have not returned, with the action that each is.
    calls: BTreeMap<String, Option<Name>>,
    /// Whether the test's process describes its calls. If not, they are guessed from its messages.
    is_described: bool,
    /// An action that has sent no message yet.
    begun: Option<Action>,
    /// Whether the last call of the API has pressed a key.
    has_typed: bool,
    is_offered: bool,
    /// The last that the scheduler has picked.
    current: Option<Action>,
    held_messages: VecDeque<Message>,
    last_look: Instant,
    last_progress: Instant,
    /// Since when no request has been open. It is in the future while the test sleeps.
    silent_since: Instant,
    was_asleep: bool,
}

impl Conductor {
    /// None unless the environment names a folder with orders.
    pub fn from_environment(settings: &mut Settings, inbox: Inbox) -> Result<Option<Conductor>> {
        let Some(folder) = std::env::var_os(exchange::FOLDER).map(PathBuf::from) else { return Ok(None) };
        let orders: Orders =
            serde_json::from_slice(&std::fs::read(folder.join(exchange::ORDERS))?).map_err(Phrase::verbatim)?;
        let (driver, own) = (nix::unistd::getppid().as_raw(), exchange::browser_file(&folder, std::process::id()));
        settings.policy = Policy::Schedule;
        let host = Browser::new(Options { settings: settings.clone(), ..Options::default() });
        host.subscribe(move |_, _, event| {
            if matches!(event, Event::Step(_) | Event::Finding(_) | Event::Unresponsive) {
                inbox.send(Inbound::Steered(event.clone())).ok();
            }
        });
        super::watching::set_host(&host);
        if orders.wants_traces {
            crate::commands::attach_trace_file(&host, &exchange::trace_beside(&own), false)?;
        }
        let mut conductor = Conductor {
            host,
            driver,
            lines: Tail::new(exchange::driver_file(&folder, driver)),
            actions: Actions::default(),
            notes: Notes::create(&own, orders.lateness)?,
            orders,
            calls: BTreeMap::new(),
            is_described: false,
            begun: None,
            has_typed: false,
            is_offered: false,
            current: None,
            held_messages: VecDeque::new(),
            last_look: Instant::now(),
            last_progress: Instant::now(),
            silent_since: Instant::now(),
            was_asleep: false,
        };
        conductor.begin_test("");
        Ok(Some(conductor))
    }

    fn begin_test(&mut self, title: &str) {
        let schedule = self.orders.schedules.get(&test_name(title).0).cloned().unwrap_or_default();
        self.notes.begin_test(title, self.host.begin_test(&schedule));
        (self.actions, self.begun, self.current) = Default::default();
    }

    fn note_progress(&mut self, patience: Duration) {
        [self.last_look, self.last_progress, self.silent_since] = [Instant::now(); 3];
        self.host.steer_driver(|driver, now| driver.note_progress(now, patience.as_nanos() as u64));
    }

    fn begin_call(&mut self, call: ApiCall) {
        let milliseconds = |ms: f64| Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default();
        let (action, is_progress) = self.actions.of_api_call(&call);
        if is_progress {
            let share = Some(milliseconds(call.timeout * PART_OF_A_TIMEOUT)).filter(|share| !share.is_zero());
            let sleep = milliseconds(call.sleep.unwrap_or(0.0));
            self.note_progress(share.unwrap_or(PATIENCE).min(PATIENCE).saturating_add(sleep));
            self.silent_since += sleep;
        } else if action.is_none() && !call.sites.is_empty() && self.last_progress.elapsed() >= POLLING_PAUSE {
            self.host.steer_driver(|driver, _| driver.lose_patience());
        }
        if call.sleep.is_none() {
            self.calls.insert(call.id, action.as_ref().map(|action| action.name));
            self.begun = action.or(self.begun.take());
        }
    }

    fn end_call(&mut self, id: &str) {
        let Some(Some(action)) = self.calls.remove(id) else { return };
        self.begun.take_if(|begun| begun.name == action);
        self.notes.end_action(action);
        self.note_progress(PATIENCE);
        self.host.end_action(action);
    }

    fn catch_up(&mut self) {
        for line in self.lines.read() {
            self.is_described |= matches!(&line, DriverLine::Call(call) if !call.sites.is_empty());
            match line {
                DriverLine::Begin(title) => self.begin_test(&title),
                DriverLine::Call(call) => {
                    self.has_typed &= call.sites.is_empty();
                    self.begin_call(call)
                }
                DriverLine::Returned(id) => self.end_call(&id),
                DriverLine::End(_) => {}
            }
        }
    }

    /// Gives the message back if it may be carried out now.
    pub fn admit(&mut self, message: Message) -> Option<Message> {
        let call = &message.1;
        // A paused request is the page's business, and no part of what the test does next.
        if call.domain() == "Fetch" && !call.method.ends_with("able") {
            return Some(message);
        }
        if !self.is_offered {
            self.catch_up();
            self.guess_action(call).into_iter().for_each(|guessed| self.begin_call(guessed));
            let Some(action) = self.begun.take() else { return Some(message) };
            let lateness = self.orders.lateness.as_nanos() as u64;
            self.is_offered = true;
            self.host.steer_driver(|driver, now| driver.offer(action, now, lateness));
        }
        self.held_messages.push_back(message);
        None
    }

    fn guess_action(&mut self, call: &Call) -> Option<ApiCall> {
        if !self.is_described {
            return Some(actions::of_message(call));
        }
        // A test can pause between two keys of one call.
        let key = actions::of_key(call, self.current.as_deref()?)?;
        std::mem::replace(&mut self.has_typed, true).then_some(key)
    }

    pub fn current_action(&self) -> Option<(Name, Option<Arc<str>>)> {
        self.current.as_ref().map(|action| (action.name, action.site.clone()))
    }

    pub fn note_answer(&mut self, call: &Call) {
        self.end_call(&actions::id_of(call));
    }

    pub fn note_activity(&mut self) {
        self.was_asleep = false;
    }

    /// Gives the messages that may now be carried out.
    pub fn note_event(&mut self, event: &Event) -> Vec<Message> {
        self.notes.note(event);
        let Event::Step(step) = event else { return Vec::new() };
        let chosen = &step.options[step.chosen];
        if chosen.label.kind != Kind::Action {
            return Vec::new();
        }
        (self.is_offered, self.current, self.last_look) = (false, Some(chosen.clone()), Instant::now());
        let mut held = std::mem::take(&mut self.held_messages);
        held.pop_front().into_iter().chain(held.into_iter().filter_map(|later| self.admit(later))).collect()
    }

    /// Nothing has happened for a tick. The test waits if it has read all that it was sent, and sleeps twice running.
    pub fn look(&mut self, has_read_all: bool, has_open_requests: bool) {
        if has_open_requests {
            self.silent_since = self.silent_since.max(Instant::now());
        }
        let is_asleep = has_read_all && os::is_asleep(self.driver);
        if std::mem::replace(&mut self.was_asleep, is_asleep) && is_asleep {
            self.catch_up();
            let elapsed = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().as_nanos() as u64;
            let seems_idle = self.silent_since.elapsed() >= LONGEST_SILENCE;
            let waiting = Waiting { elapsed, is_in_a_call: !self.calls.is_empty(), seems_idle };
            self.host.steer_driver(|driver, _| driver.note_waiting(waiting));
        }
    }
}
