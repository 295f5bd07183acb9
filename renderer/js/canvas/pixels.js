// Drawing images, and reading and writing pixels.
// https://html.spec.whatwg.org/multipage/canvas.html#drawing-images

const { Uint8Array, typedArrayTypes } = require("runtime/intrinsics");
const { requireArguments, toIntegerInRange } = require("runtime/webidl");
const { bitmapOf } = require("renderer/canvas/bitmap");
const { ImageData, imageData, requireArea } = require("renderer/canvas/image-data");
const { readPixels, writePixels } = require("renderer/canvas/natives");
const { paint } = require("renderer/canvas/painting");
const { rectangle } = require("renderer/canvas/path");
const { contexts } = require("renderer/canvas/state");
const { failure, typeFailure, wrongType } = require("renderer/dom/errors");

/** @import { Area } from "renderer/canvas/drawing-natives" */

/** @type {(values: unknown[], where: string) => number[]} */
const toIntegers = (values, where) =>
  values.map((value) => toIntegerInRange(value, -(2 ** 31), 2 ** 31 - 1, where));

/** @type {(area: number[]) => Area} A size may be negative. */
const normalized = ([x, y, width, height]) => [
  Math.min(x, x + width),
  Math.min(y, y + height),
  Math.abs(width),
  Math.abs(height),
];

/** @type {(area: Area, size: { width: number, height: number }) => Area | undefined} */
function within([x, y, width, height], size) {
  const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
  const [right, bottom] = [Math.min(x + width, size.width), Math.min(y + height, size.height)];
  return left < right && top < bottom ? [left, top, right - left, bottom - top] : undefined;
}

const pixelMembers = {
  /** @type {(image: unknown, x: number, y: number, ...rest: number[]) => void} */
  drawImage(image, x, y, ...rest) {
    const where = "CanvasRenderingContext2D.drawImage";
    requireArguments(arguments.length, 3, where);
    if (![0, 2].includes(rest.length) && rest.length < 6)
      throw typeFailure(where, "Overload resolution failed.");
    const [context, source] = [contexts.of(this), bitmapOf(image, where)];
    const numbers = [x, y, ...rest.slice(0, 6)].map(Number);
    if (!source?.surface || !numbers.every(Number.isFinite)) return;
    const { surface, width, height, density = 1 } = source;
    const from = normalized(
      numbers.length === 8 ? numbers.splice(0, 4).map((value) => value * density) : [0, 0, width, height],
    );
    const to = normalized([...numbers, width / density, height / density]);
    const shown = within(from, source);
    if (!shown) return;
    const [scaleX, scaleY] = [to[2] / from[2], to[3] / from[3]];
    const [left, top] = [to[0] - from[0] * scaleX, to[1] - from[1] * scaleY];
    const path = rectangle(
      left + shown[0] * scaleX,
      top + shown[1] * scaleY,
      shown[2] * scaleX,
      shown[3] * scaleY,
    );
    const style = {
      paint: { surface, repeats: false, isSmooth: true },
      matrix: [scaleX, 0, 0, scaleY, left, top],
    };
    context.bitmap.isTainted ||= source.isTainted;
    paint(context, style, { path, transform: context.state.matrix });
  },

  /** @type {(widthOrModel: unknown, height?: number) => object} */
  createImageData(widthOrModel, height = undefined) {
    const [where, model] = ["CanvasRenderingContext2D.createImageData", imageData.find(widthOrModel)];
    if (model) return new ImageData(model.width, model.height);
    requireArguments(arguments.length, 2, where);
    const [across, down] = toIntegers([widthOrModel, height], where).map(Math.abs);
    requireArea(across, down, where);
    return new ImageData(across, down);
  },

  /** @type {(x: number, y: number, width: number, height: number) => object} */
  getImageData(x, y, width, height) {
    const where = "CanvasRenderingContext2D.getImageData";
    requireArguments(arguments.length, 4, where);
    const [{ surface, isTainted }, area] = [
      contexts.of(this).bitmap,
      normalized(toIntegers([x, y, width, height], where)),
    ];
    requireArea(area[2], area[3], where);
    if (isTainted) throw failure(where, "SecurityError", "The canvas has been tainted by cross-origin data.");
    if (!surface) return new ImageData(area[2], area[3]);
    return new ImageData(new typedArrayTypes.Uint8ClampedArray(readPixels(surface, area).buffer), area[2]);
  },

  /** @type {(image: unknown, x: number, y: number, ...dirty: number[]) => void} */
  putImageData(image, x, y, ...dirty) {
    const where = "CanvasRenderingContext2D.putImageData";
    requireArguments(arguments.length, dirty.length > 0 ? 7 : 3, where);
    const [{ surface }, source] = [contexts.of(this).bitmap, imageData.find(image)];
    if (!source) throw wrongType(where, 1, "ImageData");
    if (source.bytes.length === 0)
      throw failure(where, "InvalidStateError", "The source data has been detached.");
    const [left, top, ...wanted] = toIntegers([x, y, ...dirty.slice(0, 4)], where);
    const part = within(normalized(wanted.length > 0 ? wanted : [0, 0, source.width, source.height]), source);
    if (!surface || !part) return;
    const rowLength = part[2] * 4;
    const bytes = new Uint8Array(rowLength * part[3]);
    for (let row = 0; row < part[3]; row++) {
      const start = ((part[1] + row) * source.width + part[0]) * 4;
      bytes.set(source.bytes.subarray(start, start + rowLength), row * rowLength);
    }
    writePixels(surface, [left + part[0], top + part[1], part[2], part[3]], bytes);
  },
};

module.exports = { pixelMembers };
