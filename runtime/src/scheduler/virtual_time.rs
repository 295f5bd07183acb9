//! A clock that is only a counter, and seeded randomness. One task runs at a time, when `turns` allows it.

use super::real_time::RealTime;
use super::turns::{END_OF_POLL, HOLD_LIMIT, Polled, Turns};
use super::{Chooser, Cut, Describe, Lane, MILLISECOND, Poller, Scheduler, Wait, Work};
use crate::agent::{Agent, agent};
use crate::engine::{Js, glue};
use crate::event_loop::{self, Inbox, Plan, Task, Ticket};
use crate::{browser, findings};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{Answer, Question};
use tabscope_protocol::schedule::{Enabled, Event, Name, Rank, Role, Turn};
use tabscope_protocol::trace::{Handover, Source};
use tabscope_protocol::{Id, os};

/// What each task and each reading of the clock takes, so that busy-waits end.
const TICK: u64 = 10_000;
/// 2025-01-01T00:00:00Z, in milliseconds.
const EPOCH: f64 = 1_735_689_600_000.0;

/// How much longer than it seemed a wait may have been, in milliseconds. With the default of `--max-delay`, the
/// longest still leaves time for what else is waiting.
const EXTRA_WAITS: [u64; 3] = [0, 9000, 1000];
/// A script that sets no deadline does not reckon with a stalled disk, and longer stalls only wake libraries' upkeep.
const LONGEST_UNTIMED_JOB: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Clock {
    now: AtomicU64,
    /// The program has waited for something, so in another run the clock could stand anywhere.
    has_waited: AtomicBool,
}

impl Clock {
    pub fn now(&self) -> u64 {
        self.now.load(Relaxed)
    }

    /// It never goes back.
    pub fn jump_to(&self, time: u64) {
        self.now.fetch_max(time, Relaxed);
    }

    pub fn note_wait(&self) {
        self.has_waited.store(true, Relaxed);
    }

    fn tick(&self) -> u64 {
        self.now.fetch_add(TICK, Relaxed) + TICK
    }
}

pub(super) struct VirtualTime {
    /// Whether a schedule may depart from the natural order.
    is_steered: bool,
    /// As Node's last poll phase began.
    awaits_an_untimed_job: AtomicBool,
    pub(super) clock: Arc<Clock>,
    pub(super) turns: Arc<Turns>,
    /// None if the date and randomness are real.
    seeded: Option<Mutex<fastrand::Rng>>,
}

impl VirtualTime {
    /// A test's pages meet real servers, which expect today's date and ids that differ.
    pub fn new(is_steered: bool, meets_the_world: bool) -> VirtualTime {
        let clock = Arc::<Clock>::default();
        let seeded = (!meets_the_world).then(|| Mutex::new(fastrand::Rng::with_seed(1)));
        let turns = Arc::new(Turns::new(clock.clone(), is_steered));
        VirtualTime { is_steered, awaits_an_untimed_job: AtomicBool::new(false), turns, clock, seeded }
    }

    fn could_wait(&self, time: Duration) -> bool {
        time <= LONGEST_UNTIMED_JOB || !self.awaits_an_untimed_job.load(Relaxed)
    }

    fn prefers_second(&self, kinds: [Kind; 2], detail: &str) -> bool {
        self.pick(&|| kinds.into_iter().filter_map(|kind| Plan::origin(kind.about(detail))).collect()) == 1
    }

    /// The program is about to see how long its last wait took.
    fn choose_length_of_wait(&self) {
        // A jump would use up the time of `--for`.
        if event_loop::run_has_a_duration() {
            return findings::leave_out(LeftOut::Clock);
        }
        let option = |ms: u64| {
            let label = if ms == 0 { Kind::ShortWait.into() } else { Kind::LongWait.about(ms) };
            Some((Plan::origin(label)?, self.now() + ms * MILLISECOND))
        };
        let waits: Vec<_> = EXTRA_WAITS.into_iter().filter(|ms| self.could_wait(Duration::from_millis(*ms))).collect();
        let options: Vec<_> = waits.iter().copied().filter_map(option).collect();
        let extra = waits.get(ask_to_choose(options)).map_or(0, |ms| ms * MILLISECOND);
        self.clock.jump_to(self.now() + extra);
        self.turns.postpone_command_timeouts(extra);
    }

