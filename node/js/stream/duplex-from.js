// Duplexes made of other things: `Duplex.from`, `compose` and `duplexPair`.

const { abortError, invalidArgType, invalidArgValue, missingArgs } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const { Duplex } = require("node/stream/duplex");
const errors = require("node/stream/errors");
const { finished } = require("node/stream/finished");
const { from } = require("node/stream/from");
const { runPipeline } = require("node/stream/pipeline");
const { Readable } = require("node/stream/readable");
const status = require("node/stream/status");
const { Writable } = require("node/stream/writable");

/** @typedef {import("node/stream/errors").Callback} Callback */

/** @param {any} body @param {string} name @returns {Duplex} */
function duplexFrom(body, name) {
  if (status.hasReadableSide(body) && status.hasWritableSide(body)) return body;
  if (status.isNodeStream(body)) return join(body, body);
  if (status.isWebReadable(body)) return join(undefined, Readable.fromWeb(body));
  if (status.isWebWritable(body)) return join(Writable.fromWeb(body), undefined);
  if (typeof body === "function") return fromFunction(body, name);
  if (typeof body?.stream === "function") return duplexFrom(body.stream(), name);
  if (status.isIterable(body)) return from(Duplex, body, { writable: false });
  if (typeof body?.writable === "object" || typeof body?.readable === "object") {
    const asStream = (/** @type {any} */ half) =>
      !half || status.isNodeStream(half) ? half : duplexFrom(half, name);
    return join(asStream(body.writable), asStream(body.readable));
  }
  if (typeof body?.then === "function") {
    const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
    body.then(
      (/** @type {unknown} */ value) => {
        if (value != null) duplex.push(value);
        duplex.push(null);
      },
      (/** @type {unknown} */ error) => status.tearDown(duplex, error),
    );
    return duplex;
  }
  const types = [
    "Blob",
    "ReadableStream",
    "WritableStream",
    "Stream",
    "Iterable",
    "AsyncIterable",
    "Function",
  ];
  throw invalidArgType(name, [...types, "{ readable, writable } pair", "Promise"], body);
}

/**
 * What is written becomes the function's async iterable.
 * @param {Function} body
 * @param {string} name
 */
function fromFunction(body, name) {
  const controller = new /** @type {any} */ (globalThis).AbortController();
  /** @type {PromiseWithResolvers<{chunk?: unknown, isEnd?: boolean, callback?: Callback}>} */
  let next = Promise.withResolvers();
  async function* written() {
    for (;;) {
      const { chunk, isEnd, callback } = await next.promise;
      if (callback) nextTick(callback);
      if (isEnd) return;
      if (controller.signal.aborted) throw abortError(controller.signal);
      next = Promise.withResolvers();
      yield chunk;
    }
  }
  const input = {
    objectMode: true,
    /** @param {unknown} chunk @param {string} _encoding @param {Callback} callback */
    write: (chunk, _encoding, callback) => next.resolve({ chunk, callback }),
    final: (/** @type {Callback} */ callback) => next.resolve({ isEnd: true, callback }),
  };
  function stop() {
    controller.abort();
    next.resolve({});
  }

  const result = body(written(), { signal: controller.signal });
  if (status.isNodeStream(result)) return duplexFrom(result, name);
  if (status.isIterable(result)) {
    const duplex = from(Duplex, result, input);
    const stopIterator = duplex._destroy;
    duplex._destroy = (/** @type {unknown} */ error, /** @type {Callback} */ callback) => {
      stop();
      stopIterator(error, callback);
    };
    return duplex;
  }
  if (typeof result?.then !== "function") {
    throw errors.invalidReturnValue("Iterable, AsyncIterable or AsyncFunction", name, result);
  }
  /** @param {unknown} value */
  const check = (value) => {
    if (value != null) status.tearDown(sink, errors.invalidReturnValue("nully", name, value));
  };
  const outcome = result.then(check, (/** @type {unknown} */ error) => status.tearDown(sink, error));
  const sink = new Duplex({
    ...input,
    readable: false,
    final: (/** @type {Callback} */ callback) => input.final(() => outcome.then(() => nextTick(callback))),
    /** @param {unknown} error @param {Callback} callback */
    destroy(error, callback) {
      stop();
      callback(error);
    },
  });
  return sink;
}

