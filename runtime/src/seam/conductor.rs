//! On virtual time, lets one task run at a time across all agents of the process.
//!
//! There is no thread for this: whichever agent is waiting for its turn decides whose it is.

use super::agenda::{Agenda, Entry, Lane};
use super::chooser::Chooser;
use super::{is_steered, is_steered_since_version_2, is_virtual, jump_to, now};
use crate::event_loop::{Inbox, Plan, Task, Ticket, Wait};
use crate::host::host;
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use tabscope_protocol::schedule::{Event, Name, Schedule};
use tabscope_protocol::trace::{self, Source};
use tabscope_protocol::{Id, os};

/// A task or a request that takes longer than this, in real time, stops holding the clock.
pub const HOLD_LIMIT: Duration = Duration::from_secs(2);
/// A schedule names responses, so a steered run waits longer for them.
const STEERED_HOLD_LIMIT: Duration = Duration::from_secs(10);
/// Responses that arrive within this of each other run in the order of their requests.
const PHOTO_FINISH: Duration = Duration::from_millis(25);

struct Expected {
    plan: Plan,
    inbox: Arc<Inbox>,
    issued: Instant,
    arrived: Option<Instant>,
    /// For a deadline, which the conductor itself brings about.
    ticket: Option<Ticket<()>>,
    /// For work that waits until the schedule picks its task.
    start: Option<Box<dyn FnOnce() + Send>>,
}

impl Expected {
    fn is_posted_message(&self) -> bool {
        self.plan.source == Source::PostedMessage && is_steered_since_version_2()
    }

    fn start_work(&mut self) {
        if let Some(start) = self.start.take() {
            self.issued = Instant::now();
            start();
        }
    }
}

#[derive(Default)]
struct State {
    agenda: Agenda,
    expected: FxHashMap<Id, Expected>,
    chooser: Chooser,
    /// Agents that have been given a task, and since when.
    running: FxHashMap<Name, Instant>,
    granted: FxHashMap<Name, Plan>,
    finished: bool,
}

enum Decision {
    Run(Id),
    /// The caller's own alternative was picked.
    Alternative,
    WaitUntil(Instant),
    Nothing,
}

static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);
static CHANGE: Condvar = Condvar::new();

fn change(edit: impl FnOnce(&mut State)) {
    if is_virtual() {
        edit(&mut STATE.lock());
        CHANGE.notify_all();
    }
}

pub fn follow(schedule: Schedule) {
    change(|state| state.chooser.follow(schedule));
}

pub fn check_schedule_was_used() {
    change(|state| state.chooser.check_all_used());
}

pub(crate) fn finish() {
    change(|state| state.finished = true);
}

#[inline]
pub(crate) fn expect(plan: &Plan, inbox: &Arc<Inbox>, wait: Wait, lane: Lane) {
    change(|state| state.add(plan, inbox, wait, lane, now(), None));
}

pub(crate) fn expect_at(plan: &Plan, inbox: &Arc<Inbox>, wait: Wait, due: u64, ticket: Ticket<()>) {
    change(|state| state.add(plan, inbox, wait, Lane::Of(plan.id), due, Some(ticket)));
}

/// Starts the work that leads to a task. Under a schedule it waits until the task is picked, so that
/// jobs change and see files in the order of their callbacks, and alike in every replay.
pub fn start_in_turn(task: Id, start: impl FnOnce() + Send + 'static) {
    if !is_steered() {
        return start();
    }
    change(|state| {
        if let Some(expected) = state.expected.get_mut(&task) {
            expected.start = Some(Box::new(start));
        }
    });
}

/// Starts such work ahead of its task, and waits until it is done.
pub fn do_work_now(task: Id) {
    let mut state = STATE.lock();
    state.expected.get_mut(&task).into_iter().for_each(Expected::start_work);
    let is_under_way = |state: &mut State| state.expected.get(&task).is_some_and(|it| it.arrived.is_none());
    CHANGE.wait_while_for(&mut state, is_under_way, STEERED_HOLD_LIMIT);
}

pub(crate) fn note_arrival(id: Id) {
    change(|state| {
        if let Some(expected) = state.expected.get_mut(&id) {
            expected.arrived = Some(Instant::now());
            // The task itself woke its loop, which may have looked too early.
            expected.inbox.wake();
        }
    });
}

pub(crate) fn forget(id: Id) {
    change(|state| {
        state.agenda.remove(id);
        state.expected.remove(&id);
    });
}

