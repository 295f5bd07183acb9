//! What `ps` shows of a tab.

use crate::navigable::Navigable;
use crate::process::{Dialog, EXIT_TIMEOUT};
use crate::{Exit, Tab, os};
use serde::{Serialize, Serializer};
use std::sync::atomic::Ordering::Relaxed;
use tabscope_protocol::os::Deadline;
use tabscope_protocol::{NavigableId, TabId};
use tabscope_words::Phrase;

#[derive(Clone, Copy, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Condition {
    Running,
    Unresponsive,
    Crashed,
    Exited,
}

#[derive(Serialize)]
pub struct Listing {
    pub tab: TabId,
    pub pid: u32,
    pub kind: &'static str,
    pub url: String,
    pub title: String,
    pub state: Condition,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "in_english")]
    pub reason: Option<Phrase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    pub hidden: bool,
    pub memory: u64,
    pub threads: Vec<String>,
    pub sandbox: Vec<&'static str>,
    pub frames: Vec<FrameListing>,
    /// The tab whose script opened it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opener: Option<TabId>,
}

#[derive(Serialize)]
pub struct FrameListing {
    pub id: NavigableId,
    /// None for a frame of the tab's own document.
    pub parent: Option<NavigableId>,
    pub url: String,
    pub site: String,
    pub pid: u32,
    pub state: Condition,
}

impl FrameListing {
    fn of(frame: &Navigable) -> FrameListing {
        let (document, url) = (frame.document(), frame.state.lock().address());
        let parent = frame.parent.as_ref().filter(|parent| parent.parent.is_some()).map(|parent| parent.navigable);
        let state = match &*document.process.state() {
            state if state.exit.is_some() && !state.dismissed => Condition::Crashed,
            state if state.is_unresponsive() => Condition::Unresponsive,
            _ => Condition::Running,
        };
        FrameListing { id: frame.id, parent, url, site: document.site.clone(), pid: document.pid(), state }
    }
}

fn in_english<S: Serializer>(phrase: &Option<Phrase>, serializer: S) -> Result<S::Ok, S::Error> {
    phrase.as_ref().map(Phrase::to_string).serialize(serializer)
}

impl Tab {
    pub fn listing(&self) -> Listing {
        let navigable = self.navigable.state.lock();
        let (document, url) = (navigable.document.clone(), navigable.history[navigable.position].address());
        let opener = navigable.opener;
        drop(navigable);
        let opener = opener.and_then(|id| self.group.tree.lock().find(id)).map(|opener| opener.document().tab_id);
        let dialog = self.documents().iter().find_map(|document| {
            let state = document.process.state();
            state.dialog.clone().filter(|_| state.exit.is_none())
        });
        let process = &document.process;
        process.wait(Deadline::after(EXIT_TIMEOUT / 10), |state| (state.exit.is_none() || state.gone).then_some(()));
        let state = process.state();
        let (condition, reason) = match (state.exit, &state.crash) {
            (Some(exit @ Exit::Code(_)), None) if !document.is_page() => (Condition::Exited, Some(exit.words())),
            (Some(exit), crash) if !state.dismissed => (Condition::Crashed, crash.clone().or(Some(exit.words()))),
            _ if state.is_unresponsive() => (Condition::Unresponsive, None),
            _ => (Condition::Running, None),
        };
        let (sandbox, living) = (state.sandbox.unwrap_or_default(), state.exit.is_none().then_some(process.pid));
        drop(state);
        Listing {
            tab: self.id,
            pid: process.pid,
            kind: process.kind.name(),
            url,
            title: document.title.lock().clone(),
            state: condition,
            reason,
            dialog,
            hidden: self.is_hidden.load(Relaxed),
            memory: living.and_then(os::memory_of).unwrap_or(0),
            threads: living.map(os::threads_of).unwrap_or_default(),
            frames: self.frames().iter().map(|frame| FrameListing::of(frame)).collect(),
            opener,
            sandbox: sandbox.layers(),
        }
    }
}
