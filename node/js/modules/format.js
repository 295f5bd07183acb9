// Whether a file is CommonJS, an ES module or JSON.
// https://nodejs.org/api/packages.html#determining-module-system

const { readSource } = require("node/modules/source");
const { hasModuleSyntax, resolve } = require("node/native");
const { compileFunction } = require("runtime/native");

/** @typedef {"commonjs" | "module" | "json"} Format */

const MODULE_DECLARATION = /^(?:import|export)(?:\s+\w|\s*[{*"'])/m;

/** @type {[suffix: RegExp, what: string][]} */
const NOT_RUNNABLE = [
  [/\.[cm]?ts$/, "Running TypeScript"],
  [/\.node$/, "Loading a native addon"],
];

/**
 * @param {string} path
 * @param {string} [source]
 * @returns {Format}
 */
function formatOf(path, source) {
  if (path.endsWith(".mjs")) return "module";
  if (path.endsWith(".cjs")) return "commonjs";
  if (path.endsWith(".json")) return "json";
  for (const [suffix, what] of NOT_RUNNABLE) {
    if (suffix.test(path)) throw require("node/absent").notImplemented(`${what} (${path})`);
  }
  const found = resolve(path, "/", "require");
  if (found.error === undefined && found.packageType) return found.packageType;
  return looksLikeModule(source ?? readSource(path), path) ? "module" : "commonjs";
}

/** @type {(source: string, path: string) => boolean} */
function looksLikeModule(source, path) {
  if (!/\b(?:import|export|await)\b/.test(source)) return false;
  if (hasModuleSyntax(source)) return true;
  if (!MODULE_DECLARATION.test(source)) return false;
  // If it parses as neither, the fault that matters is the one that it has as a module.
  try {
    compileFunction(source, [], path);
    return false;
  } catch {
    return true;
  }
}

/** @type {(source: string, path: string) => unknown} */
function parseJsonModule(source, path) {
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${path}: ${/** @type {Error} */ (error).message}`);
  }
}

module.exports = { formatOf, parseJsonModule };