    pub(super) fn run_polled(&self, io: &dyn Poller, owner: &Arc<Inbox>, task: Task) {
        if Arc::ptr_eq(owner, &agent().inbox) { io.perform(task) } else { io.hand_over(owner, task) }
    }

    /// Makes tasks of the sockets' events. The clock stands still while something real is on its way.
    pub(super) fn gather_events(&self, io: &dyn Poller, timeout: Option<Duration>) {
        let is_quiet = || timeout != Some(Duration::ZERO) && io.ready_sockets().is_empty() && !self.expects_any();
        let start = Instant::now();
        io.wait(Some(Duration::ZERO));
        loop {
            while is_quiet() && (timeout.is_none() || io.awaits_an_answer(HOLD_LIMIT)) {
                let is_silent = timeout.is_none() && start.elapsed() >= HOLD_LIMIT;
                if is_silent {
                    io.note_silence();
                }
                io.wait((!is_silent).then_some(HOLD_LIMIT / 20));
            }
            for socket in io.ready_sockets() {
                if let Some((plan, steps)) = io.next_event(socket) {
                    // A page's requests come in any order, but its connections have nothing to say.
                    let is_connection = plan.event.as_ref().is_some_and(|it| it.label.kind == Kind::TcpConnection);
                    let wait =
                        if is_connection && event_loop::is_server() { Wait::Housekeeping } else { Wait::Outside };
                    event_loop::wait_for(plan, wait, Lane::Of(socket), |()| steps()).redeem(Handover::Response, ());
                }
            }
            // A socket counts as ready until a read finds nothing.
            if !(is_quiet() && io.awaits_an_answer(HOLD_LIMIT)) {
                return;
            }
        }
    }
}

impl Scheduler for VirtualTime {
    fn now(&self) -> u64 {
        self.clock.now()
    }

    fn read_clock(&self) -> u64 {
        if self.is_steered && self.clock.has_waited.swap(false, Relaxed) {
            self.choose_length_of_wait();
        }
        self.clock.tick()
    }

    fn wall_clock(&self) -> f64 {
        if self.seeded.is_some() { EPOCH + (self.now() / MILLISECOND) as f64 } else { RealTime.wall_clock() }
    }

    /// Runs that share the processor slow each other down, which must not look like a hang.
    fn work_clock(&self) -> u64 {
        if browser::settings().is_trial { os::cpu_time() } else { os::now() }
    }

    fn fill_random(&self, bytes: &mut [u8]) -> std::io::Result<()> {
        let Some(seeded) = &self.seeded else { return RealTime.fill_random(bytes) };
        seeded.lock().fill(bytes);
        Ok(())
    }

    fn random(&self) -> f64 {
        self.seeded.as_ref().map_or_else(|| RealTime.random(), |seeded| seeded.lock().f64())
    }

    fn prepare_realm(&self) -> Js<()> {
        glue::call_export("runtime/virtual-time", "installVirtualDate", &[]).map(drop)
    }

    fn names_events(&self) -> bool {
        self.is_steered
    }

    fn expect(&self, plan: &Plan, inbox: &Arc<Inbox>, wait: Wait, lane: Lane) {
        self.turns.expect(plan, inbox, wait, lane, None);
    }

    fn expect_at(&self, deadline: u64, wait: Wait, ticket: Ticket<()>) {
        let plan = ticket.plan().clone();
        self.turns.expect(&plan, &agent().inbox, wait, Lane::Of(plan.id), Some((deadline, ticket)));
    }

    fn note_arrival(&self, task: Id) {
        self.turns.note_arrival(task);
    }

    fn withdraw(&self, task: Id, _: Option<u64>) {
        self.turns.withdraw(task);
    }

    fn forget_agent(&self, inbox: &Inbox) {
        self.turns.forget_agent(inbox);
    }

    fn finish(&self) {
        self.turns.finish();
    }

    fn receive(&self, turn: Turn) {
        self.turns.receive(turn);
    }

    fn next_task(&self, agent: &Agent) -> Option<Task> {
        // The offer must follow all that the last task has sent to the server, and include all that it can read.
        if self.is_steered && event_loop::has_a_server() {
            crate::network::flush();
        }
        self.turns.next_task(&agent.inbox)
    }

