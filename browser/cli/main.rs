//! The one binary: the front ends over `tabscope_browser`, and the start of each child.
//!
//! The front ends are `shell`, `run`, `node`, `explore`, `traces`, `inspector`, `devtools` and `demo`. The other
//! modules are what they share, and import none of them.

mod commands;
mod demo;
mod devtools;
mod exit;
mod explore;
mod files;
mod inspector;
mod lessons;
mod messages;
mod node;
mod observer;
mod options;
mod output;
mod plan;
mod playground;
mod run;
mod saving;
mod shell;
mod suite;
mod traces;
mod trial;

use clap::{CommandFactory, Parser, Subcommand};
use std::path::Path;
use tabscope_browser::{Result, os};
use tabscope_runtime::memory::Counting;
use tabscope_words::say;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const EXAMPLES: &str = "\
A TARGET is a URL, a path to an HTML or JavaScript file, host:port/path, or - for standard input.

Try:
  tabscope demo                    one tab crashes, one hangs, the rest go on
  tabscope about:worker            a prompt, with a built-in page open
  tabscope run --explain app.js    narrate the event loop
  tabscope inspect                 see it all in your own browser

With --remote-debugging-pipe or --remote-debugging-port=N it starts as Chromium does, \
so Playwright and Puppeteer can launch it as their executablePath.";

/// A small, real multiprocess browser that you can see inside
#[derive(Parser)]
#[command(name = "tabscope", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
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
    Node(node::Arguments),
    /// Play a built-in lesson; with no name, the one on crash isolation
    Demo(demo::Arguments),
    /// Serve the inspector on loopback, and print its address
    Inspect(inspector::Arguments),
    /// Run pages, a Node script or Playwright tests in every order that the platform allows
    Explore(explore::Arguments),
    /// Run a flaky test in the order that `explore -- COMMAND` found
    Replay(suite::ReplayArguments),
    /// Serve the DevTools protocol on loopback, for Playwright and Puppeteer, and print its address
    Serve(devtools::Arguments),
    /// Read a saved trace
    Trace(traces::Arguments),
    /// Print a script that completes tabscope's arguments in your shell
    Completions { shell: clap_complete::Shell },
    /// Enter a renderer's sandbox, and report what it refuses
    #[command(hide = true)]
    SandboxCheck,
}

impl Cli {
    /// Gives the exit code.
    fn run(self) -> Result<i32> {
        let is_command = |word: &&String| !Path::new(word).exists() && Cli::command().find_subcommand(word).is_some();
        if let Some(command) = self.shell.targets.first().filter(is_command) {
            return exit::for_usage(say!("cli.options-first", command));
        }
        match self.command.unwrap_or(Command::Shell(self.shell)) {
            Command::Shell(arguments) => shell::main(arguments),
            Command::Run(arguments) => run::main(arguments),
            Command::Node(arguments) => node::main(arguments),
            Command::Trace(arguments) => traces::main(arguments),
            Command::Demo(arguments) => demo::main(arguments),
            Command::Inspect(arguments) => inspector::main(arguments),
            Command::Replay(arguments) => suite::replay(arguments),
            Command::Serve(arguments) => devtools::main(arguments),
            Command::Explore(arguments) => explore::main(arguments),
            Command::Completions { shell } => output::report(|out| {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "tabscope", &mut script);
                out.write_all(&script)
            }),
            Command::SandboxCheck => output::report(|out| writeln!(out, "{}", os::check_sandbox()?)),
        }
    }
}

fn main() {
    if let Some(targets) = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse::<Targets>().ok()) {
        let format = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_thread_names(true);
        tracing_subscriber::registry().with(format).with(targets).init();
    }
    let arguments: Vec<_> = std::env::args_os().collect();
    // A child starts before the command line's parser has cost it anything.
    if arguments.get(1).is_some_and(|first| first == "child") {
        tabscope_browser::become_child(&arguments[2..]);
    }
    let words: Vec<String> = arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let has_no_command = || words.first().is_none_or(|first| Cli::command().find_subcommand(first).is_none());
    let is_chromium = devtools::launch::is_wanted(&words) && has_no_command();
    // Among the descendants of a Node script, this binary is `process.execPath`.
    if let Some(lineage) = tabscope_node::Lineage::inherited().filter(|_| !is_chromium && has_no_command()) {
        tabscope_browser::become_node(lineage, words);
    }
    let cli = (!is_chromium).then(Cli::parse);
    exit::catch_signals();
    output::on_failure(exit::for_output_failure);
    os::raise_descriptor_limit();
    exit::finish(cli.map_or_else(|| devtools::launch::main(&words), Cli::run).unwrap_or_else(|error| {
        output::complain(&error);
        exit::FAILED
    }))
}
