//! What a front end can ask of a tab. Nothing here waits without a deadline or a way out.

use super::child::{Child, Dialog, GRACE, Kind, State};
use super::{Browser, Exit, Tab};
use crate::os;
use anyhow::{Result, anyhow, bail};
use nix::sys::signal::Signal;
use serde::Serialize;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::Id;
use tabscope_protocol::messages::{Answer, BrowserToRenderer, Command, Reply};

/// How long the shell waits for a tab that is working: for `load`, a promise or a condition.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// A tab that does not paint within this is busy, and its last frame must do.
const PAINT_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Serialize)]
pub struct Listing {
    pub tab: u32,
    pub pid: u32,
    pub kind: &'static str,
    pub url: String,
    pub title: String,
    pub state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    pub memory: u64,
    pub threads: Vec<String>,
    pub sandbox: Vec<&'static str>,
}

impl Tab {
    pub fn listing(&self) -> Listing {
        let tab = self.state.lock();
        let (child, url) = (tab.child.clone(), tab.history[tab.position].address());
        drop(tab);
        if child.state().exit.is_some() {
            child.wait(Some(Instant::now() + GRACE / 10), |state| state.gone.then_some(()));
        }
        let state = child.state();
        let (name, reason) = match (state.exit, &state.crash) {
            (Some(exit @ Exit::Code(_)), None) if child.kind != Kind::Renderer => ("exited", Some(exit.to_string())),
            (Some(exit), crash) if !state.dismissed => {
                ("crashed", Some(crash.clone().unwrap_or_else(|| exit.to_string())))
            }
            _ if state.is_unresponsive() => ("unresponsive", None),
            _ => ("running", None),
        };
        let (sandbox, title, pid) =
            (state.sandbox.unwrap_or_default(), state.title.clone(), state.exit.is_none().then_some(child.pid));
        let dialog = state.dialog.clone().filter(|_| state.exit.is_none());
        drop(state);
        Listing {
            tab: self.id,
            pid: child.pid,
            kind: child.kind.name(),
            url,
            title,
            state: name,
            reason,
            dialog,
            memory: pid.and_then(os::memory_of).unwrap_or(0),
            threads: pid.map(os::threads_of).unwrap_or_default(),
            sandbox: [("landlock", sandbox.landlock), ("seccomp", sandbox.seccomp)]
                .into_iter()
                .filter(|(_, on)| *on)
                .map(|(name, _)| name)
                .collect(),
        }
    }

    /// The tab's process, once the page has arrived where it was going.
    fn settled_child(&self, deadline: Option<Instant>) -> Arc<Child> {
        let mut state = self.state.lock();
        let deadline = deadline.unwrap_or_else(|| Instant::now() + 2 * PATIENCE);
        self.navigation_ended.wait_while_until(&mut state, |state| state.navigating, deadline);
        state.child.clone()
    }

    /// Whether the process was retired for a new document, which now has the tab.
    fn has_moved_on_from(&self, child: &Arc<Child>, deadline: Option<Instant>) -> bool {
        let was_dismissed = child.state().dismissed;
        was_dismissed && !Arc::ptr_eq(&self.settled_child(deadline), child)
    }

    /// Why the tab cannot answer now.
    fn obstacle(&self, state: &mut State) -> Option<anyhow::Error> {
        let id = self.id;
        Some(match (state.exit, &state.crash) {
            (Some(_), Some(reason)) if state.gone => {
                anyhow!("tab {id} has crashed ({reason}); `reload {id}` revives it")
            }
            (Some(_), None) if state.gone && state.dismissed => anyhow!("tab {id} has left the page"),
            (Some(exit), None) if state.gone => anyhow!("tab {id} has ended with {exit}"),
            (None, _) if std::mem::take(&mut state.interrupted) => anyhow!("interrupted"),
            (None, _) if state.is_unresponsive() => anyhow!("tab {id} is unresponsive"),
            (None, _) if state.dialog.is_some() => {
                anyhow!("tab {id} waits at a dialog: `answer {id} [TEXT]` or `dismiss {id}`")
            }
            _ => return None,
        })
    }

