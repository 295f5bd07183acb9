// What each kind of object is made of when it is printed.

const { classOf, iteratorParts, proxyParts, scope } = require("runtime/native");
const intrinsics = require("runtime/intrinsics");
const { INTERFACE } = require("runtime/webidl");
const { DESCRIBE, PAIRS } = require("runtime/inspect/slots");
const { arrange } = require("runtime/inspect/layout");
const { describeFunction, namesOf, prefixOf, tagSuffix } = require("runtime/inspect/names");
const { quote, formatNumber, symbolToString } = require("runtime/inspect/primitives");
const parts = require("runtime/inspect/entries");

const { Number, Symbol, Date, Error, RegExp, apply, dateValue, getOwnPropertyDescriptor, getPrototypeOf } =
  intrinsics;
const { filter, hasOwn, isArray, mapForEach, ownKeys, push, setForEach, sort, slice } = intrinsics;

/** @import { Printer } from "runtime/inspect/inspect" */
/** @import { Names } from "runtime/inspect/names" */

/**
 * An object prints as `base open entries, properties close`, or as `bare` if there is nothing between the brackets.
 * @typedef {object} Shape
 * @property {string} base
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys
 * @property {string} [bare] Absent when there are always entries.
 * @property {() => string[]} [entries]
 * @property {ArrayLike<unknown>} [list] The elements, if they may be set in columns.
 */

/** Listing the keys of a huge array would cost more than printing its first elements. */
const LONGEST_LIST_WITH_PROPERTIES = 100_000;

/** @type {(object: object, key: PropertyKey) => boolean} */
function isEnumerable(object, key) {
  try {
    return getOwnPropertyDescriptor(object, key)?.enumerable === true;
  } catch {
    return true; // An export of a module that has not run that far.
  }
}

/** @type {(printer: Printer, object: object, length?: number) => (string | symbol)[]} */
function keysOf({ options }, object, length) {
  if (length !== undefined && length > LONGEST_LIST_WITH_PROPERTIES) return [];
  return filter(
    ownKeys(object),
    (key) =>
      !(length !== undefined && parts.isIndex(key)) && (options.showHidden || isEnumerable(object, key)),
  );
}

/** @type {(prefix: string, keys: Shape["keys"], entries?: () => string[]) => Shape} */
const braces = (prefix, keys, entries) => ({
  base: "",
  open: `${prefix}{`,
  close: "}",
  keys,
  entries,
  bare: entries ? undefined : `${prefix}{}`,
});

/** @type {(prefix: string, keys: Shape["keys"], list: ArrayLike<unknown>, entries: () => string[]) => Shape} */
const brackets = (prefix, keys, list, entries) => ({
  base: "",
  open: `${prefix}[`,
  close: "]",
  keys,
  entries,
  list,
  bare: list.length > 0 ? undefined : `${prefix}[]`,
});

/** @type {(base: string, keys: Shape["keys"], bare?: string) => Shape} */
const titled = (base, keys, bare = base) => ({ base, open: "{", close: "}", keys, bare });

/** @type {(printer: Printer, value: any, names: Names, kind: string) => Shape} */
function collectionShape(printer, value, names, kind) {
  /** @type {any[]} */
  const items = [];
  if (kind === "Set") setForEach(value, (/** @type {unknown} */ item) => push(items, item));
  else
    mapForEach(value, (/** @type {unknown} */ item, /** @type {unknown} */ key) => push(items, [key, item]));
  const entries = () => (kind === "Set" ? parts.valueEntries : parts.pairEntries)(printer, items);
  const prefix = prefixOf(names, kind, `(${items.length})`);
  return braces(prefix, keysOf(printer, value), items.length > 0 ? entries : undefined);
}

/**
 * Reads a second iterator over the same collection, so that this one is not used up.
 * @type {(printer: Printer, value: object, kind: string) => Shape}
 */
function iteratorShape(printer, value, kind) {
  const { 0: collection, 1: method, 2: place } = iteratorParts(value);
  const { prototype } = kind === "Map Iterator" ? intrinsics.Map : intrinsics.Set;
  const twin =
    collection && apply([prototype.keys, prototype.values, prototype.entries][method], collection, []);
  while (twin && iteratorParts(twin)[2] !== place && !twin.next().done);
  const items = twin ? [...twin] : [];
  const label = method === 2 && collection ? `${slice(kind, 0, 3)} Entries` : kind;
  // Node leaves two spaces in an empty one.
  const entries = () => (items.length > 0 ? parts.valueEntries(printer, items) : [""]);
  return braces(`[${label}] `, keysOf(printer, value), entries);
}

