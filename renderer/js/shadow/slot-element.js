// https://html.spec.whatwg.org/multipage/scripting.html#the-slot-element

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { toDictionary } = require("runtime/webidl");
const { wrongType } = require("renderer/dom/errors");
const { addToSet, filter } = require("renderer/dom/infra");
const { isHtmlElement } = require("renderer/dom/names");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");
const { isText } = require("renderer/dom/traversal");
const { HTMLElement } = require("renderer/html/html-element");
const { flatMap } = require("renderer/html/lists");
const { defineElement } = require("renderer/html/reflect");
const { isInShadowTree } = require("renderer/shadow/retarget");

/** @import { Node } from "renderer/native" */

/** On a slot, the nodes that `assign` gave it. On such a node, the slot. */
const MANUAL_NODES = privateSymbol("manually assigned nodes");
const MANUAL_SLOT = privateSymbol("manual slot assignment");

/** @param {Node} node */
const isSlottable = (node) => node[TYPE] === ELEMENT || isText(node);

/**
 * https://dom.spec.whatwg.org/#find-flattened-slotables
 * @type {(slot: Node) => Node[]}
 */
function flattenedNodes(slot) {
  if (!isInShadowTree(slot)) return [];
  return flatMap(filter(native.flatChildren(slot), isSlottable), (node) =>
    isHtmlElement(node, "slot") && isInShadowTree(node) ? flattenedNodes(node) : [node],
  );
}

/** @type {(slot: Node, options: unknown, where: string) => Node[]} */
const nodesOf = (slot, options, where) =>
  toDictionary(options, where).flatten ? flattenedNodes(slot) : native.assignedNodes(slot);

/** @type {(slot: Node, nodes: Node[]) => void} */
function setManualNodes(slot, nodes) {
  slot[MANUAL_NODES] = nodes;
  native.assignManually(slot, nodes);
}

class HTMLSlotElement extends HTMLElement {
  assignedNodes(options = undefined) {
    return nodesOf(this, options, "HTMLSlotElement.assignedNodes");
  }

  assignedElements(options = undefined) {
    return filter(
      nodesOf(this, options, "HTMLSlotElement.assignedElements"),
      (node) => node[TYPE] === ELEMENT,
    );
  }

  /** @param {Node[]} given */
  assign(...given) {
    /** @type {Node[]} */
    const nodes = [];
    for (let i = 0; i < given.length; i++) {
      if (!native.isNode(given[i]) || !isSlottable(given[i]))
        throw wrongType("HTMLSlotElement.assign", i + 1, "(Element or Text)");
      addToSet(nodes, given[i]);
    }
    for (const node of /** @type {Node} */ (this)[MANUAL_NODES] ?? []) node[MANUAL_SLOT] = undefined;
    for (const node of nodes) {
      const other = node[MANUAL_SLOT];
      if (other)
        setManualNodes(
          other,
          filter(other[MANUAL_NODES], (kept) => kept !== node),
        );
      node[MANUAL_SLOT] = this;
    }
    setManualNodes(this, nodes);
  }
}

module.exports = { HTMLSlotElement: defineElement(HTMLSlotElement, "name") };
