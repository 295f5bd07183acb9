//! The timers of a hidden document are parked here, and not on the timer thread. A *wake-up* is a task that hands over
//! those that may run by then, each with its own deadline, so they keep their order.

use super::{Plan, Ticket, scheduling};
use crate::realm::realm;
use crate::scheduler::{self, Wait, scheduler};
use std::cell::RefCell;
use std::collections::BTreeMap;
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::Source;
use tabscope_scheduler::throttling::{Throttling, WakeUps};

const BOTH: [Throttling; 2] = [Throttling::Ordinary, Throttling::Intensive];

/// Of one realm. Empty while it is visible.
#[derive(Default)]
pub(crate) struct Background(RefCell<Option<Hidden>>);

struct Hidden {
    wake_ups: WakeUps,
    parked: BTreeMap<(Throttling, u64, Id), Ticket<()>>,
    /// The time and the task of the next wake-up.
    next: Option<(u64, Id)>,
}

impl Hidden {
    /// When the first that is parked may run.
    fn time_for_first(&self, throttling: Throttling) -> Option<u64> {
        let mut parked = self.parked.range((throttling, 0, Id::NONE)..=(throttling, u64::MAX, Id::MAX));
        parked.next().map(|((_, deadline, _), _)| self.wake_ups.time_for(*deadline, throttling))
    }
}

/// No task may be planned or cancelled meanwhile.
fn if_hidden<T>(work: impl FnOnce(&mut Hidden) -> T) -> Option<T> {
    realm().background.0.borrow_mut().as_mut().map(work)
}

pub fn is_hidden() -> bool {
    if_hidden(|_| ()).is_some()
}

pub fn hide(has_loaded: bool) {
    let wake_ups = WakeUps::since(scheduler::now(), has_loaded);
    realm().background.0.replace(Some(Hidden { wake_ups, parked: BTreeMap::new(), next: None }));
    realm().timers.park_all();
}

pub fn show() {
    let Some(Hidden { parked, next, .. }) = realm().background.0.take() else { return };
    next.into_iter().for_each(|(_, task)| scheduling::cancel(task));
    parked.into_iter().for_each(|((_, deadline, _), ticket)| scheduler().expect_at(deadline, Wait::Timer, ticket));
}

pub fn note_new_title() {
    if_hidden(|hidden| hidden.wake_ups.note_new_title(scheduler::now()));
    plan_wake_up();
}

/// Has the ticket redeemed at its deadline, or at the first wake-up after that which its throttling allows.
#[inline]
pub(super) fn expect_at(deadline: u64, throttling: Option<Throttling>, ticket: Ticket<()>) {
    match throttling.filter(|_| is_hidden()) {
        Some(throttling) => {
            if_hidden(|hidden| hidden.parked.insert((throttling, deadline, ticket.id()), ticket));
            plan_wake_up();
        }
        None => scheduler().expect_at(deadline, Wait::Timer, ticket),
    }
}

/// For a task that will not run, or that is running already.
#[inline]
pub(super) fn forget(deadline: u64, task: Id) {
    if_hidden(|hidden| BOTH.into_iter().for_each(|throttling| _ = hidden.parked.remove(&(throttling, deadline, task))));
}

fn plan_wake_up() {
    let wanted = |hidden: &mut Hidden| {
        let time = BOTH.into_iter().filter_map(|throttling| hidden.time_for_first(throttling)).min()?;
        hidden.next.is_none_or(|(planned, _)| time < planned).then_some((time, hidden.next))
    };
    let Some((time, later)) = if_hidden(wanted).flatten() else { return };
    later.into_iter().for_each(|(_, task)| scheduling::cancel(task));
    let ms = time.saturating_sub(scheduler::now()).div_ceil(scheduler::MILLISECOND);
    let plan = Plan::delayed(Source::Timer, Kind::WakeUp, ms as f64);
    let task = scheduling::queue_at(plan, time, Wait::Timer, None, |()| {
        wake_up();
        Ok(())
    });
    if_hidden(|hidden| hidden.next = Some((time, task)));
}

fn wake_up() {
    let now = scheduler::now();
    let take_due = |hidden: &mut Hidden| {
        let (mut due, may_run) = (Vec::new(), BOTH.map(|it| hidden.time_for_first(it).is_some_and(|time| time <= now)));
        for (throttling, _) in BOTH.into_iter().zip(may_run).filter(|(_, may_run)| *may_run) {
            due.extend(hidden.parked.extract_if((throttling, 0, Id::NONE)..=(throttling, now, Id::MAX), |_, _| true));
            if throttling == Throttling::Intensive {
                hidden.wake_ups.note_intensive_wake_up(now);
            }
        }
        hidden.next = None;
        due
    };
    for ((_, deadline, _), ticket) in if_hidden(take_due).unwrap_or_default() {
        scheduler().expect_at(deadline, Wait::Timer, ticket);
    }
    plan_wake_up();
}
