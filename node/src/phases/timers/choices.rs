//! What the timers phase could do next had the clock been a little different, for a schedule to pick from.

use super::{TIMERS, Timer, Timers};
use crate::event_loop::is_alive;
use crate::phases::{has_callbacks_waiting, poll};
use tabscope_protocol::Id;
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::seam::{self, MILLISECOND, conductor};

/// A timer's handle, or None for ending the phase.
type Choice = Option<Id>;

/// `due` is the timer that the clock has made due. `horizon` is when the phase began, and
/// `last_list` the duration of the last timer that ran in it.
pub fn next(due: Choice, now: &mut u64, horizon: Id, last_list: Option<u64>) -> Choice {
    let is_ending = !is_alive();
    let (options, events): (Vec<Choice>, Vec<_>) = TIMERS.with_borrow(|timers| {
        let mut options = timers.allowed_next(due, *now, horizon, last_list, is_ending);
        if last_list.is_some()
            && !options.is_empty()
            && due.is_some_and(|due| could_miss(&timers.by_handle[&due], *now))
        {
            options.push(None);
        }
        let event = |option: Choice| match option {
            Some(handle) => timers.by_handle[&handle].plan.event.clone(),
            None => Plan::origin("the end of the timers phase"),
        };
        options.into_iter().filter_map(|option| Some((option, event(option)?))).unzip()
    });
    let chosen = if events.is_empty() { return None } else { options[conductor::choose(events)] };
    TIMERS.with_borrow_mut(|timers| match (chosen, due) {
        (Some(handle), _) => *now = timers.by_handle[&handle].expiry().max(*now),
        (None, Some(missed)) => timers.postpone_from(missed),
        (None, None) => {}
    });
    seam::jump_to(*now * MILLISECOND);
    chosen
}

/// Whether a timer that is only just due misses this phase, to any effect, if the clock ticked before it was set.
fn could_miss(timer: &Timer, now: u64) -> bool {
    let could_be_overtaken =
        || has_callbacks_waiting() || conductor::expects_any_after(Id::NONE) || crate::script().node10;
    seam::is_steered_since_version_2() && timer.expiry() == now && !timer.is_postponed && could_be_overtaken()
}

impl Timers {
    /// The natural choice is first.
    fn allowed_next(&self, due: Choice, now: u64, horizon: Id, last_list: Option<u64>, is_ending: bool) -> Vec<Choice> {
        let older = || self.heads().filter(|(_, timer)| timer.plan.id < horizon && !timer.outlasts_the_run());
        let first = due
            .map(|handle| (handle, &self.by_handle[&handle]))
            .or_else(|| older().min_by_key(|(_, timer)| timer.expiry()));
        let Some((handle, timer)) = first.filter(|(_, timer)| timer.plan.id < horizon) else { return Vec::new() };
        // A millisecond may have passed between the setting of two timers.
        let rivals = older().filter(|(_, other)| {
            other.plan.id < timer.plan.id && other.expiry() <= timer.expiry() + 1 && other.duration > timer.duration
        });
        // But once a timer is surely due, Node runs its list to the end, and picks lists by their own expiry.
        let list_expiry = |timer: &Timer| self.lists[&timer.duration].place.0;
        let rivals = rivals.filter(|(_, other)| {
            let is_close_call = last_list != Some(timer.duration) && list_expiry(other) <= list_expiry(timer) + 1;
            timer.expiry() >= now || is_close_call || !seam::is_steered_since_version_2()
        });
        let mut options: Vec<_> = std::iter::once(handle).chain(rivals.map(|(rival, _)| rival)).map(Some).collect();
        if due.is_none() {
            let is_near = timer.expiry() <= now + 1;
            let could_be_due = is_near || timer.waits < poll::waits();
            let would_be_overtaken = has_callbacks_waiting()
                || conductor::has_a_posted_message()
                || self.heads().any(|(_, other)| other.expiry() < timer.expiry())
                || (is_near && is_ending && seam::is_steered_since_version_2());
            let is_start_up = !self.has_run && is_near;
            if !(is_start_up || could_be_due && would_be_overtaken) {
                return Vec::new();
            }
            options.insert(if is_start_up { options.len() } else { 0 }, None);
        }
        options
    }

    /// As if the clock had ticked just before this timer was set.
    fn postpone_from(&mut self, handle: Id) {
        let (first, start) = (self.by_handle[&handle].plan.id, self.by_handle[&handle].start);
        for timer in self.by_handle.values_mut().filter(|timer| timer.plan.id >= first && timer.start == start) {
            (timer.start, timer.is_postponed) = (start + 1, true);
        }
    }
}
