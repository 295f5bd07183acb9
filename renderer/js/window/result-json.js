// The result of `eval` as JSON. What JSON cannot hold becomes the text that the console would show.

const { classOf } = require("runtime/native");
const { isNode } = require("renderer/native");
const { isArray, keys, stringifyJson, toWellFormed } = require("runtime/intrinsics");
const { INTERFACE } = require("runtime/webidl");

/** Deeper values are cut off, because programs that read JSON limit its depth too. */
const MAX_DEPTH = 100;

/** @type {(value: unknown) => string} */
const quoted = (value) => stringifyJson(toWellFormed(`${value}`));

/** @type {(value: unknown) => string} */
const described = (value) => quoted(require("runtime/inspect/inspect").inspect(value, { depth: 0 }));

/** @type {(items: Iterable<unknown>, ancestors: object[]) => string} */
function listToJson(items, ancestors) {
  const parts = [];
  for (const item of items) parts.push(toJson(item, ancestors) ?? "null");
  return `[${parts.join(",")}]`;
}

/**
 * A platform object keeps its data in inherited getters, where JSON would not look.
 * @param {any} object
 */
function attributesOf(object) {
  const names = [];
  for (const name in object) if (typeof object[name] !== "function") names.push(name);
  return names;
}

/** @type {(object: any, names: string[], ancestors: object[]) => string} */
function membersToJson(object, names, ancestors) {
  const parts = [];
  for (const key of names) {
    const json = toJson(object[key], ancestors);
    if (json !== undefined) parts.push(`${quoted(key)}:${json}`);
  }
  return `{${parts.join(",")}}`;
}

/** @type {(object: any, ancestors: object[]) => string | undefined} */
function objectToJson(object, ancestors) {
  if (object === globalThis) return quoted("[object Window]");
  if (isNode(object)) return described(object);
  if (typeof object.toJSON === "function") {
    const replacement = object.toJSON();
    if (replacement !== object) return toJson(replacement, ancestors);
  }
  const kind = classOf(object);
  if (kind === "Error" || kind === "DOMException") return quoted(object);
  if (kind === "RegExp" || kind === "Promise" || kind === "ArrayBuffer") return described(object);
  if (kind === "Number" || kind === "String" || kind === "Boolean")
    return toJson(object.valueOf(), ancestors);
  const isPlatformObject = object[INTERFACE] !== undefined || kind === "Proxy";
  const isList = isArray(object) || kind === "Map" || kind === "Set" || kind.endsWith("Array");
  if (isList || (isPlatformObject && Symbol.iterator in object)) return listToJson(object, ancestors);
  return membersToJson(
    object,
    object[INTERFACE] === undefined ? keys(object) : attributesOf(object),
    ancestors,
  );
}

/** @type {(value: any, ancestors: object[]) => string | undefined} */
function toJson(value, ancestors) {
  switch (typeof value) {
    case "string":
      return quoted(value);
    case "number":
      return value - value === 0 ? stringifyJson(value) : quoted(value);
    case "bigint":
    case "function":
    case "symbol":
      return described(value);
    case "object":
      if (value === null) return "null";
      if (ancestors.includes(value)) return quoted("[Circular]");
      if (ancestors.length === MAX_DEPTH) return quoted("[Too deep]");
      return objectToJson(value, [...ancestors, value]);
    default:
      return stringifyJson(value);
  }
}

/** @type {(value: unknown) => string | undefined} */
const resultToJson = (value) => toJson(value, []);

module.exports = { resultToJson };
