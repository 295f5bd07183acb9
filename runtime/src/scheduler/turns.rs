//! On virtual time: offers this process's enabled events to the browser process, and runs the one that it grants.
//!
//! There is no thread for this. Whichever agent is waiting for its turn does the work.

use super::virtual_time::Clock;
use super::{Lane, Wait, Work};
use crate::event_loop::{Inbox, Plan, Task, Ticket};
use crate::host::host;
use crate::{browser, findings};
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::schedule::{Enabled, Grant, Name, Offer, Rank, Role, Turn};
use tabscope_protocol::trace::{self, Source};
use tabscope_protocol::{Id, os};
use tabscope_scheduler::enabled::agenda::{Agenda, Entry};

/// A task or a request that takes longer than this, in real time, stops holding the clock.
pub(super) const HOLD_LIMIT: Duration = Duration::from_secs(2);
/// A schedule names responses, so a steered run waits longer for them.
const STEERED_HOLD_LIMIT: Duration = Duration::from_secs(10);
/// A test may hold a response back itself, or count on a slow server, so one that takes longer comes when it comes.
const DRIVEN_HOLD_LIMIT: Duration = Duration::from_millis(100);
/// Responses that arrive within this of each other run in the order of their requests.
const TIE: Duration = Duration::from_millis(25);
/// The most events in one offer, besides those that the schedule holds back. With no limit, a run's time would grow
/// with the square of its events.
const OFFERED_EVENTS: usize = 32;
/// The task of the option to end the poll phase.
pub(super) const END_OF_POLL: Id = Id::NONE;

pub(super) enum Polled {
    /// With the inbox of the thread that it is for.
    Task(Arc<Inbox>, Task),
    End,
    /// The script of `--server` has been sent something.
    Disturbed,
}

struct Expected {
    plan: Plan,
    inbox: Arc<Inbox>,
    issued: Instant,
    arrived: Option<Instant>,
    /// The ticket of a task with a deadline, which becomes ready only when it is granted.
    ticket: Option<Ticket<()>>,
    /// What waits until the schedule picks the task.
    work: Option<Work>,
}

impl Expected {
    /// And not the timer at which one gives up.
    fn is_a_command(&self) -> bool {
        self.plan.source == Source::Command && self.ticket.is_none()
    }

    fn start_work(&mut self) {
        if let Some(start) = self.work.take() {
            self.issued = Instant::now();
            start();
        }
    }
}

/// An agent that has been given a task.
struct Running {
    cpu_at_start: u64,
    /// When to look at it again, and the processor time that was used by the last look.
    next_look: Option<(Instant, u64)>,
}

struct State {
    clock: Arc<Clock>,
    is_steered: bool,
    agenda: Agenda,
    expected: FxHashMap<Id, Expected>,
    running: FxHashMap<Name, Running>,
    /// Tasks that their agents have yet to take.
    granted: FxHashMap<Name, Plan>,
    turn: Turn,
    /// Whether the last offer still says what is enabled.
    is_offered: bool,
    is_finished: bool,
}

enum Decision {
    Run(Id),
    /// Until something changes, or at the latest until then.
    Wait(Option<Instant>),
    NothingIsEnabled,
}

pub(super) struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

