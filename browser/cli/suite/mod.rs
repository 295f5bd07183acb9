//! `tabscope explore -- COMMAND` and `tabscope replay`: runs of people's own tests, each under a schedule.
//!
//! The command starts its browsers itself. They find their schedules through `exchange`, and `devtools::conductor`
//! follows them.

mod command;
pub mod exchange;

use crate::commands::report::json_line;
use crate::exit;
use crate::options::LanguageArguments;
use crate::output::{self, Speaker, Stream};
use command::{CommandRun, Ending, Happening, Happenings};
use exchange::Orders;
use indicatif::ProgressBar;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use tabscope_browser::Result;
use tabscope_explore::flaky::{self, TestReport, TestSearch};
use tabscope_explore::{Budget, Stop};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Schedule;
use tabscope_words::{Phrase, say};

/// How late a test's action may be. A test that is slower than this finds its own toasts and menus gone.
pub const DEFAULT_LATENESS: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct ReplayArguments {
    /// As `tabscope explore -- COMMAND` printed it
    token: String,
    /// The command that runs the test
    #[arg(last = true, required = true)]
    command: Vec<String>,
    /// Record a trace, which `tabscope trace` and Perfetto read
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// How late the test may be, if `explore` was given that [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = crate::commands::seconds)]
    max_delay: Option<Duration>,
    #[command(flatten)]
    language: LanguageArguments,
}

fn catch_interruptions() -> Happenings {
    let happenings = crossbeam_channel::unbounded();
    let sender = happenings.0.clone();
    exit::on_signal(move |_| sender.send(Happening::Interrupted).is_ok());
    happenings
}

fn no_browser(run: &CommandRun, code: i32) -> Phrase {
    run.last_output().iter().for_each(|line| output::line(Speaker::Shell, Stream::Err, line));
    let path = std::env::current_exe().unwrap_or_default().display().to_string();
    let advice = say!("tests.how-to-launch", path);
    if code == 0 { say!("tests.no-browser", advice) } else { say!("tests.failed-early", code, advice) }
}

/// Gives the exit code.
pub fn explore(words: &[String], budget: Budget, before_each: Option<&str>, as_json: bool) -> Result<i32> {
    let (happenings, deadline) = (catch_interruptions(), Deadline::after(budget.time + budget.overtime));
    let command = shlex::try_join(words.iter().map(String::as_str)).map_err(Phrase::verbatim)?;
    let mut report = TestReport { tests: Vec::new(), runs: 0, stopped_by: None, ignored: budget.ignored, command };
    let spinner = ProgressBar::new_spinner();
    while report.stopped_by.is_none() {
        let next = |test: &TestSearch| Some((flaky::test_name(&test.title).0, test.next_schedule()?));
        // One test can leave something behind that fails another, so a suspect is tried with no other delay.
        let schedules: BTreeMap<u32, Schedule> = match report.tests.iter().find(|test| test.is_confirming()) {
            Some(suspect) => next(suspect).into_iter().collect(),
            None => report.tests.iter().filter_map(next).collect(),
        };
        if schedules.is_empty() && report.runs > 0 {
            break;
        } else if report.runs == budget.runs {
            report.stopped_by = Some(Stop::Runs);
            break;
        }
        before_each.map(crate::trial::run_in_shell).transpose()?;
        let orders = Orders { schedules, lateness: budget.max_delay, wants_traces: false };
        let run = CommandRun::new(words, &orders, false, deadline, &happenings)?;
        match run.ending {
            Ending::Exited(code) if !run.has_used_a_browser() && report.runs == 0 => {
                return Err(no_browser(&run, code));
            }
            Ending::Exited(_) => {}
            Ending::Interrupted => report.stopped_by = Some(Stop::Interrupted),
            Ending::TimedOut => report.stopped_by = Some(Stop::Timeout),
        }
        for (title, test) in run.tests() {
            match report.tests.iter_mut().find(|search| search.title == title) {
                Some(search) if orders.schedules.contains_key(&flaky::test_name(&title).0) => search.record(test),
                None if report.runs == 0 => report.tests.push(TestSearch::new(title, test, budget.depth.unwrap_or(1))),
                _ => {}
            }
        }
        report.runs += 1;
        let (runs, flaky) = (report.runs, report.tests.iter().filter(|test| test.is_flaky()).count());
        let progress = say!("tests.progress", runs, flaky);
        spinner.set_message(progress.text(output::language()));
    }
    spinner.finish_and_clear();
    let language = output::language();
    let text = if as_json { json_line(&report.to_json(language)) } else { report.in_words(language) };
    output::text(Speaker::Shell, Stream::Out, "", &text);
    Ok(exit::for_verdict(report.verdict()))
}

pub fn replay(arguments: ReplayArguments) -> Result<i32> {
    arguments.language.adopt();
    let (test, schedule) = match flaky::parse_token(&arguments.token) {
        Ok(parts) => parts,
        Err(why) => return exit::for_usage(why),
    };
    let orders = Orders {
        schedules: BTreeMap::from([(test.0, schedule.clone())]),
        lateness: arguments.max_delay.unwrap_or(DEFAULT_LATENESS),
        wants_traces: arguments.trace.is_some(),
    };
    let run = CommandRun::new(&arguments.command, &orders, true, Deadline::NEVER, &catch_interruptions())?;
    let Ending::Exited(code) = run.ending else { return Ok(128 + libc::SIGINT) };
    if !run.has_used_a_browser() {
        return Err(no_browser(&run, code));
    }
    let Some((title, replayed)) = run.tests().into_iter().find(|(title, _)| flaky::test_name(title) == test) else {
        return exit::for_usage(say!("tests.other-test"));
    };
    if !replayed.knows_all_of(&schedule) {
        output::complain(&say!("tests.stale-token"));
    }
    arguments.trace.map(|file| run.copy_trace(&title, &file)).transpose()?;
    Ok(code)
}
