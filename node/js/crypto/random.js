const { Buffer } = require("node/buffer");
const { toBytes } = require("node/crypto/arguments");
const { invalidArgType, outOfRange } = require("node/errors");
const native = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { validateFunction, validateNumber } = require("node/validators");
const { randomBytes: drawBytes } = require("runtime/native");

const LARGEST_SIZE = 2 ** 31 - 1;
/** `randomInt` draws six bytes. */
const DRAW_RANGE = 2 ** 48;

/**
 * The part of `buffer` to fill.
 * @param {any} buffer
 * @param {any} offset
 * @param {any} size
 */
function partOf(buffer, offset = 0, size = undefined) {
  if (!ArrayBuffer.isView(buffer) && !(buffer instanceof ArrayBuffer)) {
    throw invalidArgType("buf", ["ArrayBuffer", "ArrayBufferView"], buffer);
  }
  const bytes = toBytes(buffer, "buf");
  const unit = /** @type {any} */ (buffer).BYTES_PER_ELEMENT ?? 1;
  validateNumber(offset, "offset", 0, bytes.length / unit);
  if (size === undefined) return bytes.subarray(offset * unit);
  validateNumber(size, "size", 0, LARGEST_SIZE);
  const end = (offset + size) * unit;
  if (end > bytes.length) throw outOfRange("size + offset", `<= ${bytes.length}`, end);
  return bytes.subarray(offset * unit, end);
}

/** @param {string} label @param {Uint8Array} part @param {() => void} callback */
function fillOnPool(label, part, callback) {
  // With nothing to draw, Node calls back at once.
  if (part.length === 0) return callback();
  native.runOnPool(label, "randomBytes", [part.length], (bytes) => {
    part.set(/** @type {Uint8Array} */ (bytes));
    callback();
  });
}

/** @param {any} buffer @param {unknown} [offset] @param {unknown} [size] */
function randomFillSync(buffer, offset, size) {
  const part = partOf(buffer, offset, size);
  part.set(drawBytes(part.length));
  return buffer;
}

/** @param {unknown} buffer @param {any[]} rest Offset and size, if any, and the callback. */
function randomFill(buffer, ...rest) {
  const callback = rest.pop();
  validateFunction(callback, "callback");
  fillOnPool("crypto.randomFill", partOf(buffer, ...rest), () => callback(null, buffer));
}

/** @param {number} size @param {any} [callback] */
function randomBytes(size, callback) {
  validateNumber(size, "size", 0, LARGEST_SIZE);
  const buffer = Buffer.alloc(Math.floor(size));
  if (callback === undefined) return randomFillSync(buffer);
  validateFunction(callback, "callback");
  fillOnPool("crypto.randomBytes", buffer, () => callback(null, buffer));
}

/**
 * Node draws for many calls of `randomInt` at once, and only a call that finds none left goes to the pool.
 */
const stock = { draws: 0, waiting: /** @type {(() => void)[]} */ ([]) };
const DRAWS_PER_REFILL = 1024;

/** @param {any[]} args An optional minimum, the maximum, and an optional callback. */
function randomInt(...args) {
  const hasMinimum = args[1] !== undefined && typeof args[1] !== "function";
  const [min, max, callback] = hasMinimum ? args : [0, ...args];
  if (callback !== undefined) validateFunction(callback, "callback");
  if (!Number.isSafeInteger(min)) throw invalidArgType("min", "a safe integer", min);
  if (!Number.isSafeInteger(max)) throw invalidArgType("max", "a safe integer", max);
  if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= DRAW_RANGE) throw outOfRange(hasMinimum ? "max - min" : "max", `<= ${DRAW_RANGE - 1}`, range);

  if (stock.draws === 0 && callback) {
    if (stock.waiting.push(() => randomInt(min, max, callback)) > 1) return;
    return fillOnPool("crypto.randomInt", new Uint8Array(6), () => {
      stock.draws = DRAWS_PER_REFILL;
      for (const retry of stock.waiting.splice(0)) retry();
    });
  }
  stock.draws = (stock.draws || DRAWS_PER_REFILL) - 1;
  // Draws in the last, incomplete multiple of the range would favour the small numbers.
  let draw;
  do draw = drawBytes(6).reduce((sum, byte) => sum * 256 + byte, 0);
  while (draw >= DRAW_RANGE - (DRAW_RANGE % range));
  const value = min + (draw % range);
  return callback ? nextTick(callback, undefined, value) : value;
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt };
