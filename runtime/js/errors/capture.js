// Gives errors V8's `stack`. The engine hands over the call sites when an error is made; they are
// turned into text only if someone reads it. https://v8.dev/docs/stack-trace-api

const native = require("runtime/native");
const {
  Error,
  TypeError,
  defineProperty,
  find,
  getOwnPropertyDescriptor,
  hasOwn,
  indexOf,
  uncurry,
} = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");

/**
 * @typedef {object} Trace
 * @property {any} error
 * @property {any[]} sites The engine's call sites, glue included.
 * @property {number} limit
 * @property {string | undefined} header Chromium fixes it when the error is made, Node when it is read.
 * @property {import("runtime/errors/stack").Frame[]} [frames]
 * @property {unknown} [stack]
 */

const TRACE = /** @type {any} */ (native.privateSymbol("stack trace"));

/** Glue's frames count against the engine's limit, though they are never shown. */
const ROOM_FOR_GLUE = 12;
const ROOM_FOR_BUILT_INS = 5;

const errorToString = uncurry(Error.prototype.toString);
const engineCapture = /** @type {any} */ (Error).captureStackTrace;
const setEngineLimit = uncurry(
  /** @type {Function} */ (getOwnPropertyDescriptor(Error, "stackTraceLimit")?.set),
);

/** @type {unknown} */
let stackTraceLimit;
let frameLimit = 0;

/** @type {{ value: unknown, sites: any[] } | undefined} */
let lastThrow;

/** Where `captureStackTrace` has the engine put the call sites. */
const scratch = { stack: [] };

/** @param {any} error */
const hasDeletedStack = (error) =>
  isObject(error) && error[TRACE]?.error === error && !hasOwn(error, "stack");

const STACK = {
  __proto__: null,
  configurable: true,
  enumerable: false,
  /** @this {any} */
  get() {
    return hasDeletedStack(this) ? undefined : require("runtime/errors/stack").stackOf(this);
  },
  /** @param {unknown} value */
  set(value) {
    defineProperty(this, "stack", { value, writable: true, configurable: true });
  },
};

/** @param {object} error */
function headerOf(error) {
  try {
    return /** @type {string} */ (errorToString(error));
  } catch {
    return "<error>";
  }
}

/** @type {(error: any, sites: any[]) => void} */
function attachTrace(error, sites) {
  const header = native.scope === "node" ? undefined : headerOf(error);
  error[TRACE] = { error, sites, limit: frameLimit, header };
  defineProperty(error, "stack", STACK);
}

/**
 * The engine calls this for each new error. It also calls it for a `throw`, and then, once the
 * result is not undefined, for no other `throw` until something has been caught.
 * @type {(value: any, sites: any[], global?: object) => unknown}
 */
function onBacktrace(value, sites, global) {
  if (value === scratch) return sites;
  const kind = isObject(value) ? native.classOf(value) : "";
  if (kind !== "Error" && kind !== "DOMException") {
    lastThrow = { value, sites };
    return "";
  }
  if (hasOwn(value, "stack") || hasDeletedStack(value)) return "";
  // Close to a stack overflow, there is no room to load more code.
  const isOverflow = getOwnPropertyDescriptor(value, "message")?.value === "Maximum call stack size exceeded";
  if (!isOverflow) require("runtime/errors/wording").rewordAsV8(value, sites, global);
  attachTrace(value, sites);
  return undefined;
}

/**
 * Where a value that is no error, and so has no stack, was thrown; empty if that is not known.
 * @type {(value: unknown) => any[]}
 */
function takeThrowSites(value) {
  const sites = lastThrow && lastThrow.value === value ? lastThrow.sites : [];
  try {
    throw undefined;
  } catch {
    // An exception that Rust took does not count as caught. This one does.
    lastThrow = undefined;
  }
  return sites;
}

/** @type {(target: unknown, above?: unknown) => void} */
function captureStackTrace(target, above) {
  if (!isObject(target)) throw new TypeError("Invalid argument: captureStackTrace needs an object");
  engineCapture(scratch, above);
  attachTrace(target, scratch.stack ?? []);
  scratch.stack = [];
}

/**
 * Whether the nearest caller of the running function `callee`, built-ins aside, is glue.
 * @param {Function} callee
 */
function isCalledByGlue(callee) {
  setEngineLimit(Error, ROOM_FOR_BUILT_INS);
  engineCapture(scratch, callee);
  setLimit(stackTraceLimit);
  const caller = find(scratch.stack ?? [], (/** @type {any} */ site) => site.getFileName());
  scratch.stack = [];
  return caller !== undefined && indexOf(/** @type {any} */ (caller).getFileName(), "tabscope:") === 0;
}

/** @param {unknown} value */
function setLimit(value) {
  stackTraceLimit = value;
  frameLimit = typeof value === "number" && value > 0 ? value : 0;
  setEngineLimit(Error, frameLimit && frameLimit + ROOM_FOR_GLUE);
}

function installStackTraces() {
  native.setStackHook(onBacktrace);
  // What a page assigns from now on is an ordinary property, which `stackOf` looks at.
  delete (/** @type {any} */ (Error).prepareStackTrace);
  defineProperty(Error, "captureStackTrace", { value: captureStackTrace });
  defineProperty(Error, "stackTraceLimit", { get: () => stackTraceLimit, set: setLimit, enumerable: true });
  defineProperty(Error.prototype, "stack", STACK);
  setLimit(10);
}

/** @type {(OtherError: any, global: object) => void} For a `vm` context, which has no glue of its own. */
function captureStacksOf(OtherError, global) {
  /** @type {(value: unknown, sites: any[]) => unknown} */
  const prepare = (value, sites) => onBacktrace(value, sites, global);
  OtherError.prepareStackTrace = prepare;
  OtherError.stackTraceLimit = frameLimit + ROOM_FOR_GLUE;
  delete OtherError.prepareStackTrace;
  defineProperty(OtherError, "captureStackTrace", { value: captureStackTrace });
  defineProperty(OtherError, "stackTraceLimit", { value: frameLimit, writable: true, enumerable: true });
  defineProperty(OtherError.prototype, "stack", STACK);
}

module.exports = { TRACE, captureStacksOf, headerOf, installStackTraces, isCalledByGlue, takeThrowSites };
