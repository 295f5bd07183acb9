//! A document or a Node script, as the browser process knows it.

use crate::process::{Kind, Process, State};
use crate::{Browser, Event, Exit, Result, Tab};
use nix::sys::signal::Signal;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use tabscope_network::Client;
use tabscope_protocol::messages::{BrowserToRenderer, Command, Reply};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::{CommandId, DocumentId, TabId};
use tabscope_words::{Phrase, say};

pub struct Document {
    pub(crate) id: DocumentId,
    pub(crate) process: Arc<Process>,
    pub(crate) browser: Weak<Browser>,
    pub(crate) tab: Weak<Tab>,
    pub(crate) tab_id: TabId,
    /// Its origin never changes, but its URL can.
    pub(crate) client: Mutex<Client>,
    pub(crate) title: Mutex<String>,
    /// These two change within `Process::update`, so whoever waits on the process sees it.
    pub(crate) is_loaded: AtomicBool,
    pub(crate) is_finished: AtomicBool,
}

impl Document {
    pub(crate) fn new(
        browser: &Arc<Browser>,
        tab: Weak<Tab>,
        tab_id: TabId,
        process: Arc<Process>,
        client: Client,
    ) -> Arc<Document> {
        let (id, browser, client) = (DocumentId::next(), Arc::downgrade(browser), Mutex::new(client));
        let (title, is_loaded, is_finished) = Default::default();
        Arc::new(Document { id, process, browser, tab, tab_id, client, title, is_loaded, is_finished })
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
        self.process.update(|state| state.replies.insert(id, None));
        self.send(BrowserToRenderer::Command(id, command));
        id
    }

    /// None if the deadline comes first.
    pub(crate) fn ask(&self, command: Command, deadline: Deadline) -> Option<Result<Reply>> {
        let id = self.command(command);
        self.process.wait(deadline, |state| state.take_reply(id).or_else(|| self.obstacle(state).map(Err)))
    }

    /// Why it cannot answer now.
    pub(crate) fn obstacle(&self, state: &mut State) -> Option<Phrase> {
        let tab = self.tab_id;
        Some(match (state.exit, &state.crash) {
            (Some(_), Some(reason)) if state.gone => say!("tab.has-crashed", tab, reason),
            (Some(_), None) if state.gone && state.dismissed => say!("tab.has-left", tab),
            (Some(exit), None) if state.gone => say!("tab.has-ended", tab, exit = exit.words()),
            (None, _) if std::mem::take(&mut state.interrupted) => say!("tab.interrupted"),
            (None, _) if state.is_unresponsive() => say!("tab.unresponsive", tab),
            (None, _) if state.dialog.is_some() => say!("tab.at-dialog", tab),
            _ => return None,
        })
    }
}
