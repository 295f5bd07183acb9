// What an exploration must know of a test runner: that it runs, and which tests fail.

const native = require("runtime/native");

/**
 * A schedule holds events back for seconds, which is no fault of a test. So under one, a runner's timeouts
 * are this much longer. They still end a test that waits for ever, since virtual time skips the wait.
 */
const ALLOWANCE_MS = native.isExplored() ? 3_600_000 : 0;

/** @param {string} path */
const isOfMocha = (path) => path.includes("/node_modules/mocha/");

/** @param {any} runnable One of mocha's tests or hooks. */
function lengthenTimeouts(runnable) {
  let owner = runnable;
  while (!Object.hasOwn(owner, "timeout")) owner = Object.getPrototypeOf(owner);
  const { timeout } = owner;
  owner.timeout = function (/** @type {unknown[]} */ ...args) {
    const result = timeout.apply(this, args);
    return args.length === 0 && result > 0 ? result + ALLOWANCE_MS : result;
  };
}

/** An exploration varies the clock where a script reads it, which would be wasted on a runner's stopwatch. */
function hideClockReadsOfMocha() {
  const { currentFrames } = require("runtime/errors/stack");
  const { now } = Date;
  const currentTime = () =>
    isOfMocha(currentFrames()[0]?.url ?? "") ? Math.floor(native.timeOrigin() + native.timeStamp()) : now();
  const replacement = require("runtime/virtual-time").dateOnClock(Date, currentTime);
  Object.assign(Date.prototype, { constructor: replacement });
  Object.assign(globalThis, { Date: replacement });
}

let isWatchingMocha = false;

/**
 * Mocha's `Runner` is an emitter, and tells its reporters all that matters here.
 * @param {string} path A module that is about to load.
 */
function watchForMocha(path) {
  if (isWatchingMocha || !isOfMocha(path)) return;
  isWatchingMocha = true;
  hideClockReadsOfMocha();
  const { prototype } = /** @type {any} */ (require("node/events"));
  const { emit } = prototype;
  let hasLengthened = false;
  prototype.emit = function (/** @type {any[]} */ ...args) {
    const [event, runnable] = args;
    if (typeof runnable?.fullTitle === "function" && typeof this.runSuite === "function") {
      native.noteTestRun();
      if (event === "fail") native.noteFailedTest(runnable.titlePath().join(" > "));
      if ((event === "test" || event === "hook") && !hasLengthened) {
        hasLengthened = true;
        lengthenTimeouts(runnable);
      }
    }
    return emit.apply(this, args);
  };
}

module.exports = { ALLOWANCE_MS, watchForMocha };
