// The events of a real mouse, in Chromium's order. https://w3c.github.io/pointerevents/#mapping-for-devices-that-support-hover

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { flatClosest, flatContains } = require("renderer/dom/flat-tree");
const { filter, find, includes } = require("renderer/dom/infra");
const { focusedElement, moveFocus, noteInputDevice } = require("renderer/html/focus");
const { editingHostOf, delegatesFocus, isFocusable } = require("renderer/html/focusable");
const { CAN_BE_DISABLED, isDisabled } = require("renderer/html/forms/association");
const { isTextField } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");
const { push } = require("renderer/html/lists");
const { popovers } = require("renderer/html/top-layer");
const { fieldsOf } = require("renderer/input/events/event-interface");
const { MouseEvent, PointerEvent, WheelEvent } = require("renderer/input/events/mouse-events");
const { MOUSE_ID, capture } = require("renderer/input/pointer-capture");
const { caretPositionAt } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @typedef {[x: number, y: number]} Point */

/** @type {Point} */
let position = [0, 0];
/** @type {Node[]} The element under the pointer, then its ancestors up to the document. */
let hovered = [];
/** @type {Node[]} The same for the element that the button went down on. */
let pressed = [];
/** A canceled `pointerdown` holds back the mouse events of that press. */
let mouseEventsHeld = false;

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

/** @type {(Interface: any, type: string, init: object) => any} */
function createEvent(Interface, type, init) {
  const travels = !type.endsWith("enter") && !type.endsWith("leave");
  const [x, y] = position;
  return new Interface(type, {
    bubbles: travels,
    cancelable: travels,
    composed: travels,
    view: globalThis,
    clientX: x,
    clientY: y,
    screenX: x,
    screenY: y,
    buttons: Number(capture.pressed),
    pointerId: MOUSE_ID,
    pointerType: "mouse",
    isPrimary: type !== "click",
    ...init,
  });
}

/** @type {(target: Node, type: string, init?: object) => boolean} */
const firePointerEvent = (target, type, init) =>
  dispatchTrusted(target, createEvent(PointerEvent, type, { button: -1, ...init }));

/** @type {(target: Node, type: string, init?: { detail?: number, relatedTarget?: Node }) => boolean} */
function fireMouseEvent(target, type, init = {}) {
  const event = createEvent(MouseEvent, type, init);
  if (!init.detail) fieldsOf(event).which = 0;
  return dispatchTrusted(target, event);
}

/** @param {Node} target */
function hover(target) {
  const before = filter(hovered, isInPage);
  if (hovered[0] === target) return;
  const old = before[0] === hovered[0] ? before[0] : undefined;
  mark(hovered, "hover", false);
  hovered = withAncestors(target);
  mark(hovered, "hover", true);
  const left = filter(before, (node) => !includes(hovered, node));
  const entered = filter(hovered, (node) => !includes(before, node)).reverse();
  for (const [device, fire] of /** @type {const} */ ([
    ["pointer", firePointerEvent],
    ["mouse", fireMouseEvent],
  ])) {
    if (old) fire(old, `${device}out`, { relatedTarget: target });
    for (const node of left) fire(node, `${device}leave`, { relatedTarget: target });
    fire(target, `${device}over`, { relatedTarget: old });
    for (const node of entered) fire(node, `${device}enter`, { relatedTarget: old });
  }
}

/** @type {(target: Node, point: Point) => void} */
function moveMouse(target, point) {
  position = point;
  hover(target);
  firePointerEvent(target, "pointermove");
  fireMouseEvent(target, "mousemove");
}

/**
 * Disabled controls get pointer events, but no mouse events for the button.
 * @param {Node} element
 */
function isInDisabledControl(element) {
  const control = flatClosest(element, CAN_BE_DISABLED);
  return control !== null && isDisabled(control);
}

/** @type {(element: Node | undefined) => Node | null} */
function focusTargetOf(element) {
  if (element && delegatesFocus(element))
    return require("renderer/shadow/focus-scopes").delegatedTarget(element, focusedElement()) ?? null;
  return element && isFocusable(element) ? element : null;
}

/** @param {Node[]} chain */
function focusFromMouse(chain) {
  const element = focusTargetOf(find(chain, (node) => native.nodeType(node) === 1 && focusTargetOf(node)));
  const field = element && isTextField(element) ? element : null;
  // Asked first, because focus can scroll the field's text away from under the pointer.
  const caret = (field && caretPositionAt(field, position[0], position[1])) ?? Infinity;
  moveFocus(element, chain[0]);
  if (field && focusedElement() === field) setSelection(field, caret, caret);
  else if (element && focusedElement() === element && editingHostOf(chain[0]) === element)
    require("renderer/editing/editing-host").placeCaretAtPoint(element, position[0], position[1]);
}

/** @param {Node} target */
function pressButton(target) {
  if (popovers.length > 0) require("renderer/html/popover").lightDismiss(target, true);
  noteInputDevice("pointer");
  pressed = withAncestors(target);
  mark(pressed, "active", true);
  capture.pressed = true;
  mouseEventsHeld = !firePointerEvent(target, "pointerdown", { button: 0 });
  if (mouseEventsHeld) return;
  if (isInDisabledControl(target) || fireMouseEvent(target, "mousedown", { detail: 1 }))
    focusFromMouse(pressed);
}

/**
 * The click goes to the nearest element that holds both ends of the press.
 * @param {Node} hit
 */
function releaseButton(hit) {
  if (popovers.length > 0) require("renderer/html/popover").lightDismiss(hit, false);
  const captor = capture.target && isInPage(capture.target) ? capture.target : null;
  const target = captor ?? hit;
  mark(pressed, "active", false);
  capture.pressed = false;
  hover(target);
  if (captor) firePointerEvent(captor, "gotpointercapture", { cancelable: false });
  firePointerEvent(target, "pointerup", { button: 0 });
  if (!mouseEventsHeld && !isInDisabledControl(target)) fireMouseEvent(target, "mouseup", { detail: 1 });
  capture.target = null;
  if (captor) firePointerEvent(captor, "lostpointercapture", { cancelable: false });

  const clicked = captor ?? (isInPage(pressed[0]) && find(pressed, (node) => flatContains(node, target)));
  pressed = [];
  if (!clicked || native.nodeType(clicked) !== 1 || isInDisabledControl(clicked)) return;
  firePointerEvent(clicked, "click", { button: 0, detail: 1 });
}

/** @type {(target: Node, deltaY: number, cancelable?: boolean) => void} */
function turnWheel(target, deltaY, cancelable = true) {
  const event = createEvent(WheelEvent, "wheel", { deltaY, cancelable });
  fieldsOf(event).which = 0;
  if (dispatchTrusted(target, event))
    require("renderer/rendering/scrolling").scrollByWheel(target, 0, deltaY);
}

module.exports = { isInPage, moveMouse, pressButton, releaseButton, turnWheel };