    /// True once it has loaded; false if it hangs, asks something or takes too long first.
    pub fn wait_for_load(&self, deadline: Option<Instant>) -> Result<bool> {
        loop {
            let child = self.settled_child(deadline);
            let outcome =
                child.wait(deadline, |state| if state.loaded { Some(Ok(true)) } else { self.obstacle(state).map(Err) });
            match outcome {
                Some(Err(_)) if self.has_moved_on_from(&child, deadline) => {}
                Some(Err(error)) if child.state().gone => return Err(error),
                outcome => return Ok(matches!(outcome, Some(Ok(_)))),
            }
        }
    }

    /// The outcome of a command that the renderer gives itself, unless the run ends first.
    pub fn scripted_reply(&self, child: &Child, id: Id) -> Result<()> {
        let ended = |state: &mut State| state.finished.then_some(Ok(Reply::Done));
        let reply = child.wait(None, |state| {
            take_reply(state, id).or_else(|| ended(state)).or_else(|| self.obstacle(state).map(Err))
        });
        reply.transpose().map(drop)
    }

    fn send(&self, child: &Child, command: Command) -> Id {
        let id = Id::next();
        child.update(|state| state.replies.insert(id, None));
        child.send(BrowserToRenderer::Command(id, command));
        id
    }

    /// None if the deadline comes first.
    fn reply(&self, child: &Child, id: Id, deadline: Option<Instant>) -> Option<Result<Reply>> {
        child.wait(deadline, |state| take_reply(state, id).or_else(|| self.obstacle(state).map(Err)))
    }

    pub fn ask(&self, command: Command, patience: Option<Duration>) -> Result<Reply> {
        let deadline = patience.map(|patience| Instant::now() + patience);
        loop {
            let child = self.settled_child(deadline);
            if let Some(obstacle) = child.update(|state| self.obstacle(state)) {
                return Err(obstacle);
            }
            if child.kind != Kind::Renderer {
                anyhow::ensure!(command == Command::WaitIdle, "tab {} is a Node script, not a page", self.id);
                return self.wait_for_exit(&child, deadline);
            }
            match (self.reply(&child, self.send(&child, command.clone()), deadline), &command) {
                (Some(Err(_)), Command::WaitIdle | Command::WaitUntil(_))
                    if self.has_moved_on_from(&child, deadline) => {}
                (Some(Err(_)), Command::Click(_) | Command::Press(_) | Command::Mouse(..))
                    if child.state().dismissed =>
                {
                    return Ok(Reply::Done);
                }
                (Some(reply), _) => return reply,
                (None, Command::WaitIdle) => {
                    bail!("tab {} is not idle after {} s: {}", self.id, PATIENCE.as_secs(), self.pending())
                }
                (None, Command::WaitUntil(condition)) => {
                    bail!("{condition} is still not true after {} s", PATIENCE.as_secs())
                }
                (None, _) => bail!("tab {} has not answered after {} s", self.id, PATIENCE.as_secs()),
            }
        }
    }

    fn wait_for_exit(&self, child: &Child, deadline: Option<Instant>) -> Result<Reply> {
        let ended = child.wait(deadline, |state| {
            if state.gone && state.crash.is_none() { Some(Ok(Reply::Done)) } else { self.obstacle(state).map(Err) }
        });
        ended.unwrap_or_else(|| bail!("tab {} is still running after {} s", self.id, PATIENCE.as_secs()))
    }

    /// Waits out hangs and dialogs, until the tab is idle or has reached the end of its run.
    /// False if it has crashed instead, or with `give_up_on_hang` has hung.
    pub fn run_to_end(&self, give_up_on_hang: bool) -> bool {
        loop {
            let child = self.settled_child(None);
            let asked = (child.kind == Kind::Renderer).then(|| self.send(&child, Command::WaitIdle));
            let ended_well = child.wait(None, |state| {
                let is_done = asked.is_some_and(|id| take_reply(state, id).is_some()) || state.finished;
                let is_lost = state.gone || (give_up_on_hang && state.is_unresponsive());
                (is_done || is_lost).then_some(is_done || (state.gone && state.crash.is_none()))
            });
            if !self.has_moved_on_from(&child, None) {
                return ended_well == Some(true);
            }
        }
    }

