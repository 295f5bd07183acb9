// `toWeb` and `fromWeb`: between Node's streams and the web's.

const { abortError, invalidArgType } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const { finished } = require("node/stream/finished");
const { Readable } = require("node/stream/readable");
const status = require("node/stream/status");
const { Writable } = require("node/stream/writable");
const { validateOneOf } = require("node/validators");

/** @typedef {import("node/stream/errors").Callback} Callback */

const { ReadableStream, WritableStream } = /** @type {any} */ (globalThis);

/**
 * On the web, a stream that closes early counts as aborted.
 * @param {any} error
 */
function forWeb(error) {
  return error.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError({ reason: error }) : error;
}

/**
 * Leaves the promise's microtask first, so that what the callback throws is no rejection.
 * @param {Promise<unknown>} promise
 * @param {Callback} callback
 * @param {unknown} [error]
 */
function callAfter(promise, callback, error) {
  promise.then(
    () => nextTick(callback, error),
    (reason) => nextTick(callback, reason),
  );
}

/** @param {any} stream @param {any} [options] */
function readableToWeb(stream, options) {
  if (!stream?._readableState) throw invalidArgType("streamReadable", "stream.Readable", stream);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const type = options?.type;
  if (type !== undefined) validateOneOf(type, "options.type", ["bytes", undefined]);
  let isCancelled = false;
  const source = {
    type,
    /** @param {any} controller */
    start(controller) {
      stream.pause();
      finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
        if (error) controller.error(forWeb(error));
        else if (!isCancelled) {
          controller.close();
          controller.byobRequest?.respond(0);
        }
      });
      stream.on("data", (/** @type {any} */ chunk) => {
        if (isCancelled) return;
        controller.enqueue(objectMode || typeof chunk === "string" ? chunk : new Uint8Array(chunk));
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    /** @param {unknown} reason */
    cancel(reason) {
      isCancelled = true;
      status.tearDown(stream, reason);
    },
  };
  const size = (/** @type {any} */ chunk) => (objectMode ? 1 : chunk.length);
  return new ReadableStream(
    source,
    type ? { highWaterMark } : (options?.strategy ?? { highWaterMark, size }),
  );
}

/** @param {any} web @param {any} [options] */
function readableFromWeb(web, options) {
  if (!status.isWebReadable(web)) throw invalidArgType("readableStream", "ReadableStream", web);
  const reader = web.getReader();
  let isClosed = false;
  /** @type {Readable} */
  const stream = new Readable({
    ...options,
    read() {
      reader.read().then(
        (/** @type {any} */ { done, value }) => stream.push(done ? null : value),
        (/** @type {unknown} */ error) => stream.destroy(error),
      );
    },
    /** @param {unknown} error @param {Callback} callback */
    destroy(error, callback) {
      if (isClosed) callback(error);
      else callAfter(reader.cancel(error), callback, error);
    },
  });
  reader.closed.then(
    () => (isClosed = true),
    (/** @type {unknown} */ error) => {
      isClosed = true;
      stream.destroy(error);
    },
  );
  return stream;
}

/** @param {any} stream */
function writableToWeb(stream) {
  if (!status.hasWritableSide(stream)) throw invalidArgType("streamWritable", "stream.Writable", stream);
  /**
   * The write or close that the web stream waits for.
   * @type {PromiseWithResolvers<void> | undefined}
   */
  let waiting;
  const sink = {
    /** @param {any} controller */
    start(controller) {
      stream.on("drain", () => waiting?.resolve());
      finished(stream, { readable: false }, (/** @type {unknown} */ error) => {
        if (!error) return waiting?.resolve();
        waiting?.reject(forWeb(error));
        controller.error(forWeb(error));
      });
    },
    /** @param {unknown} chunk */
    write(chunk) {
      if (!stream.write(chunk)) return (waiting = Promise.withResolvers()).promise;
    },
    close() {
      if (stream.writableEnded) return;
      stream.end();
      return (waiting = Promise.withResolvers()).promise;
    },
    abort: (/** @type {unknown} */ reason) => status.tearDown(stream, reason),
  };
  return new WritableStream(sink, { highWaterMark: stream.writableHighWaterMark });
}

/** @param {any} web @param {any} [options] */
function writableFromWeb(web, options) {
  if (!status.isWebWritable(web)) throw invalidArgType("writableStream", "WritableStream", web);
  const writer = web.getWriter();
  let isClosed = false;
  const stream = new Writable({
    ...options,
    /** @param {unknown} chunk @param {string} _encoding @param {Callback} callback */
    write(chunk, _encoding, callback) {
      callAfter(
        writer.ready.then(() => writer.write(chunk)),
        callback,
      );
    },
    final: (/** @type {Callback} */ callback) => callAfter(writer.close(), callback),
    /** @param {unknown} error @param {Callback} callback */
    destroy(error, callback) {
      if (isClosed) callback(error);
      else callAfter(error ? writer.abort(error) : writer.close(), callback, error);
    },
  });
  writer.closed.then(
    () => (isClosed = true),
    (/** @type {unknown} */ error) => {
      isClosed = true;
      stream.destroy(error);
    },
  );
  return stream;
}

module.exports = { readableFromWeb, readableToWeb, writableFromWeb, writableToWeb };
