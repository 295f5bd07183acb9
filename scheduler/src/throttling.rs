//! When the timers of a background tab may run, as in Chromium.
//! <https://developer.chrome.com/blog/timer-throttling-in-chrome-88>

use crate::MILLISECOND;

const SECOND: u64 = 1000 * MILLISECOND;
const MINUTE: u64 = 60 * SECOND;
/// A page that changes its title is telling the user something, and is spared the worst for this long.
const TITLE_EXEMPTION: u64 = 3 * SECOND;

/// How far a delayed task can be put off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Throttling {
    /// To the next whole second.
    Ordinary,
    /// The same, and once the tab has been hidden for a while, to once a minute.
    Intensive,
}

impl Throttling {
    /// A timer's level is 1 unless another timer has set it. None if it is not throttled.
    pub fn of_timer(timeout: i32, nesting_level: u32) -> Option<Throttling> {
        if nesting_level >= 5 { Some(Throttling::Intensive) } else { (timeout > 0).then_some(Throttling::Ordinary) }
    }
}

/// The wake-ups of one hidden document.
pub struct WakeUps {
    intensive_from: u64,
    last_intensive: u64,
}

impl WakeUps {
    pub fn since(now: u64, has_loaded: bool) -> WakeUps {
        WakeUps { intensive_from: now + if has_loaded { MINUTE } else { 5 * MINUTE }, last_intensive: 0 }
    }

    /// When a task with that deadline runs.
    pub fn time_for(&self, deadline: u64, throttling: Throttling) -> u64 {
        let aligned = deadline.div_ceil(SECOND).saturating_mul(SECOND);
        if throttling == Throttling::Ordinary || aligned < self.intensive_from {
            aligned
        } else {
            aligned.max(self.last_intensive + MINUTE)
        }
    }

    pub fn note_intensive_wake_up(&mut self, now: u64) {
        self.last_intensive = now / SECOND * SECOND;
    }

    pub fn note_new_title(&mut self, now: u64) {
        self.intensive_from = self.intensive_from.max(now + TITLE_EXEMPTION);
    }
}
