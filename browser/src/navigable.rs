//! <https://html.spec.whatwg.org/multipage/document-sequences.html#navigable>: a session history, and
//! the document that is current.

use crate::navigation::Move;
use crate::{Document, Target};
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;
use tabscope_protocol::os::Deadline;
use url::{Origin, Url};

/// As in Chromium.
const HISTORY_ENTRIES: usize = 50;

pub struct Navigable {
    pub state: Mutex<State>,
    pub navigation_ended: Condvar,
}

pub struct State {
    pub document: Arc<Document>,
    pub history: Vec<Target>,
    pub position: usize,
    /// Whether a thread is following where the page wants to go.
    pub navigating: bool,
    /// What the page has asked for meanwhile. Only the latest counts.
    pub queued: Option<Move>,
    pub closed: bool,
}

impl State {
    pub fn origins(&self) -> Vec<Origin> {
        self.history
            .iter()
            .filter_map(|entry| if let Target::Page(page) = entry { Some(page.url.origin()) } else { None })
            .collect()
    }

    /// Makes that entry current. A new one takes the place of all that lay ahead.
    pub fn enter(&mut self, position: usize, is_new: bool, target: Target) {
        self.position = position.min(self.history.len() - usize::from(!is_new));
        if !is_new {
            return self.history[self.position] = target;
        }
        self.history.truncate(self.position);
        self.history.push(target);
        if self.history.len() > HISTORY_ENTRIES {
            self.history.remove(0);
            self.position -= 1;
        }
    }
}

impl Navigable {
    pub fn new(document: Arc<Document>, target: Target) -> Navigable {
        let state =
            State { document, history: vec![target], position: 0, navigating: false, queued: None, closed: false };
        Navigable { state: Mutex::new(state), navigation_ended: Condvar::new() }
    }

    /// Its document, once the page has arrived where it was going.
    pub fn settled_document(&self, deadline: Deadline) -> Arc<Document> {
        let mut state = self.state.lock();
        deadline.wait(|left| {
            (!self.navigation_ended.wait_while_for(&mut state, |state| state.navigating, left).timed_out())
                .then_some(())
        });
        state.document.clone()
    }

    pub fn mark_closed(&self) -> Arc<Document> {
        let mut state = self.state.lock();
        state.closed = true;
        state.document.clone()
    }

    /// For `pushState` and `replaceState`, whose entries the document keeps itself.
    pub fn rewrite_url(&self, document: &Document, url: Url, pushed: bool) {
        let state = &mut *self.state.lock();
        if let (Target::Page(page), true) = (&mut state.history[state.position], state.document.id == document.id) {
            page.url = url;
            if pushed {
                state.history.truncate(state.position + 1);
            }
        }
    }
}
