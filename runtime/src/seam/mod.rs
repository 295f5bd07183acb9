//! The one seam for nondeterminism: clocks, randomness, and what runs next.
//!
//! On real time these are the machine's. Otherwise the clock is a counter, randomness is seeded,
//! and the `conductor` lets one task run at a time across all agents. The `agenda` knows which
//! orders the platform allows, and the `chooser` picks among them as a schedule says.

pub mod agenda;
mod chooser;
pub mod conductor;
pub mod quiet;

pub use conductor::{check_schedule_was_used, follow};

use crate::engine::{Binary, Js, Natives, Text, type_error};
use crate::event_loop::Plan;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};
use tabscope_protocol::messages::Pace;
use tabscope_protocol::os;

pub const MILLISECOND: u64 = 1_000_000;
/// What each task and each reading of the clock takes on virtual time, so that busy-waits end.
const STEP: u64 = 10_000;
/// Virtual time starts at 2025-01-01T00:00:00Z.
const VIRTUAL_EPOCH_MS: f64 = 1_735_689_600_000.0;

static PACE: OnceLock<Pace> = OnceLock::new();
static VIRTUAL_NOW: AtomicU64 = AtomicU64::new(0);
static ORIGIN: OnceLock<(u64, f64)> = OnceLock::new();
static SEEDED: LazyLock<Mutex<fastrand::Rng>> = LazyLock::new(|| Mutex::new(fastrand::Rng::with_seed(1)));

pub(crate) fn set_pace(pace: Pace) {
    PACE.get_or_init(|| pace);
}

#[inline]
pub fn is_virtual() -> bool {
    PACE.get().is_some_and(|pace| *pace != Pace::Real)
}

/// Whether a schedule decides the order.
#[inline]
pub fn is_steered() -> bool {
    matches!(PACE.get(), Some(Pace::Replay { .. } | Pace::Explore))
}

/// Whether a schedule decides the order, and may use the choices that came with version 2 of tokens.
/// An older one replays without them, as it was made.
pub fn is_steered_since_version_2() -> bool {
    is_steered() && PACE.get() != Some(&Pace::Replay { version: 1 })
}

#[inline]
pub fn is_exploring() -> bool {
    PACE.get() == Some(&Pace::Explore)
}

/// The page's clock, in nanoseconds.
#[inline]
pub fn now() -> u64 {
    if is_virtual() { VIRTUAL_NOW.load(Relaxed) } else { os::now() }
}

pub fn after(ms: f64) -> u64 {
    now().saturating_add((ms * MILLISECOND as f64).ceil() as u64)
}

pub(crate) fn advance() {
    VIRTUAL_NOW.fetch_add(STEP, Relaxed);
}

/// Virtual time never goes back.
pub fn jump_to(time: u64) {
    VIRTUAL_NOW.fetch_max(time, Relaxed);
}

/// Makes this moment the zero of `performance.now()`.
pub fn start_clock() {
    ORIGIN.get_or_init(|| (now(), wall_clock_ms()));
}

fn wall_clock_ms() -> f64 {
    let since_1970 = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1e3;
    if is_virtual() { VIRTUAL_EPOCH_MS } else { since_1970() }
}

/// A time of the page's clock as scripts see it: milliseconds since the origin, in steps of 5 µs.
pub fn time_stamp(time: u64) -> f64 {
    ORIGIN.get().map_or(0.0, |(origin, _)| (time.saturating_sub(*origin) / 5_000) as f64 / 200.0)
}

pub fn random_bytes(length: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    if is_virtual() {
        SEEDED.lock().fill(&mut bytes);
    } else {
        getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    }
    Ok(bytes)
}

/// For glue, where the platform allows two things in either order: whether the schedule puts `rival` first.
fn comes_first(Text(rival): Text, Text(usual): Text) -> bool {
    let events = || [usual, rival].into_iter().map(Plan::origin).collect::<Option<Vec<_>>>();
    is_steered_since_version_2() && events().is_some_and(|events| conductor::choose(events) == 1)
}

pub(crate) fn install(natives: &Natives) {
    natives.add("isVirtualTime", is_virtual);
    natives.add("isSteeredSinceVersion2", is_steered_since_version_2);
    natives.add("comesFirst", comes_first);
    natives.add("now", || {
        if is_virtual() {
            advance();
        }
        time_stamp(now())
    });
    natives.add("timeStamp", || time_stamp(now()));
    natives.add("timeOrigin", || ORIGIN.get().map_or_else(wall_clock_ms, |(_, ms)| *ms));
    natives.add("random", || if is_virtual() { SEEDED.lock().f64() } else { fastrand::f64() });
    natives.add("randomBytes", |length: usize| -> Js<_> {
        random_bytes(length).map(Binary).map_err(|error| type_error(&error.to_string()))
    });
}
