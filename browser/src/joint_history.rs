//! The one history that a tab shares with its frames, so that "back" undoes the latest navigation in any of them.
//!
//! It holds the steps since the tab's own document came. Each navigable keeps its documents, and each document its own
//! entries. A frame's steps are forgotten with it or its document. Those of the tab's document become entries of the tab.

use crate::navigable::HISTORY_ENTRIES;
use crate::{Browser, Move, Tab};
use std::ops::RangeInclusive;
use std::sync::Arc;
use tabscope_protocol::frames::FrameNews;
use tabscope_protocol::{DocumentId, NavigableId};

#[derive(Clone)]
pub(crate) struct Step {
    pub navigable: NavigableId,
    /// The document that stayed, for `pushState` or a fragment.
    pub within: Option<DocumentId>,
    /// The tab's address on the far side of the step.
    pub address: String,
}

/// A tab's history as one list.
pub struct History {
    pub addresses: Vec<String>,
    pub current: usize,
    /// The entries in which the tab keeps its present document.
    pub of_this_document: RangeInclusive<usize>,
}

#[derive(Default)]
pub(crate) struct JointHistory {
    behind: Vec<Step>,
    /// The nearest is last.
    ahead: Vec<Step>,
}

impl JointHistory {
    /// Gives the steps that were crossed, which may be fewer.
    fn cross(&mut self, delta: i32, mut address: String) -> Vec<Step> {
        let JointHistory { behind, ahead } = self;
        let (from, to) = if delta < 0 { (behind, ahead) } else { (ahead, behind) };
        let mut crossed = from.split_off(from.len().saturating_sub(delta.unsigned_abs() as usize));
        for step in crossed.iter_mut().rev() {
            std::mem::swap(&mut step.address, &mut address);
            to.push(step.clone());
        }
        crossed
    }
}

impl Tab {
    fn with_joint_history<T>(&self, work: impl FnOnce(&mut JointHistory) -> T) -> T {
        let tree = self.group.tree.lock();
        let is_alive = |step: &Step| {
            tree.find(step.navigable).is_some_and(|it| step.within.is_none_or(|id| id == it.document().id))
        };
        let mut history = self.joint_history.lock();
        history.behind.retain(is_alive);
        history.ahead.retain(is_alive);
        work(&mut history)
    }

    pub(crate) fn push_step(&self, step: Step) {
        self.with_joint_history(|history| {
            history.ahead.clear();
            history.behind.push(step);
            if history.behind.len() >= HISTORY_ENTRIES {
                history.behind.remove(0);
            }
        });
        let state = &mut *self.navigable.state.lock();
        state.history.truncate(state.position + 1);
    }

    pub(crate) fn note_traversal(&self, delta: i32) {
        self.with_joint_history(|history| history.cross(delta, self.navigable.state.lock().address()));
    }

    /// The addresses of the entries that its document has made, before and after the current one.
    pub(crate) fn own_entries(&self) -> [Vec<String>; 2] {
        let address = |step: &Step| (step.navigable == self.navigable.id).then(|| step.address.clone());
        self.with_joint_history(|JointHistory { behind, ahead }| {
            [behind.iter().filter_map(address).collect(), ahead.iter().rev().filter_map(address).collect()]
        })
    }

    pub fn history(&self) -> History {
        self.with_joint_history(|JointHistory { behind, ahead }| {
            let state = self.navigable.state.lock();
            let (first, current) = (state.position, state.position + behind.len());
            let mut addresses: Vec<String> = state.history.iter().map(|entry| entry.address()).collect();
            addresses.splice(first..first, behind.iter().map(|step| step.address.clone()));
            addresses.splice(current + 1..current + 1, ahead.iter().rev().map(|step| step.address.clone()));
            History { addresses, current, of_this_document: first..=current + ahead.len() }
        })
    }

    pub(crate) fn history_length(&self) -> usize {
        let steps = self.with_joint_history(|history| history.behind.len() + history.ahead.len());
        (self.navigable.state.lock().history.len() + steps).min(HISTORY_ENTRIES)
    }

    /// Whether a frame has any step in that direction.
    pub(crate) fn has_steps_in_frames(&self, delta: i32) -> bool {
        self.with_joint_history(|history| {
            let steps = if delta < 0 { &history.behind } else { &history.ahead };
            delta != 0 && steps.iter().any(|step| step.navigable != self.navigable.id)
        })
    }
}

impl Browser {
    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#traverse-the-history-by-a-delta>
    pub(crate) fn traverse_joint_history(self: &Arc<Self>, tab: &Arc<Tab>, delta: i32) {
        let crossed = tab.with_joint_history(|history| {
            let steps = if delta < 0 { history.behind.len() } else { history.ahead.len() };
            let address = tab.navigable.state.lock().address();
            if delta.unsigned_abs() as usize > steps { Err(steps as i32) } else { Ok(history.cross(delta, address)) }
        });
        let crossed = match crossed {
            Ok(crossed) => crossed,
            Err(steps) => {
                let documents = delta - steps * delta.signum();
                if tab.navigable.state.lock().position_after(documents).is_some() {
                    self.navigate_soon(tab, &tab.navigable, Move::Traverse(documents));
                }
                return;
            }
        };
        let navigables = tab.group.tree.lock().0.clone();
        for navigable in navigables {
            let count = |is_within: bool| {
                let own = crossed.iter().filter(|it| it.navigable == navigable.id && it.within.is_some() == is_within);
                own.count() as i32 * delta.signum()
            };
            match (count(false), count(true)) {
                (0, 0) => {}
                (0, entries) => navigable.document().notify(FrameNews::Traverse(entries)),
                (documents, _) => self.navigate_soon(tab, &navigable, Move::Traverse(documents)),
            }
        }
    }
}
