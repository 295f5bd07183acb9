// The events of keys and of the text that they enter. https://w3c.github.io/uievents/#events-keyboardevents

const { requireArguments } = require("runtime/webidl");
const { forEach } = require("renderer/html/lists");
const { eventInterface, fieldsOf, types } = require("renderer/input/events/event-interface");
const { UIEvent, initializeUiEvent, modifiers } = require("renderer/input/events/ui-event");

const { boolean, nullableString, string, unsigned } = types;

const KeyboardEvent = eventInterface("KeyboardEvent", UIEvent, {
  fields: {
    ...modifiers.fields,
    charCode: unsigned,
    code: string,
    isComposing: boolean,
    key: string,
    keyCode: unsigned,
    location: unsigned,
    repeat: boolean,
  },
  finish(fields, init) {
    modifiers.readLocks(fields, init);
    fields.which = fields.keyCode;
  },
  members: {
    getModifierState: modifiers.getModifierState,

    /** @type {(type: string, ...rest: any[]) => void} */
    initKeyboardEvent(
      type,
      bubbles = false,
      cancelable = false,
      view = null,
      key = "",
      location = 0,
      ...held
    ) {
      requireArguments(arguments.length, 1, "KeyboardEvent.initKeyboardEvent");
      if (!initializeUiEvent(this, type, bubbles, cancelable, view)) return;
      const fields = fieldsOf(this);
      fields.key = `${key}`;
      fields.location = location >>> 0;
      forEach(["ctrlKey", "altKey", "shiftKey", "metaKey"], (name, i) => (fields[name] = !!held[i]));
    },
  },
  constants: {
    DOM_KEY_LOCATION_STANDARD: 0,
    DOM_KEY_LOCATION_LEFT: 1,
    DOM_KEY_LOCATION_RIGHT: 2,
    DOM_KEY_LOCATION_NUMPAD: 3,
  },
});

const InputEvent = eventInterface("InputEvent", UIEvent, {
  fields: { data: nullableString, dataTransfer: types.dataTransfer, inputType: string, isComposing: boolean },
  members: {
    getTargetRanges() {
      return [...(fieldsOf(this).targetRanges ?? [])];
    },
  },
});

/** @param {string} name */
const eventWithData = (name) =>
  eventInterface(name, UIEvent, {
    fields: { data: string },
    members: {
      /** @param {string} type */
      [`init${name}`](type, bubbles = false, cancelable = false, view = null, data = "") {
        requireArguments(arguments.length, 1, `${name}.init${name}`);
        if (initializeUiEvent(this, type, bubbles, cancelable, view)) fieldsOf(this).data = `${data}`;
      },
    },
  });

module.exports = {
  CompositionEvent: eventWithData("CompositionEvent"),
  InputEvent,
  KeyboardEvent,
  TextEvent: eventWithData("TextEvent"),
};
