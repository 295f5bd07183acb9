// `fs.cp`: copies a file, a link or a tree.

const { codedError } = require("node/errors");
const { toPath } = require("node/fs/arguments");
const { COPYFILE_EXCL, S_IFDIR, S_IFIFO, S_IFLNK, S_IFSOCK } = require("node/fs/constants");
const { mkdir, refusal } = require("node/fs/folders");
const { call, emptyTrip, tolerate } = require("node/fs/plan");
const { typeOf } = require("node/fs/stats");
const { dirname, join, resolve } = require("node/path");
const { validateBoolean, validateFunction, validateInteger, validateObject } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */
/** @typedef {import("node/fs/plan").Style} Style */

/** @type {Record<string, [summary: string, code: string, errno: number]>} */
const REFUSALS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ["Cannot overwrite non-directory with directory", "EISDIR", 21],
  ERR_FS_CP_EEXIST: ["Target already exists", "EEXIST", 17],
  ERR_FS_CP_EINVAL: ["Invalid src or dest", "EINVAL", 22],
  ERR_FS_CP_NON_DIR_TO_DIR: ["Cannot overwrite directory with non-directory", "ENOTDIR", 20],
  ERR_FS_CP_FIFO_PIPE: ["Cannot copy a FIFO pipe", "EINVAL", 22],
  ERR_FS_CP_SOCKET: ["Cannot copy a socket file", "EINVAL", 22],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ["Cannot overwrite symlink in subdirectory of self", "EINVAL", 22],
  ERR_FS_EISDIR: ["Path is a directory", "EISDIR", 21],
};

const SWITCHES = [
  "dereference",
  "errorOnExist",
  "force",
  "preserveTimestamps",
  "recursive",
  "verbatimSymlinks",
];

/** @param {string} path @param {string} folder */
const isWithin = (path, folder) => join(resolve(path), "/").startsWith(join(resolve(folder), "/"));

/** @param {string} name @param {string} message @param {string} path */
function refuse(name, message, path) {
  const [summary, code, errno] = REFUSALS[name];
  return refusal(name, summary, { message, path, syscall: "cp", errno, code });
}

/** @this {Style} @param {unknown} source @param {unknown} destination @param {any} options @returns {Plan} */
function* cp(source, destination, options = {}) {
  validateObject(options, "options");
  if (options.filter !== undefined) validateFunction(options.filter, "options.filter");
  for (const name of SWITCHES) if (name in options) validateBoolean(options[name], `options.${name}`);
  validateInteger(options.mode ?? 0, "mode", 0, 7);
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  const settings = { force: true, ...options, style: this, look: options.dereference ? "stat" : "lstat" };
  yield* copy(toPath(source, "src"), toPath(destination, "dest"), settings, true);
}

