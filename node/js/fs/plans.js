// The plans that `fs` and `fs/promises` offer, by the names of their functions.

const { close, fchmod, fdatasync, fstat, fsync, ftruncate, open } = require("node/fs/descriptors");
const { mkdir, mkdtemp, readdir, rm, rmdir } = require("node/fs/folders");
const paths = require("node/fs/paths");
const wholeFile = require("node/fs/whole-file");

/** @typedef {(this: import("node/fs/plan").Style, ...args: any[]) => import("node/fs/plan").Plan} Planner */

const { nativeRealpath, ...onePath } = paths;

/** @type {Record<string, Planner>} */
const onPaths = {
  ...onePath,
  ...wholeFile,
  mkdir,
  mkdtemp,
  readdir,
  rm,
  rmdir,
  cp(source, destination, options) {
    return require("node/fs/copy").cp.call(this, source, destination, options);
  },
  opendir: (path, options) => require("node/fs/dir").opendir(path, options),
};

/** @type {Record<string, Planner>} */
const onDescriptors = { close, fchmod, fdatasync, fstat, fsync, ftruncate, open };

/** What Node has in all three styles and tabscope lacks. */
const absent = ["chown", "glob", "lchmod", "lchown", "lutimes", "statfs"];

module.exports = { absent, nativeRealpath, onDescriptors, onPaths };
