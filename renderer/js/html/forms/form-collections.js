// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-htmlformcontrolscollection-interface

const { getAttribute, matches } = require("renderer/native");
const { sort } = require("runtime/intrinsics");
const { defineInterface, requireArguments } = require("runtime/webidl");
const {
  HTMLCollection,
  NodeList,
  collectionOver,
  itemsOf,
  nodeListOver,
} = require("renderer/dom/collections");
const { filter } = require("renderer/dom/infra");
const { BY_ID, BY_NAME } = require("renderer/dom/lists/groups");
const { Sequence } = require("renderer/dom/lists/sequence");
const { cached } = require("renderer/html/cached-collections");
const { CHECKED } = require("renderer/html/forms/checked-state");
const { listedElements } = require("renderer/html/forms/listed-elements");

/** @import { Node } from "renderer/native" */
/** @import { Grouping } from "renderer/dom/lists/groups" */

/** @param {Node} control */
const isRadio = (control) => matches(control, 'input[type="radio" i]');

/** @param {Node} radio */
const radioValue = (radio) => getAttribute(radio, "value") ?? "on";

/** @type {Grouping} */
const BY_RADIO_VALUE = {
  attributes: ["type", "value"],
  keyOf: (control) => (isRadio(control) ? radioValue(control) : null),
};

class RadioNodeList extends NodeList {
  get value() {
    const checked = itemsOf(this).group(CHECKED).find(isRadio);
    return checked ? radioValue(checked) : "";
  }
  set value(value) {
    const wanted = `${value}`;
    const radio = itemsOf(this).group(BY_RADIO_VALUE, wanted).item(0);
    if (radio) require("renderer/html/forms/checkedness").setChecked(radio, true);
  }
}

/**
 * The controls that have `name` as their name or as their id.
 * @type {(controls: Sequence, name: string) => Sequence}
 */
function withNameOrId(controls, name) {
  const named = controls.group(BY_NAME, name);
  const identified = controls.group(BY_ID, name);
  if (named.length === 0) return identified;
  if (!identified.find((control) => !named.has(control))) return named;
  const all = [...named.toArray(), ...filter(identified.toArray(), (control) => !named.has(control))];
  return new Sequence(sort(all, (a, b) => controls.indexOf(a) - controls.indexOf(b)));
}

/**
 * Null, one control, or a list of several.
 * @type {(collection: any, name: string) => any}
 */
function itemsNamed(collection, name) {
  if (name === "") return null;
  const items = () => withNameOrId(itemsOf(collection), name);
  const found = items();
  return found.length > 1
    ? cached(collection, name, () => nodeListOver(items, RadioNodeList))
    : (found.item(0) ?? null);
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
  cached(form, "elements", () => collectionOver(() => listedElements(form), HTMLFormControlsCollection));

module.exports = {
  HTMLFormControlsCollection: defineInterface(HTMLFormControlsCollection),
  RadioNodeList: defineInterface(RadioNodeList),
  /** @type {(form: Node, name: string) => any} */
  controlsNamed: (form, name) => itemsNamed(elementsOf(form), name),
  elementsOf,
};
