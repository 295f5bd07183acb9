// https://dom.spec.whatwg.org/#interface-xpathresult

const { treeVersion } = require("renderer/native");
const { TypeError, isArray } = require("runtime/intrinsics");
const { defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { failure, typeFailure } = require("renderer/dom/errors");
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
  "single node",
  "single node",
];

/** @type {Record<string, ((value: Value) => Value) | undefined>} */
const CONVERSIONS = { number: toNumber, string: toText, boolean: toBoolean };

class XPathResult {
  #type;
  #value;
  /** Undefined if no change can invalidate the result. */
  #version;
  #position = 0;

  /**
   * @param {unknown} key
   * @param {Value} value
   */
  constructor(key = undefined, value = [], type = 0, where = "", watchesTree = false) {
    requireInternal(key);
    this.#type = KINDS[type] ? type : KINDS.indexOf(isArray(value) ? "iterator" : typeof value);
    const kind = KINDS[this.#type];
    const convert = CONVERSIONS[kind];
    if (!convert && !isArray(value)) {
      throw typeFailure(
        where,
        "The result is not a node set, and therefore cannot be converted to the desired type.",
      );
    }
    this.#value = convert ? convert(value) : value;
    this.#version = watchesTree && kind === "iterator" ? treeVersion() : undefined;
  }

  /** @type {(kind: string) => any} */
  #valueAs(kind) {
    if (KINDS[this.#type] === kind) return this.#value;
    throw new TypeError(`The result type is not ${kind === "iterator" ? "an" : "a"} ${kind}.`);
  }

  #isStale() {
    return this.#version !== undefined && this.#version !== treeVersion();
  }

  get resultType() {
    return this.#type;
  }

  get numberValue() {
    return this.#valueAs("number");
  }

  get stringValue() {
    return this.#valueAs("string");
  }

  get booleanValue() {
    return this.#valueAs("boolean");
  }

  get singleNodeValue() {
    return this.#valueAs("single node")[0] ?? null;
  }

  get invalidIteratorState() {
    return this.#isStale();
  }

  get snapshotLength() {
    return this.#valueAs("snapshot").length;
  }

  iterateNext() {
    const nodes = this.#valueAs("iterator");
    if (!this.#isStale()) return nodes[this.#position++] ?? null;
    throw failure(
      "XPathResult.iterateNext",
      "InvalidStateError",
      "The document has mutated since the result was returned.",
    );
  }

  /** @param {number} index */
  snapshotItem(index) {
    requireArguments(arguments.length, 1, "XPathResult.snapshotItem");
    return this.#valueAs("snapshot")[index >>> 0] ?? null;
  }
}

module.exports = { XPathResult: defineInterface(XPathResult, TYPES) };
