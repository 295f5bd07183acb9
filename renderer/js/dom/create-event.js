// The old way to make an event. https://dom.spec.whatwg.org/#dom-document-createevent

const { Event, UNINITIALIZED, stateOf } = require("runtime/events/event");
const { failure } = require("renderer/dom/errors");
const { asciiLowercase } = require("renderer/dom/infra");
const { eventInterface } = require("renderer/dom/registry");

/** @type {Record<string, string | null>} */
const INTERFACE_NAMES = {
  __proto__: null,
  animationevent: "AnimationEvent",
  beforeunloadevent: "BeforeUnloadEvent",
  closeevent: "CloseEvent",
  compositionevent: "CompositionEvent",
  customevent: "CustomEvent",
  dragevent: "DragEvent",
  errorevent: "ErrorEvent",
  event: "Event",
  events: "Event",
  focusevent: "FocusEvent",
  hashchangeevent: "HashChangeEvent",
  htmlevents: "Event",
  keyboardevent: "KeyboardEvent",
  keyboardevents: "KeyboardEvent",
  messageevent: "MessageEvent",
  mouseevent: "MouseEvent",
  mouseevents: "MouseEvent",
  pagetransitionevent: "PageTransitionEvent",
  popstateevent: "PopStateEvent",
  storageevent: "StorageEvent",
  svgevents: "Event",
  textevent: "TextEvent",
  transitionevent: "TransitionEvent",
  uievent: "UIEvent",
  uievents: "UIEvent",
  wheelevent: "WheelEvent",
};

/**
 * Polyfills replace `Event` and `CustomEvent` with functions that call `createEvent`, so those two
 * must not be taken from the window.
 * @type {(name: string) => any}
 */
function interfaceNamed(name) {
  if (name === "Event") return Event;
  if (name === "CustomEvent") return require("runtime/events/custom-event").CustomEvent;
  return eventInterface(name) ?? /** @type {any} */ (globalThis)[name];
}

/** @param {string} alias */
function createEventByName(alias) {
  const name = INTERFACE_NAMES[asciiLowercase(alias)];
  const Interface = name && interfaceNamed(name);
  if (!Interface) {
    throw failure(
      "Document.createEvent",
      "NotSupportedError",
      `The provided event type ('${alias}') is invalid.`,
    );
  }
  const event = new Interface("");
  stateOf(event).flags |= UNINITIALIZED;
  return event;
}

module.exports = { createEventByName };
