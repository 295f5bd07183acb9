//! Notices a task that does not end. `timer` watches only while one is running, so there are no
//! heartbeats, and an idle tab never wakes.

use super::timer;
use parking_lot::Mutex;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::os;
use tabscope_runtime::browser::{self, settings};

const IDLE: u64 = 0;
/// The browser process has been told of the running task.
const REPORTED: u64 = u64::MAX;

/// When the running task counts as hung.
static DEADLINE: AtomicU64 = AtomicU64::new(IDLE);
static WATCHING: AtomicBool = AtomicBool::new(false);
/// Keeps the two reports in their order.
static REPORTING: Mutex<()> = Mutex::new(());

pub fn busy() {
    static TIMEOUT: LazyLock<u64> = LazyLock::new(|| settings().hang_timeout.as_nanos().try_into().unwrap_or(u64::MAX));
    DEADLINE.store(os::now_or_later().saturating_add(*TIMEOUT).min(REPORTED - 1), SeqCst);
    if !WATCHING.load(SeqCst) {
        WATCHING.store(true, SeqCst);
        timer::wake();
    }
}

pub fn idle() {
    if DEADLINE.swap(IDLE, SeqCst) == REPORTED {
        let _in_order = REPORTING.lock();
        browser::send(RendererToBrowser::Responsive);
    }
}

fn deadline() -> Option<u64> {
    Some(DEADLINE.load(SeqCst)).filter(|deadline| ![IDLE, REPORTED].contains(deadline))
}

/// When `timer` should look again. With None, the next task wakes it.
pub(super) fn next_check() -> Option<u64> {
    WATCHING.store(false, SeqCst);
    deadline().inspect(|_| WATCHING.store(true, SeqCst))
}

pub(super) fn check() {
    let Some(deadline) = deadline().filter(|deadline| *deadline <= os::now()) else { return };
    let _in_order = REPORTING.lock();
    if DEADLINE.compare_exchange(deadline, REPORTED, SeqCst, SeqCst).is_ok() {
        browser::send(RendererToBrowser::Unresponsive);
    }
}
