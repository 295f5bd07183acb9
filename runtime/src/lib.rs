//! JavaScript without a DOM. Pages, workers and Node scripts all stand on this crate.
//!
//! Each thread that runs JavaScript has one [`agent::Agent`]. Other threads reach it only by
//! handing tasks to its inbox; JavaScript values never leave their thread.

pub mod agent;
pub mod browser;
pub mod console;
mod encoding;
pub mod engine;
pub mod event_loop;
pub mod explain;
pub mod host;
pub mod memory;
pub mod messaging;
pub mod network;
pub mod os;
pub mod seam;
pub mod source;
mod urls;
