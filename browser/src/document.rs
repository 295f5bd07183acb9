//! A document or a Node script, as the browser process knows it.

use crate::navigable::Navigable;
use crate::principal::Principal;
use crate::process::{Kind, Process, State};
use crate::{Browser, COMMAND_TIMEOUT, Driving, Event, Exit, Result, Tab, collector};
use nix::sys::signal::Signal;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;
use tabscope_network::{Client, watch};
use tabscope_protocol::frames::{FrameEvent, FrameNews, Origin, Sandboxing};
use tabscope_protocol::messages::{BrowserToRenderer, Command, Reply};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::text::{file_name, without_url_passwords};
use tabscope_protocol::{CommandId, DocumentId, NavigableId, TabId};
use tabscope_words::{Phrase, say};
use url::Url;

/// A document that does not paint within this is busy, and its last frame must do.
const PAINT_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Document {
    pub(crate) id: DocumentId,
    pub(crate) process: Arc<Process>,
    pub(crate) browser: Weak<Browser>,
    pub(crate) tab: Weak<Tab>,
    pub(crate) tab_id: TabId,
    pub(crate) navigable: NavigableId,
    /// In a frame: the document that holds the frame's element.
    pub(crate) parent: Option<Arc<Document>>,
    pub(crate) origin: Origin,
    pub(crate) site: String,
    pub(crate) sandboxing: Sandboxing,
    /// Its client then has its creator's URL.
    inherits_origin: bool,
    /// Its origin never changes, but its URL can.
    client: Mutex<Client>,
    /// None for the `about:blank` that a frame or a popup begins with.
    pub(crate) first_url: OnceLock<String>,
    pub(crate) title: Mutex<String>,
    /// These three change within `Process::update`, so whoever waits on the process sees it.
    pub(crate) is_loaded: AtomicBool,
    pub(crate) is_finished: AtomicBool,
    is_unloaded: AtomicBool,
    /// It has lost its locks and its databases, and calls that were still on their way are ignored.
    pub(crate) has_left_services: AtomicBool,
    /// Stands for it in schedules.
    root: OnceLock<Name>,
    children_named: AtomicU32,
    /// The input that its parent has passed on to it: the command's id here, and there.
    passed: Mutex<Vec<(CommandId, CommandId)>>,
}

/// Where a new document stands.
#[derive(Clone)]
pub(crate) struct Placing {
    /// The id that it will have.
    pub document: DocumentId,
    pub navigable: NavigableId,
    pub parent: Option<Arc<Document>>,
    pub sandboxing: Sandboxing,
}

impl Placing {
    pub fn new(navigable: NavigableId, parent: Option<Arc<Document>>, sandboxing: Sandboxing) -> Placing {
        Placing { document: DocumentId::next(), navigable, parent, sandboxing }
    }

    pub fn in_a_new_tab(sandboxing: Sandboxing) -> Placing {
        Placing::new(NavigableId::next(), None, sandboxing)
    }
}

impl Document {
    pub(crate) fn new(
        browser: &Arc<Browser>,
        (tab, tab_id): (Weak<Tab>, TabId),
        process: Arc<Process>,
        Principal { client, origin, site, is_inherited }: Principal,
        Placing { document: id, navigable, parent, sandboxing }: Placing,
    ) -> Arc<Document> {
        Arc::new(Document {
            id,
            process,
            browser: Arc::downgrade(browser),
            tab,
            tab_id,
            navigable,
            parent,
            origin,
            site,
            sandboxing,
            inherits_origin: is_inherited,
            client: Mutex::new(client.at(watch::Place { navigable, document: id })),
            first_url: OnceLock::new(),
            title: Mutex::default(),
            is_loaded: AtomicBool::new(false),
            is_finished: AtomicBool::new(false),
            is_unloaded: AtomicBool::new(false),
            has_left_services: AtomicBool::new(false),
            root: OnceLock::new(),
            children_named: AtomicU32::new(0),
            passed: Mutex::default(),
        })
    }

    /// Such as `https://example.com`. Its process holds documents of no other.
    pub fn site(&self) -> &str {
        &self.site
    }

    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    pub fn is_page(&self) -> bool {
        self.process.kind == Kind::Renderer
    }

    /// Whether `--until` or `--for` was met.
    pub fn has_finished(&self) -> bool {
        self.is_finished.load(Relaxed)
    }

