// Style sheets as objects. https://drafts.csswg.org/cssom/#css-style-sheets

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { Map, Promise, create, exec, filter, join } = require("runtime/intrinsics");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
  toDictionary,
} = require("runtime/webidl");
const {
  createContainer,
  deleteRule,
  insertRule,
  replaceRules,
  ruleListOf,
  sourceOf,
} = require("renderer/css/rules");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { descendantsOf } = require("renderer/html/cached-collections");
const { addSheet, applySheet, sheetOf } = require("renderer/loading/style-sheets");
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

const IMPORT_RULE = /^(?:\s|\/\*[^]*?\*\/)*@import\b/i;

/** @type {(wrapper: any, text: string, where: string) => void} */
function replaceText(wrapper, text, where) {
  const sheet = recordOf(wrapper);
  if (!sheet.constructed)
    throw domException(
      "NotAllowedError",
      `${failedTo(where)}: Can't call this on non-constructed CSSStyleSheets.`,
    );
  sheet.text = exec(/@import/i, text)
    ? join(
        filter(native.splitRules(text), (rule) => !exec(IMPORT_RULE, rule)),
        "\n",
      )
    : text;
  if (wrapper[RULES]) replaceRules(wrapper[RULES], sheet.text);
  editedSheets.delete(sheet);
  applySheet(sheet.owner);
}

class StyleSheet {
  constructor() {
    if (new.target === StyleSheet) throw illegalConstructor();
  }

  get type() {
    return "text/css";
  }

  get href() {
    return recordOf(this).href;
  }

  get ownerNode() {
    const sheet = recordOf(this);
    return !sheet.constructed && sheetOf(sheet.owner) === sheet ? sheet.owner : null;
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
  constructor(options = undefined) {
    super();
    const { disabled, media } = toDictionary(options, "CSSStyleSheet");
    const owner = native.createHtmlElement(native.mainDocument(), "style");
    if (media !== undefined) native.setAttribute(owner, "media", `${media}`);
    const sheet = addSheet(owner, null);
    /** @type {any} */ (this)[SHEET] = sheet;
    sheet.text = "";
    sheet.constructed = sheet.edited = true;
    sheet.disabled = !!disabled;
    sheet.wrapper = this;
  }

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
    if (recordOf(this).constructed && exec(IMPORT_RULE, `${rule}`)) {
      const reason = "Can't insert @import rules into a constructed stylesheet.";
      throw domException("SyntaxError", `${failedTo("CSSStyleSheet.insertRule")}: ${reason}`);
    }
    return insertRule(containerOf(this), rule, index >>> 0, "CSSStyleSheet.insertRule");
  }

  /** @param {number} index */
  deleteRule(index) {
    requireArguments(arguments.length, 1, "CSSStyleSheet.deleteRule");
    deleteRule(containerOf(this), index >>> 0, "CSSStyleSheet.deleteRule");
  }

  /**
   * As in Chromium, the rules are replaced at once.
   * @param {unknown} text
   */
  replace(text) {
    return new Promise((resolve) => {
      requireArguments(arguments.length, 1, "CSSStyleSheet.replace");
      replaceText(this, `${text}`, "CSSStyleSheet.replace");
      resolve(this);
    });
  }

  /** @param {unknown} text */
  replaceSync(text) {
    requireArguments(arguments.length, 1, "CSSStyleSheet.replaceSync");
    replaceText(this, `${text}`, "CSSStyleSheet.replaceSync");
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
  /** @type {(value: any) => Sheet | undefined} */
  sheetRecordOf: (value) => value?.[SHEET],
  styleSheetOf,
};
