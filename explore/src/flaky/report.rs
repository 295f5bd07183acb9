//! What the searches of a command's tests found, for people and as JSON.

use super::format_token;
use super::record::{Ran, TestRun, TestVerdict};
use super::search::{Found, TestSearch};
use crate::{Stop, Verdict, omissions};
use serde_json::{Value, json};
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::{LeftOut, LeftOutKind};
use tabscope_protocol::schedule::{Delay, Name, Schedule};
use tabscope_protocol::text::{clip, file_name, one_line};
use tabscope_words::{Language, Phrase, say};

const ERROR_LINES: usize = 6;

pub struct TestReport {
    pub tests: Vec<TestSearch>,
    /// Of the command.
    pub runs: usize,
    pub stopped_by: Option<Stop>,
    pub ignored: Vec<LeftOutKind>,
    /// As a shell reads it.
    pub command: String,
}

struct Outcome<'a> {
    title: &'a str,
    verdict: &'a TestVerdict,
    token: String,
    changes: Vec<Phrase>,
}

fn subject(run: &TestRun, Ran { event, page, .. }: &Ran) -> Phrase {
    let name = event.label.words();
    let name = match event.label.kind {
        Kind::Action => name,
        Kind::Response | Kind::WorkerScript => say!("explore.the", name),
        _ => say!("explore.quoted", name),
    };
    let name = match event.users_site.as_ref().or(event.site.as_ref()) {
        Some(site) => say!("tests.at", name, site = file_name(site)),
        None => name,
    };
    match *page > 0 && run.ran.iter().any(|other| other.page > 0 && other.page != *page) {
        true => say!("tests.in-page", name, page = *page),
        false => name,
    }
}

fn change(run: &TestRun, Delay { event, until }: Delay) -> Option<Phrase> {
    if let Some(request) = run.requests.iter().find(|choice| choice.name == event) {
        return Some(say!("explore.late-request", request = request.label.detail));
    }
    let (held, find) = (run.find(event)?, |name: Option<Name>| run.find(name?));
    let late = subject(run, held);
    Some(match find(until).or(run.overtakers(event).pop()).or(find(held.follows)) {
        Some(early) => say!("explore.came-before", early = subject(run, early), late),
        None => say!("explore.came-last", late),
    })
}

impl TestSearch {
    fn outcomes(&self) -> Vec<Outcome<'_>> {
        let (title, natural) = (&*self.title, Schedule::default());
        let changed =
            self.found.iter().filter(|it| it.is_confirmed).map(|Found { trial, run, .. }| (&trial.schedule, run));
        let mut outcomes = Vec::new();
        for (schedule, run) in [(&natural, &self.natural)].into_iter().chain(changed) {
            let changes = schedule.0.iter().filter_map(|delay| change(run, *delay)).collect();
            outcomes.push(Outcome { title, verdict: &run.verdict, token: format_token(title, schedule), changes });
        }
        outcomes
    }

    fn has_failed(&self) -> bool {
        self.is_flaky() || !self.natural.has_passed()
    }
}

impl Outcome<'_> {
    fn error(&self) -> Option<&str> {
        if let TestVerdict::Failed(error) = self.verdict { Some(error) } else { None }
    }

    fn to_json(&self, language: Language) -> Value {
        json!({
            "test": self.title,
            "passed": self.error().is_none(),
            "error": self.error(),
            "schedule": self.token,
            "changes": self.changes.iter().map(|change| change.text(language)).collect::<Value>(),
            "changes_words": self.changes.iter().map(|change| json!(change.both())).collect::<Value>(),
        })
    }
}

impl TestReport {
    fn left_out(&self) -> Vec<LeftOut> {
        omissions::worth_telling(self.tests.iter().flat_map(|test| test.left_out.clone()).collect(), &self.ignored)
    }

