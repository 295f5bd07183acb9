//! `tabscope explore`: runs a program in every order that the platform allows.
//!
//! The renderer's seam knows which orders those are, and reports each choice that it had. This side
//! only keeps track of which have been tried. docs/explore.md states the model.

mod explanation;
mod frontier;
mod report;
mod runner;
mod search;
mod simplify;

pub use report::Report;

use crate::cli::{TabArguments, default_settings, seconds};
use crate::exit;
use crate::output::{self, Speaker, Stream};
use crate::playground::{Playground, Program};
use crate::run::{PlanArguments, Semantics};
use crate::shell::report::json_line;
use crate::target::Target;
use anyhow::Result;
use runner::Runner;
use search::Budget;
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::messages::{Language, Settings};

const DEFAULT_RUNS: u32 = 3000;
/// For the inspector and the lessons, where someone is waiting.
const SHORT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// A page, or with --node a script
    target: String,
    /// Run the target on Node's event loop. Its own side effects repeat in every run
    #[arg(long, conflicts_with = "commands")]
    node: bool,
    /// With --node: whose event loop to follow
    #[arg(long, default_value = "node24", requires = "node")]
    semantics: Semantics,
    /// Tell runs apart only by whether this is true at their end
    #[arg(long, value_name = "EXPR")]
    check: Option<String>,
    #[command(flatten)]
    plan: PlanArguments,
    /// Stop after this many runs
    #[arg(long, default_value_t = DEFAULT_RUNS, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Stop after this many real seconds
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Send every run's requests for real, not once
    #[arg(long)]
    live: bool,
    /// How many runs go on at once [default: enough for every core; one if they have side effects]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Also try the orders that cannot differ
    #[arg(long)]
    no_prune: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tab: TabArguments,
}

/// One more than there are cores, since a run spends some of its time waiting.
fn default_jobs(live: bool) -> usize {
    if live { 1 } else { tabscope_runtime::host::cores() + 1 }
}

pub fn main(arguments: Arguments) -> Result<i32> {
    if arguments.plan.page_commands().is_none() {
        output::complain("explore can --do only eval, click, type, press, mouse, wheel and wait");
        return Ok(exit::USAGE);
    }
    let target = match arguments.node {
        true => Target::Node(Target::node(&arguments.target, Vec::new(), arguments.semantics == Semantics::Node10)?),
        false => Target::parse(&arguments.target)?,
    };
    let jobs = arguments.jobs.map_or_else(|| default_jobs(arguments.live), usize::from);
    let (settings, budget) = (
        arguments.tab.settings(),
        Budget { runs: arguments.runs as usize, time: arguments.timeout, jobs, prune: !arguments.no_prune },
    );
    let language = settings.language;
    let mut runner = Runner::new(target, settings, arguments.plan, arguments.check, arguments.live);
    runner.always_shares = arguments.jobs.is_some();
    let runner = Arc::new(runner);
    // The handler lives for ever, and the runner must be dropped to dismiss its spare.
    let interrupted = Arc::downgrade(&runner);
    exit::on_signal(move |_| interrupted.upgrade().is_some_and(|runner| !runner.interrupt()));
    let report = match search::explore(&runner, &budget, true) {
        Err(error) if error.is::<search::NeverIdle>() => {
            output::complain(&error.to_string());
            return Ok(exit::USAGE);
        }
        report => report?,
    };
    if arguments.json {
        output::line(Speaker::Shell, Stream::Out, &json_line(&serde_json::to_value(&report)?));
    } else {
        output::text(Speaker::Shell, Stream::Out, "", &report.in_words(language, true));
    }
    let has_failed =
        report.outcomes.iter().any(|outcome| outcome.seen.check == Some(false) || outcome.seen.input_failed);
    Ok(i32::from(report.outcomes.len() != 1 || has_failed))
}

pub fn of_program(program: &Program, language: Language) -> Result<Report> {
    let playground = Playground::new(program)?;
    let budget = Budget { runs: DEFAULT_RUNS as usize, time: SHORT_TIMEOUT, jobs: default_jobs(false), prune: true };
    let settings = Settings { language, hang_timeout: SHORT_TIMEOUT / 5, ..default_settings() };
    search::explore(
        &Runner::new(playground.target.clone(), settings, playground.plan.clone(), None, false),
        &budget,
        false,
    )
}
