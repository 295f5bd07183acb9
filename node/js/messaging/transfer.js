// What may be transferred, and what may be cloned.

const { codedError } = require("node/errors");
const { classOf, setHooks } = require("runtime/native");
const { domException, isObject } = require("runtime/webidl");

const untransferable = new WeakSet();
/** @type {WeakSet<object> | undefined} */
let uncloneable;

/** @param {string} message */
const cloneError = (message) => domException("DataCloneError", message);

/** @param {any} value @returns {any[] | undefined} */
function toList(value) {
  const iterate = isObject(value) && Reflect.get(value, Symbol.iterator);
  const iterator = typeof iterate === "function" && iterate.call(value);
  return typeof iterator?.next === "function" ? Array.from({ [Symbol.iterator]: () => iterator }) : undefined;
}

/** @param {string} name */
const notIterable = (name) =>
  codedError(TypeError, "ERR_INVALID_ARG_TYPE", `Optional ${name} argument must be an iterable`);

/**
 * The second argument of `postMessage`: a list, or `{ transfer }`.
 * @param {any} options
 * @returns {object[]}
 */
function toTransferList(options) {
  if (options == null) return [];
  if (!isObject(options)) throw notIterable("transferList");
  const list = toList(options) ?? (options.transfer === undefined ? [] : toList(options.transfer));
  if (!list) throw notIterable("options.transfer");
  list.forEach((item, index) => {
    if (!isObject(item)) throw cloneError("Found invalid object in transferList");
    if (untransferable.has(item)) throw cloneError("Cannot transfer object of unsupported type.");
    const kind = classOf(item) === "ArrayBuffer" ? "ArrayBuffer" : "MessagePort";
    if (list.indexOf(item) < index) throw cloneError(`Transfer list contains duplicate ${kind}`);
  });
  return list;
}

/** @param {any} value */
function refuseIfUncloneable(value) {
  if (uncloneable?.has(value) && classOf(value) === "Object")
    throw cloneError("Cannot clone object of unsupported type.");
}

/** @param {any} value */
function markAsUncloneable(value) {
  if (!uncloneable) {
    const { describeForClone } = require("runtime/messaging/serialize");
    setHooks({ describeForClone: (each) => (refuseIfUncloneable(each), describeForClone(each)) });
  }
  uncloneable ??= new WeakSet();
  if (isObject(value)) uncloneable.add(value);
}

module.exports = {
  cloneError,
  isMarkedAsUntransferable: (/** @type {any} */ value) => untransferable.has(value),
  markAsUncloneable,
  markAsUntransferable: (/** @type {any} */ value) => void (isObject(value) && untransferable.add(value)),
  refuseIfUncloneable,
  toTransferList,
};
