//! `tabscope node`: one script, with the user's standard streams.

use crate::options::{LanguageArguments, Semantics, WatchArguments};
use crate::plan::{EndArguments, ReplayArguments};
use crate::{exit, output};
use tabscope_browser::{Exit, Result, Target};
use tabscope_protocol::messages::NodeScript;
use tabscope_protocol::settings::Settings;
use tabscope_words::say;

#[derive(clap::Args)]
pub struct Arguments {
    /// The script, or - for standard input, and then its own arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE [ARG]")]
    command: Vec<String>,
    /// Whose event loop to follow
    #[arg(long, default_value = "node24")]
    semantics: Semantics,
    #[command(flatten)]
    end: EndArguments,
    #[command(flatten)]
    replay: ReplayArguments,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    language: LanguageArguments,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let settings = arguments.watch.apply(Settings { language: arguments.language.adopt(), ..Settings::default() });
    let script =
        Target::node(&arguments.command[0], arguments.command[1..].into(), arguments.semantics == Semantics::Node10)?;
    let browser = arguments.replay.browser(settings, false);
    arguments.watch.attach(&browser)?;
    let script =
        browser.open(Target::Node(NodeScript { foreground: true, ..script }), arguments.end.plan())?.document();
    let signalled = script.clone();
    exit::on_signal(move |signal| signalled.signal(signal));

    let (exit, crash) = script.wait_for_exit();
    crash.iter().for_each(|reason| output::complain(&say!("run.script-crashed", reason)));
    match exit {
        Exit::Code(code) => browser.check_schedule_was_used().map_or(Ok(code), Err),
        Exit::Signal(signal) => Ok(128 + signal),
    }
}
