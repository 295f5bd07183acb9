// On virtual time, workers run only when the main thread gives them a turn. So it goes on doing that
// while it is blocked in `Atomics.wait`, or it would wait for ever.

const { runWorkersWhileBlocked } = require("node/native");
const { timeStamp } = require("runtime/native");

const { wait: blockingWait } = Atomics;

/** @type {(array: any, index: number, value: any, timeout?: number) => string} It wakes when the value changes. */
function wait(array, index, value, timeout) {
  const hasChanged = () => blockingWait(array, index, value, 0) === "not-equal";
  if (hasChanged()) return "not-equal";
  const deadline = timeStamp() + (Number.isNaN(Number(timeout)) ? Infinity : Number(timeout));
  for (let left; (left = deadline - timeStamp()) > 0;) {
    if (!runWorkersWhileBlocked(left))
      return blockingWait(array, index, value, left).replace("not-equal", "ok");
    if (hasChanged()) return "ok";
  }
  return "timed-out";
}

exports.giveTurnsWhileBlocked = () => Object.defineProperty(Atomics, "wait", { value: wait });
