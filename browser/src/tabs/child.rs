//! One child process, as the browser process knows it.

use super::relay::Relay;
use super::{Browser, Event, Tab, inbound, supervisor};
use crate::net::{Client, Transfers};
use crate::trace;
use crossbeam_channel::{Receiver, Sender, unbounded};
use nix::sys::signal::Signal;
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use std::io;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};
use tabscope_protocol::Id;
use tabscope_protocol::link::{self, Listener, ReceiveError};
use tabscope_protocol::messages::{BrowserToRenderer, RendererToBrowser, Reply, Sandbox, Settings};
use tabscope_protocol::trace::Ring;

/// How long a child gets to exit by itself, or the kernel to end it.
pub const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Renderer,
    Node,
    /// With the user's terminal.
    ForegroundNode,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Kind::Renderer { "renderer" } else { "node" }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Exit::Code(code) => write!(f, "exit code {code}"),
            Exit::Signal(number) => match Signal::try_from(number) {
                Ok(signal) => write!(f, "{signal}"),
                Err(_) => write!(f, "signal {number}"),
            },
        }
    }
}

/// What a child is given with its document, and keeps for life.
pub struct Assignment {
    pub browser: Weak<Browser>,
    pub tab: Weak<Tab>,
    pub tab_id: u32,
    pub client: Client,
}

/// An `alert`, `confirm` or `prompt` that waits for its answer.
#[derive(Clone, serde::Serialize)]
pub struct Dialog {
    pub id: Id,
    pub kind: tabscope_protocol::messages::DialogKind,
    pub message: String,
    pub default: String,
}

#[derive(Default)]
pub struct State {
    pub sandbox: Option<Sandbox>,
    pub loaded: bool,
    pub finished: bool,
    pub title: String,
    /// By its own word.
    pub hung: bool,
    stopped_at: Option<Instant>,
    /// Stopped for longer than the hang timeout.
    stalled: bool,
    /// The question that it is blocked on.
    pub dialog: Option<Dialog>,
    /// The commands that it has been sent, with the replies that no one has taken yet.
    pub replies: FxHashMap<Id, Option<Result<Reply, String>>>,
    /// Its end is wanted, so it is no crash.
    pub dismissed: bool,
    /// Why the browser process killed it.
    verdict: Option<String>,
    pub exit: Option<Exit>,
    pub crash: Option<String>,
    reported: bool,
    /// It has ended, and all that it said has been passed on.
    pub gone: bool,
    /// The user has pressed Ctrl-C on whoever waits for it.
    pub interrupted: bool,
}

impl State {
    pub fn is_unresponsive(&self) -> bool {
        self.hung || self.stalled
    }

    /// Whether it can be expected to run a task soon.
    pub fn is_working(&self) -> bool {
        !self.hung && self.stopped_at.is_none() && self.dialog.is_none() && self.exit.is_none()
    }
}

/// A message, its cause, and what is to be released once it has left.
pub type Outgoing = Option<(BrowserToRenderer, Id, Option<tokio::sync::OwnedSemaphorePermit>)>;

pub struct Child {
    pub pid: u32,
    pub serial: u32,
    pub kind: Kind,
    pub assignment: OnceLock<Assignment>,
    pub transfers: Transfers,
    pub(super) relay: Relay,
    /// Room for answers that have yet to leave. An honest child waits for each.
    pub(super) answers: Arc<tokio::sync::Semaphore>,
    pub(super) hang_timeout: Duration,
    ring: Arc<Ring>,
    address: String,
    outbox: Sender<Outgoing>,
    state: Mutex<State>,
    changed: Condvar,
    /// Keeps "unresponsive" and "responsive" in their order.
    reporting: Mutex<()>,
}

