// https://nodejs.org/api/timers.html#timers-promises-api

const { Immediate, Timeout } = require("node/timers/timeout");
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require("node/validators");

/** @typedef {{ signal?: any, ref?: boolean }} Options */

/** @param {any} signal */
const abortError = (signal) => require("node/errors").abortError(signal);

/**
 * @param {number | undefined} delay
 * @param {Options} options
 */
function validate(delay, options) {
  if (delay !== undefined) validateNumber(delay, "delay");
  validateObject(options, "options");
  validateAbortSignal(options.signal, "options.signal");
  if (options.ref !== undefined) validateBoolean(options.ref, "options.ref");
  if (options.signal?.aborted) throw abortError(options.signal);
}

/**
 * @param {number | undefined} delay
 * @param {Options} options
 * @param {(resolve: Function) => Disposable & { unref(): unknown }} startTimer
 */
function wait(delay, options, startTimer) {
  try {
    validate(delay, options);
  } catch (error) {
    return Promise.reject(error);
  }
  const { promise, resolve, reject } = Promise.withResolvers();
  const { signal, ref } = options;
  const timer = startTimer(resolve);
  if (ref === false) timer.unref();
  if (!signal) return promise;
  const cancel = () => {
    timer[Symbol.dispose]();
    reject(abortError(signal));
  };
  signal.addEventListener("abort", cancel);
  return promise.finally(() => signal.removeEventListener("abort", cancel));
}

/** @type {(delay?: number, value?: unknown, options?: Options) => Promise<unknown>} */
function setTimeout(delay, value, options = {}) {
  return wait(delay, options, (resolve) => new Timeout(resolve, delay, [value], false));
}

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
function setImmediate(value, options = {}) {
  return wait(undefined, options, (resolve) => new Immediate(resolve, [value]));
}

/**
 * Ticks of the interval that pass while the consumer is busy are yielded afterwards, none dropped.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  validate(delay, options);
  const { signal, ref } = options;
  let owed = 0;
  /** @type {((outcome?: unknown) => void) | undefined} */
  let wake;
  const beat = () => {
    owed++;
    wake?.();
  };
  const interval = new Timeout(beat, delay, [], true);
  const cancel = () => {
    interval.close();
    wake?.();
  };
  if (ref === false) interval.unref();
  signal?.addEventListener("abort", cancel);
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    interval.close();
    signal?.removeEventListener("abort", cancel);
  }
}

const scheduler = {
  /** @type {(delay: number, options?: Options) => Promise<unknown>} */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
