// The history entries that belong to this document: those of `pushState` and of fragment links.
// The browser process keeps the list of documents.
// https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entries

const { queueTask, structuredClone } = require("runtime/native");
const native = require("renderer/native");
const { split } = require("runtime/intrinsics");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { updateBaseUrl } = require("renderer/loading/metadata");
const { scrollToPosition, viewportScroll } = require("renderer/rendering/scrolling");
const { state } = require("renderer/window/document-state");
const { fragmentOf, scrollToFragment, updateTargetElement } = require("renderer/window/fragments");
const { HashChangeEvent, PopStateEvent } = require("renderer/window/navigation-events");
const { fireBeforeUnload } = require("renderer/window/page-transitions");

/**
 * @typedef {object} Entry
 * @property {string} url
 * @property {unknown} data A clone that no page code has seen.
 * @property {"auto" | "manual"} scrollRestoration
 * @property {{ x: number, y: number }} [scroll] Where the viewport was when the entry was left.
 */

/** As in Chromium, the oldest entry makes way once there are this many. */
const MAX_ENTRIES = 50;

const window = globalThis;

/** @type {Entry[]} */
const entries = [{ url: state.url, data: null, scrollRestoration: "auto" }];
let index = 0;
/** @type {unknown} `history.state` */
let currentData = null;

const currentEntry = () => entries[index];
const historyState = () => currentData;
/** A tab and its frames have one history, which only the browser process knows in full. */
const isJoint = () => state.isFrame || state.hasFrames;
const historyLength = () =>
  isJoint() ? native.jointHistoryLength() : state.historyBefore + entries.length + state.historyAfter;

/** @param {boolean} pushed */
function activateCurrentEntry(pushed) {
  const { url, data } = entries[index];
  state.url = url;
  currentData = structuredClone(data)[0];
  updateBaseUrl();
  native.notifyHistory(url, pushed);
}

/**
 * https://html.spec.whatwg.org/multipage/browsing-the-web.html#url-and-history-update-steps
 * @param {string} url
 * @param {unknown} data
 * @param {"push" | "replace"} handling
 */
function updateUrlAndHistory(url, data, handling) {
  const { scrollRestoration } = entries[index];
  if (handling === "push") {
    entries[index].scroll = viewportScroll();
    entries.length = index + 1;
    state.historyAfter = 0;
    if (entries.length === MAX_ENTRIES) entries.shift();
    index = entries.length;
  }
  entries[index] = { url, data, scrollRestoration };
  activateCurrentEntry(handling === "push");
}

/**
 * `popstate` fires at once, and `hashchange` in a task of its own.
 * @param {string} oldURL
 */
function announceEntryChange(oldURL) {
  const newURL = state.url;
  dispatchTrusted(window, new PopStateEvent("popstate", { state: currentData }));
  // Chromium, unlike the specification, wants the rest of the URL to be the same.
  if (fragmentOf(oldURL) === fragmentOf(newURL) || split(oldURL, "#")[0] !== split(newURL, "#")[0]) return;
  queueTask("dom-manipulation", "hash-change", () => {
    dispatchTrusted(window, new HashChangeEvent("hashchange", { oldURL, newURL }));
  });
}

/**
 * https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid
 * @param {string} url
 * @param {"push" | "replace"} handling
 */
function navigateToFragment(url, handling) {
  const oldUrl = state.url;
  updateUrlAndHistory(url, null, handling);
  scrollToFragment();
  announceEntryChange(oldUrl);
}

/** @param {number} target An index of `entries`. */
function moveToOwnEntry(target) {
  const oldUrl = state.url;
  entries[index].scroll = viewportScroll();
  index = target;
  activateCurrentEntry(false);
  updateTargetElement();
  const { scroll, scrollRestoration } = entries[index];
  if (scroll && scrollRestoration === "auto") scrollToPosition(null, scroll.x, scroll.y);
  announceEntryChange(oldUrl);
}

/** @param {number} delta */
function traverseOwnEntries(delta) {
  if (entries[index + delta]) moveToOwnEntry(index + delta);
}

/** @param {number} delta */
function applyTraversal(delta) {
  const target = index + delta;
  if (target >= 0 && target < entries.length) {
    native.notifyTraversed(delta);
    return moveToOwnEntry(target);
  }
  const documents = target < 0 ? target : target - entries.length + 1;
  if (documents < -state.historyBefore || documents > state.historyAfter) return;
  if (fireBeforeUnload()) native.traverse(documents);
}

/**
 * Two tasks, like Chromium's trip to its browser process and back: whatever the calling script
 * queued runs before the entry changes.
 * @param {number} delta Not 0.
 */
function traverseBy(delta) {
  if (isJoint()) return native.traverseJointHistory(delta);
  queueTask("navigation", "traversal-requested", () => {
    queueTask("navigation", "traversal", () => applyTraversal(delta));
  });
}

module.exports = {
  currentEntry,
  historyLength,
  historyState,
  navigateToFragment,
  traverseBy,
  traverseOwnEntries,
  updateUrlAndHistory,
};
