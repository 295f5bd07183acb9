//! What the inspector's page is told about each event, so that it works out no cause and no sentence itself.

use super::chain::{Origin, cause_of, follow, on_the_way_to};
use super::event::{Event, Kind, Written};
use super::index::Trace;
use crate::ProcessKind;
use crate::narration::{self, Place};
use serde::Serialize;
use tabscope_protocol::label;
use tabscope_protocol::messages::Level;
use tabscope_protocol::trace::{Activity, PollReason};

/// Events are named by their positions in the trace.
#[derive(Serialize)]
pub struct Note {
    /// A key of the catalogue.
    #[serde(skip_serializing_if = "Option::is_none")]
    sentence: Option<&'static str>,
    /// The event that the sentence names, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<usize>,
    /// What lies between the cause and the event.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    through: Vec<usize>,
    /// It names a cause that the trace does not have.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lost: bool,
    /// For a task of a trace that has only names: its `args.kind` and `args.detail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<(&'static str, String)>,
}

/// One for each event.
pub fn for_all(trace: &Trace) -> Vec<Note> {
    let note = |event: &Event| {
        let cause = cause_of(trace, event).filter(|cause| cause.start <= event.start);
        let is_about_a_task = matches!(event.kind, Kind::Handover | Kind::Cancel);
        let task = || trace.find(event.id, Kind::Schedule).or_else(|| trace.find(event.id, Kind::Task));
        Note {
            sentence: sentence(trace, event),
            about: is_about_a_task.then(task).flatten().map(|task| trace.position(task)),
            cause: cause.map(|cause| trace.position(cause)),
            through: on_the_way_to(trace, event, cause).into_iter().map(|link| trace.position(link)).collect(),
            lost: cause.is_none() && (event.cause != 0 || event.via != 0),
            label: (event.is_job() && event.label_kind.is_none())
                .then(|| event.label())
                .map(|it| (it.kind.name(), it.detail)),
        }
    };
    trace.events.iter().map(note).collect()
}

/// For a trace that is still growing: all that led to the event with that JSON, from the event backwards,
/// and whether that reaches the first cause.
pub fn chain_of<'a>(trace: &'a Trace<'a>, json: &str, most: usize) -> Option<(Vec<&'a str>, bool)> {
    let wanted = serde_json::from_str::<Written>(json).ok()?.into_event(json);
    let is_wanted = |it: &&Event| {
        (it.kind, it.thread, it.id) == (wanted.kind, wanted.thread, wanted.id) && (it.start - wanted.start).abs() < 1e-4
    };
    let chain = follow(trace, trace.events.iter().find(is_wanted)?);
    let with_links = chain.steps.iter().take(most).enumerate().flat_map(|(index, step)| {
        std::iter::once(*step).chain(on_the_way_to(trace, step, chain.steps.get(index + 1).copied()))
    });
    Some((
        with_links.map(|event| event.json).collect(),
        chain.origin == Origin::FirstCause && chain.steps.len() <= most,
    ))
}

fn sentence(trace: &Trace, event: &Event) -> Option<&'static str> {
    let place =
        || Place::of(&trace.thread_name(event.thread), trace.kind_of(event.thread.pid) == Some(ProcessKind::Node));
    let kind = || event.label_kind.unwrap_or_else(|| label::Label::from_spelling(&event.name).kind);
    Some(match event.kind {
        Kind::Schedule => narration::scheduled(event.source?, kind(), event.delay.is_some(), place()),
        Kind::Task | Kind::Microtask => narration::started(event.source?, kind(), place()),
        Kind::Handover => narration::handed_over(event.word()?),
        Kind::Gui => narration::began(Activity::Gui(event.word()?)),
        Kind::Blocked => narration::began(Activity::Blocked(event.word()?)),
        Kind::Phase => narration::began(match (event.args()["timeout"].as_i64(), event.text.parse::<PollReason>()) {
            (Some(timeout), Ok(reason)) => Activity::Poll(timeout.try_into().ok(), reason),
            _ => Activity::Phase(event.word()?),
        }),
        Kind::FrameCallback => narration::frame_callback(event.word()?),
        Kind::Console if event.word() == Some(Level::Uncaught) => "narration.fail",
        Kind::Console => "narration.print",
        Kind::Cancel => "narration.cancel",
        Kind::Message => "narration.send",
        Kind::Receipt => "narration.receive",
        Kind::Picture => "narration.picture",
        Kind::Crash => "narration.crash",
        Kind::Process | Kind::Stage | Kind::Step | Kind::Metadata | Kind::Other => return None,
    })
}
