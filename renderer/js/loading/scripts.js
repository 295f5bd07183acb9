// The script element: deciding whether and when it runs, and running it.
// https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model

const runtime = require("runtime/native");
const native = require("renderer/native");
const { push, shift, toLowerCase, trim } = require("runtime/intrinsics");
const { fireEvent } = require("runtime/events/dispatch");
const { provideFor, withoutTypes } = require("runtime/built-ins/install");
const { SVG_NS, XLINK_NS } = require("renderer/dom/names");
const { childTextContent } = require("renderer/dom/traversal");
const { hasSheetBlockingScripts } = require("renderer/loading/blockers");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { isInMainDocument } = require("renderer/loading/metadata");
const { isJavaScriptType } = require("runtime/modules/script-response");
const { noteSourceUrl } = require("runtime/errors/source-url");
const { print } = require("runtime/console/browser-messages");
const { isSandboxed, resolveUrl, state } = require("renderer/window/document-state");

/** @import { DocumentInit, Node } from "renderer/native" */

/** @typedef {"classic" | "module" | "importmap"} ScriptType */

/**
 * @typedef {object} PendingScript
 * @property {Node | null} element Null for a script that is the tab's target.
 * @property {ScriptType} type
 * @property {"now" | "blocking" | "deferred" | "async" | "in order"} timing
 * @property {boolean} external
 * @property {boolean} ready True once it has loaded or failed to.
 * @property {(() => void) | null} run Null until it is ready, and if it failed to load.
 * @property {() => void} [onReady]
 */

/** Set once `async` was decided by the parser or the page. Until then an inserted script is async. */
const ASYNC_IS_DECIDED = /** @type {any} */ (runtime.privateSymbol("async is decided"));

/** @type {{ script: PendingScript, endDelay: () => void }[]} Inserted scripts with `async = false`. */
const inOrder = [];
let destructiveWriteGuards = 0;
let inlineCount = 0;

const ignoresDestructiveWrites = () => destructiveWriteGuards > 0;

/** @type {(element: Node, name: string) => boolean} */
const hasAttribute = (element, name) => native.getAttribute(element, name) !== null;

/** @type {(element: Node) => string | null} */
function sourceAttributeOf(element) {
  if (native.namespace(element) !== SVG_NS) return native.getAttribute(element, "src");
  return native.getAttribute(element, "href") ?? native.getAttributeNS(element, XLINK_NS, "href");
}

/** @type {(element: Node) => boolean} */
const isAsync = (element) => !element[ASYNC_IS_DECIDED] || hasAttribute(element, "async");

/** @param {Node} element */
function clearForceAsync(element) {
  element[ASYNC_IS_DECIDED] = true;
}

/**
 * Undefined for a data block, such as a template or JSON.
 * @type {(type: string | null, language: string | null) => ScriptType | undefined}
 */
function scriptTypeOf(type, language) {
  if (type === "" || (type === null && !language)) return "classic";
  const name = toLowerCase(type === null ? `text/${language}` : trim(type));
  if (isJavaScriptType(name)) return "classic";
  return name === "module" || name === "importmap" ? name : undefined;
}

/** @type {(script: PendingScript, run: PendingScript["run"]) => void} */
function markAsReady(script, run) {
  script.run = run;
  script.ready = true;
  script.onReady?.();
}

/** @type {(source: string, url: string, line?: number) => void} */
function runClassicScript(source, url, line = 1) {
  noteSourceUrl(source, url, line);
  runtime.runScript(provideFor(withoutTypes(source, url).source), url, line);
}

/** @type {(script: PendingScript) => (name: string | null) => void} */
const whenGraphArrives = (script) => (name) =>
  markAsReady(script, name === null ? null : () => require("runtime/modules/graph").runModule(name));

/** @type {(script: PendingScript, source: string, line: number) => void} */
function createInlineScript(script, source, line) {
  const { url, baseUrl } = state;
  if (script.type === "classic") {
    // Scripts can share a line, so only a name tells which one a position is in.
    const name = script.element ? `${url}#inline-script-${++inlineCount}` : url;
    markAsReady(script, () => runClassicScript(source, name, line));
  } else if (script.type === "importmap") {
    markAsReady(script, () => require("runtime/modules/import-map").registerImportMap(source, baseUrl));
  } else {
    require("runtime/modules/graph").fetchInlineModuleGraph(
      source,
      url,
      baseUrl,
      line,
      whenGraphArrives(script),
    );
  }
}

/** @type {(script: PendingScript, url: string) => void} */
function fetchExternalScript(script, url) {
  const { element } = script;
  const crossOrigin = native.getAttribute(element, "crossorigin");
  if (script.type === "module") {
    const credentials = crossOrigin === "use-credentials" ? "include" : "same-origin";
    require("runtime/modules/graph").fetchModuleGraph(url, { credentials }, whenGraphArrives(script));
    return;
  }
  const { decodeText, loadSubresource } = require("renderer/loading/subresources");
  const encoding = native.getAttribute(element, "charset");
  loadSubresource(url, "script", crossOrigin, (response) => {
    if (response) require("runtime/errors/muted").muteIfOpaque(response);
    markAsReady(script, response && (() => runClassicScript(decodeText(response, encoding), response.url)));
  });
}

