// How a value is described to a client.
// https://chromedevtools.github.io/devtools-protocol/tot/Runtime/#type-RemoteObject

const { classOf, proxyParts } = require("runtime/native");
const intrinsics = require("runtime/intrinsics");
const { INTERFACE, isObject } = require("runtime/webidl");
const { copyAsData } = require("runtime/devtools/by-value");
const { createHandle } = require("runtime/devtools/contexts");
const { host } = require("runtime/devtools/host");

const { ArrayBuffer, DataView, Date, Map, RegExp, Set, String, typedArrayPrototype } = intrinsics;
const { functionToString, getOwnPropertyDescriptor, getPrototypeOf, getterOf } = intrinsics;
const { indexOf, typedArrayName, uncurry } = intrinsics;

/** @import { Context } from "runtime/devtools/contexts" */

/**
 * @typedef {object} RemoteObject
 * @property {string} type
 * @property {string} [subtype]
 * @property {string} [className]
 * @property {unknown} [value]
 * @property {string} [unserializableValue]
 * @property {string} [description]
 * @property {string} [objectId]
 * @property {object} [preview]
 *
 * @typedef {{ objectGroup?: string, returnByValue?: boolean, generatePreview?: boolean }} Wrapping
 */

/** @type {(size: (value: any) => unknown) => (value: any, className: string) => string} */
const withSize = (size) => (value, className) => `${className}(${size(value)})`;

/** @type {(error: any, className: string) => string} */
function describeError(error, className) {
  const { stack, message } = error;
  if (typeof stack === "string" && (!message || indexOf(stack, message) >= 0)) return stack;
  // The message was changed after the stack was made.
  const frames = typeof stack === "string" ? indexOf(stack, "\n    at ") : -1;
  return `${className}${message ? `: ${message}` : ""}${frames < 0 ? "" : intrinsics.slice(stack, frames)}`;
}

/** @type {Record<string, any>} By the engine's class: the subtype, and the description if it is not the class name. */
const SUBTYPES = {
  __proto__: null,
  Array: ["array", withSize((array) => array.length)],
  Arguments: ["array", withSize((array) => array.length)],
  ArrayBuffer: ["arraybuffer", withSize(getterOf(ArrayBuffer.prototype, "byteLength"))],
  AsyncGenerator: ["generator"],
  DataView: ["dataview", withSize(getterOf(DataView.prototype, "byteLength"))],
  Date: ["date", uncurry(Date.prototype.toString)],
  DOMException: ["error", describeError],
  Error: ["error", describeError],
  Generator: ["generator"],
  Map: ["map", withSize(getterOf(Map.prototype, "size"))],
  "Map Iterator": ["iterator"],
  Promise: ["promise"],
  RegExp: ["regexp", uncurry(RegExp.prototype.toString)],
  Set: ["set", withSize(getterOf(Set.prototype, "size"))],
  "Set Iterator": ["iterator"],
  TypedArray: ["typedarray", withSize(getterOf(typedArrayPrototype, "length"))],
  WeakMap: ["weakmap"],
  WeakRef: ["weakref"],
  WeakSet: ["weakset"],
};

/**
 * It runs no getter and no trap of the page.
 * @param {object} value
 */
function classNameOf(value) {
  for (let link = getPrototypeOf(value); link !== null && !proxyParts(link); link = getPrototypeOf(link)) {
    const constructor = getOwnPropertyDescriptor(link, "constructor")?.value;
    if (typeof constructor !== "function" || proxyParts(constructor)) continue;
    const name = getOwnPropertyDescriptor(constructor, "name")?.value;
    if (name && typeof name === "string") return name;
  }
  return classOf(value);
}

/** @type {(value: any) => RemoteObject} */
function describeObject(value) {
  const proxy = proxyParts(value);
  if (proxy) {
    // Another origin's window and some lists of the DOM are proxies only here.
    const name =
      getPrototypeOf(proxy[1]) === null ? value[INTERFACE] : /** @type {any} */ (proxy[0])[INTERFACE];
    if (typeof name === "string") return { type: "object", className: name, description: name };
    const description = `Proxy(${proxyParts(proxy[0]) ? "Object" : classNameOf(proxy[0])})`;
    return { type: "object", subtype: "proxy", className: "Object", description };
  }
  const className = classNameOf(value);
  if (typeof value === "function")
    return { type: "function", className, description: functionToString(value) };
  const node = host.describeNode(value);
  if (node !== undefined) return { type: "object", subtype: "node", className, description: node };
  const special = SUBTYPES[typedArrayName(value) ? "TypedArray" : classOf(value)];
  const description = special?.[1] ? special[1](value, className) : className;
  return { type: "object", subtype: special?.[0], className, description };
}

/** @type {(value: any) => RemoteObject} With no handle. */
function describeValue(value) {
  const type = typeof value;
  if (value === null) return { type, subtype: "null", value };
  if (isObject(value)) {
    try {
      return describeObject(value);
    } catch {
      // It is a revoked proxy, or its own getters threw.
      return { type, className: "Object", description: "Object" };
    }
  }
  if (type === "symbol") return { type, description: String(value) };
  if (type === "bigint") return { type, unserializableValue: `${value}n`, description: `${value}n` };
  if (type !== "number") return { type, value };
  const description = value === 0 && 1 / value < 0 ? "-0" : `${value}`;
  const isJson = value - value === 0 && description !== "-0";
  return isJson ? { type, value, description } : { type, unserializableValue: description, description };
}

/** @type {(value: unknown, context: Context, wrapping?: Wrapping) => RemoteObject} */
function toRemoteObject(value, context, { objectGroup, returnByValue, generatePreview } = {}) {
  if (!isObject(value) && typeof value !== "symbol") return describeValue(value);
  if (returnByValue) return { type: typeof value, value: copyAsData(value) };
  const remote = describeValue(value);
  if (generatePreview && remote.type === "object")
    remote.preview = require("runtime/devtools/properties").previewOf(value, remote);
  remote.objectId = createHandle(value, context, objectGroup);
  return remote;
}

module.exports = { describeValue, toRemoteObject };
