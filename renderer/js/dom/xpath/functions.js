// The core function library. https://www.w3.org/TR/xpath-10/#corelib

const native = require("renderer/native");
const { Math, isArray } = require("runtime/intrinsics");
const { XML_NS, qualify, splitOnWhitespace } = require("renderer/dom/names");
const { AXES, inDocumentOrder, placeOf } = require("renderer/dom/xpath/steps");
const { textOf, toBoolean, toNodes, toNumber, toText } = require("renderer/dom/xpath/values");

/** @import { Node } from "renderer/native" */
/** @import { Context, Value } from "renderer/dom/xpath/values" */

/** @typedef {[fewest: number, most: number, run: (args: Value[], context: Context) => Value]} Definition */

/** @type {(run: (value: Value) => Value) => Definition} Its argument defaults to the context node. */
const ofValue = (run) => [0, 1, (args, { node }) => run(args[0] ?? [node])];

/** @type {(read: (node: Node) => string | null | undefined) => Definition} */
const ofFirstNode = (read) =>
  ofValue((value) => (isArray(value) && value.length > 0 && read(value[0])) || "");

/** @type {(count: number, run: (...texts: string[]) => Value) => Definition} */
const ofTexts = (count, run) => [count, count, (args) => run(...args.map(toText))];

/** @type {(run: (number: number) => number) => Definition} */
const ofNumber = (run) => [1, 1, ([value]) => run(toNumber(value))];

/** @type {(node: Node) => string} */
const localNameOf = (node) => node.localName ?? node.target ?? "";

/** @type {Definition[2]} */
function id([value], { node }) {
  const document = native.documentOf(placeOf(node));
  const ids = splitOnWhitespace(isArray(value) ? value.map(textOf).join(" ") : toText(value));
  return inDocumentOrder(ids.flatMap((each) => native.elementById(document, each) ?? []));
}

/** @type {Definition[2]} */
function lang([value], { node }) {
  const languages = AXES["ancestor-or-self"](node).flatMap(
    (each) => each.getAttributeNS?.(XML_NS, "lang") ?? [],
  );
  return (
    languages.length > 0 && `${languages[0]}-`.toLowerCase().startsWith(`${toText(value)}-`.toLowerCase())
  );
}

/** @type {Definition[2]} */
function substring([text, from, length]) {
  const start = Math.round(toNumber(from)) - 1;
  const end = length === undefined ? Infinity : start + Math.round(toNumber(length));
  return end > start ? toText(text).substring(start, end) : "";
}

/** @type {(text: string, from: string, to: string) => string} */
const translate = (text, from, to) =>
  text.replace(/[^]/g, (letter) => (from.includes(letter) ? to.charAt(from.indexOf(letter)) : letter));

/** @type {Record<string, Definition>} */
const FUNCTIONS = {
  last: [0, 0, (_, { size }) => size],
  position: [0, 0, (_, { position }) => position],
  count: [1, 1, ([value]) => toNodes(value).length],
  id: [1, 1, id],
  "local-name": ofFirstNode(localNameOf),
  "namespace-uri": ofFirstNode((node) => node.namespaceURI),
  name: ofFirstNode((node) => qualify(node.prefix ?? null, localNameOf(node))),

  string: ofValue(toText),
  concat: [2, Infinity, (args) => args.map(toText).join("")],
  "starts-with": ofTexts(2, (text, part) => text.startsWith(part)),
  contains: ofTexts(2, (text, part) => text.includes(part)),
  "substring-before": ofTexts(2, (text, part) => text.substring(0, text.indexOf(part))),
  "substring-after": ofTexts(2, (text, part) =>
    text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "",
  ),
  substring: [2, 3, substring],
  "string-length": ofValue((value) => toText(value).length),
  "normalize-space": ofValue((value) => splitOnWhitespace(toText(value)).join(" ")),
  translate: ofTexts(3, translate),

  boolean: [1, 1, ([value]) => toBoolean(value)],
  not: [1, 1, ([value]) => !toBoolean(value)],
  true: [0, 0, () => true],
  false: [0, 0, () => false],
  lang: [1, 1, lang],

  number: ofValue(toNumber),
  sum: [1, 1, ([value]) => toNodes(value).reduce((sum, node) => sum + toNumber([node]), 0)],
  floor: ofNumber(Math.floor),
  ceiling: ofNumber(Math.ceil),
  round: ofNumber(Math.round),
};

module.exports = { FUNCTIONS };
