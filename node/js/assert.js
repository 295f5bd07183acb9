// https://nodejs.org/api/assert.html

const { markAbsent } = require("node/absent");
const { AssertionError, failure } = require("node/assert/assertion-error");
const exceptions = require("node/assert/exceptions");
const { invalidArgType, missingArgs } = require("node/errors");
const { isDeepEqual, isDeepStrictEqual, looselyEqual } = require("node/util/deep-equal");
const { framesOf } = require("runtime/errors/stack");
const { inspect } = require("runtime/inspect/inspect");
const { sourceLine } = require("runtime/native");

/** The call that the script is in, as far as it stands on one line. */
function callingExpression() {
  for (const { url, line, column } of framesOf(new Error())) {
    const text = sourceLine(url, line);
    if (text === undefined) continue;
    // The engine's column is somewhere in the call.
    const starts = [...text.matchAll(/[\w$.]*\b(?:assert|ok|strict)\s*\(/g)].map((match) => match.index);
    const call = text.slice(starts.findLast((start) => start < column) ?? starts[0] ?? 0);
    let depth = 0;
    for (const { 0: token, index } of call.matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
      if (token === "(") depth++;
      if (token === ")" && --depth === 0) return call.slice(0, index + 1).trim();
    }
    return call.trim();
  }
  return undefined;
}

/** @type {(value?: unknown, message?: unknown) => void} */
function ok(value, message) {
  if (value) return;
  const expression = callingExpression();
  let fallback = expression && `The expression evaluated to a falsy value:\n\n  ${expression}\n`;
  if (arguments.length === 0) fallback = "No value argument passed to `assert.ok()`";
  throw failure(message, { actual: value, expected: true, operator: "==" }, fallback);
}

/**
 * @param {string} operator
 * @param {(actual: unknown, expected: unknown) => boolean} compare
 * @param {boolean} wanted
 * @returns {(actual: unknown, expected: unknown, message?: unknown) => void}
 */
function comparison(operator, compare, wanted) {
  return function (actual, expected, message) {
    if (arguments.length < 2) throw missingArgs("actual", "expected");
    if (compare(actual, expected) !== wanted) throw failure(message, { actual, expected, operator });
  };
}

/**
 * @param {string} operator
 * @param {boolean} wanted
 * @returns {(text: unknown, pattern: RegExp, message?: unknown) => void}
 */
function matching(operator, wanted) {
  return (text, pattern, message) => {
    if (!(pattern instanceof RegExp)) throw invalidArgType("regexp", "RegExp", pattern);
    if (typeof text === "string" && pattern.test(text) === wanted) return;
    const fault = wanted ? "did not match" : "was expected to not match";
    const fallback =
      typeof text === "string"
        ? `The input ${fault} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`
        : invalidArgType("string", "string", text).message;
    throw failure(message, { actual: text, expected: pattern, operator }, fallback);
  };
}

/** @param {unknown} [message] */
function fail(message) {
  throw failure(message, { operator: "fail" }, "Failed");
}

/** @param {any} error */
function ifError(error) {
  if (error === undefined || error === null) return;
  const shown = typeof error.message === "string" ? error.message || error.constructor?.name : inspect(error);
  throw failure(`ifError got unwanted exception: ${shown}`, {
    actual: error,
    expected: null,
    operator: "ifError",
  });
}

const shared = {
  AssertionError,
  fail,
  ok,
  strictEqual: comparison("strictEqual", Object.is, true),
  notStrictEqual: comparison("notStrictEqual", Object.is, false),
  deepStrictEqual: comparison("deepStrictEqual", isDeepStrictEqual, true),
  notDeepStrictEqual: comparison("notDeepStrictEqual", isDeepStrictEqual, false),
  match: matching("match", true),
  doesNotMatch: matching("doesNotMatch", false),
  ifError,
  ...exceptions,
};

const strict = Object.assign((/** @type {unknown[]} */ ...args) => ok(...args), shared, {
  equal: shared.strictEqual,
  notEqual: shared.notStrictEqual,
  deepEqual: shared.deepStrictEqual,
  notDeepEqual: shared.notDeepStrictEqual,
});

const assert = Object.assign(ok, shared, {
  equal: comparison("==", looselyEqual, true),
  notEqual: comparison("!=", looselyEqual, false),
  deepEqual: comparison("deepEqual", isDeepEqual, true),
  notDeepEqual: comparison("notDeepEqual", isDeepEqual, false),
  strict: Object.assign(strict, { strict }),
});
for (const flavour of [assert, strict])
  markAbsent(flavour, "assert", ["Assert", "CallTracker", "partialDeepStrictEqual"]);

module.exports = assert;
