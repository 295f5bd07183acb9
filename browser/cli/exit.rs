//! Every way out of the browser process leads through here, so that traces are whole and no child
//! is left.

use crate::output;
use nix::sys::signal::{SigSet, Signal};
use parking_lot::Mutex;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tabscope_browser::{Result, collector, os};
use tabscope_explore::Verdict;
use tabscope_words::{Phrase, say};

pub const FAILED: i32 = 1;
pub const USAGE: i32 = 2;
pub const CRASHED: i32 = 3;
/// Time ran out, or a search did not cover enough.
pub const INCOMPLETE: i32 = 4;

/// `npx` and the npm package's launcher get Ctrl-C too, and pass it on. Those copies are no second Ctrl-C.
const COPY_DELAY: Duration = Duration::from_millis(500);

/// True if it has dealt with the signal, and the process goes on.
type Handler = Arc<dyn Fn(Signal) -> bool + Send + Sync>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub fn on_signal(handler: impl Fn(Signal) -> bool + Send + Sync + 'static) {
    *HANDLER.lock() = Some(Arc::new(handler));
}

/// Must come before any other thread starts, since threads inherit which signals are blocked.
pub fn catch_signals() {
    let signals: SigSet =
        [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGTSTP, Signal::SIGUSR1, Signal::SIGUSR2]
            .into_iter()
            .filter(|signal| !os::is_ignored(*signal))
            .collect();
    let wait = move || {
        let mut typed: Option<(Signal, Instant)> = None;
        while let Ok((signal, is_typed)) = os::wait_for_signal(&signals) {
            if is_typed {
                typed = Some((signal, Instant::now()));
            } else if typed.is_some_and(|(last, time)| last == signal && time.elapsed() < COPY_DELAY) {
                continue;
            }
            let handler = HANDLER.lock().clone();
            if signal == Signal::SIGTSTP {
                tabscope_browser::suspend_with_children();
            } else if !handler.is_some_and(|handler| handler(signal)) {
                abandon(128 + signal as i32);
            }
        }
    };
    if signals.thread_block().is_ok() && std::thread::Builder::new().name("signals".into()).spawn(wait).is_err() {
        signals.thread_unblock().ok();
    }
}

pub fn for_usage(why: Phrase) -> Result<i32> {
    output::complain(&why);
    Ok(USAGE)
}

pub fn for_verdict(verdict: Verdict) -> i32 {
    match verdict {
        Verdict::NoRace => 0,
        Verdict::Fault => FAILED,
        Verdict::Incomplete => INCOMPLETE,
    }
}

/// A closed pipe, as after `| head`, ends a program quietly.
pub fn for_output_failure(error: io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        abandon(128 + libc::SIGPIPE);
    }
    output::complain(&say!("cli.no-output", error));
    abandon(FAILED)
}

/// Exits with `FAILED` from another thread, since exiting may have to wait for this one.
pub fn fail_soon() {
    HAS_FAILED.store(true, Relaxed);
    std::thread::spawn(|| finish(FAILED));
}

/// Exits once all output has been written.
pub fn finish(code: i32) -> ! {
    let code = clean_up(code);
    output::flush(None);
    std::process::exit(code)
}

/// Exits soon, even if no one reads the output.
fn abandon(code: i32) -> ! {
    let code = clean_up(code);
    output::flush(Some(Duration::from_millis(300)));
    std::process::exit(code)
}

fn clean_up(code: i32) -> i32 {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _exiting = ONE_AT_A_TIME.lock();
    tabscope_browser::kill_all_children();
    let endings = collector::detach_all();
    endings.iter().filter_map(|ending| ending.as_ref().map_or_else(Some, Option::as_ref)).for_each(output::complain);
    if HAS_FAILED.load(Relaxed) || (code == 0 && endings.iter().any(Result::is_err)) { FAILED } else { code }
}
