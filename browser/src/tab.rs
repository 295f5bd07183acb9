//! What a front end can ask of a tab. Nothing here waits without a deadline or a way out.

use crate::group::Group;
use crate::joint_history::JointHistory;
use crate::navigable::Navigable;
use crate::process::{EXIT_TIMEOUT, State};
use crate::storage::Storage;
use crate::{Document, Result};
use nix::sys::signal::Signal;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tabscope_protocol::messages::{Answer, BrowserToRenderer, Command, Pending, Reply, RunPlan};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::text::file_name;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{CommandId, Private, TabId};
use tabscope_words::{Phrase, say};

/// How long the shell waits for a tab that is working: for `load`, a promise or a condition.
pub const COMMAND_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Tab {
    pub id: TabId,
    pub(crate) navigable: Arc<Navigable>,
    pub(crate) group: Arc<Group>,
    pub(crate) joint_history: Mutex<JointHistory>,
    /// A script has asked for that.
    pub(crate) is_closing: AtomicBool,
    /// It is in the background.
    pub(crate) is_hidden: AtomicBool,
    pub(crate) session_storage: Storage,
    plan: RunPlan,
    later_documents: AtomicU32,
}

impl Tab {
    /// `navigable` gets what a document needs to name the tab.
    pub(crate) fn new(
        id: TabId,
        group: Arc<Group>,
        plan: &RunPlan,
        navigable: impl FnOnce((Weak<Tab>, TabId)) -> Navigable,
    ) -> Arc<Tab> {
        Arc::new_cyclic(|tab| Tab {
            id,
            navigable: Arc::new(navigable((tab.clone(), id))),
            group,
            joint_history: Mutex::default(),
            is_closing: AtomicBool::new(false),
            is_hidden: AtomicBool::new(false),
            session_storage: Storage::default(),
            plan: plan.clone(),
            later_documents: AtomicU32::new(0),
        })
    }

    /// The new document goes on with the commands that the old one did not finish, and keeps the replies that it gave.
    pub(crate) fn plan_for_next_document(&self, old: &Document, new: &Document) -> RunPlan {
        let number = new.browser.upgrade().map_or(self.id.0, |browser| browser.number_in_schedules(self.id));
        let root = Name::default().child("tab", number).child("document", self.later_documents.fetch_add(1, Relaxed));
        let mut plan = RunPlan { root, ..self.plan.clone() };
        plan.commands.retain(|(id, _)| match old.process.update(|state| state.replies.remove(id)) {
            Some(reply @ Some(_)) => {
                new.process.state().replies.insert(*id, reply);
                false
            }
            unanswered => unanswered.is_some(),
        });
        plan
    }

    /// The reply to a command of its `RunPlan`. None if the run ends first.
    pub fn planned_reply(&self, id: CommandId) -> Option<Result<Reply>> {
        loop {
            let document = self.document();
            let outcome = document.process.wait_for_ever(|state| match state.take_reply(id) {
                Some(reply) => Some(Ok(Some(reply))),
                None if document.has_finished() && document.is_page() => Some(Ok(None)),
                None => document.obstacle(state).map(Err),
            });
            match outcome {
                Err(_) if self.has_moved_on_from(&document, Deadline::NEVER) => {}
                outcome => return outcome.unwrap_or_else(|obstacle| Some(Err(obstacle))),
            }
        }
    }

    pub fn document(&self) -> Arc<Document> {
        self.navigable.document()
    }

    /// Its own, and then those of its frames.
    pub fn documents(&self) -> Vec<Arc<Document>> {
        std::iter::once(self.document()).chain(self.frames().iter().map(|frame| frame.document())).collect()
    }

    pub(crate) fn frames(&self) -> Vec<Arc<Navigable>> {
        self.group.tree.lock().frames_of(self.id)
    }

    pub fn is_popup(&self) -> bool {
        self.navigable.is_popup
    }

    /// Whether the document was unloaded for a new one, which now has the tab.
    fn has_moved_on_from(&self, document: &Document, deadline: Deadline) -> bool {
        !document.is_current() && self.navigable.settled_document(deadline).id != document.id
    }

