// https://wicg.github.io/scheduling-apis/#sec-scheduler
//
// Each priority is a task queue of the event loop, and has a second one for what resumes after `yield`.
// scheduler/src/enabled/priorities.rs says which goes first.

const { cancelTask, queueTask, queueTaskAfter, runCallback } = require("runtime/native");
const { Number, Promise, Set, TypeError, setAdd, setForEach, uncurry } = require("runtime/intrinsics");
const { currentContext, runInContext } = require("runtime/async-context");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  failedTo,
  illegalConstructor,
  requireArguments,
  toCallback,
  toDictionary,
  toIntegerInRange,
} = require("runtime/webidl");
const { abortReason, addAbortAlgorithm, isAbortSignal, isAborted } = require("runtime/abort");
const { prioritySourceOf, toPriority } = require("runtime/scheduling/task-signal");

/** @import { PrioritySource } from "runtime/scheduling/task-signal" */

/**
 * @typedef {object} SchedulingState What `yield` inherits from a posted task. It is the async context.
 * @property {PrioritySource} source
 * @property {import("runtime/abort").AbortSignal} [signal]
 *
 * @typedef {object} Task
 * @property {SchedulingState} state
 * @property {boolean} isContinuation
 * @property {number} id Its task in the event loop.
 * @property {() => void} run
 */

const setDelete = uncurry(Set.prototype.delete);

/** @type {SchedulingState} */
const DEFAULT_STATE = { source: { priority: "user-visible" } };
/** @type {Set<Task>} Those that are in a queue, oldest first. */
const queued = new Set();
/** @type {Brand<true>} */
const brand = new Brand("Scheduler");

/** @param {Task} task */
function enqueue(task) {
  const { priority } = task.state.source;
  task.id = task.isContinuation
    ? queueTask(`${priority}-yield`, ["yield", priority], task.run)
    : queueTask(priority, ["post-task", priority], task.run);
  setAdd(queued, task);
}

/**
 * A task keeps its age in its new queue, so the younger ones there are queued again behind it.
 * @param {PrioritySource} source
 */
function moveTasksOf(source) {
  let hasMoved = false;
  setForEach(queued, (/** @type {Task} */ task) => {
    hasMoved ||= task.state.source === source;
    if (!hasMoved || task.state.source.priority !== source.priority) return;
    cancelTask(task.id);
    enqueue(task);
  });
}

/** @type {(task: Task, delay: number, canChange: boolean) => void} */
function enqueueAfter(task, delay, canChange) {
  const { priority } = task.state.source;
  // A deadline holds later tasks back until its own has run, so it cannot wait in a queue that they outrank.
  task.id =
    canChange || priority === "background"
      ? queueTaskAfter("user-blocking", ["post-task-delay", `${delay}`], delay, () => enqueue(task))
      : queueTaskAfter(priority, ["post-task", priority], delay, task.run);
}

/**
 * https://wicg.github.io/scheduling-apis/#schedule-a-task-to-invoke-an-algorithm
 * @type {(state: SchedulingState, callback: Function | null, delay: number) => Promise<unknown>}
 */
function schedule(state, callback, delay) {
  const { signal, source } = state;
  // Following a state across `await` slows every promise down, so it is done only for one that matters.
  const context = /** @type {any} */ (signal || source.priority !== "user-visible" ? state : null);
  return new Promise((resolve, reject) => {
    if (signal && isAborted(signal)) return reject(abortReason(signal));
    const invoke = () => {
      try {
        resolve(callback ? runInContext(context, () => callback()) : undefined);
      } catch (error) {
        reject(error);
      }
      stopWatchingSignal?.();
    };
    /** @type {Task} */
    const task = {
      state,
      isContinuation: callback === null,
      id: 0,
      run() {
        setDelete(queued, task);
        runCallback(invoke, undefined);
      },
    };
    const stopWatchingSignal =
      signal &&
      addAbortAlgorithm(signal, () => {
        setDelete(queued, task);
        cancelTask(task.id);
        reject(abortReason(signal));
      });
    const canChange = source === prioritySourceOf(signal);
    if (canChange) source.onChange ??= () => moveTasksOf(source);
    if (delay > 0) enqueueAfter(task, delay, canChange);
    else enqueue(task);
  });
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  /**
   * @param {unknown} callback
   * @param {unknown} options
   */
  postTask(callback, options = undefined) {
    const count = arguments.length;
    return brand.promise(this, () => {
      const where = "Scheduler.postTask";
      requireArguments(count, 1, where);
      const steps = toCallback(callback, where);
      const { delay = 0, priority, signal } = toDictionary(options, where);
      const ms = toIntegerInRange(delay, 0, Number.MAX_SAFE_INTEGER, where);
      const fixed = priority === undefined ? undefined : { priority: toPriority(priority, where) };
      if (signal !== undefined && !isAbortSignal(signal))
        throw new TypeError(`${failedTo(where)}: Failed to convert value to 'AbortSignal'.`);
      return schedule(
        { source: fixed ?? prioritySourceOf(signal) ?? DEFAULT_STATE.source, signal },
        steps,
        ms,
      );
    });
  }

  yield() {
    return brand.promise(this, () =>
      schedule(/** @type {any} */ (currentContext()) ?? DEFAULT_STATE, null, 0),
    );
  }
}

module.exports = { Scheduler: defineInterface(Scheduler), scheduler: brand.wrap(Scheduler.prototype, true) };
