//! The browser process, and the one binary, which runs itself again for each child.
//!
//! `tabs` is the browser proper. `run`, `shell`, `demo`, `inspector` and `explore` are front ends
//! over it, `net` holds the sockets and `trace` collects what all processes record.

mod cli;
mod demo;
mod exit;
mod explore;
mod files;
mod inspector;
mod lessons;
mod net;
mod os;
mod output;
mod playground;
mod run;
mod shell;
mod tabs;
mod target;
mod token;
mod trace;

use clap::Parser;
use tabscope_runtime::memory::Counting;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn main() {
    tabscope_runtime::os::tune_allocator();
    if let Some(targets) = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse::<Targets>().ok()) {
        let format = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_thread_names(true);
        tracing_subscriber::registry().with(format).with(targets).init();
    }
    let arguments: Vec<_> = std::env::args_os().collect();
    // A child starts before the command line's parser has cost it anything.
    if arguments.get(1).is_some_and(|first| first == "child") {
        let Err(error) = tabs::supervisor::become_child(&arguments[2..]);
        tabscope_runtime::browser::give_up(&error);
    }
    let cli = cli::Cli::parse();
    exit::catch_signals();
    os::raise_descriptor_limit();
    exit::finish(cli.run().unwrap_or_else(|error| {
        output::complain(&format!("{error:#}"));
        exit::FAILED
    }))
}
