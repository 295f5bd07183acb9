// https://dom.spec.whatwg.org/#interface-eventtarget

const { TypeError } = require("runtime/intrinsics");
const {
  defineInterface,
  domException,
  failedTo,
  illegalInvocation,
  isObject,
  requireArguments,
} = require("runtime/webidl");
const { LISTENERS, STATE } = require("runtime/events/slots");
const {
  CAPTURE,
  ONCE,
  PASSIVE,
  appendListener,
  findListener,
  isPassiveByDefault,
  removeListener,
} = require("runtime/events/listeners");
const { DISPATCHING, TRUSTED, UNINITIALIZED } = require("runtime/events/event");
const { dispatch } = require("runtime/events/dispatch");

const global = globalThis;

/**
 * A bare `addEventListener(...)` has no receiver, and means the global object.
 * @type {(receiver: any) => any}
 */
function targetOf(receiver) {
  const target = receiver ?? global;
  if (target[LISTENERS] === undefined) throw illegalInvocation();
  return target;
}

/** @type {(callback: unknown, where: string) => void} */
function checkCallback(callback, where) {
  if (callback === null || callback === undefined || isObject(callback)) return;
  throw new TypeError(`${failedTo(where)}: parameter 2 is not of type 'Object'.`);
}

class EventTarget {
  constructor() {
    // Made now, because nothing can be added to a target that the page has frozen.
    /** @type {any} */ (this)[LISTENERS] = { __proto__: null };
  }

  /**
   * @param {string} type
   * @param {any} callback
   * @param {any} options
   */
  addEventListener(type, callback, options = undefined) {
    const target = targetOf(this);
    if (typeof callback !== "function") {
      requireArguments(arguments.length, 2, "EventTarget.addEventListener");
      checkCallback(callback, "EventTarget.addEventListener");
    }
    const name = `${type}`;
    let flags = 0;
    let passive, signal;
    if (options && isObject(options)) {
      flags = (options.capture ? CAPTURE : 0) | (options.once ? ONCE : 0);
      ({ passive, signal } = options);
    } else if (options) {
      flags = CAPTURE;
    }
    if (passive === undefined ? isPassiveByDefault(target, name) : passive) flags |= PASSIVE;

    const abort = signal === undefined ? undefined : require("runtime/abort");
    if (abort && !abort.isAbortSignal(signal)) {
      throw new TypeError(
        `${failedTo("EventTarget.addEventListener")}: 'signal' is not of type 'AbortSignal'.`,
      );
    }
    if (!callback || abort?.isAborted(signal) || findListener(target, name, callback, flags)) return;

    /** @type {import("runtime/events/listeners").Listener} */
    const listener = { callback, flags };
    if (abort)
      listener.forgetSignal = abort.addAbortAlgorithm(signal, () => removeListener(target, name, listener));
    appendListener(target, name, listener);
  }

  /**
   * @param {string} type
   * @param {any} callback
   * @param {any} options
   */
  removeEventListener(type, callback, options = undefined) {
    const target = targetOf(this);
    requireArguments(arguments.length, 2, "EventTarget.removeEventListener");
    const name = `${type}`;
    checkCallback(callback, "EventTarget.removeEventListener");
    const capture = isObject(options) ? options.capture : options;
    const listener = findListener(target, name, callback, capture ? CAPTURE : 0);
    if (listener) removeListener(target, name, listener);
  }

  /** @param {any} event */
  dispatchEvent(event) {
    const target = targetOf(this);
    const state = event?.[STATE];
    if (state === undefined) {
      requireArguments(arguments.length, 1, "EventTarget.dispatchEvent");
      throw new TypeError(`${failedTo("EventTarget.dispatchEvent")}: parameter 1 is not of type 'Event'.`);
    }
    if (state.flags & (DISPATCHING | UNINITIALIZED)) {
      const why = state.flags & DISPATCHING ? "is already being dispatched" : "provided is uninitialized";
      throw domException("InvalidStateError", `${failedTo("EventTarget.dispatchEvent")}: The event ${why}.`);
    }
    state.flags &= ~TRUSTED;
    return dispatch(target, event);
  }
}
defineInterface(EventTarget);

// Inherited until the first listener, so a target needs no constructor: nodes are made without one.
/** @type {any} */ (EventTarget.prototype)[LISTENERS] = null;

module.exports = { EventTarget, targetOf };
