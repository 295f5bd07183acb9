//! A change of order in words.

use super::runner::Run;
use super::search::Found;
use super::simplify::overtakers;
use crate::net::may_change_server;
use tabscope_protocol::messages::Language;
use tabscope_protocol::schedule::{Delay, Event, Name};
use tabscope_protocol::text::file_name;

/// All that could have run, as often as it could.
fn events(run: &Run) -> impl Iterator<Item = &Event> {
    run.choices.iter().flat_map(|choice| &choice.step.options).map(|event| &**event)
}

fn named(run: &Run, name: Name) -> Option<&Event> {
    events(run).find(|event| event.name == name)
}

fn ends_a_phase(event: &Event) -> bool {
    event.label.starts_with("the end of the ")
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

fn subject(run: &Run, event: &Event, language: Language) -> String {
    let label = &event.label;
    let words = match (label.strip_prefix("response to "), label.strip_prefix("body of "), language) {
        (Some(what), _, Language::Chinese) => format!("{what} 的响应"),
        (_, Some(what), Language::Chinese) => format!("{what} 的响应体"),
        (None, None, Language::Chinese) => format!("“{label}”"),
        (None, None, _) if label.starts_with("the ") => label.clone(),
        (None, None, _) => format!("\"{label}\""),
        _ => format!("the {label}"),
    };
    let number =
        ordinal(run, event).map(|number| language.pick(format!(" no. {number}"), format!("（第 {number} 个）")));
    words + &number.unwrap_or_default()
}

/// What no script asked for has the start of the page as its site, and the end of a phase that of the last callback.
fn place(event: &Event) -> Option<String> {
    let site = file_name(event.site.as_deref().filter(|_| !ends_a_phase(event))?);
    (!site.ends_with(":1:1") || site.ends_with("js:1:1")).then_some(site)
}

fn sentence(run: &Run, delay: &Delay, language: Language) -> Option<String> {
    let (late, early) = (named(run, delay.event)?, delay.until.and_then(|name| named(run, name)));
    let arrives = ["response to ", "body of "].iter().any(|start| early.unwrap_or(late).label.starts_with(start));
    let (verb, late_words) = (if arrives { "arrived" } else { "came" }, subject(run, late, language));
    let mut words = match (early.map(|early| subject(run, early, language)), language) {
        (Some(early), Language::English) => format!("{early} {verb} before {late_words}"),
        (None, Language::English) => format!("{late_words} {verb} after everything else"),
        (Some(early), Language::Chinese) if late_words.starts_with('“') => format!("{early}先于{late_words}"),
        (Some(early), Language::Chinese) => format!("{early}先于 {late_words}"),
        (None, Language::Chinese) => format!("{late_words}最后才到"),
    };
    // The end of a phase matters for what it lets go first.
    let winner = early.filter(|early| ends_a_phase(early)).and_then(|end| {
        let after_the_end = overtakers(run, late.name).into_iter().skip_while(|name| *name != end.name);
        after_the_end.filter_map(|name| named(run, name)).find(|event| !ends_a_phase(event))
    });
    if let Some(winner) = winner.map(|winner| subject(run, winner, language)) {
        words += &language.pick(format!(", and so did {winner}"), format!("，{winner}也随之先执行"));
    }
    let mut sites: Vec<String> = [early, Some(late), winner].into_iter().flatten().filter_map(place).collect();
    sites.dedup();
    Some(if sites.is_empty() { words } else { format!("{words} ({})", sites.join(", ")) })
}

/// A sentence for each delay, with the source lines of its events.
pub fn changes(found: &Found, language: Language) -> Vec<String> {
    found.schedule.0.iter().filter_map(|delay| sentence(&found.run, delay, language)).collect()
}

/// A label leaves GET out.
fn method_and_file(request: &str) -> (&str, &str) {
    let is_method = |word: &str| word.bytes().all(|letter| letter.is_ascii_uppercase());
    request.split_once(' ').filter(|(word, _)| is_method(word)).unwrap_or(("GET", request))
}

/// The first request that may change the server while another is under way, and that other.
pub fn overlapping_requests(run: &Run) -> Option<[String; 2]> {
    run.choices.iter().find_map(|choice| {
        let requests = choice.step.options.iter().filter_map(|event| event.label.strip_prefix("response to "));
        let mut requests: Vec<_> = requests.map(method_and_file).collect();
        let changing = requests.remove(requests.iter().position(|(method, _)| may_change_server(method))?);
        Some([changing, *requests.first()?].map(|(method, file)| format!("{method} {file}")))
    })
}
