// The sheet of a <style> or <link> as an object. https://drafts.csswg.org/cssom/#css-style-sheets

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { Map, create } = require("runtime/intrinsics");
const { defineInterface, domException, illegalConstructor, requireArguments } = require("runtime/webidl");
const { createContainer, deleteRule, insertRule, ruleListOf, sourceOf } = require("renderer/css/rules");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { descendantsOf } = require("renderer/html/cached-collections");
const { applySheet, sheetOf } = require("renderer/loading/style-sheets");
const { steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Container } from "renderer/css/rules" */
/** @import { Sheet } from "renderer/loading/style-sheets" */

const SHEET = /** @type {any} */ (privateSymbol("sheet"));
const RULES = /** @type {any} */ (privateSymbol("rules"));
const LIST = /** @type {any} */ (privateSymbol("style sheets"));

/** @type {(wrapper: any) => Sheet} */
const recordOf = (wrapper) => wrapper[SHEET];

/** @type {Map<Sheet, Container>} `gui` parses a sheet whole, so it hears of edits only when it must. */
const editedSheets = new Map();

steps.flushSheetEdits = () => {
  for (const [sheet, container] of editedSheets) {
    sheet.text = sourceOf(container);
    sheet.edited = true;
    applySheet(sheet.owner);
  }
  editedSheets.clear();
};

/** @type {(wrapper: any) => Container} */
function containerOf(wrapper) {
  const sheet = recordOf(wrapper);
  if (!sheet.readable)
    throw domException("SecurityError", "Cannot access the rules of another origin's sheet.");
  if (!wrapper[RULES] && sheet.href !== null && sheet.baseUrl.startsWith("file:"))
    native.noteLocalFileRead(sheet.baseUrl);
  return (wrapper[RULES] ??= createContainer(sheet.text ?? "", wrapper, () => {
    if (editedSheets.size === 0) native.requestFrame(false);
    editedSheets.set(sheet, wrapper[RULES]);
  }));
}

class StyleSheet {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return "text/css";
  }

  get href() {
    return recordOf(this).href;
  }

  get ownerNode() {
    const sheet = recordOf(this);
    return sheetOf(sheet.owner) === sheet ? sheet.owner : null;
  }

  get parentStyleSheet() {
    return null;
  }

  get title() {
    return native.getAttribute(recordOf(this).owner, "title") || null;
  }

  get disabled() {
    return recordOf(this).disabled;
  }

  set disabled(value) {
    recordOf(this).disabled = !!value;
    applySheet(recordOf(this).owner);
  }
}

class CSSStyleSheet extends StyleSheet {
  get ownerRule() {
    return null;
  }

  get cssRules() {
    return ruleListOf(containerOf(this));
  }

  get rules() {
    return ruleListOf(containerOf(this));
  }

  /** @param {string} rule */
  insertRule(rule, index = 0) {
    requireArguments(arguments.length, 1, "CSSStyleSheet.insertRule");
    return insertRule(containerOf(this), rule, index >>> 0, "CSSStyleSheet.insertRule");
  }

  /** @param {number} index */
  deleteRule(index) {
    requireArguments(arguments.length, 1, "CSSStyleSheet.deleteRule");
    deleteRule(containerOf(this), index >>> 0, "CSSStyleSheet.deleteRule");
  }
}

/** @type {(element: Node) => CSSStyleSheet | null} */
function styleSheetOf(element) {
  const sheet = sheetOf(element);
  if (!sheet) return null;
  if (!sheet.wrapper) {
    const wrapper = (sheet.wrapper = create(CSSStyleSheet.prototype));
    wrapper[SHEET] = sheet;
  }
  return /** @type {CSSStyleSheet} */ (sheet.wrapper);
}

/** Lists are told of an element's sheet as of an attribute called "sheet". */
const WITH_A_SHEET = {
  selectors: "style, link",
  keeps: (/** @type {Node} */ element) => sheetOf(element) !== undefined,
  attributes: ["sheet"],
};

/** @param {Node} document */
function styleSheetsIn(document) {
  const owners = descendantsOf(document, WITH_A_SHEET);
  /** @param {number} index */
  const item = (index) => (index < owners.length ? styleSheetOf(owners.item(index)) : undefined);
  return { length: owners.length, item };
}

class StyleSheetList {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return styleSheetsIn(/** @type {any} */ (this)[LIST]).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "StyleSheetList.item");
    return /** @type {any} */ (this)[index >>> 0] ?? null;
  }
}
makeIterable(StyleSheetList);

/** @param {Node} document */
function createStyleSheetList(document) {
  const list = createIndexedObject(StyleSheetList.prototype, { items: () => styleSheetsIn(document) });
  list[LIST] = document;
  return list;
}

const documentMembers = {
  /** @returns {StyleSheetList} */
  get styleSheets() {
    const document = /** @type {Node} */ (this);
    return (document[LIST] ??= createStyleSheetList(document));
  },
};

module.exports = {
  CSSStyleSheet: defineInterface(CSSStyleSheet),
  StyleSheet: defineInterface(StyleSheet),
  StyleSheetList: defineInterface(StyleSheetList),
  documentMembers,
  styleSheetOf,
};
