// `fs.readFileSync` and related APIs.

const { bytesOf } = require("node/fs/arguments");
const { read, readArguments, readv, write, writev } = require("node/fs/descriptors");
const { runNow } = require("node/fs/plan");
const { nativeRealpath, onDescriptors, onPaths } = require("node/fs/plans");

/** @param {string} name @param {import("node/fs/plans").Planner} planner */
function synchronous(name, planner) {
  const run = (/** @type {unknown[]} */ ...args) => runNow(planner.apply("sync", args));
  return Object.defineProperty(run, "name", { value: name });
}

let hasWarned = false;

function warnOfInvalidPath() {
  const message = "Passing invalid argument types to fs.existsSync is deprecated";
  if (!hasWarned) require("node/process/warnings").emitWarning(message, "DeprecationWarning", "DEP0187");
  hasWarned = true;
}

/** @type {Record<string, (...args: any[]) => any>} */
const functions = {
  existsSync(path) {
    try {
      runNow(onPaths.access.call("sync", path));
      return true;
    } catch (error) {
      if (/** @type {any} */ (error).code === "ERR_INVALID_ARG_TYPE") warnOfInvalidPath();
      return false;
    }
  },
  mkdtempDisposableSync(prefix, options) {
    const path = functions.mkdtempSync(prefix, options);
    const absolute = require("node/path").resolve(String(path));
    const remove = () => functions.rmSync(absolute, { recursive: true, force: true });
    return { path, remove, [Symbol.dispose]: remove };
  },
  readSync(fd, buffer, ...rest) {
    bytesOf(buffer);
    return runNow(read(fd, ...readArguments([buffer, ...rest])));
  },
};
for (const [name, planner] of Object.entries({ ...onPaths, ...onDescriptors, readv, write, writev })) {
  functions[`${name}Sync`] = synchronous(`${name}Sync`, planner);
}
Object.assign(functions.realpathSync, { native: synchronous("native", nativeRealpath) });

module.exports = functions;
