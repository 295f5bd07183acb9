// `fs.watch`: the system tells the loop of each change, in the poll phase.
// https://nodejs.org/api/fs.html#fswatchfilename-options-listener

const {
  abortError,
  codedError,
  invalidArgType,
  invalidArgValue,
  isFailure,
  systemError,
} = require("node/errors");
const EventEmitter = require("node/events");
const { encodeName, throwIfAborted, toOptions, toPath } = require("node/fs/arguments");
const { S_IFDIR } = require("node/fs/constants");
const { typeOf } = require("node/fs/stats");
const native = require("node/native");
const { basename, join, resolve } = require("node/path");
const { nextTick } = require("node/process/next-tick");
const { Reference } = require("node/process/resources");
const { validateBoolean, validateInteger, validateOneOf } = require("node/validators");

/** @param {any} rule A glob, a RegExp or a function. @returns {(name: string) => boolean} */
function toMatcher(rule) {
  if (typeof rule === "function") return rule;
  if (rule instanceof RegExp) return (name) => name.search(rule) !== -1;
  if (typeof rule !== "string")
    throw invalidArgType("options.ignore", ["string", "RegExp", "Function"], rule);
  if (rule === "") throw invalidArgValue("options.ignore", rule, "must be a non-empty string");
  return (name) => native.matchesGlob(rule.includes("/") ? name : basename(name), rule);
}

/** @param {string} path */
function isFolder(path) {
  const stat = native.runNow("lstat", [path]);
  return !isFailure(stat) && typeOf(stat) === S_IFDIR;
}

class FSWatcher extends EventEmitter {
  #root;
  #encoding;
  #isRecursive;
  #ignored;
  /**
   * By path within the root. Linux watches one folder at a time, so a tree takes a watch for each.
   * @type {Map<string, number>}
   */
  #watches = new Map();
  #reference;

  /** @param {unknown} target @param {Record<string, any>} options */
  constructor(target, { encoding, ignore, persistent = true, recursive, signal, throwIfNoEntry }) {
    super();
    const path = toPath(target, "filename");
    validateBoolean(recursive ?? false, "options.recursive");
    this.#root = resolve(path);
    this.#encoding = encoding;
    this.#isRecursive = recursive;
    this.#ignored = [ignore ?? []].flat().map(toMatcher);
    const failure = this.#watch("", path);
    if (failure && (failure.code !== "ENOENT" || throwIfNoEntry !== false)) {
      throw Object.assign(systemError(failure, "watch", path), { filename: path });
    }
    if (failure) return;
    this.#reference = new Reference("FSEventWrap", this, persistent);
    if (recursive) this.#watchInside("", false);
    if (signal) {
      const close = () => (signal.aborted ? this.close() : undefined);
      const listening = EventEmitter.addAbortListener(signal, close);
      this.once("close", () => listening[Symbol.dispose]());
    }
  }

  /** @param {string} folder */
  #watch(folder, path = join(this.#root, folder)) {
    const watch = native.watch(path, (kind, name) => this.#onChange(kind, folder, name));
    if (isFailure(watch)) return watch;
    this.#watches.set(folder, watch);
  }

  /** @param {string} folder @param {boolean} isNew Its entries were made before it had a watch. */
  #watchInside(folder, isNew) {
    const entries = native.runNow("scandir", [join(this.#root, folder)]);
    for (const [name, type] of isFailure(entries) ? [] : entries) {
      const inner = join(folder, name);
      if (isNew) this.#report("rename", inner);
      if (type === S_IFDIR) this.#watchTree(inner, isNew);
    }
  }

  /** @param {string} folder @param {boolean} isNew */
  #watchTree(folder, isNew) {
    if (!this.#watches.has("") || this.#watches.has(folder) || this.#isIgnored(folder)) return;
    const failure = this.#watch(folder);
    if (!failure) this.#watchInside(folder, isNew);
    else if (failure.code !== "ENOENT")
      nextTick(() => this.emit("error", systemError(failure, "watch", folder)));
  }

  /** @param {(folder: string) => boolean} isSuch */
  #unwatch(isSuch) {
    for (const [folder, watch] of this.#watches) {
      if (!isSuch(folder)) continue;
      native.unwatch(watch);
      this.#watches.delete(folder);
    }
  }

  /** @param {string} kind @param {string} folder @param {string | undefined} name */
  #onChange(kind, folder, name) {
    // What happens to an inner folder itself is told by its parent too.
    if (name === undefined) return folder === "" ? this.#report(kind, basename(this.#root)) : undefined;
    const path = join(folder, name);
    this.#report(kind, path);
    if (!this.#isRecursive || kind !== "rename") return;
    if (isFolder(join(this.#root, path))) this.#watchTree(path, true);
    else this.#unwatch((each) => `${each}/`.startsWith(`${path}/`));
  }

  /** @param {string} name */
  #isIgnored(name) {
    return this.#ignored.some((matches) => matches(name));
  }

  /** @param {string} kind @param {string} name */
  #report(kind, name) {
    if (this.#watches.has("") && !this.#isIgnored(name))
      this.emit("change", kind, encodeName(name, this.#encoding));
  }

  close() {
    if (this.#watches.size === 0) return;
    this.#unwatch(() => true);
    this.#reference?.release();
    native.queueClose("watcher-close", () => {});
    nextTick(() => this.emit("close"));
  }

  ref() {
    this.#reference?.set(true);
    return this;
  }

  unref() {
    this.#reference?.set(false);
    return this;
  }
}

/** @param {unknown} path @param {any} [options] @param {any} [listener] */
function watch(path, options, listener) {
  if (typeof options === "function") listener = options;
  const watcher = new FSWatcher(path, toOptions(options));
  return listener ? watcher.on("change", listener) : watcher;
}

/** `fs.promises.watch`. @param {unknown} path @param {any} [given] */
async function* watchAsIterable(path, given) {
  const options = toOptions(given);
  const { persistent = true, maxQueue = 2048, overflow = "ignore", signal } = options;
  validateBoolean(persistent, "options.persistent");
  validateInteger(maxQueue, "options.maxQueue");
  validateOneOf(overflow, "options.overflow", ["ignore", "error"]);
  throwIfAborted(signal);

  /** @type {object[]} */
  const queue = [];
  let wake = () => {};
  const add = (/** @type {object} */ item) => (queue.push(item), wake());
  const watcher = new FSWatcher(path, options).on("error", add).on("close", () => wake());
  watcher.on("change", (eventType, filename) => {
    if (queue.length < maxQueue) return add({ __proto__: null, eventType, filename });
    if (overflow === "ignore")
      return require("node/process/warnings").emitWarning("fs.watch maxQueue exceeded");
    queue.length = 0;
    add(codedError(Error, "ERR_FS_WATCH_QUEUE_OVERFLOW", `fs.watch() queued more than ${maxQueue} events`));
  });
  try {
    while (!signal?.aborted) {
      const item = queue.shift();
      if (item instanceof Error) throw item;
      if (item) yield item;
      else await new Promise((resume) => (wake = () => resume(undefined)));
    }
    throw abortError(signal);
  } finally {
    watcher.close();
  }
}

module.exports = { watch, watchAsIterable };
