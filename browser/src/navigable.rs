//! <https://html.spec.whatwg.org/multipage/document-sequences.html#navigable>: a session history, and
//! the document that is current.

use crate::navigation::Move;
use crate::{Document, Page, Target, collector};
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tabscope_network::CancellationToken;
use tabscope_protocol::NavigableId;
use tabscope_protocol::frames::{NavigableInfo, Sandboxing};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Name;
use tabscope_trace::HostedDocument;
use url::{Origin, Url};

/// As in Chromium.
pub const HISTORY_ENTRIES: usize = 50;
/// That of an `<iframe>` with no style, until its parent has laid it out.
const DEFAULT_SIZE: (u32, u32) = (300, 150);

pub struct Navigable {
    pub id: NavigableId,
    /// For a frame: the document that holds its element.
    pub parent: Option<Arc<Document>>,
    /// A script has opened it.
    pub is_popup: bool,
    /// The names of its documents in schedules descend from this.
    pub root: Name,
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
    /// Where a new tab goes once its blank page has loaded.
    pub deferred: Option<Move>,
    /// Ends the latest navigation.
    pub stop: CancellationToken,
    /// Whether the user began that one.
    pub is_for_the_user: bool,
    pub closed: bool,
    pub name: String,
    pub opener: Option<NavigableId>,
    /// For a popup: the navigable of the tab that opened it, with `noopener` too. Scripts are not told.
    pub opened_from: Option<NavigableId>,
    /// What its next document may not do, besides what its parent may not.
    pub sandboxing: Sandboxing,
    pub size: (u32, u32),
    /// The first `about:blank` leaves no entry in the history.
    pub shows_initial_document: bool,
    pub documents_named: u32,
}

impl State {
    /// Ends the navigation that is under way, and gives the means to end the next.
    pub fn begin_navigation(&mut self, is_for_the_user: bool) -> CancellationToken {
        self.stop_navigation();
        (self.stop, self.is_for_the_user) = (CancellationToken::new(), is_for_the_user);
        self.stop.clone()
    }

    pub fn stop_navigation(&mut self) {
        self.stop.cancel();
        (self.queued, self.is_for_the_user) = (None, false);
    }

    /// A newer navigation may have taken its place.
    pub fn end_navigation(&mut self, own: &CancellationToken) {
        self.is_for_the_user &= own.is_cancelled();
        own.cancel();
    }

    pub fn origins(&self) -> Vec<Origin> {
        self.history
            .iter()
            .filter_map(|entry| if let Target::Page(page) = entry { Some(page.url.origin()) } else { None })
            .collect()
    }

    pub fn position_after(&self, delta: i32) -> Option<usize> {
        self.position.checked_add_signed(delta as isize).filter(|position| *position < self.history.len())
    }

    pub fn address(&self) -> String {
        self.history[self.position].address()
    }

    /// Tells recordings which process has its document.
    pub fn trace_document(&self) {
        let document = &self.document;
        let hosted = HostedDocument {
            tab: document.tab_id,
            navigable: document.navigable,
            parent: document.parent.as_ref().map(|parent| parent.navigable),
            opener: self.opener,
            url: self.address(),
            site: document.is_page().then(|| document.site.clone()),
        };
        collector::add_document(document.pid(), document.id, hosted);
    }

    /// The document is leaving, so each entry that it made becomes one that loads its URL. Gives the place that
    /// `destination` then has.
    pub fn keep_entries(&mut self, [behind, ahead]: [Vec<String>; 2], destination: usize, is_new: bool) -> usize {
        let here = self.position;
        let Target::Page(page) = self.history[here].clone() else { return destination };
        let entry = |address: &String| {
            Target::Page(Page { url: address.parse().unwrap_or_else(|_| page.url.clone()), ..page.clone() })
        };
        self.history.splice(here + 1..here + 1, ahead.iter().map(entry));
        self.history.splice(here..here, behind.iter().map(entry));
        let destination = match destination {
            _ if destination < here => destination,
            _ if destination == here || is_new => destination + behind.len(),
            _ => destination + behind.len() + ahead.len(),
        };
        let oldest = self.history.len().saturating_sub(HISTORY_ENTRIES).min(destination);
        self.history.drain(..oldest);
        self.history.truncate(HISTORY_ENTRIES);
        destination - oldest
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
    pub fn new(document: Arc<Document>, target: Target, root: Name, name: String, sandboxing: Sandboxing) -> Navigable {
        let (id, parent) = (document.navigable, document.parent.clone());
        let state = State {
            document,
            history: vec![target],
            position: 0,
            navigating: false,
            queued: None,
            deferred: None,
            stop: CancellationToken::new(),
            is_for_the_user: false,
            closed: false,
            name,
            opener: None,
            opened_from: None,
            sandboxing,
            size: DEFAULT_SIZE,
            shows_initial_document: false,
            documents_named: 0,
        };
        Navigable { id, parent, is_popup: false, root, state: Mutex::new(state), navigation_ended: Condvar::new() }
    }

    /// Makes it a popup, which may have no opener.
    pub fn opened_by(mut self, opener: Option<NavigableId>) -> Navigable {
        (self.is_popup, self.state.get_mut().opener) = (true, opener);
        self
    }

    pub fn document(&self) -> Arc<Document> {
        self.state.lock().document.clone()
    }

    pub fn is_frame_of(&self, document: &Document) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.id == document.id)
    }

    pub fn describe(&self, state: &State) -> NavigableInfo {
        NavigableInfo {
            id: self.id,
            parent: self.parent.as_ref().map(|parent| parent.navigable),
            opener: state.opener,
            name: state.name.clone(),
            size: state.size,
            is_popup: self.is_popup,
            is_hidden: state.document.tab.upgrade().is_some_and(|tab| tab.is_hidden.load(Relaxed)),
            document: state.document.id,
            origin: state.document.origin.clone(),
            sandboxing: state.document.sandboxing,
        }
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
        state.stop.cancel();
        state.document.clone()
    }

    /// For `pushState` and `replaceState`, whose entries the document keeps itself.
    pub fn rewrite_url(&self, document: &Document, url: &Url, pushed: bool) {
        let state = &mut *self.state.lock();
        if let (Target::Page(page), true) = (&mut state.history[state.position], state.document.id == document.id) {
            page.url = url.clone();
            if pushed {
                state.history.truncate(state.position + 1);
            }
        }
    }
}
