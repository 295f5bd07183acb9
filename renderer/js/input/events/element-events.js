// The events that HTML's forms, details and dialogs fire.

const { TypeError } = require("runtime/intrinsics");
const { INTERFACE, failedTo } = require("runtime/webidl");
const { Event } = require("runtime/events/event");
const { isNode } = require("renderer/native");
const { isHtmlElement } = require("renderer/dom/names");
const { eventInterface, nullable, types } = require("renderer/input/events/event-interface");

const SubmitEvent = eventInterface("SubmitEvent", Event, {
  fields: { submitter: nullable("HTMLElement", (value) => isNode(value) && isHtmlElement(value)) },
});

const FormDataEvent = eventInterface("FormDataEvent", Event, {
  fields: {
    formData(value, where) {
      if (value?.[INTERFACE] === "FormData") return value;
      throw new TypeError(`${failedTo(where)}: The required member 'formData' is not a FormData.`);
    },
  },
});

const ToggleEvent = eventInterface("ToggleEvent", Event, {
  fields: { newState: types.string, oldState: types.string },
});

module.exports = { FormDataEvent, SubmitEvent, ToggleEvent };
