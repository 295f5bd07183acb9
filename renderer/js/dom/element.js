// https://dom.spec.whatwg.org/#interface-element

const native = require("renderer/native");
const { requireArguments } = require("runtime/webidl");
const attributes = require("renderer/dom/attributes");
const { failure, wrongType } = require("renderer/dom/errors");
const { map } = require("renderer/dom/infra");
const { includeChildNode, includeElementLookups, includeParentNode, select } = require("renderer/dom/mixins");
const { isAttributeName, qualify, tagNameOf, toNamespace } = require("renderer/dom/names");
const { Node, defineNativeGetters, defineNodeInterface } = require("renderer/dom/node");
const { ELEMENT, TEXT, TYPE } = require("renderer/dom/node-types");
const { applyExtensions } = require("renderer/dom/registry");
const { versions } = require("renderer/dom/versions");

const { attributeNameFor, removeByName, setAttributeValue, setByName } = attributes;

const attr = () => require("renderer/dom/attr");
const markup = () => require("renderer/dom/markup");

/** @type {typeof import("renderer/dom/token-list") | undefined} */
let tokenLists;

/** @type {(element: Element, argument: unknown, where: string) => string} */
function validAttributeName(element, argument, where) {
  const name = attributeNameFor(element, argument);
  if (isAttributeName(name)) return name;
  throw failure(where, "InvalidCharacterError", `'${argument}' is not a valid attribute name.`);
}

class Element extends Node {
  get tagName() {
    return tagNameOf(this);
  }

  get id() {
    return native.getAttributeNS(this, null, "id") ?? "";
  }

  set id(value) {
    setAttributeValue(this, "id", `${value}`);
  }

  /** @type {any} */
  get className() {
    return native.getAttributeNS(this, null, "class") ?? "";
  }

  set className(value) {
    setAttributeValue(this, "class", `${value}`);
  }

  get classList() {
    return (tokenLists ??= require("renderer/dom/token-list")).tokenListOf(this, "class");
  }

  set classList(value) {
    setAttributeValue(this, "class", `${value}`);
  }

  get slot() {
    return native.getAttributeNS(this, null, "slot") ?? "";
  }

  set slot(value) {
    setAttributeValue(this, "slot", `${value}`);
  }

  // ---- Shadow trees ----

  /**
   * @param {unknown} init
   * @returns {any}
   */
  attachShadow(init) {
    requireArguments(arguments.length, 1, "Element.attachShadow");
    return require("renderer/shadow/shadow-root").attachShadow(this, init);
  }

  /** @returns {any} */
  get shadowRoot() {
    const root = native.shadowRoot(this);
    return root !== null && native.shadowOptions(root)?.open ? root : null;
  }

  /** @returns {any} */
  get assignedSlot() {
    return native.assignedSlot(this) && require("renderer/shadow/retarget").openAssignedSlot(this);
  }

  get part() {
    return (tokenLists ??= require("renderer/dom/token-list")).tokenListOf(this, "part");
  }

  set part(value) {
    setAttributeValue(this, "part", `${value}`);
  }

  // ---- Attributes ----

  /** @returns {any} */
  get attributes() {
    versions.attributeReads++;
    return require("renderer/dom/named-node-map").attributeMapOf(this);
  }

  hasAttributes() {
    return native.attributes(this).length > 0;
  }

  getAttributeNames() {
    versions.attributeReads++;
    return map(native.attributes(this), (each) => qualify(each[1], each[2]));
  }

