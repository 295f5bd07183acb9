// The pixels behind a canvas or an `ImageBitmap`, and whatever else can be drawn as an image.
// https://html.spec.whatwg.org/multipage/canvas.html#image-sources-for-2d-rendering-contexts

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { IDENTITY } = require("renderer/canvas/affine");
const { createSurface, decodeImage, draw } = require("renderer/canvas/natives");
const { rectangle } = require("renderer/canvas/path");
const { failure, typeFailure } = require("renderer/dom/errors");
const { isHtmlElement } = require("renderer/dom/names");

/** @import { Matrix, Surface } from "renderer/canvas/drawing-natives" */
/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Bitmap
 * @property {Surface | undefined} surface There is none if it would be too large.
 * @property {number} width
 * @property {number} height
 * @property {boolean} isTainted Whether it holds pixels of another origin.
 * @property {number} [density] Of an image from a `srcset`.
 */

/** On a prototype: a method that gives the object's `Bitmap`. */
const BITMAP = /** @type {any} */ (privateSymbol("bitmap"));

/** @type {Map<string, Bitmap | undefined>} By URL. */
const decodedImages = new Map();

/** @type {(width: number, height: number) => Bitmap} */
const createBitmap = (width, height) => ({
  surface: createSurface(width, height),
  width,
  height,
  isTainted: false,
});

/** @type {(file: Uint8Array) => Bitmap | undefined} */
function decodeBitmap(file) {
  const [surface, width = 0, height = 0] = decodeImage(file) ?? [];
  return surface && { surface, width, height, isTainted: false };
}

/** @type {(image: Node, where: string) => Bitmap | undefined} */
function bitmapOfImage(image, where) {
  const { isOpaqueImage, noticeImage } = require("renderer/loading/images");
  const request = noticeImage(image);
  if (request?.state === "broken" && request.url)
    throw failure(where, "InvalidStateError", "The HTMLImageElement provided is in the 'broken' state.");
  if (request?.state !== "available") return undefined;
  const { url, density } = request;
  if (!decodedImages.has(url)) decodedImages.set(url, decodeBitmap(native.providedResource(url)));
  const bitmap = decodedImages.get(url);
  return bitmap && { ...bitmap, density, isTainted: isOpaqueImage(url) };
}

/**
 * Undefined for an image that has not loaded.
 * @type {(source: any, where: string) => Bitmap | undefined}
 */
function bitmapOf(source, where) {
  if (native.isNode(source) && isHtmlElement(source, "img")) return bitmapOfImage(source, where);
  const bitmap = source?.[BITMAP]?.();
  if (!bitmap) {
    const types = "HTMLCanvasElement or HTMLImageElement or ImageBitmap or OffscreenCanvas";
    throw typeFailure(where, `The provided value is not of type '(${types})'.`);
  }
  if (bitmap.width > 0 && bitmap.height > 0) return bitmap;
  throw failure(where, "InvalidStateError", "The image argument has a width or height of 0.");
}

/**
 * A new bitmap of that size, which shows `source` under the matrix.
 * @type {(source: Bitmap, width?: number, height?: number, transform?: Matrix) => Bitmap}
 */
function copyBitmap(source, width = source.width, height = source.height, transform = IDENTITY) {
  const copy = { ...createBitmap(width, height), isTainted: source.isTainted };
  if (!copy.surface || !source.surface) return copy;
  draw(copy.surface, {
    path: rectangle(0, 0, source.width, source.height),
    transform,
    isEvenOdd: false,
    paint: { surface: source.surface, repeats: false, isSmooth: transform !== IDENTITY },
    paintTransform: IDENTITY,
    alpha: 1,
    operation: "source-over",
    clips: [],
  });
  return copy;
}

module.exports = { BITMAP, bitmapOf, copyBitmap, createBitmap, decodeBitmap };
