//! How a run is driven and ended: `--do`, `--until`, `--for` and `--schedule`.

use crate::commands::{Line, Session, seconds};
use crate::{exit, output};
use clap::Args;
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::{Browser, Event, Options, Tab, Target};
use tabscope_explore::{FailedCommand, token};
use tabscope_protocol::CommandId;
use tabscope_protocol::messages::{Command, RunPlan};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Schedule;
use tabscope_protocol::settings::{Policy, Settings};
use tabscope_words::say;

#[derive(Args, Clone, Default)]
pub struct PlanArguments {
    /// A shell command for the first tab, without its number, after load: --do 'click #go'
    #[arg(long = "do", value_name = "COMMAND", value_parser = Line::parse_for_first_tab)]
    pub commands: Vec<Line>,
    /// Run this Node script as the pages' server, on their clock. A target may then be a path: /cart
    #[arg(long, value_name = "FILE")]
    pub server: Option<String>,
    #[command(flatten)]
    pub end: EndArguments,
}

#[derive(Args, Clone, Default)]
pub struct EndArguments {
    /// End once this expression is true
    #[arg(long, value_name = "EXPR")]
    pub until: Option<String>,
    /// End after this long on the page's or the script's clock
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds)]
    pub duration: Option<Duration>,
}

impl EndArguments {
    pub fn is_given(&self) -> bool {
        self.until.is_some() || self.duration.is_some()
    }

    pub fn plan(&self) -> RunPlan {
        RunPlan { until: self.until.clone(), duration: self.duration, ..RunPlan::default() }
    }
}

impl PlanArguments {
    pub fn parse_target(&self, text: &str) -> tabscope_browser::Result<Target> {
        Target::parse_with_server(text, self.server.is_some())
    }

    /// With the clock held, before the targets open.
    pub fn start_server(&self, browser: &Arc<Browser>) -> tabscope_browser::Result<()> {
        self.server.iter().try_for_each(|file| browser.start_server(Target::node(file, Vec::new(), false)?))
    }

    /// Starts the server and opens the targets, with the clock held. The first gets that plan.
    pub fn open_all(
        &self,
        browser: &Arc<Browser>,
        targets: &[Target],
        first: &RunPlan,
    ) -> tabscope_browser::Result<Vec<Arc<Tab>>> {
        let _held = browser.hold_clock();
        self.start_server(browser)?;
        let plans = std::iter::once(first.clone()).chain(std::iter::repeat_with(|| self.end.plan()));
        targets.iter().zip(plans).map(|(target, plan)| browser.open(target.clone(), plan)).collect()
    }

    /// The commands, if the renderer can give them all to itself.
    pub fn page_commands(&self) -> Option<Vec<(CommandId, Command)>> {
        self.commands.iter().map(|line| Some((CommandId::next(), line.page_command()?))).collect()
    }

    /// On virtual time it holds the commands, so that they land at a repeatable moment.
    pub fn for_first_tab(&self, browser: &Browser) -> RunPlan {
        let commands = self.page_commands().filter(|_| browser.options.settings.policy != Policy::RealTime);
        RunPlan { commands: commands.unwrap_or_default(), ..self.end.plan() }
    }

    /// Returns when the commands are done, or with the first that fails. `plan` is what the tab was opened with.
    pub fn give_commands(&self, browser: &Arc<Browser>, tab: &Tab, plan: &RunPlan) -> Result<(), FailedCommand> {
        let session = Session::new(browser.clone(), None);
        let has_finished = || tab.document().has_finished();
        for (index, line) in self.commands.iter().enumerate() {
            let has_loaded =
                if index == 0 && plan.commands.is_empty() { tab.wait_for_load(Deadline::NEVER) } else { Ok(true) };
            let result = match plan.commands.get(index) {
                Some((id, _)) => tab.planned_reply(*id).map(|reply| reply.map(drop)),
                None if has_finished() => None,
                None => Some(has_loaded.and_then(|_| session.perform(line.command.clone())).map(drop)),
            };
            // A command may itself make `--until` true, and a wait may be meant to last as long as the run.
            let may_be_cut = self.end.until.is_some()
                || matches!(line.page_command(), Some(Command::WaitIdle | Command::WaitUntil(_)));
            let result = match result {
                None | Some(Err(_)) if may_be_cut && has_finished() => break,
                None => Err(say!("run.ended-first")),
                Some(result) => result,
            };
            result.map_err(|why| FailedCommand::new(&line.text, &why))?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct ReplayArguments {
    /// Replay an order that `explore` found
    #[arg(long, value_name = "TOKEN", value_parser = token::parse)]
    schedule: Option<Schedule>,
}

pub fn following(schedule: Option<Schedule>, settings: Settings) -> Options {
    let policy = if schedule.is_some() { Policy::Schedule } else { settings.policy };
    Options { settings: Settings { policy, ..settings }, schedule: schedule.unwrap_or_default(), ..Options::default() }
}

impl ReplayArguments {
    /// Node's loop takes turns with pages only under a schedule, so virtual time is then the natural one.
    pub fn for_server(&self, settings: &Settings, has_server: bool) -> ReplayArguments {
        let needs_one = has_server && settings.policy == Policy::VirtualTime;
        ReplayArguments { schedule: self.schedule.clone().or_else(|| needs_one.then(Schedule::default)) }
    }

    /// A token that does not fit would replay some other order, so tabscope ends there.
    pub fn browser(&self, settings: Settings, attended: bool) -> Arc<Browser> {
        let browser = Browser::new(Options { attended, ..following(self.schedule.clone(), settings) });
        browser.subscribe(|_, _, event| {
            if let Event::Mismatch(why) = event {
                output::complain(why);
                exit::fail_soon();
            }
        });
        browser
    }
}
