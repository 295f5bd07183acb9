//! One agent's task queues: the only part of it that other threads touch.

use super::idle::Hold;
use super::{Plan, Task};
use crate::scheduler::scheduler;
use parking_lot::{Condvar, Mutex};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tabscope_protocol::schedule::Name;
use tabscope_protocol::trace::{self, Record, Source};
use tabscope_protocol::{Id, os};
use tabscope_scheduler::enabled::task_queues::Head;

#[derive(Default)]
pub(crate) struct Queues {
    by_source: [VecDeque<Task>; Source::Microtask as usize],
    /// The run is over: only the browser's commands still run.
    is_finished: bool,
}

impl Queues {
    pub fn heads(&self) -> impl Iterator<Item = Head> + Clone {
        let tasks = self.by_source.iter().filter_map(VecDeque::front);
        let tasks = tasks.filter(|task| !self.is_finished || task.plan.source == Source::Command);
        tasks.map(|task| Head { source: task.plan.source, ready: task.ready, id: task.plan.id })
    }

    /// Whether the task with a deadline is still on its way, so that later ones must wait for it. An idle
    /// task that has arrived waits for the others instead.
    pub fn must_wait_for(&self, task: Id) -> bool {
        !self.is_finished && self.by_source[Source::Idle as usize].iter().all(|idle| idle.plan.id != task)
    }
}

pub struct Inbox {
    /// The agent's thread.
    pub thread: String,
    /// The same in every run of the program.
    pub name: Name,
    queues: Mutex<Queues>,
    arrival: Condvar,
    /// The hold of the running task. It is here so that closing releases it even if the task is blocked for ever in
    /// `Atomics.wait`.
    pub(super) running: Mutex<Option<Hold>>,
    closed: AtomicBool,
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
            let queue = &mut queues.by_source[source as usize];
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

    pub fn wake(&self) {
        if let Some(wake) = self.waker.get() {
            wake();
        }
    }

    fn note_length(&self, source: Source, length: usize) {
        trace::record(Record::Queue { thread: &self.thread, source, length });
    }

    /// Waits until `pick` names a queue and a place in it. None once closed.
    pub(crate) fn take(&self, pick: impl Fn(&Queues) -> Option<(Source, usize)>) -> Option<Task> {
        let mut queues = self.queues.lock();
        while !self.is_closed() {
            if let Some((source, position)) = pick(&queues) {
                let queue = &mut queues.by_source[source as usize];
                return queue.remove(position).inspect(|_| self.note_length(source, queue.len()));
            }
            self.arrival.wait(&mut queues);
        }
        None
    }

    /// Waits for one task in particular.
    pub(crate) fn take_named(&self, plan: &Plan) -> Option<Task> {
        self.take(|queues| {
            let position = queues.by_source[plan.source as usize].iter().position(|task| task.plan.id == plan.id);
            Some((plan.source, position?))
        })
    }

    /// One task in particular, if it is queued.
    pub(super) fn remove(&self, plan: &Plan) -> Option<Task> {
        let queue = &mut self.queues.lock().by_source[plan.source as usize];
        let position = queue.iter().position(|task| task.plan.id == plan.id)?;
        queue.remove(position).inspect(|_| self.note_length(plan.source, queue.len()))
    }

    /// What is queued now, oldest first. Each stays queued until its turn, so one task can still take another.
    pub(crate) fn take_those_ready(&self) -> impl Iterator<Item = Task> {
        let count: usize = self.queues.lock().by_source.iter().map(VecDeque::len).sum();
        let now = os::now();
        (0..count).map_while(move |_| {
            let mut queues = self.queues.lock();
            let heads = queues.by_source.iter().filter_map(VecDeque::front).filter(|task| task.ready <= now);
            let source = heads.min_by_key(|task| (task.ready, task.plan.id))?.plan.source;
            let queue = &mut queues.by_source[source as usize];
            queue.pop_front().inspect(|_| self.note_length(source, queue.len()))
        })
    }

    /// All that is queued now, oldest first.
    fn take_all(&self) -> Vec<Task> {
        let mut tasks = Vec::new();
        for queue in self.queues.lock().by_source.iter_mut().filter(|queue| !queue.is_empty()) {
            self.note_length(queue[0].plan.source, 0);
            tasks.extend(queue.drain(..));
        }
        tasks.sort_by_key(|task| (task.ready, task.plan.id));
        tasks
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queues.lock().by_source.iter().all(VecDeque::is_empty)
    }

    /// Drops all tasks, now and later, and interrupts a worker's JavaScript.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
        let _hold = self.running.lock().take();
        crate::services::disconnect_all(self, None);
        self.take_all().into_iter().for_each(|task| task.plan.cancel());
        self.arrival.notify_all();
        self.wake();
        scheduler().forget_agent(self);
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    pub fn finish(&self) {
        self.queues.lock().is_finished = true;
        scheduler().finish();
    }
}
