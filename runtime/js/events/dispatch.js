// Dispatching events. https://dom.spec.whatwg.org/#dispatching-events

const { runCallback } = require("runtime/native");
const { TypeError, apply } = require("runtime/intrinsics");
const {
  ACTIVATION,
  GET_PARENT,
  IS_MOUSE_EVENT,
  LISTENERS,
  RETARGET,
  STATE,
} = require("runtime/events/slots");
const { CAPTURE, HANDLER, ONCE, PASSIVE, REMOVED, removeListener } = require("runtime/events/listeners");
const { runHandler } = require("runtime/events/handlers");
const {
  AT_TARGET,
  BUBBLES,
  BUBBLING_PHASE,
  CANCELABLE,
  CANCELED,
  CAPTURING_PHASE,
  COMPOSED,
  DISPATCHING,
  Event,
  IN_PASSIVE_LISTENER,
  STOPPED,
  STOPPED_IMMEDIATELY,
  TRUSTED,
  createEvent,
  stateOf,
} = require("runtime/events/event");

/** @import { EventState } from "runtime/events/event" */
/** @import { Listener } from "runtime/events/listeners" */
/** @import { Retargeting } from "runtime/events/slots" */

/** @type {Record<string, string | null>} */
const LEGACY_TYPES = {
  __proto__: null,
  animationend: "webkitAnimationEnd",
  animationiteration: "webkitAnimationIteration",
  animationstart: "webkitAnimationStart",
  transitionend: "webkitTransitionEnd",
};

/** @type {Event | undefined} */
let current;

/** `window.event` */
const currentEvent = () => current;

/**
 * Returns false if the event was canceled.
 * @param {any} target
 * @param {any} event
 * @param {any} shownTarget What `event.target` says: the document, for the window's "load".
 */
function dispatch(target, event, shownTarget = target) {
  const state = stateOf(event);
  state.flags |= DISPATCHING;
  state.target = shownTarget;
  const path = target[GET_PARENT] === undefined ? null : (state.path = pathFrom(target, state));
  const retargeting = path && target[RETARGET]?.(path, event);
  const activated = path && state.type === "click" && event[IS_MOUSE_EVENT] && activationTarget(path, state);
  const saved = activated && activated[ACTIVATION].before?.(activated, event);

  const outerEvent = current;
  current = event;
  try {
    if (retargeting) {
      travelThroughShadowTrees(path, retargeting, event, state, outerEvent);
    } else if (path) {
      travel(path, event, state);
    } else {
      state.phase = AT_TARGET;
      invoke(target, event, state, CAPTURE);
      invoke(target, event, state, 0);
    }
  } finally {
    current = outerEvent;
    state.phase = 0;
    state.currentTarget = null;
    state.flags &= ~(DISPATCHING | STOPPED | STOPPED_IMMEDIATELY);
    if (path) state.path = null;
  }

  if (retargeting) {
    state.retargeting = null;
    // Activation behaviors look at the real target.
    state.target = target;
  }
  if (activated) {
    if (state.flags & CANCELED) activated[ACTIVATION].canceled?.(activated, event, saved);
    else activated[ACTIVATION].run(activated, event, saved);
  }
  if (retargeting) state.target = retargeting.finish();
  return (state.flags & CANCELED) === 0;
}

/** @type {(target: any, state: EventState) => any[]} */
function pathFrom(target, state) {
  const path = [];
  for (let item = target; item; item = item[GET_PARENT]?.(state.type, state)) path[path.length] = item;
  return path;
}

/** @type {(path: any[], state: EventState) => any} */
function activationTarget(path, state) {
  for (let i = 0; i < path.length && (i === 0 || state.flags & BUBBLES); i++) {
    const behavior = path[i][ACTIVATION];
    if (behavior && (behavior.applies?.(path[i]) ?? true)) return path[i];
  }
  return null;
}

/**
 * Down from the root to the target, and up again if the event bubbles.
 * @type {(path: any[], event: Event, state: EventState) => void}
 */
