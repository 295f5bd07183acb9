// How the domains speak to the test driver.

const native = require("renderer/native");
const { stringifyJson } = require("runtime/intrinsics");

/** Its message becomes the protocol's error. */
class ProtocolError extends Error {}

/**
 * A page may have given `toJSON` to every object, so the engine's own function gets only strings and numbers.
 * @type {(value: any) => string}
 */
function toJson(value) {
  if (typeof value !== "object" || value === null) return stringifyJson(value) ?? "null";
  let members = "";
  if (isArray(value)) {
    for (let index = 0; index < value.length; index++) members += (index ? "," : "") + toJson(value[index]);
    return `[${members}]`;
  }
  const names = keys(value);
  for (let index = 0; index < names.length; index++) {
    const member = value[names[index]];
    if (member === undefined || typeof member === "function" || typeof member === "symbol") continue;
    members += `${members && ","}${stringifyJson(names[index])}:${toJson(member)}`;
  }
  return `{${members}}`;
}

// This file is loaded before any of the page's scripts has run.
const { isArray } = Array;
const { keys } = Object;

/** @type {(method: string, params: object) => void} */
const emit = (method, params) => native.tellDriver(method, toJson(params));

module.exports = { ProtocolError, emit, toJson };
