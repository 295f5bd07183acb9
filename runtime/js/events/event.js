// https://dom.spec.whatwg.org/#interface-event

const { ENUMERABLE, defineAccessor, timeStamp } = require("runtime/native");
const { create, getOwnPropertyDescriptor } = require("runtime/intrinsics");
const { defineInterface, illegalInvocation, requireArguments, toDictionary } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { STATE } = require("runtime/events/slots");

// An event's flags share one number, because every property makes an event slower to create.
const BUBBLES = 1;
const CANCELABLE = 2;
const COMPOSED = 4;
const TRUSTED = 8;
const CANCELED = 16;
const STOPPED = 32;
const STOPPED_IMMEDIATELY = 64;
const IN_PASSIVE_LISTENER = 128;
const DISPATCHING = 256;
/** Made by `document.createEvent`, and `initEvent` has not been called. */
const UNINITIALIZED = 512;

const CAPTURING_PHASE = 1;
const AT_TARGET = 2;
const BUBBLING_PHASE = 3;

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {number} flags
 * @property {number} timeStamp
 * @property {any} target
 * @property {any} currentTarget
 * @property {number} phase
 * @property {unknown} [data]
 * @property {boolean} [hasListenerThrown] IndexedDB then aborts the event's transaction.
 * @property {any[] | null} [path] During dispatch, unless the target is all of it.
 * @property {import("runtime/events/slots").Retargeting | null} [retargeting] During dispatch through shadow trees.
 */

/** @type {(event: any) => EventState} */
function stateOf(event) {
  const state = event?.[STATE];
  if (state === undefined) throw illegalInvocation();
  return state;
}

/** `isTrusted` is an own property of every event, so that no page can forge it on the prototype. */
const isTrusted = getOwnPropertyDescriptor(
  {
    get isTrusted() {
      return (stateOf(this).flags & TRUSTED) !== 0;
    },
  },
  "isTrusted",
)?.get;

/** @type {(event: any, type: string, flags: number) => any} */
function setUp(event, type, flags) {
  event[STATE] = { type, flags, timeStamp: timeStamp(), target: null, currentTarget: null, phase: 0 };
  return defineAccessor(event, "isTrusted", isTrusted, undefined, ENUMERABLE);
}

/**
 * "Create an event": a trusted one, for which no constructor runs.
 * @type {(prototype: object, type: string, flags?: number) => any}
 */
const createEvent = (prototype, type, flags = 0) => setUp(create(prototype), type, flags | TRUSTED);

/**
 * The common part of `initEvent` and related APIs. False when the event is being dispatched, and so
 * may not be changed.
 * @type {(event: unknown, type: unknown, bubbles: unknown, cancelable: unknown) => boolean}
 */
function initializeEvent(event, type, bubbles, cancelable) {
  const state = stateOf(event);
  const name = `${type}`;
  if (state.flags & DISPATCHING) return false;
  state.type = name;
  state.flags = (state.flags & COMPOSED) | (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0);
  state.target = null;
  return true;
}

/** @param {EventState} state */
function setCanceledFlag(state) {
  if ((state.flags & (CANCELABLE | IN_PASSIVE_LISTENER)) === CANCELABLE) state.flags |= CANCELED;
}

class Event {
  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    if (arguments.length === 0) requireArguments(0, 1, "Event");
    const name = `${type}`;
    let flags = 0;
    if (init !== undefined) {
      const { bubbles, cancelable, composed } = toDictionary(init, "Event");
      flags = (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0) | (composed ? COMPOSED : 0);
    }
    setUp(this, name, flags);
  }

  get type() {
    return stateOf(this).type;
  }
  get target() {
    return stateOf(this).target;
  }
  get srcElement() {
    return stateOf(this).target;
  }
  get currentTarget() {
    return stateOf(this).currentTarget;
  }
  get eventPhase() {
    return stateOf(this).phase;
  }
  get bubbles() {
    return (stateOf(this).flags & BUBBLES) !== 0;
  }
  get cancelable() {
    return (stateOf(this).flags & CANCELABLE) !== 0;
  }
  get composed() {
    return (stateOf(this).flags & COMPOSED) !== 0;
  }
  get defaultPrevented() {
    return (stateOf(this).flags & CANCELED) !== 0;
  }
  get timeStamp() {
    return stateOf(this).timeStamp - settings.startTime;
  }

  get cancelBubble() {
    return (stateOf(this).flags & STOPPED) !== 0;
  }
  set cancelBubble(value) {
    if (value) stateOf(this).flags |= STOPPED;
  }

  get returnValue() {
    return (stateOf(this).flags & CANCELED) === 0;
  }
  set returnValue(value) {
    if (!value) setCanceledFlag(stateOf(this));
  }

  composedPath() {
    const { path, currentTarget, retargeting } = stateOf(this);
    if (currentTarget === null) return [];
    if (retargeting) return retargeting.pathSeenBy(currentTarget);
    return path ? [...path] : [currentTarget];
  }

  stopPropagation() {
    stateOf(this).flags |= STOPPED;
  }

  stopImmediatePropagation() {
    stateOf(this).flags |= STOPPED | STOPPED_IMMEDIATELY;
  }

  preventDefault() {
    setCanceledFlag(stateOf(this));
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, 1, "Event.initEvent");
    initializeEvent(this, type, bubbles, cancelable);
  }
}
defineInterface(Event, { NONE: 0, CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE });

module.exports = {
  Event,
  createEvent,
  initializeEvent,
  setCanceledFlag,
  stateOf,
  AT_TARGET,
  BUBBLES,
  BUBBLING_PHASE,
  CANCELABLE,
  CANCELED,
  CAPTURING_PHASE,
  COMPOSED,
  DISPATCHING,
  IN_PASSIVE_LISTENER,
  STOPPED,
  STOPPED_IMMEDIATELY,
  TRUSTED,
  UNINITIALIZED,
};
