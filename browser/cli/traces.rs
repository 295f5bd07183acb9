//! `tabscope trace`: reading a saved trace.

use crate::inspector;
use crate::options::LanguageArguments;
use crate::output::{self, Stream};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use tabscope_browser::Result;
use tabscope_protocol::text::one_line;
use tabscope_trace::read::sequence::{self, Filter};
use tabscope_trace::read::{self, Trace, TraceFile, diagram, mermaid};
use tabscope_words::say;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Draw a trace as a sequence diagram
    Show(Show),
    /// Follow a console line or an event back to its first cause
    Why(Why),
    /// Print one self-contained page with the trace's timeline and steps
    Html {
        /// A file that --trace wrote
        file: PathBuf,
        #[command(flatten)]
        language: LanguageArguments,
    },
}

#[derive(clap::Args)]
struct Show {
    /// A file that --trace wrote
    file: PathBuf,
    /// Only these tabs. Each filter can be repeated, or take a list with commas
    #[arg(long, value_name = "N", value_delimiter = ',')]
    tab: Vec<u32>,
    /// Only these threads, such as js, gui, timer, worker or worker-2
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    thread: Vec<String>,
    /// Only these kinds: task, microtask, ipc, handover, gui, blocked, phase, schedule, cancel, console, process, crash
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Start this many milliseconds into the recording
    #[arg(long, value_name = "MS")]
    from: Option<f64>,
    /// Draw for the terminal, or for notes and slides
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Stop after this many rows; 0 for all [default: 2000, or 400 for Mermaid]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    language: LanguageArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Mermaid,
}

#[derive(clap::Args)]
struct Why {
    /// A file that --trace wrote
    file: PathBuf,
    /// Part of a console line, or else of a crash, a task's name or a message
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Which match to follow. Exact ones come first, and then earlier ones
    #[arg(long, value_name = "N", default_value = "1")]
    nth: NonZeroUsize,
    /// Tell every step, however long the chain
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    language: LanguageArguments,
}

pub fn main(Arguments { command }: Arguments) -> Result<i32> {
    let (Command::Show(Show { file, language, .. })
    | Command::Why(Why { file, language, .. })
    | Command::Html { file, language }) = &command;
    let (chosen, language, file) = (language.chosen(), language.adopt(), TraceFile::open(file)?);
    let (trace, warnings) =
        if matches!(command, Command::Html { .. }) { file.read_all() } else { file.read_what_is_told() }?;
    for warning in warnings {
        eprintln!("{}", one_line(&say!("cli.warning", warning).text(language)));
    }
    match command {
        Command::Show(arguments) => show(&trace, arguments),
        Command::Why(Why { text, nth, all, .. }) => {
            let lines = read::why(&trace, &text, nth.get(), all, language)?;
            output::report(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))
        }
        Command::Html { .. } => {
            output::report(|out| out.write_all(inspector::page::for_trace(&trace, file.is_whole(), chosen).as_bytes()))
        }
    }
}

fn show(trace: &Trace, Show { tab, thread, kind, from, format, limit, .. }: Show) -> Result<i32> {
    let limit = match (limit, format) {
        (Some(0), _) => usize::MAX,
        (Some(limit), _) => limit,
        (None, Format::Text) => 2000,
        // Mermaid refuses a diagram of more than 50,000 characters.
        (None, Format::Mermaid) => 400,
    };
    let sequence = sequence::select(trace, &Filter { tab, thread, kind, from }, limit, output::language())?;
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let columns = asked.or_else(|| output::columns(Stream::Out)).unwrap_or(100).clamp(40, 1000);
    output::report(|out| match format {
        Format::Text => diagram::draw(&sequence, columns, out),
        Format::Mermaid => mermaid::draw(&sequence, out),
    })
}
