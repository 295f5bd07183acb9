// A node that moves to another window's document. Each realm's glue keeps its own document's observers, ranges and
// lists, so the old realm takes the node out, and the node then gets the new realm's prototypes. Chromium leaves it
// the old ones.

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = require("runtime/intrinsics");
const { INTERFACE } = require("runtime/webidl");
const { prototypeFor } = require("renderer/dom/install");
const { Node } = require("renderer/dom/node");
const { DOCUMENT_FRAGMENT, ELEMENT } = require("renderer/dom/node-types");
const { state } = require("renderer/window/document-state");

/** On each realm's `Node.prototype`: that realm's document. */
const HOME = /** @type {any} */ (privateSymbol("home"));
/** @type {any} */ (Node.prototype)[HOME] = state.document;

/** @param {native.Node} node */
function release(node) {
  if (node[HOME] !== state.document && native.parent(node) !== null)
    native.callIn(native.foreignOwner(node), "renderer/dom/mutation", "remove", node);
}

/** @param {native.Node} node */
function ownPrototypeOf(node) {
  const type = native.nodeType(node);
  if (type === ELEMENT) return prototypeFor(type, native.namespace(node), native.localName(node));
  return prototypeFor(type, null, type === DOCUMENT_FRAGMENT && native.host(node) ? "#shadow-root" : null);
}

/** @param {native.Node} node It is now in a document of this realm. */
function naturalize(node) {
  if (node[HOME] === state.document || native.foreignOwner(node) !== undefined) return;
  // A custom element keeps its class.
  const prototype = getPrototypeOf(node);
  if (prototype && getOwnPropertyDescriptor(prototype, INTERFACE)) setPrototypeOf(node, ownPrototypeOf(node));
  const children = native.children(node, false);
  for (let i = 0; i < children.length; i++) naturalize(children[i]);
  const shadowRoot = native.nodeType(node) === ELEMENT && native.shadowRoot(node);
  if (shadowRoot) naturalize(shadowRoot);
}

module.exports = { naturalize, release };
