//! What a search found, for people and as JSON.

use crate::run::{FailedCommand, Seen};
use crate::search::Found;
use crate::{explanation, omissions, token};
use serde::Serialize;
use serde_json::{Value, json};
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::text::{clip, one_line};
use tabscope_words::{Language, Phrase, say};

const LINES_SHOWN: usize = 12;
const DOM_CONTEXT_BYTES: usize = 30;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Runs,
    Timeout,
    Depth,
    Interrupted,
    /// The check has both held and failed.
    Check,
    /// Another run would repeat something that cannot be undone.
    Effect,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    NoRace,
    /// There are several outcomes, or a check or a command failed.
    Fault,
    Incomplete,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// With the command that replays a token.
    Terminal(&'static str),
    /// Its server is gone when it ends, so its tokens are of no use.
    Lesson,
}

pub struct Outcome {
    pub seen: Seen,
    pub token: String,
    changes: Vec<Phrase>,
    runs: usize,
}

pub struct Report {
    pub runs: usize,
    /// Made after the search, to find the smallest change that gives each outcome.
    pub runs_to_explain: usize,
    pub exhausted: bool,
    /// Every order that delays at most so many events was tried.
    pub depth: usize,
    /// That depth is 1, and holds only if a library's steps in a row count as one task.
    pub joined_library_steps: bool,
    pub is_deep_enough: bool,
    pub outcomes: Vec<Outcome>,
    pub stopped_by: Option<Stop>,
    pub left_out: Vec<LeftOut>,
    /// Orders in which a request would have met a different server.
    pub unexplored: usize,
    /// Orders that did not come about when they were asked for.
    pub unrepeatable: usize,
}

/// The part of each text around the place where they first differ.
fn first_difference(own: &str, natural: &str) -> [String; 2] {
    let same = own.bytes().zip(natural.bytes()).take_while(|(own, natural)| own == natural).count();
    let start = own.floor_char_boundary(same.saturating_sub(DOM_CONTEXT_BYTES));
    [own, natural].map(|text| format!("…{}", clip(&text[start..], 2 * DOM_CONTEXT_BYTES)))
}

impl Outcome {
    pub fn new(found: Found) -> Outcome {
        let changes = explanation::changes(&found);
        Outcome { seen: found.run.seen, token: token::format(&found.schedule), changes, runs: found.count }
    }

    fn ending(&self) -> Option<Phrase> {
        self.seen.ending.clone().or(self.seen.failed_command.as_ref().map(FailedCommand::words_for_terminal))
    }

    fn to_json(&self, language: Language) -> Value {
        let mut json = json!(self.seen);
        json["ending"] = json!(self.ending().map(|ending| ending.to_string()));
        json["ending_words"] = json!(self.seen.ending.as_ref().map(Phrase::both));
        json["schedule"] = json!(self.token);
        json["changes"] = self.changes.iter().map(|change| change.text(language)).collect();
        json["changes_words"] = self.changes.iter().map(|change| json!(change.both())).collect();
        json["runs"] = json!(self.runs);
        json
    }

    /// Its console lines, from just before the first that differs.
    fn printed(&self, natural: &Seen) -> Vec<Phrase> {
        let lines = &self.seen.console;
        let same = lines.iter().zip(&natural.console).take_while(|(own, natural)| own == natural).count();
        let skipped = if lines.len() > LINES_SHOWN && !self.changes.is_empty() { same.saturating_sub(2) } else { 0 };
        let omitted = |count: usize| (count > 0).then(|| say!("explore.more-lines", count));
        let shown = lines.iter().skip(skipped).take(LINES_SHOWN).map(|line| Phrase::verbatim(clip(line, 300)));
        omitted(skipped)
            .into_iter()
            .chain(shown)
            .chain(omitted(lines.len().saturating_sub(skipped + LINES_SHOWN)))
            .collect()
    }

