// https://nodejs.org/api/stream.html#streamfinishedstream-options-callback

const { abortError, invalidArgType } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const status = require("node/stream/status");
const { validateAbortSignal, validateFunction, validateObject } = require("node/validators");

/**
 * Whether `close` is sure to come, which makes it the event to wait for.
 * @param {any} stream
 */
function willEmitClose(stream) {
  const side = stream._writableState ?? stream._readableState;
  if (!side) return status.isServerResponse(stream);
  return Boolean(side.autoDestroy && side.emitClose && side.closed === false);
}

/**
 * Calls back once the stream has ended, finished, failed or closed too early.
 * @param {any} stream
 * @param {any} options
 * @param {any} [callback]
 * @returns {() => void} Removes the listeners.
 */
function finished(stream, options, callback) {
  if (arguments.length === 2) [options, callback] = [{}, options];
  validateObject((options ??= {}), "options");
  validateFunction(callback, "callback");
  validateAbortSignal(options.signal, "options.signal");
  if (!status.isNodeStream(stream)) throw invalidArgType("stream", ["Stream"], stream);

  const readSide = stream._readableState;
  const writeSide = stream._writableState;
  const watchesReading = options.readable ?? status.hasReadableSide(stream);
  const watchesWriting = options.writable ?? status.hasWritableSide(stream);
  let awaitsClose =
    willEmitClose(stream) &&
    status.hasReadableSide(stream) === watchesReading &&
    status.hasWritableSide(stream) === watchesWriting;
  let readingIsDone = status.hasEnded(stream, false);
  let writingIsDone = status.hasFinished(stream, false);
  let isSettled = false;
  /** @type {(() => void)[]} */
  const removers = [];

  /** @param {any} emitter @param {string} event @param {Function} listener */
  function listen(emitter, event, listener) {
    emitter.on(event, listener);
    removers.push(() => emitter.removeListener(event, listener));
  }
  function stop() {
    isSettled = true;
    for (const remove of removers.splice(0)) remove();
  }
  /** @param {unknown[]} outcome */
  function settle(...outcome) {
    if (isSettled) return;
    isSettled = true;
    options.signal?.removeEventListener("abort", onAbort);
    callback.apply(stream, outcome);
  }
  /**
   * @param {boolean} otherSideIsOpen
   * @param {boolean} otherSideIsWatched
   * @param {boolean | null} otherSideIsDone
   */
  function onSideDone(otherSideIsOpen, otherSideIsWatched, otherSideIsDone) {
    if (stream.destroyed) awaitsClose = false;
    if (awaitsClose && (!otherSideIsOpen || otherSideIsWatched)) return;
    if (!otherSideIsWatched || otherSideIsDone) settle();
  }
  function onEnd() {
    readingIsDone = true;
    onSideDone(stream.writable, watchesWriting, writingIsDone);
  }
  function onFinish() {
    writingIsDone = true;
    onSideDone(stream.readable, watchesReading, readingIsDone);
  }
  function errorSoFar() {
    return writeSide?.errored || readSide?.errored;
  }
  function onClose() {
    const error = errorSoFar();
    if (error && error !== true) return settle(error);
    const canRead = status.hasReadableSide(stream) && typeof stream.resume === "function";
    const cutReading = watchesReading && !readingIsDone && canRead && !status.hasEnded(stream, false);
    const cutWriting = watchesWriting && !writingIsDone && !status.hasFinished(stream, false);
    if (cutReading || cutWriting) settle(errors.prematureClose());
    else settle();
  }
  function onAbort() {
    const wasSettled = isSettled;
    stop();
    if (!wasSettled) callback.call(stream, abortError(options.signal));
  }
  function hasNothingLeft() {
    if (!watchesReading && (!awaitsClose || status.isReadable(stream))) {
      if ((writingIsDone || status.isWritable(stream) === false) && !writeSide?.pendingcb) return true;
    }
    if (!watchesWriting && (!awaitsClose || status.isWritable(stream))) {
      if (readingIsDone || status.isReadable(stream) === false) return true;
    }
    return Boolean(readSide && stream.req && stream.aborted);
  }

  if (status.isClientRequest(stream)) listen(stream, "abort", onClose);
  else if (watchesWriting && !writeSide) {
    const onMaybeFinished = () => stream.writable || onFinish();
    listen(stream, "end", onMaybeFinished);
    listen(stream, "close", onMaybeFinished);
  }
  if (!awaitsClose && typeof stream.aborted === "boolean") listen(stream, "aborted", onClose);
  listen(stream, "end", onEnd);
  listen(stream, "finish", onFinish);
  if (options.error !== false) listen(stream, "error", settle);
  listen(stream, "close", onClose);

  if (status.isClosed(stream)) nextTick(onClose);
  else if (writeSide?.errorEmitted || readSide?.errorEmitted) {
    if (!awaitsClose) nextTick(onClose);
  } else if (hasNothingLeft()) nextTick(() => (errorSoFar() ? onClose() : settle()));
  if (options.signal && !status.isClosed(stream)) {
    if (options.signal.aborted) nextTick(onAbort);
    else options.signal.addEventListener("abort", onAbort);
    removers.push(() => options.signal.removeEventListener("abort", onAbort));
  }
  return stop;
}

Object.defineProperty(finished, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => require("node/stream/promises").finished,
});

module.exports = { finished };
