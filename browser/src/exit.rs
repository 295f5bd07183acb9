//! Every way out of the browser process leads through here, so that traces are whole and no child
//! is left.

use crate::tabs::supervisor;
use crate::{output, trace};
use nix::sys::signal::{SigSet, Signal};
use parking_lot::Mutex;
use std::sync::Arc;

pub const FAILED: i32 = 1;
pub const USAGE: i32 = 2;
pub const CRASHED: i32 = 3;
pub const TIMED_OUT: i32 = 4;

/// True if it has dealt with the signal, and the process goes on.
type Handler = Arc<dyn Fn(Signal) -> bool + Send + Sync>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

pub fn on_signal(handler: impl Fn(Signal) -> bool + Send + Sync + 'static) {
    *HANDLER.lock() = Some(Arc::new(handler));
}

/// Must come before any other thread starts, since threads inherit which signals are blocked.
pub fn catch_signals() {
    let signals: SigSet = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP].into_iter().collect();
    let wait = move || {
        while let Ok(signal) = signals.wait() {
            let handler = HANDLER.lock().clone();
            if !handler.is_some_and(|handler| handler(signal)) {
                abandon(128 + signal as i32);
            }
        }
    };
    if signals.thread_block().is_ok() && std::thread::Builder::new().name("signals".into()).spawn(wait).is_err() {
        signals.thread_unblock().ok();
    }
}

/// Exits once all output has been written.
pub fn finish(code: i32) -> ! {
    let code = clean_up(code);
    output::flush(None);
    std::process::exit(code)
}

/// Exits soon, even if no one reads the output.
pub fn abandon(code: i32) -> ! {
    let code = clean_up(code);
    output::flush(Some(std::time::Duration::from_millis(300)));
    std::process::exit(code)
}

fn clean_up(code: i32) -> i32 {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _exiting = ONE_AT_A_TIME.lock();
    supervisor::kill_all();
    if trace::detach_all() || code != 0 { code } else { FAILED }
}
