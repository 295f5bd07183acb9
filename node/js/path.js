// POSIX paths. https://nodejs.org/api/path.html

const { markAbsent } = require("node/absent");
const { process } = require("node/process/object");
const { validateObject, validateString } = require("node/validators");

/**
 * A path's segments with "." and ".." worked out. Only a relative one can start with "..".
 * @param {string} path
 */
function segmentsOf(path) {
  /** @type {string[]} */
  const segments = [];
  for (const segment of path.split("/")) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (!path.startsWith("/")) segments.push(segment);
  }
  return segments;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, "path");
  return path.startsWith("/");
}

/** @param {string} path */
function normalize(path) {
  const root = isAbsolute(path) ? "/" : "";
  const normal = root + segmentsOf(path).join("/") || ".";
  return path.endsWith("/") && normal !== "/" ? `${normal}/` : normal;
}

/** @param {...string} paths */
function join(...paths) {
  for (const path of paths) validateString(path, "path");
  return normalize(paths.filter(Boolean).join("/"));
}

/** @param {...string} paths */
function resolve(...paths) {
  paths.forEach((path, index) => validateString(path, `paths[${index}]`));
  const start = paths.findLastIndex(isAbsolute);
  return `/${segmentsOf((start < 0 ? [process.cwd(), ...paths] : paths.slice(start)).join("/")).join("/")}`;
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  validateString(from, "from");
  validateString(to, "to");
  const [left, right] = [from, to].map((path) => segmentsOf(resolve(path)));
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return [...left.slice(shared).fill(".."), ...right.slice(shared)].join("/");
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? "/" : "";
  let end = path.length;
  while (path[end - 1] === "/") end--;
  const slash = path.slice(0, end).lastIndexOf("/");
  const base = path.slice(slash + 1, end);
  const dot = base.lastIndexOf(".");
  const ext = dot > 0 && base !== ".." ? base.slice(dot) : "";
  return {
    root,
    dir: slash > 0 ? path.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/** @param {{ root?: string, dir?: string, base?: string, ext?: string, name?: string }} parts */
function format(parts) {
  validateObject(parts, "pathObject");
  const { root, ext, name } = parts;
  const dir = parts.dir || root;
  const base = parts.base || (name ?? "") + (ext ? ext.replace(/^\.?/, ".") : "");
  if (!dir) return base;
  return dir === root ? dir + base : `${dir}/${base}`;
}

/** @param {string} path */
const dirname = (path) => parse(path).dir || ".";

/** @param {string} path */
const extname = (path) => parse(path).ext;

/** @param {string} path */
function basename(path, suffix = "") {
  validateString(suffix, "suffix");
  const { base } = parse(path);
  const hasSuffix = base.endsWith(suffix) && (base !== suffix || path === suffix);
  return hasSuffix ? base.slice(0, base.length - suffix.length) : base;
}

/** @param {string} path */
const toNamespacedPath = (path) => path;

const operations = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
};
const win32 = { sep: "\\", delimiter: ";" };
markAbsent(win32, "path.win32", Object.keys(operations));

module.exports = { ...operations, sep: "/", delimiter: ":", win32 };
Object.assign(module.exports, { posix: module.exports });
require("runtime/webidl").defineLazy(
  module.exports,
  "matchesGlob",
  () => require("node/path/glob").matchesGlob,
  true,
);
