// ES modules, named by their URLs. The engine links and evaluates them, and asks here for their text.
// A core module, a CommonJS file or a JSON file appears to it as a small module that forwards to it.
// https://nodejs.org/api/esm.html

const { loadFile } = require("node/modules/commonjs");
const { loadCoreModule } = require("node/modules/core");
const { resolveImport } = require("node/modules/esm-resolve");
const { formatOf } = require("node/modules/format");
const { importRefusals, readSource } = require("node/modules/source");
const { dirname } = require("node/path");
const { setAwaitedModule } = require("node/process/exit");
const { hrefOfPath, pathOfHref } = require("node/url/file");
const { provideFor } = require("runtime/built-ins/install");
const { evaluateModule, moduleRequests, promiseState } = require("runtime/native");

/** Before a URL: that module as `require` gives it, marked for code that was compiled to CommonJS. */
const MARKED = "required:";

/** The microtasks that Node's own loader spends around the evaluation of an `import()`. */
const HOPS_BEFORE_IMPORT = 4;
const HOPS_AFTER_IMPORT = 3;

/** For each forwarding module, what makes its exports. */
const forwarded = new Map();
/** @type {Map<string, string>} How each module was last asked for, which is how errors name it. */
const specifiers = new Map();
/** @type {string | undefined} */
let mainUrl;
let evaluationsUnderWay = 0;

/** @type {(Base: ErrorConstructor, code: string, message: string) => Error} */
const codedError = (Base, code, message) => require("node/errors").codedError(Base, code, message);

/**
 * @param {string} url
 * @param {() => unknown} load
 * @param {string[]} names
 */
function forwardingSource(url, load, names) {
  forwarded.set(url, load);
  const lines = [...new Set(names)]
    .filter((name) => name !== "default")
    .map((name) => JSON.stringify(name))
    .map((name, index) => `const _${index} = exports?.[${name}]; export { _${index} as ${name} };`);
  return ["const exports = import.meta.load(); export default exports;", ...lines].join("\n");
}

/** @param {string} url */
function coreSource(url) {
  const exports = loadCoreModule(url);
  const ofEveryFunction = ["length", "name", "prototype"];
  const names = Object.getOwnPropertyNames(exports).filter((name) => !ofEveryFunction.includes(name));
  return forwardingSource(url, () => exports, names);
}

/** @param {string} url */
function dataSource(url) {
  const [, type, base64, body] = /^data:([^;,]*)[^,]*?(;base64)?,([^]*)/.exec(url) ?? [];
  if (!/^(text|application)\/javascript$/.test(type)) {
    throw codedError(
      RangeError,
      "ERR_UNKNOWN_MODULE_FORMAT",
      `Unknown module format: ${type} for URL ${url}`,
    );
  }
  const text = decodeURIComponent(body);
  return base64 ? require("node/buffer").Buffer.from(text, "base64").toString() : text;
}

/** @type {(url: string, type: string | undefined) => string} */
function fileSource(url, type) {
  const path = pathOfHref(url);
  const source = readSource(path, url);
  const format = formatOf(path, source);
  if (format === "json" && type === undefined) {
    throw codedError(
      TypeError,
      "ERR_IMPORT_ATTRIBUTE_MISSING",
      `Module "${url}" needs an import attribute of "type: json"`,
    );
  }
  if (type !== undefined && (type !== "json" || format !== "json")) {
    throw codedError(
      TypeError,
      "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE",
      `Module "${url}" is not of type "${type}"`,
    );
  }
  if (format === "module") return source;
  const load = () => loadFile(path).exports;
  if (format === "json") return forwardingSource(url, load, []);
  const names = require("node/modules/export-names").exportNamesOf(path);
  return `${forwardingSource(url, load, names)}\nexport { exports as "module.exports" };`;
}

/** @param {string} url */
function markedSource(url) {
  const from = JSON.stringify(url);
  return `export * from ${from}; export { default } from ${from}; export const __esModule = true;`;
}

/** @type {(url: string, type: string | undefined) => { source: string }} */
function loadModule(url, type) {
  if (url.startsWith("node:")) return { source: coreSource(url) };
  if (url.startsWith("data:")) return { source: dataSource(url) };
  if (url.startsWith(MARKED)) return { source: markedSource(url.slice(MARKED.length)) };
  return { source: provideFor(fileSource(url, type)) };
}

/** @type {(meta: Record<string, unknown>, url: string) => void} */
function fillImportMeta(meta, url) {
  if (forwarded.has(url)) {
    meta.load = forwarded.get(url);
    return;
  }
  const filename = url.startsWith("file:") && pathOfHref(url);
  /** @param {unknown} specifier */
  const resolve = (specifier) => resolveImport(String(specifier), url, false);
  Object.assign(meta, filename && { dirname: dirname(filename), filename }, {
    main: url === mainUrl,
    resolve,
    url,
  });
}

