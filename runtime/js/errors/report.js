// https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception

const { classOf } = require("runtime/native");
const { DOMException, includes } = require("runtime/intrinsics");
const { isObject, requireArguments } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { headerOf, takeThrowSites } = require("runtime/errors/capture");
const { currentFrames, formatFrames, framesFromSites, framesOf } = require("runtime/errors/stack");
const { hintFor } = require("runtime/errors/hints");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { ErrorEvent } = require("runtime/events/error-event");

/** @import { UncaughtError } from "runtime/settings" */

const global = globalThis;

/** An error thrown by an `error` listener is printed, not dispatched, or there would be no end. */
let isReporting = false;

/**
 * "TypeError: x is not a function", or whatever else was thrown.
 * @type {(value: any) => string}
 */
function describeThrown(value) {
  if (typeof value === "string") return value;
  try {
    if (isObject(value) && (classOf(value) === "Error" || value instanceof DOMException))
      return headerOf(value);
    return require("runtime/inspect/inspect").inspect(value, { breakLength: Infinity });
  } catch {
    return "(a value that cannot be printed)";
  }
}

/**
 * What follows an uncaught error's first line: where it happened, and a hint if there is one.
 * @param {unknown} error
 */
function detailsOf(error, frames = framesOf(error)) {
  let hint;
  try {
    hint = hintFor(error);
  } catch {
    // The error's own getters threw. It is still worth printing.
  }
  return formatFrames(frames) + (hint ? `\n    Hint: ${hint}` : "");
}

/**
 * Fires `error` at the global object, and passes the error on unless a listener cancels it.
 * @type {(uncaught: UncaughtError, error: unknown) => void}
 */
function announce(uncaught, error) {
  if (!isReporting) {
    const { message, filename, lineno, colno } = uncaught;
    const isMuted = includes(settings.mutedScripts, filename);
    const details = isMuted
      ? { message: "Script error.", error: null }
      : { message, filename, lineno, colno, error };
    const event = new ErrorEvent("error", { cancelable: true, ...details });
    isReporting = true;
    try {
      if (!dispatchTrusted(global, event)) return;
    } finally {
      isReporting = false;
    }
  }
  settings.onUncaughtError(uncaught);
}

/** @param {unknown} error */
function reportException(error) {
  const throwSites = takeThrowSites(error);
  let frames = framesOf(error);
  if (frames.length === 0) frames = framesFromSites(throwSites, 10, true);
  if (frames.length === 0) frames = currentFrames();
  const message = `Uncaught ${describeThrown(error)}`;
  const { url = settings.url(), line = 0, column = 0 } = frames[0] ?? {};
  announce(
    { message, filename: url, lineno: line, colno: column, text: message + detailsOf(error, frames) },
    error,
  );
}

/** @param {unknown} error */
function reportError(error) {
  requireArguments(arguments.length, 1, "Window.reportError");
  reportException(error);
}

module.exports = { announce, describeThrown, detailsOf, reportError, reportException };
