// Listeners for signals. They run in the poll phase, and do not keep the loop alive.
// https://nodejs.org/api/process.html#signal-events

const { isFailure, networkError } = require("node/errors");
const native = require("node/native");
const { signals } = require("node/os/constants");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");

/** @type {Set<string>} One signal may have two names. */
const caught = new Set();
/** @type {number | undefined} Where the handler writes. */
let handlerEnd;

/** @param {number} number */
const namesOf = (number) => [...caught].filter((name) => signals[name] === number);

function openSignalStream() {
  const ends = native.socketPair();
  const stream = isFailure(ends) ? ends : native.openDescriptor(ends[0], "signals");
  if (isFailure(stream)) throw networkError(stream, "uv_signal_init");
  const [near, far] = /** @type {number[]} */ (ends);
  native.runNow("close", [near]);
  native.setReferenced(stream, false);
  native.startReading(stream, (bytes) => {
    const [number] = /** @type {Uint8Array} */ (bytes);
    for (const name of namesOf(number)) process.emit(name, name, number);
  });
  return far;
}

/**
 * As in Node, only the main thread gets signals.
 * @param {string} name
 * @param {boolean} isCaught
 */
function setCaught(name, isCaught) {
  const number = signals[name];
  if (number === undefined || thread.id !== 0) return;
  if (isCaught) {
    const failure = native.catchSignal(number, (handlerEnd ??= openSignalStream()));
    if (failure) throw networkError(failure, "uv_signal_start");
    caught.add(name);
  } else if (caught.delete(name) && namesOf(number).length === 0) native.catchSignal(number, undefined);
}

exports.setCaught = setCaught;
