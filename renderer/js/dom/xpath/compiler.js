// Turns the text of an XPath 1.0 expression into a function, by recursive descent.
// https://www.w3.org/TR/xpath-10/#section-Expressions

const native = require("renderer/native");
const { SyntaxError, hasOwn } = require("runtime/intrinsics");
const { COMMENT, PROCESSING_INSTRUCTION, TYPE } = require("renderer/dom/node-types");
const { isText } = require("renderer/dom/traversal");
const { FUNCTIONS } = require("renderer/dom/xpath/functions");
const {
  AXES,
  applyPredicates,
  inDocumentOrder,
  nameTest,
  placeOf,
  takeStep,
} = require("renderer/dom/xpath/steps");
const { compare, toBoolean, toNodes, toNumber } = require("renderer/dom/xpath/values");

/** @import { Step } from "renderer/dom/xpath/steps" */
/** @import { Expression } from "renderer/dom/xpath/values" */

const NAME = "[\\p{L}_][\\p{L}\\p{M}\\p{N}_.-]*";
const TOKEN = new RegExp(
  `"[^"]*"|'[^']*'|\\d+\\.?\\d*|\\.\\d+|${NAME}(?::(?:${NAME}|\\*))?|//|::|\\.\\.|[!<>]=|[^ \\t\\r\\n]`,
  "gu",
);
const NAME_TEST = /^[\p{L}_*]/u;
const LITERAL = /^["']./s;
const NUMBER = /^\.?\d/;

/** From the loosest to the tightest. */
const OPERATORS = [["or"], ["and"], ["=", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "div", "mod"]];

/** @type {Record<string, (a: number, b: number) => number>} */
const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

/** @type {Record<string, Step["test"]>} */
const NODE_TYPES = {
  node: () => true,
  text: isText,
  comment: (node) => node[TYPE] === COMMENT,
  "processing-instruction": (node) => node[TYPE] === PROCESSING_INSTRUCTION,
};

/** @type {(axis: string) => Step} */
const everyNodeOn = (axis) => ({ axis, test: NODE_TYPES.node, predicates: [] });

/** @type {(operator: string, left: Expression, right: Expression) => Expression} */
function combine(operator, left, right) {
  if (operator === "or") return (context) => toBoolean(left(context)) || toBoolean(right(context));
  if (operator === "and") return (context) => toBoolean(left(context)) && toBoolean(right(context));
  if (operator === "|")
    return (context) => inDocumentOrder([...toNodes(left(context)), ...toNodes(right(context))]);
  if (!hasOwn(ARITHMETIC, operator)) return (context) => compare(operator, left(context), right(context));
  return (context) => ARITHMETIC[operator](toNumber(left(context)), toNumber(right(context)));
}

class Compiler {
  /** @type {string[]} What is left to read. */
  #tokens;
  #resolvePrefix;

  /**
   * @param {string} text
   * @param {(prefix: string) => string} resolvePrefix
   */
  constructor(text, resolvePrefix) {
    this.#tokens = text.match(TOKEN) ?? [];
    this.#resolvePrefix = resolvePrefix;
  }

  compile() {
    const expression = this.#expression();
    this.#expect("");
    return expression;
  }

  /** "" at the end. */
  #peek(ahead = 0) {
    return this.#tokens[ahead] ?? "";
  }

  #next() {
    return this.#tokens.shift() ?? "";
  }

  /** @param {string[]} choices */
  #accept(...choices) {
    return choices.includes(this.#peek()) ? this.#next() : undefined;
  }

  /** @param {string} token */
  #expect(token) {
    if (this.#next() !== token) throw new SyntaxError();
  }

  /** @returns {Expression} */
  #expression(level = 0) {
    if (level === OPERATORS.length) return this.#unary();
    let left = this.#expression(level + 1);
    for (let operator; (operator = this.#accept(...OPERATORS[level]));) {
      left = combine(operator, left, this.#expression(level + 1));
    }
    return left;
  }

  /** @returns {Expression} */
  #unary() {
    if (this.#accept("-")) return combine("*", () => -1, this.#unary());
    let union = this.#path();
    while (this.#accept("|")) union = combine("|", union, this.#path());
    return union;
  }

  /** @returns {Expression} */
  #path() {
    /** @type {Step[]} */
    const steps = [];
    let start = this.#filter();
    if (!start && this.#peek()[0] === "/") {
      start = ({ node }) => [native.root(placeOf(node))];
      const isRootAlone = !NAME_TEST.test(this.#peek(1)) && !/^[.@]/.test(this.#peek(1));
      if (isRootAlone && this.#accept("/")) return start;
    }
    if (!start) steps.push(this.#step());
    for (let slash; (slash = this.#accept("/", "//"));) {
      if (slash === "//") steps.push(everyNodeOn("descendant-or-self"));
      steps.push(this.#step());
    }
    if (start && steps.length === 0) return start;
    return (context) => steps.reduce(takeStep, start ? toNodes(start(context)) : [context.node]);
  }

  /** @returns {Expression | undefined} Undefined if a location path comes next. */
  #filter() {
    const primary = this.#primary();
    if (!primary || this.#peek() !== "[") return primary;
    const predicates = this.#predicates();
    return (context) => applyPredicates(toNodes(primary(context)), predicates);
  }

  /** @returns {Expression | undefined} */
  #primary() {
    const token = this.#peek();
    if (this.#accept("(")) {
      const inner = this.#expression();
      this.#expect(")");
      return inner;
    }
    if (LITERAL.test(token) || NUMBER.test(token)) {
      const value = NUMBER.test(this.#next()) ? +token : token.slice(1, -1);
      return () => value;
    }
    return this.#peek(1) === "(" && hasOwn(FUNCTIONS, token) ? this.#call() : undefined;
  }

  /** @returns {Expression} */
  #call() {
    const [fewest, most, run] = FUNCTIONS[this.#next()];
    this.#expect("(");
    const args = this.#peek() === ")" ? [] : [this.#expression()];
    while (this.#accept(",")) args.push(this.#expression());
    this.#expect(")");
    if (args.length < fewest || args.length > most) throw new SyntaxError();
    return (context) =>
      run(
        args.map((argument) => argument(context)),
        context,
      );
  }

  /** @returns {Step} */
  #step() {
    if (this.#accept(".")) return everyNodeOn("self");
    if (this.#accept("..")) return everyNodeOn("parent");
    let axis = "child";
    if (this.#accept("@")) {
      axis = "attribute";
    } else if (hasOwn(AXES, this.#peek()) && this.#peek(1) === "::") {
      axis = this.#next();
      this.#next();
    }
    return { axis, test: this.#nodeTest(axis), predicates: this.#predicates() };
  }

  /** @type {(axis: string) => Step["test"]} */
  #nodeTest(axis) {
    const name = this.#next();
    if (!NAME_TEST.test(name)) throw new SyntaxError();
    if (hasOwn(NODE_TYPES, name) && this.#accept("(")) {
      const hasTarget = name === "processing-instruction" && LITERAL.test(this.#peek());
      const target = hasTarget && this.#next().slice(1, -1);
      this.#expect(")");
      return (node) => NODE_TYPES[name](node) && (!hasTarget || native.localName(node) === target);
    }
    const [prefix, localName] = name.split(":");
    return localName ? nameTest(axis, this.#resolvePrefix(prefix), localName) : nameTest(axis, null, name);
  }

  #predicates() {
    const predicates = [];
    while (this.#accept("[")) {
      predicates.push(this.#expression());
      this.#expect("]");
    }
    return predicates;
  }
}

module.exports = { Compiler };
