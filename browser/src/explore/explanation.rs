//! The smallest change of order that still gives an outcome, and that change in words.

use super::runner::{Run, Runner};
use super::search::{Found, are_alike};
use std::time::Instant;
use tabscope_protocol::messages::Language;
use tabscope_protocol::schedule::{Delay, Event, Name, Schedule};
use tabscope_protocol::text::file_name;

/// Keeps each simpler schedule that a real run shows to give the same outcome.
pub fn simplify(runner: &Runner, mut found: Found, deadline: Instant) -> Found {
    let attempt = |found: &mut Found, delays: Vec<Delay>| {
        let schedule = Schedule(delays);
        let run = (Instant::now() < deadline && !schedule.0.is_empty())
            .then(|| runner.run(&schedule, 4 * found.run.choices.len() + 200).ok()?)
            .flatten();
        let run = run.filter(|run| !run.misfit && run.unanswered.is_none() && are_alike(&run.seen, &found.run.seen));
        run.map(|run| (found.schedule, found.run) = (schedule, run)).is_some()
    };
    if let [Delay { event, until: None }] = found.schedule.0[..] {
        // "Later than everything" becomes "later than this one", for the earliest one that will do.
        let (mut overtakers, mut low) = (overtakers(&found.run, event), 0);
        while low < overtakers.len() {
            let middle = (low + overtakers.len()) / 2;
            if attempt(&mut found, vec![Delay { event, until: Some(overtakers[middle]) }]) {
                overtakers.truncate(middle)
            } else {
                low = middle + 1
            }
        }
    }
    for index in (0..found.schedule.0.len()).rev() {
        let mut fewer = found.schedule.0.clone();
        fewer.remove(index);
        attempt(&mut found, fewer);
    }
    found
}

/// What ran while the event could have.
fn overtakers(run: &Run, event: Name) -> Vec<Name> {
    let steps = run
        .choices
        .iter()
        .map(|choice| &choice.step)
        .skip_while(|step| step.options.iter().all(|option| option.name != event));
    steps.map(|step| step.options[step.chosen].name).take_while(|name| *name != event).collect()
}

fn subject(event: &Event, language: Language) -> String {
    let label = &event.label;
    match (label.strip_prefix("response to "), label.strip_prefix("body of "), language) {
        (Some(what), _, Language::Chinese) => format!("{what} 的响应"),
        (_, Some(what), Language::Chinese) => format!("{what} 的响应体"),
        (None, None, Language::Chinese) => format!("“{label}”"),
        (None, None, _) if label.starts_with("the ") => label.clone(),
        (None, None, _) => format!("\"{label}\""),
        _ => format!("the {label}"),
    }
}

/// A sentence for each delay, with the source lines of both of its events.
pub fn changes(found: &Found, language: Language) -> Vec<String> {
    let event =
        |name: Name| found.run.choices.iter().flat_map(|choice| &choice.step.options).find(|event| event.name == name);
    let sentence = |delay: &Delay| {
        let (late, early) = (event(delay.event)?, delay.until.and_then(event));
        let arrives = early.unwrap_or(late).label.starts_with("response to ")
            || early.unwrap_or(late).label.starts_with("body of ");
        let (verb, late_words) = (if arrives { "arrived" } else { "came" }, subject(late, language));
        let words = match (early.map(|early| subject(early, language)), language) {
            (Some(early), Language::English) => format!("{early} {verb} before {late_words}"),
            (None, Language::English) => format!("{late_words} {verb} after everything else"),
            (Some(early), Language::Chinese) if late_words.starts_with('“') => format!("{early}先于{late_words}"),
            (Some(early), Language::Chinese) => format!("{early}先于 {late_words}"),
            (None, Language::Chinese) => format!("{late_words}最后才到"),
        };
        let mut sites: Vec<String> =
            early.into_iter().chain([late]).filter_map(|event| event.site.as_deref().map(file_name)).collect();
        sites.dedup();
        Some(if sites.is_empty() { words } else { format!("{words} ({})", sites.join(", ")) })
    };
    found.schedule.0.iter().filter_map(sentence).collect()
}
