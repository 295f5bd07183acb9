//! Makes a `Run` of a browser's events.

use crate::commands::report::prefix;
use tabscope_browser::Event;
use tabscope_explore::{Choice, Run};
use tabscope_protocol::TabId;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{Finding, Level};
use tabscope_words::{Phrase, say};

/// A run that prints more than this is taken to print for ever.
const OUTPUT_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Observer {
    pub run: Run,
    pub step_limit: usize,
    pub names_tabs: bool,
    pub is_live: bool,
    pub has_server: bool,
    pub listens: bool,
    pub writes_beside_reads: Vec<[String; 2]>,
    pub output_bytes: usize,
    pub is_over: bool,
}

/// Node begins a warning with "(node:PID)", which would make every run an outcome of its own.
fn without_pid(warning: String) -> String {
    let rest = warning.strip_prefix("(node:").and_then(|rest| Some(rest.split_once(')')?.1));
    rest.map(|rest| format!("(node){rest}")).unwrap_or(warning)
}

impl Observer {
    pub fn note(&mut self, tab: TabId, event: &Event) {
        let run = &mut self.run;
        match event {
            _ if self.is_over => return,
            // A recorded response stands for one order of requests, so only a real server can take them in another.
            Event::Step(step) if step.options[0].label.kind == Kind::PromptRequest && !self.is_live => {}
            Event::Finding(Finding::LeftOut(LeftOut::OverlappingWrites(_))) if self.is_live => {}
            Event::Step(step) => run.choices.push(Choice { step: step.clone(), printed: false, quiet: None }),
            Event::Mismatch(why) => {
                tracing::debug!(%why);
                run.mismatch = true;
            }
            Event::Console(level, text) => self.print(tab, *level, text),
            Event::Dialog(_, text) => self.print(tab, Level::Warn, text),
            Event::Effect(effect) if !self.is_live => _ = run.effect.get_or_insert_with(|| effect.clone()),
            Event::Finding(Finding::StepWasQuiet(what)) => {
                run.choices.last_mut().into_iter().for_each(|choice| choice.quiet = Some(*what))
            }
            // As with output, its order among all agents' steps is then part of the run's state.
            Event::Finding(Finding::StepWasShared) => {
                run.choices.last_mut().into_iter().for_each(|choice| choice.printed = true)
            }
            Event::Finding(Finding::QuietStepsMatter(what)) => _ = run.quiet_steps_that_matter.insert(*what),
            Event::Finding(Finding::RunsTests) => _ = run.seen.failed_tests.get_or_insert_default(),
            Event::Finding(Finding::TestFailed(name)) => {
                run.seen.failed_tests.get_or_insert_default().insert(name.clone());
            }
            Event::Finding(Finding::WriteBesideRead(pair)) => self.writes_beside_reads.push(pair.clone()),
            Event::Finding(Finding::Listens) => self.listens = true,
            Event::Finding(Finding::LeftOut(what)) => _ = run.left_out.insert(what.clone()),
            Event::Finding(Finding::Stuck) if self.has_server => self.end(say!("explore.unanswered")),
            Event::Finding(Finding::Stuck) => self.end(say!("explore.stuck")),
            Event::Crashed(reason) => run.seen.ending = Some(say!("explore.crashed", reason)),
            Event::FrameCrashed { reason, .. } => run.seen.ending = Some(say!("explore.crashed", reason)),
            Event::Exited(code) => run.seen.ending = (*code != 0).then(|| say!("process.exit-code", code)),
            Event::Unresponsive => {
                run.left_out.insert(LeftOut::Hang);
                self.end(say!("explore.hung"));
            }
            Event::Responsive | Event::Notice(_) | Event::Warning(_) | Event::Effect(_) | Event::Driving(..) => {}
        }
        if self.run.choices.len() > self.step_limit || self.output_bytes > OUTPUT_BYTES {
            self.run.endless = true;
            self.end(say!("explore.endless"));
        }
    }

    /// For a run that cannot start, which has no report to show them in.
    pub fn with_errors(&self, why: Phrase) -> Phrase {
        let errors = self.run.seen.errors.iter().map(Phrase::verbatim);
        errors.fold(why, |first, second| say!("common.lines", first, second))
    }

    fn end(&mut self, ending: Phrase) {
        (self.is_over, self.run.seen.ending) = (true, Some(ending));
    }

    fn print(&mut self, tab: TabId, level: Level, text: &str) {
        let text = prefix(tab, self.names_tabs) + text;
        self.run.choices.last_mut().into_iter().for_each(|choice| choice.printed = true);
        self.output_bytes += text.len() + size_of::<String>();
        match level {
            Level::Uncaught => self.run.seen.errors.push(text),
            _ if level.is_standard_output() => self.run.seen.console.push(text),
            _ => self.run.seen.warnings.push(without_pid(text)),
        }
    }
}
