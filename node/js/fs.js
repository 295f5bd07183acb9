// The core module `fs`. Start reading at fs/plan.js.

const { markAbsent } = require("node/absent");
const { absent } = require("node/fs/plans");
const { Dirent, Stats } = require("node/fs/stats");
const { defineLazy } = require("runtime/webidl");

/** @type {Record<string, any>} */
const fs = {
  ...require("node/fs/callbacks"),
  ...require("node/fs/sync"),
  constants: require("node/fs/constants"),
  Dirent,
  Stats,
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

markAbsent(
  fs,
  "fs",
  [...absent, "fchown", "futimes"].flatMap((name) => [name, `${name}Sync`]),
);
markAbsent(fs, "fs", [
  "mkdtempDisposableSync",
  "openAsBlob",
  "unwatchFile",
  "Utf8Stream",
  "watch",
  "watchFile",
]);

module.exports = fs;