    /// True once it has loaded or its run has ended; false if it hangs, asks something or takes too long first.
    pub fn wait_for_load(&self, deadline: Deadline) -> Result<bool> {
        loop {
            let document = self.navigable.settled_document(deadline);
            let loaded = |state: &mut State| {
                if document.is_loaded.load(Relaxed) || document.has_finished() {
                    Some(Ok(()))
                } else {
                    document.obstacle(state).map(Err)
                }
            };
            match document.process.wait(deadline, loaded) {
                Some(Err(_)) if self.has_moved_on_from(&document, deadline) => {}
                Some(Err(error)) if document.process.state().gone => return Err(error),
                outcome => return Ok(outcome == Some(Ok(()))),
            }
        }
    }

    pub fn ask(&self, command: Command, timeout: Option<Duration>) -> Result<Reply> {
        let (tab, deadline) = (self.id, timeout.map_or(Deadline::NEVER, Deadline::after));
        let seconds = timeout.unwrap_or_default().as_secs();
        loop {
            let document = self.navigable.settled_document(deadline);
            let is_hung = document.process.state().hung;
            // Its compositor still scrolls.
            if is_hung && matches!(command, Command::Wheel(..)) && document.is_page() && self.frames().is_empty() {
                return document.look(command, false);
            }
            if let Some(obstacle) = document.process.update(|state| document.obstacle(state)) {
                return Err(obstacle);
            }
            if !document.is_page() && command == Command::WaitIdle {
                let ended = |state: &mut State| {
                    if state.gone && state.crash.is_none() {
                        Some(Ok(Reply::Done))
                    } else {
                        document.obstacle(state).map(Err)
                    }
                };
                let late = || Err(say!("tab.still-running", tab, seconds));
                return document.process.wait(deadline, ended).unwrap_or_else(late);
            }
            self.require_page(&document)?;
            let activity = self.group.activity.load(Relaxed);
            return match (document.ask(command.clone(), deadline), &command) {
                (Some(Ok(done)), Command::WaitIdle) if self.group.tree.lock().0.len() > 1 => {
                    if !self.wait_for_frames(deadline, true) {
                        return Err(say!("frames.not-idle", tab));
                    } else if self.group.activity.load(Relaxed) != activity {
                        continue;
                    }
                    Ok(done)
                }
                (Some(Err(_)), Command::WaitIdle | Command::WaitUntil(_))
                    if self.has_moved_on_from(&document, deadline) =>
                {
                    continue;
                }
                (Some(Err(_)), Command::Click(_) | Command::Press(_) | Command::Mouse(..))
                    if !document.is_current() =>
                {
                    Ok(Reply::Done)
                }
                (Some(reply), _) => reply,
                (None, Command::WaitIdle) => Err(say!("tab.not-idle", tab, seconds, pending = self.pending())),
                (None, Command::WaitUntil(condition)) => Err(say!("tab.not-true", condition, seconds)),
                (None, _) => Err(say!("tab.no-answer", tab, seconds)),
            };
        }
    }

    fn require_page(&self, document: &Document) -> Result<()> {
        document.is_page().then_some(()).ok_or_else(|| say!("tab.not-a-page", tab = self.id))
    }

    /// Waits out hangs and dialogs, until the tab is idle or has reached the end of its run.
    /// False if it has crashed instead, or with `give_up_on_hang` has hung.
    pub(crate) fn run_to_end(&self, give_up_on_hang: bool) -> bool {
        loop {
            let document = self.navigable.settled_document(Deadline::NEVER);
            let asked = document.is_page().then(|| document.command(Command::WaitIdle));
            let ended_well = document.process.wait_for_ever(|state| {
                // A document that has left a process which lives on will never reply.
                let is_over = document.has_finished() || (document.is_unloaded() && !state.dismissed);
                let is_done = asked.is_some_and(|id| state.take_reply(id).is_some() || is_over);
                let is_lost = state.gone || (give_up_on_hang && state.is_unresponsive());
                (is_done || is_lost).then_some(is_done || (state.gone && state.crash.is_none()))
            });
            if !self.has_moved_on_from(&document, Deadline::NEVER) {
                return ended_well
                    && (document.has_finished() || self.wait_for_frames(Deadline::NEVER, give_up_on_hang));
            }
        }
    }