impl Turns {
    pub fn new(clock: Arc<Clock>, is_steered: bool) -> Turns {
        let state = State {
            clock,
            is_steered,
            agenda: Agenda::default(),
            expected: FxHashMap::default(),
            running: FxHashMap::default(),
            granted: FxHashMap::default(),
            turn: Turn { round: 0, now: 0, grant: Grant::Nothing },
            // The first offer comes with the document.
            is_offered: true,
            is_finished: false,
        };
        Turns { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn change(&self, edit: impl FnOnce(&mut State)) {
        edit(&mut self.state.lock());
        self.changed.notify_all();
    }

    pub fn expect(&self, plan: &Plan, inbox: &Arc<Inbox>, wait: Wait, lane: Lane, timer: Option<(u64, Ticket<()>)>) {
        self.change(|state| {
            if !inbox.is_closed() {
                let (now, issued, (due, ticket)) = (state.clock.now(), Instant::now(), timer.unzip());
                let arrived = (!matches!(wait, Wait::Outside | Wait::Indefinite)).then_some(issued);
                state.agenda.add(plan.id, inbox.name, wait, lane, [now, due.unwrap_or(now)]);
                let expected =
                    Expected { plan: plan.clone(), inbox: inbox.clone(), issued, arrived, ticket, work: None };
                state.expected.insert(plan.id, expected);
                state.is_offered = false;
            }
        });
    }

    pub fn note_arrival(&self, task: Id) {
        self.change(|state| {
            state.is_offered &= state.agenda.get(task).is_none_or(|entry| state.is_available(entry));
            if let Some(expected) = state.expected.get_mut(&task) {
                expected.arrived = Some(Instant::now());
                // The task itself woke its loop, which may have looked too early.
                expected.inbox.wake();
            }
        });
    }

    pub fn withdraw(&self, task: Id) {
        self.change(|state| {
            state.is_offered &= state.agenda.remove(task).is_none();
            state.expected.remove(&task);
        });
    }

    pub fn forget_agent(&self, inbox: &Inbox) {
        self.change(|state| {
            for (task, _) in state.expected.extract_if(|_, expected| expected.inbox.name == inbox.name) {
                state.agenda.remove(task);
            }
            state.running.remove(&inbox.name);
            state.granted.remove(&inbox.name);
            state.is_offered = false;
        });
    }

    pub fn finish(&self) {
        self.change(|state| (state.is_finished, state.is_offered) = (true, false));
    }

    /// Ends a grant of every turn, so that the browser process can hold the clock.
    pub fn ask_again(&self) {
        self.change(|state| {
            if state.turn.grant == Grant::All {
                (state.turn.grant, state.is_offered) = (Grant::Nothing, false);
            }
        });
    }

    pub fn receive(&self, turn: Turn) {
        self.change(|state| {
            state.clock.jump_to(turn.now);
            state.is_offered &= turn.round == 0 || turn.grant != Grant::Nothing;
            state.turn = turn;
        });
    }

    pub fn hold_work(&self, task: Id, work: Work) {
        self.change(|state| _ = state.expected.get_mut(&task).map(|expected| expected.work = Some(work)));
    }

    pub fn finish_work(&self, task: Id) {
        let mut state = self.state.lock();
        state.expected.get_mut(&task).into_iter().for_each(Expected::start_work);
        let is_under_way = |state: &mut State| state.expected.get(&task).is_some_and(|it| it.arrived.is_none());
        self.changed.wait_while_for(&mut state, is_under_way, STEERED_HOLD_LIMIT);
    }

    /// Whether a task that was planned after `horizon` has come, or is being waited for.
    pub fn expects_any_after(&self, horizon: Id) -> bool {
        let state = self.state.lock();
        state.agenda.planned_after(horizon).any(|entry| state.is_available(entry))
    }

    /// `is_such` gets each expected task's source, and whether it has arrived.
    pub fn awaits(&self, is_such: impl Fn(Source, bool) -> bool) -> bool {
        self.state.lock().expected.values().any(|it| is_such(it.plan.source, it.arrived.is_some()))
    }

    /// A command that waits for its element is not to give up because a schedule made the clock jump.
    pub fn postpone_command_timeouts(&self, by: u64) {
        let State { expected, agenda, .. } = &mut *self.state.lock();
        let timeouts = expected.values().filter(|it| it.plan.source == Source::Command && it.ticket.is_some());
        timeouts.for_each(|timeout| agenda.postpone(timeout.plan.id, by));
    }

    fn wait(&self, state: &mut MutexGuard<State>, until: Option<Instant>) {
        match until {
            Some(until) => _ = self.changed.wait_until(state, until),
            None => self.changed.wait(state),
        }
    }

    /// Waits until it is this agent's turn, and gives it its task. None once its inbox is closed.
    pub fn next_task(&self, inbox: &Inbox) -> Option<Task> {
        let mut state = self.state.lock();
        if !state.granted.contains_key(&inbox.name) {
            let now = state.clock.now();
            state.is_offered &= state.running.remove(&inbox.name).is_none();
            state.agenda.note_task_end(inbox.name, now);
        }
        while !inbox.is_closed() {
            if let Some(plan) = state.granted.remove(&inbox.name) {
                drop(state);
                return inbox.take_named(&plan);
            }
            match state.busy_until().map_or_else(|| state.decide(Id::MAX, None), |end| Decision::Wait(Some(end))) {
                Decision::Run(task) => {
                    state.start(task);
                    self.changed.notify_all();
                }
                Decision::Wait(until) => self.wait(&mut state, until),
                Decision::NothingIsEnabled => {
                    state.offer(Vec::new());
                    self.wait(&mut state, None);
                }
            }
        }
        None
    }

    /// For Node's poll phase: the next of the tasks that were planned before `horizon`, unless the schedule prefers
    /// `end`. With nothing to offer it ends the phase, unless it `waits` for the other children.
    pub fn next_polled(&self, horizon: Id, end: Option<Enabled>, waits: bool) -> Polled {
        let mut state = self.state.lock();
        let round = state.turn.round;
        state.is_offered = false;
        loop {
            match state.decide(horizon, end.as_ref()) {
                Decision::NothingIsEnabled if waits => {
                    state.offer(Vec::new());
                    self.wait(&mut state, None);
                }
                Decision::Run(END_OF_POLL) | Decision::NothingIsEnabled => return Polled::End,
                Decision::Run(task) => {
                    let Some(inbox) = state.expected.get(&task).map(|it| it.inbox.clone()) else { return Polled::End };
                    state.start(task);
                    state.running.clear();
                    let plan = state.granted.remove(&inbox.name);
                    drop(state);
                    return plan
                        .and_then(|plan| inbox.take_named(&plan))
                        .map_or(Polled::End, |task| Polled::Task(inbox, task));
                }
                Decision::Wait(until) => self.wait(&mut state, until),
            }
            if crate::event_loop::is_server() && state.turn.round != round && state.turn.grant == Grant::Nothing {
                return Polled::Disturbed;
            }
        }
    }

    /// The same, among the tasks of the agents other than one that is blocked.
    pub fn next_of_another(&self, blocked: &Inbox) -> Polled {
        self.state.lock().running.insert(blocked.name, Running { cpu_at_start: 0, next_look: None });
        let polled = self.next_polled(Id::MAX, None, false);
        self.state.lock().running.remove(&blocked.name);
        polled
    }
}

impl State {
    /// When to check again, if an agent's task still holds the others back. A task counts as endless only if it has
    /// used the processor for the whole limit or has stopped using it, so a slow machine makes no difference.
    fn busy_until(&mut self) -> Option<Instant> {
        let (now, mut has_given_up) = (Instant::now(), false);
        for running in self.running.values_mut() {
            if let Some((_, cpu_before)) = running.next_look.filter(|(time, _)| *time <= now) {
                let cpu = os::cpu_time();
                let is_working =
                    cpu - cpu_before > 2_000_000 && cpu - running.cpu_at_start < HOLD_LIMIT.as_nanos() as u64;
                running.next_look = is_working.then_some((now + HOLD_LIMIT / 4, cpu));
                has_given_up |= !is_working;
            }
        }
        if has_given_up {
            findings::leave_out(LeftOut::Slow(None));
        }
        self.running.values().filter_map(|running| Some(running.next_look?.0)).min()
    }

    /// Until when the clock waits for something outside. None if it has come.
    fn awaited_until(&self, entry: &Entry) -> Option<Instant> {
        let expected = &self.expected[&entry.id];
        let limit = match entry.wait {
            Wait::Indefinite => Duration::ZERO,
            _ if browser::settings().is_driven => DRIVEN_HOLD_LIMIT,
            _ if self.is_steered => STEERED_HOLD_LIMIT,
            _ => HOLD_LIMIT,
        };
        expected
            .arrived
            .is_none()
            .then(|| if expected.work.is_some() { Instant::now() } else { expected.issued } + limit)
    }

    fn is_available(&self, entry: &Entry) -> bool {
        !self.running.contains_key(&entry.agent)
            && (!self.is_finished || self.expected[&entry.id].is_a_command())
            && self.awaited_until(entry).is_none_or(|end| end > Instant::now())
    }

    fn decide(&mut self, horizon: Id, end_of_poll: Option<&Enabled>) -> Decision {
        match self.turn.grant {
            Grant::All => return self.natural_choice(horizon),
            Grant::Task(task) => match self.take_granted(task) {
                Some(decision) => return decision,
                None => (self.turn.grant, self.is_offered) = (Grant::Nothing, false),
            },
            Grant::Nothing if self.is_offered => return Decision::Wait(None),
            Grant::Nothing => {}
        }
        let enabled = if self.is_steered && !self.is_finished {
            self.all_enabled(horizon, end_of_poll)
        } else {
            let task = match self.natural_choice(horizon) {
                Decision::Run(task) => task,
                undecided => return undecided,
            };
            Vec::from_iter(self.agenda.get(task).map(|entry| self.describe(entry, Role::Fixed)))
        };
        if enabled.is_empty() {
            return Decision::NothingIsEnabled;
        }
        self.offer(enabled);
        Decision::Wait(None)
    }

    /// None if the process must offer again: the task has gone, or others have come while it has yet to arrive.
    fn take_granted(&mut self, task: Id) -> Option<Decision> {
        if task != END_OF_POLL {
            self.expected.get_mut(&task)?.start_work();
            let entry = self.agenda.get(task)?;
            match self.awaited_until(entry) {
                Some(end) if end > Instant::now() => return self.is_offered.then_some(Decision::Wait(Some(end))),
                Some(_) => {
                    let label = self.expected[&task].plan.event.as_ref().map(|event| event.label.words());
                    findings::leave_out(LeftOut::Slow(label));
                    return None;
                }
                None => {}
            }
        }
        browser::send(RendererToBrowser::TurnTaken(self.turn.round));
        (self.turn.grant, self.is_offered) = (Grant::Nothing, false);
        Some(Decision::Run(task))
    }

    fn offer(&mut self, enabled: Vec<Enabled>) {
        if self.turn.grant == Grant::Nothing && !std::mem::replace(&mut self.is_offered, true) {
            browser::send(RendererToBrowser::Offer(Offer {
                round: self.turn.round,
                now: self.clock.now(),
                enabled,
                is_waiting: !self.is_finished && crate::event_loop::idle::awaits_the_network(),
            }));
        }
    }

    fn describe(&self, entry: &Entry, role: Role) -> Enabled {
        Enabled { task: entry.id, agent: entry.agent, rank: entry.rank(self.clock.now()), time: entry.due, role }
    }

    fn all_enabled(&self, horizon: Id, end_of_poll: Option<&Enabled>) -> Vec<Enabled> {
        let (now, limit) = (self.clock.now(), OFFERED_EVENTS + crate::event_loop::delays_in_schedule());
        let entries = self.agenda.enabled(now, limit, |entry| entry.id < horizon && self.is_available(entry));
        if entries.len() == limit {
            findings::leave_out(LeftOut::TooManyEvents);
        }
        let plan = |entry: &Entry| &self.expected[&entry.id].plan;
        let role = |entry: &Entry| match (entry.wait, &plan(entry).event) {
            (Wait::End, _) => Role::EndOfRun,
            (_, Some(event)) if event.label.kind == Kind::Driver => Role::Call,
            (Wait::Housekeeping, _) if entry.due > now && plan(entry).source == Source::Command => Role::CommandTimeout,
            (Wait::Housekeeping, _) | (_, None) => Role::Fixed,
            (_, Some(event)) => Role::Choice(event.clone()),
        };
        let mut enabled: Vec<Enabled> = entries.iter().map(|entry| self.describe(entry, role(entry))).collect();
        // A message that Node's own thread has posted is there before poll looks, so poll cannot miss it.
        let has_message = entries.iter().any(|entry| plan(entry).source == Source::PostedMessage);
        let may_end = |end: &&Enabled| !has_message && (!entries.is_empty() || matches!(end.rank, Rank::Future(_)));
        enabled.extend(end_of_poll.filter(may_end).cloned());
        enabled
    }

    /// The first in the natural order, but a slow server's response is overtaken by a quicker one's, as on real time.
    fn natural_choice(&self, horizon: Id) -> Decision {
        let now = self.clock.now();
        let mut entries = self.agenda.in_natural_order(now).filter(|it| it.id < horizon && self.is_available(it));
        let Some(first) = entries.next() else { return Decision::NothingIsEnabled };
        let Some(end) = self.awaited_until(first) else { return Decision::Run(first.id) };
        let is_response =
            |entry: &Entry| entry.wait == Wait::Outside && self.expected[&entry.id].plan.source == Source::Networking;
        let responses = entries.take_while(|it| it.due <= now).filter(|it| is_response(first) && is_response(it));
        let arrivals: Vec<_> = responses.filter_map(|it| Some((self.expected[&it.id].arrived?, it.id))).collect();
        match arrivals.iter().min().map(|(time, _)| *time + TIE) {
            Some(close) if close <= Instant::now() => {
                Decision::Run(arrivals.iter().find(|(time, _)| *time <= close).map_or(first.id, |(_, id)| *id))
            }
            close => Decision::Wait(Some(close.map_or(end, |close| close.min(end)))),
        }
    }

    fn start(&mut self, task: Id) {
        let (Some(entry), Some(expected)) = (self.agenda.run(task), self.expected.remove(&task)) else { return };
        self.clock.jump_to(entry.due);
        if entry.is_after_a_wait() {
            self.clock.note_wait();
        }
        match expected.ticket {
            // The order is already decided. The task goes through the timer thread only so that the trace shows it.
            Some(ticket) if trace::is_recording() => host().start_timer(os::now(), ticket),
            Some(ticket) => ticket.into_delivery((), os::now(), Id::NONE).enqueue(),
            None => {}
        }
        let cpu = os::cpu_time();
        let running = Running { cpu_at_start: cpu, next_look: Some((Instant::now() + HOLD_LIMIT, cpu)) };
        self.running.insert(entry.agent, running);
        self.granted.insert(entry.agent, expected.plan);
    }
}
