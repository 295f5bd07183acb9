// https://dom.spec.whatwg.org/#interface-mutationrecord

const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface } = require("runtime/webidl");
const { notConstructible, stateOfReceiver } = require("renderer/dom/errors");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Change
 * @property {"attributes" | "characterData" | "childList"} type
 * @property {Node} target
 * @property {Node[]} added
 * @property {Node[]} removed
 * @property {Node | null} previous
 * @property {Node | null} next
 * @property {string | null} name
 * @property {string | null} namespace
 */

const STATE = privateSymbol("mutation record");

/** @type {(record: unknown) => { change: Change, oldValue: string | null, added: any, removed: any }} */
const stateOf = (record) => stateOfReceiver(record, STATE);

/** @type {(nodes: Node[]) => any} */
const toNodeList = (nodes) => require("renderer/dom/collections").staticNodeList(nodes);

class MutationRecord {
  constructor() {
    throw notConstructible("MutationRecord");
  }

  get type() {
    return stateOf(this).change.type;
  }

  get target() {
    return stateOf(this).change.target;
  }

  get addedNodes() {
    const state = stateOf(this);
    return (state.added ??= toNodeList(state.change.added));
  }

  get removedNodes() {
    const state = stateOf(this);
    return (state.removed ??= toNodeList(state.change.removed));
  }

  get previousSibling() {
    return stateOf(this).change.previous;
  }

  get nextSibling() {
    return stateOf(this).change.next;
  }

  get attributeName() {
    return stateOf(this).change.name;
  }

  get attributeNamespace() {
    return stateOf(this).change.namespace;
  }

  get oldValue() {
    return stateOf(this).oldValue;
  }
}
defineInterface(MutationRecord);

/** @type {(change: Change, oldValue: string | null) => MutationRecord} */
function createRecord(change, oldValue) {
  const record = create(MutationRecord.prototype);
  record[STATE] = { change, oldValue, added: null, removed: null };
  return record;
}

module.exports = { MutationRecord, createRecord };
