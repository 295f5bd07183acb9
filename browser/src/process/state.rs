//! All that changes about a child, and that someone may wait for.

use super::Process;
use crate::{Document, Result};
use nix::sys::signal::Signal;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};
use tabscope_protocol::messages::{Command, DialogKind, Reply, Sandbox};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::{CommandId, Id, QuestionId, RequestId};
use tabscope_words::{Phrase, say};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub fn words(self) -> Phrase {
        match self {
            Exit::Code(code) => say!("process.exit-code", code),
            Exit::Signal(number) => {
                Signal::try_from(number).map_or_else(|_| say!("process.signal", number), Phrase::verbatim)
            }
        }
    }
}

/// An `alert`, `confirm` or `prompt` that waits for its answer.
#[derive(Clone, serde::Serialize)]
pub struct Dialog {
    pub id: QuestionId,
    pub kind: DialogKind,
    pub message: String,
    pub default: String,
}

#[derive(Default)]
pub struct State {
    /// All that it has held, since it may still speak of those that have been unloaded.
    pub documents: Vec<Arc<Document>>,
    pub sandbox: Option<Sandbox>,
    /// As the child itself reports.
    pub hung: bool,
    /// While it is stopped: when that will count as a hang.
    pub(super) stopped: Option<Deadline>,
    /// Stopped for longer than the hang timeout.
    pub(super) stalled: bool,
    pub dialog: Option<Dialog>,
    /// The commands that it has been sent, with the replies that no one has taken yet.
    pub replies: FxHashMap<CommandId, Option<Result<Reply>>>,
    /// The user's input that it has yet to finish, and may pass on to a frame.
    pub inputs: FxHashMap<CommandId, Command>,
    /// The ports whose other end is in another process, and their ids there.
    pub ports: FxHashMap<Id, (Weak<Process>, Id)>,
    pub ports_sent: usize,
    /// In a trial: where each of its WebSockets leads.
    pub socket_addresses: FxHashMap<RequestId, String>,
    /// Its end is wanted, so it is no crash.
    pub dismissed: bool,
    /// Why the browser process killed it.
    pub(super) kill_reason: Option<Phrase>,
    pub exit: Option<Exit>,
    pub crash: Option<Phrase>,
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
        !self.hung && self.stopped.is_none() && self.dialog.is_none() && self.exit.is_none()
    }

    /// Whether it has neither ended nor been found unresponsive.
    pub fn can_answer(&self) -> bool {
        self.exit.is_none() && !self.is_unresponsive()
    }

    pub fn expect_reply(&mut self, id: CommandId, command: &Command) {
        use Command::*;
        self.replies.insert(id, None);
        if matches!(command, Click(_) | Type(..) | Press(_) | Mouse(..) | Wheel(..)) {
            self.inputs.insert(id, command.clone());
        }
    }

    pub fn take_reply(&mut self, id: CommandId) -> Option<Result<Reply>> {
        self.replies.get(&id)?.as_ref()?;
        self.replies.remove(&id)?
    }
}
