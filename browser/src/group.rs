//! <https://html.spec.whatwg.org/multipage/document-sequences.html#browsing-context-group>: a tab, the popups that it
//! can reach, and all their frames. Within a group, the documents of one site share one process.
//!
//! Locks are taken in this order: `committing`, the tree, a tab's joint history, a navigable, a process.

use crate::Document;
use crate::navigable::Navigable;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use tabscope_protocol::frames::{FrameNews, NavigableInfo};
use tabscope_protocol::{NavigableId, ProcessId, TabId};

#[derive(Default)]
pub struct Group {
    pub tree: Mutex<Tree>,
    /// Held from the choice of a process until it has its document, and while processes with none left are ended.
    /// A reader thread never waits for it.
    pub committing: Mutex<()>,
    /// Grows whenever one of its processes is given work.
    pub activity: AtomicU64,
}

/// In the order of creation, so each frame comes after its parent.
#[derive(Default)]
pub struct Tree(pub Vec<Arc<Navigable>>);

/// One document for each process that holds any of them.
pub fn one_for_each_process(mut documents: Vec<Arc<Document>>) -> Vec<Arc<Document>> {
    documents.sort_by_key(|document| document.process.id);
    documents.dedup_by_key(|document| document.process.id);
    documents
}

impl Tree {
    pub fn find(&self, id: NavigableId) -> Option<Arc<Navigable>> {
        self.0.iter().find(|navigable| navigable.id == id).cloned()
    }

    pub fn frames_of(&self, tab: TabId) -> Vec<Arc<Navigable>> {
        self.0.iter().filter(|it| it.parent.as_ref().is_some_and(|parent| parent.tab_id == tab)).cloned().collect()
    }

    pub fn documents(&self) -> Vec<Arc<Document>> {
        self.0.iter().map(|navigable| navigable.document()).collect()
    }

    pub fn describe(&self) -> Vec<NavigableInfo> {
        self.0.iter().map(|navigable| navigable.describe(&navigable.state.lock())).collect()
    }

    /// Tells each process, except one that knows already.
    pub fn announce(&self, news: &FrameNews, except: Option<ProcessId>) {
        let others = one_for_each_process(self.documents()).into_iter().filter(|it| Some(it.process.id) != except);
        others.for_each(|document| document.notify(news.clone()));
    }

    pub fn announce_change(&self, navigable: &Navigable, except: ProcessId) {
        let info = navigable.describe(&navigable.state.lock());
        self.announce(&FrameNews::Changed(Box::new(info)), Some(except));
    }

    /// Takes out all frames below a navigable. Gives its document and theirs, marked as unloaded.
    pub fn empty(&mut self, navigable: &Navigable) -> Vec<Arc<Document>> {
        let mut leaving = vec![navigable.document()];
        self.0.retain(|frame| {
            let is_below = leaving.iter().any(|document| frame.is_frame_of(document));
            leaving.extend(is_below.then(|| frame.mark_closed()));
            !is_below
        });
        leaving.iter().for_each(|document| document.mark_unloaded());
        leaving
    }

    /// As `empty`, and the navigable itself goes too.
    pub fn remove(&mut self, navigable: &Navigable, except: Option<ProcessId>) -> Vec<Arc<Document>> {
        if self.0.len() > 1 {
            self.announce(&FrameNews::Removed(navigable.id), except);
        }
        navigable.mark_closed();
        self.0.retain(|other| other.id != navigable.id);
        self.empty(navigable)
    }
}
