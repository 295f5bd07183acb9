//! The one sentence for each thing that happens. In a sentence, code stands between backticks. What a
//! statement does starts in lower case, so that it can follow the statement's place.

use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::{Activity, Blocker, FrameCallback, GuiWork, Handover, Source};
use tabscope_words::{Phrase, catalogue, say};

/// What the thread that does something belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Page,
    Worker,
    Node,
}

impl Place {
    pub fn of(thread: &str, is_node: bool) -> Place {
        match thread {
            _ if is_node => Place::Node,
            "js" => Place::Page,
            _ => Place::Worker,
        }
    }
}

/// The sentences lack their values: `name`, `queue`, `thread`, `text` and `timeout`.
pub fn scheduled(source: Source, kind: Kind, is_timer: bool, place: Place) -> &'static str {
    match (source, kind) {
        (_, Kind::WakeUp) => "narration.plan-wake-up",
        _ if is_timer && place == Place::Node => "narration.set-node-timer",
        _ if is_timer => "narration.set-timer",
        (_, Kind::Frame) => "narration.ask-for-frame",
        (_, Kind::WorkerStart) => "narration.start-worker",
        (_, Kind::SharedWorker) => "narration.ask-browser",
        (_, Kind::WorkerScript) => "narration.ask-for-worker-script",
        (Source::Microtask, _) => "narration.queue-microtask",
        (Source::Tick, _) => "narration.queue-tick",
        (Source::Immediate, _) => "narration.queue-immediate",
        (Source::PostedMessage, _) => "narration.post-message",
        (Source::Worker, _) => "narration.post-to-thread",
        (Source::Networking, _) => "narration.await-network",
        (Source::Io, _) => "narration.start-io",
        (Source::Database | Source::Locks, _) => "narration.ask-browser",
        (Source::FileReading, _) => "narration.start-other",
        _ => "narration.queue-task",
    }
}

pub fn started(source: Source, kind: Kind, place: Place) -> &'static str {
    match (source, kind, place) {
        (Source::Tick, ..) => "narration.run-tick",
        (Source::Microtask, ..) => "narration.run-microtask",
        (_, Kind::BeforeExit | Kind::Exit, _) => "narration.run-after-loop",
        (Source::Main, ..) => "narration.run-main",
        (_, Kind::Parse, _) => "narration.run-parser",
        (_, Kind::Frame, _) => "narration.run-frame",
        (.., Place::Node) => "narration.run-callback",
        (.., Place::Page) => "narration.run-task",
        (.., Place::Worker) => "narration.run-worker-task",
    }
}

pub fn handed_over(why: Handover) -> &'static str {
    match why {
        Handover::TimerDue => "narration.timer-due",
        Handover::Response => "narration.response",
        Handover::Input => "narration.input",
        Handover::Message => "narration.message",
        Handover::PoolWork => "narration.pool-work",
        Handover::Enqueue => "narration.enqueue",
    }
}

pub fn began(activity: Activity) -> &'static str {
    match activity {
        Activity::Gui(GuiWork::Parse) => "narration.parse",
        Activity::Gui(GuiWork::Style) => "narration.style",
        Activity::Gui(GuiWork::Layout) => "narration.layout",
        Activity::Gui(GuiWork::Paint) => "narration.paint",
        Activity::Gui(GuiWork::Commit) => "narration.commit-layers",
        Activity::Gui(GuiWork::Scroll) => "narration.scroll-layers",
        Activity::Gui(GuiWork::Composite) => "narration.composite",
        Activity::Blocked(Blocker::ForcedLayout) => "narration.forced-layout",
        Activity::Blocked(Blocker::ForcedStyle) => "narration.forced-style",
        Activity::Blocked(Blocker::Parse) => "narration.wait-for-parser",
        Activity::Blocked(Blocker::LayoutQuery) => "narration.wait-for-query",
        Activity::Blocked(Blocker::Frame) => "narration.wait-for-frame",
        Activity::Blocked(Blocker::Network) => "narration.wait-for-network",
        Activity::Blocked(Blocker::Browser) => "narration.wait-for-browser",
        Activity::Blocked(Blocker::Dialog) => "narration.wait-for-dialog",
        Activity::Phase(_) => "narration.phase",
        Activity::Poll(Some(0), _) => "narration.poll-briefly",
        Activity::Poll(None, _) => "narration.poll-forever",
        Activity::Poll(..) => "narration.poll-until",
    }
}

pub fn frame_callback(what: FrameCallback) -> &'static str {
    match what {
        FrameCallback::Request => "narration.request-frame-callback",
        FrameCallback::Cancel => "narration.cancel-frame-callback",
        FrameCallback::Run => "narration.run-frame-callback",
    }
}

/// The entry `AREA.WORD` for one of the format's fixed words. A word that has none stands for itself.
pub fn name_of(area: &str, word: &str) -> Phrase {
    let key = format!("{area}-{}", word.to_lowercase().replace([' ', '/'], "-"));
    if catalogue().contains_key(&key) { Phrase::new(key) } else { say!("common.verbatim", text = word) }
}

pub fn queue_name(source: Source) -> Phrase {
    name_of("names.queue", source.name())
}
