// https://w3c.github.io/screen-orientation/#screenorientation-interface

const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");

/** Only a driver turns the screen. */
const current = { type: "landscape-primary", angle: 0 };

class ScreenOrientation extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get type() {
    return current.type;
  }

  get angle() {
    return current.angle;
  }
}
defineInterface(ScreenOrientation);
defineEventHandlers(ScreenOrientation.prototype, ["change"]);

module.exports = { ScreenOrientation, current, orientation: new ScreenOrientation(INTERNAL) };