impl Child {
    pub(super) fn new(
        pid: u32,
        serial: u32,
        kind: Kind,
        settings: Settings,
        ring: Arc<Ring>,
        address: String,
    ) -> (Arc<Child>, Receiver<Outgoing>) {
        let (outbox, outgoing) = unbounded();
        let child = Child {
            pid,
            serial,
            kind,
            assignment: OnceLock::new(),
            transfers: Transfers::default(),
            relay: Relay::default(),
            answers: Arc::new(tokio::sync::Semaphore::new(4)),
            hang_timeout: settings.hang_timeout,
            ring,
            address,
            outbox,
            state: Mutex::default(),
            changed: Condvar::new(),
            reporting: Mutex::default(),
        };
        child.note("spawn", kind.name());
        child.send(BrowserToRenderer::Configure(settings));
        (Arc::new(child), outgoing)
    }

    pub(super) fn start_threads(self: &Arc<Child>, listener: Listener, outgoing: Receiver<Outgoing>) -> io::Result<()> {
        let child = self.clone();
        self.thread("ipc-in").spawn(move || {
            if let Err(why) = child.converse(listener, outgoing) {
                child.condemn(why);
            }
            child.conclude();
        })?;
        Ok(())
    }

    fn thread(&self, name: &str) -> std::thread::Builder {
        std::thread::Builder::new().name(format!("{name}-{}", self.serial)).stack_size(512 << 10)
    }

    /// The reader thread. Ends when the child does, or with the reason to end it.
    fn converse(self: &Arc<Child>, listener: Listener, outgoing: Receiver<Outgoing>) -> Result<(), String> {
        let (sender, receiver) = match listener.accept::<BrowserToRenderer, RendererToBrowser>() {
            Ok(ends) => ends,
            Err(error) => return self.unless_it_ends(format!("could not connect: {error}")),
        };
        let write = move || write_all(&sender, &outgoing);
        self.thread("ipc-out").spawn(write).map_err(|error| format!("no thread could be started for it: {error}"))?;
        loop {
            match receiver.receive() {
                Ok(message) => inbound::handle(self, message).map_err(|why| format!("bad message: {why}"))?,
                Err(ReceiveError::Malformed(why)) => return Err(format!("bad message: {why}")),
                Err(ReceiveError::Closed) => return self.unless_it_ends("it closed its connection".into()),
            }
        }
    }

    fn unless_it_ends(&self, complaint: String) -> Result<(), String> {
        self.wait(Some(Instant::now() + 5 * GRACE), |state| state.exit).map(drop).ok_or(complaint)
    }

    fn conclude(&self) {
        let exit = self.wait(None, |state| state.exit).unwrap_or(Exit::Code(0));
        self.outbox.send(None).ok();
        self.transfers.abort_all();
        self.relay.close();
        let last_words = self.ring.last_words();
        let crash = self.update(|state| {
            let is_script_end = self.kind != Kind::Renderer && matches!(exit, Exit::Code(_)) && last_words.is_none();
            let reason = state.verdict.take().or(last_words).unwrap_or_else(|| exit.to_string());
            state.crash = Some(reason).filter(|_| !state.dismissed && !is_script_end);
            state.crash.clone().ok_or(state.dismissed)
        });
        let was_ended = crash == Err(true) && exit == Exit::Signal(Signal::SIGKILL as i32);
        self.note("exit", &format!("{exit}{}", if was_ended { ", as it was no longer needed" } else { "" }));
        crash.iter().for_each(|reason| self.note("crash", reason));
        trace::forget(self.pid);
        match (crash, exit) {
            (Ok(_), _) => self.report_crash(),
            (Err(false), Exit::Code(code)) => self.tell(Event::Exited(code)),
            _ => {}
        }
        self.update(|state| state.gone = true);
    }

    /// Once it has both crashed and been given a tab, whichever comes last.
    pub(super) fn report_crash(&self) {
        let mut state = self.state();
        if let Some(reason) = state.crash.clone().filter(|_| self.assignment.get().is_some() && !state.reported) {
            state.reported = true;
            drop(state);
            self.tell(Event::Crashed(reason));
        }
    }

