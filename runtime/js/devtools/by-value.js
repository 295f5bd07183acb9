// Values as JSON. As in V8, no `toJSON` is asked: a page may have put one on every array.

const { create, isArray, keys, setPrototypeOf, stringifyJson } = require("runtime/intrinsics");
const { host } = require("runtime/devtools/host");

/** As in Chromium's messages. It also ends a cycle. */
const GREATEST_DEPTH = 300;

/**
 * A copy with no prototypes, and with only what JSON can hold.
 * @type {(value: any, depth?: number) => unknown}
 */
function copyAsData(value, depth = 0) {
  const type = typeof value;
  if (type === "symbol" || type === "bigint")
    throw host.protocolError("Object couldn't be returned by value");
  if (value === null || (type !== "object" && type !== "function")) return value;
  if (depth >= GREATEST_DEPTH) throw host.protocolError("Object reference chain is too long");
  if (isArray(value)) {
    const items = setPrototypeOf([], null);
    for (let i = 0; i < value.length; i++) items[i] = copyAsData(value[i], depth + 1);
    return items;
  }
  const copy = create(null);
  const names = keys(value);
  for (let i = 0; i < names.length; i++) copy[names[i]] = copyAsData(value[names[i]], depth + 1);
  return copy;
}

/** @type {(data: unknown) => string} */
const toJson = (data) => stringifyJson("toJSON" in [] ? copyAsData(data) : data);

module.exports = { copyAsData, toJson };
