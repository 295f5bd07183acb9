// https://streams.spec.whatwg.org/#qs

const { RangeError, TypeError } = require("runtime/intrinsics");
const { defineInterface, failedTo, toDictionary } = require("runtime/webidl");
const { toOptionalCallback } = require("runtime/streams/promises");

/** @typedef {{ highWaterMark: number | undefined, size: Function | undefined }} Strategy */
/** @typedef {(chunk: any) => number} SizeAlgorithm */

// Written as members so that both are named "size", and neither is a constructor.
const { size: countChunk } = { size: () => 1 };
const { size: measureChunk } = { size: (/** @type {any} */ chunk) => chunk.byteLength };

/** @type {(value: unknown, where: string) => Strategy} */
function toStrategy(value, where) {
  const dictionary = toDictionary(value, where);
  const mark = dictionary.highWaterMark;
  return {
    highWaterMark: mark === undefined ? undefined : +mark,
    size: toOptionalCallback(dictionary.size, where),
  };
}

/** @type {(strategy: Strategy, fallback: number) => number} */
function extractHighWaterMark({ highWaterMark }, fallback) {
  if (highWaterMark === undefined) return fallback;
  if (highWaterMark >= 0) return highWaterMark;
  throw new RangeError("A queuing strategy's highWaterMark must be a number that is not negative.");
}

/** @type {(strategy: Strategy) => SizeAlgorithm} */
const extractSizeAlgorithm = ({ size }) => (size ? (chunk) => +size(chunk) : countChunk);

/** @type {(init: unknown, where: string) => number} */
function requiredHighWaterMark(init, where) {
  const { highWaterMark } = toDictionary(init, where);
  if (highWaterMark === undefined) throw new TypeError(`${failedTo(where)}: 'highWaterMark' is required.`);
  return +highWaterMark;
}

class CountQueuingStrategy {
  #highWaterMark;
  #size = countChunk;

  /** @param {unknown} init */
  constructor(init) {
    this.#highWaterMark = requiredHighWaterMark(init, "CountQueuingStrategy");
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }
  get size() {
    return this.#size;
  }
}
defineInterface(CountQueuingStrategy);

class ByteLengthQueuingStrategy {
  #highWaterMark;
  #size = measureChunk;

  /** @param {unknown} init */
  constructor(init) {
    this.#highWaterMark = requiredHighWaterMark(init, "ByteLengthQueuingStrategy");
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }
  get size() {
    return this.#size;
  }
}
defineInterface(ByteLengthQueuingStrategy);

module.exports = {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  countChunk,
  extractHighWaterMark,
  extractSizeAlgorithm,
  toStrategy,
};