    fn begin_task(&self) {
        self.clock.tick();
    }

    fn poll(&self, io: &dyn Poller, timeout: Option<Duration>) -> bool {
        let due = timeout.map(|timeout| self.now() / MILLISECOND * MILLISECOND + timeout.as_nanos() as u64);
        if self.is_steered && event_loop::is_server() {
            return self.poll_as_server(io, due, timeout == Some(Duration::ZERO));
        }
        self.gather_events(io, timeout);
        self.awaits_an_untimed_job.store(io.awaits_an_untimed_job(), Relaxed);
        let (horizon, mut was_woken) = (Id::next(), false);
        loop {
            let may_end = self.is_steered && (io.has_other_work() || self.turns.expects_any_after(horizon));
            let may_end = may_end && (was_woken || timeout.is_none_or(|timeout| self.could_wait(timeout)));
            let end = may_end.then(|| Plan::origin(Kind::EndOfPoll)).flatten().map(|end| Enabled {
                task: END_OF_POLL,
                agent: Name::default(),
                rank: Rank::Last,
                time: due.filter(|_| !was_woken).unwrap_or(0),
                role: Role::Choice(end),
            });
            let Polled::Task(owner, task) = self.turns.next_polled(horizon, end, false) else { break };
            was_woken = true;
            self.run_polled(io, &owner, task);
        }
        if let Some(due) = due.filter(|_| !was_woken && io.ready_sockets().is_empty()) {
            self.clock.jump_to(due);
        }
        let has_waited = timeout != Some(Duration::ZERO) && (was_woken || timeout > Some(Duration::from_millis(1)));
        if has_waited {
            self.clock.note_wait();
        }
        has_waited
    }

    fn chooser(&self) -> Option<&dyn Chooser> {
        Some(self)
    }

    fn start_work(&self, task: Id, start: Work) {
        if self.is_steered { self.turns.hold_work(task, start) } else { start() }
    }

    fn finish_work(&self, task: Id) {
        self.turns.finish_work(task);
    }

    fn after_latency(&self, label: Label, work: Work) {
        let turns = self.turns.clone();
        let steps = move |()| {
            work();
            turns.ask_again();
            Ok(())
        };
        let plan = Plan::new(Source::Navigation, label);
        let lane = Lane::Of(plan.id);
        event_loop::wait_for(plan, Wait::Outside, lane, steps).redeem(Handover::Response, ());
    }

    fn settle(&self, wait: &dyn Fn()) {
        wait();
    }

    /// The clock stands still meanwhile.
    fn out_of_band(&self, work: Work) {
        work();
    }
}

fn ask_to_choose(options: Vec<(Arc<Event>, u64)>) -> usize {
    if let Answer::Number(chosen) = browser::ask(Question::Choose(options)) { chosen } else { 0 }
}

impl Chooser for VirtualTime {
    fn pick(&self, options: Describe) -> usize {
        if self.is_steered {
            ask_to_choose(options().into_iter().map(|event| (event, self.now())).collect())
        } else {
            0
        }
    }

    fn holds_request(&self, request: &str) -> bool {
        self.prefers_second([Kind::PromptRequest, Kind::LateRequest], request)
    }

    fn sets_cookies_early(&self, request: &str) -> bool {
        self.prefers_second([Kind::CookiesWithTask, Kind::EarlyCookies], request)
    }

    fn cut_body(&self, file: &str) -> Option<Cut> {
        let is_cut = self.prefers_second([Kind::WholeBody, Kind::CutBody], file);
        self.is_steered.then_some(if is_cut { Cut::InTheMiddle } else { Cut::Nowhere })
    }

    fn jump_to(&self, time: u64) {
        self.clock.jump_to(time);
    }

    fn has_a_posted_message(&self) -> bool {
        self.turns.awaits(|source, _| source == Source::PostedMessage)
    }

    fn expects_any(&self) -> bool {
        self.turns.expects_any_after(Id::NONE)
    }

    fn run_a_worker(&self, io: &dyn Poller) -> bool {
        let Polled::Task(owner, task) = self.turns.next_of_another(&agent().inbox) else { return false };
        io.hand_over(&owner, task);
        true
    }

    fn expects_a_response(&self) -> bool {
        self.turns.awaits(|source, has_arrived| source == Source::Networking && !has_arrived)
    }
}
