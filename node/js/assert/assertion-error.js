// https://nodejs.org/api/assert.html#class-assertassertionerror

const { diffLines } = require("node/assert/diff");
const { validateObject } = require("node/validators");
const { inspect } = require("runtime/inspect/inspect");

/** Values that together are no longer than this are shown side by side. */
const SHORT = 12;

/** @param {unknown} value */
function show(value) {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    sorted: true,
  });
}

/** @type {(actual: unknown, expected: unknown, operator: string) => string} */
function describeDifference(actual, expected, operator) {
  const [left, right] = [show(actual), show(expected)];
  const byReference =
    operator === "strictEqual" && Object(actual) === actual && Object(expected) === expected;
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${left}\n`;
  let heading = `Expected values to be strictly ${operator === "strictEqual" ? "equal" : "deep-equal"}:`;
  if (byReference) heading = 'Expected "actual" to be reference-equal to "expected":';
  const quotes = [actual, expected].filter((value) => typeof value === "string").length * 2;
  const isShort = left.length + right.length - quotes <= SHORT && !`${left}${right}`.includes("\n");
  if (isShort && !(actual === 0 && expected === 0)) return `${heading}\n\n${left} !== ${right}\n`;
  const lines = diffLines(left.split("\n"), right.split("\n"));
  if (quotes === 4 && lines.length === 2 && left.length + right.length <= 80) {
    const firstDifference = left.split("").findIndex((character, index) => character !== right[index]);
    if (firstDifference >= 3) lines.push(`${" ".repeat(firstDifference + 2)}^`);
  }
  return `${heading}\n+ actual - expected\n\n${lines.join("\n")}\n`;
}

/** @type {(heading: string, value: unknown) => string} */
function describeSameness(heading, value) {
  const shown = show(value);
  if (shown.includes("\n")) return `${heading}\n\n${shown}\n`;
  return `${heading}${shown.length > 5 ? "\n\n" : " "}${shown}`;
}

/** @type {(actual: unknown, expected: unknown, operator: string) => string} */
function describe(actual, expected, operator) {
  switch (operator) {
    case "strictEqual":
    case "deepStrictEqual":
      return describeDifference(actual, expected, operator);
    case "notStrictEqual":
      return Object(actual) === actual
        ? describeSameness('Expected "actual" not to be reference-equal to "expected":', actual)
        : describeSameness('Expected "actual" to be strictly unequal to:', actual);
    case "notDeepStrictEqual":
      return describeSameness('Expected "actual" not to be strictly deep-equal to:', actual);
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${show(actual)}\n\nshould loosely deep-equal\n\n${show(expected)}`;
    case "notDeepEqual":
      return `Expected "actual" not to be loosely deep-equal to:\n\n${show(actual)}`;
    default:
      return `${show(actual)} ${operator} ${show(expected)}`;
  }
}

class AssertionError extends Error {
  /** @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator: string }} options */
  constructor(options) {
    validateObject(options, "options");
    const { message, actual, expected, operator } = options;
    super(String(message ?? describe(actual, expected, operator)));
    this.generatedMessage = !message;
    this.code = "ERR_ASSERTION";
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = "simple";
    this.stack = this.stack?.replace(/^\w+/, `AssertionError [${this.code}]`);
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}
Object.defineProperty(AssertionError.prototype, "name", {
  value: "AssertionError",
  writable: true,
  configurable: true,
});

/**
 * @param {unknown} message The caller's own. An error is thrown as it is.
 * @param {{ actual?: unknown, expected?: unknown, operator: string }} details
 * @param {string} [fallback]
 */
function failure(message, details, fallback) {
  if (message instanceof Error) return message;
  const error = new AssertionError({ ...details, message: message ?? fallback });
  return Object.assign(error, { generatedMessage: message === undefined || message === null });
}

module.exports = { AssertionError, failure };
