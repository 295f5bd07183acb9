// https://html.spec.whatwg.org/multipage/dom.html#the-innertext-idl-attribute

const native = require("renderer/native");
const { domException } = require("runtime/webidl");
const { includes } = require("renderer/dom/infra");
const { remove, replace, replaceAll, replaceAllWithText } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { nextSibling, previousSibling } = require("renderer/dom/traversal");
const { forEach } = require("renderer/html/lists");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Bounds } from "renderer/dom/ranges/boundary-points" */

const ELEMENT = 1;
const TEXT = 3;

/** Their children are not what they show. */
const REPLACED = ["textarea", "input", "img", "iframe", "canvas", "audio", "video", "noscript"];
/** Parts of an `svg` that are never drawn where they stand. */
const UNDRAWN = ["title", "desc", "metadata", "defs", "symbol"];

/** Gathers text while it collapses spaces and the line breaks that blocks ask for. */
class TextBuilder {
  /** @type {Bounds | undefined} With these, only what lies between them counts. */
  bounds;
  text = "";
  owedBreaks = 0;
  owesSpace = false;
  atLineStart = true;

  /** @param {string} text */
  addExactly(text) {
    if (text === "") return;
    if (this.text !== "") this.text += "\n".repeat(this.owedBreaks);
    if (this.owesSpace && !this.atLineStart) this.text += " ";
    this.text += text;
    this.owedBreaks = 0;
    this.owesSpace = false;
    this.atLineStart = text.endsWith("\n");
  }

  /** @param {string} text */
  addCollapsing(text) {
    const words = text.split(/[ \t\n\r]+/);
    for (let i = 0; i < words.length; i++) {
      if (i > 0) this.owesSpace = true;
      this.addExactly(words[i]);
    }
  }

  /** @param {"\n" | "\t"} separator */
  addSeparator(separator) {
    this.owesSpace = false;
    this.addExactly(separator);
    this.atLineStart = true;
  }

  /** @param {number} count */
  requireBreaks(count) {
    if (count > this.owedBreaks) this.owedBreaks = count;
    if (count > 0) this.atLineStart = true;
  }

  /**
   * An image or an inline block keeps the spaces on both its sides, and has lines of its own.
   * @param {() => void} addContent
   */
  addAtomicInline(addContent) {
    if (this.owesSpace && !this.atLineStart) {
      this.owesSpace = false;
      this.addExactly(" ");
    }
    this.atLineStart = true;
    addContent();
    this.owesSpace = this.atLineStart = false;
  }
}

/** @type {(text: string, element: Node, builder: TextBuilder) => void} */
function addText(text, element, builder) {
  if (computedValue(element, "visibility") !== "visible") return;
  const transform = computedValue(element, "text-transform");
  if (transform === "uppercase") text = text.toUpperCase();
  else if (transform === "lowercase") text = text.toLowerCase();
  else if (transform === "capitalize")
    text = text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase());

  const collapse = computedValue(element, "white-space-collapse");
  if (collapse === "collapse") return builder.addCollapsing(text);
  if (collapse !== "preserve-breaks") return builder.addExactly(text);
  forEach(text.split("\n"), (line, i) => {
    if (i > 0) builder.addSeparator("\n");
    builder.addCollapsing(line);
  });
}

/** @type {(select: Node, builder: TextBuilder) => void} */
function addOptions(select, builder) {
  forEach(native.querySelectorAll(select, "option"), (option) => {
    builder.requireBreaks(1);
    builder.addCollapsing(native.textContent(option));
    builder.requireBreaks(1);
  });
}

/** @type {(node: Node, bounds: Bounds) => boolean} */
function overlaps(node, { start, end }) {
  const { comparePoints, lengthOf } = require("renderer/dom/ranges/boundary-points");
  return (
    comparePoints({ node, offset: 0 }, end) <= 0 &&
    comparePoints({ node, offset: lengthOf(node) }, start) >= 0
  );
}

/** @type {(text: Node, bounds: Bounds | undefined) => string} */
const dataWithin = (text, bounds) =>
  native
    .data(text)
    .slice(
      bounds?.start.node === text ? bounds?.start.offset : 0,
      bounds?.end.node === text ? bounds?.end.offset : undefined,
    );

