// Exact decimal numbers, and their rounding. https://tc39.es/ecma402/#sec-tointlmathematicalvalue

const { BigInt, Number, exec, trim } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");

/**
 * `digits` times ten to the `exponent`.
 * @typedef {{ isNegative: boolean, digits: bigint, exponent: number, special?: "nan" | "infinity" }} Decimal
 */

const DECIMAL = /^([-+]?)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i;

/** @type {(text: string) => Decimal} */
function parseDecimal(text) {
  const match = /** @type {string[]} */ (exec(DECIMAL, text));
  const exponent = +(match[4] ?? 0) - match[3].length;
  return { isNegative: match[1] === "-", digits: BigInt(match[2] + match[3]), exponent };
}

/**
 * A string or a bigint keeps all its digits.
 * @type {(value: any) => Decimal}
 */
function toDecimal(value) {
  // Negating twice converts an object as `Number` does, but lets a bigint be.
  const primitive = isObject(value) ? -(-value) : value;
  if (typeof primitive === "bigint") return parseDecimal(`${primitive}`);
  const number = +primitive;
  const isNegative = number < 0 || 1 / number < 0;
  if (number === 0) return { isNegative, digits: 0n, exponent: 0 };
  if (!Number.isFinite(number)) {
    return { isNegative, digits: 0n, exponent: 0, special: Number.isNaN(number) ? "nan" : "infinity" };
  }
  const isExact = typeof primitive === "string" && exec(DECIMAL, trim(primitive));
  return parseDecimal(isExact ? trim(primitive) : `${number}`);
}

/**
 * The power of ten of the first digit.
 * @param {Decimal} number
 */
const magnitudeOf = ({ digits, exponent }) => (digits === 0n ? 0 : `${digits}`.length - 1 + exponent);

/** @type {(number: Decimal, power: number) => Decimal} */
const timesPowerOfTen = (number, power) => ({ ...number, exponent: number.exponent + power });

/** @type {Record<string, (isNegative: boolean, isOdd: boolean) => boolean>} */
const ROUNDS_AWAY_FROM_ZERO = {
  ceil: (isNegative) => !isNegative,
  floor: (isNegative) => isNegative,
  expand: () => true,
  trunc: () => false,
  even: (_, isOdd) => isOdd,
};

/**
 * To a multiple of `increment` times ten to the `exponent`. `mode` is a value of `roundingMode`.
 * @type {(number: Decimal, exponent: number, mode: string, increment: number) => Decimal}
 */
function round({ isNegative, digits, exponent: own }, exponent, mode, increment) {
  const scale = 10n ** BigInt(own > exponent ? own - exponent : exponent - own);
  const dividend = own > exponent ? digits * scale : digits;
  const step = BigInt(increment) * (own > exponent ? 1n : scale);
  const [steps, rest] = [dividend / step, dividend % step];
  const half = exec(/^half(.+)/, mode);
  const isAway =
    half && rest * 2n !== step
      ? rest * 2n > step
      : rest > 0n && ROUNDS_AWAY_FROM_ZERO[half?.[1].toLowerCase() ?? mode](isNegative, steps % 2n === 1n);
  return { isNegative, digits: (isAway ? steps + 1n : steps) * BigInt(increment), exponent };
}

module.exports = { magnitudeOf, round, timesPowerOfTen, toDecimal };
