use super::idle::{self, Hold};
use super::task::{Steps, Task};
use crate::agent::agent;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tabscope_protocol::schedule::Name;
use tabscope_protocol::trace::{self, Record, Source};
use tabscope_protocol::{Id, os};

/// A frame that is this late goes before tasks that were ready earlier.
const FRAME_PATIENCE: u64 = 8_000_000;

/// A worker or a nearby server often answers within this, and waking a core that has gone to sleep would take
/// much of it. So an agent that had such an answer stays awake that long for the next, giving way to any other thread.
const QUICK_ANSWER: u64 = 2_000_000;

type Queues = [VecDeque<Task>; Source::Microtask as usize];

/// One agent's task queues: the only part of it that other threads touch.
pub struct Inbox {
    /// The agent's thread.
    pub thread: String,
    /// The same in every run of the program.
    pub name: Name,
    queues: Mutex<Queues>,
    arrival: Condvar,
    /// That of the running task. It is here so that closing lets go of it even if the task is
    /// blocked for ever in `Atomics.wait`.
    pub(super) running: Mutex<Option<Hold>>,
    closed: AtomicBool,
    /// The last task was a worker's message or a part of a response, and came quickly.
    is_conversing: AtomicBool,
    /// The run is over: only the browser's commands still run.
    finished: AtomicBool,
    waker: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Inbox {
    pub fn new(thread: &str, name: Name) -> Arc<Inbox> {
        Arc::new(Inbox {
            thread: thread.into(),
            name,
            queues: Mutex::default(),
            arrival: Condvar::new(),
            running: Mutex::default(),
            closed: AtomicBool::new(false),
            is_conversing: AtomicBool::new(false),
            finished: AtomicBool::new(false),
            waker: OnceLock::new(),
        })
    }

    /// For a loop that sleeps somewhere else than here.
    pub fn wake_with(&self, waker: impl Fn() + Send + Sync + 'static) {
        self.waker.get_or_init(|| Box::new(waker));
    }

    pub(super) fn push(&self, tasks: impl IntoIterator<Item = Task>) {
        let mut queues = self.queues.lock();
        if self.is_closed() {
            drop(queues);
            return tasks.into_iter().for_each(|task| task.plan.cancel());
        }
        for mut task in tasks {
            let source = task.plan.source;
            let queue = &mut queues[source as usize];
            if trace::is_on() {
                task.queued = os::now();
            }
            // A deadline can be older than what reached the queue before it.
            let order = (task.ready, task.plan.id);
            if queue.back().is_some_and(|last| (last.ready, last.plan.id) > order) {
                queue.insert(queue.partition_point(|queued| (queued.ready, queued.plan.id) < order), task);
            } else {
                queue.push_back(task);
            }
            self.note_length(source, queue.len());
        }
        drop(queues);
        self.arrival.notify_one();
        self.wake();
    }

    pub(crate) fn wake(&self) {
        if let Some(wake) = self.waker.get() {
            wake();
        }
    }

    fn note_length(&self, source: Source, length: usize) {
        trace::record(Record::Queue { thread: &self.thread, source, length });
    }

    fn take(&self, queues: &mut Queues, source: Source, position: usize) -> Option<Task> {
        let task = queues[source as usize].remove(position);
        self.note_length(source, queues[source as usize].len());
        task
    }

    /// Waits for the task that became ready first. `awaited` is the earliest deadline whose task
    /// has yet to run: nothing that became ready after it may go first. None once closed.
    pub(super) fn take_oldest(&self, awaited: Option<(u64, Id)>) -> Option<Task> {
        let mut queues = self.queues.lock();
        let mut waiting_since = None;
        while !self.is_closed() {
            let is_early = |since: u64| os::now() < since + QUICK_ANSWER;
            if let Some(source) = self.choose(&queues, awaited) {
                let is_answer = matches!(source, Source::Worker | Source::Networking);
                self.is_conversing.store(is_answer && waiting_since.is_none_or(is_early), Relaxed);
                if let Some(Task { steps: Steps::Timer(next), .. }) = queues[source as usize].get(1) {
                    agent().timers.prefetch(*next);
                }
                return self.take(&mut queues, source, 0);
            }
            let since = *waiting_since.get_or_insert_with(os::now);
            if self.is_conversing.load(Relaxed) && idle::holds() > 0 && is_early(since) {
                MutexGuard::unlocked(&mut queues, std::thread::yield_now);
            } else {
                self.arrival.wait(&mut queues);
            }
        }
        None
    }

    fn choose(&self, queues: &Queues, awaited: Option<(u64, Id)>) -> Option<Source> {
        let head = |source: Source| queues[source as usize].front();
        if self.is_finished() {
            return head(Source::Command).map(|_| Source::Command);
        }
        if head(Source::Rendering).is_some_and(|frame| os::now() > frame.ready + FRAME_PATIENCE) {
            return Some(Source::Rendering);
        }
        let busy = queues.iter().filter_map(VecDeque::front).filter(|task| task.plan.source != Source::Idle);
        let (source, order) = match busy.min_by_key(|task| (task.ready, task.plan.id)) {
            Some(oldest) => (oldest.plan.source, (oldest.ready, oldest.plan.id)),
            None => {
                let idle = head(Source::Idle)?;
                let is_awaited = awaited.is_some_and(|(_, id)| id == idle.plan.id);
                (Source::Idle, (if is_awaited { 0 } else { os::now() }, idle.plan.id))
            }
        };
        let has_arrived = |id| queues[Source::Idle as usize].iter().any(|task| task.plan.id == id);
        awaited.is_none_or(|awaited| order <= awaited || has_arrived(awaited.1)).then_some(source)
    }

    /// Waits for one task in particular. None once closed.
    pub(crate) fn take_named(&self, source: Source, id: Id) -> Option<Task> {
        let mut queues = self.queues.lock();
        while !self.is_closed() {
            if let Some(position) = queues[source as usize].iter().position(|task| task.plan.id == id) {
                return self.take(&mut queues, source, position);
            }
            self.arrival.wait(&mut queues);
        }
        None
    }

    /// All that is queued now, oldest first.
    pub fn take_all(&self) -> Vec<Task> {
        let mut tasks = Vec::new();
        for queue in self.queues.lock().iter_mut().filter(|queue| !queue.is_empty()) {
            self.note_length(queue[0].plan.source, 0);
            tasks.extend(queue.drain(..));
        }
        tasks.sort_by_key(|task| (task.ready, task.plan.id));
        tasks
    }

    pub fn is_empty(&self) -> bool {
        self.queues.lock().iter().all(VecDeque::is_empty)
    }

    /// Drops all tasks, now and later, and interrupts a worker's JavaScript.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
        let _hold = self.running.lock().take();
        self.take_all().into_iter().for_each(|task| task.plan.cancel());
        self.arrival.notify_all();
        crate::seam::conductor::forget_agent(self);
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
        crate::seam::conductor::finish();
    }

    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }
}
