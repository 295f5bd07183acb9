// `readyState`, and the `load` event with everything that delays it.
// https://html.spec.whatwg.org/multipage/parsing.html#the-end

const { queueTask } = require("runtime/native");
const { mainDocument, notifyLoaded } = require("renderer/native");
const { indexOf } = require("runtime/intrinsics");
const { dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { state } = require("renderer/window/document-state");
const { firePageTransition } = require("renderer/window/page-transitions");

let delays = 0;
/** True from DOMContentLoaded until `load`. */
let loadIsDue = false;
/** @type {(() => void) | undefined} */
let afterLoad;

/** @param {"loading" | "interactive" | "complete"} readyState */
function updateReadiness(readyState) {
  if (state.readyState === readyState) return;
  state.readyState = readyState;
  fireEvent(mainDocument(), "readystatechange");
}

/** @returns {() => void} Ends the delay. Calling it again does nothing. */
function delayLoadEvent() {
  let ended = false;
  delays++;
  return () => {
    if (ended) return;
    ended = true;
    if (--delays === 0 && loadIsDue) queueTask("dom-manipulation", "load event", loadUnlessDelayed);
  };
}

function loadUnlessDelayed() {
  // A listener may have called `document.open()`, which starts the loading over.
  if (!loadIsDue || delays > 0 || state.readyState === "loading") return;
  loadIsDue = false;
  updateReadiness("complete");
  dispatchTrusted(globalThis, new Event("load"), mainDocument());
  if (state.completelyLoaded) return;
  firePageTransition("pageshow");
  state.completelyLoaded = true;
  afterLoad?.();
  notifyLoaded();
}

/** The specification gives each event a task. Chromium fires both in one when nothing is loading. */
function fireContentLoadedThenLoad() {
  fireEvent(mainDocument(), "DOMContentLoaded", { bubbles: true });
  if (indexOf(state.url, "#") >= 0) require("renderer/window/fragments").scrollToFragment();
  loadIsDue = true;
  loadUnlessDelayed();
}

/** @param {() => void} steps */
function whenCompletelyLoaded(steps) {
  if (state.completelyLoaded) steps();
  else afterLoad = steps;
}

module.exports = { delayLoadEvent, fireContentLoadedThenLoad, updateReadiness, whenCompletelyLoaded };
