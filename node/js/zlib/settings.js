// The options of each algorithm, checked and put as its C library takes them.

const { codedError, invalidArgType, outOfRange } = require("node/errors");
const { validateInteger } = require("node/validators");
const constants = require("node/zlib/constants");

/** @typedef {import("node/native").CodecSettings} CodecSettings */
/**
 * @typedef {object} Format
 * @property {string} name
 * @property {CodecSettings["algorithm"]} algorithm
 * @property {boolean} compresses
 * @property {"gzip" | "zlib" | "raw" | "either"} [container]
 */

/** The C library takes the kind of header along with the window's size. */
const WINDOW_BITS = {
  raw: (/** @type {number} */ bits) => -bits,
  zlib: (/** @type {number} */ bits) => bits,
  gzip: (/** @type {number} */ bits) => bits + 16,
  either: (/** @type {number} */ bits) => bits + 32,
};

/** @type {(value: any, name: string, usual: number, min: number, max?: number) => number} */
function toNumberInRange(value, name, usual, min, max) {
  if (value === undefined || Number.isNaN(value)) return usual;
  if (typeof value !== "number") throw invalidArgType(name, "number", value);
  if (!Number.isFinite(value)) throw outOfRange(name, "a finite number", value);
  if (value >= min && value <= (max ?? Infinity)) return Math.trunc(value);
  throw outOfRange(name, max === undefined ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
}

/** @type {(value: unknown, name: string) => number} */
const toLevel = (value, name) =>
  toNumberInRange(value, name, constants.Z_DEFAULT_LEVEL, -1, constants.Z_MAX_LEVEL);
/** @type {(value: unknown, name: string) => number} */
const toStrategy = (value, name) =>
  toNumberInRange(value, name, constants.Z_DEFAULT_STRATEGY, 0, constants.Z_FIXED);

/** @param {any} dictionary */
function toDictionary(dictionary) {
  if (dictionary === undefined) return undefined;
  if (dictionary instanceof ArrayBuffer) return new Uint8Array(dictionary.slice(0));
  if (ArrayBuffer.isView(dictionary)) {
    return new Uint8Array(dictionary.buffer, dictionary.byteOffset, dictionary.byteLength).slice();
  }
  throw invalidArgType("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], dictionary);
}

/** @param {Format} format @param {any} options */
function deflateSettings({ compresses, container = "zlib" }, { windowBits, level, memLevel, strategy }) {
  const {
    Z_MIN_WINDOWBITS: narrowest,
    Z_MAX_WINDOWBITS: widest,
    Z_DEFAULT_MEMLEVEL,
    Z_MAX_MEMLEVEL,
  } = constants;
  // To a reader, 0 means whatever the header says. The widest window suits every stream.
  if (!compresses && container !== "raw" && (windowBits === 0 || windowBits === null)) windowBits = widest;
  const least = compresses && container === "gzip" ? narrowest + 1 : narrowest;
  const bits = toNumberInRange(windowBits, "options.windowBits", widest, least, widest);
  return {
    windowBits: WINDOW_BITS[container](compresses ? Math.max(bits, narrowest + 1) : widest),
    level: toLevel(level, "options.level"),
    memLevel: toNumberInRange(memLevel, "options.memLevel", Z_DEFAULT_MEMLEVEL, 1, Z_MAX_MEMLEVEL),
    strategy: toStrategy(strategy, "options.strategy"),
  };
}

/** @param {Format} format @param {object} params @returns {[number, number][]} */
function toParameters({ algorithm, compresses }, params) {
  const isBrotli = algorithm === "brotli";
  const lastOfZstd = compresses ? constants.ZSTD_c_overlapLog : constants.ZSTD_d_windowLogMax;
  const last = isBrotli ? constants.BROTLI_PARAM_NDIRECT : lastOfZstd;
  const seen = new Set();
  return Object.entries(params).map(([name, value]) => {
    const key = Number(name);
    if (!(key >= 0 && key <= last) || seen.has(key)) {
      const message = `${name} is not a valid ${isBrotli ? "Brotli" : "zstd"} parameter`;
      throw codedError(RangeError, `ERR_${algorithm.toUpperCase()}_INVALID_PARAM`, message);
    }
    if (typeof value !== "number" && typeof value !== "boolean") {
      throw invalidArgType("options.params[key]", "number", value);
    }
    seen.add(key);
    return [key | 0, Number(value) | 0];
  });
}

/** @param {Format} format @param {any} options @returns {CodecSettings} */
function toSettings(format, options) {
  const { algorithm, compresses } = format;
  const { params, pledgedSrcSize: pledgedSize } = options;
  if (algorithm === "zstd" && pledgedSize !== undefined)
    validateInteger(pledgedSize, "options.pledgedSrcSize", 0);
  const own =
    algorithm === "deflate"
      ? deflateSettings(format, options)
      : { parameters: toParameters(format, params ?? {}), pledgedSize };
  return { algorithm, compresses, ...own, dictionary: toDictionary(options.dictionary) };
}

module.exports = { toLevel, toNumberInRange, toSettings, toStrategy };
