// https://html.spec.whatwg.org/multipage/structured-data.html#structured-cloning

const native = require("runtime/native");
const { Symbol, TypeError } = require("runtime/intrinsics");
const { failedTo, isObject, requireArguments, toDictionary, toSequence } = require("runtime/webidl");

/** @type {(list: unknown, where: string) => object[] | undefined} */
function toTransferList(list, where) {
  if (list === undefined) return undefined;
  return toSequence(list, where, (item) => {
    if (isObject(item)) return item;
    throw new TypeError(`${failedTo(where)}: A value in the transfer list is not an object.`);
  });
}

/**
 * The second argument of every `postMessage`: a list, or `{ transfer }`.
 * @type {(options: any, where: string) => object[] | undefined}
 */
function transferListOf(options, where) {
  const isList = isObject(options) && Symbol.iterator in options;
  return toTransferList(isList ? options : toDictionary(options, where).transfer, where);
}

/**
 * @param {unknown} value
 * @param {unknown} options
 */
function structuredClone(value, options = undefined) {
  const where = "Window.structuredClone";
  requireArguments(arguments.length, 1, where);
  return native.structuredClone(value, toTransferList(toDictionary(options, where).transfer, where))[0];
}

module.exports = { structuredClone, transferListOf };
