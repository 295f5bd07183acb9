// `document.evaluate` and related APIs. https://dom.spec.whatwg.org/#xpath

const { documentOf, mainDocument } = require("renderer/native");
const { SyntaxError } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  defineMembers,
  isObject,
  requireArguments,
  requireInternal,
} = require("runtime/webidl");
const { reportException } = require("runtime/errors/report");
const { failure, requireNode, wrongType } = require("renderer/dom/errors");
const { DOCUMENT_FRAGMENT, DOCUMENT_TYPE, TYPE } = require("renderer/dom/node-types");
const { Compiler } = require("renderer/dom/xpath/compiler");
const { XPathResult } = require("renderer/dom/xpath/result");
const { placeOf } = require("renderer/dom/xpath/steps");

/** @import { Node } from "renderer/native" */
/** @import { Expression } from "renderer/dom/xpath/values" */

/** @type {(resolver: any, prefix: string) => string | undefined} */
function lookUp(resolver, prefix) {
  try {
    const namespace =
      typeof resolver === "function" ? resolver(prefix) : resolver?.lookupNamespaceURI(prefix);
    return namespace === null || namespace === undefined ? undefined : `${namespace}`;
  } catch (error) {
    reportException(error);
    return undefined;
  }
}

/** @type {(text: string, resolver: unknown, where: string, resolverPosition: number) => Expression} */
function compile(text, resolver, where, resolverPosition) {
  if (resolver !== null && !isObject(resolver)) throw wrongType(where, resolverPosition, "Object");
  /** @param {string} prefix */
  function resolvePrefix(prefix) {
    const namespace = lookUp(resolver, prefix);
    if (namespace !== undefined) return namespace;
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
function run(expression, node, type, where) {
  if (node[TYPE] === DOCUMENT_FRAGMENT || node[TYPE] === DOCUMENT_TYPE) {
    const message = `The node provided is '${node.nodeName}', which is not a valid context node type.`;
    throw failure(where, "NotSupportedError", message);
  }
  // All documents share one tree version, so filling the page must not end an iteration over another document.
  const watchesTree = documentOf(placeOf(node)) === mainDocument();
  try {
    const value = expression({ node, position: 1, size: 1 });
    return new XPathResult(INTERNAL, value, type & 0xffff, where, watchesTree);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw failure(where, "SyntaxError", "Type conversion failed while evaluating the expression.");
  }
}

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
    return new XPathExpression(INTERNAL, compile(`${expression}`, resolver, where, 2));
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
    return run(compile(`${expression}`, resolver, where, 3), node, type, where);
  },
});

class XPathEvaluator {}
defineMembers(XPathEvaluator.prototype, membersFor("XPathEvaluator"));

module.exports = {
  XPathEvaluator: defineInterface(XPathEvaluator),
  XPathExpression: defineInterface(XPathExpression),
  documentMembers: membersFor("Document"),
};
