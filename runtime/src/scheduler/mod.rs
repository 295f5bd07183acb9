//! The one way from a loop to clocks, randomness and the order of events.
//!
//! The rules are in the `scheduler` crate. Here are the two ways to apply them in a child: `real_time` lets
//! each loop pick for itself, and `virtual_time` runs what the browser process grants. `start` picks one,
//! and loops use it through one trait.

mod real_time;
mod serving;
mod turns;
mod virtual_time;

pub use tabscope_scheduler::enabled::agenda::{Lane, Wait};
pub use tabscope_scheduler::{FRAME_INTERVAL, MILLISECOND};

use crate::agent::Agent;
use crate::engine::{Binary, Js, Natives, Object, ctx, function, type_error};
use crate::event_loop::{Inbox, Plan, Task, Ticket};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tabscope_protocol::Id;
use tabscope_protocol::schedule::{Event, Turn};
use tabscope_protocol::settings::{Policy, Settings};

pub type Work = Box<dyn FnOnce() + Send>;
pub type Steps = Box<dyn FnOnce() -> Js<()>>;
pub type Describe<'a> = &'a dyn Fn() -> Vec<Arc<Event>>;

pub trait Scheduler: Send + Sync {
    /// The program's clock, in nanoseconds.
    fn now(&self) -> u64;
    /// The same, when a script reads it.
    fn read_clock(&self) -> u64 {
        self.now()
    }
    /// Milliseconds since 1970.
    fn wall_clock(&self) -> f64;
    /// The clock by which a task counts as hung.
    fn work_clock(&self) -> u64;
    fn fill_random(&self, bytes: &mut [u8]) -> std::io::Result<()>;
    fn random(&self) -> f64;
    fn prepare_realm(&self) -> Js<()> {
        Ok(())
    }

    /// Whether events need names that are the same in every run.
    fn names_events(&self) -> bool {
        false
    }
    /// A task has been planned, and something else will make it ready.
    fn expect(&self, _: &Plan, _: &Arc<Inbox>, _: Wait, _: Lane) {}
    /// Redeems the ticket when the program's clock reaches the deadline.
    fn expect_at(&self, deadline: u64, wait: Wait, ticket: Ticket<()>);
    fn note_arrival(&self, _task: Id) {}
    fn withdraw(&self, task: Id, deadline: Option<u64>);
    fn forget_agent(&self, _: &Inbox) {}
    /// The run is over: only the browser's commands still run.
    fn finish(&self) {}
    fn receive(&self, _: Turn) {}

    /// For a page's or a worker's loop. None once its inbox is closed.
    fn next_task(&self, agent: &Agent) -> Option<Task>;
    fn begin_task(&self) {}
    /// Node's poll phase. Tells whether any length of time could have passed in it.
    fn poll(&self, io: &dyn Poller, timeout: Option<Duration>) -> bool;
    /// What picks where a loop could go two ways. On real time the clock has decided, and there is none.
    fn chooser(&self) -> Option<&dyn Chooser> {
        None
    }

    /// Starts the work that leads to a task. A schedule holds it back until it picks the task, so that
    /// jobs see each other's changes in the order of their callbacks, and alike in every replay.
    fn start_work(&self, _task: Id, start: Work) {
        start();
    }
    /// Starts such work ahead of its task, and waits until it is done.
    fn finish_work(&self, _task: Id) {}
    /// For a step that takes real time and ends this document, such as a navigation.
    fn after_latency(&self, _label: tabscope_protocol::label::Label, work: Work) {
        work();
    }
    /// After a call to the browser process. `wait` returns once all that the call causes at once has been planned,
    /// which a clock that skips waiting must know before it picks the next task.
    fn settle(&self, _wait: &dyn Fn()) {}
    /// For blocking work of tabscope's own, which must change no order.
    fn out_of_band(&self, work: Work);
}

/// Where a body is cut into chunks.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Nowhere,
    InTheMiddle,
}

pub trait Chooser {
    fn pick(&self, options: Describe) -> usize;
    /// Whether a request reaches its server only just before its response is taken.
    fn holds_request(&self, request: &str) -> bool;

    /// Whether the cookies of a response take effect some time before its task runs.
    fn sets_cookies_early(&self, request: &str) -> bool;

