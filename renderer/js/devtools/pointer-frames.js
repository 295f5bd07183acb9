// Which of this document's frames a driver's pointer is in.

const native = require("renderer/native");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Frame } from "renderer/frames/container" */
/** @import { Point } from "renderer/input/mouse" */

/** @type {Frame | undefined} */
let current;
/** While a button or a finger that went down in a frame is down, that frame has the pointer wherever it goes. */
let isHeld = false;

const frameOf = (/** @type {Node | null} */ element) => require("renderer/frames/container").frameOf(element);

/** @type {(frame: Frame, point: Point) => Point | undefined} */
function pointIn(frame, [x, y]) {
  const { applyTo, invert } = require("renderer/canvas/affine");
  const matrix = require("renderer/frames/layout").frameMatrix(frame);
  const inverse = matrix && invert(matrix);
  return inverse && applyTo(inverse, x, y);
}

/** @type {(frame: Frame, point: Point) => boolean} False on the border of its element. */
function isInside(frame, point) {
  const [x, y] = pointIn(frame, point) ?? [-1, -1];
  const { width = 0, height = 0 } = native.describeNavigable(frame.id) ?? {};
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** A frame in this process hears of it before anything is entered. The front end tells the others. */
function leaveFrame() {
  const left = current && native.describeNavigable(current.id);
  [current, isHeld] = [undefined, false];
  if (left?.isLocal && !left.isRemoved) native.callIn(left.document, "renderer/devtools/input", "leave");
}

/** @type {(hit: Node | null, point: Point) => Frame | undefined} */
function frameTaking(hit, point) {
  if (!state.hasFrames) return undefined;
  if (current && isHeld && frameOf(current.element) === current) return current;
  const under = frameOf(hit);
  const frame = under && isInside(under, point) ? under : undefined;
  if (frame !== current) leaveFrame();
  return (current = frame);
}

/** @param {boolean} holds */
function holdPointer(holds) {
  isHeld = holds;
}

/** @type {(frame: Frame, point: Point) => object} The answer that passes an input on. */
function intoFrame(frame, point) {
  const [x, y] = pointIn(frame, point) ?? [-1, -1];
  return { into: `${frame.id}`, x, y };
}

module.exports = { frameTaking, holdPointer, intoFrame, leaveFrame };
