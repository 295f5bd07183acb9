// Module scripts of pages and workers. The engine links a graph synchronously, so all of it is
// fetched first. https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts

const native = require("runtime/native");
const { Promise, TypeError, create, exec, isArray, parseJson, push, then } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { resolveSpecifier } = require("runtime/modules/import-map");
const { faultOfScript } = require("runtime/modules/script-response");
const { provideFor, withoutTypes } = require("runtime/built-ins/install");

/** @import { Failure, Hooks, RequestInit, WholeResponse } from "runtime/native" */

/**
 * @typedef {object} ModuleScript
 * @property {string} name
 * @property {"javascript" | "json"} type
 * @property {string} baseUrl After redirects.
 * @property {string} source
 * @property {number} [line] Where an inline module starts in its document.
 * @property {ReturnType<typeof native.moduleRequests>} requests
 *
 * @typedef {{ credentials?: RequestInit["credentials"] }} FetchOptions
 * @typedef {(script: ModuleScript | null) => void} OnScript
 */

/**
 * The module map, by type and URL: a script, null if its fetch failed, or those who wait for it.
 * @type {Record<string, ModuleScript | null | OnScript[]>}
 */
const moduleMap = create(null);

/** @type {Record<string, ModuleScript | undefined>} */
const scriptsByName = create(null);

let inlineCount = 0;

/** @type {(error: unknown) => void} */
const report = (error) => require("runtime/errors/report").reportException(error);
const { urlForDisplay } = require("runtime/url/for-display");
const { print } = require("runtime/console/browser-messages");

/** @type {(name: string, type: ModuleScript["type"], source: string, baseUrl: string, line?: number) => ModuleScript} */
function createScript(name, type, text, baseUrl, line) {
  const { source } = withoutTypes(text, name);
  const requests = type === "json" ? [] : native.moduleRequests(source);
  return (scriptsByName[name] = { name, type, baseUrl, source, line, requests });
}

/** @type {(attribute: string | undefined) => ModuleScript["type"]} */
function moduleTypeOf(attribute) {
  if (attribute === undefined) return "javascript";
  if (attribute === "json") return "json";
  throw new TypeError(`"${attribute}" is not a valid module type.`);
}

/** @type {(url: string, type: ModuleScript["type"], response: WholeResponse | Failure) => ModuleScript | null} */
function addToModuleMap(url, type, response) {
  const fault = faultOfScript(response, type);
  if (fault !== undefined) print("error", `Failed to load the module ${urlForDisplay(url)}: ${fault}`);
  let script = null;
  if (fault === undefined && response.error === undefined) {
    const source = native.decode(response.bytes);
    // A response's URL has no fragment, but a module's own does.
    script = createScript(url, type, source, response.redirected ? response.url : url);
  }
  return (moduleMap[`${type} ${url}`] = script);
}

/** @type {(url: string, type: ModuleScript["type"], options: FetchOptions, done: OnScript) => void} */
function fetchSingleModule(url, type, { credentials }, done) {
  const entry = moduleMap[`${type} ${url}`];
  if (isArray(entry)) return void push(entry, done);
  if (entry !== undefined) return done(entry);

  const waiting = (moduleMap[`${type} ${url}`] = [done]);
  const destination = type === "json" ? "json-module" : "module";
  native.load({ url, mode: "cors", credentials, destination }, (response) => {
    const script = addToModuleMap(url, type, response);
    for (const onScript of waiting) onScript(script);
  });
}

/**
 * Fetches all that `root` imports, directly or not, in parallel.
 * @type {(root: ModuleScript | null, options: FetchOptions, done: (name: string | null) => void) => void}
 */
function fetchDescendants(root, options, done) {
  if (root === null) return done(null);
  const visited = create(null);
  let pending = 1;
  let failed = false;

  /** @type {OnScript} */
  const visit = (script) => {
    if (failed) return;
    if (script === null) {
      failed = true;
      return done(null);
    }
    if (!visited[script.name]) {
      visited[script.name] = true;
      for (const request of script.requests) {
        let url, type;
        try {
          url = resolveSpecifier(request.specifier, script.baseUrl);
          type = moduleTypeOf(request.type);
        } catch {
          continue; // Linking meets the same error, and that is when it is reported.
        }
        pending++;
        fetchSingleModule(url, type, options, visit);
      }
    }
    if (--pending === 0 && !failed) done(root.name);
  };
  visit(root);
}

