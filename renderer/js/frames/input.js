// Input that is meant for a frame. The browser process gives the command to the frame's document, in whichever process.

const native = require("renderer/native");
const { frameOf } = require("renderer/frames/container");
const { pointInFrame } = require("renderer/frames/layout");
const { moveFocus } = require("renderer/html/focus");
const { whenTrue } = require("renderer/window/task-watch");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */

/**
 * False if the point is not inside a frame.
 * @type {(command: number, target: Node, point: Point, takesFocus: boolean) => boolean}
 */
function passAtPoint(command, target, point, takesFocus) {
  const frame = frameOf(target);
  const inside = frame && pointInFrame(frame, point);
  if (!frame || !inside) return false;
  if (takesFocus) moveFocus(target);
  native.passCommand(command, frame.id, undefined, inside);
  return true;
}

/**
 * False if the element holds no frame. With no selector, the command goes to where the frame's focus is.
 * @type {(command: number, element: Node | null, selector?: string) => boolean}
 */
function passInto(command, element, selector) {
  const frame = frameOf(element);
  if (!frame) return false;
  moveFocus(element);
  whenTrue(
    () => frame.endLoading === undefined,
    () => native.passCommand(command, frame.id, selector),
  );
  return true;
}

module.exports = { passAtPoint, passInto };
