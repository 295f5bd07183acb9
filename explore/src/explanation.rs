//! A change of order in words.

use crate::run::Run;
use crate::search::Found;
use crate::simplify::overtakers;
use tabscope_protocol::label::Kind;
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

fn ends_a_phase(event: &Event) -> bool {
    matches!(event.label.kind, Kind::EndOfPoll | Kind::EndOfTimers)
}

fn arrives(event: &Event) -> bool {
    matches!(event.label.kind, Kind::Response | Kind::WorkerScript | Kind::Body)
}

/// Its number among the events that read alike, if there are others.
fn ordinal(run: &Run, event: &Event) -> Option<usize> {
    let mut alike = Vec::new();
    for other in events(run).filter(|other| other.label == event.label && other.site == event.site) {
        if !alike.contains(&other.name) {
            alike.push(other.name);
        }
    }
    alike
        .iter()
        .position(|name| *name == event.name)
        .filter(|_| alike.len() > 1 && !ends_a_phase(event))
        .map(|at| at + 1)
}

fn subject(run: &Run, event: &Event) -> Phrase {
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
    ordinal(run, event).map_or(name.clone(), |number| say!("explore.numbered", name, number))
}

fn sentence(run: &Run, delay: &Delay) -> Option<Phrase> {
    let (held, overtaker) = (named(run, delay.event)?, delay.until.and_then(|name| named(run, name)));
    let (late, early) = (subject(run, held), overtaker.map(|event| subject(run, event)));
    let mut change = match (early, arrives(overtaker.unwrap_or(held))) {
        (Some(early), true) => say!("explore.arrived-before", early, late),
        (Some(early), false) => say!("explore.came-before", early, late),
        (None, true) => say!("explore.arrived-last", late),
        (None, false) => say!("explore.came-last", late),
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
    let mut sites: Vec<String> = placed.filter_map(|event| event.site.as_deref().map(file_name)).collect();
    sites.dedup();
    Some(if sites.is_empty() { change } else { say!("explore.at", change, sites) })
}

/// A sentence for each delay, with the source lines of its events.
pub fn changes(found: &Found) -> Vec<Phrase> {
    found.schedule.0.iter().filter_map(|delay| sentence(&found.run, delay)).collect()
}
