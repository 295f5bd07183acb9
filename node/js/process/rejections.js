// A rejection counts as unhandled if it still has no handler once ticks and microtasks have drained.
// https://nodejs.org/api/process.html#event-unhandledrejection

const { currentContext, runInContext } = require("runtime/async-context");
const { launch } = require("node/native");
const { process } = require("node/process/object");

const ORIGIN =
  "This error originated either by throwing inside of an async function without a catch block, " +
  "or by rejecting a promise which was not handled with .catch().";
const DEPRECATION =
  "Unhandled promise rejections are deprecated. In the future, promise rejections that are not handled " +
  "will terminate the Node.js process with a non-zero exit code.";

/** @type {Map<Promise<unknown>, { reason: unknown, id: number, context: ReturnType<typeof currentContext> }>} */
let unreported = new Map();
/** @type {WeakMap<Promise<unknown>, number>} */
const reportedIds = new WeakMap();
/** @type {Promise<unknown>[]} */
const handledLate = [];
let lastId = 0;
let hasWarnedOfDeprecation = false;

/** @type {(message: string, type: string, code?: string) => void} */
const warn = (message, type, code) => require("node/process/warnings").emitWarning(message, type, code);
/** @type {(error: unknown, origin: "uncaughtException" | "unhandledRejection") => void} */
const handleUncaught = (error, origin) => require("node/process/uncaught").handleUncaught(error, origin);

/** @type {(promise: Promise<unknown>, reason: unknown, handled: boolean) => void} */
function trackRejection(promise, reason, handled) {
  if (!handled) unreported.set(promise, { reason, id: ++lastId, context: currentContext() });
  else if (!unreported.delete(promise) && reportedIds.has(promise)) handledLate.push(promise);
}

/** @type {(reason: any) => reason is Error} */
const isErrorLike = (reason) =>
  typeof reason === "object" && reason !== null && Object.hasOwn(reason, "stack");

/**
 * Runs none of the reason's own code, which could throw in turn.
 * @param {unknown} reason
 */
function describeReason(reason) {
  if (Object(reason) !== reason) return String(reason);
  const name = Object.getPrototypeOf(reason)?.constructor?.name;
  return name && !Array.isArray(reason) ? `#<${name}>` : Object.prototype.toString.call(reason);
}

/** @param {unknown} reason */
function raise(reason) {
  if (reason instanceof Error || isErrorLike(reason)) return handleUncaught(reason, "unhandledRejection");
  const error = new UnhandledPromiseRejection(
    `${ORIGIN} The promise rejected with the reason "${describeReason(reason)}".`,
  );
  return handleUncaught(error, "unhandledRejection");
}

class UnhandledPromiseRejection extends Error {
  code = "ERR_UNHANDLED_REJECTION";

  get name() {
    return "UnhandledPromiseRejection";
  }
}

/**
 * Node 10 only warns, and goes on.
 * @param {unknown} reason
 * @param {number} id
 */
function warnAsNode10(reason, id) {
  const type = "UnhandledPromiseRejectionWarning";
  warn(reason instanceof Error ? String(reason.stack) : describeReason(reason), type);
  warn(`Unhandled promise rejection. ${ORIGIN} (rejection id: ${id})`, type);
  if (!hasWarnedOfDeprecation) warn(DEPRECATION, "DeprecationWarning", "DEP0018");
  hasWarnedOfDeprecation = true;
}

/** @type {(name: string, ...args: unknown[]) => boolean} */
function emitSafely(name, ...args) {
  try {
    return process.emit(name, ...args);
  } catch (error) {
    handleUncaught(error, "uncaughtException");
    return true;
  }
}

function processRejections() {
  for (const promise of handledLate.splice(0)) {
    if (emitSafely("rejectionHandled", promise)) continue;
    const message = `Promise rejection was handled asynchronously (rejection id: ${reportedIds.get(promise)})`;
    warn(message, "PromiseRejectionHandledWarning");
  }
  const batch = unreported;
  unreported = new Map();
  for (const [promise, { reason, id, context }] of batch) {
    reportedIds.set(promise, id);
    runInContext(context, () => {
      if (emitSafely("unhandledRejection", reason, promise)) return;
      if (launch().node10) warnAsNode10(reason, id);
      else raise(reason);
    });
  }
}

module.exports = { processRejections, trackRejection };
