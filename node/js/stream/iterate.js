// `for await (const chunk of readable)`.

const errors = require("node/stream/errors");
const { finished } = require("node/stream/finished");
const { tearDown } = require("node/stream/status");

/** @param {any} stream @param {{destroyOnReturn?: boolean}} [options] */
function iterate(stream, options) {
  if (typeof stream.read === "function") return chunksOf(stream, options);
  // A stream that has only `data` events.
  const wrapper = new (require("node/stream/readable").Readable)({
    objectMode: true,
    /** @param {unknown} error @param {errors.Callback} callback */
    destroy(error, callback) {
      tearDown(stream, error);
      callback(error);
    },
  });
  return chunksOf(wrapper.wrap(stream), options);
}

/** @param {any} stream @param {{destroyOnReturn?: boolean}} [options] */
async function* chunksOf(stream, options) {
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
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (isOver) return;
      else await new Promise((resolve) => (resume = resolve));
    }
  } catch (error) {
    isOver = true;
    throw (failure = errors.combine(failure, error));
  } finally {
    if ((failure || options?.destroyOnReturn !== false) && (!isOver || stream._readableState.autoDestroy)) {
      tearDown(stream, null);
    } else {
      stream.off("readable", wake);
      stopWatching();
    }
  }
}

module.exports = { iterate };
