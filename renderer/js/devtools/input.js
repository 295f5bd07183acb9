// The Input domain. The front end gives each input to the main frame's document, and passes it on to the frame that
// an answer names in `into`. https://chromedevtools.github.io/devtools-protocol/tot/Input/

const { timeStamp } = require("runtime/native");
const { find, includes, keys, map } = require("runtime/intrinsics");
const { ProtocolError } = require("renderer/devtools/channel");
const { frameTaking, holdPointer, intoFrame, leaveFrame } = require("renderer/devtools/pointer-frames");
const { focusThisFrame, focusedElement, moveFocus, noteInputDevice } = require("renderer/html/focus");
const { elementAt } = require("renderer/input/aiming");
const { held } = require("renderer/input/devices");
const mouse = require("renderer/input/mouse");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Dragged } from "renderer/input/dragging" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {Record<string, any>} Params */

/** @type {Record<string, number | undefined>} */
const BUTTONS = { left: 0, middle: 1, right: 2, back: 3, forward: 4 };
/** @type {Record<string, number>} Each value of `effectAllowed` as a `dragOperationsMask`. */
const OPERATIONS = { none: 0, copy: 1, link: 2, copyLink: 3, move: 16, copyMove: 17, linkMove: 18, all: -1 };
/** After this many milliseconds without a key, typing at a select starts anew. */
const TYPE_AHEAD_MS = 1000;

const dragging = () => require("renderer/input/dragging");

let lastKeyTime = 0;
/** Whether the last `keydown` left its key to the `char` event that may follow. */
let keyMayType = true;
/** @type {Dragged | undefined} What is being dragged over this document. */
let visiting;

/** @param {number} [bits] */
function holdModifiers(bits = 0) {
  held.altKey = (bits & 1) !== 0;
  held.ctrlKey = (bits & 2) !== 0;
  held.metaKey = (bits & 4) !== 0;
  held.shiftKey = (bits & 8) !== 0;
}

/** @type {(params: Params) => Point} */
function pointOf({ x, y }) {
  if (typeof x !== "number" || typeof y !== "number") throw new ProtocolError("Invalid parameters");
  return [x, y];
}

/** @type {(type: unknown, known: string[]) => void} */
function requireType(type, known) {
  if (!includes(known, type)) throw new ProtocolError(`Unexpected event type '${type}'`);
}

/** @type {(hit: Node, point: Point) => object | undefined} Tells of a drag and drop that the move has started. */
function move(hit, point) {
  const wasDown = mouse.isMouseDown();
  mouse.moveMouse(hit, point);
  const dragged = wasDown && !mouse.isMouseDown() && dragging().draggedNow();
  if (!dragged) return undefined;
  return {
    drag: { items: dragged.entries, dragOperationsMask: OPERATIONS[dragged.effectAllowed] ?? OPERATIONS.all },
  };
}

/** @param {Params} params */
function dispatchMouseEvent(params) {
  const { type, clickCount = 0, deltaX, deltaY } = params;
  const [point, button] = [pointOf(params), BUTTONS[params.button]];
  requireType(type, ["mouseMoved", "mousePressed", "mouseReleased", "mouseWheel"]);
  if (type === "mouseWheel" && (typeof deltaX !== "number" || typeof deltaY !== "number"))
    throw new ProtocolError("'deltaX' and 'deltaY' are expected for mouseWheel event");
  const hit = elementAt(point);
  if (!hit) return {};
  holdModifiers(params.modifiers);
  mouse.setForce(params.force ?? 0);
  // A press belongs to the document in which it began.
  const frame = mouse.isMouseDown() ? undefined : frameTaking(hit, point);
  if (frame || type !== "mouseMoved") mouse.placeMouse(point);
  if (frame) {
    mouse.hover(frame.element);
    if (type === "mousePressed") moveFocus(frame.element);
    if (type === "mousePressed" || type === "mouseReleased") holdPointer(type === "mousePressed");
    return intoFrame(frame, point);
  }
  if (type === "mouseMoved") return move(hit, point) ?? {};
  if (type === "mouseWheel") mouse.turnWheel(hit, deltaX, deltaY);
  else if (button !== undefined && type === "mouseReleased") mouse.releaseButton(hit, button, clickCount);
  else if (button !== undefined) {
    if (state.isFrame) focusThisFrame();
    if (!mouse.isMouseDown()) mouse.hover(hit);
    mouse.pressButton(hit, button, clickCount);
  }
  return {};
}

/** The pointer is now over another document. */
function leave() {
  leaveFrame();
  if (visiting) dragging().dragOut(visiting);
  visiting = undefined;
  mouse.hover(null);
  return {};
}

function focusedFrame() {
  const frame = state.hasFrames && require("renderer/frames/container").frameOf(focusedElement());
  return frame ? { into: `${frame.id}` } : undefined;
}

