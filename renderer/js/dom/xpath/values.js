// XPath's four types, and the conversions between them. https://www.w3.org/TR/xpath-10/#corelib

const native = require("renderer/native");
const { SyntaxError, isArray } = require("runtime/intrinsics");
const { nodeValueOf } = require("renderer/dom/node");

/** @import { Node } from "renderer/native" */

/** @typedef {Node[] | string | number | boolean} Value A node-set is an array in document order. */
/** @typedef {{ node: Node, position: number, size: number }} Context */
/** @typedef {(context: Context) => Value} Expression */

/** @type {(node: Node) => string} */
const textOf = (node) => nodeValueOf(node) ?? native.textContent(node);

/** @type {(value: Value) => string} */
function toText(value) {
  if (typeof value === "number") {
    // Chromium keeps six digits, where the standard asks for all of them.
    const digits = value.toPrecision(6);
    return digits.includes("e") ? digits : `${+digits}`;
  }
  if (!isArray(value)) return `${value}`;
  return value.length === 0 ? "" : textOf(value[0]);
}

/** @type {(value: Value) => number} */
function toNumber(value) {
  if (typeof value === "number" || typeof value === "boolean") return +value;
  const text = toText(value);
  return /^[ \t\r\n]*-?(\d+(\.\d*)?|\.\d+)[ \t\r\n]*$/.test(text) ? +text : NaN;
}

/** @type {(value: Value) => boolean} */
const toBoolean = (value) => (isArray(value) ? value.length > 0 : !!value);

/** @type {(value: Value) => Node[]} */
function toNodes(value) {
  if (isArray(value)) return value;
  throw new SyntaxError();
}

/**
 * A node-set compares true if any of its nodes does. https://www.w3.org/TR/xpath-10/#booleans
 * @type {(operator: string, a: Value, b: Value) => boolean}
 */
function compare(operator, a, b) {
  const hasBoolean = typeof a === "boolean" || typeof b === "boolean";
  if (isArray(a)) {
    return hasBoolean
      ? compare(operator, toBoolean(a), b)
      : a.some((node) => compare(operator, textOf(node), b));
  }
  if (isArray(b)) {
    return hasBoolean
      ? compare(operator, a, toBoolean(b))
      : b.some((node) => compare(operator, a, textOf(node)));
  }
  if (operator === "=" || operator === "!=") {
    const convert = hasBoolean
      ? toBoolean
      : typeof a === "string" && typeof b === "string"
        ? toText
        : toNumber;
    return (convert(a) === convert(b)) === (operator === "=");
  }
  const x = toNumber(a);
  const y = toNumber(b);
  return (operator[0] === "<" ? x < y : x > y) || (operator[1] === "=" && x === y);
}

module.exports = { compare, textOf, toBoolean, toNodes, toNumber, toText };
