// What a document does first when it is not alone in its group: in a frame, a popup or a tab that has a popup.

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { defineProperty, getOwnPropertyDescriptor, hasOwn, includes, keys } = require("runtime/intrinsics");
const { LISTENERS } = require("runtime/events/slots");
const { filter, map } = require("renderer/dom/infra");
const { describe, noteRelatives } = require("renderer/frames/relatives");
const { state } = require("renderer/window/document-state");

const IS_INITIAL = /** @type {any} */ (privateSymbol("holds the initial document"));
/** The properties and listeners that a test driver's scripts gave it. The next window gets its own. */
const FROM_DRIVER = /** @type {any} */ (privateSymbol("added by a driver"));

/** @type {any} */
const window = globalThis;

/**
 * Browsers keep the initial document's window for the first real one of its origin, so that
 * `open(url).onload = ...` works. Here each document has a realm, and what scripts have added is carried over.
 * @param {any} previous
 */
function takeOver(previous) {
  const fromDriver = previous[FROM_DRIVER];
  const listeners = (window[LISTENERS] = previous[LISTENERS]);
  for (const type in listeners) {
    if (fromDriver) listeners[type] = filter(listeners[type], (listener) => !includes(fromDriver, listener));
  }
  for (const name of keys(previous)) {
    if (!hasOwn(window, name) && !(fromDriver && includes(fromDriver, name)))
      defineProperty(
        window,
        name,
        /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(previous, name)),
      );
  }
}

/** @param {any} previousWindow */
function arrive(previousWindow) {
  noteRelatives();
  if (state.isInitial) window[IS_INITIAL] = true;
  else if (previousWindow?.[IS_INITIAL]) takeOver(previousWindow);
  if (state.isFrame) require("renderer/frames/viewport").followContainer();
  // Each window of this origin can now be handed nodes by the others.
  const peers = filter(map(native.allNavigables(), describe), (info) => info.isSameOrigin && info.isLocal);
  for (let i = 0; peers.length > 1 && i < peers.length; i++)
    native.callIn(peers[i].document, "renderer/frames/relatives", "watchForForeignNodes");
}

/** https://html.spec.whatwg.org/multipage/document-sequences.html#creating-a-new-browsing-context */
function populateInitialDocument() {
  if (native.isDriven())
    window[FROM_DRIVER] = [...keys(window), ...Object.values(window[LISTENERS] ?? {}).flat()];
  native.parse(false);
  state.readyState = "complete";
  state.completelyLoaded = true;
}

module.exports = { arrive, populateInitialDocument };
