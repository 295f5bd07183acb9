//! On virtual time only one loop runs at a time, and the main thread's poll phase picks for all of them.
//!
//! A worker is *parked* in its poll phase. When one of its tasks is picked, it runs that task and then the other
//! phases of its loop, while the main thread waits. When its next timer or immediate is due, that is a task too.

use crate::phases::poll::Poll;
use crate::state::the_loop;
use crate::tcp;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::os;
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_runtime::event_loop::{self, Inbox, Plan, Task};
use tabscope_runtime::findings;
use tabscope_runtime::scheduler::{self, Lane, MILLISECOND, Poller, Wait, scheduler};

/// A turn stops holding the other threads back once it has used this much of the processor, or has stopped using it.
const LONGEST_TURN: Duration = Duration::from_secs(2);
/// How often the main thread looks at that, and at the sockets of parked workers.
const LOOK: Duration = Duration::from_millis(100);

enum Order {
    Run(Task),
    /// Make tasks of the events of its sockets.
    Gather,
    End,
}

/// What a parked worker waits for, besides its tasks.
#[derive(Default)]
struct Parked {
    /// When its poll phase would end by itself, and what that descends from.
    deadline: Option<(u64, Option<Arc<Event>>)>,
    has_sockets: bool,
}

struct Member {
    inbox: Arc<Inbox>,
    orders: Sender<Order>,
    /// One report for each order. It is disconnected when the thread ends.
    reports: Receiver<Parked>,
    /// Orders that it has yet to report on.
    unanswered: Mutex<usize>,
    parked: Mutex<Parked>,
    /// Whether the task that ends its wait has been planned.
    is_due: Arc<AtomicBool>,
}

/// The worker's side of a `Member`.
pub struct Seat {
    orders: Receiver<Order>,
    reports: Sender<Parked>,
    has_had_a_turn: Cell<bool>,
}

static MEMBERS: Mutex<Vec<Arc<Member>>> = Mutex::new(Vec::new());

fn members() -> Vec<Arc<Member>> {
    MEMBERS.lock().iter().filter(|member| !member.inbox.is_closed()).cloned().collect()
}

fn member_of(inbox: &Inbox) -> Option<Arc<Member>> {
    MEMBERS.lock().iter().find(|member| member.inbox.name == inbox.name).cloned()
}

/// None on real time.
pub fn join(inbox: &Arc<Inbox>) -> Option<Seat> {
    scheduler().chooser()?;
    let ((orders, own_orders), (own_reports, reports)) = (unbounded(), unbounded());
    let (unanswered, parked, is_due) = Default::default();
    let mut members = MEMBERS.lock();
    members.retain(|member| !member.inbox.is_closed());
    members.push(Arc::new(Member { inbox: inbox.clone(), orders, reports, unanswered, parked, is_due }));
    Some(Seat { orders: own_orders, reports: own_reports, has_had_a_turn: Cell::new(false) })
}

impl Member {
    fn note(&self, parked: Parked) {
        *self.parked.lock() = parked;
        *self.unanswered.lock() -= 1;
    }

    /// Whether it is still in a turn that the others no longer wait for.
    fn is_away(&self) -> bool {
        self.reports.try_iter().for_each(|parked| self.note(parked));
        *self.unanswered.lock() > 0
    }