function travel(path, event, state) {
  for (let i = path.length - 1; i >= 0; i--) {
    if (path[i][LISTENERS] === null) continue;
    state.phase = i === 0 ? AT_TARGET : CAPTURING_PHASE;
    invoke(path[i], event, state, CAPTURE);
  }
  const reach = state.flags & BUBBLES ? path.length : 1;
  for (let i = 0; i < reach; i++) {
    if (path[i][LISTENERS] === null) continue;
    state.phase = i === 0 ? AT_TARGET : BUBBLING_PHASE;
    invoke(path[i], event, state, 0);
  }
}

/**
 * The same, but each host on the way is a target too, and so hears even an event that does not bubble.
 * @type {(path: any[], retargeting: Retargeting, event: Event, state: EventState, outerEvent?: Event) => void}
 */
function travelThroughShadowTrees(path, retargeting, event, state, outerEvent) {
  const { targets, inShadowTree } = retargeting;
  state.retargeting = retargeting;
  /** @type {(index: number, phase: number, capture: number) => void} */
  const visit = (index, phase, capture) => {
    if (path[index][LISTENERS] === null) return;
    state.target = targets[index];
    state.phase = targets[index] === path[index] ? AT_TARGET : phase;
    retargeting.showRelatedTarget(index);
    // `window.event` would show the inside of a shadow tree to all scripts.
    current = inShadowTree[index] ? outerEvent : event;
    invoke(path[index], event, state, capture);
  };
  for (let i = path.length - 1; i >= 0; i--) visit(i, CAPTURING_PHASE, CAPTURE);
  for (let i = 0; i < path.length; i++) {
    if (state.flags & BUBBLES || targets[i] === path[i]) visit(i, BUBBLING_PHASE, 0);
  }
}

/**
 * https://dom.spec.whatwg.org/#concept-event-listener-invoke
 * @type {(target: any, event: Event, state: EventState, capture: number) => void}
 */
function invoke(target, event, state, capture) {
  const lists = target[LISTENERS];
  if (!lists || state.flags & STOPPED) return;
  const { type } = state;
  if (lists[type] !== undefined) return innerInvoke(lists[type], target, event, state, capture);

  const legacyType = state.flags & TRUSTED && LEGACY_TYPES[type];
  if (!legacyType || lists[legacyType] === undefined) return;
  state.type = legacyType;
  innerInvoke(lists[legacyType], target, event, state, capture);
  state.type = type;
}

/** @type {(list: Listener[], target: any, event: Event, state: EventState, capture: number) => void} */
function innerInvoke(list, target, event, state, capture) {
  state.currentTarget = target;
  // A listener that is added from here on is for later events.
  for (let i = 0, { length } = list; i < length; i++) {
    const listener = list[i];
    const { callback, flags } = listener;
    if ((flags & (REMOVED | CAPTURE)) !== capture) continue;
    if (flags & ONCE) removeListener(target, state.type, listener);
    if (flags & PASSIVE) state.flags |= IN_PASSIVE_LISTENER;

    // Microtasks run after each of these calls, unless a script dispatched the event.
    if (flags & HANDLER) runHandler(listener, target, event, state);
    else if (typeof callback === "function") runCallback(callback, target, event);
    else runCallback(callHandleEvent, callback, event);

    if (flags & PASSIVE) state.flags &= ~IN_PASSIVE_LISTENER;
    if (state.flags & STOPPED_IMMEDIATELY) return;
  }
}

/**
 * @this {any}
 * @param {Event} event
 */
function callHandleEvent(event) {
  const { handleEvent } = this;
  if (typeof handleEvent !== "function") throw new TypeError("The listener's handleEvent is not a function.");
  apply(handleEvent, this, [event]);
}

/**
 * Dispatches, as trusted, an event that glue has constructed. False if it was canceled.
 * @type {(target: any, event: any, shownTarget?: any) => boolean}
 */
function dispatchTrusted(target, event, shownTarget = target) {
  event[STATE].flags |= TRUSTED;
  return dispatch(target, event, shownTarget);
}

/**
 * "Fire an event": a plain, trusted Event. False if it was canceled.
 * @param {any} target
 * @param {string} type
 * @param {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} [init]
 */
function fireEvent(target, type, init) {
  const flags =
    init &&
    (init.bubbles ? BUBBLES : 0) | (init.cancelable ? CANCELABLE : 0) | (init.composed ? COMPOSED : 0);
  return dispatch(target, createEvent(Event.prototype, type, flags));
}

module.exports = { currentEvent, dispatch, dispatchTrusted, fireEvent };
