// A target's event listener list. https://dom.spec.whatwg.org/#eventtarget-event-listener-list
//
// A dispatch walks a list without taking a copy, as far as it reached at the start. So a list only
// grows: a removed listener is marked, and the list is replaced once half of it is marked.

const { noteInterestInLoading } = require("runtime/native");
const { Map, filter, mapSet, uncurry } = require("runtime/intrinsics");
const { LISTENERS, LISTENER_ADDED, PASSIVE_BY_DEFAULT } = require("runtime/events/slots");

const mapGet = uncurry(Map.prototype.get);
const global = globalThis;
const LOADING_EVENTS = {
  __proto__: null,
  DOMContentLoaded: 1,
  readystatechange: 1,
  pageshow: 1,
  pagehide: 1,
};

const CAPTURE = 1;
const ONCE = 2;
const PASSIVE = 4;
const REMOVED = 8;
/** The listener of an `on...` attribute. Its `callback` is the attribute's value. */
const HANDLER = 16;

/**
 * @typedef {object} Listener
 * @property {any} callback
 * @property {number} flags
 * @property {() => void} [forgetSignal] Takes its removal off the AbortSignal that it was given.
 */

/**
 * @typedef {object} Bookkeeping
 * @property {number} [removed] How many of its listeners are marked.
 * @property {Map<unknown, Listener>[]} [byCallback] For a long list: without and with `CAPTURE`.
 */
/** @typedef {Listener[] & Bookkeeping} List */

/** Up to this length, looking through a list costs less than keeping an index of it. */
const SHORT_LIST = 16;

/** @type {Listener[]} */
const NONE = [];

/** @param {Listener} listener */
const isPresent = (listener) => (listener.flags & REMOVED) === 0;

/** @type {(target: any, type: string) => Listener[]} */
function listenersOf(target, type) {
  /** @type {List} */
  const list = target[LISTENERS]?.[type] ?? NONE;
  return list.removed ? (target[LISTENERS][type] = filter(list, isPresent)) : list;
}

/** @type {(target: any, type: string) => boolean} */
const hasListeners = (target, type) => target[LISTENERS]?.[type] !== undefined;

/** @type {(list: List, listener: Listener) => void} */
function addToIndex({ byCallback }, listener) {
  const { callback, flags } = listener;
  if (byCallback && !(flags & (HANDLER | REMOVED))) mapSet(byCallback[flags & CAPTURE], callback, listener);
}

/** @type {(target: any, type: string, callback: unknown, flags: number) => Listener | undefined} */
function findListener(target, type, callback, flags) {
  /** @type {List} */
  const list = target[LISTENERS]?.[type] ?? NONE;
  const capture = flags & CAPTURE;
  if (list.length <= SHORT_LIST) {
    for (let i = 0; i < list.length; i++) {
      if (list[i].callback === callback && (list[i].flags & (CAPTURE | HANDLER | REMOVED)) === capture)
        return list[i];
    }
    return undefined;
  }
  if (list.byCallback === undefined) {
    list.byCallback = [new Map(), new Map()];
    for (let i = 0; i < list.length; i++) addToIndex(list, list[i]);
  }
  const listener = mapGet(list.byCallback[capture], callback);
  return listener && isPresent(listener) ? listener : undefined;
}

/** @type {(target: any, type: string, listener: Listener) => void} */
function appendListener(target, type, listener) {
  const lists = (target[LISTENERS] ??= { __proto__: null });
  const list = (lists[type] ??= []);
  list[list.length] = listener;
  addToIndex(list, listener);
  target[LISTENER_ADDED]?.(type);
  if (type === "load" ? target === global : type in LOADING_EVENTS) noteInterestInLoading();
}

/** @type {(target: any, type: string, listener: Listener) => void} */
function removeListener(target, type, listener) {
  if (!isPresent(listener)) return;
  listener.flags |= REMOVED;
  listener.forgetSignal?.();
  /** @type {List} */
  const list = target[LISTENERS][type];
  const removed = (list.removed = (list.removed ?? 0) + 1);
  if (removed === list.length) delete target[LISTENERS][type];
  else if (2 * removed >= list.length) target[LISTENERS][type] = filter(list, isPresent);
}

/**
 * https://dom.spec.whatwg.org/#default-passive-value
 * @type {(target: any, type: string) => boolean}
 */
function isPassiveByDefault(target, type) {
  const scrolls = type === "touchstart" || type === "touchmove" || type === "wheel" || type === "mousewheel";
  return scrolls && target[PASSIVE_BY_DEFAULT]?.() === true;
}

/**
 * "Erase all event listeners and handlers", for `document.open()`.
 * @param {any} target
 */
function eraseListeners(target) {
  for (const type in target[LISTENERS]) {
    const list = listenersOf(target, type);
    for (let i = 0; i < list.length; i++) removeListener(target, type, list[i]);
  }
}

module.exports = {
  CAPTURE,
  HANDLER,
  ONCE,
  PASSIVE,
  REMOVED,
  appendListener,
  eraseListeners,
  findListener,
  hasListeners,
  isPassiveByDefault,
  listenersOf,
  removeListener,
};
