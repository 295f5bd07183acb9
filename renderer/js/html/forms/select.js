// https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { TypeError } = require("runtime/intrinsics");
const { defineInterface, domException, requireArguments } = require("runtime/webidl");
const { print } = require("runtime/console/browser-messages");
const { HTMLCollection, collectionOver, itemsOf } = require("renderer/dom/collections");
const { makeIterable } = require("renderer/dom/indexed-object");
const { thoseThat } = require("renderer/dom/lists/groups");
const { append, preInsert, remove, replace } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { firstElementChild } = require("renderer/dom/traversal");
const { cached } = require("renderer/html/cached-collections");
const { controlSteps, defineControl } = require("renderer/html/forms/control");
const selectedness = require("renderer/html/forms/selectedness");
const { refreshValidity } = require("renderer/html/forms/validity");
const { HTMLElement } = require("renderer/html/html-element");

/** @import { Node } from "renderer/native" */

const { optionValue, optionsOf, selectOnly, selectedOptionsOf } = selectedness;

const SELECT = /** @type {any} */ (privateSymbol("select"));
const MOST_OPTIONS = 100_000;

/** @param {Node} select */
const selectedIndexOf = (select) => optionsOf(select).indexOf(selectedOptionsOf(select).item(0));

/** @type {(select: Node, index: number) => void} */
const selectIndex = (select, index) => selectOnly(select, optionsOf(select).item(index | 0) ?? null);

/**
 * An option is told when its children change, but not when theirs do, so no index can follow such a value.
 * @param {Node} option
 */
const hasValueInElements = (option) =>
  native.getAttribute(option, "value") === null && firstElementChild(option) !== null;

/** Lists are told of a change to an option's children as of an attribute called "text". */
const VALUE_IN_ELEMENTS = thoseThat(["value", "text"], hasValueInElements);
/** @type {import("renderer/dom/lists/groups").Grouping} */
const BY_VALUE = {
  attributes: ["value", "text"],
  keyOf: (option) => (hasValueInElements(option) ? null : optionValue(option)),
};

/** @type {(select: Node, value: string) => Node | null} */
function optionWithValue(select, value) {
  const options = optionsOf(select);
  const indexed = options.group(BY_VALUE, value).item(0);
  const other = options.group(VALUE_IN_ELEMENTS).find((option) => optionValue(option) === value);
  if (indexed && other) return options.indexOf(indexed) < options.indexOf(other) ? indexed : other;
  return indexed ?? other ?? null;
}

/** @type {(select: Node, length: number) => void} */
function setLength(select, length) {
  if (length > MOST_OPTIONS) return print("warn", `A select's length cannot be set above ${MOST_OPTIONS}.`);
  while (optionsOf(select).length > length) remove(optionsOf(select).last());
  for (let i = optionsOf(select).length; i < length; i++) {
    append(select, native.createElement(native.documentOf(select), HTML_NS, null, "option"));
  }
}

/** @type {(select: Node, element: any, before: any) => void} */
function addOption(select, element, before) {
  if (!native.isNode(element) || !(isHtmlElement(element, "option") || isHtmlElement(element, "optgroup"))) {
    throw new TypeError("The provided value is not of type '(HTMLOptGroupElement or HTMLOptionElement)'.");
  }
  const next = before === null || native.isNode(before) ? before : optionsOf(select).item(before | 0);
  if (next && (next === select || !native.contains(select, next))) {
    throw domException("NotFoundError", "The element before which to insert is not in this select.");
  }
  if (next !== element) preInsert(next ? native.parent(next) : select, element, next ?? null);
}

/** @type {(select: Node, index: number) => void} */
function removeOption(select, index) {
  const option = optionsOf(select).item(index | 0);
  if (option) remove(option);
}

/** @type {(select: Node, index: number, option: any) => void} */
function setOption(select, index, option) {
  if (option === null || option === undefined) return removeOption(select, index);
  const old = optionsOf(select).item(index);
  if (old) return void replace(native.parent(old), option, old);
  setLength(select, index);
  addOption(select, option, null);
}

/** @type {(collection: any) => Node} */
const owner = (collection) => collection[SELECT];

class HTMLOptionsCollection extends HTMLCollection {
  get length() {
    return itemsOf(this).length;
  }
  set length(value) {
    setLength(owner(this), value >>> 0);
  }

  get selectedIndex() {
    return selectedIndexOf(owner(this));
  }
  set selectedIndex(index) {
    selectIndex(owner(this), index);
  }

  /** @param {Node} element */
  add(element, before = null) {
    addOption(owner(this), element, before);
  }

  /** @param {number} index */
  remove(index) {
    requireArguments(arguments.length, 1, "HTMLOptionsCollection.remove");
    removeOption(owner(this), index);
  }
}

/** @param {Node} select */
const optionsCollection = (select) =>
  cached(select, "options", () => {
    const collection = collectionOver(
      () => optionsOf(select),
      HTMLOptionsCollection,
      (index, option) => setOption(select, index, option),
    );
    collection[SELECT] = select;
    return collection;
  });

class HTMLSelectElement extends HTMLElement {
  get type() {
    return selectedness.isMultiple(this) ? "select-multiple" : "select-one";
  }

  get options() {
    return optionsCollection(this);
  }

  get selectedOptions() {
    return cached(this, "selectedOptions", () => collectionOver(() => selectedOptionsOf(this)));
  }

  get length() {
    return optionsOf(this).length;
  }
  set length(value) {
    setLength(this, value >>> 0);
  }

  get selectedIndex() {
    return selectedIndexOf(this);
  }
  set selectedIndex(index) {
    selectIndex(this, index);
  }

  get value() {
    const option = selectedOptionsOf(this).item(0);
    return option ? optionValue(option) : "";
  }
  set value(value) {
    selectOnly(this, value === null ? null : optionWithValue(this, `${value}`));
  }

  /** @param {number} index */
  item(index) {
    return optionsOf(this).item(index >>> 0) ?? null;
  }

  /** @param {string} name */
  namedItem(name) {
    return optionsCollection(this).namedItem(name);
  }

  /** @param {Node} element */
  add(element, before = null) {
    addOption(this, element, before);
  }

  /** With no index, this is `Element.remove`. */
  remove(index = 0) {
    if (arguments.length > 0) removeOption(this, index);
    else if (native.parent(this)) remove(this);
  }
}
makeIterable(HTMLSelectElement);

const steps = {
  /** @param {Node} select */
  inserted(select) {
    controlSteps.inserted(select);
    selectedness.settleOnce(select);
  },

  /** @type {(select: Node, name: string) => void} */
  attributeChanged(select, name) {
    controlSteps.attributeChanged(select, name);
    if (name === "multiple" || name === "size") selectedness.settle(select);
    else if (name === "required" || name === "disabled") refreshValidity(select);
  },
};

module.exports = {
  HTMLOptionsCollection: defineInterface(HTMLOptionsCollection),
  HTMLSelectElement: defineControl(
    HTMLSelectElement,
    "autocomplete disabled:boolean multiple:boolean required:boolean size:unsigned",
  ),
  reset: selectedness.resetSelectedness,
  steps,
};
