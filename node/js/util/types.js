// Checks of what a value really is, which no prototype or tag can fool.
// https://nodejs.org/api/util.html#utiltypes

const { classOf, proxyParts } = require("runtime/native");

/** @param {unknown} value */
const engineClass = (value) => (Object(value) === value ? classOf(/** @type {object} */ (value)) : "");

/** @type {(...classes: string[]) => (value: unknown) => boolean} */
const checkFor =
  (...classes) =>
  (value) =>
    classes.includes(engineClass(value));

const NAMED_AFTER_THEIR_CLASS = [
  "ArrayBuffer",
  "BigInt64Array",
  "BigUint64Array",
  "DataView",
  "Date",
  "Float16Array",
  "Float32Array",
  "Float64Array",
  "Int8Array",
  "Int16Array",
  "Int32Array",
  "Map",
  "Promise",
  "RegExp",
  "Set",
  "SharedArrayBuffer",
  "Uint8Array",
  "Uint8ClampedArray",
  "Uint16Array",
  "Uint32Array",
  "WeakMap",
  "WeakSet",
];
const BOXES = ["BigInt", "Boolean", "Number", "String", "Symbol"];

/** @type {Record<string, (value: unknown) => boolean>} */
const types = {
  isAnyArrayBuffer: checkFor("ArrayBuffer", "SharedArrayBuffer"),
  isArgumentsObject: checkFor("Arguments"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: checkFor("AsyncFunction", "AsyncGeneratorFunction"),
  isBoxedPrimitive: checkFor(...BOXES),
  isGeneratorFunction: checkFor("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: checkFor("Generator", "AsyncGenerator"),
  isMapIterator: checkFor("Map Iterator"),
  isModuleNamespaceObject: (value) =>
    Object(value) === value &&
    Object.getPrototypeOf(value) === null &&
    Object(value)[Symbol.toStringTag] === "Module",
  isNativeError: checkFor("Error", "DOMException"),
  isProxy: (value) => proxyParts(value) !== undefined,
  isSetIterator: checkFor("Set Iterator"),
  isTypedArray: (value) => ArrayBuffer.isView(value) && engineClass(value) !== "DataView",
};
for (const name of NAMED_AFTER_THEIR_CLASS) types[`is${name}`] = checkFor(name);
for (const name of BOXES) types[`is${name}Object`] = checkFor(name);
// No value of these kinds can be made here.
for (const name of ["CryptoKey", "External", "KeyObject"]) types[`is${name}`] = () => false;

module.exports = types;
