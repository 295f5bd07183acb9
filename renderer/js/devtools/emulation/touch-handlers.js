// Only a device with a touch screen has `ontouchstart` and its kin, which is how pages recognise one.
// https://w3c.github.io/touch-events/#conditionally-exposing-legacy-touch-event-apis

const { defineEventHandlers } = require("runtime/events/handlers");

const TYPES = ["touchstart", "touchmove", "touchend", "touchcancel"];

defineEventHandlers(globalThis, TYPES);
defineEventHandlers(require("renderer/dom/document").Document.prototype, TYPES);
defineEventHandlers(require("renderer/html/html-element").HTMLElement.prototype, TYPES);
