// The core module `zlib`: gzip and deflate. https://nodejs.org/api/zlib.html

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");
const native = require("node/native");
const { callable } = require("node/stream/callable");
const { validateFunction, validateInteger } = require("node/validators");
const constants = require("node/zlib/constants");
const { createJob, errorOf } = require("node/zlib/job");
const { Zlib } = require("node/zlib/stream");

/** @typedef {import("node/zlib/job").Format} Format */

/** @type {Record<string, Omit<Format, "name">>} */
const FORMATS = {
  Deflate: { compresses: true, container: "zlib" },
  DeflateRaw: { compresses: true, container: "raw" },
  Gzip: { compresses: true, container: "gzip" },
  Gunzip: { compresses: false, container: "gzip" },
  Inflate: { compresses: false, container: "zlib" },
  InflateRaw: { compresses: false, container: "raw" },
  Unzip: { compresses: false },
};

/** @type {(data: any, name: string) => Uint8Array} */
function toBytes(data, name) {
  if (typeof data === "string" || data instanceof ArrayBuffer) return Buffer.from(data);
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], data);
}

/** @param {number} limit */
const tooLarge = (limit) =>
  codedError(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${limit} bytes`);

/** @type {(format: Format, data: unknown, options: unknown) => Uint8Array} */
function convertNow(format, data, options) {
  const job = createJob(format, options);
  const pieces = [];
  let size = 0;
  for (let piece = job.codec(toBytes(data, "buffer"), job.finishFlush); ;) {
    if (piece.errno !== undefined) throw errorOf(piece);
    if ((size += piece.output.length) > job.maxOutputLength) throw tooLarge(job.maxOutputLength);
    pieces.push(piece.output);
    if (!piece.hasMore) return Buffer.concat(pieces);
    piece = job.codec(undefined, job.finishFlush);
  }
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
    if ((size += piece.length) > options?.maxOutputLength) stream.destroy(tooLarge(options.maxOutputLength));
    else pieces.push(piece);
  });
  stream.on("error", callback).on("end", () => callback(null, Buffer.concat(pieces)));
  stream.end(toBytes(data, "buffer"));
}

/** @param {unknown} data */
function crc32(data, value = 0) {
  validateInteger(value, "value", 0, 2 ** 32 - 1);
  return native.crc32(toBytes(data, "data"), value);
}

/** @type {Record<string, any>} */
const zlib = { constants, crc32 };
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
  zlib[`${verbOf(name)}Sync`] = convertNow.bind(undefined, format);
}

for (const name of ["BrotliCompress", "BrotliDecompress", "ZstdCompress", "ZstdDecompress"])
  markAbsent(zlib, "zlib", [name, `create${name}`, verbOf(name), `${verbOf(name)}Sync`]);

module.exports = zlib;
