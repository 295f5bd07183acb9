//! Notices a task that does not end. `timer` watches only while one is running, so there are no
//! heartbeats, and an idle tab never wakes.

use super::timer;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::os;
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::scheduler::{MILLISECOND, scheduler};

const IDLE: u64 = 0;
/// The browser process has been told of the running task.
const REPORTED: u64 = u64::MAX;
/// The watchdog looks this often within one hang timeout.
const LOOKS: u64 = 16;

/// When the running task began, by the scheduler's work clock.
static TASK_START: AtomicU64 = AtomicU64::new(IDLE);
/// The same, but it stays. It tells one task from another.
static LATEST_START: AtomicU64 = AtomicU64::new(IDLE);
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// Keeps the two reports in their order.
static REPORTING: Mutex<()> = Mutex::new(());

pub fn busy() {
    let now = scheduler().work_clock();
    LATEST_START.store(now, SeqCst);
    TASK_START.store(now, SeqCst);
    if !IS_WATCHING.load(SeqCst) {
        IS_WATCHING.store(true, SeqCst);
        timer::wake();
    }
}

pub fn idle() {
    if TASK_START.swap(IDLE, SeqCst) == REPORTED {
        let _in_order = REPORTING.lock();
        browser::send(RendererToBrowser::Responsive);
    }
}

pub fn latest_task() -> u64 {
    LATEST_START.load(SeqCst)
}

/// The running task, if it has run for that many nanoseconds or has been reported.
pub fn task_longer_than(limit: u64) -> Option<u64> {
    match TASK_START.load(SeqCst) {
        IDLE => None,
        REPORTED => Some(latest_task()),
        start => (scheduler().work_clock().saturating_sub(start) >= limit).then_some(start),
    }
}

fn running_task() -> Option<u64> {
    Some(TASK_START.load(SeqCst)).filter(|start| ![IDLE, REPORTED].contains(start))
}

fn timeout() -> u64 {
    settings().hang_timeout.as_nanos().try_into().unwrap_or(u64::MAX)
}

fn interval() -> u64 {
    (timeout() / LOOKS).max(MILLISECOND)
}

/// What `timer` knows of the running task.
#[derive(Default)]
pub(super) struct Watchdog {
    task_start: u64,
    last_look: u64,
    busy_for: u64,
}

impl Watchdog {
    /// When `timer` should look again. With None, the next task wakes it.
    pub fn next_look(&self) -> Option<u64> {
        IS_WATCHING.store(false, SeqCst);
        running_task().inspect(|_| IS_WATCHING.store(true, SeqCst)).map(|_| os::now() + interval())
    }

    pub fn look(&mut self) {
        let Some(start) = running_task() else { return };
        if start != self.task_start {
            *self = Watchdog { task_start: start, last_look: start, busy_for: 0 };
        }
        // A much longer gap means that the whole process was stopped, as by Ctrl-Z. That is not a hang.
        let now = scheduler().work_clock();
        self.busy_for += now.saturating_sub(std::mem::replace(&mut self.last_look, now)).min(2 * interval());
        if self.busy_for >= timeout() {
            let _in_order = REPORTING.lock();
            if TASK_START.compare_exchange(start, REPORTED, SeqCst, SeqCst).is_ok() {
                browser::send(RendererToBrowser::Unresponsive);
            }
        }
    }
}
