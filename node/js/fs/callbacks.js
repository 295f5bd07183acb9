// `fs.readFile` and related APIs, whose last argument is a callback.

const { toDescriptor } = require("node/fs/arguments");
const descriptors = require("node/fs/descriptors");
const { labelFor, runOnPool } = require("node/fs/plan");
const { nativeRealpath, onDescriptors, onPaths } = require("node/fs/plans");
const { nextTick } = require("node/process/next-tick");
const { customArguments } = require("node/util/promisify");
const { validateFunction } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */

const CHECK_ARGUMENTS_FIRST = /^f|^chmod$/;

/** @param {any[]} args @returns {Function} */
function takeCallback(args, name = "cb") {
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
  validateFunction(callback, name);
  return callback;
}

/**
 * @param {string} name
 * @param {unknown} subject
 * @param {Plan} plan
 * @param {(error: any, value?: any) => void} finish
 */
function start(name, subject, plan, finish) {
  let hasReturned = false;
  try {
    runOnPool(labelFor(`fs.${name}`, subject), "FSReqCallback", plan, (error, value) =>
      hasReturned ? finish(error, value) : nextTick(finish, error, value),
    );
  } catch (error) {
    // Node reports a signal that is aborted already at once, to the callback.
    if (/** @type {any} */ (error)?.code !== "ABORT_ERR") throw error;
    finish(error);
  }
  hasReturned = true;
}

/** @param {string} name @param {import("node/fs/plans").Planner} planner */
function withCallback(name, planner) {
  /** @param {any[]} args */
  function run(...args) {
    // For these Node looks at the callback last. A plan checks its arguments before its first call.
    if (typeof args.at(-1) !== "function" && CHECK_ARGUMENTS_FIRST.test(name))
      planner.apply("callback", args).next();
    const callback = takeCallback(args, name === "opendir" ? "callback" : "cb");
    start(name, args[0], planner.apply("callback", args), (error, value) =>
      value === undefined ? callback(error) : callback(null, value),
    );
  }
  return Object.defineProperty(run, "name", { value: name });
}

/**
 * A read or a write, whose callback gets the count of bytes and then the buffer back.
 * @param {"read" | "readv" | "write" | "writev"} name
 * @param {string[]} resultNames For `util.promisify`.
 */
function transfer(name, resultNames) {
  /** @param {unknown} fd @param {any[]} args */
  function run(fd, ...args) {
    toDescriptor(fd);
    const callback = takeCallback(args);
    if (name === "read") args = descriptors.readArguments(args);
    const plan = Reflect.apply(descriptors[name], undefined, [fd, ...args]);
    start(name, fd, plan, (error, count) => callback(error, count ?? 0, args[0]));
  }
  return Object.defineProperties(run, { name: { value: name }, [customArguments]: { value: resultNames } });
}

/** @type {Record<string, (...args: any[]) => any>} */
const functions = {
  read: transfer("read", ["bytesRead", "buffer"]),
  readv: transfer("readv", ["bytesRead", "buffers"]),
  write: transfer("write", ["bytesWritten", "buffer"]),
  writev: transfer("writev", ["bytesWritten", "buffer"]),
  exists(path, callback) {
    validateFunction(callback, "cb");
    try {
      start("exists", path, onPaths.access.call("callback", path), (error) => callback(!error));
    } catch {
      callback(false);
    }
  },
};
for (const [name, planner] of Object.entries({ ...onPaths, ...onDescriptors })) {
  functions[name] = withCallback(name, planner);
}

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}
const { close } = functions;
functions.close = (fd, callback = throwIfFailed) => close(fd, callback);
Object.assign(functions.realpath, { native: withCallback("realpath.native", nativeRealpath) });
Object.defineProperty(functions.exists, Symbol.for("nodejs.util.promisify.custom"), {
  value: (/** @type {unknown} */ path) => new Promise((resolve) => functions.exists(path, resolve)),
});

module.exports = functions;