/**
 * A duplex that writes to `input` and reads from `output`.
 * @param {any} input
 * @param {any} output
 */
function join(input, output) {
  if (!status.isWritable(input)) input = undefined;
  if (!status.isReadable(output)) output = undefined;
  /** @type {Callback | undefined} */
  let onDrain;
  let isWanted = false;
  function pull() {
    isWanted = false;
    for (let chunk; (chunk = output.read()) !== null;) if (!duplex.push(chunk)) return;
    isWanted = true;
  }
  const duplex = new Duplex({
    writable: Boolean(input),
    readable: Boolean(output),
    writableObjectMode: input?.writableObjectMode,
    readableObjectMode: output?.readableObjectMode,
    /** @param {unknown} chunk @param {string} encoding @param {Callback} callback */
    write(chunk, encoding, callback) {
      if (input.write(chunk, encoding)) callback();
      else onDrain = callback;
    },
    final: (/** @type {Callback} */ callback) => input.end().once("finish", callback),
    read: () => pull(),
    /** @param {unknown} error @param {Callback} callback */
    destroy(error, callback) {
      for (const half of [input, output]) status.tearDown(half, error);
      callback(error);
    },
  });
  const onHalfOver = (/** @type {unknown} */ error) => error && duplex.destroy(error);
  if (input) {
    finished(input, { readable: false }, onHalfOver);
    input.on("drain", () => {
      const callback = onDrain;
      onDrain = undefined;
      callback?.();
    });
  }
  if (output) {
    finished(output, { writable: false }, onHalfOver);
    output.on("readable", () => isWanted && pull());
    output.on("end", () => duplex.push(null));
  }
  return duplex;
}

/** @param {any[]} stages */
function compose(...stages) {
  if (stages.length === 0) throw missingArgs("streams");
  const streams = stages.map((stage, index) => {
    const stream = status.isNodeStream(stage) ? stage : duplexFrom(stage, `streams[${index}]`);
    if (index < stages.length - 1 && !status.isReadable(stream)) {
      throw invalidArgValue(`streams[${index}]`, stage, "must be readable");
    }
    if (index > 0 && !status.isWritable(stream)) {
      throw invalidArgValue(`streams[${index}]`, stage, "must be writable");
    }
    return stream;
  });
  if (streams.length === 1) return duplexFrom(streams[0], "body");
  const last = streams[streams.length - 1];
  const duplex = join(streams[0], last);
  runPipeline(streams, (error) => {
    if (error || (!duplex.readable && !duplex.writable)) duplex.destroy(error);
  });
  // Writing is over only when the last stage has had everything.
  Object.assign(duplex, {
    /** @param {Callback} callback */
    _final(callback) {
      streams[0].end();
      finished(last, { readable: false }, callback);
    },
  });
  return duplex;
}

/**
 * Two duplexes, each of which reads what the other writes.
 * @param {any} [options]
 */
function duplexPair(options) {
  /**
   * The write of each end that waits for the other end to read.
   * @type {(Callback | undefined)[]}
   */
  const held = [];
  /** @type {Duplex[]} */
  const ends = [0, 1].map((own) => {
    const other = 1 - own;
    return new Duplex({
      ...options,
      read() {
        const callback = held[other];
        held[other] = undefined;
        callback?.();
      },
      /** @param {any} chunk @param {string} _encoding @param {Callback} callback */
      write(chunk, _encoding, callback) {
        if (chunk.length === 0) return nextTick(callback);
        ends[other].push(chunk);
        held[own] = callback;
      },
      /** @param {Callback} callback */
      final(callback) {
        ends[other].on("end", callback).push(null);
      },
    });
  });
  return ends;
}

module.exports = { compose, duplexFrom, duplexPair };
