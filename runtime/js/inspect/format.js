// `console.log("%s is %d", ...)`: format specifiers, and the arguments that are left over.
// https://console.spec.whatwg.org/#formatter

const { proxyParts } = require("runtime/native");
const { exec, indexOf, getPrototypeOf, hasOwn, stringifyJson, slice } = require("runtime/intrinsics");

/** @typedef {Partial<import("runtime/inspect/inspect").Options> | undefined} Options */
/** @typedef {Record<string, ((value: any, options: Options) => string) | undefined>} Specifiers */

const { Number, String, parseFloat, parseInt } = globalThis;

/**
 * Most messages hold only strings and numbers, and never load `inspect`.
 * @type {(value: unknown, options: Options) => string}
 */
function show(value, options) {
  const isSimple =
    typeof value === "boolean" || (typeof value === "number" && value !== 0) || value === undefined;
  if (isSimple && options === undefined) return `${value}`;
  return require("runtime/inspect/inspect").inspect(value, options);
}

/** @type {(value: unknown, options: Options) => string} */
const showPlain = (value, options) => show(value, options && { ...options, colors: false });

/** @type {(convert: (value: any) => number) => (value: unknown, options: Options) => string} */
const numeric = (convert) => (value, options) => {
  if (typeof value === "symbol") return "NaN";
  return showPlain(typeof value === "bigint" && convert !== parseFloat ? value : convert(value), options);
};

const BUILT_IN = /^(Object|Array|Error|Date|RegExp|Number|String|Boolean|Symbol|BigInt|Function|TypedArray)$/;

/**
 * Whether the program gave the object its own conversion to a string.
 * @param {any} value
 */
function convertsItself(value) {
  for (let object = proxyParts(value)?.[0] ?? value; object !== null; object = getPrototypeOf(object)) {
    if (!hasOwn(object, "toString") && !hasOwn(object, Symbol.toPrimitive)) continue;
    return !hasOwn(object, "constructor") || !exec(BUILT_IN, `${object.constructor?.name}`);
  }
  return false;
}

/** @type {Specifiers} */
const NODE_SPECIFIERS = {
  s(value, options) {
    if (typeof value === "number" || typeof value === "bigint") return showPlain(value, options);
    if (typeof value !== "object" || value === null || convertsItself(value)) return String(value);
    return show(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: numeric(parseFloat),
  j(value) {
    try {
      return `${stringifyJson(value)}`;
    } catch (error) {
      if (exec(/circular/, `${error}`)) return "[Circular]";
      throw error;
    }
  },
  o: (value, options) => show(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: show,
  c: () => "",
};

/** @type {Specifiers} */
const WEB_SPECIFIERS = {
  s: (value) => String(value),
  d: numeric(parseInt),
  i: numeric(parseInt),
  f: numeric(parseFloat),
  o: show,
  O: show,
  c: () => "",
};

/** @type {(specifiers: Specifiers, options: Options, args: unknown[]) => string} */
function formatArguments(specifiers, options, args) {
  const first = args[0];
  let text = "";
  let next = 0;
  if (typeof first === "string") {
    if (args.length === 1) return first;
    next = 1;
    let copied = 0;
    for (let at = indexOf(first, "%"); at >= 0 && at < first.length - 1; at = indexOf(first, "%", at + 2)) {
      const letter = first[at + 1];
      const convert = next < args.length && hasOwn(specifiers, letter) && specifiers[letter];
      if (!convert && letter !== "%") continue;
      text += slice(first, copied, at) + (convert ? convert(args[next++], options) : "%");
      copied = at + 2;
    }
    text += slice(first, copied);
  }
  for (; next < args.length; next++) {
    const value = args[next];
    text += (next > 0 ? " " : "") + (typeof value === "string" ? value : show(value, options));
  }
  return text;
}

/** @type {(...args: unknown[]) => string} */
const format = (...args) => formatArguments(NODE_SPECIFIERS, undefined, args);

/** @type {(options: Options, ...args: unknown[]) => string} */
const formatWithOptions = (options, ...args) => formatArguments(NODE_SPECIFIERS, options, args);

module.exports = { NODE_SPECIFIERS, WEB_SPECIFIERS, format, formatArguments, formatWithOptions };
