// A document's execution contexts: the page's own, and the isolated worlds of a driver. A world has its own global
// object and built-ins, and shares the page's DOM objects. This module is loaded before any script of the page runs.

const runtime = require("runtime/native");
const native = require("renderer/native");
const { Date, Math, Object, apply, create, defineProperty, find } = require("runtime/intrinsics");
const { setPrototypeOf } = require("runtime/intrinsics");
const { provideFor } = require("runtime/built-ins/install");
const { installBindings } = require("runtime/devtools/bindings");
const { addContext, contexts } = require("runtime/devtools/contexts");
const { evaluateIn } = require("runtime/devtools/evaluation");
const { host } = require("runtime/devtools/host");
const { installReportingConsole } = require("runtime/devtools/reports");
const { captureStacksOf } = require("runtime/errors/capture");
const { LISTENERS } = require("runtime/events/slots");
const { ProtocolError, emit } = require("renderer/devtools/channel");
const { qualifiedNameOf } = require("renderer/dom/names");
const { nodeNameOf } = require("renderer/dom/node");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");
const { state } = require("renderer/window/document-state");

/** @import { Context } from "runtime/devtools/contexts" */

const CONTEXTS_PER_DOCUMENT = 1024;
/** The engine gives these to each new global. A world gets the window's, if there is one. */
const ENGINE_EXTRAS = ["DOMException", "InternalError", "performance"];

/** @type {any} */
const window = globalThis;
const { random } = Math;
const isOnVirtualTime = Date.prototype.constructor !== Date;

/** The window's members as they were at first. Each world's global inherits them. */
const originalMembers = create(Object.getPrototypeOf(window), Object.getOwnPropertyDescriptors(window));
for (const name of ["addEventListener", "removeEventListener", "dispatchEvent"]) {
  const method = window[name];
  originalMembers[name] = (/** @type {unknown[]} */ ...given) => apply(method, window, given);
}
// Handlers such as `onload` are found through this slot.
defineProperty(originalMembers, LISTENERS, {
  get: () => window[LISTENERS],
  set: (listeners) => void (window[LISTENERS] = listeners),
});

/** @param {any} node Such as `div#menu.open`. */
function describeNode(node) {
  if (!native.isNode(node)) return undefined;
  if (node[TYPE] !== ELEMENT) return nodeNameOf(node);
  const id = native.getAttribute(node, "id");
  const classes = require("renderer/dom/infra").splitOnWhitespace(native.getAttribute(node, "class") ?? "");
  let text = qualifiedNameOf(node) + (id ? `#${id}` : "");
  for (let i = 0; i < classes.length; i++) text += `.${classes[i]}`;
  return text;
}

/** @type {(name: string, world: Pick<Context, "global" | "evaluate" | "parseJson">) => Context} */
function addWorld(name, world) {
  const isDefault = contexts.length === 0;
  const origin = runtime.origin();
  /** @type {Context} */
  const context = {
    ...world,
    id: state.document * CONTEXTS_PER_DOCUMENT + contexts.length,
    name,
    origin: isDefault ? (origin === "null" ? "://" : origin) : "",
    auxData: { isDefault, type: isDefault ? "default" : "isolated", frameId: `${state.navigable}` },
  };
  installReportingConsole(context);
  installBindings(context);
  addContext(context);
  return context;
}

/** @param {any} global A bare one, which becomes a stand-in for the window. */
function furnish(global) {
  for (let i = 0; i < ENGINE_EXTRAS.length; i++) delete global[ENGINE_EXTRAS[i]];
  delete global[global.Symbol.toStringTag];
  global.Math.random = random;
  if (isOnVirtualTime) require("runtime/virtual-time").installVirtualDate(global);
  captureStacksOf(global.Error, global);
  defineProperty(global, "window", { value: global, enumerable: true });
  global.self = global.frames = global;
  /** @type {(name: string) => PropertyDescriptor} */
  const relative = (name) => ({
    get: () => (originalMembers[name] === window ? global : originalMembers[name]),
    enumerable: true,
    configurable: true,
  });
  defineProperty(global, "top", relative("top"));
  defineProperty(global, "parent", relative("parent"));
  setPrototypeOf(global, originalMembers);
}

/** @param {string} name A world with a name is made only once. */
function isolatedWorld(name) {
  const known = name && find(contexts, (context) => context.name === name);
  if (known) return known;
  if (contexts.length === CONTEXTS_PER_DOCUMENT) throw new ProtocolError("Could not create isolated world");
  const { global, evaluate } = native.createWorld();
  furnish(global);
  return addWorld(name, { global, evaluate, parseJson: global.JSON.parse });
}

/** @param {{ worldName?: string }} params */
const createIsolatedWorld = ({ worldName = "" }) => ({ executionContextId: isolatedWorld(worldName).id });

/** @type {(params: { source: string, worldName?: string, runImmediately?: boolean }, isAtStart: boolean) => object} */
function addScriptToEvaluateOnNewDocument({ source, worldName, runImmediately }, isAtStart) {
  if (!isAtStart && !runImmediately) return {};
  const context = worldName ? isolatedWorld(worldName) : contexts[0];
  if (source) runtime.runCallback(evaluateIn, undefined, context, source);
  return {};
}

host.id = `${state.document}`;
host.emit = emit;
host.protocolError = (message) => new ProtocolError(message);
host.describeNode = describeNode;
addWorld("", { global: window, evaluate: (source, url) => runtime.evalScript(provideFor(source), url) });

module.exports = { addScriptToEvaluateOnNewDocument, createIsolatedWorld };
