// https://drafts.csswg.org/css-animations/#events and https://drafts.csswg.org/css-transitions/#transition-events

const { Event } = require("runtime/events/event");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { eventInterface, types } = require("renderer/input/events/event-interface");

const { double, string } = types;

const AnimationEvent = eventInterface("AnimationEvent", Event, {
  fields: { animationName: string, elapsedTime: double, pseudoElement: string },
});

const TransitionEvent = eventInterface("TransitionEvent", Event, {
  fields: { elapsedTime: double, propertyName: string, pseudoElement: string },
});

/** @param {import("renderer/native").AnimationEvent} record */
function fireAnimationEvent({ element, type, name, elapsedTime }) {
  const Interface = type.startsWith("animation") ? AnimationEvent : TransitionEvent;
  const init = { bubbles: true, cancelable: true, animationName: name, propertyName: name, elapsedTime };
  dispatchTrusted(element, new Interface(type, init));
}

module.exports = { AnimationEvent, TransitionEvent, fireAnimationEvent };
