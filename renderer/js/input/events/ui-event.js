// https://w3c.github.io/uievents/#events-uievents

const { requireArguments } = require("runtime/webidl");
const { Event, initializeEvent } = require("runtime/events/event");
const { eventInterface, fieldsOf, types } = require("renderer/input/events/event-interface");

const UIEvent = eventInterface("UIEvent", Event, {
  fields: { detail: types.long, view: types.window, which: types.unsigned },
  members: {
    /** @param {string} type */
    initUIEvent(type, bubbles = false, cancelable = false, view = null, detail = 0) {
      requireArguments(arguments.length, 1, "UIEvent.initUIEvent");
      initializeUiEvent(this, type, bubbles, cancelable, view, detail);
    },
  },
});

/**
 * The start of every legacy `init...Event` method. False while the event may not be changed.
 * @type {(event: any, type: unknown, bubbles: unknown, cancelable: unknown, view: unknown, detail?: any) => boolean}
 */
function initializeUiEvent(event, type, bubbles, cancelable, view, detail = 0) {
  const fields = fieldsOf(event);
  const window = types.window(view, "UIEvent.initUIEvent");
  if (!initializeEvent(event, type, bubbles, cancelable)) return false;
  fields.view = window;
  fields.detail = detail | 0;
  return true;
}

const FocusEvent = eventInterface("FocusEvent", UIEvent, { fields: { relatedTarget: types.target } });

/** What mouse and keyboard events share. https://w3c.github.io/uievents/#event-modifier-initializers */
const modifiers = {
  fields: { altKey: types.boolean, ctrlKey: types.boolean, metaKey: types.boolean, shiftKey: types.boolean },

  /** @type {(fields: Record<string, any>, init: any) => void} */
  readLocks(fields, init) {
    fields.locks = {
      __proto__: null,
      AltGraph: !!init?.modifierAltGraph,
      CapsLock: !!init?.modifierCapsLock,
      Fn: !!init?.modifierFn,
      NumLock: !!init?.modifierNumLock,
      ScrollLock: !!init?.modifierScrollLock,
      Symbol: !!init?.modifierSymbol,
    };
  },

  /** @param {string} key */
  getModifierState(key) {
    const { altKey, ctrlKey, metaKey, shiftKey, locks } = fieldsOf(this);
    const held = { __proto__: locks, Alt: altKey, Control: ctrlKey, Meta: metaKey, Shift: shiftKey };
    return /** @type {any} */ (held)[key] === true;
  },
};

module.exports = { FocusEvent, UIEvent, initializeUiEvent, modifiers };
