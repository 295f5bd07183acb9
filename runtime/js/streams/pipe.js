// Moves chunks from a readable stream to a writable one, at the pace of the latter, and carries
// closing and errors across in both directions.
// https://streams.spec.whatwg.org/#readable-stream-pipe-to

const { abortReason, addAbortAlgorithm, isAbortSignal, isAborted } = require("runtime/abort");
const { TypeError, queueMicrotask, then } = require("runtime/intrinsics");
const { failedTo, toDictionary } = require("runtime/webidl");
const { Deferred, doNothing, rejectedWith, resolvedWith } = require("runtime/streams/promises");
const { Reader } = require("runtime/streams/readable");
const { Writer } = require("runtime/streams/writable");
const { toWritable } = require("runtime/streams/writable-stream");

/** @typedef {import("runtime/streams/readable").Readable} Readable */
/** @typedef {import("runtime/streams/writable").Writable} Writable */
/** @typedef {{ preventAbort: boolean, preventCancel: boolean, preventClose: boolean, signal: any }} Options */
/** @typedef {{ error: unknown } | null} Outcome */

class Pipe {
  result = new Deferred();
  #source;
  #destination;
  #options;
  #reader;
  #writer;
  #shuttingDown = false;
  /** Chunks that were read and whose write has not settled. */
  #unwritten = 0;
  /** @type {(() => void) | null} */
  #whenWritten = null;
  #forgetSignal = doNothing;

  /**
   * @param {Readable} source
   * @param {Writable} destination
   * @param {Options} options
   */
  constructor(source, destination, options) {
    this.#source = source;
    this.#destination = destination;
    this.#options = options;
    this.#reader = new Reader(source);
    this.#writer = new Writer(destination);
    source.disturbed = true;
  }

  start() {
    const source = this.#source;
    const destination = this.#destination;
    const { signal } = this.#options;
    if (signal && isAborted(signal)) return this.#aborted();
    if (signal) this.#forgetSignal = addAbortAlgorithm(signal, () => this.#aborted());

    if (source.state === "errored") this.#sourceErrored(source.storedError);
    else if (destination.state === "errored") this.#destinationErrored(destination.storedError);
    else if (source.state === "closed") this.#sourceClosed();
    else if (destination.isClosing || destination.state === "closed") {
      this.#destinationErrored(new TypeError("Cannot pipe to a WritableStream that is closing or closed."));
    }
    then(
      this.#reader.closed.promise,
      () => this.#sourceClosed(),
      (/** @type {unknown} */ error) => this.#sourceErrored(error),
    );
    then(this.#writer.closed.promise, undefined, (/** @type {unknown} */ error) =>
      this.#destinationErrored(error),
    );
    this.#readWhenReady();
  }

  #readWhenReady() {
    if (this.#shuttingDown) return;
    const { desiredSize } = this.#destination;
    if (desiredSize === null) return;
    if (desiredSize <= 0) {
      then(this.#writer.ready.promise, () => this.#readWhenReady(), doNothing);
      return;
    }
    this.#reader.read({
      chunk: (chunk) => {
        this.#unwritten++;
        // The source's `enqueue` must not call the sink.
        queueMicrotask(() => this.#write(chunk));
      },
      close: doNothing,
      error: doNothing,
    });
  }

  /** @param {unknown} chunk */
  #write(chunk) {
    const settled = () => {
      if (--this.#unwritten === 0) this.#whenWritten?.();
    };
    if (!this.#writer.stream) return settled();
    then(this.#writer.write(chunk), settled, settled);
    this.#readWhenReady();
  }

  /** @param {unknown} error */
  #sourceErrored(error) {
    this.#shutDown({ error }, this.#options.preventAbort ? null : () => this.#destination.abort(error));
  }

  /** @param {unknown} error */
  #destinationErrored(error) {
    this.#shutDown({ error }, this.#options.preventCancel ? null : () => this.#source.cancel(error));
  }

  #sourceClosed() {
    const destination = this.#destination;
    const close = () => {
      if (destination.isClosing || destination.state === "closed") return resolvedWith();
      return destination.state === "errored" ? rejectedWith(destination.storedError) : destination.close();
    };
    this.#shutDown(null, this.#options.preventClose ? null : close);
  }

  #aborted() {
    const { preventAbort, preventCancel, signal } = this.#options;
    const error = abortReason(signal);
    this.#shutDown({ error }, () => {
      const abort = !preventAbort && this.#destination.state === "writable";
      const aborting = abort ? this.#destination.abort(error) : resolvedWith();
      const cancel = !preventCancel && this.#source.state === "readable";
      const canceling = cancel ? this.#source.cancel(error) : resolvedWith();
      then(canceling, undefined, doNothing);
      return then(aborting, () => canceling);
    });
  }

  /**
   * Finishes writing what was read, performs the action, and lets go of both streams.
   * @type {(outcome: Outcome, action: (() => Promise<unknown>) | null) => void}
   */
  #shutDown(outcome, action) {
    if (this.#shuttingDown) return;
    this.#shuttingDown = true;
    const act = () => {
      this.#whenWritten = null;
      if (!action) return this.#finalize(outcome);
      then(
        action(),
        () => this.#finalize(outcome),
        (/** @type {unknown} */ error) => this.#finalize({ error }),
      );
    };
    if (this.#destination.state !== "writable" || this.#destination.isClosing) act();
    else if (this.#unwritten > 0) this.#whenWritten = act;
    else queueMicrotask(() => (this.#unwritten > 0 ? (this.#whenWritten = act) : act()));
  }

  /** @param {Outcome} outcome */
  #finalize(outcome) {
    this.#writer.release();
    this.#reader.release();
    this.#forgetSignal();
    if (outcome) this.result.reject(outcome.error);
    else this.result.resolve();
  }
}

/** @type {(source: Readable, writable: unknown, options: unknown, where: string) => Promise<void>} */
function pipeTo(source, writable, options, where) {
  const destination = toWritable(writable, where);
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options, where);
  if (signal !== undefined && !isAbortSignal(signal)) {
    throw new TypeError(`${failedTo(where)}: 'signal' is not of type 'AbortSignal'.`);
  }
  if (source.reader) throw new TypeError(`${failedTo(where)}: Cannot pipe a locked stream.`);
  if (destination.writer) throw new TypeError(`${failedTo(where)}: Cannot pipe to a locked stream.`);
  const pipe = new Pipe(source, destination, { preventAbort, preventCancel, preventClose, signal });
  pipe.start();
  return pipe.result.promise;
}

module.exports = { pipeTo };