  /** @param {unknown} name */
  getAttribute(name) {
    if (name === undefined) requireArguments(arguments.length, 1, "Element.getAttribute");
    return native.getAttribute(this, attributeNameFor(this, name));
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  getAttributeNS(namespace, localName) {
    requireArguments(arguments.length, 2, "Element.getAttributeNS");
    return native.getAttributeNS(this, toNamespace(namespace), `${localName}`);
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  setAttribute(name, value) {
    if (value === undefined) requireArguments(arguments.length, 2, "Element.setAttribute");
    setByName(this, validAttributeName(this, name, "Element.setAttribute"), `${value}`);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} qualifiedName
   * @param {unknown} value
   */
  setAttributeNS(namespace, qualifiedName, value) {
    const where = "Element.setAttributeNS";
    requireArguments(arguments.length, 3, where);
    const { validateAndExtract } = require("renderer/dom/qualified-names");
    const name = validateAndExtract(namespace, `${qualifiedName}`, isAttributeName, where);
    attributes.setByNamespace(this, name.namespace, name.prefix, name.localName, `${value}`);
  }

  /** @param {unknown} name */
  removeAttribute(name) {
    if (name === undefined) requireArguments(arguments.length, 1, "Element.removeAttribute");
    removeByName(this, attributeNameFor(this, name));
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  removeAttributeNS(namespace, localName) {
    requireArguments(arguments.length, 2, "Element.removeAttributeNS");
    attributes.removeByNamespace(this, toNamespace(namespace), `${localName}`);
  }

  /** @param {unknown} qualifiedName */
  toggleAttribute(qualifiedName, force = undefined) {
    requireArguments(arguments.length, 1, "Element.toggleAttribute");
    const name = validAttributeName(this, qualifiedName, "Element.toggleAttribute");
    const present = native.getAttribute(this, name) !== null;
    const wanted = force === undefined ? !present : !!force;
    if (!wanted) removeByName(this, name);
    else if (!present) setByName(this, name, "");
    return wanted;
  }

  /** @param {unknown} name */
  hasAttribute(name) {
    if (name === undefined) requireArguments(arguments.length, 1, "Element.hasAttribute");
    return native.getAttribute(this, attributeNameFor(this, name)) !== null;
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  hasAttributeNS(namespace, localName) {
    requireArguments(arguments.length, 2, "Element.hasAttributeNS");
    return native.getAttributeNS(this, toNamespace(namespace), `${localName}`) !== null;
  }

  /** @param {unknown} name */
  getAttributeNode(name) {
    requireArguments(arguments.length, 1, "Element.getAttributeNode");
    return attr().attrByName(this, name);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  getAttributeNodeNS(namespace, localName) {
    requireArguments(arguments.length, 2, "Element.getAttributeNodeNS");
    return attr().attrByNamespace(this, namespace, localName);
  }

  /** @param {unknown} node */
  setAttributeNode(node) {
    return attr().setAttr(this, node, "Element.setAttributeNode");
  }

  /** @param {unknown} node */
  setAttributeNodeNS(node) {
    return attr().setAttr(this, node, "Element.setAttributeNodeNS");
  }

  /** @param {unknown} node */
  removeAttributeNode(node) {
    return attr().removeAttr(this, node, "Element.removeAttributeNode");
  }

  // ---- Selectors ----

  /** @param {unknown} selectors */
  closest(selectors) {
    if (selectors === undefined) requireArguments(arguments.length, 1, "Element.closest");
    return select(native.closest, this, `${selectors}`, "Element.closest");
  }

  /** @param {unknown} selectors */
  matches(selectors) {
    if (selectors === undefined) requireArguments(arguments.length, 1, "Element.matches");
    return select(native.matches, this, `${selectors}`, "Element.matches");
  }

  /** @param {unknown} selectors */
  webkitMatchesSelector(selectors) {
    requireArguments(arguments.length, 1, "Element.webkitMatchesSelector");
    return select(native.matches, this, `${selectors}`, "Element.webkitMatchesSelector");
  }

  // ---- Markup ----

  /** @returns {string} */
  get innerHTML() {
    return markup().serializeFragment(this, false);
  }

  set innerHTML(value) {
    markup().setInnerHtml(this, value === null ? "" : `${value}`);
  }

  /** @returns {string} */
  get outerHTML() {
    return markup().serializeFragment(this, true);
  }

  set outerHTML(value) {
    markup().setOuterHtml(this, value === null ? "" : `${value}`);
  }

  /** @returns {string} */
  getHTML(options = undefined) {
    return markup().getHtml(this, options, "Element.getHTML");
  }

  /** @param {unknown} html */
  setHTMLUnsafe(html) {
    requireArguments(arguments.length, 1, "Element.setHTMLUnsafe");
    markup().setInnerHtml(this, `${html}`, true);
  }

  /**
   * @param {unknown} position
   * @param {unknown} html
   */
  insertAdjacentHTML(position, html) {
    requireArguments(arguments.length, 2, "Element.insertAdjacentHTML");
    markup().insertAdjacentHtml(this, `${position}`, `${html}`);
  }

  /**
   * @param {unknown} position
   * @param {any} element
   */
  insertAdjacentElement(position, element) {
    const where = "Element.insertAdjacentElement";
    requireArguments(arguments.length, 2, where);
    if (!native.isNode(element) || element[TYPE] !== ELEMENT) throw wrongType(where, 2, "Element");
    return markup().insertAdjacent(this, `${position}`, element, where);
  }

  /**
   * @param {unknown} position
   * @param {unknown} data
   */
  insertAdjacentText(position, data) {
    const where = "Element.insertAdjacentText";
    requireArguments(arguments.length, 2, where);
    const text = native.createCharacterData(native.documentOf(this), TEXT, `${data}`);
    markup().insertAdjacent(this, `${position}`, text, where);
  }
}

defineNodeInterface(Element, ELEMENT);
defineNativeGetters(Element.prototype, ["namespaceURI", "prefix", "localName"]);
includeParentNode(Element);
includeChildNode(Element);
includeElementLookups(Element);

// Exported first, because an extension may ask for the class.
module.exports = { Element };
applyExtensions(Element);
