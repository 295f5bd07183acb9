// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#images-2

const { queueReadResult } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { Promise } = require("runtime/intrinsics");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
  toDictionary,
} = require("runtime/webidl");
const { blobBytes, isBlob } = require("runtime/files/blob");
const { SERIALIZE } = require("runtime/messaging/slots");
const { BITMAP, bitmapOf, copyBitmap, createBitmap, decodeBitmap } = require("renderer/canvas/bitmap");
const { ImageData, imageData } = require("renderer/canvas/image-data");
const { readPixels, writePixels } = require("renderer/canvas/natives");

/** @import { Bitmap } from "renderer/canvas/bitmap" */

const WHERE = "Window.createImageBitmap";

/** @type {Brand<Bitmap>} */
const bitmaps = new Brand("ImageBitmap");

class ImageBitmap {
  constructor() {
    throw illegalConstructor();
  }

  get width() {
    return bitmaps.of(this).width;
  }

  get height() {
    return bitmaps.of(this).height;
  }

  close() {
    Object.assign(bitmaps.of(this), { surface: undefined, width: 0, height: 0 });
  }

  [BITMAP]() {
    return bitmaps.of(this);
  }

  [SERIALIZE]() {
    const { surface, width, height, isTainted } = bitmaps.of(this);
    if (!surface || isTainted)
      throw domException("DataCloneError", "A closed or cross-origin ImageBitmap cannot be cloned.");
    const data = new Uint8ClampedArray(readPixels(surface, [0, 0, width, height]).buffer);
    return ["renderer/canvas/image-bitmap", [new ImageData(data, width)]];
  }
}

/** @param {Bitmap} bitmap */
const wrapBitmap = (bitmap) => bitmaps.wrap(ImageBitmap.prototype, bitmap);

/** @type {(source: any) => Bitmap | undefined} */
function read(source) {
  if (isBlob(source)) return decodeBitmap(blobBytes(source));
  const pixels = imageData.find(source);
  if (!pixels) return bitmapOf(source, WHERE);
  const bitmap = createBitmap(pixels.width, pixels.height);
  if (bitmap.surface) writePixels(bitmap.surface, [0, 0, pixels.width, pixels.height], pixels.bytes);
  return bitmap;
}

/** @type {(bitmap: Bitmap, area: number[], options: Record<string, any>) => Bitmap} */
function cropAndResize(bitmap, [x = 0, y = 0, across = bitmap.width, down = bitmap.height], options) {
  if (across === 0 || down === 0) throw new RangeError(`${failedTo(WHERE)}: The crop rect is empty.`);
  const [left, top, width, height] = [
    Math.min(x, x + across),
    Math.min(y, y + down),
    Math.abs(across),
    Math.abs(down),
  ];
  const { imageOrientation, resizeHeight, resizeWidth } = options;
  const newWidth = Math.ceil(resizeWidth ?? (width * (resizeHeight ?? height)) / height) >>> 0;
  const newHeight = Math.ceil(resizeHeight ?? (height * newWidth) / width) >>> 0;
  const [scaleX, scaleY] = [newWidth / width, (newHeight / height) * (imageOrientation === "flipY" ? -1 : 1)];
  const matrix = [scaleX, 0, 0, scaleY, -left * scaleX, -top * scaleY + (scaleY < 0 ? newHeight : 0)];
  return copyBitmap(bitmap, newWidth, newHeight, matrix);
}

/** @type {(image: unknown, ...rest: any[]) => Promise<ImageBitmap>} */
function createImageBitmap(image, ...rest) {
  return new Promise((resolve, reject) => {
    requireArguments(arguments.length, rest.length > 1 ? 5 : 1, WHERE);
    const area = rest.length > 1 ? rest.splice(0, 4).map((value) => value | 0) : [];
    const source = read(image);
    const bitmap = source && cropAndResize(source, area, toDictionary(rest[0], WHERE));
    queueReadResult("image-bitmap", () => {
      if (bitmap?.surface && bitmap.width > 0 && bitmap.height > 0) resolve(wrapBitmap(bitmap));
      else reject(domException("InvalidStateError", "The source image could not be decoded."));
    });
  });
}

/** @param {[pixels: object]} head */
const deserialize = ([pixels]) => wrapBitmap(/** @type {Bitmap} */ (read(pixels)));

module.exports = { ImageBitmap: defineInterface(ImageBitmap), createImageBitmap, deserialize, wrapBitmap };
