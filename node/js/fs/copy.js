// `fs.cp`: copies a file, a link or a tree.

const { toPath } = require("node/fs/arguments");
const { S_IFDIR, S_IFLNK, S_IFREG } = require("node/fs/constants");
const { mkdir, refusal } = require("node/fs/folders");
const { call, emptyTrip, tolerate } = require("node/fs/plan");
const { typeOf } = require("node/fs/stats");
const { dirname, join, resolve } = require("node/path");
const { validateFunction, validateObject } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */
/** @typedef {import("node/fs/plan").Style} Style */

/** @type {Record<string, [summary: string, code: string, errno: number]>} */
const REFUSALS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ["Cannot overwrite non-directory with directory", "EISDIR", 21],
  ERR_FS_CP_EEXIST: ["Target already exists", "EEXIST", 17],
  ERR_FS_CP_EINVAL: ["Invalid src or dest", "EINVAL", 22],
  ERR_FS_CP_NON_DIR_TO_DIR: ["Cannot overwrite directory with non-directory", "ENOTDIR", 20],
  ERR_FS_CP_UNKNOWN: ["Cannot copy an unknown file type", "EINVAL", 22],
  ERR_FS_EISDIR: ["Path is a directory", "EISDIR", 21],
};

/** @param {string} name @param {string} message @param {string} path */
function refuse(name, message, path) {
  const [summary, code, errno] = REFUSALS[name];
  return refusal(name, summary, { message, path, syscall: "cp", errno, code });
}

/** @this {Style} @param {unknown} source @param {unknown} destination @param {any} options @returns {Plan} */
function* cp(source, destination, options = {}) {
  validateObject(options, "options");
  if (options.filter !== undefined) validateFunction(options.filter, "options.filter");
  const settings = { force: true, ...options, style: this, look: options.dereference ? "stat" : "lstat" };
  yield* copy(toPath(source, "src"), toPath(destination, "dest"), settings, true);
}

/** @param {string} from @param {string} to @param {any} settings @param {boolean} isRoot @returns {Plan} */
function* copy(from, to, settings, isRoot) {
  if (settings.filter) {
    const verdict = settings.filter(from, to);
    if (!(settings.style === "sync" ? verdict : yield { promise: Promise.resolve(verdict) })) return;
  }
  const [stat, existing] = yield [
    tolerate(call(settings.look, [from])),
    tolerate(call(settings.look, [to]), "ENOENT"),
  ];
  checkPair(from, stat, to, existing);
  if (isRoot && !(yield* tolerate(call("stat", [dirname(to)]), "ENOENT"))) {
    yield* mkdir(dirname(to), { recursive: true });
  }

  const type = typeOf(yield call(settings.look, [from]));
  if (type === S_IFDIR) {
    if (!settings.recursive) throw refuse("ERR_FS_EISDIR", `${from} is a directory (not copied)`, from);
    if (!existing) yield call("mkdir", [to, 0o777]);
    const entries = yield call("scandir", [from]);
    // Node opens the folder, reads its entries, reads again to find their end, and closes it.
    if (entries.length > 0) yield emptyTrip;
    for (const [name] of entries) yield* copy(join(from, name), join(to, name), settings, false);
    yield emptyTrip;
    yield emptyTrip;
    if (!existing) yield call("chmod", [to, stat.mode]);
  } else if (type === S_IFLNK) {
    const target = yield call("readlink", [from]);
    if (existing && typeOf(existing) === S_IFLNK) yield call("unlink", [to]);
    yield call("symlink", [settings.verbatimSymlinks ? target : resolve(dirname(from), target), to]);
  } else if (type !== S_IFREG) {
    throw refuse("ERR_FS_CP_UNKNOWN", `cannot copy an unknown file type: ${to}`, to);
  } else if (!existing || settings.force) {
    if (existing) yield call("unlink", [to]);
    yield call("copyfile", [from, to, false]);
    if (settings.preserveTimestamps) yield call("utime", [to, stat.atimeMs / 1000, stat.mtimeMs / 1000]);
    yield call("chmod", [to, stat.mode]);
  } else if (settings.errorOnExist) throw refuse("ERR_FS_CP_EEXIST", `${to} already exists`, to);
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
  if (isFolder && resolve(to).startsWith(join(resolve(from), "/"))) {
    throw refuse("ERR_FS_CP_EINVAL", `cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
}

module.exports = { cp };