/** @type {(specifier: string, referrer: string) => string} */
function resolveModule(specifier, referrer) {
  const url = resolveImport(specifier, referrer);
  specifiers.set(url, specifier);
  return url;
}

/** @param {any} error Given back as it is, unless the engine says in it that an import has no export. */
function explainMissingExport(error) {
  const [, name, start] = /^Could not find export '(.*)' in module '(.*)'$/.exec(error?.message) ?? [];
  // The engine cuts a long URL short.
  const url = specifiers.has(start)
    ? start
    : [...specifiers.keys()].findLast((each) => each.startsWith(start));
  if (!name || !url) return error;
  const module = `The requested module '${specifiers.get(url)}'`;
  if (name === "default" || !forwarded.has(url) || !url.startsWith("file:") || url.endsWith(".json"))
    return new SyntaxError(`${module} does not provide an export named '${name}'`);
  return new SyntaxError(
    `Named export '${name}' not found. ${module} is a CommonJS module, which may not support all ` +
      "module.exports as named exports.\nCommonJS modules can always be imported via the default export, " +
      `for example using:\n\nimport pkg from '${specifiers.get(url)}';\nconst { ${name} } = pkg;\n`,
  );
}

/**
 * @param {string} url
 * @param {string} [type]
 */
function evaluate(url, type) {
  evaluationsUnderWay++;
  try {
    return evaluateModule(url, type);
  } catch (error) {
    throw explainMissingExport(error);
  } finally {
    evaluationsUnderWay--;
  }
}

/** @type {(specifier: string, referrer: string, type: string | undefined) => Promise<object>} */
async function importDynamically(specifier, referrer, type) {
  const refusal = importRefusals.get(referrer);
  if (refusal) throw refusal();
  for (let hop = 0; hop < HOPS_BEFORE_IMPORT; hop++) await undefined;
  const { promise, namespace } = evaluate(resolveImport(specifier, referrer), type);
  await promise;
  for (let hop = 0; hop < HOPS_AFTER_IMPORT; hop++) await undefined;
  return namespace();
}

/**
 * The engine cannot link a module that imports one which is still running.
 * @param {string} url
 * @param {string[]} requirers The files through which `require` came to it.
 */
function refuseCycle(url, requirers) {
  const reached = new Set([url]);
  for (const each of reached) {
    if (!each.startsWith("file:")) continue;
    const path = pathOfHref(each);
    if (requirers.includes(path)) {
      const message = `Cannot require() ES Module ${pathOfHref(url)} in a cycle. (from ${requirers[0]})`;
      throw codedError(Error, "ERR_REQUIRE_CYCLE_MODULE", message);
    }
    for (const { specifier } of moduleRequests(readSource(path))) reached.add(resolveImport(specifier, each));
  }
}

/** @type {(path: string, requirers: string[]) => unknown} */
function requireModule(path, requirers) {
  const url = hrefOfPath(path);
  if (evaluationsUnderWay > 0) refuseCycle(url, requirers);
  const evaluation = evaluate(url);
  const [state, reason] = promiseState(evaluation.promise);
  if (state === "rejected") throw reason;
  if (state === "pending") {
    const message = `require() cannot be used on an ESM graph with top-level await. Use import() instead. Requiring ${path}`;
    throw codedError(Error, "ERR_REQUIRE_ASYNC_MODULE", message);
  }
  const namespace = evaluation.namespace();
  if ("module.exports" in namespace) return namespace["module.exports"];
  return "default" in namespace && !("__esModule" in namespace)
    ? evaluateModule(MARKED + url).namespace()
    : namespace;
}

/**
 * The module's body runs inside a microtask, which is why its promises come before its ticks.
 * @param {string} url
 */
async function runMainUrl(url) {
  mainUrl = url;
  setAwaitedModule(mainUrl);
  try {
    await undefined;
    const { promise } = evaluate(mainUrl);
    // A needless microtask would show in a trace as one of the script's own.
    if (promiseState(promise)[0] !== "fulfilled") await promise;
  } catch (error) {
    require("node/process/uncaught").handleUncaught(error, "unhandledRejection");
  }
  setAwaitedModule(undefined);
}

/** @param {string} path */
const runMainModule = (path) => runMainUrl(hrefOfPath(path));

module.exports = {
  fillImportMeta,
  importDynamically,
  loadModule,
  requireModule,
  resolveModule,
  runMainModule,
  runMainUrl,
};
