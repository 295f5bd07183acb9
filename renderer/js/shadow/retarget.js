// What a node is called by those who may not see into its tree. https://dom.spec.whatwg.org/#retarget

const native = require("renderer/native");
const { addToSet } = require("renderer/dom/infra");

/** @import { Node } from "renderer/native" */

/**
 * The node itself, or the nearest host around it that `viewer` can see. Either may be any event target.
 * @type {(node: any, viewer: any) => any}
 */
function retarget(node, viewer) {
  while (native.isNode(node)) {
    const root = native.root(node);
    const host = native.host(root);
    if (host === null || (native.isNode(viewer) && native.composedContains(root, viewer))) break;
    node = host;
  }
  return node;
}

/**
 * Without repeats.
 * @type {(nodes: Node[], viewer: Node) => Node[]}
 */
function retargetAll(nodes, viewer) {
  /** @type {Node[]} */
  const seen = [];
  for (let i = 0; i < nodes.length; i++) addToSet(seen, retarget(nodes[i], viewer));
  return seen;
}

/** @type {(target: any) => boolean} */
const isInShadowTree = (target) => native.isNode(target) && native.host(native.root(target)) !== null;

/** @type {(node: Node) => Node | null} */
function openAssignedSlot(node) {
  const slot = native.assignedSlot(node);
  return slot !== null && native.shadowOptions(native.root(slot))?.open ? slot : null;
}

module.exports = { isInShadowTree, openAssignedSlot, retarget, retargetAll };
