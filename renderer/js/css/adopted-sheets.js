// https://drafts.csswg.org/cssom/#dom-documentorshadowroot-adoptedstylesheets

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { Proxy, TypeError, filter, map, push } = require("runtime/intrinsics");
const { domException, toSequence } = require("runtime/webidl");
const { sheetRecordOf } = require("renderer/css/style-sheet");

/** @import { Node } from "renderer/native" */

const ADOPTED = privateSymbol("adopted style sheets");
const FAILED = "Failed to set the 'adoptedStyleSheets' property";

const { defineProperty, deleteProperty, set } = Reflect;

/** @param {string | symbol} key */
const isIndex = (key) => typeof key === "string" && `${+key >>> 0}` === key;

/** @type {(root: Node, value: unknown) => void} */
function requireAdoptable(root, value) {
  const sheet = sheetRecordOf(value);
  if (!sheet) throw new TypeError(`${FAILED}: Failed to convert value to 'CSSStyleSheet'.`);
  if (!sheet.constructed)
    throw domException("NotAllowedError", `${FAILED}: Can't adopt non-constructed stylesheets.`);
  if (native.documentOf(sheet.owner) !== native.documentOf(root)) {
    const reason = "Sharing constructed stylesheets in multiple documents is not allowed";
    throw domException("NotAllowedError", `${FAILED}: ${reason}`);
  }
}

/** @type {(root: Node, sheets: unknown[]) => void} */
function publish(root, sheets) {
  // In the middle of `pop` or `splice`, the array has holes.
  const present = filter(sheets, (sheet) => sheet !== undefined);
  native.setAdoptedSheets(
    root,
    map(present, (sheet) => sheetRecordOf(sheet)?.owner),
  );
}

/**
 * https://webidl.spec.whatwg.org/#js-observable-arrays
 * @type {(root: Node, sheets: unknown[]) => unknown[]}
 */
function observe(root, sheets) {
  /** @param {boolean} succeeded */
  const changed = (succeeded) => (publish(root, sheets), succeeded);
  return new Proxy(sheets, {
    set(_, key, value) {
      if (isIndex(key)) requireAdoptable(root, value);
      return changed(set(sheets, key, value));
    },
    defineProperty(_, key, descriptor) {
      if (isIndex(key)) requireAdoptable(root, descriptor.value);
      return changed(defineProperty(sheets, key, descriptor));
    },
    deleteProperty: (_, key) => changed(deleteProperty(sheets, key)),
    preventExtensions: () => false,
  });
}

/** @type {(root: Node) => { sheets: unknown[], observed?: unknown[] }} */
const listOf = (root) => (root[ADOPTED] ??= { sheets: [] });

const documentOrShadowRootMembers = {
  get adoptedStyleSheets() {
    const list = listOf(this);
    return (list.observed ??= observe(this, list.sheets));
  },
  set adoptedStyleSheets(value) {
    const given = toSequence(value, "DocumentOrShadowRoot.adoptedStyleSheets");
    for (let i = 0; i < given.length; i++) requireAdoptable(this, given[i]);
    const { sheets } = listOf(this);
    sheets.length = 0;
    push(sheets, ...given);
    publish(this, sheets);
  },
};

module.exports = { documentOrShadowRootMembers };