    /// None leaves it to the network.
    fn cut_body(&self, file: &str) -> Option<Cut>;

    /// Lets the clock reach that time, if it has not.
    fn jump_to(&self, time: u64);
    /// Whether a message that this process has posted to itself is waiting.
    fn has_a_posted_message(&self) -> bool;
    /// Whether anything has come from outside, or is being waited for.
    fn expects_any(&self) -> bool;
    /// Whether a response, or a part of one, has yet to come.
    fn expects_a_response(&self) -> bool;
    /// For Node's main thread while it is blocked: has one task of a worker run. False if none has any.
    fn run_a_worker(&self, io: &dyn Poller) -> bool;
}

/// Node's loop, as its poll phase needs it.
pub trait Poller {
    /// Blocks in the operating system until a socket is ready or a task arrives.
    fn wait(&self, timeout: Option<Duration>);
    fn ready_sockets(&self) -> Vec<Id>;
    /// How many events one socket may give in one phase.
    fn events_per_turn(&self, socket: Id) -> usize;
    /// Makes the socket's next system call, and gives the task that tells the script of it.
    fn next_event(&self, socket: Id) -> Option<(Plan, Steps)>;
    /// Whether something that was sent less than `limit` ago has yet to be answered, or to arrive.
    fn awaits_an_answer(&self, limit: Duration) -> bool;
    /// Whether a timer or a callback of another phase is waiting.
    fn has_other_work(&self) -> bool;
    /// Whether the pool has a job, and no timer keeps the loop alive.
    fn awaits_an_untimed_job(&self) -> bool;
    /// The timer that is due first, if it keeps the loop alive.
    fn next_timer(&self) -> Option<Arc<Event>>;
    /// Nothing at all has happened for a long time, and no timer is set.
    fn note_silence(&self);
    fn run(&self, plan: &Plan, steps: Steps);
    fn perform(&self, task: Task);
    /// On virtual time: has a worker thread run one of its tasks, and waits for the end of its turn.
    fn hand_over(&self, worker: &Inbox, task: Task);
}

static SCHEDULER: OnceLock<Box<dyn Scheduler>> = OnceLock::new();
static TIME_ORIGIN: OnceLock<(u64, f64)> = OnceLock::new();

pub(crate) fn start(&Settings { policy, is_driven, .. }: &Settings) {
    SCHEDULER.get_or_init(|| match policy {
        Policy::RealTime => Box::new(real_time::RealTime),
        Policy::VirtualTime | Policy::Schedule => {
            Box::new(virtual_time::VirtualTime::new(policy == Policy::Schedule, is_driven))
        }
    });
}

#[inline]
pub fn scheduler() -> &'static dyn Scheduler {
    SCHEDULER.get().expect("a child gets its settings first").as_ref()
}

#[inline]
pub fn now() -> u64 {
    scheduler().now()
}

pub fn after(ms: f64) -> u64 {
    now().saturating_add((ms * MILLISECOND as f64).ceil() as u64)
}

/// Makes this moment the zero of `performance.now()`.
pub fn start_clock() {
    TIME_ORIGIN.get_or_init(|| (now(), scheduler().wall_clock()));
}

/// A time of the program's clock as scripts see it: milliseconds since the origin, in steps of 5 µs.
pub fn time_stamp(time: u64) -> f64 {
    TIME_ORIGIN.get().map_or(0.0, |(origin, _)| (time.saturating_sub(*origin) / 5_000) as f64 / 200.0)
}

pub fn random_bytes(length: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    scheduler().fill_random(&mut bytes).map(|()| bytes)
}

pub(crate) fn install(natives: &Natives) -> Js<()> {
    natives.add("now", || time_stamp(scheduler().read_clock()));
    natives.add("timeStamp", || time_stamp(now()));
    natives.add("timeOrigin", || TIME_ORIGIN.get().map_or_else(|| scheduler().wall_clock(), |(_, ms)| *ms));
    natives.add("randomBytes", |length: usize| -> Js<_> {
        random_bytes(length).map(Binary).map_err(|error| type_error(&error.to_string()))
    });
    // The engine's own would give the same numbers in every fork of a zygote.
    ctx().globals().get::<_, Object>("Math")?.set("random", function("random", || scheduler().random())?)?;
    scheduler().prepare_realm()
}
