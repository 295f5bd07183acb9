// Where this document's frames are. A frame's content box is the viewport of the document inside.

const native = require("renderer/native");
const { frameWithId, frames } = require("renderer/frames/container");
const { describe } = require("renderer/frames/relatives");
const { flatMap } = require("renderer/html/lists");
const { measure } = require("renderer/rendering/forced-layout");

/** @import { Frame } from "renderer/frames/container" */

const { round } = Math;

/**
 * Gives the frame its size. Tells where its content is in this viewport, and by how much a transform has scaled it.
 * @param {Frame} frame
 */
function layOut({ element, id }) {
  const box = measure(element);
  if (native.resizeFrame(id, round(box?.contentWidth ?? 0), round(box?.contentHeight ?? 0)))
    native.callIn(describe(id).document, "renderer/frames/viewport", "noteResize");
  if (!box || box.contentWidth <= 0 || box.contentHeight <= 0) return undefined;
  const [scaleX, scaleY] = [box.width / box.offsetWidth, box.height / box.offsetHeight];
  const x = box.x + (box.clientLeft + box.paddingLeft) * scaleX;
  const y = box.y + (box.clientTop + box.paddingTop) * scaleY;
  return {
    element,
    id,
    x,
    y,
    width: box.contentWidth * scaleX,
    height: box.contentHeight * scaleY,
    scaleX,
    scaleY,
  };
}

/** @param {number} id */
function layOutFrame(id) {
  const frame = frameWithId(id);
  if (frame) layOut(frame);
}

/** A step of the rendering update. */
function placeFrames() {
  native.placeFrames(flatMap(frames, (frame) => /** @type {any} */ (layOut(frame) ?? [])));
}

/**
 * A point of this viewport in the frame's own. Undefined if it is on the element's border.
 * @type {(frame: Frame, point: [number, number]) => [number, number] | undefined}
 */
function pointInFrame(frame, point) {
  const area = layOut(frame);
  if (!area) return undefined;
  const [x, y] = [point[0] - area.x, point[1] - area.y];
  return x >= 0 && y >= 0 && x < area.width && y < area.height
    ? [x / area.scaleX, y / area.scaleY]
    : undefined;
}

/**
 * From the frame's viewport to this one. Undefined if the frame is not shown.
 * @param {Frame} frame
 */
function frameMatrix(frame) {
  layOut(frame);
  const box = measure(frame.element);
  if (!box) return undefined;
  const { multiply, translation } = require("renderer/canvas/affine");
  const outer = native.placement(frame.element) ?? translation(box.x, box.y);
  return multiply(outer, translation(box.clientLeft + box.paddingLeft, box.clientTop + box.paddingTop));
}

module.exports = { frameMatrix, layOutFrame, placeFrames, pointInFrame };
