// The core module `fs`. Start reading at fs/plan.js.

const { markAbsent } = require("node/absent");
const { toSeconds } = require("node/fs/arguments");
const { Dirent, PublicStats } = require("node/fs/stats");
const { defineLazy } = require("runtime/webidl");

/** @type {Record<string, any>} */
const fs = {
  ...require("node/fs/callbacks"),
  ...require("node/fs/sync"),
  constants: require("node/fs/constants"),
  Dirent,
  Stats: PublicStats,
  _toUnixTimestamp: toSeconds,
  // Only macOS has these.
  lchmod: undefined,
  lchmodSync: undefined,
  /** @param {unknown} path @param {{type?: string}} [options] */
  async openAsBlob(path, options) {
    const { Blob } = /** @type {any} */ (globalThis);
    return new Blob([fs.readFileSync(path)], { type: options?.type ?? "" });
  },
  /** @param {unknown} path @param {unknown} [options] */
  createReadStream: (path, options) => new fs.ReadStream(path, options),
  /** @param {unknown} path @param {unknown} [options] */
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
};

for (const name of ["F_OK", "R_OK", "W_OK", "X_OK"])
  Object.defineProperty(fs, name, { value: fs.constants[name] });
defineLazy(fs, "promises", () => require("node/fs/promises"), true);
defineLazy(fs, "Dir", () => require("node/fs/dir").Dir, true);
for (const name of /** @type {const} */ (["ReadStream", "WriteStream"])) {
  defineLazy(
    fs,
    name,
    () => require("node/stream/callable").callable(require("node/fs/streams")[name]),
    true,
  );
}

defineLazy(fs, "FileReadStream", () => fs.ReadStream, true);
defineLazy(fs, "FileWriteStream", () => fs.WriteStream, true);
defineLazy(fs, "watch", () => require("node/fs/watch").watch, true);
defineLazy(fs, "watchFile", () => require("node/fs/watch-file").watchFile, true);
defineLazy(fs, "unwatchFile", () => require("node/fs/watch-file").unwatchFile, true);
markAbsent(fs, "fs", ["Utf8Stream"]);

module.exports = fs;
