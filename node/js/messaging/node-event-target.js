// An EventTarget that also has an emitter's methods, whose listeners get an event's bare value.
// https://nodejs.org/api/events.html#class-nodeeventtarget

const { dispatch } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { hasListeners, listenersOf, removeListener } = require("runtime/events/listeners");
const { LISTENERS } = require("runtime/events/slots");
const { createMessageEvent } = require("runtime/messaging/message-event");

/** A target's method, called when a listener may have been removed. */
const LISTENERS_CHANGED = Symbol("listeners changed");

/** @type {WeakMap<Function, Function>} For each listener given to `on`, the event listener that unwraps for it. */
const unwrappers = new WeakMap();

/** @param {Function} listener */
function unwrapperFor(listener) {
  require("node/validators").validateFunction(listener, "listener");
  if (!unwrappers.has(listener)) {
    const unwrap = (/** @type {any} */ event) =>
      listener.call(event.target, "data" in event ? event.data : (event.detail ?? event));
    unwrappers.set(listener, unwrap);
  }
  return unwrappers.get(listener);
}

class NodeEventTarget extends EventTarget {
  #maxListeners = 10;

  [LISTENERS_CHANGED]() {}

  /** @param {string} type @param {any} listener @param {any} [options] */
  removeEventListener(type, listener, options) {
    super.removeEventListener(type, listener, options);
    this[LISTENERS_CHANGED]();
  }

  /** @param {string} type @param {Function} listener */
  on(type, listener) {
    this.addEventListener(type, unwrapperFor(listener));
    return this;
  }

  /** @param {string} type @param {Function} listener */
  addListener(type, listener) {
    return this.on(type, listener);
  }

  /** @param {string} type @param {Function} listener */
  once(type, listener) {
    this.addEventListener(type, unwrapperFor(listener), { once: true });
    return this;
  }

  /** @param {string} type @param {Function} listener */
  off(type, listener) {
    this.removeEventListener(type, unwrappers.get(listener) ?? listener);
    return this;
  }

  /** @param {string} type @param {Function} listener */
  removeListener(type, listener) {
    return this.off(type, listener);
  }

  /** @param {string} [type] */
  removeAllListeners(type) {
    for (const each of type === undefined ? this.eventNames() : [type]) {
      for (const listener of listenersOf(this, each)) removeListener(this, each, listener);
    }
    this[LISTENERS_CHANGED]();
    return this;
  }

  /** @param {string} type @param {unknown} [value] */
  emit(type, value) {
    const wasHeard = hasListeners(this, type);
    const { CustomEvent } = require("runtime/events/custom-event");
    const isMessage = type === "message" || type === "messageerror";
    dispatch(this, isMessage ? createMessageEvent(type, value) : new CustomEvent(type, { detail: value }));
    return wasHeard;
  }

  eventNames() {
    return Object.keys(Reflect.get(this, LISTENERS));
  }

  /** @param {string} type */
  listenerCount(type) {
    return listenersOf(this, type).length;
  }

  getMaxListeners() {
    return this.#maxListeners;
  }

  /** @param {number} count */
  setMaxListeners(count) {
    this.#maxListeners = count;
  }
}

module.exports = { LISTENERS_CHANGED, NodeEventTarget };
