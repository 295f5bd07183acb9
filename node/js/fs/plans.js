// The plans that `fs` and `fs/promises` offer, by the names of their functions.

const {
  close,
  fchmod,
  fchown,
  fdatasync,
  fstat,
  fsync,
  ftruncate,
  futimes,
  open,
} = require("node/fs/descriptors");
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
  glob: (patterns, options) => require("node/fs/glob").glob(patterns, options),
  opendir: (path, options) => require("node/fs/dir").opendir(path, options),
};

/** @type {Record<string, Planner>} */
const onDescriptors = { close, fchmod, fchown, fdatasync, fstat, fsync, ftruncate, futimes, open };

module.exports = { nativeRealpath, onDescriptors, onPaths };
