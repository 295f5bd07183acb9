// How an emulated phone is held. https://compat.spec.whatwg.org/#windoworientation-interface

const { replaceAll, toLowerCase } = require("runtime/intrinsics");
const { defineMembers } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");
const { requestUpdate, steps } = require("renderer/rendering/update");
const { current, orientation } = require("renderer/window/screen-orientation");

defineEventHandlers(globalThis, ["orientationchange"]);
defineMembers(globalThis, {
  get orientation() {
    return current.angle === 270 ? -90 : current.angle;
  },
});

function announce() {
  steps.reportOrientation = undefined;
  fireEvent(orientation, "change");
  fireEvent(globalThis, "orientationchange");
}

/**
 * The protocol writes the type as "portraitPrimary".
 * @param {boolean} isAtStart
 */
function turnScreen(isAtStart, { type, angle } = { type: "portraitPrimary", angle: 0 }) {
  const hasTurned = angle !== current.angle;
  current.type = toLowerCase(replaceAll(type, /[A-Z]/g, "-$&"));
  current.angle = angle;
  if (isAtStart || !hasTurned) return;
  steps.reportOrientation = announce;
  requestUpdate();
}

module.exports = { turnScreen };
