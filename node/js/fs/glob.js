// `fs.glob`: the paths that match a pattern.

const { invalidArgType } = require("node/errors");
const { toPath } = require("node/fs/arguments");
const { S_IFDIR } = require("node/fs/constants");
const { call, tolerate } = require("node/fs/plan");
const { Dirent, typeOf } = require("node/fs/stats");
const { basename, dirname, join, resolve } = require("node/path");
const { isLiteral, matchesGlob, matchesName, toAlternatives } = require("node/path/glob");
const { validateObject, validateString } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */

const UNREACHABLE = ["ENOENT", "ENOTDIR", "EACCES", "ELOOP"];

/** @param {any} patterns @param {any} options @returns {Plan} */
function* glob(patterns, options = {}) {
  validateObject(options, "options");
  const { exclude = [], withFileTypes } = options;
  if (typeof exclude !== "function" && !Array.isArray(exclude)) {
    throw invalidArgType("options.exclude", ["string[]", "function"], exclude);
  }
  const root = toPath(options.cwd ?? ".", "options.cwd");
  /** @type {Map<string, unknown>} */
  const found = new Map();

  /** @param {string} path @param {number} type */
  const describe = (path, type) =>
    withFileTypes ? new Dirent(basename(path), type, dirname(resolve(root, path))) : path;
  /** @param {string} path @param {number} type */
  const isExcluded = (path, type) =>
    typeof exclude === "function"
      ? exclude(describe(path, type))
      : exclude.some((/** @type {string} */ pattern) =>
          matchesGlob(resolve(root, path), resolve(root, pattern)),
        );

  /** @param {string} path @param {number} type @param {string[]} parts What is left of the pattern. @returns {Plan} */
  function* visit(path, type, [part, ...rest]) {
    if (path !== "." && isExcluded(path, type)) return;
    if (part === undefined) return void found.set(path, describe(path, type));
    if (isLiteral(part)) {
      const stat = yield* tolerate(call("lstat", [`${resolve(root, path)}/${part}`]), ...UNREACHABLE);
      return stat && (yield* visit(join(path, part), typeOf(stat), rest));
    }
    const entries = yield* tolerate(call("scandir", [resolve(root, path)]), ...UNREACHABLE);
    if (entries && part === "**") yield* visit(path, type, rest);
    for (const [name, innerType] of entries ?? []) {
      // `**` does not follow links, which could lead in a circle.
      const goesDeeper = part === "**" && innerType === S_IFDIR;
      if (!matchesName(name, part) || (part === "**" && !goesDeeper && rest.length > 0)) continue;
      yield* visit(join(path, name), innerType, goesDeeper ? [part, ...rest] : rest);
    }
  }

  for (const pattern of [patterns].flat()) {
    validateString(pattern, "patterns");
    for (const parts of toAlternatives(pattern))
      yield* visit(pattern.startsWith("/") ? "/" : ".", S_IFDIR, parts);
  }
  return [...found.values()];
}

module.exports = { glob };
