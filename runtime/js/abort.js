// https://dom.spec.whatwg.org/#aborting-ongoing-activities

const { cancelTask, privateSymbol, queueTaskAfter, scope, timeStamp } = require("runtime/native");
const {
  Math,
  Number,
  Set,
  TypeError,
  WeakRef,
  filter,
  includes,
  push,
  setAdd,
  setForEach,
} = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  domException,
  failedTo,
  illegalInvocation,
  requireArguments,
  requireInternal,
  toIntegerInRange,
  toSequence,
} = require("runtime/webidl");
const { LISTENER_ADDED } = require("runtime/events/slots");
const { EventTarget } = require("runtime/events/event-target");
const { fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");

/**
 * A source holds its dependents weakly until something listens to them, so that a long-lived
 * signal does not keep every signal that `AbortSignal.any` ever made from it.
 * @typedef {object} SignalState
 * @property {unknown} reason Undefined until it is aborted.
 * @property {Set<() => void> | null} algorithms
 * @property {Link[]} dependents
 * @property {AbortSignal[] | null} sources Null unless it is a dependent signal.
 * @property {Link | null} link How its sources refer to it.
 * @property {() => void} [onListener] Called when it or a dependent gets a listener.
 *
 * @typedef {{ weak: WeakRef<AbortSignal>, strong: AbortSignal | null }} Link
 */

const SIGNAL = /** @type {any} */ (privateSymbol("signal state"));

/** Dead links are dropped each time a source's list grows by this many. */
const SWEEP_INTERVAL = 256;

/** @type {(signal: any) => SignalState} */
function stateOf(signal) {
  const state = signal?.[SIGNAL];
  if (state === undefined) throw illegalInvocation();
  return state;
}

/** @type {(value: any) => value is AbortSignal} */
const isAbortSignal = (value) => value?.[SIGNAL] !== undefined;
/** @type {(signal: AbortSignal) => boolean} */
const isAborted = (signal) => stateOf(signal).reason !== undefined;
/** @type {(signal: AbortSignal) => any} */
const abortReason = (signal) => stateOf(signal).reason;
const createSignal = () => new AbortSignal(INTERNAL);

const abortError = () =>
  domException(
    "AbortError",
    scope === "node" ? "This operation was aborted" : "signal is aborted without reason",
  );
const timeoutError = () =>
  domException(
    "TimeoutError",
    scope === "node" ? "The operation was aborted due to timeout" : "signal timed out",
  );

/** @param {AbortSignal} signal */
function keepWithSources(signal) {
  const { link } = stateOf(signal);
  if (link) link.strong = signal;
}

/**
 * Returns the function that removes the algorithm again.
 * @type {(signal: AbortSignal, algorithm: () => void) => () => void}
 */
function addAbortAlgorithm(signal, algorithm) {
  const state = stateOf(signal);
  if (state.reason === undefined) setAdd((state.algorithms ??= new Set()), algorithm);
  keepWithSources(signal);
  return () => void state.algorithms?.delete(algorithm);
}

/**
 * https://dom.spec.whatwg.org/#abortsignal-signal-abort
 * @type {(signal: AbortSignal, reason?: unknown) => void}
 */
function signalAbort(signal, reason) {
  const state = stateOf(signal);
  if (state.reason !== undefined) return;
  state.reason = reason === undefined ? abortError() : reason;

  // Every dependent is marked before any listener runs.
  const aborted = [signal];
  for (const link of state.dependents) {
    const dependent = link.weak.deref();
    if (!dependent || isAborted(dependent)) continue;
    stateOf(dependent).reason = state.reason;
    push(aborted, dependent);
  }
  state.dependents = [];
  for (const each of aborted) runAbortSteps(each);
}

/** @param {AbortSignal} signal */
function runAbortSteps(signal) {
  const state = stateOf(signal);
  if (state.algorithms) setForEach(state.algorithms, (/** @type {() => void} */ algorithm) => algorithm());
  state.algorithms = null;
  if (state.link) state.link.strong = null;
  state.link = null;
  fireEvent(signal, "abort");
}

/**
 * https://dom.spec.whatwg.org/#create-a-dependent-abort-signal
 * @param {AbortSignal[]} signals
 */
function createDependentSignal(signals) {
  const result = createSignal();
  const state = stateOf(result);
  for (const signal of signals) {
    state.reason = abortReason(signal);
    if (state.reason !== undefined) return result;
  }
  state.sources = [];
  state.link = { weak: new WeakRef(result), strong: null };
  for (const signal of signals) {
    for (const source of stateOf(signal).sources ?? [signal]) {
      if (includes(state.sources, source)) continue;
      push(state.sources, source);
      const sourceState = stateOf(source);
      if (push(sourceState.dependents, state.link) % SWEEP_INTERVAL === 0) {
        sourceState.dependents = filter(sourceState.dependents, (link) => link.weak.deref());
      }
    }
  }
  return result;
}

/**
 * The wait counts as work only once something listens for it, so a tab whose `fetch` has finished
 * in time goes idle. Node never stays alive for it.
 * @type {(signal: AbortSignal, delay: number) => void}
 */
function abortAfter(signal, delay) {
  const state = stateOf(signal);
  const deadline = timeStamp() + delay;
  /** @type {number | undefined} */
  let busyWait;
  const expire = () => {
    state.onListener = undefined;
    if (busyWait !== undefined) cancelTask(busyWait);
    signalAbort(signal, timeoutError());
  };
  queueTaskAfter("timer", "abort-timeout", delay, expire, false);
  if (scope === "node") return;
  state.onListener = () => {
    // A little later than the timer itself, which cancels it.
    const left = Math.max(deadline - timeStamp(), 0) + 1;
    busyWait ??= queueTaskAfter("timer", "abort-timeout", left, () => {});
  };
}

class AbortSignal extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
    /** @type {any} */ (this)[SIGNAL] = {
      reason: undefined,
      algorithms: null,
      dependents: [],
      sources: null,
      link: null,
    };
  }

  /** @param {unknown} reason */
  static abort(reason = undefined) {
    const signal = createSignal();
    stateOf(signal).reason = reason === undefined ? abortError() : reason;
    return signal;
  }

  /** @param {number} milliseconds */
  static timeout(milliseconds) {
    requireArguments(arguments.length, 1, "AbortSignal.timeout");
    const delay = toIntegerInRange(milliseconds, 0, Number.MAX_SAFE_INTEGER, "AbortSignal.timeout");
    const signal = createSignal();
    abortAfter(signal, delay);
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    return createDependentSignal(
      toSequence(signals, "AbortSignal.any", (signal) => {
        if (isAbortSignal(signal)) return signal;
        throw new TypeError(`${failedTo("AbortSignal.any")}: Failed to convert value to 'AbortSignal'.`);
      }),
    );
  }

  get aborted() {
    return isAborted(this);
  }

  get reason() {
    return abortReason(this);
  }

  throwIfAborted() {
    if (isAborted(this)) throw abortReason(this);
  }
}
defineInterface(AbortSignal);
defineEventHandlers(AbortSignal.prototype, ["abort"]);
/** @type {any} */ (AbortSignal.prototype)[LISTENER_ADDED] = function () {
  keepWithSources(this);
  for (const source of stateOf(this).sources ?? [this]) stateOf(source).onListener?.();
};

class AbortController {
  #signal = createSignal();

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} reason */
  abort(reason = undefined) {
    signalAbort(this.#signal, reason);
  }
}
defineInterface(AbortController);

module.exports = {
  AbortController,
  AbortSignal,
  abortReason,
  addAbortAlgorithm,
  createDependentSignal,
  createSignal,
  isAbortSignal,
  isAborted,
  signalAbort,
};
