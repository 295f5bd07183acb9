// https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections

const { printUncaught, queueTask } = require("runtime/native");
const { Error, WeakMap, filter, push } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { isInMutedScript } = require("runtime/errors/muted");
const { traceOf } = require("runtime/errors/stack");

/** @typedef {{ promise: Promise<unknown>, reason: unknown, handled: boolean, isMuted: boolean }} Rejection */

const global = globalThis;

/** @type {Rejection[]} */
let aboutToBeNotified = [];

/**
 * Each rejected promise without a handler, or "outstanding" once its event has been fired.
 * @type {WeakMap<object, Rejection | "outstanding">}
 */
const unhandled = new WeakMap();

/** @type {(type: string, promise: Promise<unknown>, reason: unknown) => boolean} */
function fire(type, promise, reason) {
  const { PromiseRejectionEvent } = require("runtime/events/error-event");
  const event = new PromiseRejectionEvent(type, {
    cancelable: type === "unhandledrejection",
    promise,
    reason,
  });
  return require("runtime/events/dispatch").dispatchTrusted(global, event);
}

/** @type {import("runtime/native").Hooks["trackRejection"]} */
function trackRejection(promise, reason, handled) {
  if (!handled) {
    // When a reaction throws, its frames are gone by now, and only the error knows where it came from.
    const isMuted = isInMutedScript(() => [
      ...(traceOf(new Error())?.sites ?? []),
      ...(traceOf(reason)?.sites ?? []),
    ]);
    const rejection = { promise, reason, handled, isMuted };
    unhandled.set(promise, rejection);
    push(aboutToBeNotified, rejection);
    return;
  }
  const rejection = unhandled.get(promise);
  unhandled.delete(promise);
  if (rejection === "outstanding") {
    queueTask("dom-manipulation", "rejection-handled", () => fire("rejectionhandled", promise, reason));
  } else if (rejection) {
    rejection.handled = true;
  }
}

function notifyRejections() {
  const rejections = filter(aboutToBeNotified, (rejection) => !rejection.handled);
  aboutToBeNotified = [];
  if (rejections.length === 0) return;

  queueTask("dom-manipulation", "unhandled-rejection", () => {
    const { describeThrown, detailsOf } = require("runtime/errors/report");
    for (const rejection of rejections) {
      if (rejection.handled) continue;
      const { promise, reason, isMuted } = rejection;
      if (isMuted || fire("unhandledrejection", promise, reason)) {
        settings.driver?.exception("Uncaught (in promise)", reason);
        printUncaught(`Uncaught (in promise) ${describeThrown(reason)}${detailsOf(reason)}`);
      }
      if (!rejection.handled && !isMuted) unhandled.set(promise, "outstanding");
    }
  });
}

module.exports = { notifyRejections, trackRejection };
