//! JavaScript without a DOM. Pages, workers and Node scripts all stand on this crate.
//!
//! Each thread that runs JavaScript has one [`agent::Agent`], which has a [`realm::Realm`] for each global
//! object. Other threads reach an agent only by handing tasks to its inbox; JavaScript values never leave it.

mod absent;
pub mod agent;
pub mod browser;
pub mod console;
mod digest;
mod encoding;
pub mod engine;
pub mod event_loop;
pub mod explain;
pub mod findings;
pub mod host;
mod intl;
pub mod memory;
pub mod messaging;
pub mod network;
pub mod os;
pub mod realm;
pub mod scheduler;
mod services;
pub mod source;
mod urls;

pub use absent::watched_class;
