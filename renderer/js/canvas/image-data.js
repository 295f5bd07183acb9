// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#imagedata

const { Brand } = require("runtime/brand");
const { Uint8Array, isView, typedArrayName, typedArrayTypes } = require("runtime/intrinsics");
const { defineInterface, requireArguments } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");
const { failure } = require("renderer/dom/errors");

const { Uint8ClampedArray } = typedArrayTypes;

/** @type {Brand<{ data: Uint8ClampedArray, bytes: Uint8Array, width: number, height: number }>} */
const imageData = new Brand("ImageData");

/** @type {(width: number, height: number, where: string) => void} */
function requireArea(width, height, where) {
  if (width === 0 || height === 0)
    throw failure(
      where,
      "IndexSizeError",
      `The source ${width === 0 ? "width" : "height"} is zero or not a number.`,
    );
}

/** @type {(length: number, width: number, given: number | undefined) => number} */
function heightFor(length, width, given) {
  /** @type {(name: string, problem: string) => Error} */
  const refusal = (name, problem) => failure("ImageData", name, `The input data ${problem}.`);
  if (length === 0) throw refusal("InvalidStateError", "has zero elements");
  if (length % 4 !== 0) throw refusal("InvalidStateError", "length is not a multiple of 4");
  requireArea(width, 1, "ImageData");
  const height = length / 4 / width;
  if (height % 1 !== 0) throw refusal("IndexSizeError", "length is not a multiple of (4 * width)");
  if (given === undefined || given >>> 0 === height) return height;
  throw refusal("IndexSizeError", "length is not equal to (4 * width * height)");
}

class ImageData {
  /**
   * Either a width and a height, or data, a width and perhaps a height.
   * @param {any} first
   * @param {any} second
   * @param {any} third
   */
  constructor(first, second, third = undefined) {
    requireArguments(arguments.length, 2, "ImageData");
    const hasData = isView(first) && typedArrayName(first) === "Uint8ClampedArray";
    const width = (hasData ? second : first) >>> 0;
    const height = hasData ? heightFor(first.byteLength, width, third) : second >>> 0;
    requireArea(width, height, "ImageData");
    const data = /** @type {Uint8ClampedArray} */ (
      hasData ? first : new Uint8ClampedArray(width * height * 4)
    );
    imageData.attach(this, {
      data,
      bytes: new Uint8Array(data.buffer, data.byteOffset, data.length),
      width,
      height,
    });
  }

  get data() {
    return imageData.of(this).data;
  }

  get width() {
    return imageData.of(this).width;
  }

  get height() {
    return imageData.of(this).height;
  }

  get colorSpace() {
    imageData.of(this);
    return "srgb";
  }

  [SERIALIZE]() {
    const { data, width } = imageData.of(this);
    return ["renderer/canvas/image-data", [data, width]];
  }
}

/** @param {[data: Uint8ClampedArray, width: number]} head */
const deserialize = ([data, width]) => new ImageData(data, width);

module.exports = { ImageData: defineInterface(ImageData), deserialize, imageData, requireArea };
