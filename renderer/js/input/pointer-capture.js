// https://w3c.github.io/pointerevents/#pointer-capture

const { domException } = require("runtime/webidl");

/** @import { Node } from "renderer/native" */

const MOUSE_ID = 1;

/** @type {{ pressed: boolean, target: Node | null }} The element that has asked for the rest of this press. */
const capture = { pressed: false, target: null };

/** @param {number} pointerId */
function requireMouse(pointerId) {
  if ((pointerId | 0) !== MOUSE_ID)
    throw domException("NotFoundError", "No active pointer with the given id is found.");
}

const elementMembers = {
  /** @param {number} pointerId */
  setPointerCapture(pointerId) {
    requireMouse(pointerId);
    if (capture.pressed) capture.target = this;
  },

  /** @param {number} pointerId */
  releasePointerCapture(pointerId) {
    requireMouse(pointerId);
    if (capture.target === this) capture.target = null;
  },

  /** @param {number} pointerId */
  hasPointerCapture(pointerId) {
    return (pointerId | 0) === MOUSE_ID && capture.target === this;
  },
};

module.exports = { MOUSE_ID, capture, elementMembers };