pub(crate) fn forget_agent(inbox: &Inbox) {
    change(|state| {
        for (id, _) in state.expected.extract_if(|_, expected| expected.inbox.name == inbox.name) {
            state.agenda.remove(id);
        }
        state.running.remove(&inbox.name);
        state.granted.remove(&inbox.name);
    });
}

/// Waits until it is this agent's turn, and gives it its task. None once its inbox is closed.
pub(crate) fn take_turn(inbox: &Inbox) -> Option<Task> {
    let mut state = STATE.lock();
    if !state.granted.contains_key(&inbox.name) {
        state.running.remove(&inbox.name);
        state.agenda.note_task_end(inbox.name, now());
    }
    while !inbox.is_closed() {
        if let Some(plan) = state.granted.remove(&inbox.name) {
            drop(state);
            return inbox.take_named(plan.source, plan.id);
        }
        let busy_until =
            state.running.values().max().map(|since| *since + HOLD_LIMIT).filter(|end| *end > Instant::now());
        match busy_until.map_or_else(|| state.decide(Id(u64::MAX), None), Decision::WaitUntil) {
            Decision::Run(id) => state.grant(id),
            Decision::WaitUntil(end) => drop(CHANGE.wait_until(&mut state, end)),
            Decision::Nothing | Decision::Alternative => CHANGE.wait(&mut state),
        }
    }
    None
}

/// For Node's poll phase: the next of the tasks that were planned before `horizon`, or None when
/// there is none or the schedule prefers `alternative`.
pub fn take_polled(inbox: &Inbox, horizon: Id, alternative: Option<Arc<Event>>) -> Option<Task> {
    let mut state = STATE.lock();
    loop {
        match state.decide(horizon, alternative.clone()) {
            Decision::Run(id) => {
                state.grant(id);
                state.running.clear();
                let plan = state.granted.remove(&inbox.name)?;
                return MutexGuard::unlocked(&mut state, || inbox.take_named(plan.source, plan.id));
            }
            Decision::WaitUntil(end) => drop(CHANGE.wait_until(&mut state, end)),
            Decision::Nothing | Decision::Alternative => return None,
        }
    }
}

/// Whether a task that was planned after `horizon` has come, or is being waited for.
pub fn expects_any_after(horizon: Id) -> bool {
    let state = STATE.lock();
    state.agenda.in_natural_order(now()).any(|entry| entry.id > horizon && state.is_in_play(entry))
}

/// Whether a response, or a part of one, has yet to come.
pub fn expects_a_response() -> bool {
    STATE.lock().expected.values().any(|it| it.plan.source == Source::Networking && it.arrived.is_none())
}

/// For Node, whose poll phase never misses a message that its own thread has posted.
pub fn has_a_posted_message() -> bool {
    STATE.lock().expected.values().any(Expected::is_posted_message)
}

/// For a loop that knows its own rules: which of these options the schedule takes.
pub fn choose(options: Vec<Arc<Event>>) -> usize {
    let chooser = &mut STATE.lock().chooser;
    let chosen = chooser.pick(&options).unwrap_or_else(|| {
        chooser.give_up(&options[0]);
        0
    });
    chooser.commit(options, chosen, Vec::new());
    chosen
}

impl State {
    fn add(&mut self, plan: &Plan, inbox: &Arc<Inbox>, wait: Wait, lane: Lane, due: u64, ticket: Option<Ticket<()>>) {
        if !inbox.is_closed() {
            let issued = Instant::now();
            let arrived = (!matches!(wait, Wait::Outside | Wait::Unhurried)).then_some(issued);
            self.agenda.add(plan.id, inbox.name, wait, lane, [now(), due]);
            self.expected.insert(
                plan.id,
                Expected { plan: plan.clone(), inbox: inbox.clone(), issued, arrived, ticket, start: None },
            );
        }
    }

    /// Until when the clock waits for something outside. None if it has come.
    fn awaited_until(&self, entry: &Entry) -> Option<Instant> {
        let expected = &self.expected[&entry.id];
        let limit = match entry.wait {
            Wait::Unhurried => Duration::ZERO,
            _ if is_steered() => STEERED_HOLD_LIMIT,
            _ => HOLD_LIMIT,
        };
        let since = if expected.start.is_some() { Instant::now() } else { expected.issued };
        expected.arrived.is_none().then(|| since + limit)
    }

    fn is_in_play(&self, entry: &Entry) -> bool {
        !self.running.contains_key(&entry.agent)
            && (!self.finished || self.expected[&entry.id].plan.source == Source::Command)
            && self.awaited_until(entry).is_none_or(|end| end > Instant::now())
    }

