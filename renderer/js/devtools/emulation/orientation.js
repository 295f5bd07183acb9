// How an emulated phone is held. https://w3c.github.io/screen-orientation/

const { replaceAll, toLowerCase } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, defineMembers, requireInternal } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { requestUpdate, steps } = require("renderer/rendering/update");
const { Screen } = require("renderer/window/screen");

/** @type {{ type: string, angle: number } | undefined} */
let current;

class ScreenOrientation extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get type() {
    return current?.type;
  }

  get angle() {
    return current?.angle;
  }
}
defineInterface(ScreenOrientation);
defineEventHandlers(ScreenOrientation.prototype, ["change"]);

const orientation = new ScreenOrientation(INTERNAL);

defineMembers(Screen.prototype, {
  get orientation() {
    return orientation;
  },
});

// https://compat.spec.whatwg.org/#windoworientation-interface
defineEventHandlers(globalThis, ["orientationchange"]);
defineMembers(globalThis, {
  get orientation() {
    return current?.angle === 270 ? -90 : current?.angle;
  },
});

function announce() {
  steps.reportOrientation = undefined;
  fireEvent(orientation, "change");
  fireEvent(globalThis, "orientationchange");
}

/** The protocol writes the type as "portraitPrimary". */
function turnScreen({ type, angle } = { type: "portraitPrimary", angle: 0 }) {
  const old = current;
  current = { type: toLowerCase(replaceAll(type, /[A-Z]/g, "-$&")), angle };
  if (!old || old.angle === angle) return;
  steps.reportOrientation = announce;
  requestUpdate();
}

module.exports = { turnScreen };
