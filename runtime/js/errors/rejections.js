// https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections

const { printUncaught, queueTask } = require("runtime/native");
const { WeakMap, filter, push } = require("runtime/intrinsics");

/** @typedef {{ promise: Promise<unknown>, reason: unknown, handled: boolean }} Rejection */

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
    const rejection = { promise, reason, handled };
    unhandled.set(promise, rejection);
    push(aboutToBeNotified, rejection);
    return;
  }
  const rejection = unhandled.get(promise);
  unhandled.delete(promise);
  if (rejection === "outstanding") {
    queueTask("dom-manipulation", "rejectionhandled event", () => fire("rejectionhandled", promise, reason));
  } else if (rejection) {
    rejection.handled = true;
  }
}

function notifyRejections() {
  const rejections = filter(aboutToBeNotified, (rejection) => !rejection.handled);
  aboutToBeNotified = [];
  if (rejections.length === 0) return;

  queueTask("dom-manipulation", "unhandledrejection event", () => {
    const { describeThrown, detailsOf } = require("runtime/errors/report");
    for (const rejection of rejections) {
      if (rejection.handled) continue;
      const { promise, reason } = rejection;
      if (fire("unhandledrejection", promise, reason)) {
        printUncaught(`Uncaught (in promise) ${describeThrown(reason)}${detailsOf(reason)}`);
      }
      if (!rejection.handled) unhandled.set(promise, "outstanding");
    }
  });
}

module.exports = { notifyRejections, trackRejection };