/** @type {(script: PendingScript, parser: "none" | "outermost" | "nested") => PendingScript["timing"]} */
function timingOf({ element, type, external }, parser) {
  if (!external && type !== "module") {
    return parser === "outermost" && hasSheetBlockingScripts() ? "blocking" : "now";
  }
  if (isAsync(element)) return "async";
  if (parser === "none") return "in order";
  return type === "module" || hasAttribute(element, "defer") ? "deferred" : "blocking";
}

/** @type {(element: Node, cause: string) => undefined} */
function failLater(element, cause) {
  print("error", `Failed to load a script: ${cause}.`);
  runtime.queueTask("dom-manipulation", "script-error", () => fireEvent(element, "error"));
}

/**
 * https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element
 * @param {Node} element
 * @param {"none" | "outermost" | "nested"} parser "nested" for a script that another one wrote.
 * @param {number} line
 * @returns {PendingScript | undefined}
 */
function prepareScript(element, parser, line) {
  if (native.isInertScript(element) || !isInMainDocument(element)) return undefined;
  const src = sourceAttributeOf(element);
  const source = src === null ? childTextContent(element) : "";
  if (src === null && source === "") return undefined;
  const type = scriptTypeOf(native.getAttribute(element, "type"), native.getAttribute(element, "language"));
  if (type === undefined) return undefined;
  if (parser !== "none") clearForceAsync(element);
  native.makeScriptInert(element);
  if (isSandboxed("SCRIPTS") || (type === "classic" && hasAttribute(element, "nomodule"))) return undefined;

  const url = src ? resolveUrl(src) : undefined;
  if (src !== null && type === "importmap") return failLater(element, "an import map must be inline");
  if (src !== null && url === undefined) return failLater(element, `'${src}' is not a valid URL`);

  /** @type {PendingScript} */
  const script = { element, type, timing: "now", external: src !== null, ready: false, run: null };
  script.timing = timingOf(script, parser);
  if (url === undefined) createInlineScript(script, source, line);
  else fetchExternalScript(script, url);
  if (script.timing === "async") runWhenReady(script);
  else if (script.timing === "in order") runInOrder(script);
  return script;
}

/** @type {(script: PendingScript, steps: () => void) => void} */
function whenReady(script, steps) {
  if (script.ready) runtime.queueTask("networking", "module-script", steps);
  else script.onReady = steps;
}

/** @param {PendingScript} script */
function runWhenReady(script) {
  const endDelay = delayLoadEvent();
  whenReady(script, () => {
    executeScript(script);
    endDelay();
  });
}

/** @param {PendingScript} script */
function runInOrder(script) {
  push(inOrder, { script, endDelay: delayLoadEvent() });
  whenReady(script, () => {
    while (inOrder[0]?.script.ready) {
      const next = inOrder[0];
      shift(inOrder);
      executeScript(next.script);
      next.endDelay();
    }
  });
}

/**
 * https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element
 * @param {PendingScript} script
 */
function executeScript({ element, type, external, run }) {
  if (element && native.documentOf(element) !== native.mainDocument()) return;
  if (run === null) {
    if (element) fireEvent(element, "error");
    return;
  }
  const guard = external || type === "module" ? 1 : 0;
  const outerScript = state.currentScript;
  destructiveWriteGuards += guard;
  state.currentScript =
    type === "classic" && element && native.host(native.root(element)) === null ? element : null;
  run();
  state.currentScript = outerScript;
  destructiveWriteGuards -= guard;
  if (external) fireEvent(element, "load");
}

/**
 * The parser runs the script itself, unless it is async.
 * @type {(element: Node, line: number, nested: boolean) => PendingScript | undefined}
 */
const prepareParserScript = (element, line, nested) =>
  prepareScript(element, nested ? "nested" : "outermost", line);

/** @param {Node} element */
function prepareInsertedScript(element) {
  const script = prepareScript(element, "none", 1);
  if (script?.timing === "now") executeScript(script);
}

/** @param {NonNullable<DocumentInit["script"]>} target */
function prepareTargetScript({ source, module: isNamedModule }) {
  const module = isNamedModule || withoutTypes(source, state.url).isModule;
  const type = module ? "module" : "classic";
  /** @type {PendingScript} */
  const script = {
    element: null,
    type,
    timing: module ? "deferred" : "now",
    external: false,
    ready: false,
    run: null,
  };
  createInlineScript(script, source, 1);
  return script;
}

module.exports = {
  clearForceAsync,
  executeScript,
  ignoresDestructiveWrites,
  isAsync,
  prepareInsertedScript,
  prepareParserScript,
  prepareTargetScript,
  scriptTypeOf,
};
