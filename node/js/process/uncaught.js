// What becomes of an error that nothing caught.
// https://nodejs.org/api/process.html#event-uncaughtexception

const { unheardErrors } = require("node/events/emitter");
const { formatExcerpt, withExcerpt } = require("node/modules/excerpt");
const native = require("node/native");
const { emitExit } = require("node/process/exit");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");
const { hintFor } = require("runtime/errors/hints");
const { currentFrames, framesOf } = require("runtime/errors/stack");
const { inspect } = require("runtime/inspect/inspect");
const { sourceLine, version } = require("runtime/native");

const UNCAUGHT_EXCEPTION = 1;
const HANDLER_FAILED = 7;

/** @type {Function | null} Takes the place of the `uncaughtException` event. */
let capture = null;

/** @param {Error} error */
function moduleScopeHint(error) {
  const name = /^(require|module|exports|__filename|__dirname) is not defined$/.exec(error.message)?.[1];
  if (!name || !framesOf(error)[0]?.url.startsWith("file:")) return undefined;
  return `this file runs as an ES module, which has import, export and import.meta in place of ${name}`;
}

/**
 * The line on which the error was made, with a caret under the place.
 * @param {Error} error
 */
function excerptFor(error) {
  for (const frame of withExcerpt.has(error) ? [] : framesOf(error)) {
    const text = sourceLine(frame.url, frame.line)?.trimEnd();
    if (text !== undefined) return formatExcerpt(frame, text);
  }
  return "";
}

/** @param {unknown} thrown */
function describe(thrown) {
  if (!(thrown instanceof Error)) return `Uncaught ${inspect(thrown)}`;
  const lines = [excerptFor(thrown) + inspect(thrown, { depth: 5 })];
  const emitter = unheardErrors.get(thrown);
  if (emitter) lines.push(`Unhandled 'error' event on ${emitter.constructor?.name} instance`);
  const hint = hintFor(thrown) ?? moduleScopeHint(thrown);
  return (hint ? [...lines, hint] : lines).join("\n");
}

/**
 * @param {unknown} thrown
 * @param {number} code
 */
function die(thrown, code) {
  if (thread.reportFatal) {
    thread.reportFatal(thrown);
    thread.exit(code === HANDLER_FAILED ? UNCAUGHT_EXCEPTION : code);
  }
  let report = "Uncaught exception, which throws again when it is inspected";
  try {
    report = describe(thrown);
  } finally {
    native.writeFatal(`${report}\n\ntabscope ${version}, as Node.js ${process.version}\n`);
    native.exit(code);
  }
}

/**
 * @param {unknown} thrown
 * @param {"uncaughtException" | "unhandledRejection"} origin
 */
function handleUncaught(thrown, origin) {
  try {
    process.emit("uncaughtExceptionMonitor", thrown, origin);
    if (capture) return void capture(thrown);
    if (process.emit("uncaughtException", thrown, origin)) return;
  } catch (thrownByListener) {
    die(thrownByListener, HANDLER_FAILED);
  }
  try {
    if (!process._exiting) process.exitCode = UNCAUGHT_EXCEPTION;
    emitExit();
  } finally {
    // Whatever an `exit` listener throws, the first error is the one to report.
    die(thrown, process.exitCode ?? UNCAUGHT_EXCEPTION);
  }
}

/**
 * An error that is reported while the script is still running has left a listener of an EventTarget.
 * Node lets the dispatch and its caller go on, and raises the error in a tick.
 * @param {unknown} thrown
 */
function reportError(thrown) {
  if (currentFrames().length > 0) native.nextTick(() => handleUncaught(thrown, "uncaughtException"));
  else handleUncaught(thrown, "uncaughtException");
}

/** @param {Function | null} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  const { codedError, invalidArgType } = require("node/errors");
  if (callback !== null && typeof callback !== "function")
    throw invalidArgType("fn", ["Function", "null"], callback);
  if (callback && capture) {
    const message =
      "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    throw codedError(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
  }
  capture = callback;
}

const hasUncaughtExceptionCaptureCallback = () => capture !== null;

module.exports = {
  handleUncaught,
  hasUncaughtExceptionCaptureCallback,
  reportError,
  setUncaughtExceptionCaptureCallback,
};
