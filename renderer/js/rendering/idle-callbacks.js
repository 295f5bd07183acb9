// https://w3c.github.io/requestidlecallback/

const { cancelTask, now, queueTask, queueTaskAfter, runCallback, timeStamp } = require("runtime/native");
const { idlePeriodGoesFirst } = require("renderer/native");
const { Map } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  requireArguments,
  requireInternal,
  toCallback,
  toDictionary,
} = require("runtime/webidl");
const { isUpdateDue, steps } = require("renderer/rendering/update");

const MAX_IDLE_PERIOD = 50;
const FRAME_INTERVAL = 1000 / 60;

/** @type {Map<number, { callback: Function, timeoutTask: number | undefined }>} In order of request. */
const requests = new Map();
let lastHandle = 0;
/** Callbacks requested during an idle period wait for the next one. */
let period = { deadline: 0, lastHandle: 0 };
/** @type {number | undefined} The task that starts or continues a period. */
let idleTask;
/** @type {(() => void) | undefined} What that task will do, if it is already in its queue. */
let queuedSteps;

class IdleDeadline {
  #deadline;
  #didTimeout;

  /** @param {unknown} key */
  constructor(key = undefined, deadline = 0, didTimeout = false) {
    requireInternal(key);
    this.#deadline = deadline;
    this.#didTimeout = didTimeout;
  }

  timeRemaining() {
    return Math.max(0, this.#deadline - now());
  }

  get didTimeout() {
    return this.#didTimeout;
  }
}

/** @type {(handle: number, deadline: number, didTimeout: boolean) => void} */
function invoke(handle, deadline, didTimeout) {
  const request = requests.get(handle);
  forget(handle);
  if (request) runCallback(request.callback, undefined, new IdleDeadline(INTERNAL, deadline, didTimeout));
}

/** @param {number} handle */
function forget(handle) {
  const timeoutTask = requests.get(handle)?.timeoutTask;
  if (timeoutTask !== undefined) cancelTask(timeoutTask);
  requests.delete(handle);
}

/** @param {() => void} next */
function queueIdleTask(next) {
  // A task that is already queued stays, and takes the new steps: a schedule may refer to it by name.
  const isKept = queuedSteps !== undefined;
  queuedSteps = next;
  if (isKept) return;
  if (idleTask !== undefined) cancelTask(idleTask);
  idleTask = queueTask("idle", "idle-callback", () => {
    const run = queuedSteps;
    queuedSteps = undefined;
    run?.();
  });
}

/** Runs one callback, so that any other task can get in between two. */
function continuePeriod() {
  const handle = requests.keys().next().value;
  const inPeriod = handle !== undefined && handle <= period.lastHandle && timeStamp() < period.deadline;
  if (inPeriod) invoke(handle, period.deadline, false);
  idleTask = undefined;
  if (requests.size === 0) return;
  if (inPeriod) queueIdleTask(continuePeriod);
  else awaitNextPeriod();
}

/** @param {number} deadline */
function startPeriod(deadline) {
  period = { deadline, lastHandle };
  continuePeriod();
}

/** A period starts once the last has run out, or else at the end of the next frame. */
function awaitNextPeriod() {
  const start = () => {
    idleTask = undefined;
    if (!isUpdateDue()) startPeriod(timeStamp() + MAX_IDLE_PERIOD);
    else if (idlePeriodGoesFirst()) startPeriod(timeStamp() + FRAME_INTERVAL);
  };
  const wait = period.deadline - timeStamp();
  if (wait > 0) idleTask = queueTaskAfter("idle", "idle-callback", wait, start);
  else queueIdleTask(start);
}

steps.startIdlePeriod = () => {
  if (requests.size === 0) return;
  queueIdleTask(() => startPeriod(timeStamp() + (isUpdateDue() ? FRAME_INTERVAL : MAX_IDLE_PERIOD)));
};

/**
 * @param {unknown} callback
 * @param {unknown} options
 */
function requestIdleCallback(callback, options = undefined) {
  const where = "Window.requestIdleCallback";
  const checked = toCallback(callback, where);
  const timeout = toDictionary(options, where).timeout >>> 0;
  const handle = ++lastHandle;
  const onTimeout = () => invoke(handle, timeStamp(), true);
  // Not an "idle" task: it is there for when the loop is never idle.
  const timeoutTask = timeout > 0 ? queueTaskAfter("timer", "idle-timeout", timeout, onTimeout) : undefined;
  requests.set(handle, { callback: checked, timeoutTask });
  if (idleTask === undefined) awaitNextPeriod();
  return handle;
}

/** @param {number} handle */
function cancelIdleCallback(handle) {
  requireArguments(arguments.length, 1, "Window.cancelIdleCallback");
  forget(handle >>> 0);
}

module.exports = { IdleDeadline: defineInterface(IdleDeadline), cancelIdleCallback, requestIdleCallback };
