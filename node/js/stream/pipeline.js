// https://nodejs.org/api/stream.html#streampipelinestreams-callback

const { abortError, invalidArgType, missingArgs } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const { finished } = require("node/stream/finished");
const { iterate } = require("node/stream/iterate");
const status = require("node/stream/status");
const { PassThrough } = require("node/stream/transform");
const { validateAbortSignal, validateFunction } = require("node/validators");

const SOURCE_TYPES = ["Readable", "Iterable", "AsyncIterable", "ReadableStream", "TransformStream"];

/** @param {any} error */
const isPrematureClose = (error) => error?.code === "ERR_STREAM_PREMATURE_CLOSE";

/** One run of a pipeline. It counts the jobs still at work, and stops all stages if one fails. */
class Pipeline {
  #jobs = 0;
  /** @type {any} */
  #error;
  /**
   * What a last stage that is an async function resolved to.
   * @type {unknown}
   */
  #value;
  /** @type {((error: unknown) => void)[]} */
  #stoppers = [];
  /**
   * The last stream gets its own errors back, for whoever reads it.
   * @type {(() => void)[]}
   */
  #releasers = [];
  /**
   * Tells the stages that are functions to stop.
   * @type {any}
   */
  #controller;
  #callback;
  #signal;
  #onAbort = () => this.#report(abortError(this.#signal), false);

