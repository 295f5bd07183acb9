// Code that is given as text: Node's `-e`, and a worker's `eval` option.

const { Module, requireFor } = require("node/modules/commonjs");
const { listCoreModules, loadCoreModule } = require("node/modules/core");
const { givenSources } = require("node/modules/source");
const { cwd, hasModuleSyntax } = require("node/native");
const { provideFor } = require("runtime/built-ins/install");
const { evalScript } = require("runtime/native");
const { defineLazy } = require("runtime/webidl");

/** @param {string} name A module with no file, which resolves from the working folder. */
function moduleNamed(name) {
  const filename = require("node/path").join(cwd(), name);
  return Object.assign(new Module(filename), { id: name, filename });
}

/**
 * Runs it as a script, with `require` and the core modules as globals, unless it is an ES module.
 * @param {string} name
 * @param {string} source
 * @param {string} [type]
 */
function evaluateAsMain(name, source, type) {
  const module = moduleNamed(name);
  for (const core of listCoreModules()) {
    if (/^[a-z][^:/]*$/.test(core) && core !== "module" && !Object.hasOwn(globalThis, core)) {
      defineLazy(globalThis, core, () => loadCoreModule(core));
    }
  }
  if (type ? type === "module" : hasModuleSyntax(source)) {
    const path = `${module.filename}.mjs`;
    givenSources.set(path, source);
    return void require("node/modules/esm").runMainModule(path);
  }
  const { exports } = module;
  Object.assign(globalThis, {
    module,
    exports,
    require: requireFor(module),
    __filename: name,
    __dirname: ".",
  });
  return evalScript(provideFor(source), module.filename);
}

module.exports = { evaluateAsMain, moduleNamed };
