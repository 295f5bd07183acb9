// https://nodejs.org/api/vm.html

const { markAbsent } = require("node/absent");
const { validateArray, validateObject, validateString } = require("node/validators");
const { contextOf, isContext, mainContext } = require("node/vm/context");
const { constants, readSourceOptions } = require("node/vm/options");
const { Script, createContext } = require("node/vm/script");
const { Source } = require("node/vm/source");

/** @param {any} options A string is a file's name. */
const asObject = (options) => (typeof options === "string" ? { filename: options } : options);

/** @type {(code: string, params?: string[], options?: any) => Function} */
function compileFunction(code, params = [], options = {}) {
  validateString(code, "code");
  validateArray(params, "params");
  params.forEach((name, index) => validateString(name, `params[${index}]`));
  const source = new Source(code, readSourceOptions(options, "<anonymous>"));
  const { parsingContext, contextExtensions = [] } = options;
  const context =
    parsingContext === undefined ? mainContext : contextOf(parsingContext, "options.parsingContext");
  validateArray(contextExtensions, "options.contextExtensions");
  /** @type {object[]} */
  const extensions = contextExtensions;
  extensions.forEach((each, index) => validateObject(each, `options.contextExtensions[${index}]`));

  const head = `(function (${params.join(", ")}) {`;
  if (extensions.length === 0)
    return Object.assign(source.evaluateIn(context, { head }), source.cacheReport());
  // `this` is the one name that no extension can hide.
  const scopes = extensions.map((_, index) => `with (this[${index}]) `).join("");
  const make = source.evaluateIn(context, { head: `(function () { ${scopes}return ${head}`, tail: "\n})" });
  return Object.assign(make.call(extensions), source.cacheReport());
}

module.exports = {
  Script,
  /** @type {(contextObject?: object, options?: object) => object} */
  createContext: function (contextObject = {}, options = {}) {
    return createContext(contextObject, options);
  },
  /** @type {(code: string, options?: object) => Script} */
  createScript: (code, options) => new Script(code, options),
  /** @type {(code: string, contextifiedObject: object, options?: unknown) => any} */
  runInContext(code, contextifiedObject, options) {
    contextOf(contextifiedObject);
    return new Script(code, asObject(options)).runInContext(contextifiedObject, asObject(options));
  },
  /** @type {(code: string, contextObject?: object, options?: unknown) => any} */
  runInNewContext: (code, contextObject, options) =>
    new Script(code, asObject(options)).runInNewContext(contextObject, asObject(options)),
  /** @type {(code: string, options?: unknown) => any} */
  runInThisContext: (code, options) =>
    new Script(code, asObject(options)).runInThisContext(asObject(options)),
  isContext,
  compileFunction,
  constants,
};

markAbsent(module.exports, "vm", ["measureMemory"]);