/** @param {Params} params */
function dispatchKeyEvent(params) {
  const {
    type,
    key = "",
    code = "",
    text = "",
    windowsVirtualKeyCode: keyCode = 0,
    autoRepeat: repeat,
  } = params;
  requireType(type, ["keyDown", "rawKeyDown", "keyUp", "char"]);
  const onward = focusedFrame();
  if (onward) return onward;
  const keyboard = require("renderer/input/keyboard");
  const stroke = { key, code, keyCode, repeat, location: params.isKeypad ? 3 : params.location };
  holdModifiers(params.modifiers);
  noteInputDevice("keyboard");
  if (timeStamp() - lastKeyTime > TYPE_AHEAD_MS) require("renderer/input/choosing").forgetTyping();
  lastKeyTime = timeStamp();
  if (type === "keyUp") keyboard.keyUp(stroke);
  else if (type !== "char") keyMayType = keyboard.pressKey(stroke, params.commands);
  if (keyMayType && text !== "" && (type === "keyDown" || type === "char"))
    keyboard.typeWithKey(stroke, text);
  if (type !== "rawKeyDown") keyMayType = true;
  return {};
}

/** @param {Params} params */
function insertText({ text }) {
  if (typeof text !== "string") throw new ProtocolError("Invalid parameters");
  const [onward, target] = [focusedFrame(), focusedElement()];
  const editing = require("renderer/input/editing");
  if (!onward && target && editing.isEditable(target)) editing.insertText(target, text, "insertText");
  return onward ?? {};
}

/** @param {Params} params All the fingers go to the document that the first one touched. */
function dispatchTouchEvent({ type, touchPoints = [], modifiers }) {
  requireType(type, ["touchStart", "touchMove", "touchEnd", "touchCancel"]);
  const { fingers, lift, putDown, slide } = require("renderer/input/touch");
  const isLifting = type === "touchEnd" || type === "touchCancel";
  if (!isLifting && touchPoints.length === 0)
    throw new ProtocolError("TouchStart and TouchMove must have at least one touch point.");
  holdModifiers(modifiers);
  const first = touchPoints.length > 0 ? pointOf(touchPoints[0]) : undefined;
  const frame = fingers.size === 0 && frameTaking(first ? elementAt(first) : null, first ?? [0, 0]);
  if (frame) {
    holdPointer(!isLifting);
    const inside = map(touchPoints, (/** @type {Params} */ each) => ({
      ...each,
      ...intoFrame(frame, pointOf(each)),
    }));
    return { into: `${frame.id}`, touchPoints: inside };
  }
  if (isLifting && touchPoints.length === 0)
    for (const finger of fingers.values()) lift(finger, type === "touchCancel");
  for (let index = 0; index < touchPoints.length; index++) {
    const { id = index, force = 1, radiusX = 1, radiusY = 1, rotationAngle } = touchPoints[index];
    const [finger, point] = [fingers.get(id), pointOf(touchPoints[index])];
    if (finger && isLifting) lift(finger, type === "touchCancel");
    else if (finger) slide(finger, point);
    else if (!isLifting && elementAt(point))
      putDown(id, elementAt(point), point, { force, radiusX, radiusY, rotationAngle });
  }
  return {};
}

/** @type {(data: Params) => Dragged} */
function draggedFrom({ items = [], files = [], dragOperationsMask }) {
  const { toFile } = require("renderer/devtools/files");
  const mask = dragOperationsMask & (OPERATIONS.copyLink | OPERATIONS.move);
  return {
    entries: [
      ...map(items, (/** @type {Params} */ { mimeType, data }) => ({
        mimeType: `${mimeType}`,
        data: `${data}`,
      })),
      ...map(files, (/** @type {any} */ file) => ({ mimeType: file.type, data: toFile(file) })),
    ],
    effectAllowed: find(keys(OPERATIONS), (name) => OPERATIONS[name] === mask) ?? "all",
  };
}

/** @param {Params} params */
function dispatchDragEvent(params) {
  const [{ type, data }, point] = [params, pointOf(params)];
  requireType(type, ["dragEnter", "dragOver", "drop", "dragCancel"]);
  if (!data) throw new ProtocolError("Invalid parameters");
  const hit = elementAt(point);
  holdModifiers(params.modifiers);
  holdPointer(false);
  const frame = frameTaking(hit, point);
  if (frame || !hit || type === "dragCancel") {
    dragging().dragOut(type === "dragCancel" ? undefined : visiting);
    visiting = undefined;
    return frame ? intoFrame(frame, point) : {};
  }
  const dragged = draggedFrom(data);
  visiting = type === "drop" ? undefined : dragged;
  dragging().dragOver(hit, point, dragged);
  return type === "drop" ? { dropEffect: dragging().drop(dragged) } : {};
}

/** @param {Params} params For the document in which the drag began. */
function endDrag({ dropEffect }) {
  dragging().endDrag(dropEffect ?? "none");
  return {};
}

module.exports = {
  dispatchDragEvent,
  dispatchKeyEvent,
  dispatchMouseEvent,
  dispatchTouchEvent,
  endDrag,
  insertText,
  leave,
};
