//! The shell's commands, which the prompt, `--do`, lessons and the inspector all use.

mod line;
pub mod report;
mod session;
mod tables;

pub use line::{COMMANDS, Command, Line, TabCommand, seconds};
pub use session::{Outcome, Session, attach_trace_file};