/** @type {(printer: Printer, value: any, names: Names, kind: string) => Shape} */
function boxedShape(printer, value, names, kind) {
  const primitive = apply(/** @type {any} */ (globalThis)[kind].prototype.valueOf, value, []);
  const { constructorName } = names;
  const subclass = constructorName === kind ? "" : ` (${constructorName ?? "null prototype"})`;
  let text;
  if (kind === "String") text = quote(primitive);
  else if (kind === "Symbol") text = symbolToString(primitive);
  else text = formatNumber(primitive, false);
  const base = `[${kind}${subclass}: ${text}]${tagSuffix(names)}`;
  const keys = keysOf(printer, value, kind === "String" ? primitive.length : undefined);
  return titled(base, keys, printer.stylize(base, kind.toLowerCase()));
}

/** @type {(printer: Printer, value: any, names: Names, kind: string) => Shape} */
function literalShape(printer, value, names, kind) {
  let text;
  if (kind === "RegExp") text = apply(RegExp.prototype.toString, new RegExp(value), []);
  else text = Number.isNaN(dateValue(value)) ? "Invalid Date" : apply(Date.prototype.toISOString, value, []);
  const prefix = prefixOf(names, kind);
  const base = prefix === `${kind} ` ? text : prefix + text;
  return titled(base, keysOf(printer, value), printer.stylize(base, kind.toLowerCase()));
}

/** @type {(printer: Printer, value: any, names: Names) => Shape} */
function errorShape(printer, value, names) {
  const { describeError } = require("runtime/inspect/errors");
  const { text, keys } = describeError(value, names, keysOf(printer, value), printer.options.showHidden);
  return titled(printer.indentLines(text), keys);
}

/**
 * WebIDL gives every interface with indexed properties the iterator of arrays.
 * @type {(value: any) => unknown[] | undefined}
 */
const itemsOf = (value) => (value[Symbol.iterator] === [][Symbol.iterator] ? [...value] : undefined);

/** @type {(printer: Printer, value: any, names: Names) => Shape} */
function platformShape(printer, value, names) {
  const name = names.constructorName ?? value[INTERFACE];
  // The global object's hundreds of properties would make the output unreadable.
  if (value === globalThis) return titled(`${name} {…}`, []);

  let described, pairs;
  try {
    if (scope === "node")
      described = require("runtime/inspect/node-platform").fieldsOf(value, value[INTERFACE]);
    described ??= value[DESCRIBE]?.() ?? itemsOf(value);
    pairs = value[PAIRS]?.(value);
  } catch {
    // It only inherits from the interface, and is printed by its properties.
  }
  if (typeof described === "string") return titled(described, []);
  if (isArray(described)) {
    return brackets(`${name}(${described.length}) `, [], described, () =>
      parts.valueEntries(printer, described),
    );
  }
  if (described !== undefined) return titled(`${name} ${printer.print(described)}`, []);

  if (pairs)
    return braces(`${name} `, [], pairs.length > 0 ? () => parts.pairEntries(printer, pairs) : undefined);
  const { attributeEntries } = require("runtime/inspect/platform");
  const keys = filter(keysOf(printer, value), (key) => !getOwnPropertyDescriptor(value, key)?.get);
  return braces(`${name} `, keys, () => attributeEntries(printer, value));
}

/** @type {(value: any) => boolean} */
const isPlatformObject = (value) => value[INTERFACE] !== undefined && !hasOwn(value, "constructor");

