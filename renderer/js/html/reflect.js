// Properties that mirror an attribute. https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflect

const { documentOf, getAttribute } = require("renderer/native");
const { resolveUrl } = require("runtime/native");
const { defineProperty, split, toLowerCase } = require("runtime/intrinsics");
const { defineInterface, domException } = require("runtime/webidl");
const { removeAttributeValue, setAttributeValue } = require("renderer/dom/attributes");
const { baseUrlOf, documentState } = require("renderer/dom/document-state");
const { exec, includes } = require("renderer/dom/infra");
const { asciiLowercase } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */
/** @typedef {{ get(this: Node): unknown, set?(this: Node, value: any): void }} Accessors */

const { parseInt } = Number;
const LARGEST_LONG = 0x7fffffff;

/** @type {(element: Node, name: string) => boolean} */
const hasAttribute = (element, name) => getAttribute(element, name) !== null;

/** @type {(element: Node, name: string, present: unknown) => void} */
function setBooleanAttribute(element, name, present) {
  if (present) setAttributeValue(element, name, "");
  else removeAttributeValue(element, name);
}

/**
 * Undefined when it is missing, malformed or less than `least`.
 * @type {(element: Node, name: string, least?: number) => number | undefined}
 */
function integerAttribute(element, name, least = -LARGEST_LONG - 1) {
  const value = parseInt(getAttribute(element, name) ?? "", 10) + 0;
  return value >= least && value <= LARGEST_LONG ? value : undefined;
}

/**
 * In lower case, and "" when it is missing.
 * @type {(element: Node, name: string) => string}
 */
const keywordAttribute = (element, name) => asciiLowercase(getAttribute(element, name) ?? "");

/** @type {(element: Node, text: string) => string | undefined} */
function resolveAgainst(element, text) {
  const document = documentOf(element);
  return resolveUrl(text, baseUrlOf(document), documentState(document).characterSet);
}

/** @type {(name: string, read: (element: Node) => unknown) => Accessors} */
const writtenAsText = (name, read) => ({
  get() {
    return read(this);
  },
  set(value) {
    setAttributeValue(this, name, `${value}`);
  },
});

/** @type {(name: string, read: (element: Node) => unknown) => Accessors} */
const removedByNull = (name, read) => ({
  get() {
    return read(this);
  },
  set(value) {
    if (value === null || value === undefined) removeAttributeValue(this, name);
    else setAttributeValue(this, name, `${value}`);
  },
});

/** @type {(name: string, fallback: number, least: number | undefined, convert: (value: any) => number) => Accessors} */
const integer = (name, fallback, least, convert) => ({
  get() {
    return integerAttribute(this, name, least) ?? fallback;
  },
  set(value) {
    setAttributeValue(this, name, `${convert(value)}`);
  },
});

/** @type {Record<string, (name: string, argument: string) => Accessors>} */
const KINDS = {
  string: (name) => writtenAsText(name, (element) => getAttribute(element, name) ?? ""),
  nullable: (name) => removedByNull(name, (element) => getAttribute(element, name)),
  boolean: (name) => ({
    get() {
      return hasAttribute(this, name);
    },
    set(value) {
      setBooleanAttribute(this, name, value);
    },
  }),
  url: (name) =>
    writtenAsText(name, (element) => {
      const text = getAttribute(element, name);
      return text === null ? "" : (resolveAgainst(element, text) ?? text);
    }),
  action: (name) =>
    writtenAsText(name, (element) => require("renderer/html/forms/submission").actionUrl(element, name)),
  enum(name, argument) {
    const keywords = split(argument, "|");
    return writtenAsText(name, (element) => {
      const keyword = keywordAttribute(element, name);
      return includes(keywords, keyword) ? keyword : keywords[0];
    });
  },
  cors: (name) =>
    removedByNull(name, (element) => {
      if (!hasAttribute(element, name)) return null;
      return keywordAttribute(element, name) === "use-credentials" ? "use-credentials" : "anonymous";
    }),
  long: (name, fallback) => integer(name, +fallback, undefined, (value) => value | 0),
  unsigned: (name, fallback) =>
    integer(name, +fallback, 0, (value) => ((value | 0) < 0 ? +fallback : value | 0)),
  positive: (name, fallback) =>
    integer(name, +fallback, 1, (value) => ((value | 0) < 1 ? +fallback : value | 0)),
  limit: (name) =>
    integer(name, -1, 0, (value) => {
      if ((value | 0) >= 0) return value | 0;
      throw domException("IndexSizeError", `The value provided (${value | 0}) is negative.`);
    }),
  tokens: (name) => ({
    get() {
      return require("renderer/dom/token-list").tokenListOf(this, name);
    },
    set(value) {
      setAttributeValue(this, name, `${value}`);
    },
  }),
};

/**
 * @param {{ prototype: object }} Interface
 * @param {string} properties Each is `property[=attribute][:kind[(argument)]]`, with a kind from
 *   `KINDS`. The argument is a number's default, or an enum's keywords with the default first.
 */
function reflect({ prototype }, properties) {
  const pattern = /(\w+)(?:=([\w-]+))?(?::(\w+)(?:\((\S*)\))?)?/g;
  for (let match; (match = exec(pattern, properties));) {
    const { 1: property, 2: name = toLowerCase(property), 3: kind = "string", 4: argument = "" } = match;
    const { get, set } = KINDS[kind](name, argument);
    defineProperty(prototype, property, { get, set, enumerable: true, configurable: true });
  }
}

/**
 * Finishes the class of an element.
 * @type {<T extends Function>(Interface: T, reflected?: string) => T}
 */
function defineElement(Interface, reflected = "") {
  defineInterface(Interface);
  reflect(Interface, reflected);
  return Interface;
}

/**
 * An interface that has nothing but reflected attributes.
 * @type {(name: string, Base: any, reflected?: string) => any}
 */
function plainInterface(name, Base, reflected) {
  const Interface = class extends Base {};
  defineProperty(Interface, "name", { value: name });
  return defineElement(Interface, reflected);
}

module.exports = {
  defineElement,
  hasAttribute,
  integerAttribute,
  keywordAttribute,
  plainInterface,
  reflect,
  resolveAgainst,
  setBooleanAttribute,
};
