// https://nodejs.org/api/module.html

const { markAbsent } = require("node/absent");
const { Module, requireFor } = require("node/modules/commonjs");
const { isBuiltin, listCoreModules } = require("node/modules/core");

/** @param {unknown} filename */
function createRequire(filename) {
  const text = String(filename);
  const path = text.startsWith("file:") ? require("node/url/file").pathOfHref(text) : text;
  if (!path.startsWith("/")) {
    const reason = "must be a file URL object, file URL string, or absolute path string";
    throw require("node/errors").invalidArgValue("filename", filename, reason);
  }
  return requireFor(new Module(path));
}

markAbsent(Module, "module", [
  "SourceMap",
  "enableCompileCache",
  "findPackageJSON",
  "findSourceMap",
  "flushCompileCache",
  "getCompileCacheDir",
  "getSourceMapsSupport",
  "register",
  "registerHooks",
  "runMain",
  "setSourceMapsSupport",
  "syncBuiltinESMExports",
  "wrap",
]);

module.exports = Object.assign(Module, {
  Module,
  builtinModules: listCoreModules(),
  createRequire,
  /** @type {(code: string, options?: object) => string} */
  stripTypeScriptTypes: (code, options) =>
    require("node/modules/typescript").stripTypeScriptTypes(code, options),
  /** @param {unknown} name */
  isBuiltin: (name) => typeof name === "string" && isBuiltin(name),
});