/** @type {(printer: Printer, value: any, names: Names) => Shape} */
function shapeOf(printer, value, names) {
  const kind = classOf(value);
  /** @type {(entries: () => string[]) => Shape} */
  const holding = (entries) => braces(prefixOf(names, kind), keysOf(printer, value), entries);

  if (typeof value === "function") {
    const base = describeFunction(value, names);
    return titled(base, keysOf(printer, value), printer.stylize(base, "special"));
  }
  if (kind === "Arguments") return braces("[Arguments] ", keysOf(printer, value));
  if (isArray(value)) {
    const isPlain = names.constructorName === "Array" && names.tag === "";
    const prefix = isPlain ? "" : prefixOf(names, "Array", `(${value.length})`);
    return brackets(prefix, keysOf(printer, value, value.length), value, () =>
      parts.arrayEntries(printer, value),
    );
  }
  if (intrinsics.typedArrayName(value)) {
    const prefix = prefixOf(names, kind, `(${value.length})`);
    return brackets(prefix, keysOf(printer, value, value.length), value, () =>
      parts.valueEntries(printer, value),
    );
  }
  switch (kind) {
    case "Map":
    case "Set":
      return collectionShape(printer, value, names, kind);
    case "BigInt":
    case "Boolean":
    case "Number":
    case "String":
    case "Symbol":
      return boxedShape(printer, value, names, kind);
    case "Date":
    case "RegExp":
      return literalShape(printer, value, names, kind);
    case "Promise":
      return holding(() => parts.promiseEntries(printer, value));
    case "ArrayBuffer":
    case "SharedArrayBuffer":
      return holding(() => [
        ...parts.bufferEntries(printer, value),
        ...parts.slotEntries(printer, value, ["byteLength"]),
      ]);
    case "DataView":
      return holding(() => parts.slotEntries(printer, value, ["byteLength", "byteOffset", "buffer"]));
    case "WeakMap":
    case "WeakSet":
      return holding(() => [printer.stylize("<items unknown>", "special")]);
    case "Map Iterator":
    case "Set Iterator":
      return iteratorShape(printer, value, kind);
  }
  if (kind === "Error" || (value instanceof Error && !hasOwn(value, "constructor")))
    return errorShape(printer, value, names);
  if (isPlatformObject(value)) return platformShape(printer, value, names);
  const isPlain = names.constructorName === "Object" && names.tag === "";
  return braces(isPlain ? "" : prefixOf(names, fallbackName(value, names)), keysOf(printer, value));
}

/** @type {(value: object, names: Names) => string} */
function fallbackName(value, { tag }) {
  if (getPrototypeOf(value) === null && tag === "Module") return tag;
  return isArray(value) ? "Array" : "Object";
}

/** @type {(printer: Printer, value: object, shape: Shape) => string[]} */
function printEntries(printer, value, shape) {
  const { sorted } = printer.options;
  const compare = typeof sorted === "function" ? sorted : undefined;
  const entries = shape.entries?.() ?? [];
  /** @type {string[]} */
  const properties = [];
  for (const key of shape.keys)
    push(properties, parts.formatProperty(printer, value, key, shape.list !== undefined));
  if (!sorted) return [...entries, ...properties];
  return shape.list ? [...entries, ...sort(properties, compare)] : sort([...entries, ...properties], compare);
}

/** @type {(printer: Printer, value: object) => string} */
function formatObject(printer, value) {
  const names = namesOf(value, printer.options.showHidden);
  const shape = shapeOf(printer, value, names);
  if (shape.bare !== undefined && shape.keys.length === 0) return shape.bare;
  if (printer.level > printer.depth) {
    const name = slice(prefixOf(names, fallbackName(value, names)), 0, -1);
    return printer.stylize(names.constructorName === null ? name : `[${name}]`, "special");
  }

  const { ancestors } = printer;
  printer.lastOpenedLevel = printer.level;
  printer.ancestors = [...ancestors, value];
  let entries;
  try {
    entries = printEntries(printer, value, shape);
  } finally {
    printer.ancestors = ancestors;
  }
  if (entries.length === 0) return shape.open + shape.close;

  const reference = printer.circular.indexOf(value) + 1;
  if (reference > 0) {
    const mark = printer.stylize(`<ref *${reference}>`, "special");
    if (printer.options.compact === true) shape.open = `${mark} ${shape.open}`;
    else shape.base = shape.base ? `${mark} ${shape.base}` : mark;
  }
  return arrange(printer, entries, shape);
}

/**
 * With `showProxy`: the target and the handler.
 * @type {(printer: Printer, proxy: object) => string}
 */
function formatProxy(printer, proxy) {
  if (printer.level > printer.depth) return printer.stylize("Proxy [Array]", "special");
  const both = proxyParts(proxy) ?? [];
  return arrange(
    printer,
    parts.valueEntries(printer, both),
    brackets("Proxy ", [], both, () => []),
  );
}

module.exports = { formatObject, formatProxy };
