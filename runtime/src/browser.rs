//! A child process's end of its link to the browser process.

use crate::event_loop::idle;
use crate::host::host;
use crate::messaging::broadcast;
use crate::network::Job;
use crate::scheduler::{self, scheduler};
use crate::{explain, os, realm};
use parking_lot::Mutex;
use std::io::IsTerminal;
use std::os::fd::OwnedFd;
use std::sync::OnceLock;
use tabscope_protocol::link::{self, Receiver, Sender};
use tabscope_protocol::messages::{Answer, BrowserToRenderer, Command, Question, RendererToBrowser, Reply};
use tabscope_protocol::settings::Settings;
use tabscope_protocol::trace::{self, Ring};
use tabscope_protocol::{CommandId, DocumentId, Id, ProcessId, QuestionId, codec, text};
use tabscope_words::{Phrase, say};

static LINK: OnceLock<Sender<RendererToBrowser>> = OnceLock::new();
static SETTINGS: OnceLock<Settings> = OnceLock::new();
static ASKERS: Mutex<Vec<(QuestionId, crossbeam_channel::Sender<Answer>)>> = Mutex::new(Vec::new());

thread_local!(static SURVIVABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// For work whose state the caller can throw away if it panics.
pub fn survive_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    SURVIVABLE.set(true);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    SURVIVABLE.set(false);
    result.ok()
}

/// What a child inherits from the browser process.
pub struct Inheritance {
    pub parent: i32,
    pub id: ProcessId,
    pub socket: OwnedFd,
    pub ring: OwnedFd,
}

/// Ties this process's life to its parent's, and waits for the settings.
pub fn connect(inheritance: Inheritance) -> std::io::Result<Receiver<BrowserToRenderer>> {
    os::die_with(inheritance.parent)?;
    attach(inheritance.id, inheritance.socket, inheritance.ring)
}

/// The same for a process that may outlive its parent.
pub fn attach(id: ProcessId, socket: OwnedFd, ring: OwnedFd) -> std::io::Result<Receiver<BrowserToRenderer>> {
    Id::use_range_of(id);
    trace::install(Ring::open(ring)?);
    // A tab needs all of its threads, so a panic anywhere ends the process.
    std::panic::set_hook(Box::new(|panic| {
        if SURVIVABLE.get() {
            return tracing::warn!("{panic}");
        }
        let thread = std::thread::current();
        let message = text::clip(panic.payload_as_str().unwrap_or_default(), 300);
        let place = panic.location().map(|place| text::file_name(&place.to_string()));
        let reason = say!("process.panic", thread = thread.name(), message, place);
        trace::leave_crash_reason(&codec::encode(&reason));
        tracing::error!("{panic}");
        std::process::abort();
    }));
    let (sender, mut receiver) = link::over(socket.into());
    let Ok((_, BrowserToRenderer::Configure(settings))) = receiver.receive() else { os::exit(0) };
    tracing::debug!(?settings, "connected");
    if settings.explain {
        trace::listen(explain::narrate);
    }
    adopt(settings);
    LINK.get_or_init(|| sender);
    Ok(receiver)
}

/// Only the first call has an effect: a process keeps its settings until it ends.
pub fn adopt(settings: Settings) {
    scheduler::start(&settings);
    if settings.is_trial {
        os::keep_freed_memory();
    }
    SETTINGS.get_or_init(|| settings);
}

pub fn settings() -> &'static Settings {
    SETTINGS.get().expect("a child gets its settings first")
}

/// Ends a child that cannot start.
pub fn give_up(why: Phrase) -> ! {
    if std::io::stderr().is_terminal() {
        eprintln!("tabscope: {why}");
    }
    trace::leave_crash_reason(&codec::encode(&say!("process.could-not-start", why)));
    os::exit(2)
}

/// The document that the running code works for.
pub fn current_document() -> Option<DocumentId> {
    realm::try_realm()?.client.get().map(|client| client.document)
}

pub fn send(message: RendererToBrowser) {
    send_about(current_document(), message);
}

/// Blocks while the browser process does not read, which is how it slows a tab down. All threads
/// share the link, so they then all wait.
pub fn send_about(document: Option<DocumentId>, message: RendererToBrowser) {
    if LINK.get().expect("a child connects first").send(document, &message, trace::cause()).is_err() {
        os::exit(0);
    }
}

pub fn reply(command: CommandId, reply: Result<Reply, Phrase>) {
    send(RendererToBrowser::Reply(command, reply));
}

pub fn ask(question: Question) -> Answer {
    let (id, (sender, answer)) = (QuestionId::next(), crossbeam_channel::bounded(1));
    ASKERS.lock().push((id, sender));
    send(RendererToBrowser::Ask(id, question));
    answer.recv().expect("a question stays listed until it is answered")
}

/// The reader thread. It runs no JavaScript, so answers and responses get through while `js` is
/// blocked. `for_document` gets what only a page or a script understands.
pub fn read(
    mut receiver: Receiver<BrowserToRenderer>,
    mut for_document: impl FnMut(DocumentId, BrowserToRenderer),
) -> ! {
    use BrowserToRenderer as Message;
    while let Ok((document, message)) = receiver.receive() {
        match (message, document) {
            (Message::Answer(id, answer), _) => {
                for (_, asker) in ASKERS.lock().extract_if(.., |(asked, _)| *asked == id) {
                    asker.send(answer.clone()).ok();
                }
            }
            (
                message @ (Message::ResponseHead(..)
                | Message::AwaitsTaking(_)
                | Message::ResponseBody { .. }
                | Message::RequestFailed(..)
                | Message::Socket(..)),
                _,
            ) => host().network(Job::FromBrowser(message)),
            // It must not overtake the responses that were sent before it.
            (turn @ Message::Turn(_), _) if crate::event_loop::has_a_server() => host().network(Job::FromBrowser(turn)),
            (Message::Turn(turn), _) => scheduler().receive(turn),
            (Message::Command(id, Command::WaitIdle), _) => idle::when_idle(move || reply(id, Ok(Reply::Done))),
            // It may have to read a source map, whose response comes through this thread.
            (Message::Command(id, Command::ListPending), _) => {
                _ = std::thread::Builder::new().spawn(move || reply(id, Ok(Reply::Pending(idle::pending()))))
            }
            (Message::Crash, _) => os::fault(),
            (Message::Letter(letter), _) => crate::services::receive(*letter),
            (Message::Served, _) => crate::services::note_served(),
            (Message::Broadcast(channel, bytes), Some(document)) => {
                broadcast::receive_relayed(document, &channel, &bytes.0)
            }
            (message, Some(document)) => for_document(document, message),
            (message, None) => tracing::warn!(?message, "a message for no document"),
        }
    }
    os::exit(0)
}

/// Tells the browser process, when dropped, that a message from another document has been dealt with.
pub struct RelayReceipt;

impl Drop for RelayReceipt {
    fn drop(&mut self) {
        send(RendererToBrowser::RelayHandled);
    }
}
