//! `timeout` and `breakOnSigint`.

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::cell::Cell;
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tabscope_runtime::engine::{Js, Value, call, caught, interruption, undefined};
use tabscope_runtime::object;

static HAS_SIGNAL: AtomicBool = AtomicBool::new(false);

extern "C" fn note_signal(_: c_int) {
    HAS_SIGNAL.store(true, Relaxed);
}

/// Gives the action that it replaces.
fn on_sigint(action: &SigAction) -> Option<SigAction> {
    // SAFETY: the action is one that was there before, or ours, which only sets a flag.
    unsafe { sigaction(Signal::SIGINT, action) }.ok()
}

/// The timeout is in real time even on virtual time, where no time passes while a script runs.
pub fn run(steps: Value, timeout: Option<u32>, breaks_on_sigint: bool) -> Js<Value> {
    let deadline = timeout.map(|ms| Instant::now() + Duration::from_millis(ms.into()));
    let stopped_by: Rc<Cell<Option<&'static str>>> = Rc::default();
    let reason = stopped_by.clone();
    let should_stop = move || {
        if breaks_on_sigint && HAS_SIGNAL.swap(false, Relaxed) {
            reason.set(Some("signal"));
        } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            reason.set(Some("timeout"));
        }
        reason.get().is_some()
    };
    let ours = SigAction::new(SigHandler::Handler(note_signal), SaFlags::SA_RESTART, SigSet::empty());
    let usual = if breaks_on_sigint { on_sigint(&ours) } else { None };
    let result = interruption::run_until(should_stop, || call(&steps, &undefined(), &[]));
    if let Some(usual) = usual {
        on_sigint(&usual);
    }
    let value = if stopped_by.get().is_some() { result.unwrap_or_else(caught) } else { result? };
    object! { "stoppedBy": stopped_by.get(), "value": value }
}