    /// Whether its process has ended.
    pub fn has_ended(&self) -> bool {
        self.process.state().exit.is_some()
    }

    /// False if its process is gone.
    pub fn signal(&self, signal: Signal) -> bool {
        self.process.signal(signal)
    }

    /// How its process ended, and why, if it crashed and there is more to say than that.
    pub fn wait_for_exit(&self) -> (Exit, Option<Phrase>) {
        self.process.wait_for_ever(|state| {
            let exit = state.exit.filter(|_| state.gone)?;
            Some((exit, state.crash.clone().filter(|reason| *reason != exit.words())))
        })
    }

    pub(crate) fn client(&self) -> Client {
        self.client.lock().clone()
    }

    pub(crate) fn send(&self, message: BrowserToRenderer) {
        self.process.send(Some(self.id), message);
    }

    pub(crate) fn tell(&self, event: Event) {
        self.browser.upgrade().into_iter().zip([event]).for_each(|(browser, event)| browser.tell(self.tab_id, event));
    }

    pub(crate) fn command(&self, command: Command) -> CommandId {
        let id = CommandId::next();
        self.process.update(|state| state.expect_reply(id, &command));
        self.send(BrowserToRenderer::Command(id, command));
        id
    }

    /// None if the deadline comes first.
    pub(crate) fn ask(&self, command: Command, deadline: Deadline) -> Option<Result<Reply>> {
        // An input takes several tasks, and none runs once the run has ended.
        let is_input = matches!(
            command,
            Command::Click(_) | Command::Type(..) | Command::Press(_) | Command::Mouse(..) | Command::Wheel(..)
        );
        let (id, cut_off) =
            (self.command(command), || (is_input && self.has_finished()).then(|| say!("run.ended-first")));
        self.process
            .wait(deadline, |state| state.take_reply(id).or_else(|| self.obstacle(state).or_else(cut_off).map(Err)))
    }

    /// Asks for what needs no `js`, such as pixels. With `fresh`, a document that is not busy first draws what has changed.
    pub(crate) fn look(&self, command: Command, fresh: bool) -> Result<Reply> {
        if fresh {
            self.ask(Command::Paint, Deadline::after(PAINT_TIMEOUT));
        }
        let id = self.command(command);
        // A hung process can still answer this; a stopped or dead one cannot.
        let cannot = |state: &mut State| {
            (!state.hung && state.dialog.is_none() || state.gone).then(|| self.obstacle(state)).flatten()
        };
        let answer = |state: &mut State| state.take_reply(id).or_else(|| cannot(state).map(Err));
        let late = || Err(say!("tab.no-picture", tab = self.tab_id));
        self.process.wait(Deadline::after(COMMAND_TIMEOUT), answer).unwrap_or_else(late)
    }

    /// Why it cannot answer now.
    pub(crate) fn obstacle(&self, state: &mut State) -> Option<Phrase> {
        let tab = self.tab_id;
        Some(match (state.exit, &state.crash) {
            (Some(_), Some(reason)) if state.gone => say!("tab.has-crashed", tab, reason),
            (Some(_), None) if state.gone && state.dismissed => say!("tab.has-left", tab),
            (Some(exit), None) if state.gone => say!("tab.has-ended", tab, exit = exit.words()),
            (None, _) if self.is_unloaded() && !state.dismissed => say!("tab.has-left", tab),
            (None, _) if std::mem::take(&mut state.interrupted) => say!("tab.interrupted"),
            (None, _) if state.is_unresponsive() => say!("tab.unresponsive", tab),
            (None, _) if state.dialog.is_some() => say!("tab.at-dialog", tab),
            _ => return None,
        })
    }
}

/// Its place among frames.
impl Document {
    pub(crate) fn find_navigable(&self) -> Option<Arc<Navigable>> {
        self.tab.upgrade()?.group.tree.lock().find(self.navigable)
    }

    pub(crate) fn is_unloaded(&self) -> bool {
        self.is_unloaded.load(Relaxed)
    }

    /// Whether it has neither left its navigable nor is about to.
    pub(crate) fn is_current(&self) -> bool {
        !self.is_unloaded() && !self.process.state().dismissed
    }

    pub(crate) fn mark_unloaded(self: &Arc<Self>) {
        self.process.update(|_| self.is_unloaded.store(true, Relaxed));
        collector::remove_document(self.pid(), self.id);
        self.end_passed_commands(&Ok(Reply::Done));
        self.tell_driver(Driving::Left);
    }

