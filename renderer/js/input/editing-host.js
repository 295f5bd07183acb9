// Editing a `contenteditable` element. Its caret is always at the end, and Enter adds a `<br>`.

const native = require("renderer/native");
const { append, remove } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { replaceData } = require("renderer/dom/text-mutation");
const { lastChild } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

const TEXT = 3;

/** @type {(node: Node) => Node} */
function lastLeafOf(node) {
  const child = lastChild(node);
  return child ? lastLeafOf(child) : node;
}

/** @type {(host: Node, text: string) => true} */
function appendText(host, text) {
  const leaf = lastLeafOf(host);
  const document = native.documentOf(host);
  if (text === "\n") append(host, native.createElement(document, HTML_NS, null, "br"));
  else if (native.nodeType(leaf) === TEXT) replaceData(leaf, native.data(leaf).length, 0, text);
  else append(isHtmlElement(leaf, "p") ? leaf : host, native.createCharacterData(document, TEXT, text));
  return true;
}

/**
 * False if there was nothing to delete that way.
 * @type {(host: Node, motion: import("renderer/input/caret").Motion) => boolean}
 */
function deleteAtEnd(host, motion) {
  const leaf = lastLeafOf(host);
  // Anything but text goes as a single character does.
  const text = native.nodeType(leaf) === TEXT ? native.data(leaf) || "x" : "x";
  const reached = motion(text, text.length);
  if (leaf === host || reached === text.length) return false;
  if (reached === 0) remove(leaf);
  else replaceData(leaf, reached, text.length - reached, "");
  return true;
}

module.exports = { appendText, deleteAtEnd };
