//! What a front end needs to let a test driver work in documents. None of it happens unless `is_driven` is set.

use crate::navigation::Move;
use crate::process::Dialog;
use crate::{Browser, Document, Event, Result, Tab};
use std::sync::Arc;
use tabscope_protocol::driver::{DriverCall, DriverNews, Method};
use tabscope_protocol::messages::{Answer, BrowserToRenderer};
use tabscope_protocol::{DocumentId, NavigableId, QuestionId, TabId};
use tabscope_words::say;

#[derive(Clone)]
pub enum Driving {
    /// It has a realm, and runs nothing until `set_up` is called with this id.
    Started(QuestionId),
    Said(DriverNews),
    /// It is no longer its navigable's document.
    Left,
}

/// A document's place among frames and popups.
#[derive(Clone)]
pub struct Place {
    pub frame: NavigableId,
    pub parent: Option<NavigableId>,
    pub opener: Option<NavigableId>,
    pub name: String,
    pub url: String,
    /// It is the `about:blank` that a frame or a popup begins with.
    pub is_initial: bool,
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
            name: state.name.clone(),
            url: self.first_url.get().cloned().unwrap_or_else(|| "about:blank".into()),
            is_initial: self.first_url.get().is_none(),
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
}

impl Browser {
    /// Navigates a tab or one of its frames for the user. Gives the document that it then has.
    pub fn navigate_frame(self: &Arc<Self>, tab: TabId, frame: NavigableId, to: Move) -> Result<Arc<Document>> {
        let tab = self.tab(tab)?;
        let navigable = tab.group.tree.lock().find(frame).ok_or_else(|| say!("tab.has-left", tab = tab.id))?;
        self.navigate_for_user(&tab, &navigable, to)?;
        Ok(navigable.document())
    }
}
