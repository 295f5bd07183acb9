// https://w3c.github.io/pointerevents/#pointer-capture

const { domException } = require("runtime/webidl");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Capture
 * @property {boolean} pressed
 * @property {Node | null} target The element that has asked for the rest of this press.
 * @property {Node | null} holder The one that has been told that it has it.
 */

const MOUSE_ID = 1;

/** @type {Capture} */
const capture = { pressed: false, target: null, holder: null };

/** @type {Record<number, Capture | undefined>} Of the mouse and of each finger that is down. */
const captures = { [MOUSE_ID]: capture };

/** @param {number} pointerId */
function captureOf(pointerId) {
  const found = captures[pointerId | 0];
  if (!found) throw domException("NotFoundError", "No active pointer with the given id is found.");
  return found;
}

/**
 * "Process pending pointer capture", which precedes each of a pointer's events.
 * @type {(own: Capture, fire: (target: Node, type: string, init: object) => unknown) => void}
 */
function announceCapture(own, fire) {
  const { holder, target } = own;
  if (holder === target) return;
  own.holder = target;
  if (holder) fire(holder, "lostpointercapture", { cancelable: false });
  if (target) fire(target, "gotpointercapture", { cancelable: false });
}

const elementMembers = {
  /** @param {number} pointerId */
  setPointerCapture(pointerId) {
    const own = captureOf(pointerId);
    if (own.pressed) own.target = this;
  },

  /** @param {number} pointerId */
  releasePointerCapture(pointerId) {
    const own = captureOf(pointerId);
    if (own.target === this) own.target = null;
  },

  /** @param {number} pointerId */
  hasPointerCapture(pointerId) {
    return captures[pointerId | 0]?.target === this;
  },
};

module.exports = { MOUSE_ID, announceCapture, capture, captures, elementMembers };
