// An object's properties: all of them on request, and the first few as a preview.

const { classOf, promiseState, proxyParts } = require("runtime/native");
const intrinsics = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { handleFor } = require("runtime/devtools/contexts");
const { host } = require("runtime/devtools/host");
const { describeValue, toRemoteObject } = require("runtime/devtools/remote-object");

const { String, getOwnPropertyDescriptor, getPrototypeOf, hasOwn, includes, ownKeys, push, slice } =
  intrinsics;

/** @import { RemoteObject } from "runtime/devtools/remote-object" */

const PREVIEWED_NAMES = 5;
const PREVIEWED_INDICES = 100;
const PREVIEWED_CHARACTERS = 100;

/** @type {(key: string | symbol) => boolean} */
const isIndex = (key) => typeof key === "string" && `${+key >>> 0}` === key;

/** A page's proxy shows only its target and its handler, so that no trap runs. */
const isOpaque = (/** @type {object} */ object) =>
  !!proxyParts(object) && describeValue(object).subtype === "proxy";

/** @type {(object: any) => [name: string, value: unknown][]} */
function internalSlotsOf(object) {
  const proxy = proxyParts(object);
  if (proxy) {
    if (!isOpaque(object)) return [];
    return [
      ["[[Handler]]", proxy[1]],
      ["[[Target]]", proxy[0]],
    ];
  }
  if (classOf(object) !== "Promise") return [];
  const { 0: state, 1: result } = promiseState(object);
  return [
    ["[[PromiseState]]", state],
    ["[[PromiseResult]]", result],
  ];
}

/**
 * @param {{ objectId: string, ownProperties?: boolean, accessorPropertiesOnly?: boolean,
 *   nonIndexedPropertiesOnly?: boolean, generatePreview?: boolean }} params
 */
function getProperties(params) {
  const { value: object, context, group } = handleFor(params.objectId);
  if (!isObject(object)) throw host.protocolError("Value with given id is not an object");
  const wrapping = { objectGroup: group, generatePreview: params.generatePreview };
  const wrap = (/** @type {unknown} */ value) => toRemoteObject(value, context, wrapping);
  /** @type {object[]} */
  const result = [];
  const seen = intrinsics.create(null);
  for (let link = object; link !== null && !isOpaque(link); link = getPrototypeOf(link)) {
    const keys = ownKeys(link);
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      const own = getOwnPropertyDescriptor(link, key);
      if (!own || key in seen || (params.nonIndexedPropertiesOnly && isIndex(key))) continue;
      seen[key] = true;
      const isData = hasOwn(own, "value");
      if (isData && params.accessorPropertiesOnly) continue;
      push(result, {
        name: String(key),
        ...(isData
          ? { value: wrap(own.value), writable: own.writable }
          : { get: wrap(own.get), set: wrap(own.set) }),
        configurable: own.configurable,
        enumerable: own.enumerable,
        isOwn: link === object,
        symbol: typeof key === "symbol" ? wrap(key) : undefined,
      });
    }
    if (params.ownProperties) break;
  }
  if (params.accessorPropertiesOnly) return { result };
  const slots = internalSlotsOf(object);
  const prototype = isOpaque(object) ? null : getPrototypeOf(object);
  if (prototype !== null) push(slots, ["[[Prototype]]", prototype]);
  return {
    result,
    internalProperties: intrinsics.map(slots, (slot) => ({ name: slot[0], value: wrap(slot[1]) })),
  };
}

/** @type {(name: string, value: unknown) => object} */
function previewProperty(name, value) {
  const { type, subtype, description = `${value}` } = describeValue(value);
  const half = PREVIEWED_CHARACTERS / 2;
  const isLong = description.length > PREVIEWED_CHARACTERS;
  const text = isLong ? `${slice(description, 0, half)}…${slice(description, 1 - half)}` : description;
  return { name, type, value: type === "function" ? "" : text, subtype };
}

/** @type {(object: any, remote: RemoteObject) => object} */
function previewOf(object, { type, subtype, description }) {
  const isList = includes(["array", "typedarray"], subtype);
  /** @type {object[]} */
  let properties = [];
  let names = 0;
  let indices = 0;
  let overflow = false;
  try {
    properties = intrinsics.map(internalSlotsOf(object), (slot) => previewProperty(slot[0], slot[1]));
    const keys = subtype === "proxy" ? [] : ownKeys(object);
    for (let i = 0; i < keys.length && !overflow; i++) {
      const key = keys[i];
      const own = getOwnPropertyDescriptor(object, key);
      if (!own || (isList && key === "length")) continue;
      overflow = isIndex(key) ? ++indices > PREVIEWED_INDICES : ++names > PREVIEWED_NAMES;
      const name = String(key);
      if (!overflow)
        push(
          properties,
          hasOwn(own, "value") ? previewProperty(name, own.value) : { name, type: "accessor" },
        );
    }
  } catch {
    // Another origin's window refuses, and so does a revoked proxy.
  }
  return { type, subtype, description, overflow, properties };
}

module.exports = { getProperties, previewOf };
