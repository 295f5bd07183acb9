//! Which queues go before which, as in Chromium. Only `scheduler.postTask` and `scheduler.yield` use other
//! priorities than the normal one. <https://wicg.github.io/scheduling-apis/#sec-task-priorities>

use tabscope_protocol::trace::Source;

/// No task runs while one of a higher priority is in its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Idle,
    Background,
    BackgroundYield,
    Normal,
    UserVisibleYield,
    UserBlocking,
    UserBlockingYield,
}

/// The queues whose priority is neither the normal one nor the lowest.
pub const PRIORITISED: [Source; 5] = [
    Source::Background,
    Source::BackgroundYield,
    Source::UserVisibleYield,
    Source::UserBlocking,
    Source::UserBlockingYield,
];

pub fn priority(source: Source) -> Priority {
    match source {
        Source::Idle => Priority::Idle,
        Source::Background => Priority::Background,
        Source::BackgroundYield => Priority::BackgroundYield,
        Source::UserVisibleYield => Priority::UserVisibleYield,
        Source::UserBlocking => Priority::UserBlocking,
        Source::UserBlockingYield => Priority::UserBlockingYield,
        _ => Priority::Normal,
    }
}

/// A page's priorities cannot keep input and the browser's own commands waiting.
pub fn is_never_outranked(source: Source) -> bool {
    matches!(source, Source::UserInteraction | Source::Command)
}
