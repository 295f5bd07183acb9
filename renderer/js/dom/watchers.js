// Who needs to hear of changes. While nobody does, a change goes straight to the native tree.

const { privateSymbol } = require("runtime/native");

/** True on a node, or on its prototype, when a change of its own children or attributes takes more work. */
const WATCHED = /** @type {any} */ (privateSymbol("watched"));

const watchers = {
  /** Whether any of the others is in use. */
  any: false,
  /** @type {typeof import("renderer/dom/mutation-queue") | null} Set while some observer observes. */
  observers: null,
  /** @type {typeof import("renderer/dom/ranges/live-ranges") | null} Set while there are ranges. */
  ranges: null,
  /** @type {((node: any, parent: any) => void)[]} Called before a node is removed. */
  removals: [],
  /** @type {typeof import("renderer/frames/adoption") | null} Set once another window's nodes are within reach. */
  realms: null,
};

/** @param {Partial<typeof watchers>} change */
function setWatchers({
  observers = watchers.observers,
  ranges = watchers.ranges,
  removals = watchers.removals,
  realms = watchers.realms,
}) {
  watchers.observers = observers;
  watchers.ranges = ranges;
  watchers.removals = removals;
  watchers.realms = realms;
  watchers.any = realms !== null || observers !== null || ranges !== null || removals.length > 0;
}

/** @type {{ reactions: typeof import("renderer/custom/reactions") | null }} Set once a custom element is defined. */
const customElementHooks = { reactions: null };

/**
 * For a DOM method that makes several changes: custom elements react once all are made.
 * @type {<T>(steps: () => T) => T}
 */
const asOneChange = (steps) =>
  customElementHooks.reactions ? customElementHooks.reactions.batch(steps) : steps();

module.exports = { WATCHED, asOneChange, customElementHooks, setWatchers, watchers };
