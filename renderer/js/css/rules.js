// CSS rules as objects. Each keeps its source text, which is all that `gui` is given.
// https://drafts.csswg.org/cssom/#css-rules

const { privateSymbol } = require("runtime/native");
const { normalizeDeclarations, splitRules } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
} = require("runtime/webidl");
const { createDeclaration } = require("renderer/css/declaration");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { Sequence } = require("renderer/dom/lists/sequence");

/**
 * A style sheet or a grouping rule.
 * @typedef {object} Container
 * @property {InstanceType<typeof Sequence>} rules
 * @property {() => void} changed
 * @property {object} sheet Its CSSStyleSheet.
 * @property {Rule} [rule]
 * @property {CSSRuleList} [list]
 */

/**
 * @typedef {object} Rule
 * @property {string} prelude What stands before the block, or before the ";" of a statement.
 * @property {string | null} block Without its braces.
 * @property {Container | null} parent
 * @property {Container} [children] Once they have been asked for, these replace `block`.
 * @property {CSSRule} [wrapper]
 * @property {object} [style]
 */

const RECORD = /** @type {any} */ (privateSymbol("rule"));

/** The first "{" outside strings, comments and escapes. */
const PRELUDE = /^(?:\/\*[^]*?\*\/|"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\\[^]|[^{])*/;

const RULE_TYPES = {
  STYLE_RULE: 1,
  CHARSET_RULE: 2,
  IMPORT_RULE: 3,
  MEDIA_RULE: 4,
  FONT_FACE_RULE: 5,
  PAGE_RULE: 6,
  KEYFRAMES_RULE: 7,
  KEYFRAME_RULE: 8,
  NAMESPACE_RULE: 10,
  SUPPORTS_RULE: 12,
};

/** @type {(wrapper: any) => Rule} */
const recordOf = (wrapper) => wrapper[RECORD];

/** @type {(text: string, parent: Container) => Rule} */
function parseRule(text, parent) {
  const source = text.trim();
  const { length } = /** @type {RegExpExecArray} */ (PRELUDE.exec(source))[0];
  const block = length < source.length ? source.slice(length + 1).replace(/\}$/, "") : null;
  return { prelude: source.slice(0, length).replace(/\s*;?$/, ""), block, parent };
}

/** @type {(css: string, sheet: object, changed: () => void, rule?: Rule) => Container} */
function createContainer(css, sheet, changed, rule) {
  /** @type {Container} */
  const container = { rules: new Sequence([]), changed, sheet, rule };
  addRules(container, css);
  return container;
}

/** @type {(container: Container, css: string) => void} */
function addRules(container, css) {
  for (const text of splitRules(css)) container.rules.insertBefore(parseRule(text, container), null);
}

/** @type {(container: Container, css: string) => void} */
function replaceRules(container, css) {
  for (const rule of container.rules.toArray()) {
    container.rules.remove(rule);
    rule.parent = null;
  }
  addRules(container, css);
}

/** @type {(container: Container) => string} */
const sourceOf = ({ rules }) => rules.toArray().map(sourceOfRule).join("\n");

/** @type {(rule: Rule) => string} */
function sourceOfRule({ prelude, block, children }) {
  return block === null ? `${prelude};` : `${prelude} {${children ? sourceOf(children) : block}}`;
}

/** @type {(rule: Rule) => string} In lower case, without the "@"; "" for a style rule. */
const keywordOf = ({ prelude }) => /^@([\w-]+)/.exec(prelude)?.[1].toLowerCase() ?? "";

/** @type {(rule: Rule) => string} */
const afterKeyword = ({ prelude }) => prelude.replace(/^@[\w-]+\s*/, "");

/** @param {Rule} rule */
function childrenOf(rule) {
  const sheet = /** @type {object} */ (rule.parent?.sheet);
  return (rule.children ??= createContainer(rule.block ?? "", sheet, () => rule.parent?.changed(), rule));
}

/** @type {(rule: Rule) => string} */
function serialize(rule) {
  if (rule.block === null) return `${rule.prelude};`;
  if (interfaceOf(rule) !== CSSRule && keywordOf(rule) !== "") {
    const lines = childrenOf(rule)
      .rules.toArray()
      .map((child) => `  ${serialize(child)}\n`);
    return `${rule.prelude} {\n${lines.join("")}}`;
  }
  // Descriptors and nested rules are not declarations of properties, so they stay as written.
  const isPlain = keywordOf(rule) === "" && !rule.block.includes("{");
  const body = isPlain ? normalizeDeclarations(rule.block) : rule.block.trim();
  return `${rule.prelude} { ${body}${body && " "}}`;
}

/** @type {(container: Container, text: unknown, index: number, where: string) => number} */
function insertRule(container, text, index, where) {
  const { rules } = container;
  if (index > rules.length) {
    throw domException(
      "IndexSizeError",
      `${failedTo(where)}: The index ${index} is larger than ${rules.length}.`,
    );
  }
  const sources = splitRules(`${text}`);
  const rule = sources.length === 1 ? parseRule(sources[0], container) : undefined;
  if (!rule?.prelude || (rule.block === null && keywordOf(rule) === "")) {
    throw domException("SyntaxError", `${failedTo(where)}: Failed to parse the rule '${text}'.`);
  }
  rules.insertBefore(rule, rules.item(index) ?? null);
  container.changed();
  return index;
}