    /// False if it may not have that URL.
    pub(crate) fn rewrite_url(&self, url: &Url) -> bool {
        if self.inherits_origin {
            return matches!(url.scheme(), "about" | "blob");
        }
        let mut client = self.client.lock();
        client.may_rewrite_url_to(url).then(|| client.url = url.clone()).is_some()
    }

    /// For people. One that has its creator's origin goes by its creator's URL.
    pub(crate) fn address(&self) -> String {
        without_url_passwords(self.client.lock().url.as_str()).into_owned()
    }

    pub(crate) fn root(&self) -> Name {
        self.root.get().copied().unwrap_or_default()
    }

    pub(crate) fn set_root(&self, root: Name) {
        self.root.get_or_init(|| root);
    }

    pub(crate) fn name_for_a_child(&self) -> Name {
        self.root().child("navigable", self.children_named.fetch_add(1, Relaxed))
    }

    /// Its process has been given work.
    pub(crate) fn disturb(&self) {
        self.tab.upgrade().iter().for_each(|tab| _ = tab.group.activity.fetch_add(1, Relaxed));
        if let Some(browser) = self.browser.upgrade() {
            browser.steer_for(self, |steering, seat| steering.disturb(seat));
            browser.activity.fetch_add(1, Relaxed);
        }
    }

    pub(crate) fn notify(&self, news: FrameNews) {
        self.send(BrowserToRenderer::Frames(news));
        self.disturb();
    }

    /// A parent in the same process has been told directly.
    pub(crate) fn tell_parent(&self, event: FrameEvent) {
        let parent = self.parent.iter().filter(|parent| parent.process.id != self.process.id && !self.is_unloaded());
        parent.for_each(|parent| parent.notify(FrameNews::Frame(self.navigable, event)));
    }

    /// It has hung or died, so its parent must wait for it no longer.
    pub(crate) fn release_parent(&self) {
        self.tell_parent(FrameEvent::Stopped);
        self.end_passed_commands(&Err(say!("frames.no-answer")));
    }

    pub(crate) fn tell_of_health(&self, is_unresponsive: bool) {
        let mut ancestors = std::iter::successors(self.parent.as_ref(), |it| it.parent.as_ref());
        if ancestors.any(|ancestor| ancestor.process.id == self.process.id) {
            return;
        }
        // A hang ends an explored run, wherever it is.
        let is_trial = self.browser.upgrade().is_some_and(|browser| browser.options.settings.is_trial);
        let frame = file_name(&self.address());
        self.tell(match (self.parent.is_none() || is_trial, is_unresponsive) {
            (true, true) => Event::Unresponsive,
            (true, false) => Event::Responsive,
            (false, true) => Event::Notice(say!("frames.unresponsive", frame)),
            (false, false) => Event::Notice(say!("frames.responsive", frame)),
        });
        if is_unresponsive {
            self.release_parent();
        }
    }

    /// The reply goes to its parent, under the id that the command has there.
    pub(crate) fn take_over_command(&self, command: Command, parents_id: CommandId) {
        let id = CommandId::next();
        self.passed.lock().push((id, parents_id));
        if !self.process.state().can_answer() {
            return self.end_passed_commands(&Err(say!("frames.no-answer")));
        }
        self.process.update(|state| state.expect_reply(id, &command));
        self.send(BrowserToRenderer::Command(id, command));
        self.disturb();
    }

    /// False if its parent did not pass that command on.
    pub(crate) fn end_passed_command(&self, id: CommandId, reply: &Result<Reply>) -> bool {
        let ended = self.passed.lock().extract_if(.., |(own, _)| *own == id).next();
        let Some(((_, parents_id), parent)) = ended.zip(self.parent.as_ref()) else { return false };
        self.process.state().replies.remove(&id);
        parent.notify(FrameNews::CommandEnded(parents_id, reply.clone()));
        true
    }

    fn end_passed_commands(&self, outcome: &Result<Reply>) {
        let passed = std::mem::take(&mut *self.passed.lock());
        for ((_, id), parent) in passed.into_iter().zip(self.parent.iter().cycle()) {
            parent.notify(FrameNews::CommandEnded(id, outcome.clone()));
        }
    }
}
