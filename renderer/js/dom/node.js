// https://dom.spec.whatwg.org/#interface-node

const native = require("renderer/native");
const { defineProperty, setPrototypeOf } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const {
  INTERNAL,
  defineInterface,
  illegalInvocation,
  requireArguments,
  toDictionary,
} = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { GET_PARENT, PASSIVE_BY_DEFAULT, RETARGET } = require("runtime/events/slots");
const { DESCRIBE } = require("runtime/inspect/slots");
const { failure, notConstructible, requireNode, typeOfReceiver } = require("renderer/dom/errors");
const { preInsert, remove, replace, replaceAllWithText } = require("renderer/dom/mutation");
const { isHtmlElement, tagNameOf, toNamespace } = require("renderer/dom/names");
const types = require("renderer/dom/node-types");
const { firstChild, isCharacterData } = require("renderer/dom/traversal");

const { ATTRIBUTE, DOCUMENT, DOCUMENT_FRAGMENT, ELEMENT, TEXT, TYPE } = types;

const CHILD_NODES = /** @type {any} */ (privateSymbol("childNodes"));

/** @type {typeof import("renderer/dom/text-mutation") | undefined} */
let textMutation;

/** @type {(node: any) => string} */
function nodeNameOf(node) {
  switch (node[TYPE]) {
    case ELEMENT:
      return tagNameOf(node);
    case ATTRIBUTE:
      return require("renderer/dom/attr").nameOfAttr(node);
    case TEXT:
      return "#text";
    case types.CDATA_SECTION:
      return "#cdata-section";
    case types.COMMENT:
      return "#comment";
    case DOCUMENT:
      return "#document";
    case DOCUMENT_FRAGMENT:
      return "#document-fragment";
    default:
      return native.localName(node);
  }
}

/** @type {(node: any) => string | null} */
function nodeValueOf(node) {
  if (typeOfReceiver(node) === ATTRIBUTE) return require("renderer/dom/attr").valueOfAttr(node);
  return isCharacterData(node) ? native.data(node) : null;
}

/** @type {(node: any, value: string) => void} */
function setNodeValue(node, value) {
  if (isCharacterData(node)) (textMutation ??= require("renderer/dom/text-mutation")).setData(node, value);
  else if (typeOfReceiver(node) === ATTRIBUTE) require("renderer/dom/attr").setValueOfAttr(node, value);
}

class Node extends EventTarget {
  /**
   * The native tree makes the objects of nodes, and runs no constructor for them. An interface that
   * a page may construct passes `INTERNAL` and a new native node, which becomes `this`.
   * @param {any[]} internal
   */
  constructor(...internal) {
    super();
    if (internal[0] !== INTERNAL) throw notConstructible(new.target.name);
    return setPrototypeOf(internal[1], new.target.prototype);
  }

  get nodeName() {
    return nodeNameOf(this);
  }

  get baseURI() {
    return require("renderer/dom/document-state").baseUrlOf(native.documentOf(this));
  }

  getRootNode(options = undefined) {
    return toDictionary(options, "Node.getRootNode").composed ? native.composedRoot(this) : native.root(this);
  }

  hasChildNodes() {
    return firstChild(this) !== null;
  }

  /** @returns {any} */
  get childNodes() {
    /** @type {any} */
    const node = this;
    if (!native.isNode(node)) throw illegalInvocation();
    return (node[CHILD_NODES] ??= require("renderer/dom/collections").childNodeList(node));
  }

  get nodeValue() {
    return nodeValueOf(this);
  }

  set nodeValue(value) {
    setNodeValue(this, `${value ?? ""}`);
  }

  get textContent() {
    const type = /** @type {any} */ (this)[TYPE];
    return type === ELEMENT || type === DOCUMENT_FRAGMENT ? native.textContent(this) : nodeValueOf(this);
  }

  set textContent(value) {
    const text = `${value ?? ""}`;
    const type = /** @type {any} */ (this)[TYPE];
    if (type !== ELEMENT && type !== DOCUMENT_FRAGMENT) setNodeValue(this, text);
    else replaceAllWithText(this, text);
  }

  normalize() {
    require("renderer/dom/text-mutation").normalize(this);
  }

  cloneNode(deep = false) {
    if (/** @type {any} */ (this)[TYPE] === DOCUMENT_FRAGMENT && native.host(this) !== null)
      throw failure("Node.cloneNode", "NotSupportedError", "ShadowRoot nodes are not clonable.");
    return require("renderer/dom/clone").cloneNode(this, !!deep, native.documentOf(this));
  }

  /** @param {unknown} other */
  isEqualNode(other) {
    requireArguments(arguments.length, 1, "Node.isEqualNode");
    if (other === null || other === undefined) return false;
    return require("renderer/dom/comparison").areEqual(this, requireNode(other, "Node.isEqualNode"));
  }

