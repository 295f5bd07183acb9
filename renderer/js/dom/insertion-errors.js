// Says why an insertion was refused, in Chromium's words, which are what people search for.

const native = require("renderer/native");
const { illegalInvocation } = require("runtime/webidl");
const { failure, wrongType } = require("renderer/dom/errors");
const { nodeNameOf } = require("renderer/dom/node");
const types = require("renderer/dom/node-types");
const { isText } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

const { ATTRIBUTE, DOCUMENT, DOCUMENT_FRAGMENT, DOCUMENT_TYPE, ELEMENT, TYPE } = types;

/**
 * @param {any} refusal What the native check threw.
 * @param {Node} parent
 * @param {Node} node
 * @param {Node | null} child
 * @param {boolean} replacing
 * @param {string} where
 */
function explainRefusal(refusal, parent, node, child, replacing, where) {
  if (!native.isNode(parent)) return illegalInvocation();
  if (!native.isNode(node)) return wrongType(where, 1, "Node");
  if (child !== null && !native.isNode(child)) return wrongType(where, 2, "Node");
  if (refusal?.name === "NotFoundError") {
    const role = replacing ? "to be replaced" : "before which the new node is to be inserted";
    return failure(where, "NotFoundError", `The node ${role} is not a child of this node.`);
  }
  return failure(
    where,
    refusal?.name ?? "HierarchyRequestError",
    hierarchyFault(parent, node) ?? refusal.message,
  );
}

/** @type {(parent: Node, node: Node) => string | undefined} */
function hierarchyFault(parent, node) {
  const parentType = parent[TYPE];
  const type = node[TYPE];
  if (parentType !== ELEMENT && parentType !== DOCUMENT && parentType !== DOCUMENT_FRAGMENT) {
    return "This node type does not support this method.";
  }
  if (native.contains(node, parent)) return "The new child element contains the parent.";
  if (
    type === ATTRIBUTE ||
    type === DOCUMENT ||
    (parentType === DOCUMENT ? isText(node) : type === DOCUMENT_TYPE)
  ) {
    return `Nodes of type '${nodeNameOf(node)}' may not be inserted inside nodes of type '${nodeNameOf(parent)}'.`;
  }
  if (parentType === DOCUMENT && type === ELEMENT && native.children(parent, true).length > 0) {
    return "Only one element on document allowed.";
  }
  return undefined;
}

module.exports = { explainRefusal };
