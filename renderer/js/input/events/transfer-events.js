// The events that carry a `DataTransfer`. https://html.spec.whatwg.org/multipage/dnd.html#the-dragevent-interface
// and https://w3c.github.io/clipboard-apis/#clipboard-event-interfaces

const { Event } = require("runtime/events/event");
const { eventInterface, types } = require("renderer/input/events/event-interface");
const { MouseEvent } = require("renderer/input/events/mouse-events");

module.exports = {
  ClipboardEvent: eventInterface("ClipboardEvent", Event, { fields: { clipboardData: types.dataTransfer } }),
  DragEvent: eventInterface("DragEvent", MouseEvent, { fields: { dataTransfer: types.dataTransfer } }),
};
