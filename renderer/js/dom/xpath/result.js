// https://dom.spec.whatwg.org/#interface-xpathresult

const { treeVersion } = require("renderer/native");
const { TypeError, isArray } = require("runtime/intrinsics");
const { defineInterface, failedTo, requireInternal } = require("runtime/webidl");
const { failure } = require("renderer/dom/errors");
const { toBoolean, toNumber, toText } = require("renderer/dom/xpath/values");

/** @import { Value } from "renderer/dom/xpath/values" */

const TYPES = {
  ANY_TYPE: 0,
  NUMBER_TYPE: 1,
  STRING_TYPE: 2,
  BOOLEAN_TYPE: 3,
  UNORDERED_NODE_ITERATOR_TYPE: 4,
  ORDERED_NODE_ITERATOR_TYPE: 5,
  UNORDERED_NODE_SNAPSHOT_TYPE: 6,
  ORDERED_NODE_SNAPSHOT_TYPE: 7,
  ANY_UNORDERED_NODE_TYPE: 8,
  FIRST_ORDERED_NODE_TYPE: 9,
};

/** What a result of each type is. */
const KINDS = [
  "",
  "number",
  "string",
  "boolean",
  "iterator",
  "iterator",
  "snapshot",
  "snapshot",
  "node",
  "node",
];

class XPathResult {
  #type;
  #value;
  #version = treeVersion();
  #position = 0;

  /**
   * @param {unknown} key
   * @param {Value} value
   */
  constructor(key = undefined, value = [], type = 0, where = "") {
    requireInternal(key);
    this.#value = value;
    this.#type = KINDS[type] ? type : KINDS.indexOf(isArray(value) ? "iterator" : typeof value);
    if (this.#type > TYPES.BOOLEAN_TYPE && !isArray(value)) {
      throw new TypeError(
        `${failedTo(where)}: The result is not a node set, and therefore cannot be converted to the desired type.`,
      );
    }
  }

  /** @type {(kind: string) => any} */
  #valueAs(kind) {
    if (KINDS[this.#type] === kind) return this.#value;
    throw new TypeError(`The result type is not ${kind === "iterator" ? "an" : "a"} ${kind}.`);
  }

  get resultType() {
    return this.#type;
  }

  get numberValue() {
    return toNumber(this.#valueAs("number"));
  }

  get stringValue() {
    return toText(this.#valueAs("string"));
  }

  get booleanValue() {
    return toBoolean(this.#valueAs("boolean"));
  }

  get singleNodeValue() {
    return this.#valueAs("node")[0] ?? null;
  }

  get invalidIteratorState() {
    return KINDS[this.#type] === "iterator" && this.#version !== treeVersion();
  }

  get snapshotLength() {
    return this.#valueAs("snapshot").length;
  }

  iterateNext() {
    const nodes = this.#valueAs("iterator");
    if (this.#version === treeVersion()) return nodes[this.#position++] ?? null;
    throw failure(
      "XPathResult.iterateNext",
      "InvalidStateError",
      "The document has mutated since the result was returned.",
    );
  }

  /** @param {number} index */
  snapshotItem(index) {
    return this.#valueAs("snapshot")[index >>> 0] ?? null;
  }
}

module.exports = { XPathResult: defineInterface(XPathResult, TYPES) };
