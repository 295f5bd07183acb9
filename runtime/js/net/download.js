// A response's body while it is still with the browser process, which sends as much as is read.

const { abortRequest, readBody } = require("runtime/native");
const { WeakRef, create } = require("runtime/intrinsics");
const { networkError } = require("runtime/net/failure");

/** @typedef {import("runtime/net/body").OnError} OnError */

/**
 * Bodies that have not ended, by request. One that the page has dropped would hold its connection
 * for ever. They are checked whenever a new one is added, because a finalizer would show up as a stray microtask.
 * @type {Record<string, WeakRef<Download>>}
 */
const unfinished = create(null);
const MIN_SWEEP_INTERVAL = 16;
let untilSweep = MIN_SWEEP_INTERVAL;

function releaseDroppedBodies() {
  untilSweep = MIN_SWEEP_INTERVAL;
  for (const request in unfinished) {
    if (unfinished[request].deref()) {
      untilSweep++;
    } else {
      abortRequest(+request);
      delete unfinished[request];
    }
  }
}

class Download {
  #request;
  #url;
  #onEnd;
  /** @type {OnError | null} Whoever is reading. */
  #onError = null;
  /** @type {{ reason: unknown } | null} */
  #aborted = null;

  /**
   * @param {number} request
   * @param {string} url
   * @param {(() => void) | undefined} onEnd
   */
  constructor(request, url, onEnd) {
    this.#request = request;
    this.#url = url;
    this.#onEnd = onEnd;
    unfinished[request] = new WeakRef(this);
    if (--untilSweep === 0) releaseDroppedBodies();
  }

  /** @type {(onBytes: import("runtime/net/body").OnBytes, onError: OnError) => void} */
  readWhole(onBytes, onError) {
    if (this.#aborted) return onError(this.#aborted.reason);
    this.#onError = onError;
    readBody(this.#request, true, (chunk) => {
      this.#end();
      if (chunk.error === undefined) onBytes(chunk.bytes);
      else onError(networkError("body", this.#url, chunk.error));
    });
  }

  toStream() {
    const { Deferred, resolvedWith } = require("runtime/streams/promises");
    const controller = new (require("runtime/streams/byte-controller").ByteController)();
    const pull = () => {
      const pulled = new Deferred();
      /** @param {import("runtime/native").Chunk | import("runtime/native").Failure} chunk */
      const receive = (chunk) => {
        if (chunk.error !== undefined || chunk.done) this.#end();
        if (chunk.error !== undefined) return controller.error(networkError("body", this.#url, chunk.error));
        if (chunk.bytes.length > 0) controller.enqueue(chunk.bytes);
        else if (!chunk.done) return readBody(this.#request, false, receive);
        if (chunk.done) controller.finish();
        pulled.resolve();
      };
      readBody(this.#request, false, receive);
      return pulled.promise;
    };
    controller.start({ pull, cancel: (reason) => resolvedWith(this.abort(reason)) });
    this.#onError = (error) => controller.error(error);
    if (this.#aborted) controller.error(this.#aborted.reason);
    return controller.stream;
  }

  /** @param {unknown} reason */
  abort(reason) {
    abortRequest(this.#request);
    this.#end();
    this.#aborted = { reason };
    this.#onError?.(reason);
  }

  #end() {
    delete unfinished[this.#request];
    this.#onEnd?.();
  }
}

module.exports = { Download };
