//! `tabscope explore`: the search of `tabscope_explore`, over real runs.

use crate::commands::{report::json_line, seconds};
use crate::exit;
use crate::options::{Semantics, TabArguments};
use crate::output::{self, Speaker, Stream};
use crate::plan::PlanArguments;
use crate::suite;
use crate::trial::{self, Trials};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use nix::unistd::{AccessFlags, access};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use strum::VariantArray;
use tabscope_browser::{Result, Target};
use tabscope_explore::{Budget, Failure, Reader};
use tabscope_protocol::left_out::LeftOutKind;
use tabscope_words::say;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
const DEFAULT_OVERTIME: Duration = Duration::from_secs(240);

#[derive(clap::Args)]
pub struct Arguments {
    /// Pages, which are tabs of one browser, or with --node a script and its arguments
    #[arg(required_unless_present = "command", value_name = "TARGET")]
    targets: Vec<String>,
    /// A command that runs Playwright or Puppeteer tests, with tabscope as their executablePath
    #[arg(last = true)]
    command: Vec<String>,
    /// Run the target on Node's event loop. Its changes to files stay in memory
    #[arg(long, conflicts_with_all = ["commands", "server"])]
    node: bool,
    /// With --node: whose event loop to follow
    #[arg(long, default_value = "node24", requires = "node")]
    semantics: Semantics,
    /// Tell runs apart only by whether this is true at their end, in the first tab
    #[arg(long, value_name = "EXPR")]
    check: Option<String>,
    #[command(flatten)]
    plan: PlanArguments,
    /// Try every order that has at most N delays, and stop
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// How late any one event may be, on the program's clock [default: 10; for a test's action, 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_delay: Option<Duration>,
    /// Stop after this many runs
    #[arg(long, default_value_t = trial::DEFAULT_RUNS, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Stop after this many real seconds [default: 30, and up to 240 more if that finishes depth 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Accept that the search leaves out one kind of thing
    #[arg(long, value_name = "KIND", value_parser = left_out_kind())]
    ignore: Vec<LeftOutKind>,
    /// Send every run's requests and messages for real, not once
    #[arg(long)]
    live: bool,
    /// Run this with `sh` before each run, to reset a real server
    #[arg(long, value_name = "COMMAND")]
    before_each: Option<String>,
    /// How many runs go on at once [default: enough for every core; one with --live, or if a script listens on a port]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Also try the orders that cannot differ, and at depth 1 those amid a library's steps
    #[arg(long)]
    no_prune: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tab: TabArguments,
}

fn left_out_kind() -> impl TypedValueParser<Value = LeftOutKind> {
    PossibleValuesParser::new(LeftOutKind::VARIANTS.iter().map(<&str>::from))
        .try_map(|name| name.parse::<LeftOutKind>())
}

impl Arguments {
    fn budget(&self, usual_delay: Duration) -> Budget {
        Budget {
            runs: self.runs as usize,
            time: self.timeout.unwrap_or(DEFAULT_TIME),
            overtime: if self.timeout.is_none() { DEFAULT_OVERTIME } else { Duration::ZERO },
            depth: self.depth,
            max_delay: self.max_delay.unwrap_or(usual_delay),
            jobs: self.jobs.map_or_else(|| if self.live { 1 } else { trial::default_jobs() }, usize::from),
            prune: !self.no_prune,
            ignored: self.ignore.clone(),
        }
    }

    /// `--` may also stand before targets, or before a script's arguments.
    fn is_for_tests(&self) -> bool {
        let is_a_page = |word: &String| {
            let is_a_program = access(Path::new(word), AccessFlags::X_OK).is_ok() && !word.ends_with(".html");
            word == "-" || word.contains(':') || (Path::new(word).is_file() && !is_a_program)
        };
        !self.node && self.targets.is_empty() && !self.command.first().is_some_and(is_a_page)
    }

    fn explore_tests(&self) -> Result<i32> {
        self.tab.language.adopt();
        let plan = &self.plan;
        if self.check.is_some() || !plan.commands.is_empty() || plan.end.is_given() || plan.server.is_some() {
            return exit::for_usage(say!("tests.options"));
        } else if self.jobs.is_some_and(|jobs| jobs > 1) || !self.tab.has_defaults() {
            return exit::for_usage(say!("tests.browser-options"));
        }
        suite::explore(&self.command, self.budget(suite::DEFAULT_LATENESS), self.before_each.as_deref(), self.json)
    }
}

pub fn main(mut arguments: Arguments) -> Result<i32> {
    if arguments.is_for_tests() {
        return arguments.explore_tests();
    }
    arguments.targets.append(&mut arguments.command);
    let settings = arguments.tab.settings();
    let language = settings.language;
    let targets = match (arguments.node, &arguments.targets[..]) {
        _ if arguments.plan.page_commands().is_none() => {
            return exit::for_usage(say!("explore.commands"));
        }
        (true, [script, rest @ ..]) => {
            vec![Target::Node(Target::node(script, rest.to_vec(), arguments.semantics == Semantics::Node10)?)]
        }
        (_, pages) => pages.iter().map(|page| arguments.plan.parse_target(page)).collect::<Result<_>>()?,
    };
    let budget = arguments.budget(trial::DEFAULT_MAX_DELAY);
    let trials = Arc::new(
        Trials::new(targets, settings, arguments.plan, arguments.check, arguments.live)
            .with_before_each(arguments.before_each),
    );
    let interrupted = trials.clone();
    exit::on_signal(move |_| !interrupted.interrupt());

    let spinner = ProgressBar::new_spinner();
    let progress = |runs, outcomes| spinner.set_message(say!("explore.progress", runs, outcomes).text(language));
    let report = tabscope_explore::explore(&*trials, &budget, &progress);
    spinner.finish_and_clear();
    let report = match report {
        Ok(report) => report,
        Err(Failure::CannotRun(why)) => return Err(why),
        Err(Failure::NeverIdle(tasks)) if trials.plan.end.is_given() => {
            return exit::for_usage(say!("explore.never-ends", tasks));
        }
        Err(Failure::NeverIdle(tasks)) => {
            return exit::for_usage(say!("explore.never-idle", tasks));
        }
    };
    let reader = Reader::Terminal(if arguments.node { "tabscope node" } else { "tabscope run" });
    let text = if arguments.json { json_line(&report.to_json(language)) } else { report.in_words(language, reader) };
    output::text(Speaker::Shell, Stream::Out, "", &text);
    Ok(exit::for_verdict(report.verdict()))
}
