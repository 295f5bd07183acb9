// Every change to the data of CharacterData nodes. https://dom.spec.whatwg.org/#concept-cd-replace

const native = require("renderer/native");
const { failure } = require("renderer/dom/errors");
const { slice } = require("renderer/dom/infra");
const { childrenChanged, preInsert, remove } = require("renderer/dom/mutation");
const { TEXT, TYPE } = require("renderer/dom/node-types");
const { following, followingOutside, nextSibling } = require("renderer/dom/traversal");
const { watchers } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/**
 * The data of `node`, once `offset` is known to lie within it.
 * @type {(node: Node, offset: number, where: string) => string}
 */
function dataAround(node, offset, where) {
  const data = native.data(node);
  if (offset <= data.length) return data;
  throw failure(
    where,
    "IndexSizeError",
    `The offset ${offset} is greater than the node's length (${data.length}).`,
  );
}

/** @type {(node: Node, offset: number, count: number, data: string, where?: string) => void} */
function replaceData(node, offset, count, data, where = "CharacterData.replaceData") {
  const old = dataAround(node, offset, where);
  const end = offset + count > old.length ? old.length : offset + count;
  watchers.observers?.queueDataRecord(node, old);
  watchers.ranges?.afterReplacingData(node, offset, end, data.length);
  store(node, slice(old, 0, offset) + data + slice(old, end));
}

/** @type {(node: Node, data: string) => void} */
function setData(node, data) {
  if (watchers.any) replaceData(node, 0, Infinity, data);
  else store(node, data);
}

/** @type {(node: Node, data: string) => void} */
function store(node, data) {
  native.setData(node, data);
  const parent = native.parent(node);
  if (parent !== null) childrenChanged(parent);
}

/**
 * https://dom.spec.whatwg.org/#concept-text-split
 * @type {(node: Node, offset: number) => Node}
 */
function splitText(node, offset) {
  const data = native.data(node);
  if (offset > data.length)
    throw failure(
      "Text.splitText",
      "IndexSizeError",
      `The offset ${offset} is larger than the Text node's length.`,
    );
  const rest = native.createCharacterData(native.documentOf(node), node[TYPE], slice(data, offset));
  const parent = native.parent(node);
  // Chromium reports the shortened data before the new node; the standard has it the other way round.
  watchers.observers?.queueDataRecord(node, data);
  store(node, slice(data, 0, offset));
  if (parent === null) {
    watchers.ranges?.afterReplacingData(node, offset, data.length, 0);
  } else {
    preInsert(parent, rest, nextSibling(node));
    watchers.ranges?.afterSplit(node, rest, offset);
  }
  return rest;
}

/**
 * https://dom.spec.whatwg.org/#dom-node-normalize
 * @param {Node} root
 */
function normalize(root) {
  for (let node = following(root, root); node !== null;) {
    if (node[TYPE] !== TEXT) {
      node = following(node, root);
      continue;
    }
    const isEmpty = native.data(node) === "";
    if (!isEmpty) absorbFollowingText(node);
    const next = followingOutside(node, root);
    if (isEmpty) remove(node);
    node = next;
  }
}

/** @param {Node} node */
function absorbFollowingText(node) {
  for (let next; (next = nextSibling(node))?.[TYPE] === TEXT; remove(next)) {
    const data = native.data(next);
    if (data === "") continue;
    const { length } = native.data(node);
    replaceData(node, length, 0, data);
    watchers.ranges?.beforeMerge(node, next, length);
  }
}

/** @param {Node | null} node If it and its next sibling are text, they become one node. */
function mergeWithNextText(node) {
  const next = node?.[TYPE] === TEXT ? nextSibling(node) : null;
  if (next?.[TYPE] !== TEXT) return;
  replaceData(node, native.data(node).length, 0, native.data(next));
  remove(next);
}

module.exports = { mergeWithNextText, dataAround, normalize, replaceData, setData, splitText };
