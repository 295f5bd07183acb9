// Reads the options of `vm`'s functions.

const { invalidArgType } = require("node/errors");
const validators = require("node/validators");

const { validateBoolean, validateInteger, validateObject, validateOneOf, validateString } = validators;

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

/** @type {(object: unknown, name: string) => void} Arrays will do. */
function validateContextObject(object, name) {
  if (typeof object !== "object" || object === null) throw invalidArgType(name, "Object", object);
}

/** @type {(options: any, names?: string[]) => { hasOwnMicrotasks: boolean, allowsStrings: boolean }} */
function readContextOptions(options, [name, origin, generation] = ["name", "origin", "codeGeneration"]) {
  validateObject(options, "options");
  for (const key of [name, origin])
    if (options[key] !== undefined) validateString(options[key], `options.${key}`);
  const { [generation]: allowed = {}, microtaskMode } = options;
  validateObject(allowed, `options.${generation}`);
  const { strings = true, wasm = true } = allowed;
  validateBoolean(strings, `options.${generation}.strings`);
  validateBoolean(wasm, `options.${generation}.wasm`);
  validateOneOf(microtaskMode, "options.microtaskMode", ["afterEvaluate", undefined]);
  return { hasOwnMicrotasks: microtaskMode === "afterEvaluate", allowsStrings: strings };
}

/** @type {(options: any, defaultName: string) => import("node/vm/source").SourceOptions} */
function readSourceOptions(options, defaultName) {
  validateObject(options, "options");
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, produceCachedData = false } = options;
  const { cachedData, importModuleDynamically: importer } = options;
  validateString(filename, "options.filename");
  validateInteger(lineOffset, "options.lineOffset", -(2 ** 31), 2 ** 31 - 1);
  validateInteger(columnOffset, "options.columnOffset", -(2 ** 31), 2 ** 31 - 1);
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData))
    throw invalidArgType("options.cachedData", ["Buffer", "TypedArray", "DataView"], cachedData);
  validateBoolean(produceCachedData, "options.produceCachedData");
  if (importer !== undefined && importer !== constants.USE_MAIN_CONTEXT_DEFAULT_LOADER)
    validators.validateFunction(importer, "options.importModuleDynamically");
  return { filename, lineOffset, columnOffset, cachedData, produceCachedData, importer };
}

/** @type {(options?: any) => { timeout: number | undefined, displayErrors: boolean, breakOnSigint: boolean }} */
function readRunOptions(options = {}) {
  validateObject(options, "options");
  const { timeout, displayErrors = true, breakOnSigint = false } = options;
  if (timeout !== undefined) validateInteger(timeout, "options.timeout", 1, 2 ** 32 - 1);
  validateBoolean(displayErrors, "options.displayErrors");
  validateBoolean(breakOnSigint, "options.breakOnSigint");
  return { timeout, displayErrors, breakOnSigint };
}

module.exports = { constants, readContextOptions, readRunOptions, readSourceOptions, validateContextObject };
