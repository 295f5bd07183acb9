// https://compression.spec.whatwg.org/

const { invalidArgType, invalidArgValue } = require("node/errors");
const { Job } = require("node/zlib/job");

/** @type {Record<string, Pick<import("node/zlib/settings").Format, "algorithm" | "container">>} */
const FORMATS = {
  brotli: { algorithm: "brotli" },
  deflate: { algorithm: "deflate", container: "zlib" },
  "deflate-raw": { algorithm: "deflate", container: "raw" },
  gzip: { algorithm: "deflate", container: "gzip" },
};

/** @param {any} chunk */
function toBytes(chunk) {
  if (chunk instanceof ArrayBuffer) return new Uint8Array(chunk);
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if (typeof chunk === "string") return require("node/buffer").Buffer.from(chunk);
  throw invalidArgType("chunk", ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], chunk);
}

/** @param {string} name @param {string} format @param {boolean} compresses */
function createTransform(name, format, compresses) {
  if (!Object.hasOwn(FORMATS, format)) throw invalidArgValue("format", format);
  const job = new Job({ name, compresses, ...FORMATS[format] }, {});
  /** @param {Uint8Array | undefined} input @param {number} flush @param {any} controller @returns {Promise<void>} */
  async function convert(input, flush, controller) {
    /** @type {import("node/native").Piece} */
    const piece = await new Promise((resolve) => job.step(input, flush, resolve));
    const cause = job.review(piece, flush);
    if (cause) throw Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
    if (piece.output.length > 0) controller.enqueue(piece.output);
    if (piece.hasMore) return convert(undefined, flush, controller);
    if (piece.unread > 0) throw new TypeError("Trailing junk found after the end of the compressed stream");
  }
  return new /** @type {any} */ (globalThis).TransformStream({
    /** @param {unknown} chunk @param {unknown} controller */
    transform: (chunk, controller) => convert(toBytes(chunk), job.flush, controller),
    /** @param {unknown} controller */
    flush: (controller) => convert(new Uint8Array(0), job.finishFlush, controller),
  });
}

/** @param {string} name @param {boolean} compresses */
function streamClass(name, compresses) {
  class Stream {
    #transform;

    /** @param {string} format */
    constructor(format) {
      this.#transform = createTransform(name, format, compresses);
    }

    get readable() {
      return this.#transform.readable;
    }

    get writable() {
      return this.#transform.writable;
    }
  }
  Object.defineProperty(Stream.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperty(Stream, "name", { value: name });
}

exports.CompressionStream = streamClass("CompressionStream", true);
exports.DecompressionStream = streamClass("DecompressionStream", false);
