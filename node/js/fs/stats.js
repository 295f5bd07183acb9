// What `stat` and `readdir` tell about a file.

const {
  S_IFBLK,
  S_IFCHR,
  S_IFDIR,
  S_IFIFO,
  S_IFLNK,
  S_IFMT,
  S_IFREG,
  S_IFSOCK,
} = require("node/fs/constants");

const fileType = Symbol("type");
/** By libuv's numbers for them, which show when an entry is printed. */
const ENTRY_TYPES = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];

class Typed {
  /** @this {any} @param {number} type */
  _hasType(type) {
    return (fileType in this ? ENTRY_TYPES[this[fileType]] : Number(this.mode) & S_IFMT) === type;
  }
  isFile() {
    return this._hasType(S_IFREG);
  }
  isDirectory() {
    return this._hasType(S_IFDIR);
  }
  isSymbolicLink() {
    return this._hasType(S_IFLNK);
  }
  isBlockDevice() {
    return this._hasType(S_IFBLK);
  }
  isCharacterDevice() {
    return this._hasType(S_IFCHR);
  }
  isFIFO() {
    return this._hasType(S_IFIFO);
  }
  isSocket() {
    return this._hasType(S_IFSOCK);
  }
}

class Dirent extends Typed {
  /** @param {any} name @param {number} type @param {string} parentPath */
  constructor(name, type, parentPath) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    Reflect.set(this, fileType, ENTRY_TYPES.indexOf(type));
  }
}

class Stats extends Typed {}
class BigIntStats extends Typed {}

const COUNTS = ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const TIMES = ["atime", "mtime", "ctime", "birthtime"];
const FIELDS = [...COUNTS, ...TIMES.map((name) => `${name}Ms`)];

// The Date objects are made on first use, and only then become the object's own.
for (const { prototype } of [Stats, BigIntStats]) {
  for (const name of TIMES) {
    Object.defineProperty(prototype, name, {
      enumerable: true,
      configurable: true,
      get() {
        return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
      },
      set(value) {
        Object.defineProperty(this, name, { value, enumerable: true, configurable: true, writable: true });
      },
    });
  }
}

/** What `raw` lacks is 0. @param {any} raw @param {{bigint?: boolean}} [options] @returns {any} */
function createStats(raw, options) {
  const isBig = Boolean(options?.bigint);
  const stats = /** @type {any} */ (isBig ? new BigIntStats() : new Stats());
  const convert = isBig ? (/** @type {number} */ value) => BigInt(Math.floor(value)) : Number;
  for (const name of FIELDS) stats[name] = convert(raw[name] ?? 0);
  if (!isBig) return stats;
  // A double holds today's time to about a microsecond, so the last three digits are zeros.
  for (const name of TIMES) stats[`${name}Ns`] = BigInt(Math.floor((raw[`${name}Ms`] ?? 0) * 1000)) * 1000n;
  return stats;
}

let hasWarned = false;

/** `fs.Stats`, which takes the fields in their order, with or without `new`. @this {any} @param {number[]} values */
function PublicStats(...values) {
  if (!hasWarned) {
    require("node/process/warnings").emitWarning(
      "fs.Stats constructor is deprecated.",
      "DeprecationWarning",
      "DEP0180",
    );
  }
  hasWarned = true;
  const stats = this instanceof Stats ? this : new Stats();
  return Object.assign(stats, Object.fromEntries(FIELDS.map((name, index) => [name, values[index]])));
}
PublicStats.prototype = Stats.prototype;
Object.defineProperty(PublicStats, "name", { value: "Stats" });

class StatFs {
  /** @param {(number | bigint)[]} values */
  constructor([type, bsize, blocks, bfree, bavail, files, ffree]) {
    Object.assign(this, { type, bsize, frsize: bsize, blocks, bfree, bavail, files, ffree });
  }
}

/** @param {number[]} raw @param {{bigint?: boolean}} [options] */
const createStatFs = (raw, options) => new StatFs(options?.bigint ? raw.map(BigInt) : raw);

/** @param {import("node/native").Stat} raw */
const typeOf = (raw) => raw.mode & S_IFMT;

module.exports = { Dirent, PublicStats, createStatFs, createStats, typeOf };
