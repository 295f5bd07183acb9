// The events of a real mouse, in Chromium's order. https://w3c.github.io/pointerevents/#mapping-for-devices-that-support-hover

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { flatClosest, flatContains } = require("renderer/dom/flat-tree");
const { filter, find, includes } = require("renderer/dom/infra");
const { noteInputDevice } = require("renderer/html/focus");
const { CAN_BE_DISABLED, isDisabled } = require("renderer/html/forms/association");
const { push } = require("renderer/html/lists");
const { popovers } = require("renderer/html/top-layer");
const { held } = require("renderer/input/devices");
const { fieldsOf } = require("renderer/input/events/event-interface");
const { MouseEvent, PointerEvent, WheelEvent } = require("renderer/input/events/mouse-events");
const { afterMouseDown } = require("renderer/input/mouse-actions");
const { MOUSE_ID, announceCapture, capture } = require("renderer/input/pointer-capture");

/** @import { Node } from "renderer/native" */
/** @import { Gesture } from "renderer/input/mouse-actions" */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {(target: Node, type: string, init?: object) => boolean} Fire */

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
/** For each `button`, its bit in `buttons`. */
const BITS = [1, 4, 2, 8, 16];

/** @type {Point} */
let position = [0, 0];
let buttons = 0;
let force = 0;
/** @type {Node[]} The element under the pointer, then its ancestors up to the document. */
let hovered = [];
/** @type {Node[]} The same for the element that a button last went down on. */
let pressed = [];
/** A canceled `pointerdown` holds back the mouse events of that press. */
let mouseEventsHeld = false;
/** @type {Gesture | undefined} What moving does while the left button is down. */
let gesture;

/** @param {Node} node */
const isInPage = (node) => native.composedRoot(node) === native.mainDocument();

/** @type {(node: Node | null) => Node[]} */
function withAncestors(node) {
  /** @type {Node[]} */
  const chain = [];
  for (; node; node = native.flatParent(node)) push(chain, node);
  return chain;
}

/** @type {(nodes: Node[], state: "hover" | "active", on: boolean) => void} */
function mark(nodes, state, on) {
  for (const node of nodes) if (native.nodeType(node) === 1) native.setState(node, state, on);
}

/** @type {(type: string, point: Point) => object} What the events of all pointers have in common. */
function initAt(type, [x, y]) {
  const travels = !/^(mouse|pointer)(enter|leave)$/.test(type);
  const flags = { bubbles: travels, cancelable: travels, composed: travels };
  return { ...flags, ...held, view: globalThis, clientX: x, clientY: y, screenX: x, screenY: y };
}

/** @type {Fire} */
function firePointerEvent(target, type, init) {
  const isClick = type.endsWith("click") || type === "contextmenu";
  const pointer = { pointerId: MOUSE_ID, pointerType: "mouse", isPrimary: !isClick, button: -1, buttons };
  const pressure = buttons && !isClick ? force : 0;
  return dispatchTrusted(
    target,
    new PointerEvent(type, { ...initAt(type, position), ...pointer, pressure, ...init }),
  );
}

/** @type {Fire} */
function fireMouseEvent(target, type, init = {}) {
  const event = new MouseEvent(type, { ...initAt(type, position), buttons, ...init });
  if (!("button" in init)) fieldsOf(event).which = buttons & BITS[LEFT];
  return dispatchTrusted(target, event);
}

/** @type {(before: Node[], after: Node[], device: "pointer" | "mouse", fire: Fire) => void} Each is a chain of ancestors. */
function crossBoundaries(before, after, device, fire) {
  const remaining = filter(before, isInPage);
  const [old, target] = [remaining[0] === before[0] ? before[0] : undefined, after[0]];
  if (old) fire(old, `${device}out`, { relatedTarget: target });
  for (const node of remaining)
    if (!includes(after, node)) fire(node, `${device}leave`, { relatedTarget: target });
  if (target) fire(target, `${device}over`, { relatedTarget: old });
  for (const node of filter(after, (each) => !includes(remaining, each)).reverse())
    fire(node, `${device}enter`, { relatedTarget: old });
}

/** @type {(target: Node | null, isByTouch?: boolean) => void} With null, the pointer leaves the document. */
function hover(target, isByTouch = false) {
  const before = hovered;
  if ((before[0] ?? null) === target) return;
  mark(before, "hover", false);
  hovered = withAncestors(target);
  mark(hovered, "hover", true);
  if (!isByTouch) crossBoundaries(before, hovered, "pointer", firePointerEvent);
  crossBoundaries(before, hovered, "mouse", fireMouseEvent);
}

/** @type {(hit: Node) => Node} Gives the target of the next event, which a capture decides before the hit. */
function enter(hit) {
  if (capture.target && !isInPage(capture.target)) capture.target = null;
  const target = capture.target ?? hit;
  hover(target);
  announceCapture(capture, firePointerEvent);
  return target;
}

/** @param {Point} point */
function placeMouse(point) {
  position = point;
}

/** @type {(hit: Node, point: Point) => void} */
function moveMouse(hit, point) {
  const [x, y] = hovered.length > 0 ? position : point;
  const movement = { movementX: point[0] - x, movementY: point[1] - y };
  position = point;
  const target = enter(hit);
  firePointerEvent(target, "pointermove", movement);
  if (!mouseEventsHeld) fireMouseEvent(target, "mousemove", movement);
  gesture?.move(hit, point);
}

