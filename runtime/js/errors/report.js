// https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception

const { classOf, say } = require("runtime/native");
const { DOMException, Error } = require("runtime/intrinsics");
const { isObject, requireArguments } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { headerOf, takeThrowSites } = require("runtime/errors/capture");
const { currentFrames, formatFrames, framesFromSites, framesOf, traceOf } = require("runtime/errors/stack");
const { hintFor } = require("runtime/errors/hints");
const { isInMutedScript } = require("runtime/errors/muted");
const { currentEvent, dispatchTrusted } = require("runtime/events/dispatch");
const { stateOf } = require("runtime/events/event");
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
  return formatFrames(frames) + (hint ? `\n    ${say("hint.line", { hint })}` : "");
}

/**
 * Fires `error` at the global object, and passes the error on unless a listener cancels it.
 * @type {(uncaught: UncaughtError, error: unknown, tellDriver?: () => void) => void}
 */
function announce(uncaught, error, tellDriver) {
  if (!isReporting) {
    const { message, filename, lineno, colno } = uncaught;
    const event = new ErrorEvent("error", { cancelable: true, message, filename, lineno, colno, error });
    isReporting = true;
    try {
      if (!dispatchTrusted(global, event)) return;
    } finally {
      isReporting = false;
    }
  }
  tellDriver?.();
  settings.onUncaughtError(uncaught);
}

/** @param {unknown} error */
function reportException(error) {
  const throwSites = takeThrowSites(error);
  let frames = framesOf(error);
  if (frames.length === 0) frames = framesFromSites(throwSites, 10, true);
  if (frames.length === 0) frames = currentFrames();
  const message = `Uncaught ${describeThrown(error)}`;
  const text = message + detailsOf(error, frames);
  const tellDriver = () => settings.driver?.exception("Uncaught", error, frames);
  if (isInMutedScript(() => [...throwSites, ...(traceOf(error)?.sites ?? traceOf(new Error())?.sites ?? [])]))
    return announce({ message: "Script error.", filename: "", lineno: 0, colno: 0, text }, null, tellDriver);
  const { url = settings.url(), line = 0, column = 0 } = frames[0] ?? {};
  announce({ message, filename: url, lineno: line, colno: column, text }, error, tellDriver);
}

/**
 * For what page code threw and nothing caught.
 * @param {unknown} error
 */
function reportUncaught(error) {
  const event = currentEvent();
  if (event) stateOf(event).hasListenerThrown = true;
  reportException(error);
}

/** @param {unknown} error */
function reportError(error) {
  requireArguments(arguments.length, 1, "Window.reportError");
  reportException(error);
}

module.exports = { announce, describeThrown, detailsOf, reportError, reportException, reportUncaught };