/** @type {(container: Container, index: number, where: string) => void} */
function deleteRule(container, index, where) {
  if (index >= container.rules.length) {
    throw domException("IndexSizeError", `${failedTo(where)}: There is no rule at the index ${index}.`);
  }
  const rule = container.rules.item(index);
  container.rules.remove(rule);
  rule.parent = null;
  container.changed();
}

class CSSRule {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    const rule = recordOf(this);
    if (rule.parent?.rule && interfaceOf(rule.parent.rule) === CSSKeyframesRule)
      return RULE_TYPES.KEYFRAME_RULE;
    const name = `${keywordOf(rule).replace("-", "_") || "style"}_rule`.toUpperCase();
    return /** @type {Record<string, number>} */ (RULE_TYPES)[name] ?? 0;
  }

  get cssText() {
    return serialize(recordOf(this));
  }

  /** @returns {CSSRule | null} */
  get parentRule() {
    const rule = recordOf(this).parent?.rule;
    return rule ? wrapperOf(rule) : null;
  }

  get parentStyleSheet() {
    return recordOf(this).parent?.sheet ?? null;
  }
}

class CSSStyleRule extends CSSRule {
  get selectorText() {
    return recordOf(this).prelude;
  }

  set selectorText(value) {
    const rule = recordOf(this);
    if (/[{}]|^\s*(@|$)/.test(`${value}`)) return;
    rule.prelude = `${value}`.trim();
    rule.parent?.changed();
  }

  get style() {
    const rule = recordOf(this);
    return (rule.style ??= createDeclaration({
      read: () => rule.block ?? "",
      write(cssText) {
        rule.block = cssText;
        rule.parent?.changed();
      },
      parentRule: this,
    }));
  }
}

class CSSGroupingRule extends CSSRule {
  get cssRules() {
    return ruleListOf(childrenOf(recordOf(this)));
  }

  /** @param {string} rule */
  insertRule(rule, index = 0) {
    requireArguments(arguments.length, 1, "CSSGroupingRule.insertRule");
    return insertRule(childrenOf(recordOf(this)), rule, index >>> 0, "CSSGroupingRule.insertRule");
  }

  /** @param {number} index */
  deleteRule(index) {
    requireArguments(arguments.length, 1, "CSSGroupingRule.deleteRule");
    deleteRule(childrenOf(recordOf(this)), index >>> 0, "CSSGroupingRule.deleteRule");
  }
}

class CSSConditionRule extends CSSGroupingRule {
  get conditionText() {
    return afterKeyword(recordOf(this));
  }
}

class CSSMediaRule extends CSSConditionRule {}

class CSSSupportsRule extends CSSConditionRule {}

class CSSKeyframesRule extends CSSRule {
  get name() {
    return afterKeyword(recordOf(this));
  }

  get cssRules() {
    return ruleListOf(childrenOf(recordOf(this)));
  }
}

/** @type {(rule: Rule) => typeof CSSRule} */
function interfaceOf(rule) {
  switch (rule.block === null ? undefined : keywordOf(rule)) {
    case "":
      return CSSStyleRule;
    case "media":
      return CSSMediaRule;
    case "supports":
      return CSSSupportsRule;
    case "container":
    case "layer":
    case "scope":
      return CSSGroupingRule;
    case "keyframes":
      return CSSKeyframesRule;
    default:
      return CSSRule;
  }
}

/** @type {(rule: Rule) => CSSRule} */
function wrapperOf(rule) {
  if (rule.wrapper) return rule.wrapper;
  const wrapper = create(interfaceOf(rule).prototype);
  wrapper[RECORD] = rule;
  return (rule.wrapper = wrapper);
}

class CSSRuleList {
  constructor() {
    throw illegalConstructor();
  }

  /** @returns {number} */
  get length() {
    return /** @type {any} */ (this)[RECORD].rules.length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "CSSRuleList.item");
    return /** @type {any} */ (this)[index >>> 0] ?? null;
  }
}
makeIterable(CSSRuleList);

/** @type {(container: Container) => CSSRuleList} */
function ruleListOf(container) {
  if (container.list) return container.list;
  // Libraries insert thousands of rules and look at few, so each is wrapped only when it is read.
  const { rules } = container;
  const wrappers = {
    get length() {
      return rules.length;
    },
    /** @param {number} index */
    item: (index) => rules.item(index) && wrapperOf(rules.item(index)),
  };
  const list = createIndexedObject(CSSRuleList.prototype, { items: () => wrappers });
  list[RECORD] = container;
  return (container.list = list);
}

module.exports = {
  CSSConditionRule: defineInterface(CSSConditionRule),
  CSSGroupingRule: defineInterface(CSSGroupingRule),
  CSSKeyframesRule: defineInterface(CSSKeyframesRule),
  CSSMediaRule: defineInterface(CSSMediaRule),
  CSSRule: defineInterface(CSSRule, RULE_TYPES),
  CSSRuleList: defineInterface(CSSRuleList),
  CSSStyleRule: defineInterface(CSSStyleRule),
  CSSSupportsRule: defineInterface(CSSSupportsRule),
  createContainer,
  deleteRule,
  insertRule,
  replaceRules,
  ruleListOf,
  sourceOf,
};