  /** @param {unknown} other */
  isSameNode(other) {
    requireArguments(arguments.length, 1, "Node.isSameNode");
    return other !== null && other !== undefined && this === requireNode(other, "Node.isSameNode");
  }

  /** @param {unknown} other */
  compareDocumentPosition(other) {
    requireNode(other, "Node.compareDocumentPosition");
    return require("renderer/dom/comparison").positionOf(other, this);
  }

  /** @param {unknown} other */
  contains(other) {
    if (other !== null && other !== undefined)
      return native.contains(this, requireNode(other, "Node.contains"));
    requireArguments(arguments.length, 1, "Node.contains");
    return false;
  }

  /** @param {unknown} namespace */
  lookupPrefix(namespace) {
    requireArguments(arguments.length, 1, "Node.lookupPrefix");
    return require("renderer/dom/xml/namespace-lookup").locatePrefix(this, toNamespace(namespace));
  }

  /** @param {unknown} prefix */
  lookupNamespaceURI(prefix) {
    requireArguments(arguments.length, 1, "Node.lookupNamespaceURI");
    return require("renderer/dom/xml/namespace-lookup").locateNamespace(this, toNamespace(prefix));
  }

  /** @param {unknown} namespace */
  isDefaultNamespace(namespace) {
    requireArguments(arguments.length, 1, "Node.isDefaultNamespace");
    return (
      require("renderer/dom/xml/namespace-lookup").locateNamespace(this, null) === toNamespace(namespace)
    );
  }

  /**
   * @param {any} node
   * @param {any} child
   */
  insertBefore(node, child) {
    if (child === undefined) requireArguments(arguments.length, 2, "Node.insertBefore");
    return preInsert(this, node, child ?? null, "Node.insertBefore");
  }

  /** @param {any} node */
  appendChild(node) {
    if (node === undefined) requireArguments(arguments.length, 1, "Node.appendChild");
    return preInsert(this, node, null, "Node.appendChild");
  }

  /**
   * @param {any} node
   * @param {any} child
   */
  replaceChild(node, child) {
    requireArguments(arguments.length, 2, "Node.replaceChild");
    return replace(this, requireNode(node, "Node.replaceChild"), requireNode(child, "Node.replaceChild", 2));
  }

  /** @param {any} child */
  removeChild(child) {
    if (child === undefined) requireArguments(arguments.length, 1, "Node.removeChild");
    if (native.parent(requireNode(child, "Node.removeChild")) !== this) {
      throw failure(
        "Node.removeChild",
        "NotFoundError",
        "The node to be removed is not a child of this node.",
      );
    }
    remove(child, "Node.removeChild");
    return child;
  }
}

/**
 * Installs getters that the native tree answers by itself.
 * @type {(prototype: object, names: (keyof typeof native.getters)[]) => void}
 */
function defineNativeGetters(prototype, names) {
  for (let i = 0; i < names.length; i++) {
    defineProperty(prototype, names[i], {
      get: native.getters[names[i]],
      enumerable: true,
      configurable: true,
    });
  }
}

/** @type {(constructor: Function, type: number) => void} */
function defineNodeInterface(constructor, type) {
  defineInterface(constructor).prototype[TYPE] = type;
}

defineInterface(Node, {
  ELEMENT_NODE: 1,
  ATTRIBUTE_NODE: 2,
  TEXT_NODE: 3,
  CDATA_SECTION_NODE: 4,
  ENTITY_REFERENCE_NODE: 5,
  ENTITY_NODE: 6,
  PROCESSING_INSTRUCTION_NODE: 7,
  COMMENT_NODE: 8,
  DOCUMENT_NODE: 9,
  DOCUMENT_TYPE_NODE: 10,
  DOCUMENT_FRAGMENT_NODE: 11,
  NOTATION_NODE: 12,
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
  DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
});

/** @type {any} */
const prototype = Node.prototype;

defineNativeGetters(prototype, [
  "nodeType",
  "isConnected",
  "ownerDocument",
  "parentNode",
  "parentElement",
  "firstChild",
  "lastChild",
  "previousSibling",
  "nextSibling",
]);

prototype[GET_PARENT] = function () {
  return native.slotOrParent(this);
};

prototype[RETARGET] = (/** @type {any[]} */ path, /** @type {unknown} */ event) =>
  native.hasShadowRoots() ? require("renderer/shadow/event-path").retargetAlong(path, event) : null;

/** https://dom.spec.whatwg.org/#default-passive-value */
prototype[PASSIVE_BY_DEFAULT] = function () {
  const document = native.documentOf(this);
  if (this[TYPE] !== ELEMENT) return this === document;
  const parent = native.parent(this);
  return (
    parent === document ||
    (isHtmlElement(this, "body") && parent !== null && native.parent(parent) === document)
  );
};

prototype[DESCRIBE] = function () {
  return require("renderer/dom/describe").describeNode(this);
};

module.exports = { Node, defineNativeGetters, defineNodeInterface, nodeNameOf, nodeValueOf };
