// A target's event listener list. https://dom.spec.whatwg.org/#eventtarget-event-listener-list
//
// A list is replaced, never changed, so a dispatch can walk it without taking a copy.

const { forgetOnlyListener } = require("runtime/native");
const { LISTENERS, LISTENER_ADDED, PASSIVE_BY_DEFAULT } = require("runtime/events/slots");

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

/** @type {Listener[]} */
const NONE = [];

/** @type {(target: any, type: string) => Listener[]} */
const listenersOf = (target, type) => target[LISTENERS]?.[type] ?? NONE;

/** @type {(target: any, type: string) => boolean} */
const hasListeners = (target, type) => target[LISTENERS]?.[type] !== undefined;

/** @type {(target: any, type: string, callback: unknown, flags: number) => Listener | undefined} */
function findListener(target, type, callback, flags) {
  const list = listenersOf(target, type);
  for (let i = 0; i < list.length; i++) {
    const listener = list[i];
    if (listener.callback === callback && (listener.flags & (CAPTURE | HANDLER)) === (flags & CAPTURE)) {
      return listener;
    }
  }
  return undefined;
}

/** @param {string} type */
function noteChange(type) {
  if (type === "message") forgetOnlyListener();
}

/** @type {(target: any, type: string, listener: Listener) => void} */
function appendListener(target, type, listener) {
  noteChange(type);
  const lists = (target[LISTENERS] ??= { __proto__: null });
  const old = lists[type];
  lists[type] = old === undefined ? [listener] : [...old, listener];
  target[LISTENER_ADDED]?.(type);
}

/** @type {(target: any, type: string, listener: Listener) => void} */
function removeListener(target, type, listener) {
  noteChange(type);
  listener.flags |= REMOVED;
  listener.forgetSignal?.();
  const old = listenersOf(target, type);
  const rest = [];
  for (let i = 0; i < old.length; i++) if (old[i] !== listener) rest[rest.length] = old[i];
  if (rest.length > 0) target[LISTENERS][type] = rest;
  else if (old.length > 0) delete target[LISTENERS][type];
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
  noteChange,
  removeListener,
};
