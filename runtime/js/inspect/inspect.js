// Values as text, the way Node's `util.inspect` prints them. Pages' consoles use it too.
// https://nodejs.org/api/util.html#utilinspectobject-options
//
// `objects` decides what an object is made of, `entries` prints its parts, and `layout` arranges them.

const { proxyParts } = require("runtime/native");
const { Math, Symbol, apply, defineProperty, includes, keys, push } = require("runtime/intrinsics");
const { INTERFACE, isObject } = require("runtime/webidl");
const { formatPrimitive } = require("runtime/inspect/primitives");
const { colors, styles, withColor, withoutColor } = require("runtime/inspect/colors");

const CUSTOM = Symbol.for("nodejs.util.inspect.custom");

const defaultOptions = {
  showHidden: false,
  /** @type {number | null} */
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  /** @type {number | null} */
  maxArrayLength: 100,
  /** @type {number | null} */
  maxStringLength: 10000,
  breakLength: 80,
  /** @type {number | boolean} */
  compact: 3,
  /** @type {boolean | ((a: string, b: string) => number)} */
  sorted: false,
  /** @type {boolean | "get" | "set"} */
  getters: false,
  numericSeparator: false,
};

/** @typedef {typeof defaultOptions & { stylize?: (text: string, style: string) => string }} Options */

/**
 * A proxy's target is shown, so that printing runs no traps. Undefined for a revoked proxy.
 * @type {(value: object) => any}
 */
function unwrapProxies(value) {
  try {
    const parts = proxyParts(value);
    return parts ? unwrapProxies(parts[0]) : value;
  } catch {
    return undefined;
  }
}

/** The state of one call of `inspect`. */
class Printer {
  /** The column at which the value being printed starts its lines. */
  indentation = 0;
  /** How many objects lie around the value being printed. */
  level = 0;
  /** The level of the object that was opened last. Only the innermost ones may share a line. */
  lastOpenedLevel = 0;
  /** @type {object[]} */
  ancestors = [];
  /** @type {object[]} Objects that lead back to themselves, in the order of their `<ref *n>`. */
  circular = [];

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    this.depth = options.depth ?? Infinity;
    this.maxEntries = Math.max(0, options.maxArrayLength ?? Infinity);
    this.stylize = options.stylize ?? (options.colors ? withColor : withoutColor);
  }

  /**
   * @param {any} value
   * @returns {string}
   */
  print(value) {
    if (!isObject(value)) return formatPrimitive(this, value);

    let target = unwrapProxies(value);
    if (target === undefined) return this.stylize("<Revoked Proxy>", "special");
    // Collections such as NodeList are proxies themselves.
    if (target[INTERFACE] !== undefined) target = value;
    else if (target !== value && this.options.showProxy)
      return require("runtime/inspect/objects").formatProxy(this, value);

    const custom = this.options.customInspect ? this.#askCustom(target, value) : undefined;
    if (custom !== undefined) return custom;
    if (!includes(this.ancestors, target))
      return require("runtime/inspect/objects").formatObject(this, target);
    if (!includes(this.circular, target)) push(this.circular, target);
    return this.stylize(`[Circular *${this.circular.indexOf(target) + 1}]`, "special");
  }

  /**
   * Prints a part of the current object.
   * @param {unknown} value
   */
  printNested(value, indent = 2) {
    this.indentation += indent;
    this.level++;
    try {
      return this.print(value);
    } finally {
      this.level--;
      this.indentation -= indent;
    }
  }

  /** @param {string} text Its lines after the first are moved to the current indentation. */
  indentLines(text) {
    return this.indentation === 0 ? text : text.replaceAll("\n", `\n${" ".repeat(this.indentation)}`);
  }

  /**
   * @param {any} target
   * @param {object} receiver
   */
  #askCustom(target, receiver) {
    const method = target[CUSTOM];
    if (typeof method !== "function" || method === inspect || target.constructor?.prototype === target)
      return undefined;
    const depth = this.options.depth === null ? null : this.depth - this.level;
    const result = apply(method, receiver, [
      depth,
      { ...this.options, stylize: this.stylize, depth },
      inspect,
    ]);
    if (result === receiver) return undefined;
    return isObject(result) ? this.print(result) : this.indentLines(`${result}`);
  }
}

/**
 * Also takes the old form, `inspect(value, showHidden, depth, colors)`.
 * @param {unknown} value
 * @param {Partial<Options> | boolean | null} [given]
 * @param {[depth?: number | null, colors?: boolean]} rest
 * @returns {string}
 */
function inspect(value, given, ...rest) {
  if (given === undefined && rest.length === 0) return new Printer(defaultOptions).print(value);
  const options = { ...defaultOptions };
  if (rest[0] !== undefined) options.depth = rest[0];
  if (rest[1] !== undefined) options.colors = rest[1];
  return new Printer({ ...options, ...(typeof given === "boolean" ? { showHidden: given } : given) }).print(
    value,
  );
}

inspect.custom = CUSTOM;
inspect.colors = colors;
inspect.styles = styles;
inspect.defaultOptions = defaultOptions;
defineProperty(inspect, "defaultOptions", {
  get: () => defaultOptions,
  set(/** @type {any} */ changes) {
    for (const name of keys(changes)) /** @type {any} */ (defaultOptions)[name] = changes[name];
  },
  enumerable: false,
});

module.exports = { Printer, inspect };