    /// Never blocks: the writer thread does.
    pub fn send(&self, message: BrowserToRenderer) {
        self.post(Some((message, tabscope_protocol::trace::cause(), None)));
    }

    pub fn post(&self, outgoing: Outgoing) {
        self.outbox.send(outgoing).ok();
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_all();
        result
    }

    /// Until `check` gives something. None if the deadline comes first.
    pub fn wait<T>(&self, deadline: Option<Instant>, mut check: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = self.state.lock();
        loop {
            match (check(&mut state), deadline) {
                (Some(found), _) => return Some(found),
                (None, Some(deadline)) if self.changed.wait_until(&mut state, deadline).timed_out() => {
                    return check(&mut state);
                }
                (None, Some(_)) => {}
                (None, None) => self.changed.wait(&mut state),
            }
        }
    }

    pub fn wait_until_gone(&self) {
        self.wait(Some(Instant::now() + GRACE), |state| state.gone.then_some(()));
    }

    pub(super) fn tell(&self, event: Event) {
        if let Some((assignment, browser)) = self.assignment.get().and_then(|it| Some((it, it.browser.upgrade()?))) {
            browser.tell(assignment.tab_id, event);
        }
    }

    /// Puts what befell the process into the trace.
    fn note(&self, what: &str, detail: &str) {
        let tab = self.assignment.get().map_or(0, |assignment| assignment.tab_id);
        tabscope_protocol::trace::record(tabscope_protocol::trace::Record::Process {
            what,
            pid: self.pid,
            tab,
            detail,
        });
    }

    pub fn signal(&self, signal: Signal) -> bool {
        if self.state().exit.is_none() {
            self.note("signal", signal.as_str());
        }
        supervisor::Process { pid: self.pid, serial: self.serial }.signal(signal)
    }

    pub fn dismiss(&self) {
        self.update(|state| state.dismissed |= state.exit.is_none());
        self.signal(Signal::SIGKILL);
    }

    fn condemn(&self, why: String) {
        self.update(|state| state.verdict = Some(why));
        self.signal(Signal::SIGKILL);
    }

    pub(super) fn ended(&self, exit: Exit) {
        if self.update(|state| state.exit.replace(exit).is_none() && state.sandbox.is_none()) {
            Listener::release(&self.address);
        }
    }

    pub(super) fn change_health(&self, change: impl FnOnce(&mut State)) {
        let _in_order = self.reporting.lock();
        let mut state = self.state();
        let was_unresponsive = state.is_unresponsive();
        change(&mut state);
        let (is_unresponsive, matters) = (state.is_unresponsive(), state.exit.is_none() && !state.dismissed);
        drop(state);
        if matters && is_unresponsive != was_unresponsive {
            self.note(if is_unresponsive { "unresponsive" } else { "responsive" }, "");
            self.tell(if is_unresponsive { Event::Unresponsive } else { Event::Responsive });
        }
        self.changed.notify_all();
    }

    /// A stopped child cannot speak for itself, so the browser process keeps the time.
    pub(super) fn set_stopped(self: &Arc<Child>, stopped: bool) {
        self.note(if stopped { "stop" } else { "continue" }, "");
        let since = stopped.then(Instant::now);
        self.change_health(|state| (state.stopped_at, state.stalled) = (since, false));
        let (Some(start), child) = (since, self.clone()) else { return };
        let watch = move || {
            let is_over = |state: &mut State| (state.stopped_at != since || state.exit.is_some()).then_some(());
            if child.wait(start.checked_add(child.hang_timeout), is_over).is_none() {
                child.change_health(|state| state.stalled = state.stopped_at == since);
            }
        };
        if self.thread("stopped").spawn(watch).is_err() {
            self.change_health(|state| state.stalled = true);
        }
    }
}

fn write_all(sender: &link::Sender<BrowserToRenderer>, outgoing: &Receiver<Outgoing>) {
    while let Ok(Some((message, cause, _room))) = outgoing.recv() {
        if sender.send(&message, cause).is_err() {
            return;
        }
    }
}
