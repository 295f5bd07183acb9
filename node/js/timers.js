// https://nodejs.org/api/timers.html

const { Immediate, Timeout, timeoutsById } = require("node/timers/timeout");
const { validateFunction } = require("node/validators");
const { defineLazy } = require("runtime/webidl");

/** @type {(callback: Function, delay?: unknown, ...args: unknown[]) => InstanceType<typeof Timeout>} */
function setTimeout(callback, delay, ...args) {
  validateFunction(callback, "callback");
  return new Timeout(callback, delay, args, false);
}

/** @type {(callback: Function, delay?: unknown, ...args: unknown[]) => InstanceType<typeof Timeout>} */
function setInterval(callback, delay, ...args) {
  validateFunction(callback, "callback");
  return new Timeout(callback, delay, args, true);
}

/** @type {(callback: Function, ...args: unknown[]) => InstanceType<typeof Immediate>} */
function setImmediate(callback, ...args) {
  validateFunction(callback, "callback");
  return new Immediate(callback, args);
}

/** @param {unknown} timeout A Timeout, or the number that it was turned into. */
function clearTimeout(timeout) {
  if (timeout instanceof Timeout) timeout.close();
  else if (typeof timeout === "number" || typeof timeout === "string")
    timeoutsById.get(String(timeout))?.close();
}

/** @param {unknown} timeout */
function clearInterval(timeout) {
  clearTimeout(timeout);
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };

const promises = () => require("node/timers/promises");
const promisified = Symbol.for("nodejs.util.promisify.custom");
defineLazy(module.exports, "promises", promises, true);
Object.defineProperty(setTimeout, promisified, { get: () => promises().setTimeout });
Object.defineProperty(setImmediate, promisified, { get: () => promises().setImmediate });
