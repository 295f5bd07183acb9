// `fs.readFileSync` and related APIs.

const { read, readArguments, readv, write, writev } = require("node/fs/descriptors");
const { runNow } = require("node/fs/plan");
const { nativeRealpath, onDescriptors, onPaths } = require("node/fs/plans");

/** @param {string} name @param {import("node/fs/plans").Planner} planner */
function synchronous(name, planner) {
  const run = (/** @type {unknown[]} */ ...args) => runNow(planner.apply("sync", args));
  return Object.defineProperty(run, "name", { value: name });
}

/** @type {Record<string, (...args: any[]) => any>} */
const functions = {
  existsSync(path) {
    try {
      runNow(onPaths.access.call("sync", path));
      return true;
    } catch {
      return false;
    }
  },
  readSync: (fd, ...args) => runNow(read(fd, ...readArguments(args))),
};
for (const [name, planner] of Object.entries({ ...onPaths, ...onDescriptors, readv, write, writev })) {
  functions[`${name}Sync`] = synchronous(`${name}Sync`, planner);
}
Object.assign(functions.realpathSync, { native: synchronous("native", nativeRealpath) });

module.exports = functions;
