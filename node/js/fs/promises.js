// The core module `fs/promises`.

const constants = require("node/fs/constants");
const { FileHandle } = require("node/fs/file-handle");
const { labelFor, runAsPromise } = require("node/fs/plan");
const { onDescriptors, onPaths } = require("node/fs/plans");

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
const { glob } = promises;
Object.assign(promises, {
  /** @param {unknown} patterns @param {unknown} [options] */
  async *glob(patterns, options) {
    yield* await glob(patterns, options);
  },
  /** Only macOS has it. */
  async lchmod() {
    throw require("node/stream/errors").notImplemented("lchmod()");
  },
  /** @param {unknown} prefix @param {unknown} [options] */
  async mkdtempDisposable(prefix, options) {
    const folder = require("node/native").cwd();
    const path = await promises.mkdtemp(prefix, options);
    const absolute = require("node/path").resolve(folder, String(path));
    const remove = () => promises.rm(absolute, { recursive: true, force: true });
    return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
  },
  /** @param {unknown} path @param {unknown} [options] */
  watch: (path, options) => require("node/fs/watch").watchAsIterable(path, options),
});

module.exports = promises;
