// https://wicg.github.io/scheduling-apis/#sec-controlling-tasks

const {
  Set,
  TypeError,
  create,
  getterOf,
  setAdd,
  setForEach,
  setPrototypeOf,
} = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
  toDictionary,
  toEnum,
} = require("runtime/webidl");
const { AbortController, AbortSignal } = require("runtime/abort");
const { Event } = require("runtime/events/event");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");

/**
 * @typedef {"user-blocking" | "user-visible" | "background"} Priority
 *
 * @typedef {object} PrioritySource What a task takes its priority from.
 * @property {Priority} priority
 * @property {() => void} [onChange] Moves the tasks that follow it.
 *
 * @typedef {object} SignalParts
 * @property {TaskSignal} signal
 * @property {boolean} isChanging
 * @property {Set<SignalState>} dependents
 * @property {SignalState | null} leader Whose changes it has: its own, another's, or none.
 *
 * @typedef {PrioritySource & SignalParts} SignalState
 */

/** @type {Brand<SignalState>} */
const brand = new Brand("TaskSignal");
const signalOfController = getterOf(AbortController.prototype, "signal");
const { any: anyAbortSignal } = AbortSignal;

/** @type {(value: unknown, where: string) => Priority} */
const toPriority = (value, where) => toEnum(value, ["user-blocking", "user-visible", "background"], where);

class TaskPriorityChangeEvent extends Event {
  #previousPriority;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init) {
    const where = "TaskPriorityChangeEvent";
    requireArguments(arguments.length, 2, where);
    super(type, init);
    const { previousPriority } = toDictionary(init, where);
    if (previousPriority === undefined)
      throw new TypeError(`${failedTo(where)}: The required member 'previousPriority' is undefined.`);
    this.#previousPriority = toPriority(previousPriority, where);
  }

  get previousPriority() {
    return this.#previousPriority;
  }
}

/** @type {(signal: any, priority: Priority) => SignalState} */
function makeTaskSignal(signal, priority) {
  /** @type {SignalState} */
  const state = { signal, priority, isChanging: false, dependents: new Set(), leader: null };
  brand.attach(setPrototypeOf(signal, TaskSignal.prototype), state);
  return state;
}

/**
 * https://wicg.github.io/scheduling-apis/#tasksignal-signal-priority-change
 * @type {(state: SignalState, priority: Priority) => void}
 */
function changePriority(state, priority) {
  if (state.isChanging) {
    const why = "Cannot change priority when a prioritychange event is in progress.";
    throw domException("NotAllowedError", `${failedTo("TaskController.setPriority")}: ${why}`);
  }
  if (state.priority === priority) return;
  const init = create(null);
  init.previousPriority = state.priority;
  state.priority = priority;
  state.isChanging = true;
  state.onChange?.();
  dispatchTrusted(state.signal, new TaskPriorityChangeEvent("prioritychange", init));
  setForEach(state.dependents, (/** @type {SignalState} */ dependent) => changePriority(dependent, priority));
  state.isChanging = false;
}

class TaskSignal extends AbortSignal {
  constructor() {
    super();
    throw illegalConstructor();
  }

  /**
   * @param {Iterable<any>} signals
   * @param {unknown} init
   */
  static any(signals, init = undefined) {
    const signal = anyAbortSignal(signals);
    const { priority = "user-visible" } = toDictionary(init, "TaskSignal.any");
    const followed = brand.find(priority);
    const state = makeTaskSignal(signal, followed?.priority ?? toPriority(priority, "TaskSignal.any"));
    state.leader = followed?.leader ?? null;
    if (state.leader) setAdd(state.leader.dependents, state);
    return signal;
  }

  get priority() {
    return brand.of(this).priority;
  }
}
defineEventHandlers(TaskSignal.prototype, ["prioritychange"]);

class TaskController extends AbortController {
  #state;

  /** @param {unknown} init */
  constructor(init = undefined) {
    const { priority = "user-visible" } = toDictionary(init, "TaskController");
    const checked = toPriority(priority, "TaskController");
    super();
    this.#state = makeTaskSignal(signalOfController(this), checked);
    this.#state.leader = this.#state;
  }

  /** @param {unknown} priority */
  setPriority(priority) {
    requireArguments(arguments.length, 1, "TaskController.setPriority");
    changePriority(this.#state, toPriority(priority, "TaskController.setPriority"));
  }
}

/** @type {(signal: unknown) => PrioritySource | undefined} */
const prioritySourceOf = (signal) => brand.find(signal);

module.exports = {
  TaskController: defineInterface(TaskController),
  TaskPriorityChangeEvent: defineInterface(TaskPriorityChangeEvent),
  TaskSignal: defineInterface(TaskSignal),
  prioritySourceOf,
  toPriority,
};
