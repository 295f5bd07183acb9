// `test([name][, options][, fn])` and `before([fn][, options])`.

const { validateAbortSignal, validateInteger, validateNumber } = require("node/validators");
const { currentFrames } = require("runtime/errors/stack");

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** @param {import("node/test/tree").Options} options */
function validateOptions({ concurrency, signal, timeout }) {
  if (concurrency != null && typeof concurrency !== "boolean")
    validateInteger(concurrency, "options.concurrency", 1, 2 ** 32 - 1);
  if (timeout != null && timeout !== Infinity) validateNumber(timeout, "options.timeout", 0, LONGEST_TIMEOUT);
  validateAbortSignal(signal, "options.signal");
}

/**
 * @param {any[]} args
 * @param {boolean} isSuite
 * @param {object} [overrides] As from `test.skip`.
 */
function readDefinition(args, isSuite, overrides) {
  const body = args.find((each) => typeof each === "function");
  const options = { ...args.find((each) => typeof each === "object" && each !== null), ...overrides };
  validateOptions(options);
  const name = (typeof args[0] === "string" && args[0]) || body?.name || "<anonymous>";
  const [frame] = currentFrames();
  const site = frame && `${frame.url}:${frame.line}:${frame.column}`;
  return { name, options, body: body ?? (() => {}), isSuite, site };
}

/** @type {(args: any[]) => import("node/test/tree").Hook} */
function readHook([body, options]) {
  validateOptions({ ...options });
  return { body: typeof body === "function" ? body : () => {}, timeout: options?.timeout ?? undefined };
}

module.exports = { readDefinition, readHook };
