// Events as promises: `events.once` and `events.on`, for emitters and for EventTargets.

const { abortError, invalidArgType } = require("node/errors");
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require("node/validators");

/**
 * Returns the function that removes the listener again.
 * @param {any} source
 * @param {string | symbol} name
 * @param {(...args: any[]) => void} listener
 * @param {"on" | "once"} [method]
 * @returns {() => void}
 */
function listen(source, name, listener, method = "on") {
  if (typeof source?.on === "function") {
    source[method](name, listener);
    // For `once`, Node accepts an object that cannot remove a listener, and packages pass such.
    return () => source.removeListener?.(name, listener);
  }
  if (typeof source?.addEventListener !== "function") throw invalidArgType("emitter", "EventEmitter", source);
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

/**
 * Listens for `name`, and for the "error" or the abort that would end the wait.
 * @param {any} source
 * @param {string | symbol} name
 * @param {any} options
 * @param {(...args: any[]) => void} onEvent
 * @param {(error: unknown) => void} onError
 * @param {"on" | "once"} [method]
 */
function watch(source, name, options, onEvent, onError, method) {
  const { signal } = options;
  const removers = [listen(source, name, onEvent, method)];
  if (name !== "error" && typeof source.on === "function")
    removers.push(listen(source, "error", onError, method));
  if (signal) removers.push(listen(signal, "abort", () => onError(abortError(signal))));
  return removers;
}

/** @param {any} options */
function validateOptions(options) {
  validateObject(options, "options");
  validateAbortSignal(options.signal, "options.signal");
  if (options.signal?.aborted) throw abortError(options.signal);
}

/**
 * @param {any} source
 * @param {string | symbol} name
 * @returns {Promise<any[]>}
 */
async function once(source, name, options = {}) {
  validateOptions(options);
  return new Promise((resolve, reject) => {
    /** @type {(settle: (value: any) => void, value: unknown) => void} */
    const finish = (settle, value) => {
      for (const remove of removers) remove();
      settle(value);
    };
    const removers = watch(
      source,
      name,
      options,
      (...args) => finish(resolve, args),
      (error) => finish(reject, error),
      "once",
    );
  });
}

/**
 * @param {any} source
 * @param {string | symbol} name
 * @param {{ signal?: any, close?: string[], highWaterMark?: number, lowWaterMark?: number }} [options]
 * @param {(args: any[]) => any} [toValue]
 * @returns {AsyncIterableIterator<any>}
 */
function iterateEvents(source, name, options = {}, toValue = (args) => args) {
  validateOptions(options);
  /** @type {any[]} */
  const unread = [];
  /** @type {PromiseWithResolvers<IteratorResult<any>>[]} */
  const readers = [];
  /** @type {unknown[]} */
  const unreadErrors = [];
  let closed = false;
  const { highWaterMark: high = Number.MAX_SAFE_INTEGER, lowWaterMark: low = 1 } = options;
  validateInteger(high, "options.highWaterMark", 1);
  validateInteger(low, "options.lowWaterMark", 1);
  let isPaused = false;

  /** @returns {Promise<IteratorResult<any>>} */
  const close = () => {
    closed = true;
    for (const remove of removers.splice(0)) remove();
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  };
  /** @param {...any} args */
  const deliver = (...args) => {
    if (readers.length > 0) readers.shift()?.resolve({ value: toValue(args), done: false });
    else if (unread.push(toValue(args)) > high && !isPaused) {
      isPaused = true;
      source.pause();
    }
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (readers.length > 0) readers.shift()?.reject(error);
    else unreadErrors.push(error);
    return close();
  };
  const removers = watch(source, name, options, deliver, fail);
  for (const ending of options.close ?? []) removers.push(listen(source, ending, close));

  return {
    next() {
      if (unread.length > 0) {
        const value = unread.shift();
        if (isPaused && unread.length < low) {
          isPaused = false;
          if (!closed) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (unreadErrors.length > 0) return Promise.reject(unreadErrors.shift());
      if (closed) return close();
      /** @type {PromiseWithResolvers<IteratorResult<any>>} */
      const reader = Promise.withResolvers();
      readers.push(reader);
      return reader.promise;
    },
    return: close,
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType("EventEmitter.AsyncIterator", "Error", error);
      return fail(error);
    },
    [Symbol.for("nodejs.watermarkData")]: {
      high,
      low,
      get size() {
        return unread.length;
      },
      get isPaused() {
        return isPaused;
      },
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/**
 * @param {any} signal
 * @param {(event?: any) => void} listener
 */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, "signal");
  validateFunction(listener, "listener");
  if (signal.aborted) Promise.resolve().then(() => listener());
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

module.exports = { addAbortListener, iterateEvents, once };
