//! One child process, as the browser process knows it.

mod child;
mod network;
mod state;
pub mod supervisor;
mod zygote;

pub use child::become_child;
pub use network::NetworkProcess;
pub use state::{Dialog, Exit, State};
pub use zygote::Zygote;

use crate::relay::Relay;
use crate::services::Allowance;
use crate::{Document, Event, collector, inbound};
use crossbeam_channel::{Sender, unbounded};
use nix::sys::signal::Signal;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;
use tabscope_network::{Network, Room, Transfers};
use tabscope_protocol::link::{self, ReceiveError};
use tabscope_protocol::messages::{BrowserToRenderer, RendererToBrowser};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::settings::Settings;
use tabscope_protocol::trace::{self, Fate, Record, Ring};
use tabscope_protocol::{BrowserId, DocumentId, Id, ProcessId};
use tabscope_words::{Phrase, say};
use tokio::sync::Semaphore;

/// How long a child gets to exit by itself, or the kernel to end it.
pub const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// An honest child's threads each wait for their answer, and few of them ask at once.
const UNREAD_ANSWERS: usize = 4;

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

/// Whether a process that does not catch it ends.
pub fn is_deadly(signal: Signal) -> bool {
    use Signal::*;
    !matches!(signal, SIGSTOP | SIGTSTP | SIGTTIN | SIGTTOU | SIGCONT | SIGCHLD | SIGWINCH | SIGURG | SIGPIPE)
}

/// Traces know by its name which child it serves.
fn link_thread(name: &str, child: ProcessId) -> std::thread::Builder {
    std::thread::Builder::new().name(format!("{name}-{}", child.0)).stack_size(512 << 10)
}

struct Outgoing {
    document: Option<DocumentId>,
    message: BrowserToRenderer,
    cause: Id,
    /// Released once the message has left.
    _room: Option<Room>,
}

pub struct Process {
    pub id: ProcessId,
    pub pid: u32,
    pub kind: Kind,
    pub browser: BrowserId,
    pub transfers: Arc<Transfers>,
    pub relay: Relay,
    pub allowance: Allowance,
    /// Room for answers that have yet to leave.
    pub answers: Arc<Semaphore>,
    pub hang_timeout: Duration,
    ring: Arc<Ring>,
    /// None ends the writer thread.
    outbox: Sender<Option<Outgoing>>,
    state: Mutex<State>,
    changed: Condvar,
    /// Held while telling of its health or its end, which keeps those in order.
    reporting: Mutex<()>,
}

impl Process {
    fn new(
        id: ProcessId,
        pid: u32,
        kind: Kind,
        browser: BrowserId,
        settings: Settings,
        network: Arc<Network>,
        ring: Arc<Ring>,
    ) -> (Arc<Process>, Queue) {
        let (outbox, queue) = unbounded();
        let responses = outbox.clone();
        let post =
            move |message, cause, _room| drop(responses.send(Some(Outgoing { document: None, message, cause, _room })));
        let process = Process {
            id,
            pid,
            kind,
            browser,
            transfers: Transfers::new(network, settings.language, Box::new(post)),
            relay: Relay::default(),
            allowance: Allowance::default(),
            answers: Arc::new(Semaphore::new(UNREAD_ANSWERS)),
            hang_timeout: settings.hang_timeout,
            ring,
            outbox,
            state: Mutex::default(),
            changed: Condvar::new(),
            reporting: Mutex::default(),
        };
        process.note(Fate::Spawn, Some(Phrase::verbatim(kind.name())));
        process.send(None, BrowserToRenderer::Configure(settings));
        (Arc::new(process), queue)
    }

    fn start_threads(self: &Arc<Process>, socket: UnixStream, queue: Queue) -> io::Result<()> {
        let ((sender, receiver), process) = (link::over(socket), self.clone());
        link_thread("ipc-out", self.id).spawn(move || {
            queue
                .iter()
                .map_while(|next| next)
                .try_for_each(|next| sender.send(next.document, &next.message, next.cause))
        })?;
        link_thread("ipc-in", self.id).spawn(move || {
            if let Some(why) = process.read_messages(receiver) {
                process.update(|state| state.kill_reason = Some(why));
                process.signal(Signal::SIGKILL);
            }
            process.report_end();
        })?;
        Ok(())
    }

    /// The reader thread. Ends when the child does, or with the reason to end it.
    fn read_messages(&self, mut receiver: link::Receiver<RendererToBrowser>) -> Option<Phrase> {
        loop {
            let handled = match receiver.receive() {
                Ok((document, message)) => inbound::handle(self, document, message),
                Err(ReceiveError::Malformed(why)) => Err(why),
                Err(ReceiveError::Closed) => {
                    let lives_on = self.wait(Deadline::after(5 * EXIT_TIMEOUT), |state| state.exit).is_none();
                    return lives_on.then(|| say!("process.closed-link"));
                }
            };
            if let Err(why) = handled {
                return Some(say!("process.bad-message", why));
            }
        }
    }

    fn report_end(&self) {
        let exit = self.wait_for_ever(|state| state.exit);
        self.outbox.send(None).ok();
        self.transfers.abort_all();
        self.relay.close();
        let own_reason = self.ring.crash_reason();
        let (crash, dismissed) = self.update(|state| {
            let is_script_end = self.kind != Kind::Renderer && matches!(exit, Exit::Code(_)) && own_reason.is_none();
            let reason = state.kill_reason.take().or(own_reason).unwrap_or_else(|| exit.words());
            state.crash = Some(reason).filter(|_| !state.dismissed && !is_script_end);
            (state.crash.clone(), state.dismissed)
        });
        let was_ended = dismissed && exit == Exit::Signal(Signal::SIGKILL as i32);
        let unneeded = say!("process.unneeded", exit = exit.words());
        self.note(Fate::Exit, Some(if was_ended { unneeded } else { exit.words() }));
        crash.into_iter().for_each(|reason| self.note(Fate::Crash, Some(reason)));
        collector::forget(self.pid);
        let all = self.state().documents.clone();
        for document in &all {
            let Some(browser) = document.browser.upgrade() else { continue };
            browser.leave_services(document);
            browser.drop_frames_of(document);
        }

        let _in_order = self.reporting.lock();
        all.iter().for_each(|document| self.tell_of_end(document));
        // A document keeps its process alive, so this must not keep the document.
        self.update(|state| (state.gone, state.documents) = (true, Vec::new()));
    }

