//! Decides every order in tabscope. It has no engine, no thread and no clock of its own.
//!
//! [`enabled`] has a pure function for each loop, which says what the platform allows to run next.
//! A [`policy`] picks one of those events. A child applies the policy of real time itself. On virtual
//! time it offers its events to the browser process, where one [`policy::Steering`] picks for all children.

pub mod enabled;
pub mod policy;
pub mod throttling;

pub const MILLISECOND: u64 = 1_000_000;
pub const FRAME_INTERVAL: u64 = 16_666_667;