  /** @param {(error: any, value?: unknown) => void} callback @param {any} signal */
  constructor(callback, signal) {
    this.#callback = callback;
    this.#signal = signal;
    if (signal?.aborted) Promise.resolve().then(this.#onAbort);
    else signal?.addEventListener("abort", this.#onAbort, { once: true });
  }

  /** @param {any[]} stages @param {boolean} endsLast */
  connect(stages, endsLast) {
    /** @type {any} */
    let output;
    for (const [index, stage] of stages.entries()) {
      const isLast = index === stages.length - 1;
      const ends = !isLast || endsLast;
      if (status.isNodeStream(stage)) {
        const next = stages[index + 1];
        if (status.isNodeStream(next) && (next.closed || next.destroyed)) throw errors.unableToPipe();
        this.#watch(stage, index > 0, isLast, ends);
      }
      if (index === 0) output = this.#open(stage);
      else if (typeof stage === "function") output = this.#apply(stage, output, index, isLast);
      else output = this.#feed(stage, output, isLast, ends);
    }
    if (this.#signal?.aborted) nextTick(this.#onAbort);
    return output;
  }

  /** @returns {(error?: unknown) => void} Ends the job. */
  #startJob() {
    this.#jobs++;
    return (error) => this.#report(error, --this.#jobs === 0);
  }

  /** @param {any} error @param {boolean} isLastJob */
  #report(error, isLastJob) {
    // A premature close or an abort is usually the effect of another error, which says more.
    const known = this.#error;
    if (error && (!known || isPrematureClose(known) || known.name === "AbortError")) this.#error = error;
    if (!this.#error && !isLastJob) return;
    while (this.#stoppers.length > 0) this.#stoppers.shift()?.(this.#error);
    this.#signal?.removeEventListener("abort", this.#onAbort);
    this.#controller?.abort();
    if (!isLastJob) return;
    if (!this.#error) for (const release of this.#releasers) release();
    nextTick(this.#callback, this.#error, this.#value);
  }

  /** @param {any} stream @param {boolean} isWritten @param {boolean} isLast @param {boolean} ends */
  #watch(stream, isWritten, isLast, ends) {
    const isHandedBack = isLast && status.isReadable(stream);
    if (ends) {
      const stopWatching = this.#stopOnFailure(stream, !isLast, isWritten);
      if (isHandedBack) this.#releasers.push(stopWatching);
    }
    /** @param {any} error */
    const onError = (error) => {
      if (error && error.name !== "AbortError" && !isPrematureClose(error)) this.#report(error, false);
    };
    stream.on("error", onError);
    if (isHandedBack) this.#releasers.push(() => stream.removeListener("error", onError));
  }

  /** @param {any} stream @param {boolean} readable @param {boolean} writable */
  #stopOnFailure(stream, readable, writable) {
    let isOver = false;
    stream.on("close", () => (isOver = true));
    this.#stoppers.push((error) => {
      if (!isOver) status.tearDown(stream, error || errors.destroyed("pipe"));
      isOver = true;
    });
    return finished(stream, { readable, writable }, (/** @type {unknown} */ error) => (isOver = !error));
  }

  #functionOptions() {
    this.#controller ??= new /** @type {any} */ (globalThis).AbortController();
    return { signal: this.#controller.signal };
  }

  /** @param {any} stage */
  #open(stage) {
    if (typeof stage !== "function") {
      const isSource =
        status.isIterable(stage) || status.hasReadableSide(stage) || status.isWebTransform(stage);
      return isSource ? stage : require("node/stream/duplex").Duplex.from(stage);
    }
    const source = stage(this.#functionOptions());
    if (status.isIterable(source)) return source;
    throw errors.invalidReturnValue("Iterable, AsyncIterable or Stream", "source", source);
  }

  /** @param {Function} stage @param {any} input @param {number} index @param {boolean} isLast */
  #apply(stage, input, index, isLast) {
    const output = stage(asIterable(input), this.#functionOptions());
    if (!isLast) {
      if (typeof output?.[Symbol.asyncIterator] === "function") return output;
      throw errors.invalidReturnValue("AsyncIterable", `transform[${index - 1}]`, output);
    }
    // `pipeline` returns a stream even when its last stage is a function.
    const outlet = new PassThrough({ objectMode: true });
    const then = output?.then;
    if (typeof then === "function") {
      const endJob = this.#startJob();
      then.call(
        output,
        (/** @type {unknown} */ value) => {
          this.#value = value;
          if (value != null) outlet.write(value);
          outlet.end();
          nextTick(endJob);
        },
        (/** @type {unknown} */ error) => {
          outlet.destroy(error);
          nextTick(endJob, error);
        },
      );
    } else if (typeof output?.[Symbol.asyncIterator] === "function") {
      pump(output, outlet, true, this.#startJob());
    } else throw errors.invalidReturnValue("AsyncIterable or Promise", "destination", output);
    this.#releasers.push(this.#stopOnFailure(outlet, false, true));
    return outlet;
  }

  /** @param {any} stage @param {any} input @param {boolean} isLast @param {boolean} ends @returns {any} */
  #feed(stage, input, isLast, ends) {
    if (status.isWebWritable(stage) || status.isWebTransform(stage)) {
      pumpToWeb(asIterable(input), stage.writable ?? stage, ends, this.#startJob());
    } else if (!status.isNodeStream(stage)) {
      return this.#feed(require("node/stream/duplex").Duplex.from(stage), input, isLast, ends);
    } else if (status.hasReadableSide(input)) {
      const stopWatching = this.#pipe(input, stage, ends);
      if (isLast && status.isReadable(stage)) this.#releasers.push(stopWatching);
    } else pump(asIterable(input), stage, ends, this.#startJob());
    return stage;
  }

  /** @param {any} source @param {any} destination @param {boolean} ends */
  #pipe(source, destination, ends) {
    const endReading = this.#startJob();
    const endWriting = this.#startJob();
    let hasEnded = false;
    function end() {
      hasEnded = true;
      destination.end();
    }
    destination.on("close", () => hasEnded || this.#report(errors.prematureClose(), false));
    source.pipe(destination, { end: false });
    if (!ends) endWriting();
    else if (status.hasEnded(source)) nextTick(end);
    else source.once("end", end);

    finished(source, { readable: true, writable: false }, (/** @type {unknown} */ error) => {
      const side = source._readableState;
      // A source that closed after pushing its end still has its buffer to give.
      if (isPrematureClose(error) && side?.ended && !side.errored && !side.errorEmitted) {
        source.once("end", endReading).once("error", endReading);
      } else endReading(error);
    });
    return finished(destination, { readable: false, writable: true }, endWriting);
  }
}

/** @param {any} source */
function asIterable(source) {
  if (status.isWebTransform(source)) return source.readable;
  if (status.isIterable(source)) return source;
  if (!status.hasReadableSide(source)) throw invalidArgType("val", SOURCE_TYPES, source);
  return (async function* () {
    yield* iterate(source);
  })();
}

/** @param {any} iterable @param {any} stream @param {boolean} ends @param {(error?: unknown) => void} done */
async function pump(iterable, stream, ends, done) {
  /** @type {unknown} */
  let failure;
  /** @type {(() => void) | undefined} */
  let waiter;
  /** @param {unknown} [error] */
  function wake(error) {
    failure = error || failure;
    waiter?.();
  }
  /** @returns {Promise<void>} */
  const drainedOrOver = () =>
    new Promise((resolve, reject) => {
      waiter = () => (failure ? reject(failure) : resolve());
      if (failure) waiter();
    });

  stream.on("drain", wake);
  const stopWatching = finished(stream, { readable: false }, wake);
  try {
    if (stream.writableNeedDrain) await drainedOrOver();
    for await (const chunk of iterable) if (!stream.write(chunk)) await drainedOrOver();
    if (ends) {
      stream.end();
      await drainedOrOver();
    }
    done();
  } catch (error) {
    done(errors.combine(failure, error));
  } finally {
    stopWatching();
    stream.off("drain", wake);
  }
}

/** @type {typeof pump} */
async function pumpToWeb(iterable, stream, ends, done) {
  const writer = stream.getWriter();
  try {
    for await (const chunk of iterable) {
      await writer.ready;
      // A failed write also rejects `ready`, which reports it.
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (ends) await writer.close();
    done();
  } catch (error) {
    writer.abort(error).then(() => done(error), done);
  }
}

/**
 * @param {any[]} stages
 * @param {(error: any, value?: unknown) => void} callback
 * @param {{signal?: any, end?: boolean}} [options]
 */
function runPipeline(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw missingArgs("streams");
  validateAbortSignal(options?.signal, "options.signal");
  return new Pipeline(callback, options?.signal).connect(stages, options?.end !== false);
}

/** @param {any[]} stages The last is the callback. */
function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, "streams[stream.length - 1]");
  return runPipeline(stages, callback);
}

Object.defineProperty(pipeline, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => require("node/stream/promises").pipeline,
});

module.exports = { pipeline, runPipeline };
