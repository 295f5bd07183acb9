// Whether a file is CommonJS, an ES module or JSON.
// https://nodejs.org/api/packages.html#determining-module-system

const { readSource } = require("node/modules/source");
const { hasModuleSyntax, resolve } = require("node/native");
const { compileFunction } = require("runtime/native");

/** @typedef {"commonjs" | "module" | "json"} Format */

const MODULE_DECLARATION = /^(?:import|export)(?:\s+\w|\s*[{*"'])/m;

/**
 * @param {string} path
 * @param {string} [source]
 * @returns {Format}
 */
function formatOf(path, source) {
  if (/\.m[jt]s$/.test(path)) return "module";
  if (/\.c[jt]s$/.test(path)) return "commonjs";
  if (path.endsWith(".json")) return "json";
  if (path.endsWith(".node")) throw require("node/absent").notImplemented(`Loading a native addon (${path})`);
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
