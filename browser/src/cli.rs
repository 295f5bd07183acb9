//! The command line.

use crate::output::{self, Stream};
use crate::tabs::Browser;
use crate::trace::{self, FileSink, MessagesSink};
use crate::{demo, exit, explore, inspector, os, run, shell};
use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tabscope_protocol::messages::{Instrument, Language, Pace, Settings};

const EXAMPLES: &str = "\
A TARGET is a URL, a path to an HTML or JavaScript file, host:port/path, or - for standard input.

Try:
  tabscope demo                    one tab crashes, one hangs, the rest go on
  tabscope about:worker            a prompt, with a built-in page open
  tabscope run --explain app.js    narrate the event loop
  tabscope inspect                 see it all in your own browser";

/// A small, real multiprocess browser that you can see inside
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    shell: shell::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Launch the browser with a prompt (the default); piped input runs as a script
    Shell(shell::Arguments),
    /// Open one tab for each target, print their consoles, and end when all are idle
    Run(run::Arguments),
    /// Run a script on Node's event loop
    Node(run::NodeArguments),
    /// Play a built-in lesson; with no name, the one on crash isolation
    Demo(demo::Arguments),
    /// Serve the inspector on loopback, and print its address
    Inspect(inspector::Arguments),
    /// Run a page or a Node script in every order that the platform allows
    Explore(explore::Arguments),
    /// Read a saved trace
    #[command(subcommand)]
    Trace(TraceCommand),
    /// Print a script that completes tabscope's arguments in your shell
    Completions { shell: clap_complete::Shell },
    /// Enter a renderer's sandbox, and report what it refuses
    #[command(hide = true)]
    SandboxCheck,
}

#[derive(Subcommand)]
enum TraceCommand {
    /// Draw a trace as a sequence diagram
    Show(trace::read::Show),
    /// Follow a console line or an event back to its first cause
    Why(trace::read::Why),
    /// Print one self-contained page with the trace's timeline and steps
    Html {
        /// A trace that --trace wrote
        file: PathBuf,
        #[command(flatten)]
        language: LanguageArguments,
    },
}

impl Cli {
    /// Gives the exit code.
    pub fn run(self) -> Result<i32> {
        let is_command = |word: &&String| !Path::new(word).exists() && Cli::command().find_subcommand(word).is_some();
        if let Some(command) = self.shell.targets.first().filter(is_command) {
            output::complain(&format!("options go after the command: tabscope {command} [OPTIONS]"));
            return Ok(exit::USAGE);
        }
        match self.command.unwrap_or(Command::Shell(self.shell)) {
            Command::Shell(arguments) => shell::main(arguments),
            Command::Run(arguments) => run::main(arguments),
            Command::Node(arguments) => run::node(arguments),
            Command::Trace(TraceCommand::Show(arguments)) => print(|out| trace::read::show(arguments, out)),
            Command::Trace(TraceCommand::Why(arguments)) => print(|out| trace::read::why(arguments, out)),
            Command::Trace(TraceCommand::Html { file, language }) => {
                print(|out| Ok(out.write_all(inspector::page::for_trace(&file, language.chosen())?.as_bytes())?))
            }
            Command::Demo(arguments) => demo::main(arguments),
            Command::Inspect(arguments) => inspector::main(arguments),
            Command::Explore(arguments) => explore::main(arguments),
            Command::Completions { shell } => print(|out| {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "tabscope", &mut script);
                Ok(out.write_all(&script)?)
            }),
            Command::SandboxCheck => print(|out| Ok(writeln!(out, "{}", os::check_sandbox()?)?)),
        }
    }
}

/// For a command that only writes a report, and may be piped into `head`.
fn print(report: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<i32> {
    let mut out = std::io::BufWriter::new(std::io::stdout());
    match report(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            Ok(0)
        }
        result => result.map(|()| 0),
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("{text} is not a number of seconds between 0 and a year"))
}

fn viewport(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=8192).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| "give it as WIDTHxHEIGHT, each between 1 and 8192".into())
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    En,
    #[value(alias = "zh-CN")]
    Zh,
}

#[derive(Args, Clone, Default)]
pub struct LanguageArguments {
    /// The language of explanations and lessons [default: that of your locale]
    #[arg(long)]
    lang: Option<Lang>,
}

impl LanguageArguments {
    /// None when neither the option nor the locale tells.
    pub fn chosen(&self) -> Option<Language> {
        let locale = || {
            ["LC_ALL", "LC_MESSAGES", "LANG"]
                .iter()
                .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
        };
        match self.lang {
            Some(Lang::En) => Some(Language::English),
            Some(Lang::Zh) => Some(Language::Chinese),
            None => locale().filter(|locale| locale.starts_with("zh")).map(|_| Language::Chinese),
        }
    }

    pub fn language(&self) -> Language {
        self.chosen().unwrap_or(Language::English)
    }
}

/// What every command that opens tabs takes.
#[derive(Args, Clone)]
pub struct TabArguments {
    /// How long a tab may stay busy or stopped before it is reported
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    hang_timeout: Duration,
    /// For each tab
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// The size of a tab's picture
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = viewport)]
    viewport: (u32, u32),
    /// Leave renderers outside the sandbox, for debugging
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    pub language: LanguageArguments,
}

impl TabArguments {
    pub fn settings(&self) -> Settings {
        Settings {
            sandbox: !self.no_sandbox,
            hang_timeout: self.hang_timeout,
            memory_limit_mb: self.memory_limit as usize,
            viewport: self.viewport,
            language: self.language.language(),
            ..default_settings()
        }
    }
}

pub fn default_settings() -> Settings {
    Settings {
        sandbox: true,
        hang_timeout: Duration::from_secs(5),
        memory_limit_mb: 1024,
        viewport: (800, 600),
        pace: Pace::Real,
        instrument: Instrument::Off,
        explain: false,
        language: Language::English,
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Detail {
    /// Source positions for microtasks
    Sites,
    /// Also every statement, and each changed frame
    Steps,
}

/// The ways to watch a run.
#[derive(Args, Clone)]
pub struct WatchArguments {
    /// Record a trace, which `tabscope trace` and Perfetto read
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Add probes to the source, so that a trace has more detail
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true, default_missing_value = "sites")]
    instrument: Option<Detail>,
    /// Print each message between processes on standard error
    #[arg(long)]
    pub messages: bool,
    /// Narrate the event loop on standard error
    #[arg(long)]
    explain: bool,
    /// Skip waiting, and make clocks and Math.random repeatable
    #[arg(long)]
    virtual_time: bool,
}

impl WatchArguments {
    pub fn apply(&self, settings: Settings) -> Settings {
        let instrument = match self.instrument {
            Some(Detail::Steps) => Instrument::Steps,
            None if !self.explain => Instrument::Off,
            _ => Instrument::Sites,
        };
        Settings {
            instrument,
            explain: self.explain,
            pace: if self.virtual_time { Pace::Virtual } else { Pace::Real },
            ..settings
        }
    }

    /// The sinks last until the process exits.
    pub fn attach(&self, browser: &Browser) -> Result<()> {
        if let Some(path) = &self.trace {
            trace::attach(browser.number, FileSink::create(path)?)?;
        }
        if self.messages {
            trace::attach(browser.number, MessagesSink::new(Stream::Err, output::columns(Stream::Err).unwrap_or(200)))?;
        }
        Ok(())
    }
}
