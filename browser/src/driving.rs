//! What a front end needs to let a test driver work in documents. None of it happens unless `is_driven` is set.

use crate::navigation::Move;
use crate::process::Dialog;
use crate::{Browser, Document, Event, Result, Tab, Target};
use std::sync::Arc;
use tabscope_protocol::driver::{DriverCall, DriverNews, Method};
use tabscope_protocol::messages::{Answer, BrowserToRenderer, ScriptKind};
use tabscope_protocol::{DocumentId, NavigableId, QuestionId, TabId};
use tabscope_words::say;

#[derive(Clone)]
pub enum Driving {
    /// It has a realm, and runs nothing until `set_up` is called with this id.
    Started(QuestionId),
    Said(DriverNews),
    /// It has given itself this URL.
    Moved(String),
    /// Its navigation has led to a file to save.
    Download {
        url: String,
        file_name: String,
    },
    /// The `X-Frame-Options` of that URL keep it out of one of this document's frames.
    RefusedFrame {
        url: String,
        option: &'static str,
    },
    /// A navigation has ended with no new document.
    Stayed,
    /// It is no longer its navigable's document.
    Left,
}

/// A document's place among frames and popups.
#[derive(Clone)]
pub struct Place {
    pub frame: NavigableId,
    pub parent: Option<NavigableId>,
    pub opener: Option<NavigableId>,
    /// The main frame of the tab that opened it, with `noopener` too.
    pub opened_from: Option<NavigableId>,
    pub name: String,
    pub url: String,
    /// It is the `about:blank` that a frame or a popup begins with.
    pub is_initial: bool,
    /// Its tab is only there for a shared worker.
    pub hosts_a_worker: bool,
}

impl Document {
    pub fn id(&self) -> DocumentId {
        self.id
    }

    pub fn frame(&self) -> NavigableId {
        self.navigable
    }

    pub fn tab(&self) -> Option<Arc<Tab>> {
        self.tab.upgrade()
    }

    pub fn origin(&self) -> &str {
        &self.origin.text
    }

    pub fn title(&self) -> String {
        self.title.lock().clone()
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.process.state().dialog.clone()
    }

    /// None once its navigable has gone.
    pub fn place(&self) -> Option<Place> {
        let navigable = self.find_navigable()?;
        let state = navigable.state.lock();
        Some(Place {
            frame: navigable.id,
            parent: self.parent.as_ref().map(|parent| parent.navigable),
            opener: state.opener,
            opened_from: state.opened_from,
            name: state.name.clone(),
            url: self.first_url.get().cloned().unwrap_or_else(|| "about:blank".into()),
            hosts_a_worker: matches!(&state.history[0], Target::Page(page) if page.script == Some(ScriptKind::SharedWorker)),
            is_initial: self.first_url.get().is_none() || state.shows_initial_document,
        })
    }

    /// Answered by `Driving::Said`, unless the document leaves or dies first.
    pub fn call(&self, call: DriverCall) {
        self.send(BrowserToRenderer::Driver(Box::new(call)));
        self.disturb();
    }

    /// The document carries out these calls before its parser starts.
    pub fn set_up(&self, question: QuestionId, calls: Vec<Method>) {
        self.send(BrowserToRenderer::Answer(question, Answer::Calls(calls)));
    }

    pub(crate) fn tell_driver(self: &Arc<Self>, what: Driving) {
        if self.browser.upgrade().is_some_and(|browser| browser.options.settings.is_driven) {
            self.tell(Event::Driving(self.clone(), what));
        }
    }
}

impl Tab {
    pub fn main_frame(&self) -> NavigableId {
        self.navigable.id
    }

    /// Whether the user has sent the tab somewhere, and it has yet to arrive.
    pub fn is_navigating_for_user(&self) -> bool {
        self.navigable.state.lock().is_for_the_user
    }

    pub fn stop_navigation(&self, frame: NavigableId) {
        let navigable = self.group.tree.lock().find(frame);
        navigable.iter().for_each(|navigable| navigable.state.lock().stop_navigation());
    }
}

impl Browser {
    /// Navigates a tab or one of its frames for the user. An earlier navigation ends at once. The rest is the function
    /// that this returns, which waits for the new document and gives it.
    pub fn begin_navigation(
        self: &Arc<Self>,
        tab: TabId,
        frame: NavigableId,
        to: Move,
    ) -> Result<impl FnOnce() -> Result<Arc<Document>> + Send + use<>> {
        let (browser, tab) = (self.clone(), self.tab(tab)?);
        let navigable = tab.group.tree.lock().find(frame).ok_or_else(|| say!("network.aborted"))?;
        let stop = navigable.state.lock().begin_navigation(true);
        Ok(move || browser.navigate_for_user(&tab, &navigable, to, &stop).map(|()| navigable.document()))
    }

    /// Moves by that many entries of `Tab::history`, and does not wait.
    pub fn traverse_for_user(self: &Arc<Self>, tab: &Arc<Tab>, delta: i32) {
        tab.stop_navigation(tab.main_frame());
        self.traverse_joint_history(tab, delta);
    }
}
