// https://dom.spec.whatwg.org/#interface-attr
//
// The native tree keeps attributes as plain strings. An Attr is made only when a page asks for one,
// over an empty comment node that never gets a parent, so that it inherits all that a Node can do.

const native = require("renderer/native");
const { create, setPrototypeOf } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const attributes = require("renderer/dom/attributes");
const { failure, stateOfReceiver, wrongType } = require("renderer/dom/errors");
const { map } = require("renderer/dom/infra");
const { qualify, toNamespace } = require("renderer/dom/names");
const { Node, defineNodeInterface } = require("renderer/dom/node");
const { ATTRIBUTE, COMMENT } = require("renderer/dom/node-types");
const { versions } = require("renderer/dom/versions");
const { WATCHED } = require("renderer/dom/watchers");

const { ATTR_NODES } = attributes;

/**
 * @typedef {object} AttrState
 * @property {string | null} namespace
 * @property {string | null} prefix
 * @property {string} localName
 * @property {string} value Used only while there is no element.
 * @property {any} element
 */

const STATE = privateSymbol("attribute");
const ALL_ATTRS = privateSymbol("all Attr nodes");

/** @type {(attr: unknown) => AttrState} */
const attrState = (attr) => stateOfReceiver(attr, STATE);

/** @type {(attr: Attr) => string} */
const nameOfAttr = (attr) => qualify(attrState(attr).prefix, attrState(attr).localName);

/** @type {(attr: Attr) => string} */
function valueOfAttr(attr) {
  const { element, namespace, localName, value } = attrState(attr);
  return (element && native.getAttributeNS(element, namespace, localName)) ?? value;
}

/** @type {(attr: Attr, value: string) => void} */
function setValueOfAttr(attr, value) {
  const state = attrState(attr);
  if (state.element === null) state.value = value;
  else attributes.setByNamespace(state.element, state.namespace, state.prefix, state.localName, value);
}

class Attr extends Node {
  get nodeType() {
    return ATTRIBUTE;
  }

  get ownerDocument() {
    return native.documentOf(attrState(this).element ?? this);
  }

  get namespaceURI() {
    return attrState(this).namespace;
  }

  get prefix() {
    return attrState(this).prefix;
  }

  get localName() {
    return attrState(this).localName;
  }

  get name() {
    return nameOfAttr(this);
  }

  get value() {
    return valueOfAttr(this);
  }

  set value(value) {
    setValueOfAttr(this, `${value}`);
  }

  get ownerElement() {
    return attrState(this).element;
  }

  get specified() {
    return true;
  }
}
defineNodeInterface(Attr, ATTRIBUTE);
// Keeps it off the fast path of insertion, which would take it for a comment.
/** @type {any} */ (Attr.prototype)[WATCHED] = true;

/** @type {(document: any, namespace: string | null, prefix: string | null, localName: string, value?: string) => Attr} */
function createAttr(document, namespace, prefix, localName, value = "") {
  const attr = setPrototypeOf(native.createCharacterData(document, COMMENT, ""), Attr.prototype);
  attr[STATE] = { namespace, prefix, localName, value, element: null };
  return attr;
}

/** @type {(attr: Attr, document: any) => Attr} */
function cloneAttr(attr, document) {
  const { namespace, prefix, localName } = attrState(attr);
  return createAttr(document, namespace, prefix, localName, valueOfAttr(attr));
}

/**
 * A local name has no space in it.
 * @type {(namespace: string | null, localName: string) => string}
 */
const keyOf = (namespace, localName) => (namespace === null ? localName : `${localName} ${namespace}`);

/** @type {(element: any, namespace: string | null, localName: string) => Attr | undefined} */
const existingAttr = (element, namespace, localName) => element[ATTR_NODES]?.[keyOf(namespace, localName)];

/** @type {(element: any, attr: Attr) => Attr} */
function bindAttr(element, attr) {
  const state = attrState(attr);
  state.element = element;
  return ((element[ATTR_NODES] ??= create(null))[keyOf(state.namespace, state.localName)] = attr);
}

/**
 * Lets the Attr of a removed attribute, if one was made, live on by itself.
 * @type {(element: any, namespace: string | null, localName: string, value: string) => void}
 */
function releaseAttr(element, namespace, localName, value) {
  const attr = existingAttr(element, namespace, localName);
  if (!attr) return;
  delete element[ATTR_NODES][keyOf(namespace, localName)];
  element[ALL_ATTRS] = undefined;
  native.adopt(attr, native.documentOf(element));
  attrState(attr).element = null;
  attrState(attr).value = value;
}

/** @type {(element: any, attribute: import("renderer/dom/attributes").Attribute | undefined) => Attr | null} */
function attrFor(element, attribute) {
  if (!attribute) return null;
  const { 0: namespace, 1: prefix, 2: localName } = attribute;
  return (
    existingAttr(element, namespace, localName) ??
    bindAttr(element, createAttr(native.documentOf(element), namespace, prefix, localName))
  );
}

/** @type {(element: any) => readonly any[]} */
function attrsOf(element) {
  if (element[ALL_ATTRS]?.version !== versions.attributeNames) {
    const attrs = map(native.attributes(element), (attribute) => attrFor(element, attribute));
    element[ALL_ATTRS] = { attrs, version: versions.attributeNames };
  }
  return element[ALL_ATTRS].attrs;
}

/** @type {(element: any, name: unknown) => Attr | null} */
const attrByName = (element, name) =>
  attrFor(element, attributes.findByName(element, attributes.attributeNameFor(element, name)));

/** @type {(element: any, namespace: unknown, localName: unknown) => Attr | null} */
const attrByNamespace = (element, namespace, localName) =>
  attrFor(element, attributes.findByNamespace(element, toNamespace(namespace), `${localName}`));

/**
 * https://dom.spec.whatwg.org/#concept-element-attributes-set
 * @type {(element: any, attr: any, where: string) => Attr | null}
 */
function setAttr(element, attr, where) {
  if (!attr?.[STATE]) throw wrongType(where, 1, "Attr");
  const { element: owner, namespace, prefix, localName, value } = attrState(attr);
  if (owner === element) return attr;
  if (owner !== null) {
    const message = "The node provided is an attribute node that is already an attribute of another Element.";
    throw failure(where, "InUseAttributeError", message);
  }
  const old = attrByNamespace(element, namespace, localName);
  if (old) releaseAttr(element, namespace, localName, valueOfAttr(old));
  bindAttr(element, attr);
  attributes.setByNamespace(element, namespace, prefix, localName, value);
  return old;
}

/** @type {(element: any, attr: any, where: string) => Attr} */
function removeAttr(element, attr, where) {
  if (!attr?.[STATE]) throw wrongType(where, 1, "Attr");
  const { element: owner, namespace, localName } = attrState(attr);
  if (owner !== element)
    throw failure(where, "NotFoundError", "The node provided is owned by another element.");
  attributes.removeByNamespace(element, namespace, localName);
  return attr;
}

module.exports = {
  Attr,
  attrByName,
  attrByNamespace,
  attrState,
  attrsOf,
  cloneAttr,
  createAttr,
  nameOfAttr,
  releaseAttr,
  removeAttr,
  setAttr,
  setValueOfAttr,
  valueOfAttr,
};
