// The events of fingers on a screen. They tap, but never pan or zoom. https://w3c.github.io/touch-events/

const { Map } = require("runtime/intrinsics");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { filter, map } = require("renderer/dom/infra");
const { noteInputDevice } = require("renderer/html/focus");
const { popovers } = require("renderer/html/top-layer");
const { elementAt } = require("renderer/input/aiming");
const { PointerEvent } = require("renderer/input/events/mouse-events");
const { Touch, TouchEvent } = require("renderer/input/events/touch-events");
const { crossBoundaries, imitateClick, initAt, withAncestors } = require("renderer/input/mouse");
const { MOUSE_ID, announceCapture, captures } = require("renderer/input/pointer-capture");
const { viewportScroll } = require("renderer/rendering/scrolling");

/** @import { Node } from "renderer/native" */
/** @import { Fire, Point } from "renderer/input/mouse" */
/** @import { Capture } from "renderer/input/pointer-capture" */

/**
 * @typedef {object} Finger
 * @property {number} id
 * @property {number} pointerId
 * @property {boolean} isPrimary
 * @property {Node} target What it first touched.
 * @property {Point} origin
 * @property {Point} point
 * @property {object} shape Members of `TouchInit`.
 * @property {Capture} capture
 * @property {boolean} mayTap
 */

/** A finger that moves further than this, in pixels, makes no tap. */
const SLOP = 15;

/** @type {Map<number, Finger>} */
const fingers = new Map();
let lastPointerId = MOUSE_ID;

/** @type {(finger: Finger) => Fire} */
const firingFor =
  ({ capture, isPrimary, point, pointerId }) =>
  (target, type, init) => {
    const buttons = Number(capture.pressed);
    const pointer = {
      pointerId,
      pointerType: "touch",
      isPrimary,
      buttons,
      pressure: buttons,
      width: 2,
      height: 2,
    };
    return dispatchTrusted(target, new PointerEvent(type, { ...initAt(type, point), ...pointer, ...init }));
  };

/** @param {Finger} finger */
function touchOf({ id, point, shape, target }) {
  const { x, y } = viewportScroll();
  return new Touch({
    ...initAt("", point),
    ...shape,
    identifier: id,
    target,
    pageX: point[0] + x,
    pageY: point[1] + y,
  });
}

/** @type {(finger: Finger, type: string) => void} */
function fireTouchEvent(finger, type) {
  const down = [...fingers.values()];
  const lists = {
    touches: map(down, touchOf),
    targetTouches: map(
      filter(down, ({ target }) => target === finger.target),
      touchOf,
    ),
    changedTouches: [touchOf(finger)],
  };
  const init = { ...initAt(type, finger.point), ...lists, cancelable: type !== "touchcancel" };
  if (!dispatchTrusted(finger.target, new TouchEvent(type, init))) finger.mayTap = false;
}

/** @type {(id: number, target: Node, point: Point, shape: object) => void} */
function putDown(id, target, point, shape) {
  if (popovers.length > 0) require("renderer/html/popover").lightDismiss(target, true);
  noteInputDevice("pointer");
  const [isPrimary, pointerId] = [fingers.size === 0, ++lastPointerId];
  // A finger is captured by what it touches.
  const capture = (captures[pointerId] = { pressed: true, target, holder: null });
  const finger = {
    id,
    pointerId,
    isPrimary,
    target,
    origin: point,
    point,
    shape,
    capture,
    mayTap: isPrimary,
  };
  for (const other of fingers.values()) other.mayTap = false;
  fingers.set(id, finger);
  crossBoundaries([], withAncestors(target), "pointer", firingFor(finger));
  firingFor(finger)(target, "pointerdown");
  fireTouchEvent(finger, "touchstart");
}

/** @param {Finger} finger */
function pointerTargetOf(finger) {
  announceCapture(finger.capture, firingFor(finger));
  return finger.capture.target ?? elementAt(finger.point) ?? finger.target;
}

/** @type {(finger: Finger, point: Point) => void} */
function slide(finger, point) {
  if (point[0] === finger.point[0] && point[1] === finger.point[1]) return;
  finger.point = point;
  if (Math.hypot(point[0] - finger.origin[0], point[1] - finger.origin[1]) > SLOP) finger.mayTap = false;
  firingFor(finger)(pointerTargetOf(finger), "pointermove", { button: -1 });
  fireTouchEvent(finger, "touchmove");
}

/** @type {(finger: Finger, isCanceled: boolean) => void} */
function lift(finger, isCanceled) {
  const { capture, point, pointerId } = finger;
  const fire = firingFor(finger);
  capture.pressed = false;
  const target = pointerTargetOf(finger);
  if (popovers.length > 0 && !isCanceled) require("renderer/html/popover").lightDismiss(target, false);
  fire(target, isCanceled ? "pointercancel" : "pointerup", { cancelable: !isCanceled });
  capture.target = null;
  announceCapture(capture, fire);
  crossBoundaries(withAncestors(target), [], "pointer", fire);
  delete captures[pointerId];
  fingers.delete(finger.id);
  fireTouchEvent(finger, isCanceled ? "touchcancel" : "touchend");
  const tapped = finger.mayTap && !isCanceled && elementAt(point);
  if (tapped) imitateClick(tapped, point, pointerId);
}

module.exports = { fingers, lift, putDown, slide };
