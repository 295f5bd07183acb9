// `for await (const chunk of readable)`.

const errors = require("node/stream/errors");
const { finished } = require("node/stream/finished");
const { tearDown } = require("node/stream/status");

/** @param {any} stream @param {{destroyOnReturn?: boolean}} [options] @returns {AsyncGenerator<any>} */
function iterate(stream, options) {
  if (typeof stream.read === "function") return iterateReadable(stream, options);
  // A stream that has only `data` events.
  const wrapper = new (require("node/stream/readable").Readable)({
    objectMode: true,
    /** @param {unknown} error @param {errors.Callback} callback */
    destroy(error, callback) {
      tearDown(stream, error);
      callback(error);
    },
  });
  return iterate(wrapper.wrap(stream), options);
}

/**
 * When a loop's body throws, the engine does not wait for `return`. So the stream is let go at the call.
 * @param {any} stream
 * @param {{destroyOnReturn?: boolean}} [options]
 */
function iterateReadable(stream, options) {
  /** @type {{letGo?: () => void}} */
  const atYield = {};
  const chunks = chunksOf(stream, options, atYield);
  const close = chunks.return;
  /** @param {any} value */
  const letGoAndClose = (value) => (atYield.letGo?.(), close.call(chunks, value));
  return Object.assign(Object.defineProperty(chunks, "return", { value: letGoAndClose }), { stream });
}

/** @param {any} stream @param {{destroyOnReturn?: boolean} | undefined} options @param {{letGo?: () => void}} atYield */
async function* chunksOf(stream, options, atYield) {
  /** @type {((value?: unknown) => void) | undefined} */
  let resume;
  const wake = () => resume?.();
  let isOver = false;
  /** @type {unknown} */
  let failure;

  stream.on("readable", wake);
  const stopWatching = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
    isOver = true;
    failure = error && errors.combine(error, failure);
    wake();
  });
  function letGo() {
    if ((failure || options?.destroyOnReturn !== false) && (!isOver || stream._readableState.autoDestroy)) {
      tearDown(stream, null);
    } else {
      stream.off("readable", wake);
      stopWatching();
    }
  }
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) {
        atYield.letGo = letGo;
        yield chunk;
        atYield.letGo = undefined;
      } else if (failure) throw failure;
      else if (isOver) return;
      else await new Promise((resolve) => (resume = resolve));
    }
  } catch (error) {
    isOver = true;
    throw (failure = errors.combine(failure, error));
  } finally {
    atYield.letGo = undefined;
    letGo();
  }
}

module.exports = { iterate };