/**
 * Disabled controls get pointer events, but no mouse events for the button.
 * @param {Node} element
 */
function isInDisabledControl(element) {
  const control = flatClosest(element, CAN_BE_DISABLED);
  return control !== null && isDisabled(control);
}

/** @type {(target: Node, button: number, clickCount: number) => void} */
function mouseDown(target, button, clickCount) {
  if (!isInDisabledControl(target) && !fireMouseEvent(target, "mousedown", { button, detail: clickCount }))
    return;
  gesture = afterMouseDown(pressed, position, button === LEFT ? clickCount : 0);
}

/** @type {(target: Node, button: number, clickCount: number) => void} */
function mouseUp(target, button, clickCount) {
  if (!mouseEventsHeld && !isInDisabledControl(target))
    fireMouseEvent(target, "mouseup", { button, detail: clickCount });
  const ended = gesture;
  gesture = undefined;
  ended?.end?.();
}

/** @type {(hit: Node, button?: number, clickCount?: number) => void} */
function pressButton(hit, button = LEFT, clickCount = 1) {
  if (popovers.length > 0) require("renderer/html/popover").lightDismiss(hit, true);
  noteInputDevice("pointer");
  const isFirst = (buttons & ~BITS[button]) === 0;
  const target = capture.target ?? hit;
  mark(pressed, "active", false);
  pressed = withAncestors(target);
  mark(pressed, "active", true);
  buttons |= BITS[button];
  capture.pressed = true;
  // A second button changes a pointer that is already down.
  if (isFirst) mouseEventsHeld = !firePointerEvent(target, "pointerdown", { button });
  else firePointerEvent(target, "pointermove", { button });
  if (!mouseEventsHeld) mouseDown(target, button, clickCount);
  if (button === RIGHT) firePointerEvent(target, "contextmenu", { button });
}

/**
 * The click goes to the nearest element that holds both ends of the press.
 * @type {(target: Node) => Node | undefined}
 */
function clickTarget(target) {
  const common =
    pressed.length > 0 && isInPage(pressed[0]) && find(pressed, (node) => flatContains(node, target));
  return common && native.nodeType(common) === 1 ? common : undefined;
}

/** @type {(hit: Node, button?: number, clickCount?: number) => void} */
function releaseButton(hit, button = LEFT, clickCount = 1) {
  if (popovers.length > 0) require("renderer/html/popover").lightDismiss(hit, false);
  mark(pressed, "active", false);
  buttons &= ~BITS[button];
  capture.pressed = buttons !== 0;
  const target = enter(hit);
  const captor = capture.holder;
  firePointerEvent(target, buttons ? "pointermove" : "pointerup", { button });
  mouseUp(target, button, clickCount);
  if (!buttons) endPress();

  const clicked = captor ?? clickTarget(target);
  pressed = [];
  if (!clicked || clickCount === 0 || isInDisabledControl(clicked)) return;
  const isAllowed = firePointerEvent(clicked, button === LEFT ? "click" : "auxclick", {
    button,
    detail: clickCount,
  });
  const link = isAllowed && button === MIDDLE && flatClosest(clicked, "a[href]");
  if (link) require("renderer/window/navigation").followHyperlink(link, true);
  if (button === LEFT && clickCount === 2)
    fireMouseEvent(clicked, "dblclick", { button, detail: clickCount });
}

function endPress() {
  mouseEventsHeld = false;
  capture.target = null;
  announceCapture(capture, firePointerEvent);
}

/** A drag and drop takes the mouse from the page. */
function cancelPress() {
  mark(pressed, "active", false);
  [pressed, buttons, gesture, capture.pressed] = [[], 0, undefined, false];
  if (hovered[0]) firePointerEvent(hovered[0], "pointercancel", { button: LEFT, cancelable: false });
  endPress();
  crossBoundaries(hovered, [], "pointer", firePointerEvent);
}

/** @type {(target: Node, point: Point, pointerId: number) => void} The mouse events that follow a finger's tap. */
function imitateClick(target, point, pointerId) {
  position = point;
  hover(target, true);
  fireMouseEvent(target, "mousemove");
  pressed = withAncestors(target);
  buttons = BITS[LEFT];
  mouseDown(target, LEFT, 1);
  buttons = 0;
  mouseUp(target, LEFT, 1);
  const clicked = clickTarget(target);
  pressed = [];
  if (clicked && !isInDisabledControl(clicked))
    firePointerEvent(clicked, "click", { button: LEFT, detail: 1, pointerId, pointerType: "touch" });
}

/** @type {(target: Node, deltaX: number, deltaY: number, cancelable?: boolean) => void} */
function turnWheel(target, deltaX, deltaY, cancelable = true) {
  const event = new WheelEvent("wheel", {
    ...initAt("wheel", position),
    buttons,
    deltaX,
    deltaY,
    cancelable,
  });
  fieldsOf(event).which = 0;
  if (dispatchTrusted(target, event))
    require("renderer/rendering/scrolling").scrollByWheel(target, deltaX, deltaY);
}

module.exports = {
  cancelPress,
  crossBoundaries,
  hover,
  imitateClick,
  initAt,
  isInPage,
  isMouseDown: () => buttons !== 0,
  moveMouse,
  placeMouse,
  pressButton,
  releaseButton,
  setForce: (/** @type {number} */ value) => void (force = value),
  turnWheel,
  withAncestors,
};
