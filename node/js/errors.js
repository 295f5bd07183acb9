// Node's errors, each with a `code`. These functions return the error, and the caller throws it.
// https://nodejs.org/api/errors.html#nodejs-error-codes

/** @typedef {import("node/native").SystemFailure} SystemFailure */
/** @typedef {Error & { code: string, [key: string]: any }} CodedError */

const PRIMITIVE_TYPES = ["string", "function", "number", "object", "boolean", "bigint", "symbol"];

/** @type {(value: unknown, options?: object) => string} */
const inspect = (value, options) => require("runtime/inspect/inspect").inspect(value, options);

/** As `%s` shows it. @param {unknown} value */
const asText = (value) => require("runtime/inspect/format").format("%s", value);

/** @this {CodedError} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * @param {new (message: string) => Error} Base
 * @param {string} code
 * @param {string} message
 * @param {object} [properties]
 * @returns {CodedError}
 */
function codedError(Base, code, message, properties) {
  const error = Object.assign(new Base(message), { code }, properties);
  Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
  if (typeof error.stack === "string" && error.stack.startsWith(error.name)) {
    error.stack = `${error.name} [${code}]${error.stack.slice(error.name.length)}`;
  }
  return error;
}

/**
 * @param {string[]} items
 * @param {string} conjunction
 */
function listInWords(items, conjunction) {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(", ")}, ${conjunction} ${items.at(-1)}`;
}

/** @param {any} value */
function describeReceived(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name
      ? `an instance of ${value.constructor.name}`
      : inspect(value, { depth: -1 });
  }
  const shown = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${inspect(shown)})`;
}

/** @param {string[]} expected Names of types and of classes, and free descriptions. */
function describeExpected(expected) {
  /** @param {string} name */
  const isType = (name) => PRIMITIVE_TYPES.includes(name) || name === "Function" || name === "Object";
  let types = expected.filter(isType).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !isType(name) && /^[A-Z][A-Za-z0-9]*$/.test(name));
  const others = expected.filter((name) => !isType(name) && !classes.includes(name));
  if (classes.length > 0 && types.includes("object")) {
    types = types.filter((type) => type !== "object");
    classes.push("Object");
  }
  const parts = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? "one " : ""}of type ${listInWords(types, "or")}`);
  if (classes.length > 0) parts.push(`an instance of ${listInWords(classes, "or")}`);
  if (others.length > 1) parts.push(`one of ${listInWords(others, "or")}`);
  if (others.length === 1) parts.push(others[0] === others[0].toLowerCase() ? others[0] : `an ${others[0]}`);
  return parts.join(" or ");
}

/** @param {string} name */
const kindOf = (name) => (name.includes(".") ? "property" : "argument");

/**
 * @param {string} name
 * @param {string | string[]} expected
 * @param {unknown} actual
 */
function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${kindOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeReceived(actual)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function invalidArgValue(name, value, reason = "is invalid") {
  const shown = inspect(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  return codedError(
    TypeError,
    "ERR_INVALID_ARG_VALUE",
    `The ${kindOf(name)} '${name}' ${reason}. Received ${received}`,
  );
}

/**
 * @param {string} name
 * @param {string} range
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  const isHuge = isWhole && Math.abs(Number(value)) > 2 ** 32;
  const received = inspect(value).replace(/\d+/, (digits) =>
    isHuge ? digits.replace(/\B(?=(\d{3})+$)/g, "_") : digits,
  );
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** @param {...(string | string[])} names An array stands for alternatives. */
function missingArgs(...names) {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((each) => `"${each}"`)
      .join(" or "),
  );
  const noun = names.length > 1 ? "arguments" : "argument";
  return codedError(
    TypeError,
    "ERR_MISSING_ARGS",
    `The ${listInWords(quoted, "and")} ${noun} must be specified`,
  );
}

/** @param {unknown} encoding */
function unknownEncoding(encoding) {
  return codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${asText(encoding)}`);
}

/** @param {string} className */
const invalidThis = (className) =>
  codedError(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${className}`);

class AbortError extends Error {
  code = "ABORT_ERR";
  name = "AbortError";
}
Object.defineProperty(AbortError.prototype, "name", {
  value: "AbortError",
  writable: true,
  configurable: true,
});

/**
 * @param {{ reason?: unknown }} [signal]
 * @returns {CodedError}
 */
function abortError(signal) {
  return new AbortError("The operation was aborted", signal ? { cause: signal.reason } : undefined);
}

/** @param {SystemFailure} failure */
function describeFailure({ code, description }) {
  const { systemErrors } = require("node/os/error-numbers");
  return systemErrors[code]?.[1] ?? description.toLowerCase();
}

/**
 * "ENOENT: no such file or directory, open 'a.txt'"
 * @param {SystemFailure} failure
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {CodedError}
 */
function systemError(failure, syscall, path, dest) {
  const { errno, code } = failure;
  let message = `${code}: ${describeFailure(failure)}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  const error = Object.assign(new Error(message), { errno, code, syscall });
  return Object.assign(error, path !== undefined && { path }, dest !== undefined && { dest });
}

/**
 * "connect ECONNREFUSED 127.0.0.1:80"
 * @param {SystemFailure} failure
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {CodedError}
 */
function networkError(failure, syscall, address, port) {
  const { errno, code } = failure;
  const explained = syscall === "listen";
  let message = explained ? `${syscall} ${code}: ${describeFailure(failure)}` : `${syscall} ${code}`;
  if (address) message += port ? ` ${address}:${port}` : ` ${address}`;
  const error = Object.assign(new Error(message), explained ? { code, errno } : { errno, code }, { syscall });
  return Object.assign(error, address ? { address } : {}, port ? { port } : {});
}

/**
 * @param {unknown} outcome
 * @returns {outcome is SystemFailure}
 */
function isFailure(outcome) {
  return typeof outcome === "object" && /** @type {any} */ (outcome)?.failed === true;
}

module.exports = {
  abortError,
  asText,
  codedError,
  describeReceived,
  invalidArgType,
  invalidArgValue,
  invalidThis,
  isFailure,
  missingArgs,
  networkError,
  outOfRange,
  systemError,
  unknownEncoding,
};
