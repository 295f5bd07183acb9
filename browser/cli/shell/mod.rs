//! `tabscope shell`: the browser with a prompt, or driven by lines on standard input.

mod prompt;

use crate::commands::{Command, Outcome, Session, report};
use crate::exit;
use crate::options::{TabArguments, WatchArguments};
use crate::output::{self, Speaker, Stream};
use nix::sys::signal::Signal;
use std::io::{BufRead, IsTerminal};
use tabscope_browser::{Browser, COMMAND_TIMEOUT, Event, Options, Result, Target, collector};
use tabscope_words::say;

#[derive(clap::Args)]
#[group(id = "shell")]
pub struct Arguments {
    /// Pages to open at the start
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Print replies and events as lines of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    tab: TabArguments,
}

struct Shell {
    session: Session,
    json: bool,
    failed: bool,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let (json, attended) =
        (arguments.json, !arguments.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal());
    let browser = Browser::new(Options {
        attended,
        settings: arguments.watch.apply(arguments.tab.settings()),
        ..Options::default()
    });
    browser.subscribe(move |_, tab, event| match event {
        _ if !json => report::print_event(tab, event, true),
        Event::Warning(warning) => output::complain(warning),
        _ => report::event_in_json(tab, event)
            .iter()
            .for_each(|value| output::line(report::speaker(tab, event), Stream::Out, &report::json_line(value))),
    });
    let mut shell = Shell { session: Session::new(browser.clone(), Some(COMMAND_TIMEOUT)), json, failed: false };
    shell.session.perform(Command::Messages(arguments.watch.messages))?;
    arguments.watch.trace.map(|path| shell.session.start_trace(path, arguments.targets.is_empty())).transpose()?;
    if attended {
        output::line(Speaker::Shell, Stream::Out, &say!("shell.welcome").text(output::language()));
    }
    for target in &arguments.targets {
        match Target::parse(target).and_then(|target| shell.session.open(target)) {
            // With --json, only commands get replies.
            Ok(_) if json => {}
            Err(error) if json => output::complain(&error),
            result => shell.reply(&result),
        }
    }
    if attended {
        shell.converse()?
    } else {
        shell.follow_script()?
    }
    browser.close(&browser.tabs());
    Ok(if shell.failed && !json && !attended { exit::FAILED } else { 0 })
}

impl Shell {
    fn converse(&mut self) -> Result<()> {
        let browser = self.session.browser.clone();
        let mut prompt = prompt::Prompt::new(browser.clone())?;
        let interrupted = browser.clone();
        // Ctrl-C ends the command that is waiting for a tab; a second one ends the browser.
        exit::on_signal(move |signal| signal == Signal::SIGINT && !interrupted.interrupt(true));
        while let Some(line) = prompt.read()? {
            browser.interrupt(false);
            if !self.obey(&line) {
                break;
            }
        }
        Ok(())
    }

    fn follow_script(&mut self) -> Result<()> {
        for line in std::io::stdin().lock().split(b'\n') {
            if !self.obey(&encoding_rs::UTF_8.decode_with_bom_removal(&line?).0) {
                break;
            }
        }
        Ok(())
    }

    /// False after `quit`.
    fn obey(&mut self, line: &str) -> bool {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            return true;
        }
        let result = self.session.run_line(line);
        self.reply(&result);
        !matches!(result, Ok(Outcome::Quit))
    }

    fn reply(&mut self, result: &Result<Outcome>) {
        collector::catch_up(self.session.browser.id);
        self.failed |= result.is_err();
        if self.json {
            return output::line(Speaker::Shell, Stream::Out, &report::json_line(&report::reply_in_json(result)));
        }
        let words = report::reply_in_words(result, output::columns(Stream::Out).unwrap_or(120));
        let stream = if result.is_ok() { Stream::Out } else { Stream::Err };
        words.iter().for_each(|words| output::text(Speaker::Shell, stream, "", words));
    }
}