    fn describe(&self, natural: &Seen, reader: Reader) -> Vec<Phrase> {
        let seen = &self.seen;
        let mut lines: Vec<Phrase> = self.changes.iter().map(|text| say!("explore.when", text)).collect();
        lines.extend(seen.check.map(|holds| match holds {
            true => say!("explore.check-holds"),
            false => say!("explore.check-fails"),
        }));
        match &seen.failed_tests {
            None => lines.extend(self.printed(natural).iter().map(|text| say!("explore.prints", text))),
            Some(names) if names.is_empty() => lines.push(say!("explore.no-test-fails")),
            Some(names) => lines.extend(names.iter().map(|name| say!("explore.test-fails", name))),
        }
        let is_first = |(place, text): &(usize, &String)| !seen.warnings[..*place].contains(text);
        let warnings = seen.warnings.iter().enumerate().filter(is_first).take(LINES_SHOWN);
        lines.extend(warnings.map(|(_, text)| say!("explore.warns", text = clip(text, 300))));
        for error in seen.errors.iter().take(LINES_SHOWN) {
            lines.push(say!(
                "explore.throws",
                text = error.lines().take(5).map(str::trim).collect::<Vec<_>>().join(" ")
            ));
        }
        if let Some((own, natural)) =
            seen.dom.as_ref().zip(natural.dom.as_ref()).filter(|(own, natural)| own != natural)
        {
            let [own, natural] = first_difference(own, natural);
            lines.extend([say!("explore.dom-has", own), say!("explore.and-not", natural)]);
        }
        let lacks = |one: &Seen, other: &Seen| {
            one.controls
                .iter()
                .filter(|it| !other.controls.contains(it))
                .take(LINES_SHOWN)
                .map(|it| clip(it, 300).into_owned())
                .collect::<Vec<_>>()
        };
        lines.extend(lacks(seen, natural).iter().map(|text| say!("explore.control", text)));
        lines.extend(lacks(natural, seen).iter().map(|natural| say!("explore.and-not", natural)));
        lines.extend(self.ending().map(|text| say!("explore.ends", text)));
        lines.extend((reader != Reader::Lesson).then(|| say!("explore.replay", token = self.token)));
        lines
    }
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        let has_failed = |outcome: &Outcome| outcome.seen.has_failed();
        match self.outcomes.as_slice() {
            [] => Verdict::Incomplete,
            [only] if !has_failed(only) && self.is_deep_enough && self.left_out.is_empty() => Verdict::NoRace,
            [only] if !has_failed(only) => Verdict::Incomplete,
            all if self.left_out.contains(&LeftOut::Unsteady) && !all.iter().any(has_failed) => Verdict::Incomplete,
            _ => Verdict::Fault,
        }
    }

    /// `language` is that of `changes` and of each `text`. The fields that end in `words` have both.
    pub fn to_json(&self, language: Language) -> Value {
        let describe = |what: &LeftOut| omissions::to_json(what, language);
        let overlapping = self
            .left_out
            .iter()
            .find_map(|what| if let LeftOut::OverlappingWrites(pair) = what { Some(pair) } else { None });
        json!({
            "runs": self.runs,
            "runs_to_explain": self.runs_to_explain,
            "exhausted": self.exhausted,
            "depth": self.depth,
            "joined_library_steps": self.joined_library_steps,
            "outcomes": self.outcomes.iter().map(|outcome| outcome.to_json(language)).collect::<Value>(),
            "stopped_by": self.stopped_by,
            "left_out": self.left_out.iter().map(describe).collect::<Value>(),
            "unexplored": self.unexplored,
            "unrepeatable": self.unrepeatable,
            "overlapping": overlapping,
        })
    }

    pub fn in_words(&self, language: Language, reader: Reader) -> String {
        let (mut lines, text) = (Vec::new(), |phrase: Phrase| one_line(&phrase.text(language)));
        for (outcome, number) in self.outcomes.iter().zip(1usize..) {
            lines.push(text(match outcome.changes.is_empty() {
                true => say!("explore.natural-outcome", number),
                false if number == 1 => say!("explore.usual-outcome"),
                false => say!("explore.outcome", number),
            }));
            lines.extend(
                outcome.describe(&self.outcomes[0].seen, reader).into_iter().map(|line| format!("  {}", text(line))),
            );
            lines.push(String::new());
        }
        lines.push(text(self.summary()));
        if self.stopped_by.is_some() && self.runs > 0 {
            lines.push(text(match self.depth {
                0 => say!("explore.depth-0"),
                _ if self.joined_library_steps => say!("explore.depth-joined"),
                count => say!("explore.depth", count),
            }));
        }
        for what in &self.left_out {
            let words =
                if reader == Reader::Lesson { omissions::words(what) } else { omissions::words_for_terminal(what) };
            lines.push(text(say!("explore.left-out", kind = <&str>::from(what.kind()), words)));
        }
        if let (Reader::Terminal(command), 2..) = (reader, self.outcomes.len()) {
            lines.push(text(say!("explore.give-token", command)));
        }
        lines.join("\n")
    }

    fn summary(&self) -> Phrase {
        let extent = match self.stopped_by {
            None if self.exhausted => say!("explore.exhausted"),
            None => say!("explore.incomplete"),
            Some(Stop::Timeout) if self.runs == 0 => say!("explore.no-run"),
            Some(Stop::Runs) => say!("explore.stopped-by", option = "--runs"),
            Some(Stop::Timeout) => say!("explore.stopped-by", option = "--timeout"),
            Some(Stop::Depth) => say!("explore.stopped-by", option = "--depth"),
            Some(Stop::Interrupted) => say!("explore.interrupted"),
            Some(Stop::Check) => say!("explore.both-verdicts"),
            Some(Stop::Effect) => say!("explore.effect"),
        };
        let outcomes = say!("explore.outcomes", count = self.outcomes.len());
        say!("explore.summary", outcomes, count = self.runs, extent)
    }
}
