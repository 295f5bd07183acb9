// Assertions about what is thrown. https://nodejs.org/api/assert.html#assertthrowsfn-error-message

const { failure } = require("node/assert/assertion-error");
const { codedError, describeReceived, invalidArgType } = require("node/errors");
const { isDeepStrictEqual } = require("node/util/deep-equal");
const { validateFunction } = require("node/validators");
const { inspect } = require("runtime/inspect/inspect");

/** @typedef {{ thrown: any } | undefined} Outcome */

/** @param {Function} block */
function outcomeOf(block) {
  validateFunction(block, "fn");
  try {
    block();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @param {any} source */
async function eventualOutcomeOf(source) {
  const promise = typeof source === "function" ? source() : source;
  if (typeof promise?.then !== "function") {
    if (promise === source) throw invalidArgType("promiseFn", ["Function", "Promise"], source);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeReceived(promise)}.`;
    throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @type {(thrown: any, expected: Function) => string | undefined} */
function mismatchWithFunction(thrown, expected) {
  if (expected.prototype !== undefined && thrown instanceof expected) return undefined;
  if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
    const received =
      thrown instanceof Error
        ? `"${thrown.name}"\n\nError message:\n\n${thrown.message}`
        : `"${inspect(thrown)}"`;
    return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
  }
  const verdict = expected.call({}, thrown);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : "";
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}\n\nCaught error:\n\n${thrown}`;
}

/** @type {(thrown: any, expected: any) => string | undefined} */
function mismatchWithObject(thrown, expected) {
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  /** @param {string} key */
  const fits = (key) =>
    expected[key] instanceof RegExp && typeof thrown?.[key] === "string"
      ? expected[key].test(thrown[key])
      : key in Object(thrown) && isDeepStrictEqual(thrown[key], expected[key]);
  if (keys.every(fits)) return undefined;
  const [actualPart, expectedPart] = [thrown, expected].map((side) =>
    Object.fromEntries(keys.map((key) => [key, (fits(key) ? thrown : side)?.[key]])),
  );
  return failure(undefined, { actual: actualPart, expected: expectedPart, operator: "deepStrictEqual" })
    .message;
}

/**
 * How what was thrown differs from a class, a validating function, a pattern or an object.
 * @type {(thrown: any, expected: any) => string | undefined}
 */
function mismatch(thrown, expected) {
  if (expected === undefined || expected === null) return undefined;
  if (typeof expected === "function") return mismatchWithFunction(thrown, expected);
  if (typeof expected !== "object")
    throw invalidArgType("error", ["Object", "Error", "Function", "RegExp"], expected);
  if (!(expected instanceof RegExp)) return mismatchWithObject(thrown, expected);
  if (expected.test(String(thrown))) return undefined;
  return `The input did not match the regular expression ${expected}. Input:\n\n${inspect(String(thrown))}\n`;
}

/** @type {(outcome: Outcome, operator: string, noun: string, expected: any, message: unknown) => void} */
function expectThrown(outcome, operator, noun, expected, message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (!outcome) {
    const name = expected?.name ? ` (${expected.name})` : "";
    throw failure(`Missing expected ${noun}${name}${message ? `: ${message}` : "."}`, { expected, operator });
  }
  const fault = mismatch(outcome.thrown, expected);
  if (fault) throw failure(message, { actual: outcome.thrown, expected, operator }, fault);
}

/** @type {(outcome: Outcome, operator: string, noun: string, expected: any, message: unknown) => void} */
function expectNothingThrown(outcome, operator, noun, expected, message) {
  if (!outcome) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const { thrown } = outcome;
  if (mismatch(thrown, expected)) throw thrown;
  const text = `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${thrown?.message}"`;
  throw failure(text, { actual: thrown, expected, operator });
}

/** @type {Record<string, (subject: any, expected?: unknown, message?: unknown) => void | Promise<void>>} */
module.exports = {
  throws(block, expected, message) {
    expectThrown(outcomeOf(block), "throws", "exception", expected, message);
  },
  doesNotThrow(block, expected, message) {
    expectNothingThrown(outcomeOf(block), "doesNotThrow", "exception", expected, message);
  },
  async rejects(source, expected, message) {
    expectThrown(await eventualOutcomeOf(source), "rejects", "rejection", expected, message);
  },
  async doesNotReject(source, expected, message) {
    expectNothingThrown(await eventualOutcomeOf(source), "doesNotReject", "rejection", expected, message);
  },
};