/** @param {string} from @param {string} to @param {any} settings @param {boolean} isRoot @returns {Plan} */
function* copy(from, to, settings, isRoot) {
  if (settings.filter) {
    const verdict = settings.filter(from, to);
    if (settings.style === "sync" && verdict instanceof Promise) {
      throw require("node/stream/errors").invalidReturnValue("boolean", "filter", verdict);
    }
    if (!(settings.style === "sync" ? verdict : yield { promise: Promise.resolve(verdict) })) return;
  }
  const [stat, existing] = yield [
    tolerate(call(settings.look, [from])),
    tolerate(call(settings.look, [to]), "ENOENT"),
  ];
  checkPair(from, stat, to, existing);
  if (isRoot) yield* checkParents(from, stat, to);
  if (isRoot && !(yield* tolerate(call("stat", [dirname(to)]), "ENOENT"))) {
    yield* mkdir(dirname(to), { recursive: true });
  }

  const type = typeOf(yield call(settings.look, [from]));
  if (type === S_IFDIR) {
    if (!settings.recursive) throw refuse("ERR_FS_EISDIR", `${from} is a directory (not copied)`, from);
    if (existing && settings.errorOnExist && !settings.force && settings.style !== "sync") {
      throw refuse("ERR_FS_CP_EEXIST", `${to} already exists`, to);
    }
    if (!existing) yield call("mkdir", [to, 0o777]);
    const entries = yield call("scandir", [from]);
    // Node opens the folder, reads its entries, reads again to find their end, and closes it.
    if (entries.length > 0) yield emptyTrip;
    for (const [name] of entries) yield* copy(join(from, name), join(to, name), settings, false);
    yield emptyTrip;
    yield emptyTrip;
    if (!existing) yield call("chmod", [to, stat.mode]);
  } else if (type === S_IFLNK) {
    yield* copyLink(from, to, existing, settings.verbatimSymlinks);
  } else if (type === S_IFSOCK) {
    throw refuse("ERR_FS_CP_SOCKET", `cannot copy a socket file: ${to}`, to);
  } else if (type === S_IFIFO) {
    throw refuse("ERR_FS_CP_FIFO_PIPE", `cannot copy a FIFO pipe: ${to}`, to);
  } else if (!existing || settings.force) {
    if (existing) yield call("unlink", [to]);
    yield call("copyfile", [from, to, (settings.mode & COPYFILE_EXCL) !== 0]);
    if (settings.preserveTimestamps) yield call("utime", [to, stat.atimeMs / 1000, stat.mtimeMs / 1000]);
    yield call("chmod", [to, stat.mode]);
  } else if (settings.errorOnExist) throw refuse("ERR_FS_CP_EEXIST", `${to} already exists`, to);
}

/** @param {string} from @param {string} to @param {any} existing @param {boolean} isVerbatim @returns {Plan} */
function* copyLink(from, to, existing, isVerbatim) {
  const written = yield call("readlink", [from]);
  const target = isVerbatim ? written : resolve(dirname(from), written);
  if (existing && typeOf(existing) === S_IFLNK) {
    const old = resolve(dirname(to), yield call("readlink", [to]));
    const stat = yield* tolerate(call("stat", [from]), "ENOENT");
    if (stat && typeOf(stat) === S_IFDIR) {
      if (isWithin(old, target)) {
        throw refuse("ERR_FS_CP_EINVAL", `cannot copy ${target} to a subdirectory of self ${old}`, to);
      }
      // Removing the old link would break the new one.
      if (isWithin(target, old)) {
        throw refuse("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", `cannot overwrite ${old} with ${target}`, to);
      }
    }
    yield call("unlink", [to]);
  }
  yield call("symlink", [target, to]);
}

/** A link can put the destination inside the source. @param {string} from @param {any} stat @param {string} to @returns {Plan} */
function* checkParents(from, stat, to) {
  const common = resolve(dirname(from));
  for (let folder = resolve(dirname(to)); folder !== common && folder !== "/"; folder = dirname(folder)) {
    const parent = yield* tolerate(call("stat", [folder]), "ENOENT");
    if (!parent) return;
    if (parent.ino === stat.ino && parent.dev === stat.dev) {
      throw refuse("ERR_FS_CP_EINVAL", `cannot copy ${from} to a subdirectory of self ${to}`, to);
    }
  }
}

/** @param {string} from @param {any} stat @param {string} to @param {any} existing */
function checkPair(from, stat, to, existing) {
  const isFolder = typeOf(stat) === S_IFDIR;
  if (existing?.ino === stat.ino && existing.dev === stat.dev) {
    throw refuse("ERR_FS_CP_EINVAL", "src and dest cannot be the same", to);
  }
  if (existing && isFolder !== (typeOf(existing) === S_IFDIR)) {
    if (isFolder)
      throw refuse(
        "ERR_FS_CP_DIR_TO_NON_DIR",
        `cannot overwrite non-directory ${to} with directory ${from}`,
        to,
      );
    throw refuse(
      "ERR_FS_CP_NON_DIR_TO_DIR",
      `cannot overwrite directory ${to} with non-directory ${from}`,
      to,
    );
  }
  if (isFolder && isWithin(to, from)) {
    throw refuse("ERR_FS_CP_EINVAL", `cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
}

module.exports = { cp };
