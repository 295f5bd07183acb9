// `window.x` when several elements have that id or name.

const { getAttribute, mainDocument, matches, namedElements } = require("renderer/native");
const { collectionOver } = require("renderer/dom/collections");
const { DescendantList } = require("renderer/dom/lists/live-list");

/** @import { Node } from "renderer/native" */

const KNOWN_BY_NAME = "embed[name], form[name], img[name], object[name]";

/** @param {string} name */
function elementsNamed(name) {
  /** @param {Node} element */
  const keeps = (element) =>
    getAttribute(element, "id") === name ||
    (getAttribute(element, "name") === name && matches(element, KNOWN_BY_NAME));
  const query = { selectors: `[id], ${KNOWN_BY_NAME}`, keeps, attributes: ["id", "name"] };
  const list = new DescendantList(mainDocument(), query, () => namedElements(name) ?? []);
  return collectionOver(() => list.nodes());
}

module.exports = { elementsNamed };
