// Makes contexts, and keeps track of which object stands for which.

const { watchAwaits } = require("runtime/async-context");
const native = require("node/native");
const { ContextGlobal } = require("node/vm/global");
const { validateContextObject } = require("node/vm/options");
const { captureStacksOf } = require("runtime/errors/capture");
const { Date: EngineDate } = require("runtime/intrinsics");
const { isInstrumented } = require("runtime/native");

/** What the engine adds to the language's own globals. */
const ENGINE_EXTRAS = ["DOMException", "InternalError", "atob", "btoa", "performance", "queueMicrotask"];
const PROBE = "__tabscope";
/** How many new contexts make it worth looking for those that are no longer used. */
const COLLECTION_STEP = 64;

const { random } = Math;

/**
 * @typedef {object} Context
 * @property {import("node/native").Evaluate} evaluate
 * @property {ContextGlobal} [global] Absent when nothing is intercepted.
 * @property {number} [microtaskQueue]
 */

/** @type {WeakMap<object, Context>} */
const contexts = new WeakMap();

/** @type {Context} */
const mainContext = { evaluate: native.mainEvaluator() };

/** @type {object[]} A queued job names its context without holding it, so contexts are held here. */
let held = [];
let collectAt = COLLECTION_STEP;

function releaseUnusedContexts() {
  if (held.length < collectAt || native.hasMicrotasks()) return;
  const candidates = held.splice(0).map((each) => new WeakRef(each));
  native.collectGarbage();
  held = candidates.flatMap((each) => each.deref() ?? []);
  collectAt = 2 * held.length + COLLECTION_STEP;
}

/** @type {(builtIns: any, evaluate: Context["evaluate"]) => void} */
function forbidCodeFromStrings(builtIns, evaluate) {
  const { EvalError } = builtIns;
  /** @returns {never} */
  function refuse() {
    throw new EvalError("Code generation from strings disallowed for this context");
  }
  const kinds = "[function () {}, function* () {}, async function () {}, async function* () {}]";
  for (const kind of evaluate(kinds, "tabscope:vm", "", false)) {
    const value = new Proxy(kind.constructor, { apply: refuse, construct: refuse });
    Object.defineProperty(Object.getPrototypeOf(kind), "constructor", { value });
  }
  builtIns.Function = builtIns.Function.prototype.constructor;
  builtIns.eval = (/** @type {unknown} */ code) => (typeof code === "string" ? refuse() : code);
}

/** @param {any} builtIns They get the clock and the randomness that the main context has. */
function prepareBuiltIns(builtIns) {
  for (const name of ENGINE_EXTRAS) delete builtIns[name];
  if (EngineDate.prototype.constructor !== EngineDate)
    require("runtime/virtual-time").installVirtualDate(builtIns);
  if (isInstrumented()) Object.defineProperty(builtIns, PROBE, { value: Reflect.get(globalThis, PROBE) });
  builtIns.Math.random = random;
  watchAwaits(builtIns.Promise);
  // As in V8, it has a console that prints nowhere.
  const console = new builtIns.Object();
  for (const name of Object.keys(require("node/console"))) console[name] = () => {};
  Object.defineProperty(builtIns, "console", { value: console, writable: true, configurable: true });
}

/**
 * @param {object | undefined} sandbox With none, the new global object itself stands for the context.
 * @param {{ hasOwnMicrotasks: boolean, allowsStrings: boolean }} options
 * @returns {object}
 */
function contextify(sandbox, { hasOwnMicrotasks, allowsStrings }) {
  releaseUnusedContexts();
  const global = sandbox && new ContextGlobal(sandbox);
  const { builtIns, evaluate } = native.createContext(global?.object);
  held.push(builtIns.Object);
  prepareBuiltIns(builtIns);
  captureStacksOf(builtIns.Error, global?.object ?? builtIns);
  global?.adopt(builtIns);
  if (!allowsStrings) forbidCodeFromStrings(builtIns, evaluate);
  const microtaskQueue = hasOwnMicrotasks
    ? native.createMicrotaskQueue(builtIns.Object.prototype)
    : undefined;
  contexts.set(sandbox ?? builtIns, { evaluate, global, microtaskQueue });
  return sandbox ?? builtIns;
}

/** @param {object} object */
function isContext(object) {
  validateContextObject(object, "object");
  return contexts.has(object);
}

/** @param {object} object */
function contextOf(object, name = "contextifiedObject") {
  const context = contexts.get(object);
  if (context) return context;
  const { codedError, invalidArgType } = require("node/errors");
  if (name.includes(".")) throw invalidArgType(name, "Context", object);
  validateContextObject(object, "object");
  const received = invalidArgType(name, "object", object).message.split(" Received ")[1];
  const message = `The "${name}" argument must be an vm.Context. Received ${received}`;
  throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

module.exports = { contextOf, contextify, isContext, mainContext };
