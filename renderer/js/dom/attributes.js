// Every change to an element's attributes. https://dom.spec.whatwg.org/#handle-attribute-changes

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { find } = require("renderer/dom/infra");
const { tellListsOfAttribute } = require("renderer/dom/lists/changes");
const { ignoresCase, lowerCaseName, qualify } = require("renderer/dom/names");
const { runAttributeSteps } = require("renderer/dom/steps");
const { versions } = require("renderer/dom/versions");
const { customElementHooks, watchers } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/** @typedef {[namespace: string | null, prefix: string | null, localName: string, value: string]} Attribute */

/** On an element: the Attr objects that were made for it. Most elements never get any. */
const ATTR_NODES = privateSymbol("Attr nodes");

/** On an element whose `style` attribute CSSOM made: `versions.attributeReads` at that time. */
const STYLE_MADE_AT = privateSymbol("style attribute made at");

/**
 * The qualified name that a page means by `argument`.
 * @type {(element: Node, argument: unknown) => string}
 */
function attributeNameFor(element, argument) {
  const name = `${argument}`;
  const lower = lowerCaseName(name);
  return lower === name || ignoresCase(element) ? lower : name;
}

/** @type {(element: Node, name: string) => Attribute | undefined} */
const findByName = (element, name) =>
  find(native.attributes(element), (each) => qualify(each[1], each[2]) === name);

/** @type {(element: Node, namespace: string | null, localName: string) => Attribute | undefined} */
const findByNamespace = (element, namespace, localName) =>
  find(native.attributes(element), (each) => each[0] === namespace && each[2] === localName);

/** @type {(element: Node, name: string, value: string) => void} */
function setByName(element, name, value) {
  const oldValue = native.setAttribute(element, name, value);
  if (oldValue === null || native.getAttributeNS(element, null, name) === value) {
    changed(element, null, name, oldValue, value);
  } else {
    const { 0: namespace, 2: localName } = /** @type {Attribute} */ (findByName(element, name));
    changed(element, namespace, localName, oldValue, value);
  }
}

/** @type {(element: Node, namespace: string | null, prefix: string | null, localName: string, value: string) => void} */
function setByNamespace(element, namespace, prefix, localName, value) {
  changed(
    element,
    namespace,
    localName,
    native.setAttributeNS(element, namespace, prefix, localName, value),
    value,
  );
}

/** @type {(element: Node, name: string) => void} */
function removeByName(element, name) {
  if (native.getAttribute(element, name) === null) return;
  const { 0: namespace, 2: localName } = /** @type {Attribute} */ (findByName(element, name));
  removeByNamespace(element, namespace, localName);
}

/** @type {(element: Node, namespace: string | null, localName: string) => void} */
function removeByNamespace(element, namespace, localName) {
  const oldValue = native.removeAttributeNS(element, namespace, localName);
  if (oldValue === null) return;
  if (element[ATTR_NODES]) require("renderer/dom/attr").releaseAttr(element, namespace, localName, oldValue);
  changed(element, namespace, localName, oldValue, null);
}

/**
 * Sets an attribute in no namespace, as reflecting properties do.
 * @type {(element: Node, name: string, value: string) => void}
 */
function setAttributeValue(element, name, value) {
  changed(element, null, name, native.setAttributeNS(element, null, null, name, value), value);
}

/** @type {(element: Node, name: string) => void} */
const removeAttributeValue = (element, name) => removeByNamespace(element, null, name);

/**
 * Chromium makes the attribute for `element.style` only when someone looks, so in markup it comes
 * after the attributes that were added in the meantime.
 * @type {(element: Node, cssText: string) => void}
 */
function setStyleAttribute(element, cssText) {
  const oldValue = native.setAttributeNS(element, null, null, "style", cssText);
  changed(element, null, "style", oldValue, cssText);
  if (oldValue === null) element[STYLE_MADE_AT] = versions.attributeReads;
}

/** @param {Node} element */
function moveStyleToEnd(element) {
  const cssText = native.removeAttributeNS(element, null, "style");
  if (cssText !== null) native.setAttributeNS(element, null, null, "style", cssText);
}

/** @type {(element: Node, namespace: string | null, localName: string, oldValue: string | null, value: string | null) => void} */
function changed(element, namespace, localName, oldValue, value) {
  if (oldValue === null && element[STYLE_MADE_AT] === versions.attributeReads) moveStyleToEnd(element);
  if (oldValue === null || value === null) versions.attributeNames++;
  tellListsOfAttribute(element, localName);
  watchers.observers?.queueAttributeRecord(element, localName, namespace, oldValue);
  const { reactions } = customElementHooks;
  reactions?.attributeChanged(element, namespace, localName, oldValue, value);
  if (namespace === null) runAttributeSteps(element, localName, oldValue, value);
  reactions?.flush();
}

module.exports = {
  ATTR_NODES,
  attributeNameFor,
  findByName,
  findByNamespace,
  removeAttributeValue,
  removeByName,
  removeByNamespace,
  setAttributeValue,
  setByName,
  setByNamespace,
  setStyleAttribute,
};
