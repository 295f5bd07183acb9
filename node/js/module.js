// https://nodejs.org/api/module.html

const { markAbsent } = require("node/absent");
const { Module, WRAPPER_PARAMETERS, globalPaths, requireFor } = require("node/modules/commonjs");
const { isBuiltin, listCoreModules } = require("node/modules/core");

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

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
  "findPackageJSON",
  "getSourceMapsSupport",
  "register",
  "registerHooks",
  "setSourceMapsSupport",
  "syncBuiltinESMExports",
]);

module.exports = Object.assign(Module, {
  Module,
  builtinModules: listCoreModules(),
  constants: { compileCacheStatus },
  createRequire,
  // Tools ask for a compile cache as they start, and go on without one.
  enableCompileCache: () => ({ status: compileCacheStatus.FAILED, message: "tabscope has no compile cache" }),
  flushCompileCache() {},
  getCompileCacheDir: () => undefined,
  /** As in Node without `--enable-source-maps`. */
  findSourceMap: () => undefined,
  globalPaths: [...globalPaths()],
  runMain: (script = require("node/process").argv[1]) =>
    require("node/modules/entry-point").runMain(script, undefined),
  /** @param {string} source */
  wrap: (source) => `(function (${WRAPPER_PARAMETERS.join(", ")}) { ${source}\n});`,
  /** @type {(code: string, options?: object) => string} */
  stripTypeScriptTypes: (code, options) =>
    require("node/modules/typescript").stripTypeScriptTypes(code, options),
  /** @param {unknown} name */
  isBuiltin: (name) => typeof name === "string" && isBuiltin(name),
});
