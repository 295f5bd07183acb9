//! What the end-to-end tests share: ways to start the real binary, to serve it pages and to watch it.

#![allow(dead_code, unused_imports, reason = "each test target uses a part of this")]

mod folder;
pub mod proc;
mod process;
mod server;
mod shell;
mod witness;

pub use folder::Folder;
pub use process::{Output, Process, run, run_with_input, tabscope, tabscope_after};
pub use server::{ClosedPort, Request, Server};
pub use shell::{FLOOD, Shell, Tab};
pub use witness::Witness;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long a test waits for anything. Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(90);
pub const MB: usize = 1 << 20;

pub fn binary() -> PathBuf {
    std::env::var_os("TABSCOPE").map_or_else(|| env!("CARGO_BIN_EXE_tabscope").into(), PathBuf::from)
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A count that an environment variable can raise for a longer run.
pub fn setting(variable: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{variable} must be a number"));
    std::env::var(variable).map_or(default, parse)
}

pub fn seed() -> u64 {
    setting("TABSCOPE_SEED", 1)
}

/// Waits for something that sends no event, such as a change in /proc.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let (start, mut pause) = (Instant::now(), Duration::from_micros(250));
    while !holds() {
        assert!(start.elapsed() < TIMEOUT, "waited in vain until {what}");
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(20));
    }
}

/// Waits until a count that has begun to grow stands still, and gives it.
#[track_caller]
pub fn level_off(what: &str, mut count: impl FnMut() -> usize) -> usize {
    let (mut last, mut since) = (0, Instant::now());
    eventually(&format!("{what} levels off"), || {
        let now = count();
        if now != last {
            (last, since) = (now, Instant::now());
        }
        last > 0 && since.elapsed() > Duration::from_millis(700)
    });
    last
}

#[track_caller]
pub fn assert_mentions(text: impl AsRef<str>, words: &str) {
    let text = text.as_ref();
    assert!(text.to_lowercase().contains(&words.to_lowercase()), "expected {words:?} in:\n{text}");
}