    fn decide(&mut self, horizon: Id, alternative: Option<Arc<Event>>) -> Decision {
        let mut candidates =
            self.agenda.in_natural_order(now()).filter(|entry| entry.id < horizon && self.is_in_play(entry));
        if !is_steered() || self.finished {
            return candidates.next().map_or(Decision::Nothing, |first| self.first_to_arrive(first, candidates));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for entry in candidates.filter(|entry| self.agenda.may_run_next(entry)) {
            entries.push(*entry);
            if entry.wait == Wait::End {
                break;
            }
        }
        self.decide_by_schedule(&entries, alternative)
    }

    /// A slow server's response is overtaken by a quicker one's, as on real time.
    fn first_to_arrive<'a>(&self, first: &Entry, rest: impl Iterator<Item = &'a Entry>) -> Decision {
        let Some(end) = self.awaited_until(first) else { return Decision::Run(first.id) };
        let is_response =
            |entry: &Entry| entry.wait == Wait::Outside && self.expected[&entry.id].plan.source == Source::Networking;
        let responses =
            rest.take_while(|entry| entry.due <= now()).filter(|entry| is_response(first) && is_response(entry));
        let arrivals: Vec<_> =
            responses.filter_map(|entry| Some((self.expected[&entry.id].arrived?, entry.id))).collect();
        match arrivals.iter().min().map(|(time, _)| *time + PHOTO_FINISH) {
            Some(close) if close <= Instant::now() => {
                Decision::Run(arrivals.iter().find(|(time, _)| *time <= close).map_or(first.id, |(_, id)| *id))
            }
            close => Decision::WaitUntil(close.map_or(end, |close| close.min(end))),
        }
    }

    fn decide_by_schedule(&mut self, entries: &[Entry], alternative: Option<Arc<Event>>) -> Decision {
        let is_choice = |entry: &&Entry| !matches!(entry.wait, Wait::Housekeeping | Wait::End);
        let choices: Vec<&Entry> = entries.iter().filter(is_choice).collect();
        if choices.is_empty() {
            return entries.first().map_or(Decision::Nothing, |entry| Decision::Run(entry.id));
        }
        let events = choices.iter().filter_map(|entry| self.expected[&entry.id].plan.event.clone());
        // A message that Node's own thread has posted is there before poll looks, so poll cannot miss it.
        let alternative = alternative.filter(|_| !choices.iter().any(|it| self.expected[&it.id].is_posted_message()));
        let options: Vec<Arc<Event>> = events.chain(alternative).collect();
        let picked = self.chooser.pick(&options);
        let entry = picked.and_then(|picked| choices.get(picked));
        let mut ahead = entries.iter().take_while(|ahead| entry.is_none_or(|entry| entry.id != ahead.id));
        // A command gives up on the page only when nothing else is left.
        let is_patience = |entry: &Entry| entry.due > now() && self.expected[&entry.id].plan.source == Source::Command;
        if let Some(chore) = ahead.find(|ahead| {
            ahead.wait == Wait::Housekeeping
                && !(is_patience(ahead) && entries.iter().any(|other| other.wait == Wait::Outside))
        }) {
            return Decision::Run(chore.id);
        }
        let Some(picked) = picked else {
            self.chooser.give_up(&options[0]);
            return Decision::WaitUntil(Instant::now());
        };
        entry.and_then(|entry| self.expected.get_mut(&entry.id)).into_iter().for_each(Expected::start_work);
        if let Some(end) = entry.and_then(|entry| self.awaited_until(entry)) {
            return Decision::WaitUntil(end);
        }
        self.chooser.commit(options, picked, choices.iter().map(|entry| entry.agent).collect());
        entry.map_or(Decision::Alternative, |entry| Decision::Run(entry.id))
    }

    fn grant(&mut self, id: Id) {
        let (Some(entry), Some(expected)) = (self.agenda.run(id), self.expected.remove(&id)) else { return };
        jump_to(entry.due);
        match expected.ticket {
            // The order is settled either way; the detour is there to be seen.
            Some(ticket) if trace::is_recording() => host().start_timer(os::now(), ticket),
            Some(ticket) => ticket.into_delivery((), os::now(), Id::NONE).enqueue(),
            None => {}
        }
        self.running.insert(entry.agent, Instant::now());
        self.granted.insert(entry.agent, expected.plan);
        CHANGE.notify_all();
    }
}