/**
 * `done` gets the name to give `runModule`, or null if a fetch failed. It is called at once if
 * nothing had to be fetched.
 * @type {(url: string, options: FetchOptions, done: (name: string | null) => void) => void}
 */
function fetchModuleGraph(url, options, done) {
  fetchSingleModule(url, "javascript", options, (script) => fetchDescendants(script, options, done));
}

/** @type {(source: string, documentUrl: string, baseUrl: string, line: number, done: (name: string | null) => void) => void} */
function fetchInlineModuleGraph(source, documentUrl, baseUrl, line, done) {
  const name = `${documentUrl}#inline-${++inlineCount}`;
  fetchDescendants(createScript(name, "javascript", source, baseUrl, line), {}, done);
}

/**
 * For a worker, whose parent has fetched the first module.
 * @type {(url: string, source: string, options: FetchOptions, done: (name: string | null) => void) => void}
 */
function fetchWorkerModuleGraph(url, source, options, done) {
  moduleMap[`javascript ${url}`] = createScript(url, "javascript", source, url);
  fetchModuleGraph(url, options, done);
}

/**
 * https://html.spec.whatwg.org/multipage/webappapis.html#run-a-module-script
 * @param {string} name
 * @param {(error: unknown) => void} onInvalid Gets the error if the graph does not parse or link.
 */
function runModule(name, onInvalid = report) {
  native.runCallback(() => {
    let promise;
    try {
      ({ promise } = native.evaluateModule(name));
    } catch (error) {
      return onInvalid(error);
    }
    if (native.promiseState(promise)[0] !== "fulfilled") then(promise, undefined, report);
  }, undefined);
}

/**
 * An external classic script is its own base. Inline and evaluated code uses the document's.
 * @param {string} referrer
 */
function baseUrlOf(referrer) {
  const script = scriptsByName[referrer];
  if (script) return script.baseUrl;
  const isInline = referrer === settings.url() || exec(/#inline-/, referrer);
  return !isInline && exec(/^(https?|file):/, referrer) ? referrer : settings.baseUrl();
}

/** @type {Hooks["resolveModule"]} */
const resolveModule = (specifier, referrer) => resolveSpecifier(specifier, baseUrlOf(referrer));

/** @type {Hooks["loadModule"]} */
function loadModule(name, type) {
  moduleTypeOf(type);
  const script = scriptsByName[name];
  if (!script) throw new TypeError(`The module ${name} has not been fetched.`);
  if (script.type === "javascript") return { source: provideFor(script.source), line: script.line };
  parseJson(script.source);
  return { source: "export default import.meta.value;" };
}

/** @type {Hooks["fillImportMeta"]} */
function fillImportMeta(meta, name) {
  const script = scriptsByName[name];
  if (script?.type === "json") meta.value = parseJson(script.source);
  const base = baseUrlOf(name);
  meta.url = base;
  meta.resolve = function resolve(/** @type {unknown} */ specifier) {
    return resolveSpecifier(`${specifier}`, base);
  };
}

/** @type {Hooks["importDynamically"]} */
function importDynamically(specifier, referrer, type) {
  return new Promise((resolve, reject) => {
    const url = resolveSpecifier(specifier, baseUrlOf(referrer));

    /** @param {string | null} name */
    const evaluate = (name) => {
      try {
        if (name === null) throw new TypeError(`Failed to fetch dynamically imported module: ${url}`);
        const module = native.evaluateModule(name, type);
        then(module.promise, () => resolve(module.namespace()), reject);
      } catch (error) {
        reject(error);
      }
    };

    // As in Chromium, even a module that is already loaded takes a task.
    let isSameTask = true;
    fetchSingleModule(url, moduleTypeOf(type), {}, (script) => {
      fetchDescendants(script, {}, (name) => {
        const run = () => native.runCallback(evaluate, undefined, name);
        if (isSameTask) native.queueTask("networking", ["import", specifier], run);
        else run();
      });
    });
    isSameTask = false;
  });
}

module.exports = {
  fetchInlineModuleGraph,
  fetchModuleGraph,
  fetchWorkerModuleGraph,
  fillImportMeta,
  importDynamically,
  loadModule,
  resolveModule,
  runModule,
};
