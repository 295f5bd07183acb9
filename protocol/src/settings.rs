//! What a child must know before it runs any JavaScript.

use serde::{Deserialize, Serialize};
use std::time::Duration;
use tabscope_words::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub sandbox: bool,
    pub hang_timeout: Duration,
    pub memory_limit_mb: usize,
    pub viewport: (u32, u32),
    pub policy: Policy,
    /// Whether this is one run of an exploration. Its changes to files then stay in memory, it asks before any other
    /// effect, and frames that cannot matter are not laid out.
    pub is_trial: bool,
    /// Whether a test driver is attached, which then sets up each document.
    pub is_driven: bool,
    pub instrument: Instrument,
    pub explain: bool,
    pub language: Language,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            sandbox: true,
            hang_timeout: Duration::from_secs(5),
            memory_limit_mb: 1024,
            viewport: (800, 600),
            policy: Policy::RealTime,
            is_trial: false,
            is_driven: false,
            instrument: Instrument::Off,
            explain: false,
            language: Language::English,
        }
    }
}

/// How the scheduler picks among the events that are enabled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Policy {
    /// Whichever became ready first, by the machine's clock.
    RealTime,
    /// The natural order, on a clock that skips waiting.
    VirtualTime,
    /// On virtual time, in the order of a schedule. Replay and exploration both use this.
    Schedule,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instrument {
    Off,
    /// Microtasks get source positions.
    Sites,
    /// Each statement and each changed frame is recorded as well.
    Steps,
}