    /// What keeps the tab from being idle, in words.
    pub fn pending(&self) -> String {
        let child = self.child();
        let (id, hung) = (self.send(&child, Command::ListPending), child.state().hung);
        match child.wait(Some(Instant::now() + GRACE / 2), |state| take_reply(state, id)) {
            Some(Ok(Reply::Text(pending))) if hung => format!("one task has not ended ({pending})"),
            Some(Ok(Reply::Text(pending))) => pending,
            _ => "its process does not answer".into(),
        }
    }

    /// A PNG. With `fresh`, a tab that is not busy first draws what has changed.
    pub fn picture(&self, fresh: bool) -> Result<Vec<u8>> {
        let child = self.settled_child(Some(Instant::now() + GRACE));
        anyhow::ensure!(child.kind == Kind::Renderer, "tab {} is a Node script, and has no picture", self.id);
        if fresh {
            self.reply(&child, self.send(&child, Command::Paint), Some(Instant::now() + PAINT_PATIENCE));
        }
        let id = self.send(&child, Command::Picture);
        // A hung tab can still answer this; a stopped or dead one cannot.
        let cannot = |state: &mut State| {
            (!state.hung && state.dialog.is_none() || state.gone).then(|| self.obstacle(state)).flatten()
        };
        match child
            .wait(Some(Instant::now() + PATIENCE), |state| take_reply(state, id).or_else(|| cannot(state).map(Err)))
        {
            Some(Ok(Reply::Png(png))) => Ok(png.0),
            Some(Err(error)) => Err(error),
            _ => bail!("tab {} gave no picture", self.id),
        }
    }

    /// After a signal that ends the process, returns once that has been reported.
    pub fn kill(&self, signal: Signal) {
        use Signal::*;
        let child = self.child();
        let is_fatal =
            !matches!(signal, SIGSTOP | SIGTSTP | SIGTTIN | SIGTTOU | SIGCONT | SIGCHLD | SIGWINCH | SIGURG | SIGPIPE);
        child.signal(signal);
        if is_fatal {
            child.wait_until_gone();
        }
    }

    fn living_child(&self) -> Result<Arc<Child>> {
        let child = self.child();
        let has_ended = child.state().exit.is_some();
        anyhow::ensure!(!has_ended, "tab {} has no process; `reload {0}` revives it", self.id);
        Ok(child)
    }

    pub fn crash(&self) -> Result<()> {
        let child = self.living_child()?;
        child.send(BrowserToRenderer::Crash);
        child.wait_until_gone();
        Ok(())
    }

    pub fn hang(&self, duration: Option<Duration>) -> Result<()> {
        let child = self.living_child()?;
        anyhow::ensure!(child.kind == Kind::Renderer, "tab {} is a Node script, not a page", self.id);
        child.send(BrowserToRenderer::Command(Id::NONE, Command::Hang(duration)));
        Ok(())
    }

    /// None dismisses the dialog.
    pub fn answer_dialog(&self, text: Option<String>) -> Result<()> {
        let child = self.child();
        let dialog =
            child.update(|state| state.dialog.take()).ok_or_else(|| anyhow!("tab {} shows no dialog", self.id))?;
        child.send(BrowserToRenderer::Answer(dialog.id, Answer::Text(text)));
        Ok(())
    }
}

fn take_reply(state: &mut State, id: Id) -> Option<Result<Reply>> {
    state.replies.get(&id)?.as_ref()?;
    state.replies.remove(&id)?.map(|reply| reply.map_err(anyhow::Error::msg))
}

impl Browser {
    /// Sets or clears the mark that ends any wait for a tab. Tells whether it was set.
    pub fn interrupt(&self, interrupted: bool) -> bool {
        self.tabs().iter().for_each(|tab| tab.child().update(|state| state.interrupted = interrupted));
        self.interrupted.swap(interrupted, std::sync::atomic::Ordering::Relaxed)
    }
}
