//! What Node's timers phase could do next, had the clock been a little different. Times are whole milliseconds.

use tabscope_protocol::Id;

/// The first timer of the list for one duration.
#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    pub handle: Id,
    pub task: Id,
    pub expiry: u64,
    pub duration: u64,
    /// What Node sorts the lists by. It can be earlier than the timer's own.
    pub list_expiry: u64,
    /// The loop has waited since it was set, for what could have been any length of time.
    pub has_waited: bool,
    /// A schedule has had the clock tick before it was set.
    pub is_postponed: bool,
    pub outlasts_the_run: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Phase {
    pub now: u64,
    /// The handle of the timer that the clock has made due.
    pub due: Option<Id>,
    /// Timers that were set after the phase began have greater ids.
    pub horizon: Id,
    /// The duration of the last timer that ran in this phase.
    pub last_list: Option<u64>,
    /// It comes right after the main script.
    pub is_first: bool,
    /// Nothing keeps the loop alive.
    pub is_last: bool,
    /// Something is sure to run before the next timers phase.
    pub has_callbacks_waiting: bool,
    /// Something may.
    pub expects_io: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    Timer(Id),
    EndOfPhase,
}

/// Empty when the phase can only end. `heads` are in the order of their lists.
pub fn enabled(heads: &[Head], phase: &Phase) -> Vec<Next> {
    let older = || heads.iter().filter(|head| head.task < phase.horizon && !head.outlasts_the_run);
    let due = heads.iter().find(|head| Some(head.handle) == phase.due);
    let first = due.or_else(|| older().min_by_key(|head| head.expiry));
    let Some(timer) = first.filter(|timer| timer.task < phase.horizon) else { return Vec::new() };
    let rivals = older().filter(|other| could_go_before(other, timer, phase));
    let mut options: Vec<Next> = std::iter::once(timer).chain(rivals).map(|head| Next::Timer(head.handle)).collect();
    let is_near = timer.expiry <= phase.now + 1;
    if due.is_some() {
        // A timer that is only just due misses this phase if the clock ticked before it was set.
        let could_miss = phase.last_list.is_some() && timer.expiry == phase.now && !timer.is_postponed;
        options.extend((could_miss && (phase.has_callbacks_waiting || phase.expects_io)).then_some(Next::EndOfPhase));
    } else if phase.is_first && is_near {
        // Node usually takes more than a millisecond from the main script to its first turn.
        options.push(Next::EndOfPhase);
    } else {
        let would_be_overtaken = phase.has_callbacks_waiting
            || heads.iter().any(|other| other.expiry < timer.expiry)
            || (is_near && phase.is_last);
        if !((is_near || timer.has_waited) && would_be_overtaken) {
            return Vec::new();
        }
        options.insert(0, Next::EndOfPhase);
    }
    options
}

fn could_go_before(other: &Head, timer: &Head, phase: &Phase) -> bool {
    // A millisecond may have passed between the setting of the two.
    let is_close = other.task < timer.task && other.expiry <= timer.expiry + 1 && other.duration > timer.duration;
    // But once a timer is surely due, Node runs its list to the end, and picks lists by their own expiry.
    let lists_are_close = phase.last_list != Some(timer.duration) && other.list_expiry <= timer.list_expiry + 1;
    is_close && (timer.expiry >= phase.now || lists_are_close)
}

#[cfg(test)]
mod tests {
    use super::Next::{EndOfPhase, Timer};
    use super::*;

    /// The timers were set at time 0, in this order.
    fn heads(durations: &[u64]) -> Vec<Head> {
        let head = |(id, &ms)| Head {
            handle: Id(id),
            task: Id(id),
            expiry: ms,
            duration: ms,
            list_expiry: ms,
            ..Head::default()
        };
        (1..).zip(durations).map(head).collect()
    }

    fn phase() -> Phase {
        Phase { horizon: Id::MAX, ..Phase::default() }
    }

    #[test]
    fn the_main_scripts_timer_races_its_immediate() {
        assert_eq!(enabled(&heads(&[1]), &Phase { is_first: true, ..phase() }), [Timer(Id(1)), EndOfPhase]);
    }

    #[test]
    fn a_distant_timer_waits() {
        assert_eq!(enabled(&heads(&[50]), &Phase { has_callbacks_waiting: true, ..phase() }), []);
    }

    #[test]
    fn an_older_timer_may_win_by_a_millisecond_and_no_more() {
        let phase = Phase { now: 1, due: Some(Id(2)), ..phase() };
        assert_eq!(enabled(&heads(&[2, 1]), &phase), [Timer(Id(2)), Timer(Id(1))]);
        assert_eq!(enabled(&heads(&[3, 1]), &phase), [Timer(Id(2))]);
    }
}
