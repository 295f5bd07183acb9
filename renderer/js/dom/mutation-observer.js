// https://dom.spec.whatwg.org/#interface-mutationobserver

const { privateSymbol } = require("runtime/native");
const { defineInterface, requireArguments, toDictionary, toSequence } = require("runtime/webidl");
const { requireNode, stateOfReceiver, typeFailure, wrongType } = require("renderer/dom/errors");
const { disconnect, observe } = require("renderer/dom/mutation-queue");

/** @import { Observer, Options } from "renderer/dom/mutation-queue" */

const STATE = privateSymbol("mutation observer");
const OBSERVE = "MutationObserver.observe";

let created = 0;

/** @type {(receiver: unknown) => Observer} */
const stateOf = (receiver) => stateOfReceiver(receiver, STATE);

/** @type {(option: string, needed: string, verb: string) => Error} */
const contradiction = (option, needed, verb) =>
  typeFailure(
    OBSERVE,
    `The options object may only set '${option}'${verb} when '${needed}' is true or not present.`,
  );

/** @type {(init: unknown) => Options} */
function toOptions(init) {
  const {
    attributeFilter,
    attributeOldValue,
    attributes,
    characterData,
    characterDataOldValue,
    childList,
    subtree,
  } = toDictionary(init, OBSERVE);
  const options = {
    childList: !!childList,
    subtree: !!subtree,
    attributes:
      attributes === undefined
        ? attributeOldValue !== undefined || attributeFilter !== undefined
        : !!attributes,
    attributeOldValue: !!attributeOldValue,
    attributeFilter:
      attributeFilter === undefined ? undefined : toSequence(attributeFilter, OBSERVE, (name) => `${name}`),
    characterData: characterData === undefined ? characterDataOldValue !== undefined : !!characterData,
    characterDataOldValue: !!characterDataOldValue,
  };
  if (!options.attributes && attributeOldValue)
    throw contradiction("attributeOldValue", "attributes", " to true");
  if (!options.attributes && attributeFilter) throw contradiction("attributeFilter", "attributes", "");
  if (!options.characterData && characterDataOldValue) {
    throw contradiction("characterDataOldValue", "characterData", " to true");
  }
  if (!options.childList && !options.attributes && !options.characterData) {
    const message =
      "The options object must set at least one of 'attributes', 'characterData', or 'childList' to true.";
    throw typeFailure(OBSERVE, message);
  }
  return options;
}

class MutationObserver {
  /** @param {unknown} callback */
  constructor(callback) {
    requireArguments(arguments.length, 1, "MutationObserver");
    if (typeof callback !== "function") throw wrongType("MutationObserver", 1, "Function");
    /** @type {Observer} */
    const state = { object: this, callback, age: created++, records: [], link: null, transientLink: null };
    /** @type {any} */ (this)[STATE] = state;
  }

  /** @param {unknown} target */
  observe(target, options = undefined) {
    requireArguments(arguments.length, 1, OBSERVE);
    observe(stateOf(this), requireNode(target, OBSERVE), toOptions(options));
  }

  disconnect() {
    disconnect(stateOf(this));
  }

  takeRecords() {
    const state = stateOf(this);
    const { records } = state;
    state.records = [];
    return records;
  }
}
defineInterface(MutationObserver);

module.exports = { MutationObserver, WebKitMutationObserver: MutationObserver };
