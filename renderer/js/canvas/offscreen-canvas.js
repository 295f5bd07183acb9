// https://html.spec.whatwg.org/multipage/canvas.html#the-offscreencanvas-interface

const { Brand } = require("runtime/brand");
const { Promise } = require("runtime/intrinsics");
const {
  defineInterface,
  requireArguments,
  toDictionary,
  toEnum,
  toIntegerInRange,
} = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { BITMAP, copyBitmap } = require("renderer/canvas/bitmap");
const { Canvas } = require("renderer/canvas/canvas");
const { clearSurface } = require("renderer/canvas/natives");
const { failure } = require("renderer/dom/errors");

/** @type {Brand<Canvas>} */
const canvases = new Brand("OffscreenCanvas");

/** @param {unknown} value */
const toLength = (value) => toIntegerInRange(value, 0, 2 ** 32 - 1, "OffscreenCanvas");

class OffscreenCanvas extends EventTarget {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    requireArguments(arguments.length, 2, "OffscreenCanvas");
    super();
    canvases.attach(this, new Canvas(this, toLength(width), toLength(height)));
  }

  get width() {
    return canvases.of(this).bitmap.width;
  }

  set width(value) {
    canvases.of(this).resize(toLength(value), canvases.of(this).bitmap.height);
  }

  get height() {
    return canvases.of(this).bitmap.height;
  }

  set height(value) {
    canvases.of(this).resize(canvases.of(this).bitmap.width, toLength(value));
  }

  /** @param {string} contextId */
  getContext(contextId, options = undefined) {
    const kinds = ["2d", "bitmaprenderer", "webgl", "webgl2", "webgpu"];
    return canvases.of(this).getContext(toEnum(contextId, kinds, "OffscreenCanvas.getContext"), options);
  }

  transferToImageBitmap() {
    const { bitmap, hasContext } = canvases.of(this);
    if (!hasContext)
      throw failure(
        "OffscreenCanvas.transferToImageBitmap",
        "InvalidStateError",
        "The OffscreenCanvas has no context.",
      );
    const copy = copyBitmap(bitmap);
    if (bitmap.surface) clearSurface(bitmap.surface);
    return require("renderer/canvas/image-bitmap").wrapBitmap(copy);
  }

  convertToBlob(options = undefined) {
    const where = "OffscreenCanvas.convertToBlob";
    return new Promise((resolve, reject) => {
      const { quality, type } = toDictionary(options, where);
      canvases.of(this).encodeLater(type, quality, where, (blob) => {
        if (blob) resolve(blob);
        else reject(failure(where, "IndexSizeError", "The size of the OffscreenCanvas is zero."));
      });
    });
  }

  [BITMAP]() {
    return canvases.of(this).bitmap;
  }
}

module.exports = { OffscreenCanvas: defineInterface(OffscreenCanvas) };
