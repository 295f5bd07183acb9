// `readyState`, and the `load` event with everything that delays it.
// https://html.spec.whatwg.org/multipage/parsing.html#the-end

const { queueTask } = require("runtime/native");
const {
  callIn,
  mainDocument,
  notifyLoaded,
  prepareForTransitions,
  querySelectorAll,
} = require("renderer/native");
const { indexOf } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { hasListeners } = require("runtime/events/listeners");
const { Event } = require("runtime/events/event");
const { activateLateOnload } = require("renderer/html/handlers");
const { reachStage, state } = require("renderer/window/document-state");
const { firePageTransition } = require("renderer/window/page-transitions");

let delays = 0;
/** True from DOMContentLoaded until `load`. */
let loadIsDue = false;
/** @type {(() => void)[]} */
const afterLoad = [];

/** @param {"loading" | "interactive" | "complete"} readyState */
function updateReadiness(readyState) {
  if (state.readyState === readyState) return;
  state.readyState = readyState;
  if (readyState !== "loading") reachStage(readyState === "complete" ? "domComplete" : "domInteractive");
  fireEvent(mainDocument(), "readystatechange");
}

/** @returns {() => void} Ends the delay. Calling it again does nothing. */
function delayLoadEvent() {
  let ended = false;
  delays++;
  return () => {
    if (ended) return;
    ended = true;
    if (--delays === 0 && loadIsDue) queueTask("dom-manipulation", "load", loadUnlessDelayed);
  };
}

function loadUnlessDelayed() {
  if (!loadIsDue || delays > 0) return;
  loadIsDue = false;
  updateReadiness("complete");
  // An outermost <svg> has a `load` of its own. Only these are selected, so that no other element needs a JavaScript object.
  const drawings = querySelectorAll(mainDocument(), "svg[onload]:not(svg svg)");
  for (let i = 0; i < drawings.length; i++) fireEvent(drawings[i], "load");
  activateLateOnload();
  // Chromium has styled the page by now, so a change in a listener starts a transition.
  if (hasListeners(globalThis, "load")) prepareForTransitions();
  reachStage("loadEventStart");
  dispatchTrusted(globalThis, new Event("load"), mainDocument());
  reachStage("loadEventEnd");
  if (!state.completelyLoaded) firePageTransition("pageshow");
  settings.onLifecycle?.("load");
  completelyFinishLoading("loaded");
}

/** @param {"loaded" | "stopped"} outcome */
function completelyFinishLoading(outcome) {
  if (!state.completelyLoaded) {
    state.completelyLoaded = true;
    for (let i = 0; i < afterLoad.length; i++) afterLoad[i]();
    notifyLoaded();
  }
  if (state.isFrame && !state.isUnloaded) require("renderer/frames/relatives").tellParent(outcome);
}

/** For `document.open()`. Few pages close what they open, so the tab does not wait for that `load`. */
function restartLoading() {
  loadIsDue = false;
  settings.onLifecycle?.("init");
  updateReadiness("loading");
  if (!state.completelyLoaded)
    queueTask("dom-manipulation", "loading-abandoned", () => completelyFinishLoading("stopped"));
}

/** For `window.stop()`. As in Chromium, `DOMContentLoaded` and `load` are then never fired. */
function abortLoading() {
  loadIsDue = false;
  if (state.readyState === "loading") updateReadiness("interactive");
  updateReadiness("complete");
  settings.onLifecycle?.("stopped");
  completelyFinishLoading("stopped");
  const parent = state.isFrame ? require("renderer/frames/relatives").parentDocument() : undefined;
  callIn(parent?.document, "renderer/loading/load-event", "loadUnlessDelayed");
}

/** The specification gives each event a task. Chromium fires both in one when nothing is loading. */
function fireContentLoadedThenLoad() {
  reachStage("domContentLoadedEventStart");
  fireEvent(mainDocument(), "DOMContentLoaded", { bubbles: true });
  reachStage("domContentLoadedEventEnd");
  settings.onLifecycle?.("DOMContentLoaded");
  if (indexOf(state.url, "#") >= 0) require("renderer/window/fragments").scrollToFragment();
  // A listener may have opened and closed the document, which has then had its `load`.
  loadIsDue = state.readyState !== "complete";
  loadUnlessDelayed();
}

/** @param {() => void} steps */
function whenCompletelyLoaded(steps) {
  if (state.completelyLoaded) steps();
  else afterLoad[afterLoad.length] = steps;
}

module.exports = {
  abortLoading,
  delayLoadEvent,
  fireContentLoadedThenLoad,
  loadUnlessDelayed,
  restartLoading,
  updateReadiness,
  whenCompletelyLoaded,
};
