// What the `canvas` element and `OffscreenCanvas` share: a bitmap, perhaps a context, and export as a file.

const { noteAbsent, queueReadResult } = require("runtime/native");
const { isNode } = require("renderer/native");
const { createBitmap } = require("renderer/canvas/bitmap");
const { encodeImage, showSurface } = require("renderer/canvas/natives");
const { failure } = require("renderer/dom/errors");

const ENCODED_TYPES = ["image/png", "image/jpeg", "image/webp"];
const DEFAULT_QUALITY = 0.92;

class Canvas {
  /** @type {object | null} */
  #context = null;
  #owner;

  /**
   * @param {any} owner
   * @param {number} width
   * @param {number} height
   */
  constructor(owner, width, height) {
    this.#owner = owner;
    this.bitmap = createBitmap(width, height);
  }

  get hasContext() {
    return this.#context !== null;
  }

  #show() {
    const { surface } = this.bitmap.surface ? this.bitmap : createBitmap(0, 0);
    if (surface && isNode(this.#owner)) showSurface(this.#owner, surface);
  }

  /**
   * Also clears it, and resets its context.
   * @type {(width: number, height: number) => void}
   */
  resize(width, height) {
    this.bitmap = createBitmap(width, height);
    if (!this.#context) return;
    require("renderer/canvas/context").resetContext(this.#context, this.bitmap);
    this.#show();
  }

  /** @type {(kind: string, options: unknown) => object | null} */
  getContext(kind, options) {
    if (kind !== "2d") {
      if (!this.#context && /^(experimental-)?webgl2?$|^webgpu$|^bitmaprenderer$/.test(kind))
        noteAbsent(`getContext("${kind}")`);
      return null;
    }
    if (this.#context) return this.#context;
    const contexts = require("renderer/canvas/context");
    const Interface = isNode(this.#owner)
      ? contexts.CanvasRenderingContext2D
      : contexts.OffscreenCanvasRenderingContext2D;
    this.#context = contexts.createContext(Interface, this.#owner, this.bitmap, options);
    this.#show();
    return this.#context;
  }

  /**
   * Undefined if it has no pixels.
   * @type {(wanted: unknown, quality: unknown, where: string) => { bytes: Uint8Array<ArrayBuffer>, type: string } | undefined}
   */
  encode(wanted, quality, where) {
    const { surface, width, height, isTainted } = this.bitmap;
    if (isTainted) throw failure(where, "SecurityError", "Tainted canvases may not be exported.");
    const type = ENCODED_TYPES.find((own) => own === `${wanted}`.toLowerCase()) ?? ENCODED_TYPES[0];
    const share = typeof quality === "number" && quality >= 0 && quality <= 1 ? quality : DEFAULT_QUALITY;
    const bytes =
      surface && width > 0 && height > 0
        ? encodeImage(surface, type, Math.round(share * 100) || 1)
        : undefined;
    return bytes && { bytes, type };
  }

  /**
   * A browser encodes on another thread, so exploration lets this take any time.
   * @type {(wanted: unknown, quality: unknown, where: string, done: (blob: object | null) => void) => void}
   */
  encodeLater(wanted, quality, where, done) {
    const file = this.encode(wanted, quality, where);
    const { createBlob } = require("runtime/files/blob");
    queueReadResult("canvas-blob", () => done(file ? createBlob(file.bytes, file.type) : null));
  }
}

module.exports = { Canvas };
