// Adds `waitAsync` to the engine's `Atomics`. https://tc39.es/ecma262/#sec-atomics.waitasync

const { addWaiter, notifyWaiters, removeWaiter } = require("node/native");

/**
 * Each keeps its array, so that no other memory can take that address.
 * @type {Map<number, { array: object, timer: any, resolve: (result: string) => void }>}
 */
const waiting = new Map();
let lastNumber = 0;

/** @param {any} array @param {any} index */
const bytesAt = (array, index) =>
  new Uint8Array(array.buffer, array.byteOffset + (Math.trunc(index) || 0) * array.BYTES_PER_ELEMENT, 1);

/** @param {number} number @param {any} array @param {number} timeout */
function promiseFor(number, array, timeout) {
  const { setTimeout } = require("node/timers");
  const { promise, resolve } = Promise.withResolvers();
  const giveUp = () => removeWaiter(number) && wake(number, "timed-out");
  // As in Node, a wait does not keep the thread alive.
  const timer = timeout < 2 ** 31 ? setTimeout(giveUp, timeout).unref() : undefined;
  waiting.set(number, { array, timer, resolve });
  return promise;
}

/** @param {number} number */
function wake(number, result = "ok") {
  const waiter = waiting.get(number);
  waiting.delete(number);
  require("node/timers").clearTimeout(waiter?.timer);
  waiter?.resolve(result);
}

/** @param {typeof Atomics} atomics */
function withWaitAsync(atomics) {
  const { wait, notify: notifyBlocked } = atomics;
  const methods = {
    /** @param {any} array @param {number} index @param {any} value @param {unknown} timeout */
    waitAsync(array, index, value, timeout) {
      // With no time to wait, the engine checks the arguments and compares.
      const now = wait(array, index, value, 0);
      if (now === "not-equal" || Number(timeout) <= 0) return { async: false, value: now };
      const number = ++lastNumber;
      addWaiter(bytesAt(array, index), number);
      // Another thread may have changed the value, and notified, before this one was on the list.
      if (wait(array, index, value, 0) === "not-equal" && removeWaiter(number))
        return { async: false, value: "not-equal" };
      return { async: true, value: promiseFor(number, array, Number(timeout)) };
    },
    /** @param {any} array @param {number} index @param {number} [count] */
    notify(array, index, count) {
      const woken = notifyBlocked(array, index, count);
      return (
        woken + notifyWaiters(bytesAt(array, index), (count === undefined ? Infinity : Number(count)) - woken)
      );
    },
  };
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(atomics, name, { value, writable: true, configurable: true });
  }
  return atomics;
}

module.exports = { wake, withWaitAsync };
