//! A page's or a worker's loop on real time, where an event is there once its task is in its queue.

use super::priorities::{Priority, is_never_outranked, priority};
use crate::MILLISECOND;
use tabscope_protocol::Id;
use tabscope_protocol::trace::Source;

/// A frame that is this late goes before tasks that were ready earlier.
pub(super) const FRAME_LATENESS: u64 = 8 * MILLISECOND;

/// The task at the head of one queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    pub source: Source,
    /// When it could first have run.
    pub ready: u64,
    pub id: Id,
}

impl Head {
    pub fn is_late_frame(&self, now: u64) -> bool {
        self.source == Source::Rendering && now > self.ready + FRAME_LATENESS
    }
}

/// `deadline` is the earliest one whose task has yet to run. Even `setTimeout(f, 0)` travels through two
/// other threads, and nothing that became ready after it may overtake it on the way.
pub fn enabled(
    heads: impl Iterator<Item = Head> + Clone,
    deadline: Option<(u64, Id)>,
    now: u64,
) -> impl Iterator<Item = Head> {
    let highest = heads.clone().map(|head| priority(head.source)).max();
    heads.filter(move |head| match priority(head.source) {
        _ if head.is_late_frame(now) => true,
        own if Some(own) < highest && !is_never_outranked(head.source) => false,
        Priority::Normal => deadline.is_none_or(|deadline| (head.ready, head.id) <= deadline),
        own => own > Priority::Normal || deadline.is_none_or(|(time, _)| now < time),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(heads: &[(Source, u64)], deadline: Option<u64>, now: u64, expected: &[Source]) {
        let heads = heads.iter().map(|&(source, ms)| Head { source, ready: ms * MILLISECOND, id: Id(1) });
        let enabled = enabled(heads, deadline.map(|ms| (ms * MILLISECOND, Id(2))), now * MILLISECOND);
        assert_eq!(enabled.map(|head| head.source).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_timer_on_its_way_is_not_overtaken() {
        check(&[(Source::Parser, 1), (Source::Networking, 3)], Some(2), 4, &[Source::Parser]);
    }

    #[test]
    fn a_higher_priority_holds_back_all_but_input() {
        let heads = [(Source::Timer, 1), (Source::UserInteraction, 2), (Source::UserBlocking, 3)];
        check(&heads, None, 4, &[Source::UserInteraction, Source::UserBlocking]);
        check(&[(Source::UserBlocking, 3)], Some(2), 4, &[Source::UserBlocking]);
        check(&[(Source::Idle, 1), (Source::Background, 2)], None, 4, &[Source::Background]);
        check(&[(Source::Background, 1)], Some(2), 4, &[]);
    }

    #[test]
    fn a_late_frame_waits_for_nothing() {
        check(&[(Source::Rendering, 3)], Some(2), 4, &[]);
        check(&[(Source::Rendering, 3)], Some(2), 12, &[Source::Rendering]);
    }

    #[test]
    fn an_idle_task_waits_for_all_that_is_due() {
        check(&[(Source::Idle, 1), (Source::Parser, 2)], None, 3, &[Source::Parser]);
        check(&[(Source::Idle, 1)], Some(2), 3, &[]);
        check(&[(Source::Idle, 1)], Some(9), 3, &[Source::Idle]);
    }
}
