// Plans that make, list and remove folders.

const { codedError, isFailure } = require("node/errors");
const { encodeName, toMode, toOptions, toPath } = require("node/fs/arguments");
const { S_IFDIR, S_IFLNK } = require("node/fs/constants");
const { call, noteRandomName, tolerate } = require("node/fs/plan");
const { Dirent, typeOf } = require("node/fs/stats");
const native = require("node/native");
const { validateBoolean, validateInteger, validateObject } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */
/** @typedef {import("node/fs/plan").Style} Style */

/** @param {unknown} path @param {any} [options] @returns {Plan} */
function* mkdir(path, options) {
  const { mode, recursive = false } = typeof options === "object" ? (options ?? {}) : { mode: options };
  const target = toPath(path);
  validateBoolean(recursive, "options.recursive");
  const bits = toMode(mode, 0o777);
  if (recursive) return yield* makeWithParents(target, bits, target);
  yield call("mkdir", [target, bits]);
}

/**
 * Gives the first folder that it made.
 * @param {string} path
 * @param {number} mode
 * @param {string} goal
 * @returns {Plan}
 */
function* makeWithParents(path, mode, goal, mayClimb = true) {
  try {
    yield call("mkdir", [path, mode], ["mkdir", goal]);
    return path;
  } catch (error) {
    const { code } = /** @type {any} */ (error);
    const parent = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    if (code === "ENOENT" && parent !== "" && mayClimb) {
      const first = yield* makeWithParents(parent, mode, goal);
      const own = yield* makeWithParents(path, mode, goal, false);
      return first ?? own;
    }
    if (code !== "EEXIST" || typeOf(yield call("stat", [path], ["mkdir", goal])) !== S_IFDIR) throw error;
  }
}

let hasWarnedOfTemplate = false;

/** @param {unknown} prefix @param {unknown} [options] @returns {Plan} */
function* mkdtemp(prefix, options) {
  const { encoding } = toOptions(options);
  const start = toPath(prefix, "prefix");
  if (start.endsWith("X") && !hasWarnedOfTemplate) {
    hasWarnedOfTemplate = true;
    const message =
      "mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html";
    require("node/process/warnings").emitWarning(message);
  }
  const path = yield call("mkdtemp", [start], ["mkdtemp", `${start}XXXXXX`]);
  noteRandomName(path);
  return encodeName(path, encoding);
}

/** @param {string} path */
function leadsToFolder(path) {
  const stat = native.runNow("stat", [path]);
  return !isFailure(stat) && typeOf(stat) === S_IFDIR;
}

/** @this {Style} @param {unknown} path @param {unknown} [options] @returns {Plan} */
function* readdir(path, options) {
  const { encoding, recursive = false, withFileTypes } = toOptions(options);
  validateBoolean(recursive, "options.recursive");
  const root = toPath(path);
  const followsLinks = !(this === "promise" && withFileTypes);
  const entries = [];
  const pending = [""];
  while (pending.length > 0) {
    const relative = /** @type {string} */ (this === "promise" ? pending.pop() : pending.shift());
    const folder = relative === "" ? root : require("node/path").join(root, relative);
    for (const [name, type] of yield call("scandir", [folder])) {
      const child = relative === "" ? name : `${relative}/${name}`;
      entries.push(
        withFileTypes ? new Dirent(encodeName(name, encoding), type, folder) : encodeName(child, encoding),
      );
      if (!recursive) continue;
      if (type === S_IFDIR || (type === S_IFLNK && followsLinks && leadsToFolder(`${folder}/${name}`))) {
        pending.push(child);
      }
    }
  }
  return entries;
}

/**
 * An error of Node's own that reads like one from the system.
 * @param {string} code
 * @param {string} summary
 * @param {{code: string, message: string, path: string, syscall: string, errno: number}} info
 */
function refusal(code, summary, info) {
  const { errno, syscall, path } = info;
  const message = `${summary}: ${syscall} returned ${info.code} (${info.message}) ${path}`;
  const error = codedError(Error, code, message, { info, errno, syscall, path });
  return Object.defineProperty(error, "name", { value: "SystemError", writable: true, configurable: true });
}

/** @param {string} path @returns {Plan} */
function* removeTree(path) {
  const stat = yield* tolerate(call("lstat", [path]), "ENOENT");
  if (!stat) return;
  if (typeOf(stat) !== S_IFDIR) return yield* tolerate(call("unlink", [path]), "ENOENT");
  try {
    return yield* tolerate(call("rmdir", [path]), "ENOENT");
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(/** @type {any} */ (error).code)) throw error;
  }
  /** @type {[string, number][]} */
  const children = (yield* tolerate(call("scandir", [path]), "ENOENT")) ?? [];
  yield children.map(([name]) => removeTree(`${path}/${name}`));
  yield* tolerate(call("rmdir", [path]), "ENOENT");
}

/** @param {unknown} path @param {any} options @returns {Plan} */
function* rm(path, options = {}) {
  const target = toPath(path);
  validateObject(options, "options");
  const { force = false, recursive = false } = options;
  validateBoolean(recursive, "options.recursive");
  validateBoolean(force, "options.force");
  validateInteger(options.retryDelay ?? 0, "options.retryDelay", 0, 2 ** 31 - 1);
  validateInteger(options.maxRetries ?? 0, "options.maxRetries", 0, 2 ** 32 - 1);
  const stat = yield* tolerate(call("lstat", [target]), ...(force ? ["ENOENT"] : []));
  if (stat && typeOf(stat) === S_IFDIR && !recursive) {
    const info = { code: "EISDIR", message: "is a directory", path: target, syscall: "rm", errno: 21 };
    throw refusal("ERR_FS_EISDIR", "Path is a directory", info);
  }
  yield* removeTree(target);
}

/** @param {unknown} path @param {any} [options] @returns {Plan} */
function* rmdir(path, options) {
  const target = toPath(path);
  if (options?.recursive && typeOf(yield call("lstat", [target])) === S_IFDIR) yield* removeTree(target);
  else yield call("rmdir", [target]);
}

module.exports = { mkdir, mkdtemp, readdir, refusal, rm, rmdir };
