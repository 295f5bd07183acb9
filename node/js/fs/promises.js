// The core module `fs/promises`.

const { markAbsent } = require("node/absent");
const constants = require("node/fs/constants");
const { FileHandle } = require("node/fs/file-handle");
const { labelFor, runAsPromise } = require("node/fs/plan");
const { absent, onDescriptors, onPaths } = require("node/fs/plans");

/** @param {string} name @param {import("node/fs/plans").Planner} planner */
function promising(name, planner) {
  /** @param {any[]} args */
  async function run(...args) {
    const [subject, ...rest] = args;
    if (subject instanceof FileHandle && name.endsWith("File")) {
      return await /** @type {any} */ (subject)[name](...rest);
    }
    return await runAsPromise(labelFor(`fs.promises.${name}`, subject), planner.apply("promise", args));
  }
  return Object.defineProperty(run, "name", { value: name });
}

/** @type {Record<string, any>} */
const promises = { constants };
for (const [name, planner] of Object.entries(onPaths)) promises[name] = promising(name, planner);
promises.open = promising("open", function* (...args) {
  return new FileHandle(yield* onDescriptors.open.apply(this, args));
});
markAbsent(promises, "fs.promises", [...absent, "mkdtempDisposable", "watch"]);

module.exports = promises;
