//! Reading a saved trace, in the format of docs/trace-format.md.
//!
//! `file` and `event` parse it, and `index` finds things in it. `trace show` picks the rows of a
//! `sequence`, which `diagram` or `mermaid` draws. `trace why` does a `search`, follows the `chain`
//! of causes, works out the `delays` and tells the `story`.
//!
//! Anyone may have written the file, so no id, time or text in it is trusted.

mod chain;
mod delays;
mod diagram;
mod event;
mod file;
mod index;
mod mermaid;
mod search;
mod sequence;
mod story;
mod words;

use anyhow::{Result, bail};
use event::Kind;
use file::TraceFile;
use index::Trace;
use serde_json::value::RawValue;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Show {
    /// A file that --trace wrote
    file: PathBuf,
    #[command(flatten)]
    filter: sequence::Filter,
    /// Draw for the terminal, or for notes and slides
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Stop after this many rows; 0 for all [default: 2000, or 400 for Mermaid]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Mermaid,
}

#[derive(clap::Args)]
pub struct Why {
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
}

pub fn show(args: Show, out: &mut dyn Write) -> Result<()> {
    let file = TraceFile::open(&args.file)?;
    let trace = Trace::new(file.events(|kind| kind != Kind::Other)?);
    let limit = match (args.limit, args.format) {
        (Some(0), _) => usize::MAX,
        (Some(limit), _) => limit,
        (None, Format::Text) => 2000,
        // Mermaid refuses a diagram of more than 50,000 characters.
        (None, Format::Mermaid) => 400,
    };
    let sequence = sequence::select(&trace, &args.filter, limit)?;
    match args.format {
        Format::Text => diagram::draw(&sequence, words::terminal_columns(), out)?,
        Format::Mermaid => mermaid::draw(&sequence, out)?,
    }
    Ok(())
}

pub fn why(args: Why, out: &mut dyn Write) -> Result<()> {
    let file = TraceFile::open(&args.file)?;
    let trace = Trace::new(file.events(|kind| kind != Kind::Other)?);
    let (matches, text, nth) = (search::matches(&trace, &args.text), words::quoted(&args.text), args.nth.get());
    if matches.is_empty() {
        bail!("no console line, crash, task or message in {} contains {text}", args.file.display());
    }
    let Some(target) = matches.get(nth - 1) else {
        bail!("--nth {nth} is too large: {text} is in only {}", words::count(matches.len(), "event"));
    };
    story::tell(&trace, &chain::follow(&trace, target), args.all, out)?;
    if matches.len() > 1 {
        writeln!(out, "\nThis is match {nth} of {} for {text}. Pick another with --nth N.", matches.len())?;
    }
    Ok(())
}

/// Every whole event of the file, as it was written, and whether the file is whole.
pub fn raw_events(path: &Path) -> Result<(Vec<Box<RawValue>>, bool)> {
    let file = TraceFile::open(path)?;
    let events = file.events(|_| true)?;
    let raw: serde_json::Result<_> = events.iter().map(|event| RawValue::from_string(event.json.into())).collect();
    Ok((raw?, file.is_whole()))
}
