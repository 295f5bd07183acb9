//! A change of order in words.

use crate::run::{Choice, Run};
use crate::search::Found;
use crate::simplify::overtakers;
use tabscope_protocol::TabId;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::schedule::{Delay, Event, Name};
use tabscope_protocol::text::file_name;
use tabscope_words::{Phrase, say};

/// All that could have run, as often as it could.
fn events(run: &Run) -> impl Iterator<Item = &Event> {
    run.choices.iter().flat_map(|choice| &choice.step.options).map(|event| &**event)
}

fn named(run: &Run, name: Name) -> Option<&Event> {
    events(run).find(|event| event.name == name)
}

fn chosen_in_place_of<'a>(run: &'a Run, event: &Event) -> Option<&'a Event> {
    run.choices.iter().find(|choice| choice.step.options[0].name == event.name).map(Choice::event)
}

fn ends_a_phase(event: &Event) -> bool {
    matches!(event.label.kind, Kind::EndOfPoll | Kind::EndOfTimers)
}

fn arrives(event: &Event) -> bool {
    matches!(event.label.kind, Kind::Response | Kind::WorkerScript | Kind::Body | Kind::Request)
}

/// Each event with its tab, as often as it could have run.
fn with_tabs(run: &Run) -> impl Iterator<Item = (&Event, TabId)> {
    run.choices
        .iter()
        .flat_map(|Choice { step, .. }| step.options.iter().zip(&step.tabs))
        .map(|(event, tab)| (&**event, *tab))
}

/// Its number among the events of its tab that read alike, if there are others. A click is several events, and
/// counts once.
fn ordinal(run: &Run, event: &Event, tab: TabId) -> Option<usize> {
    let identity = |event: &Event| match event.command.filter(|_| is_of_the_mouse(event)) {
        Some(command) => Err(command),
        None => Ok(event.name),
    };
    let reads_alike =
        |other: &Event| other.label == event.label && (other.site == event.site || is_of_the_mouse(event));
    let mut alike = Vec::new();
    for (other, _) in with_tabs(run).filter(|(other, own)| *own == tab && reads_alike(other)) {
        if !alike.contains(&identity(other)) {
            alike.push(identity(other));
        }
    }
    let place = alike.iter().position(|other| *other == identity(event));
    place.filter(|_| alike.len() > 1 && !ends_a_phase(event)).map(|place| place + 1)
}

fn is_of_the_mouse(event: &Event) -> bool {
    matches!(event.label.kind, Kind::Click | Kind::ClickAt | Kind::MouseDown | Kind::MouseDownAt)
}

fn is_input(event: &Event) -> bool {
    is_of_the_mouse(event)
        || matches!(
            event.label.kind,
            Kind::Type | Kind::Press | Kind::KeyDown | Kind::KeyUp | Kind::TextInput | Kind::Eval
        )
}

fn is_inside_a_library(event: &Event) -> bool {
    event.is_librarys() && !is_input(event)
}

/// Of two ways to an outcome, the one with less of this is told: the shorter, and then the more the user's own.
pub fn obscurity(Found { schedule, run, .. }: &Found) -> (usize, usize) {
    let names = schedule.0.iter().flat_map(|delay| delay.until.into_iter().chain([delay.event]));
    (schedule.0.len(), names.filter(|name| named(run, *name).is_some_and(is_inside_a_library)).count())
}

/// A library's event means nothing to the user, but the input that led to it does.
fn subject_in_a_library(run: &Run, event: &Event) -> Phrase {
    let (name, input) =
        (event.label.words(), events(run).find(|it| event.command.is_some() && it.command == event.command));
    match input.filter(|input| is_input(input)) {
        Some(input) => say!("explore.library-after", name, input = subject(run, input)),
        None => say!("explore.library", name),
    }
}

fn subject(run: &Run, event: &Event) -> Phrase {
    if is_inside_a_library(event) && !arrives(event) {
        return subject_in_a_library(run, event);
    }
    let name = event.label.words();
    let name = match event.label.kind {
        _ if arrives(event) => say!("explore.the", name),
        Kind::EndOfPoll
        | Kind::EndOfTimers
        | Kind::PoolWork
        | Kind::SynchronousCall
        | Kind::NextFrame
        | Kind::IdlePeriod => {
            say!("explore.bare", name)
        }
        _ => say!("explore.quoted", name),
    };
    let tab = with_tabs(run).find(|(other, _)| other.name == event.name).map_or(TabId(1), |(_, tab)| tab);
    let name = ordinal(run, event, tab).map_or(name.clone(), |number| say!("explore.numbered", name, number));
    match tab {
        TabId::SERVER => say!("explore.in-server", name),
        _ if with_tabs(run).all(|(_, other)| other == tab || other == TabId::SERVER) => name,
        _ => say!("explore.in-tab", name, tab),
    }
}

fn sentence(run: &Run, delay: &Delay) -> Option<Phrase> {
    let (held, overtaker) = (named(run, delay.event)?, delay.until.and_then(|name| named(run, name)));
    let (late, early) = (subject(run, held), overtaker.map(|event| subject(run, event)));
    // These are the alternatives of one choice, so none comes before another.
    let instead = match (held.label.kind, overtaker) {
        (Kind::LongWait, _) => return None,
        (Kind::ShortWait | Kind::WholeBody | Kind::CookiesWithTask | Kind::PromptRequest, _) => {
            Some(&chosen_in_place_of(run, held)?.label)
        }
        _ => None,
    };
    let mut change = match (instead, early, arrives(overtaker.unwrap_or(held))) {
        (Some(Label { kind: Kind::LongWait, detail: ms, .. }), ..) => say!("explore.long-wait", ms),
        (Some(Label { kind: Kind::LateRequest, detail: request, .. }), ..) => say!("explore.late-request", request),
        (Some(Label { kind: Kind::EarlyCookies, detail: request, .. }), ..) => say!("explore.early-cookies", request),
        (Some(Label { detail: file, .. }), ..) => {
            say!("explore.cut-body", file)
        }
        (_, Some(early), true) => say!("explore.arrived-before", early, late),
        (_, Some(early), false) => say!("explore.came-before", early, late),
        (_, None, true) => say!("explore.arrived-last", late),
        (_, None, false) => say!("explore.came-last", late),
    };
    // The end of a phase matters for what it lets go first.
    let winner = overtaker.filter(|event| ends_a_phase(event)).and_then(|end| {
        let after_the_end = overtakers(run, held.name).into_iter().skip_while(|name| *name != end.name);
        after_the_end.filter_map(|name| named(run, name)).find(|event| !ends_a_phase(event))
    });
    if let Some(winner) = winner.map(|winner| subject(run, winner)) {
        change = say!("explore.and-so-did", change, winner);
    }
    // The end of a phase has the site of the last callback.
    let placed = [overtaker, Some(held), winner].into_iter().flatten().filter(|event| !ends_a_phase(event));
    let mut sites: Vec<String> = placed
        .filter_map(|event| {
            event.users_site.as_deref().or(event.site.as_deref().filter(|_| event.command.is_none())).map(file_name)
        })
        .collect();
    sites.dedup();
    Some(if sites.is_empty() { change } else { say!("explore.at", change, sites) })
}

/// A sentence for each delay, with the source lines of its events.
pub fn changes(found: &Found) -> Vec<Phrase> {
    found.schedule.0.iter().filter_map(|delay| sentence(&found.run, delay)).collect()
}
