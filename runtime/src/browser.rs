//! A child process's end of its link to the browser process.

use crate::event_loop::idle;
use crate::host::host;
use crate::messaging::broadcast;
use crate::network::Job;
use crate::{explain, os, seam};
use parking_lot::Mutex;
use std::io::IsTerminal;
use std::os::fd::OwnedFd;
use std::sync::OnceLock;
use tabscope_protocol::link::{self, Receiver, Sender};
use tabscope_protocol::messages::{Answer, BrowserToRenderer, Command, Question, RendererToBrowser, Reply, Settings};
use tabscope_protocol::trace::{self, Ring};
use tabscope_protocol::{Id, text};

static LINK: OnceLock<Sender<RendererToBrowser>> = OnceLock::new();
static SETTINGS: OnceLock<Settings> = OnceLock::new();
static ASKERS: Mutex<Vec<(Id, crossbeam_channel::Sender<Answer>)>> = Mutex::new(Vec::new());

thread_local!(static SURVIVABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// For work whose state the caller can throw away if it panics.
pub fn survive_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    SURVIVABLE.set(true);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    SURVIVABLE.set(false);
    result.ok()
}

/// What a child finds on its command line.
pub struct Birth {
    pub address: String,
    pub parent: i32,
    pub serial: u32,
    pub ring: OwnedFd,
}

/// Ties this process's life to its parent's, calls the parent and waits for the settings.
pub fn connect(birth: Birth) -> std::io::Result<Receiver<BrowserToRenderer>> {
    os::die_with(birth.parent)?;
    Id::use_range(birth.serial);
    trace::install(Ring::open(birth.ring)?);
    // A tab with one thread fewer is of no use, so a panic anywhere ends the process.
    std::panic::set_hook(Box::new(|panic| {
        if SURVIVABLE.get() {
            return tracing::warn!("{panic}");
        }
        let thread = std::thread::current();
        let message = text::clip(panic.payload_as_str().unwrap_or_default(), 300);
        let place = panic.location().map(|place| text::file_name(&place.to_string())).unwrap_or_default();
        trace::leave_last_words(&format!("panic on {}: {message} ({place})", thread.name().unwrap_or("a thread")));
        tracing::error!("{panic}");
        std::process::abort();
    }));
    let (sender, receiver) = link::connect(&birth.address)?;
    let Ok(BrowserToRenderer::Configure(settings)) = receiver.receive() else { os::exit(0) };
    tracing::debug!(?settings, "connected");
    if settings.explain {
        trace::listen(explain::narrate);
    }
    adopt(settings);
    LINK.get_or_init(|| sender);
    Ok(receiver)
}

/// The first settings hold for life.
pub fn adopt(settings: Settings) {
    seam::set_pace(settings.pace);
    SETTINGS.get_or_init(|| settings);
}

pub fn settings() -> &'static Settings {
    SETTINGS.get().expect("a child gets its settings first")
}

/// Ends a child that cannot start.
pub fn give_up(why: &dyn std::fmt::Display) -> ! {
    trace::leave_last_words(&format!("could not start: {why}"));
    if std::io::stderr().is_terminal() {
        eprintln!("tabscope: {why}");
    }
    os::exit(2)
}

/// Blocks while the browser process does not read, which is how it slows a tab down.
pub fn send(message: RendererToBrowser) {
    if LINK.get().expect("a child connects first").send(&message, trace::cause()).is_err() {
        os::exit(0);
    }
}

pub fn reply(command: Id, reply: Result<Reply, String>) {
    send(RendererToBrowser::Reply(command, reply));
}

pub fn ask(question: Question) -> Answer {
    let (id, (sender, answer)) = (Id::next(), crossbeam_channel::bounded(1));
    ASKERS.lock().push((id, sender));
    send(RendererToBrowser::Ask(id, question));
    answer.recv().expect("a question stays listed until it is answered")
}

/// The reader thread. It runs no JavaScript and waits for nothing but the next message, so answers
/// and responses get through while `js` is blocked. `other` gets what only the host understands.
pub fn read(receiver: &Receiver<BrowserToRenderer>, mut other: impl FnMut(BrowserToRenderer)) -> ! {
    use BrowserToRenderer as Message;
    while let Ok(message) = receiver.receive() {
        match message {
            Message::Answer(id, answer) => {
                for (_, asker) in ASKERS.lock().extract_if(.., |(asked, _)| *asked == id) {
                    asker.send(answer.clone()).ok();
                }
            }
            Message::ResponseHead(..)
            | Message::ResponseBody(..)
            | Message::RequestFailed(..)
            | Message::Socket(..) => {
                host().network(Job::FromBrowser(message));
            }
            Message::Broadcast(channel, bytes) => broadcast::receive_from_other_tab(&channel, &bytes.0),
            Message::Command(id, Command::WaitIdle) => idle::when_idle(move || {
                seam::check_schedule_was_used();
                reply(id, Ok(Reply::Done));
            }),
            Message::Command(id, Command::ListPending) => reply(id, Ok(Reply::Text(idle::describe_pending()))),
            Message::Crash => os::fault(),
            message => other(message),
        }
    }
    os::exit(0)
}

/// Tells the browser process, when dropped, that a message from another tab has been dealt with.
pub struct RelayReceipt;

impl Drop for RelayReceipt {
    fn drop(&mut self) {
        send(RendererToBrowser::RelayHandled);
    }
}
