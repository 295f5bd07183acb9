//! Runs a program in every order that the platform allows, and says how the outcomes differ.
//!
//! The scheduler knows which orders those are, and reports each choice that it had. This crate only
//! keeps track of which have been tried. docs/explore.md states the model.

mod explanation;
pub mod flaky;
mod frontier;
mod omissions;
mod probes;
mod report;
mod run;
mod search;
mod simplify;
pub mod token;
mod workers;

pub use report::{Reader, Report, Stop, Verdict};
pub use run::{Choice, Course, FailedCommand, Limits, Program, Run, Seen};
pub use search::{Budget, Failure, Progress, explore};