    /// Until each frame has its document, and each of their other processes is idle, has died or has ended its run.
    fn wait_for_frames(&self, deadline: Deadline, give_up_on_hang: bool) -> bool {
        let own = self.document();
        self.frames().iter().all(|frame| {
            let document = frame.settled_document(deadline);
            if document.process.id == own.process.id || own.has_finished() {
                return true;
            }
            let id = document.command(Command::WaitIdle);
            let outcome = document.process.wait(deadline, |state| {
                let is_over = state.gone || document.has_finished() || document.is_unloaded();
                let is_done = state.take_reply(id).is_some() || is_over;
                (is_done || (give_up_on_hang && state.is_unresponsive())).then_some(is_done)
            });
            outcome == Some(true)
        })
    }

    /// What keeps the tab from being idle. None if nothing does, or its process has ended.
    pub fn pending(&self) -> Option<Phrase> {
        let document = self.living_document().ok()?;
        let (id, hung) = (document.command(Command::ListPending), document.process.state().hung);
        match document.process.wait(Deadline::after(EXIT_TIMEOUT), |state| state.take_reply(id)) {
            Some(Ok(Reply::Pending(pending))) if hung => Some(say!("pending.hung", pending = describe(&pending))),
            Some(Ok(Reply::Pending(pending))) => describe(&pending),
            _ => Some(say!("pending.no-answer")),
        }
    }

    /// A PNG. With `fresh`, a tab that is not busy first draws what has changed.
    pub fn picture(&self, fresh: bool) -> Result<Vec<u8>> {
        let document = self.navigable.settled_document(Deadline::after(EXIT_TIMEOUT));
        self.require_page(&document)?;
        if !self.frames().is_empty() {
            return self.picture_with_frames(&document, fresh);
        }
        match document.look(Command::Picture, fresh)? {
            Reply::Png(png) => Ok(png.0),
            _ => Err(say!("tab.no-picture", tab = self.id)),
        }
    }

    /// After a signal that ends the process, returns once that has been reported.
    pub fn kill(&self, signal: Signal) {
        let process = &self.document().process;
        process.signal(signal);
        if crate::process::is_deadly(signal) {
            process.wait_until_gone();
        }
    }

    fn living_document(&self) -> Result<Arc<Document>> {
        let living = Some(self.document()).filter(|document| document.process.state().exit.is_none());
        living.ok_or_else(|| say!("tab.no-process", tab = self.id))
    }

    pub fn crash(&self) -> Result<()> {
        let document = self.living_document()?;
        document.process.send(None, BrowserToRenderer::Crash);
        document.process.wait_until_gone();
        Ok(())
    }

    pub fn hang(&self, duration: Option<Duration>) -> Result<()> {
        let document = self.living_document()?;
        self.require_page(&document)?;
        document.send(BrowserToRenderer::Command(CommandId::default(), Command::Hang(duration)));
        Ok(())
    }

    /// None dismisses the dialog.
    pub fn answer_dialog(&self, text: Option<String>) -> Result<()> {
        let asker = self.documents().into_iter().find(|document| document.process.state().dialog.is_some());
        let (document, mut dialog) = (asker.unwrap_or_else(|| self.document()), None);
        document.process.change_health(|state| dialog = state.dialog.take());
        let dialog = dialog.ok_or_else(|| say!("tab.no-dialog", tab = self.id))?;
        document.send(BrowserToRenderer::Answer(dialog.id, Answer::Text(text.map(Private))));
        Ok(())
    }
}

fn describe(Pending { counts, examples }: &Pending) -> Option<Phrase> {
    let counted = |&(source, count): &(Source, usize)| match source {
        Source::Timer => say!("pending.timers", count),
        Source::Networking => say!("pending.requests", count),
        Source::Rendering => say!("pending.frames", count),
        Source::PostedMessage | Source::Worker => say!("pending.messages", count),
        Source::WebSocket => say!("pending.connections", count),
        Source::Navigation => say!("pending.loads", count),
        Source::Main => say!("pending.script"),
        _ => say!("pending.tasks", count, queue = source.name()),
    };
    let placed = |Event { label, site, .. }: &Event| match site {
        Some(site) => say!("pending.at", name = label.words(), site = file_name(site)),
        None => label.words(),
    };
    let (counts, examples): (Vec<_>, Vec<_>) =
        (counts.iter().map(counted).collect(), examples.iter().take(10).map(placed).collect());
    match (counts.len(), examples.len()) {
        (0, _) => None,
        (_, 0) => Some(say!("common.verbatim", text = counts)),
        _ => Some(say!("pending.such-as", counts, examples)),
    }
}
