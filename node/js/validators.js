// Argument checks that throw what Node throws. The errors load only when one is needed.

const errors = () => require("node/errors");

/** @param {string} type */
function validatorOf(type) {
  /** @type {(value: unknown, name: string) => void} */
  return (value, name) => {
    if (typeof value !== type) throw errors().invalidArgType(name, type, value);
  };
}

const validateString = validatorOf("string");
const validateFunction = validatorOf("function");
const validateBoolean = validatorOf("boolean");

/** @type {(value: unknown, name: string) => void} */
const validateObject = (value, name) => {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw errors().invalidArgType(name, "Object", value);
  }
};

/** @type {(value: unknown, name: string) => void} */
const validateArray = (value, name) => {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, "Array", value);
};

/** @type {(value: unknown, name: string, min?: number, max?: number) => void} */
const validateNumber = (value, name, min, max) => {
  if (typeof value !== "number") throw errors().invalidArgType(name, "number", value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw errors().outOfRange(name, bounds.filter(Boolean).join(" && "), value);
};

/** @type {(value: unknown, name: string, min?: number, max?: number) => void} */
const validateInteger = (value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) => {
  if (typeof value === "number" && !Number.isInteger(value))
    throw errors().outOfRange(name, "an integer", value);
  validateNumber(value, name, min, max);
};

/** @type {(value: unknown, name: string, choices: unknown[]) => void} */
const validateOneOf = (value, name, choices) => {
  if (choices.includes(value)) return;
  const list = choices.map((choice) => (typeof choice === "string" ? `'${choice}'` : String(choice)));
  throw errors().invalidArgValue(name, value, `must be one of: ${list.join(", ")}`);
};

/** @type {(value: unknown, name: string) => void} */
const validateAbortSignal = (value, name) => {
  if (value !== undefined && (typeof value !== "object" || value === null || !("aborted" in value))) {
    throw errors().invalidArgType(name, "AbortSignal", value);
  }
};

/** @param {unknown} value */
function validatePort(value, name = "Port") {
  const port = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  if (typeof port === "number" && Number.isInteger(port) && port >= 0 && port <= 0xffff) return port;
  const message = `${name} should be >= 0 and < 65536. Received ${errors().describeReceived(value)}.`;
  throw errors().codedError(RangeError, "ERR_SOCKET_BAD_PORT", message);
}

module.exports = {
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validatePort,
  validateString,
};