    pub fn verdict(&self) -> Verdict {
        let is_complete = !self.tests.is_empty() && self.tests.iter().all(TestSearch::is_deep_enough);
        match self.tests.iter().any(TestSearch::has_failed) {
            true => Verdict::Fault,
            false if is_complete && self.left_out().is_empty() => Verdict::NoRace,
            false => Verdict::Incomplete,
        }
    }

    pub fn to_json(&self, language: Language) -> Value {
        let outcomes = |test: &TestSearch| test.outcomes().iter().map(|it| it.to_json(language)).collect::<Vec<_>>();
        let describe = |test: &TestSearch| json!({ "title": test.title, "flaky": test.is_flaky(), "runs": test.runs, "depth": test.depth() });
        json!({
            "runs": self.runs,
            // Orders with more delays are always left.
            "exhausted": false,
            "depth": self.tests.iter().map(TestSearch::depth).min().unwrap_or(0),
            "tests": self.tests.iter().map(describe).collect::<Value>(),
            "outcomes": self.tests.iter().flat_map(outcomes).collect::<Value>(),
            "stopped_by": self.stopped_by.unwrap_or(Stop::Depth),
            "left_out": self.left_out().iter().map(|what| omissions::to_json(what, language)).collect::<Value>(),
        })
    }

    fn describe(&self, test: &TestSearch) -> Vec<(usize, Phrase)> {
        let (title, count) = (if test.title.is_empty() { &self.command } else { &test.title }, test.runs);
        let heading = match (test.natural.has_passed(), test.is_flaky()) {
            (_, true) => say!("tests.flaky", title),
            (false, _) => say!("tests.always-fails", title, count),
            _ if test.is_deep_enough() => say!("tests.steady", title, count),
            _ => say!("tests.unfinished", title, count),
        };
        let mut lines = vec![(0, heading)];
        for outcome in test.outcomes() {
            let (changes, token, command) = (&outcome.changes, &outcome.token, &self.command);
            let Some(error) = outcome.error() else {
                let passes = |text| say!("tests.passes-when", text);
                lines.extend(changes.iter().map(|text| (2, passes(text))));
                continue;
            };
            let fails = |text| say!("tests.fails-when", text);
            lines.extend(changes.iter().map(|text| (2, fails(text))));
            lines.extend(changes.is_empty().then(|| (2, say!("tests.fails-naturally"))));
            let shown = error.lines().map(str::trim).filter(|line| !line.is_empty()).take(ERROR_LINES);
            lines.extend(shown.map(|line| (4, Phrase::verbatim(clip(line, 200)))));
            lines.push((2, say!("tests.replay", token, command)));
        }
        lines
    }

    pub fn in_words(&self, language: Language) -> String {
        let mut lines: Vec<_> = self.tests.iter().flat_map(|test| self.describe(test)).collect();
        let tests = say!("tests.count", count = self.tests.len());
        let flaky = self.tests.iter().filter(|test| test.is_flaky()).count();
        lines.push((0, Phrase::verbatim("")));
        lines.push((0, say!("tests.summary", tests, flaky, count = self.runs)));
        lines.extend(self.stopped_by.map(|stop| match stop {
            Stop::Runs => (0, say!("tests.stopped-by", option = "--runs")),
            Stop::Timeout => (0, say!("tests.stopped-by", option = "--timeout")),
            _ => (0, say!("tests.stopped-by", option = "Ctrl-C")),
        }));
        let left_out =
            |what: &LeftOut| say!("explore.left-out", kind = <&str>::from(what.kind()), words = omissions::words(what));
        lines.extend(self.left_out().iter().map(|what| (0, left_out(what))));
        if self.tests.iter().any(TestSearch::has_failed) {
            lines.push((0, say!("tests.give-trace")));
        }
        let text = |(indent, line): &(usize, Phrase)| " ".repeat(*indent) + &one_line(&line.text(language));
        lines.iter().map(text).collect::<Vec<_>>().join("\n")
    }
}
