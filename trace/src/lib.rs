//! Trace files, in the format of docs/trace-format.md, and all that is said about them.
//!
//! An [`Assembler`] turns one process's records into [`Event`]s for a [`Sink`], and [`read`] reads them back.
//! `narration` has the one sentence for each thing that happens: [`explain`] prints it during a run, and the
//! inspector shows it at a step.

mod assembler;
mod documents;
mod event;
pub mod explain;
pub mod folding;
mod narration;
mod provisional;
pub mod read;
pub mod secrets;
mod sink;

pub use assembler::{Assembler, ProcessKind};
pub use documents::HostedDocument;
pub use event::{Args, Category, Event, Metadata, Phase};
pub use sink::{FileSink, Sink};
