// The core module `zlib`: gzip, deflate, Brotli and Zstd. https://nodejs.org/api/zlib.html

const { Buffer } = require("node/buffer");
const { invalidArgType } = require("node/errors");
const native = require("node/native");
const { callable } = require("node/stream/callable");
const { validateFunction, validateInteger } = require("node/validators");
const constants = require("node/zlib/constants");
const { Job, codes, tooLarge } = require("node/zlib/job");
const { Zlib } = require("node/zlib/stream");

/** @typedef {import("node/zlib/settings").Format} Format */

/** @type {Record<string, Omit<Format, "name">>} */
const FORMATS = {
  Deflate: { algorithm: "deflate", compresses: true, container: "zlib" },
  DeflateRaw: { algorithm: "deflate", compresses: true, container: "raw" },
  Gzip: { algorithm: "deflate", compresses: true, container: "gzip" },
  Gunzip: { algorithm: "deflate", compresses: false, container: "gzip" },
  Inflate: { algorithm: "deflate", compresses: false, container: "zlib" },
  InflateRaw: { algorithm: "deflate", compresses: false, container: "raw" },
  Unzip: { algorithm: "deflate", compresses: false, container: "either" },
  BrotliCompress: { algorithm: "brotli", compresses: true },
  BrotliDecompress: { algorithm: "brotli", compresses: false },
  ZstdCompress: { algorithm: "zstd", compresses: true },
  ZstdDecompress: { algorithm: "zstd", compresses: false },
};

/** @type {(data: any, name: string) => Uint8Array} */
function toBytes(data, name) {
  if (typeof data === "string" || data instanceof ArrayBuffer) return Buffer.from(data);
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], data);
}

/** @type {(Stream: any, format: Format, data: unknown, options: any) => unknown} */
function convertNow(Stream, format, data, options) {
  if (!options?.info) return new Job(format, options).convertNow(toBytes(data, "buffer"));
  const engine = new Stream(options);
  const buffer = engine._processChunk(toBytes(data, "buffer"));
  return { buffer, engine: engine.destroy() };
}

/** @type {(Stream: any, data: unknown, options: any, callback: any) => void} */
function convert(Stream, data, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  validateFunction(callback, "callback");
  const stream = new Stream(options);
  /** @type {Uint8Array[]} */
  const pieces = [];
  let size = 0;
  stream.on("data", (/** @type {Uint8Array} */ piece) => {
    if ((size += piece.length) > stream._maxOutputLength) stream.destroy(tooLarge(stream._maxOutputLength));
    else pieces.push(piece);
  });
  stream.on("error", callback).on("end", () => {
    const buffer = Buffer.concat(pieces);
    callback(null, options?.info ? { buffer, engine: stream } : buffer);
  });
  stream.end(toBytes(data, "buffer"));
}

/** @param {unknown} data */
function crc32(data, value = 0) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw invalidArgType("data", ["Buffer", "TypedArray", "DataView", "string"], data);
  }
  validateInteger(value, "value", 0, 2 ** 32 - 1);
  return native.crc32(toBytes(data, "data"), value);
}

/** @type {Record<string, any>} */
const zlib = { crc32 };
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
for (const [name, value] of Object.entries(constants)) Object.defineProperty(zlib, name, { value });

/** @param {string} name */
const verbOf = (name) => name[0].toLowerCase() + name.slice(1);

for (const [name, kind] of Object.entries(FORMATS)) {
  const format = { name, ...kind };
  class Stream extends Zlib {
    /** @param {unknown} [options] */
    constructor(options) {
      super(format, options);
    }
  }
  zlib[name] = callable(Object.defineProperty(Stream, "name", { value: name }));
  zlib[`create${name}`] = (/** @type {unknown} */ options) => new Stream(options);
  zlib[verbOf(name)] = convert.bind(undefined, Stream);
  zlib[`${verbOf(name)}Sync`] = convertNow.bind(undefined, Stream, format);
}

module.exports = zlib;
