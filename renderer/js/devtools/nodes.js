// The `backendNodeId` of nodes. It names the document that gave it out, so that the front end can route by it.

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { WeakRef, uncurry } = require("runtime/intrinsics");
const { some } = require("renderer/html/lists");
const { ProtocolError } = require("renderer/devtools/channel");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

const SELF = "renderer/devtools/nodes";
const NODES_PER_DOCUMENT = 2 ** 24;
const ID = /** @type {any} */ (privateSymbol("backend node id"));

const deref = uncurry(WeakRef.prototype.deref);

/** @type {WeakRef<Node>[]} */
const known = [];

/** @param {number} id */
const documentOfId = (id) => Math.floor(id / NODES_PER_DOCUMENT);

/** @type {(node: Node) => number} */
function idOf(node) {
  const owner = native.foreignOwner(node);
  const foreign = owner === undefined ? undefined : native.callIn(owner, SELF, "idOf", node);
  if (foreign !== undefined) return foreign;
  if (documentOfId(node[ID]) !== state.document) {
    node[ID] = state.document * NODES_PER_DOCUMENT + known.length;
    known[known.length] = new WeakRef(node);
  }
  return node[ID];
}

/** @type {(id: number) => Node | undefined} Only a node of this origin is ever found. */
function nodeWithId(id) {
  const document = documentOfId(id);
  if (document === state.document)
    return known[id % NODES_PER_DOCUMENT] && deref(known[id % NODES_PER_DOCUMENT]);
  const isWithinReach = some(native.allNavigables(), (navigable) => {
    const info = native.describeNavigable(navigable);
    return info?.document === document && info.isSameOrigin;
  });
  return isWithinReach ? native.callIn(document, SELF, "nodeWithId", id) : undefined;
}

/** @type {(params: { objectId?: string, backendNodeId?: number }) => Node} */
function nodeFor({ objectId, backendNodeId }) {
  if (objectId !== undefined) {
    const value = require("renderer/devtools/objects").objectFor(objectId);
    if (!native.isNode(value)) throw new ProtocolError("Object id doesn't reference a Node");
    return value;
  }
  if (backendNodeId === undefined)
    throw new ProtocolError("Either nodeId, backendNodeId or objectId must be specified");
  const node = nodeWithId(backendNodeId);
  if (!node) throw new ProtocolError("No node found for given backend id");
  return node;
}

module.exports = { idOf, nodeFor, nodeWithId };
