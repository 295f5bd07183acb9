// The events that are fired when a page is shown and when it is left. There is no back/forward cache, so none is `persisted`.
// https://html.spec.whatwg.org/multipage/document-lifecycle.html#unloading-documents

const { mainDocument } = require("renderer/native");
const { dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { hasListeners } = require("runtime/events/listeners");
const { driver, state } = require("renderer/window/document-state");

const window = globalThis;

/** While the page is being asked to leave, or is leaving, it may not start another navigation. */
let unloading = false;

const isUnloading = () => unloading;

/** @param {"pageshow" | "pagehide"} type */
function firePageTransition(type) {
  if (!hasListeners(window, type)) return;
  const { PageTransitionEvent } = require("renderer/window/navigation-events");
  dispatchTrusted(window, new PageTransitionEvent(type, { bubbles: true, cancelable: true }), mainDocument());
}

/** Tells whether the page may be left. If it objects, only a test driver is asked. */
function fireBeforeUnload() {
  if (!hasListeners(window, "beforeunload")) return true;
  unloading = true;
  const event = require("renderer/window/navigation-events").createBeforeUnloadEvent();
  dispatchTrusted(window, event, mainDocument());
  unloading = false;
  return !(event.defaultPrevented || event.returnValue !== "") || (driver()?.confirmLeaving() ?? true);
}

function unloadDocument() {
  unloading = true;
  // The specification hides the page first; Chromium does so between the two events.
  if (state.completelyLoaded) firePageTransition("pagehide");
  if (state.visibilityState === "visible") {
    state.visibilityState = "hidden";
    fireEvent(mainDocument(), "visibilitychange", { bubbles: true });
  }
  dispatchTrusted(window, new Event("unload"), mainDocument());
  state.isUnloaded = true;
}

module.exports = { fireBeforeUnload, firePageTransition, isUnloading, unloadDocument };
