//! The one history that a tab shares with its frames, so that "back" undoes the latest navigation in any of them.
//!
//! It holds the steps since the tab's own document came. Each navigable keeps its documents, and each document its own
//! entries. Steps are forgotten with the frame or the document that they belong to.

use crate::navigable::HISTORY_ENTRIES;
use crate::{Browser, Move, Tab};
use std::sync::Arc;
use tabscope_protocol::frames::FrameNews;
use tabscope_protocol::{DocumentId, NavigableId};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Step {
    pub navigable: NavigableId,
    /// The document that stayed, for `pushState` or a fragment.
    pub within: Option<DocumentId>,
}

#[derive(Default)]
pub(crate) struct JointHistory {
    behind: Vec<Step>,
    /// The nearest is last.
    ahead: Vec<Step>,
}

impl JointHistory {
    /// Gives the steps that were crossed, which may be fewer.
    fn cross(&mut self, delta: i32) -> Vec<Step> {
        let JointHistory { behind, ahead } = self;
        let (from, to) = if delta < 0 { (behind, ahead) } else { (ahead, behind) };
        let crossed = from.split_off(from.len().saturating_sub(delta.unsigned_abs() as usize));
        to.extend(crossed.iter().rev());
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
        self.with_joint_history(|history| history.cross(delta));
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
            if delta.unsigned_abs() as usize > steps { Err(steps as i32) } else { Ok(history.cross(delta)) }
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
