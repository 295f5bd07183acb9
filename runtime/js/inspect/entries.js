// The parts between an object's brackets: properties, elements, and the contents of collections.

const { promiseState } = require("runtime/native");
const {
  Uint8Array,
  apply,
  exec,
  getOwnPropertyDescriptor,
  hasOwn,
  join,
  keys,
  push,
  repeat,
} = require("runtime/intrinsics");
const { escape, plural, quote, symbolToString } = require("runtime/inspect/primitives");

/** @import { Printer } from "runtime/inspect/inspect" */

/** @type {(key: PropertyKey) => boolean} */
const isIndex = (key) => typeof key === "string" && `${+key >>> 0}` === key && key !== "4294967295";

/** @type {(entries: string[], remaining: number) => string[]} */
function withRemainder(entries, remaining) {
  if (remaining > 0) push(entries, `... ${plural(remaining, "more item")}`);
  return entries;
}

/** @type {(printer: Printer, object: object, descriptor: PropertyDescriptor) => string} */
function formatAccessor(printer, object, { get, set }) {
  const { options, stylize } = printer;
  if (!get) return set ? stylize("[Setter]", "special") : stylize("undefined", "undefined");
  const label = set ? "Getter/Setter" : "Getter";
  if (options.getters !== true && options.getters !== (set ? "set" : "get"))
    return stylize(`[${label}]`, "special");

  /** @param {string} text */
  const inBrackets = (text) => `${stylize(`[${label}:`, "special")} ${text}${stylize("]", "special")}`;
  try {
    const value = apply(get, object, []);
    const text = printer.printNested(value);
    return typeof value === "object" && value !== null
      ? `${stylize(`[${label}]`, "special")} ${text}`
      : inBrackets(text);
  } catch (error) {
    return inBrackets(`<Inspection threw (${/** @type {Error} */ (error)?.message})>`);
  }
}

/** @type {(printer: Printer, key: string | symbol, enumerable: boolean) => string} */
function formatKey({ stylize }, key, enumerable) {
  if (typeof key === "symbol") {
    const name = stylize(escape(symbolToString(key)), "symbol");
    return enumerable ? name : `[${name}]`;
  }
  if (key === "__proto__") return "['__proto__']";
  if (!enumerable) return `[${escape(key)}]`;
  return exec(/^[a-zA-Z_]\w*$/, key) ? stylize(key, "name") : stylize(quote(key), "string");
}

/** @type {(object: any, key: string | symbol) => PropertyDescriptor | undefined} */
function descriptorOf(object, key) {
  try {
    return getOwnPropertyDescriptor(object, key) ?? { value: object[key], enumerable: true };
  } catch {
    return undefined; // An export of a module that has not run that far.
  }
}

/** @type {(printer: Printer, object: object, key: string | symbol, inList: boolean) => string} */
function formatProperty(printer, object, key, inList) {
  const descriptor = descriptorOf(object, key);
  const name = formatKey(printer, key, descriptor?.enumerable ?? true);
  if (!descriptor) return `${name}: ${printer.stylize("<uninitialized>", "special")}`;
  if (!hasOwn(descriptor, "value")) return `${name}: ${formatAccessor(printer, object, descriptor)}`;
  if (printer.options.compact !== true || inList) return `${name}: ${printer.printNested(descriptor.value)}`;

  const text = printer.printNested(descriptor.value, 3);
  const gap = text.length > printer.options.breakLength ? `\n${repeat(" ", printer.indentation + 3)}` : " ";
  return `${name}:${gap}${text}`;
}

/** @type {(printer: Printer, array: ArrayLike<unknown>, index: number) => string} */
function formatElement(printer, array, index) {
  const descriptor = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(array, index));
  return hasOwn(descriptor, "value")
    ? printer.printNested(descriptor.value)
    : formatAccessor(printer, array, descriptor);
}

/** @type {(printer: Printer, array: ArrayLike<unknown>) => string[]} */
function arrayEntries(printer, array) {
  /** @type {string[]} */
  const entries = [];
  /** @type {string[] | undefined} Listed only at the first hole, to skip long runs of them at once. */
  let presentKeys;
  let cursor = 0;
  let index = 0;
  while (index < array.length && entries.length < printer.maxEntries) {
    if (hasOwn(array, index)) {
      push(entries, formatElement(printer, array, index++));
      continue;
    }
    presentKeys ??= keys(array);
    while (isIndex(presentKeys[cursor]) && +presentKeys[cursor] < index) cursor++;
    const next = isIndex(presentKeys[cursor]) ? +presentKeys[cursor] : array.length;
    push(entries, printer.stylize(`<${plural(next - index, "empty item")}>`, "undefined"));
    index = next;
  }
  return withRemainder(entries, array.length - index);
}

/**
 * For typed arrays, sets and maps, which have no holes.
 * @type {<T>(printer: Printer, items: ArrayLike<T>, format: (item: T) => string) => string[]}
 */
function denseEntries(printer, items, format) {
  /** @type {string[]} */
  const entries = [];
  for (let i = 0; i < items.length && i < printer.maxEntries; i++) push(entries, format(items[i]));
  return withRemainder(entries, items.length - entries.length);
}

/** @type {(printer: Printer, values: ArrayLike<unknown>) => string[]} */
const valueEntries = (printer, values) =>
  denseEntries(printer, values, (value) => printer.printNested(value));

/** @type {(printer: Printer, pairs: ArrayLike<readonly unknown[]>) => string[]} */
const pairEntries = (printer, pairs) =>
  denseEntries(
    printer,
    pairs,
    (pair) => `${printer.printNested(pair[0])} => ${printer.printNested(pair[1])}`,
  );

/** @type {(printer: Printer, buffer: ArrayBuffer) => string[]} */
function bufferEntries({ maxEntries, stylize }, buffer) {
  if (buffer.detached) return [stylize("(detached)", "special")];
  const bytes = new Uint8Array(buffer);
  /** @type {string[]} */
  const digits = [];
  for (let i = 0; i < bytes.length && i < maxEntries; i++)
    push(digits, bytes[i].toString(16).padStart(2, "0"));
  if (bytes.length > digits.length) push(digits, `... ${plural(bytes.length - digits.length, "more byte")}`);
  return [`${stylize("[Uint8Contents]", "special")}: <${join(digits, " ")}>`];
}

/** @type {(printer: Printer, promise: Promise<unknown>) => string[]} */
function promiseEntries(printer, promise) {
  const { 0: state, 1: value } = promiseState(promise);
  if (state === "pending") return [printer.stylize("<pending>", "special")];
  const text = printer.printNested(value);
  return [state === "rejected" ? `${printer.stylize("<rejected>", "special")} ${text}` : text];
}

/**
 * State that an object has in place of properties, such as `[byteLength]: 4`.
 * @type {(printer: Printer, object: any, names: string[]) => string[]}
 */
function slotEntries(printer, object, names) {
  /** @type {string[]} */
  const entries = [];
  for (const name of names) {
    push(entries, `${printer.stylize(`[${name}]`, "string")}: ${printer.printNested(object[name])}`);
  }
  return entries;
}

module.exports = {
  arrayEntries,
  bufferEntries,
  formatProperty,
  isIndex,
  pairEntries,
  promiseEntries,
  slotEntries,
  valueEntries,
};
