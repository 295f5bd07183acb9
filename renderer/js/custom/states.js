// What `:state()` matches. https://html.spec.whatwg.org/multipage/custom-elements.html#custom-state-pseudo-class

const { setCustomStates } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const {
  Set,
  apply,
  create,
  defineProperty,
  getterOf,
  push,
  setAdd,
  setForEach,
  uncurry,
} = require("runtime/intrinsics");
const { defineInterface, requireArguments, toCallback } = require("runtime/webidl");
const { notConstructible, stateOfReceiver } = require("renderer/dom/errors");
const { CUSTOM_CONTROL, FORM_ASSOCIATED_STATE } = require("renderer/html/forms/association");

/** @import { Node } from "renderer/native" */

const ELEMENT = privateSymbol("element of the states");
const STATES = privateSymbol("custom states");

const sizeOf = getterOf(Set.prototype, "size");
const [has, remove, clear, values, entries] = /** @type {const} */ ([
  "has",
  "delete",
  "clear",
  "values",
  "entries",
]).map((name) => uncurry(Set.prototype[name]));

/** @param {Node} element */
function publishStates(element) {
  const states = element[CUSTOM_CONTROL] ? [FORM_ASSOCIATED_STATE] : [];
  if (element[STATES]) setForEach(element[STATES], (/** @type {string} */ state) => push(states, state));
  setCustomStates(element, states);
}

/** @type {(receiver: unknown) => Set<string>} */
const statesOf = (receiver) => stateOfReceiver(receiver, ELEMENT)[STATES];

/** @type {<T>(receiver: unknown, change: (states: Set<string>) => T) => T} */
function edit(receiver, change) {
  const result = change(statesOf(receiver));
  publishStates(stateOfReceiver(receiver, ELEMENT));
  return result;
}

class CustomStateSet {
  constructor() {
    throw notConstructible("CustomStateSet");
  }

  get size() {
    return sizeOf(statesOf(this));
  }

  /** @param {unknown} state */
  add(state) {
    requireArguments(arguments.length, 1, "CustomStateSet.add");
    edit(this, (states) => setAdd(states, `${state}`));
    return this;
  }

  /** @param {unknown} state */
  delete(state) {
    requireArguments(arguments.length, 1, "CustomStateSet.delete");
    return edit(this, (states) => remove(states, `${state}`));
  }

  clear() {
    edit(this, clear);
  }

  /** @param {unknown} state */
  has(state) {
    requireArguments(arguments.length, 1, "CustomStateSet.has");
    return has(statesOf(this), `${state}`);
  }

  /** @param {unknown} callback */
  forEach(callback, thisValue = undefined) {
    const visit = toCallback(callback, "CustomStateSet.forEach");
    setForEach(statesOf(this), (/** @type {string} */ state) =>
      apply(visit, thisValue, [state, state, this]),
    );
  }

  entries() {
    return entries(statesOf(this));
  }

  keys() {
    return values(statesOf(this));
  }

  values() {
    return values(statesOf(this));
  }
}
defineInterface(CustomStateSet);
defineProperty(CustomStateSet.prototype, Symbol.iterator, {
  value: CustomStateSet.prototype.values,
  writable: true,
  configurable: true,
});

/** @type {(element: Node) => CustomStateSet} */
function createStateSet(element) {
  const set = create(CustomStateSet.prototype);
  set[ELEMENT] = element;
  element[STATES] = new Set();
  return set;
}

module.exports = { CustomStateSet, createStateSet, publishStates };
