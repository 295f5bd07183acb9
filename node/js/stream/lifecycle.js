// How a stream begins and ends: `_construct`, `destroy`, and the `error` and `close` events.
// A duplex has two sides but one lifecycle, so these functions treat both sides alike.

const { abortError } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");

/** @typedef {import("node/stream/errors").Callback} Callback */

/** Holds what `destroy` left to do because `_construct` had not called back. */
const afterConstruct = Symbol("afterConstruct");

/**
 * @param {any} stream
 * @param {"constructed" | "destroyed" | "closed" | "closeEmitted" | "errorEmitted"} flag
 */
function mark(stream, flag, value = true) {
  if (stream._readableState) stream._readableState[flag] = value;
  if (stream._writableState) stream._writableState[flag] = value;
}

/** @param {any} stream @param {"destroyed" | "errorEmitted" | "emitClose" | "autoDestroy"} flag */
function eitherSide(stream, flag) {
  return Boolean(stream._readableState?.[flag] || stream._writableState?.[flag]);
}

/**
 * Keeps a stream's first error.
 * @param {any} stream
 * @param {unknown} error
 */
function recordError(stream, error) {
  if (!error) return;
  if (stream._readableState) stream._readableState.errored ||= error;
  if (stream._writableState) stream._writableState.errored ||= error;
}

/** @param {any} stream @param {unknown} error */
function emitErrorOnce(stream, error) {
  if (eitherSide(stream, "errorEmitted")) return;
  mark(stream, "errorEmitted");
  stream.emit("error", error);
}

/**
 * The last step of a stream's constructor.
 * @param {any} stream
 * @param {any} options
 * @param {string[]} methods Options that override `_name`.
 */
function begin(stream, options, methods) {
  if (options) {
    for (const name of methods) if (typeof options[name] === "function") stream[`_${name}`] = options[name];
    if (options.signal) require("node/stream/abort").addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct !== "function") return;
  mark(stream, "constructed", false);
  nextTick(construct, stream);
}

/** @param {any} stream */
function construct(stream) {
  let calledBack = false;
  /** @param {unknown} error */
  function onConstructed(error) {
    if (calledBack) return fail(stream, error ?? errors.multipleCallback());
    calledBack = true;
    mark(stream, "constructed");
    if (eitherSide(stream, "destroyed")) return stream[afterConstruct]?.(error);
    if (error) return fail(stream, error, true);
    stream._readableState?.onConstructed();
    stream._writableState?.onConstructed();
  }
  try {
    stream._construct((/** @type {unknown} */ error) => nextTick(onConstructed, error));
  } catch (error) {
    nextTick(onConstructed, error);
  }
}

/** @param {any} stream @param {unknown} error @param {Callback} [callback] @returns {void} */
function destroy(stream, error, callback) {
  if (eitherSide(stream, "destroyed")) {
    if (typeof callback === "function") callback();
    return;
  }
  recordError(stream, error);
  mark(stream, "destroyed");
  if ((stream._writableState ?? stream._readableState).constructed) return release(stream, error, callback);
  stream[afterConstruct] = (/** @type {unknown} */ constructError) =>
    release(stream, errors.combine(constructError, error), callback);
}

/**
 * Calls `_destroy`, then emits `error` and `close` in one tick.
 * @type {typeof destroy}
 */
function release(stream, reason, callback) {
  let calledBack = false;
  /** @param {unknown} error */
  function onReleased(error) {
    if (calledBack) return;
    calledBack = true;
    recordError(stream, error);
    mark(stream, "closed");
    if (typeof callback === "function") callback(error);
    nextTick(() => {
      if (error) emitErrorOnce(stream, error);
      mark(stream, "closeEmitted");
      if (eitherSide(stream, "emitClose")) stream.emit("close");
    });
  }
  try {
    stream._destroy(reason || null, onReleased);
  } catch (error) {
    onReleased(error);
  }
}

/**
 * Destroys the stream with an error or, without `autoDestroy`, only emits it.
 * @param {any} stream
 * @param {unknown} error
 * @param {boolean} [onNextTick]
 */
function fail(stream, error, onNextTick) {
  if (eitherSide(stream, "destroyed")) return;
  if (eitherSide(stream, "autoDestroy")) return void stream.destroy(error);
  if (!error) return;
  recordError(stream, error);
  if (onNextTick) nextTick(emitErrorOnce, stream, error);
  else emitErrorOnce(stream, error);
}

/** @param {any} stream */
function undestroy(stream) {
  stream._readableState?.revive();
  stream._writableState?.revive();
}

/**
 * For `await using`.
 * @param {any} stream
 * @param {boolean} isComplete
 * @returns {Promise<unknown>}
 */
function dispose(stream, isComplete) {
  /** @type {unknown} */
  let reason;
  if (!stream.destroyed) stream.destroy((reason = isComplete ? null : abortError()));
  return new Promise((resolve, reject) => {
    require("node/stream/finished").finished(stream, (/** @type {unknown} */ error) =>
      error && error !== reason ? reject(error) : resolve(null),
    );
  });
}

module.exports = { begin, destroy, dispose, fail, mark, recordError, undestroy };
