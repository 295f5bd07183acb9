// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-htmlformcontrolscollection-interface

const { getAttribute, hasState, matches } = require("renderer/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const {
  HTMLCollection,
  NodeList,
  itemsOf,
  liveCollection,
  liveNodeList,
} = require("renderer/dom/collections");
const { filter, find } = require("renderer/dom/infra");
const { cached } = require("renderer/html/cached-collections");
const { listedElements } = require("renderer/html/forms/named-access");

/** @import { Node } from "renderer/native" */

/** @type {(list: any) => Node[]} */
const radiosIn = (list) =>
  filter(itemsOf(list), (/** @type {Node} */ item) => matches(item, 'input[type="radio" i]'));

/** @param {Node} radio */
const radioValue = (radio) => getAttribute(radio, "value") ?? "on";

class RadioNodeList extends NodeList {
  get value() {
    const checked = find(radiosIn(this), (radio) => hasState(radio, "checked"));
    return checked ? radioValue(checked) : "";
  }
  set value(value) {
    const wanted = `${value}`;
    const radio = find(radiosIn(this), (candidate) => radioValue(candidate) === wanted);
    if (radio) require("renderer/html/forms/checkedness").setChecked(radio, true);
  }
}

/**
 * Null, one control, or a list of several.
 * @type {(collection: any, name: string) => any}
 */
function itemsNamed(collection, name) {
  /** @param {Node} control */
  const isNamed = (control) => getAttribute(control, "name") === name || getAttribute(control, "id") === name;
  const collect = () => filter(itemsOf(collection), isNamed);
  const found = name === "" ? [] : collect();
  return found.length > 1
    ? cached(collection, name, () => liveNodeList(collect, RadioNodeList))
    : (found[0] ?? null);
}

class HTMLFormControlsCollection extends HTMLCollection {
  /** @param {string} name */
  namedItem(name) {
    requireArguments(arguments.length, 1, "HTMLFormControlsCollection.namedItem");
    return itemsNamed(this, `${name}`);
  }
}

/** @param {Node} form */
const elementsOf = (form) =>
  cached(form, "elements", () => liveCollection(() => listedElements(form), HTMLFormControlsCollection));

module.exports = {
  HTMLFormControlsCollection: defineInterface(HTMLFormControlsCollection),
  RadioNodeList: defineInterface(RadioNodeList),
  /** @type {(form: Node, name: string) => any} */
  controlsNamed: (form, name) => itemsNamed(elementsOf(form), name),
  elementsOf,
};