    /// Waits until the worker has carried the order out.
    fn give(&self, order: Order) {
        let was_away = self.is_away();
        *self.unanswered.lock() += 1;
        if self.orders.send(order).is_err() || was_away {
            return;
        }
        let (start, mut before) = (os::cpu_time(), os::cpu_time());
        loop {
            match self.reports.recv_timeout(5 * LOOK) {
                Ok(parked) => return self.note(parked),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let used = os::cpu_time();
            if used - before < 2 * MILLISECOND || Duration::from_nanos(used - start) > LONGEST_TURN {
                return findings::leave_out(LeftOut::Slow(None));
            }
            before = used;
        }
    }

    /// When its wait ends, unless that has become a task.
    fn deadline(&self) -> Option<(u64, Option<Arc<Event>>)> {
        if self.is_away() || self.is_due.load(Relaxed) { None } else { self.parked.lock().deadline.clone() }
    }

    fn plan_end_of_wait(&self, origin: Option<Arc<Event>>) {
        let (plan, is_due) = (Plan::on_behalf_of(origin, Source::Worker, Kind::WorkerTurn), self.is_due.clone());
        is_due.store(true, Relaxed);
        let lane = Lane::Of(plan.id);
        event_loop::send(&self.inbox, plan, Wait::Message, lane, move || {
            is_due.store(false, Relaxed);
            Ok(())
        });
    }
}

/// For the main thread, when the scheduler has picked a worker's task.
pub fn hand_over(worker: &Inbox, task: Task) {
    if let Some(member) = member_of(worker) {
        member.give(Order::Run(task));
    }
}

/// For a worker whose inbox has been closed.
pub fn let_end(worker: &Inbox) {
    if let Some(member) = member_of(worker) {
        member.give(Order::End);
    }
}

/// For the main thread, before it polls: makes tasks of the waits that have ended.
pub fn plan_those_due() {
    for member in members() {
        if let Some((_, origin)) = member.deadline().filter(|(time, _)| *time <= scheduler::now()) {
            member.plan_end_of_wait(origin);
        }
    }
}

/// In milliseconds: how long the main thread may let the clock run before a worker's wait ends.
pub fn time_to_next() -> Option<u64> {
    let next = members().iter().filter_map(|member| member.deadline()).map(|(time, _)| time).min()?;
    Some((next / MILLISECOND).saturating_sub(scheduler::now() / MILLISECOND))
}

/// For the main thread in `Atomics.wait`: gives a worker a turn, or moves the clock on by at most `limit`
/// milliseconds, to when one will want a turn. False if there is nothing to do.
pub fn run_while_blocked(limit: f64) -> bool {
    let Some(chooser) = scheduler().chooser() else { return false };
    plan_those_due();
    gather(Some(Duration::ZERO));
    if chooser.run_a_worker(&the_loop().poll) {
        return true;
    }
    let Some(next) = time_to_next() else { return false };
    chooser.jump_to((scheduler::now() / MILLISECOND + next.min(limit.ceil() as u64)) * MILLISECOND);
    true
}

/// For the main thread, before it waits in the operating system. Gives how long it may do so.
pub fn gather(timeout: Option<Duration>) -> Option<Duration> {
    let mut must_look_again = false;
    for member in members() {
        if member.is_away() {
            must_look_again = true;
        } else if let Some((_, origin)) = member.deadline().filter(|_| timeout != Some(Duration::ZERO) && is_late()) {
            member.plan_end_of_wait(origin);
            return Some(Duration::ZERO);
        } else if member.parked.lock().has_sockets {
            must_look_again = true;
            member.give(Order::Gather);
        }
    }
    if must_look_again { Some(timeout.map_or(LOOK, |timeout| timeout.min(LOOK))) } else { timeout }
}

/// Whether the main thread began its poll phase with no deadline, while a worker that now has one was away.
fn is_late() -> bool {
    the_loop().poll.has_no_timeout.get()
}

/// A worker's poll phase. None on real time, and on the main thread. Otherwise it tells whether the loop waited.
pub fn park(poll: &Poll, timeout: Option<u64>) -> Option<bool> {
    let this = the_loop();
    let seat = this.family.seat.get()?;
    let due = timeout.map(|ms| (scheduler::now() / MILLISECOND + ms) * MILLISECOND);
    let mut has_to_report = seat.has_had_a_turn.replace(true);
    let deadline = due.filter(|_| has_to_report).map(|time| (time, Plan::origin(Kind::WorkerTurn)));
    loop {
        if has_to_report {
            gather_own_events(poll);
            seat.reports.send(Parked { deadline: deadline.clone(), has_sockets: tcp::has_any() }).ok();
        }
        match seat.orders.recv() {
            Ok(Order::Gather) => has_to_report = true,
            Ok(Order::Run(task)) => {
                poll.perform(task);
                return Some(timeout != Some(0));
            }
            Ok(Order::End) | Err(_) => return Some(false),
        }
    }
}

fn gather_own_events(poll: &Poll) {
    poll.wait(Some(Duration::ZERO));
    for socket in poll.ready_sockets() {
        if let Some((plan, steps)) = poll.next_event(socket) {
            event_loop::wait_for(plan, Wait::Outside, Lane::Of(socket), |()| steps()).redeem(Handover::Response, ());
        }
    }
}
