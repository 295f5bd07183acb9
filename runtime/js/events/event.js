// https://dom.spec.whatwg.org/#interface-event

const { ENUMERABLE, defineAccessor, timeStamp } = require("runtime/native");
const { create, getOwnPropertyDescriptor, push } = require("runtime/intrinsics");
const { defineInterface, illegalInvocation, requireArguments, toDictionary } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { STATE } = require("runtime/events/slots");

// An event's flags share one number, because every property makes an event dearer to create.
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

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {number} flags
 * @property {number} timeStamp
 * @property {any} target
 * @property {any} currentTarget
 * @property {number} phase
 * @property {unknown} [data]
 * @property {any[] | null} [path] During dispatch, unless the target is all of it.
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
 * The same for an event that carries data, in as few steps as can be: one is made for every message.
 * @type {(prototype: object, type: string, data: unknown) => any}
 */
function createEventWithData(prototype, type, data) {
  const event = create(prototype);
  event[STATE] = {
    type,
    flags: TRUSTED,
    timeStamp: timeStamp(),
    target: null,
    currentTarget: null,
    phase: 0,
    data,
  };
  return defineAccessor(event, "isTrusted", isTrusted, undefined, ENUMERABLE);
}

/** @type {object[]} */
const pinned = [];

/**
 * The engine frees an object's layout with the last object that has it, and would build those of an
 * event anew for each message. This keeps one object at every stage of an event's making.
 * @param {object} prototype
 */
function pinLayouts(prototype) {
  const event = createEventWithData(prototype, "", undefined);
  const half = create(prototype);
  half[STATE] = null;
  for (const object of [create(prototype), half, event]) push(pinned, object);
  let stage = {};
  for (const key in event[STATE]) push(pinned, (stage = { ...stage, [key]: null }));
}

/**
 * The common part of `initEvent` and its kin. False when the event is being dispatched, and so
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
    const { path, currentTarget } = stateOf(this);
    if (currentTarget === null) return [];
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
defineInterface(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

module.exports = {
  Event,
  createEvent,
  createEventWithData,
  initializeEvent,
  pinLayouts,
  setCanceledFlag,
  stateOf,
  BUBBLES,
  CANCELABLE,
  CANCELED,
  COMPOSED,
  DISPATCHING,
  IN_PASSIVE_LISTENER,
  STOPPED,
  STOPPED_IMMEDIATELY,
  TRUSTED,
  UNINITIALIZED,
};
