// `document.evaluate` and its kin. https://dom.spec.whatwg.org/#xpath

const { SyntaxError } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  defineMembers,
  requireArguments,
  requireInternal,
} = require("runtime/webidl");
const { failure, requireNode } = require("renderer/dom/errors");
const { Compiler } = require("renderer/dom/xpath/compiler");
const { XPathResult } = require("renderer/dom/xpath/result");

/** @import { Node } from "renderer/native" */
/** @import { Expression } from "renderer/dom/xpath/values" */

/** @type {(text: string, resolver: any, where: string) => Expression} */
function compile(text, resolver, where) {
  /** @param {string} prefix */
  function resolvePrefix(prefix) {
    const namespace =
      typeof resolver === "function" ? resolver(prefix) : resolver?.lookupNamespaceURI(prefix);
    if (namespace) return `${namespace}`;
    throw failure(where, "NamespaceError", `The string '${text}' contains unresolvable namespaces.`);
  }
  try {
    return new Compiler(text, resolvePrefix).compile();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw failure(where, "SyntaxError", `The string '${text}' is not a valid XPath expression.`);
  }
}

/** @type {(expression: Expression, node: Node, type: number, where: string) => object} */
const run = (expression, node, type, where) =>
  new XPathResult(INTERNAL, expression({ node, position: 1, size: 1 }), type >>> 0, where);

class XPathExpression {
  #expression;

  /**
   * @param {unknown} key
   * @param {any} expression
   */
  constructor(key = undefined, expression = undefined) {
    requireInternal(key);
    this.#expression = expression;
  }

  /** @param {unknown} contextNode */
  evaluate(contextNode, type = 0) {
    const where = "XPathExpression.evaluate";
    return run(this.#expression, requireNode(contextNode, where), type, where);
  }
}

/** @param {string} name Document and XPathEvaluator both have these. */
const membersFor = (name) => ({
  /** @param {unknown} expression */
  createExpression(expression, resolver = null) {
    const where = `${name}.createExpression`;
    requireArguments(arguments.length, 1, where);
    return new XPathExpression(INTERNAL, compile(`${expression}`, resolver, where));
  },

  /** @param {unknown} node */
  createNSResolver(node) {
    return requireNode(node, `${name}.createNSResolver`);
  },

  /**
   * @param {unknown} expression
   * @param {unknown} contextNode
   */
  evaluate(expression, contextNode, resolver = null, type = 0) {
    const where = `${name}.evaluate`;
    requireArguments(arguments.length, 2, where);
    const node = requireNode(contextNode, where, 2);
    return run(compile(`${expression}`, resolver, where), node, type, where);
  },
});

class XPathEvaluator {}
defineMembers(XPathEvaluator.prototype, membersFor("XPathEvaluator"));

module.exports = {
  XPathEvaluator: defineInterface(XPathEvaluator),
  XPathExpression: defineInterface(XPathExpression),
  documentMembers: membersFor("Document"),
};