    fn tell_of_end(&self, document: &Document) {
        let event = match &*self.state() {
            _ if document.is_unloaded() => None,
            State { crash: Some(reason), .. } if document.parent.is_some() => {
                Some(Event::FrameCrashed { url: document.address(), reason: reason.clone() })
            }
            State { crash: Some(reason), .. } => Some(Event::Crashed(reason.clone())),
            State { exit: Some(Exit::Code(code)), dismissed: false, .. } => Some(Event::Exited(*code)),
            _ => None,
        };
        event.into_iter().for_each(|event| document.tell(event));
        document.release_parent();
        document.browser.upgrade().into_iter().for_each(|browser| browser.stop_steering(document));
    }

    /// Lets it send messages about the document. It may have died while that was loading.
    pub fn host(&self, document: Arc<Document>) {
        let _in_order = self.reporting.lock();
        if self.update(|state| state.gone) {
            self.tell_of_end(&document)
        } else {
            self.state().documents.push(document)
        }
    }

    /// Those that have not been unloaded.
    pub fn documents(&self) -> Vec<Arc<Document>> {
        self.state().documents.iter().filter(|document| !document.is_unloaded()).cloned().collect()
    }

    /// Never blocks: the writer thread does.
    pub fn send(&self, document: Option<DocumentId>, message: BrowserToRenderer) {
        self.send_holding(None, document, message);
    }

    pub fn send_holding(&self, _room: Option<Room>, document: Option<DocumentId>, message: BrowserToRenderer) {
        self.outbox.send(Some(Outgoing { document, message, cause: trace::cause(), _room })).ok();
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
    pub fn wait<T>(&self, deadline: Deadline, mut check: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = self.state.lock();
        deadline.wait(|left| {
            let found = check(&mut state);
            if found.is_none() {
                self.changed.wait_for(&mut state, left);
            }
            found
        })
    }

    pub fn wait_for_ever<T>(&self, check: impl FnMut(&mut State) -> Option<T>) -> T {
        self.wait(Deadline::NEVER, check).expect("that deadline does not come")
    }

    pub fn wait_until_gone(&self) {
        self.wait(Deadline::after(EXIT_TIMEOUT), |state| state.gone.then_some(()));
    }

    /// Puts what happened to the process into the trace.
    fn note(&self, what: Fate, detail: Option<Phrase>) {
        let state = self.state();
        let code = state.exit.and_then(|exit| if let Exit::Code(code) = exit { Some(code) } else { None });
        let tab = state.documents.first().map(|document| document.tab_id);
        drop(state);
        trace::record(Record::Process { what, pid: self.pid, tab, detail, code });
    }

    pub fn signal(&self, signal: Signal) -> bool {
        if self.update(|state| state.exit.is_none()) {
            self.note(Fate::Signal, Some(Phrase::verbatim(signal)));
        }
        supervisor::Child { pid: self.pid, id: self.id }.signal(signal)
    }

    /// Kills it, which then counts as no crash.
    pub fn dismiss(&self) {
        self.update(|state| state.dismissed |= state.exit.is_none());
        self.signal(Signal::SIGKILL);
    }

    /// For whatever changes whether it can run tasks.
    pub fn change_health(&self, change: impl FnOnce(&mut State)) {
        let _in_order = self.reporting.lock();
        let mut state = self.state();
        let was_unresponsive = state.is_unresponsive();
        change(&mut state);
        let (is_unresponsive, is_working) = (state.is_unresponsive(), state.is_working());
        let is_news = is_unresponsive != was_unresponsive && state.exit.is_none() && !state.dismissed;
        drop(state);
        if is_news {
            self.note(if is_unresponsive { Fate::Unresponsive } else { Fate::Responsive }, None);
        }
        for document in self.documents() {
            if is_news {
                document.tell_of_health(is_unresponsive);
            }
            let Some(browser) = document.browser.upgrade() else { continue };
            browser.steer_for(&document, |steering, tab| steering.set_absent(tab, !is_working));
        }
        self.changed.notify_all();
    }

    /// A stopped child cannot speak for itself, so the browser process keeps the time.
    fn set_stopped(self: &Arc<Process>, stopped: bool) {
        self.note(if stopped { Fate::Stop } else { Fate::Continue }, None);
        let hang_deadline = stopped.then(|| Deadline::after(self.hang_timeout));
        self.change_health(|state| (state.stopped, state.stalled) = (hang_deadline, false));
        let (Some(deadline), process) = (hang_deadline, self.clone()) else { return };
        let watch = move || {
            let is_over = |state: &mut State| (state.stopped != hang_deadline || state.exit.is_some()).then_some(());
            if process.wait(deadline, is_over).is_none() {
                process.change_health(|state| state.stalled = state.stopped == hang_deadline);
            }
        };
        if link_thread("stopped", self.id).spawn(watch).is_err() {
            self.change_health(|state| state.stalled = true);
        }
    }
}

type Queue = crossbeam_channel::Receiver<Option<Outgoing>>;
