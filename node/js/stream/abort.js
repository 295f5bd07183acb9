const { abortError, invalidArgType } = require("node/errors");
const { finished } = require("node/stream/finished");
const { isNodeStream } = require("node/stream/status");

/**
 * Destroys the stream when the signal aborts.
 * @param {any} signal
 * @param {any} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== "object" || signal === null || !("aborted" in signal)) {
    throw invalidArgType("signal", "AbortSignal", signal);
  }
  if (!isNodeStream(stream)) throw invalidArgType("stream", ["Stream"], stream);
  const onAbort = () => stream.destroy(abortError(signal));
  if (signal.aborted) onAbort();
  else {
    signal.addEventListener("abort", onAbort, { once: true });
    finished(stream, () => signal.removeEventListener("abort", onAbort));
  }
  return stream;
}

module.exports = { addAbortSignal };
