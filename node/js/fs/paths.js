// Plans that work on one or two paths.

const { encodeName, toMode, toOptions, toOwner, toPath, toSeconds } = require("node/fs/arguments");
const { COPYFILE_EXCL, S_IFLNK } = require("node/fs/constants");
const { call, tolerate } = require("node/fs/plan");
const { createStatFs, createStats, typeOf } = require("node/fs/stats");
const { validateInteger, validateOneOf } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */
/** @typedef {import("node/fs/plan").Style} Style */

/** @param {"stat" | "lstat"} operation */
function statPlan(operation) {
  /** @this {Style} @param {unknown} path @param {any} [options] @returns {Plan} */
  return function* (path, options) {
    const step = call(operation, [toPath(path)]);
    const mayBeMissing = options?.throwIfNoEntry === false;
    const raw = mayBeMissing ? yield* tolerate(step, "ENOENT", "ENOTDIR") : yield step;
    return raw && createStats(raw, options);
  };
}

/** @param {unknown} path @param {any} [mode] @returns {Plan} */
function* access(path, mode) {
  validateInteger((mode ??= 0), "mode", 0, 7);
  yield call("access", [toPath(path), mode]);
}

/** @param {unknown} path @param {unknown} mode @returns {Plan} */
function* chmod(path, mode) {
  yield call("chmod", [toPath(path), toMode(mode)]);
}

/** @param {"utime" | "lutime"} operation */
function timesPlan(operation) {
  /** @param {unknown} path @param {unknown} accessed @param {unknown} modified @returns {Plan} */
  return function* (path, accessed, modified) {
    yield call(operation, [toPath(path), toSeconds(accessed), toSeconds(modified)]);
  };
}

/** @param {"chown" | "lchown"} operation */
function ownerPlan(operation) {
  /** @param {unknown} path @param {unknown} uid @param {unknown} gid @returns {Plan} */
  return function* (path, uid, gid) {
    yield call(operation, [toPath(path), ...toOwner(uid, gid)]);
  };
}

/** @param {unknown} path @param {any} [options] @returns {Plan} */
function* statfs(path, options) {
  return createStatFs(yield call("statfs", [toPath(path)]), options);
}

/** @param {unknown} path @returns {Plan} */
function* unlink(path) {
  yield call("unlink", [toPath(path)]);
}

/** @param {unknown} from @param {unknown} to @returns {Plan} */
function* rename(from, to) {
  yield call("rename", [toPath(from, "oldPath"), toPath(to, "newPath")]);
}

/** @param {unknown} from @param {unknown} to @param {any} [mode] @returns {Plan} */
function* copyFile(from, to, mode) {
  validateInteger((mode ??= 0), "mode", 0, 7);
  yield call("copyfile", [toPath(from, "src"), toPath(to, "dest"), (mode & COPYFILE_EXCL) !== 0]);
}

/** @param {unknown} existing @param {unknown} path @returns {Plan} */
function* link(existing, path) {
  yield call("link", [toPath(existing, "existingPath"), toPath(path, "newPath")]);
}

/** @param {unknown} target @param {unknown} path @param {unknown} [type] Only Windows uses it. @returns {Plan} */
function* symlink(target, path, type) {
  validateOneOf(type, "type", ["dir", "file", "junction", null, undefined]);
  yield call("symlink", [toPath(target, "target"), toPath(path)]);
}

/** @param {unknown} path @param {unknown} [options] @returns {Plan} */
function* readlink(path, options) {
  const { encoding } = toOptions(options);
  return encodeName(yield call("readlink", [toPath(path)]), encoding);
}

/** @param {unknown} path @param {unknown} [options] @returns {Plan} */
function* nativeRealpath(path, options) {
  const { encoding } = toOptions(options);
  return encodeName(yield call("realpath", [toPath(path)]), encoding);
}

/**
 * Only the promise form asks the C library. The others walk the path, one trip for each part.
 * @this {Style}
 * @param {unknown} path
 * @param {unknown} [options]
 * @returns {Plan}
 */
function* realpath(path, options) {
  if (this === "promise") return yield* nativeRealpath(path, options);
  const { encoding } = toOptions(options);
  const { resolve } = require("node/path");
  const checked = new Set();
  let parts = resolve(toPath(path)).split("/");
  for (let count = 2; count <= parts.length; count++) {
    const prefix = parts.slice(0, count).join("/");
    if (prefix === "/" || checked.has(prefix)) continue;
    if (typeOf(yield call("lstat", [prefix])) !== S_IFLNK) {
      checked.add(prefix);
      continue;
    }
    // This is what fails for a dangling link, or for a loop of links.
    yield call("stat", [prefix]);
    const target = yield call("readlink", [prefix]);
    if (/^(pipe|socket):\[\d+\]$/.test(target)) break;
    parts = resolve(prefix, "..", target, ...parts.slice(count)).split("/");
    count = 1;
  }
  return encodeName(parts.join("/"), encoding);
}

const stat = statPlan("stat");
const lstat = statPlan("lstat");

module.exports = {
  access,
  chmod,
  chown: ownerPlan("chown"),
  copyFile,
  lchown: ownerPlan("lchown"),
  link,
  lstat,
  lutimes: timesPlan("lutime"),
  nativeRealpath,
  readlink,
  realpath,
  rename,
  stat,
  statfs,
  symlink,
  unlink,
  utimes: timesPlan("utime"),
};
