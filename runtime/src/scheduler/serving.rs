//! The poll phase of the script of `--server`. It shares its clock with the pages, so where another script would block
//! or move the clock on, this one asks for a turn.

use super::turns::{END_OF_POLL, HOLD_LIMIT, Polled};
use super::virtual_time::VirtualTime;
use super::{Poller, Scheduler};
use crate::event_loop::Plan;
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::schedule::{Enabled, Event, Name, Rank, Role};

/// The end of a wait, when the next timer is due. A timer that keeps nothing alive is no event of the program.
fn wake_up(io: &dyn Poller, due: u64) -> Enabled {
    let of_timer = |timer: Arc<Event>| Event { name: timer.name.child("due", 0), ..(*timer).clone() };
    let role = io.next_timer().map_or(Role::Fixed, |timer| Role::Choice(Arc::new(of_timer(timer))));
    Enabled { task: END_OF_POLL, agent: Name::default(), rank: Rank::Future(due), time: due, role }
}

impl VirtualTime {
    /// `due` is None if no timer is set, and `is_brief` if the phase may not wait. Tells whether it has waited.
    pub(super) fn poll_as_server(&self, io: &dyn Poller, due: Option<u64>, is_brief: bool) -> bool {
        let (mut horizon, mut was_woken, mut end_of_phase) = (Id::NONE, false, None);
        loop {
            let may_wait = !was_woken && !is_brief;
            if was_woken {
                io.wait(Some(Duration::ZERO));
            } else {
                self.gather_events(io, Some(if is_brief { Duration::ZERO } else { HOLD_LIMIT }));
                // All of them, or what is on offer would depend on how often the phase was disturbed.
                while !io.ready_sockets().is_empty() {
                    self.gather_events(io, Some(Duration::ZERO));
                }
                horizon = Id::next();
            }
            crate::network::flush();
            let has_more =
                io.has_other_work() || self.turns.expects_any_after(horizon) || !io.ready_sockets().is_empty();
            let end = if may_wait {
                due.map(|due| wake_up(io, due))
            } else if has_more {
                end_of_phase = end_of_phase.or_else(|| Plan::origin(Kind::EndOfPoll));
                let role = end_of_phase.clone().map_or(Role::Fixed, Role::Choice);
                Some(Enabled { task: END_OF_POLL, agent: Name::default(), rank: Rank::Outside, time: 0, role })
            } else {
                None
            };
            match self.turns.next_polled(horizon, end, may_wait) {
                Polled::Task(owner, task) => {
                    (was_woken, end_of_phase) = (true, None);
                    self.run_polled(io, &owner, task);
                }
                Polled::Disturbed => {}
                Polled::End => break,
            }
        }
        if let Some(due) = due.filter(|due| !was_woken && *due > self.now()) {
            self.clock.jump_to(due);
        }
        if !is_brief {
            self.clock.note_wait();
        }
        !is_brief
    }
}
