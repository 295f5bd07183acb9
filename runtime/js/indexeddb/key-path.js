// https://w3c.github.io/IndexedDB/#key-path-construct

const { Symbol, create, exec, hasOwn, includes, keys, map, split } = require("runtime/intrinsics");
const { INTERFACE, isObject, toSequence } = require("runtime/webidl");
const { createDataProperty, isPlainArray, keyOf } = require("runtime/indexeddb/keys");

/** @import { Key } from "runtime/indexeddb/keys" */

/** @typedef {string | string[]} KeyPath */

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
/** What a key path gives when the value has nothing there. */
const MISSING = Symbol("missing");

/** @type {Record<string, string[] | null>} The attributes that count although they are not own properties. */
const ATTRIBUTES = {
  __proto__: null,
  Blob: ["size", "type"],
  File: ["size", "type", "name", "lastModified", "lastModifiedDate"],
};

/**
 * WebIDL's `(DOMString or sequence<DOMString>)`.
 * @type {(value: any, where: string) => KeyPath}
 */
function toKeyPath(value, where) {
  const isList = isObject(value) && /** @type {any} */ (value)[Symbol.iterator] !== undefined;
  return isList ? toSequence(value, where, (item) => `${item}`) : `${value}`;
}

/** @type {(path: KeyPath) => boolean} */
function isValidKeyPath(path) {
  if (path === "") return true;
  if (typeof path === "string")
    return !includes(
      map(split(path, "."), (name) => exec(IDENTIFIER, name)),
      null,
    );
  return path.length > 0 && !includes(map(path, isValidKeyPath), false);
}

/**
 * As a page gets it.
 * @type {(path: KeyPath | null) => KeyPath | null}
 */
const copyKeyPath = (path) => (isPlainArray(path) ? map(path, (item) => item) : path);

/**
 * https://w3c.github.io/IndexedDB/#evaluate-a-key-path-on-a-value
 * @type {(value: any, path: KeyPath) => unknown}
 */
function evaluate(value, path) {
  if (typeof path !== "string") {
    const items = map(path, (item) => evaluate(value, item));
    return includes(items, MISSING) ? MISSING : items;
  }
  const names = path === "" ? [] : split(path, ".");
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    const isThere = isObject(value)
      ? hasOwn(value, name) || includes(ATTRIBUTES[value[INTERFACE]] ?? [], name)
      : typeof value === "string" && name === "length";
    if (!isThere) return MISSING;
    value = value[name];
    if (value === undefined) return MISSING;
  }
  return value;
}

/**
 * https://w3c.github.io/IndexedDB/#extract-key-from-value. Null if there is none, and undefined if it is invalid.
 * @type {(value: unknown, path: KeyPath) => Key | null | undefined}
 */
function extractKey(value, path) {
  const found = evaluate(value, path);
  return found === MISSING ? null : keyOf(found);
}

/**
 * The keys under which an index lists a value.
 * @type {(value: unknown, index: { keyPath: KeyPath, multiEntry: boolean }) => Key[]}
 */
function extractIndexKeys(value, { keyPath, multiEntry }) {
  const found = evaluate(value, keyPath);
  const candidates = multiEntry && isPlainArray(found) ? found : [found];
  const distinct = create(null);
  for (let i = 0; i < candidates.length; i++) {
    const key = hasOwn(candidates, i) ? keyOf(candidates[i]) : undefined;
    if (key !== undefined) distinct[key] = true;
  }
  return keys(distinct);
}

/** @type {(value: any, path: string) => boolean} */
function canInjectKey(value, path) {
  const names = split(path, ".");
  for (let i = 0; i < names.length - 1 && isObject(value); i++) {
    if (!hasOwn(value, names[i])) return true;
    value = value[names[i]];
  }
  return isObject(value);
}

/** @type {(value: any, path: string, key: number) => void} */
function injectKey(value, path, key) {
  const names = split(path, ".");
  for (let i = 0; i < names.length - 1; i++) {
    if (!hasOwn(value, names[i])) createDataProperty(value, names[i], {});
    value = value[names[i]];
  }
  createDataProperty(value, names[names.length - 1], key);
}

module.exports = {
  canInjectKey,
  copyKeyPath,
  extractIndexKeys,
  extractKey,
  injectKey,
  isValidKeyPath,
  toKeyPath,
};