/** @type {(element: Node, builder: TextBuilder) => void} */
function addChildren(element, builder) {
  if (includes(REPLACED, native.localName(element))) return;
  if (isHtmlElement(element, "select")) return addOptions(element, builder);
  const folded = isHtmlElement(element, "details") && native.getAttribute(element, "open") === null;
  for (const child of native.children(element, false)) {
    if (folded && !isHtmlElement(child, "summary")) continue;
    if (builder.bounds && !overlaps(child, builder.bounds)) continue;
    const type = native.nodeType(child);
    if (type === TEXT) addText(dataWithin(child, builder.bounds), element, builder);
    else if (type === ELEMENT) addElement(child, builder);
  }
}

/** @type {(element: Node, builder: TextBuilder) => void} */
function addElement(element, builder) {
  const name = native.localName(element);
  const display = computedValue(element, "display");
  if (display === "none" || (includes(UNDRAWN, name) && native.namespace(element) !== HTML_NS)) return;
  if (name === "br") return builder.addSeparator("\n");
  const isBlock = /^(block|flow-root|flex|grid|list-item|table|table-caption|table-row)$/.test(display);
  const breaks = name === "p" ? 2 : Number(isBlock);
  builder.requireBreaks(breaks);
  const isAtomic =
    display === "inline" ? name === "svg" || includes(REPLACED, name) : display.startsWith("inline-");
  if (isAtomic) builder.addAtomicInline(() => addChildren(element, builder));
  else addChildren(element, builder);
  builder.requireBreaks(breaks);
  if (display === "table-cell" && !native.matches(element, ":last-child")) builder.addSeparator("\t");
}

/** @param {Node} element */
function isBeingRendered(element) {
  if (native.composedRoot(element) !== native.mainDocument()) return false;
  for (let node = element; native.nodeType(node) === ELEMENT; node = native.flatParent(node)) {
    if (computedValue(node, "display") === "none") return false;
  }
  return true;
}

/** @type {(bounds: Bounds) => string | undefined} Undefined unless one rendered element holds both ends. */
function renderedTextBetween(bounds) {
  let holder = bounds.start.node;
  while (holder && !(native.nodeType(holder) === ELEMENT && native.contains(holder, bounds.end.node)))
    holder = native.parent(holder);
  if (!holder || !isBeingRendered(holder)) return undefined;
  const builder = new TextBuilder();
  builder.bounds = bounds;
  // The ends may lie in the middle of a line, where a space stays.
  builder.atLineStart = native.nodeType(bounds.start.node) !== TEXT || bounds.start.offset === 0;
  addChildren(holder, builder);
  const { node, offset } = bounds.end;
  if (builder.owesSpace && native.nodeType(node) === TEXT && offset < native.data(node).length)
    builder.text += " ";
  return builder.text;
}

/** @param {Node} element */
function renderedText(element) {
  if (!isBeingRendered(element)) return native.textContent(element);
  const builder = new TextBuilder();
  addChildren(element, builder);
  return builder.text;
}

/** @type {(document: Node, text: string) => Node} */
function renderedTextFragment(document, text) {
  const fragment = native.createFragment(document);
  forEach(text.split(/\r\n|\r|\n/), (line, i) => {
    if (i > 0) native.insert(fragment, native.createElement(document, HTML_NS, null, "br"), null);
    if (line !== "") native.insert(fragment, native.createCharacterData(document, TEXT, line), null);
  });
  return fragment;
}

/** @type {(element: Node, text: string) => void} */
function setInnerText(element, text) {
  if (/[\r\n]/.test(text)) replaceAll(element, renderedTextFragment(native.documentOf(element), text));
  else replaceAllWithText(element, text);
}

/** @param {Node | null} node */
function mergeWithNextText(node) {
  const next = node && nextSibling(node);
  if (!next || native.nodeType(node) !== TEXT || native.nodeType(next) !== TEXT) return;
  require("renderer/dom/text-mutation").replaceData(node, native.data(node).length, 0, native.data(next));
  remove(next);
}

/** @type {(element: Node, text: string) => void} */
function setOuterText(element, text) {
  const parent = native.parent(element);
  if (parent === null) throw domException("NoModificationAllowedError", "The element has no parent.");
  const previous = previousSibling(element);
  const next = nextSibling(element);
  const document = native.documentOf(element);
  const replacement = text
    ? renderedTextFragment(document, text)
    : native.createCharacterData(document, TEXT, "");
  replace(parent, replacement, element);
  if (next) mergeWithNextText(previousSibling(next));
  mergeWithNextText(previous);
}

module.exports = { renderedText, renderedTextBetween, setInnerText, setOuterText };
