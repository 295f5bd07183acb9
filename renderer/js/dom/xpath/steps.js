// One step of a location path: an axis, a node test and predicates. https://www.w3.org/TR/xpath-10/#section-Location-Steps

const native = require("renderer/native");
const { Map, Set } = require("runtime/intrinsics");
const { attrState, attrsOf } = require("renderer/dom/attr");
const { HTML_NS, XMLNS_NS, lowerCaseName } = require("renderer/dom/names");
const { ATTRIBUTE, ELEMENT, TYPE } = require("renderer/dom/node-types");
const tree = require("renderer/dom/traversal");
const { toBoolean } = require("renderer/dom/xpath/values");

/** @import { Node } from "renderer/native" */
/** @import { Expression } from "renderer/dom/xpath/values" */

/** @typedef {{ axis: string, test: (node: Node) => boolean, predicates: Expression[] }} Step */

/** @type {(node: Node) => Node} An attribute stands where its element does. */
const placeOf = (node) => (node[TYPE] === ATTRIBUTE && attrState(node).element) || node;

/** @type {(node: Node) => Node | null} */
const parentOf = (node) => (placeOf(node) === node ? native.parent(node) : placeOf(node));

/** @type {(first: Node | null, next: (node: Node) => Node | null) => Node[]} */
function walk(first, next) {
  const nodes = [];
  for (let node = first; node !== null; node = next(node)) nodes.push(node);
  return nodes;
}

/** @type {(root: Node) => Node[]} */
const subtree = (root) => walk(root, (node) => tree.following(node, root));

/** @type {Record<string, (node: Node) => Node[]>} Nearest first. */
const AXES = {
  ancestor: (node) => walk(parentOf(node), parentOf),
  "ancestor-or-self": (node) => walk(node, parentOf),
  attribute: (node) =>
    (node[TYPE] === ELEMENT ? attrsOf(node) : []).filter((attr) => attrState(attr).namespace !== XMLNS_NS),
  child: (node) => walk(tree.firstChild(node), tree.nextSibling),
  descendant: (node) => subtree(node).slice(1),
  "descendant-or-self": subtree,
  following(node) {
    const first =
      placeOf(node) === node ? tree.followingOutside(node, null) : tree.following(placeOf(node), null);
    return walk(first, (each) => tree.following(each, null));
  },
  "following-sibling": (node) => walk(tree.nextSibling(node), tree.nextSibling),
  namespace: () => [],
  parent: (node) => walk(parentOf(node), () => null),
  preceding: (node) =>
    walk(placeOf(node), (each) => tree.preceding(each, null)).filter(
      (each) => !native.contains(each, placeOf(node)),
    ),
  "preceding-sibling": (node) => walk(tree.previousSibling(node), tree.previousSibling),
  self: (node) => [node],
};

/**
 * In an HTML document, a name with no prefix means an HTML element, in either case.
 * https://html.spec.whatwg.org/multipage/infrastructure.html#interactions-with-xpath-and-xslt
 * @type {(axis: string, namespace: string | null, name: string) => Step["test"]}
 */
const nameTest = (axis, namespace, name) => (node) => {
  if (node[TYPE] !== (axis === "attribute" ? ATTRIBUTE : ELEMENT)) return false;
  if (name === "*") return namespace === null || node.namespaceURI === namespace;
  const element = placeOf(node);
  const inHtml = native.isHtmlDocument(native.documentOf(element));
  const localName = inHtml && native.namespace(element) === HTML_NS ? lowerCaseName(name) : name;
  return (
    node.localName === localName &&
    node.namespaceURI === (namespace ?? (inHtml && element === node ? HTML_NS : null))
  );
};

/** @type {(nodes: Node[], predicates: Expression[]) => Node[]} A number picks a position. */
function applyPredicates(nodes, predicates) {
  for (const predicate of predicates) {
    const size = nodes.length;
    nodes = nodes.filter((node, index) => {
      const value = predicate({ node, position: index + 1, size });
      return typeof value === "number" ? value === index + 1 : toBoolean(value);
    });
  }
  return nodes;
}

/**
 * Without duplicates. Numbering their subtree once is cheaper than comparing them in pairs.
 * @type {(nodes: Node[]) => Node[]}
 */
function inDocumentOrder(nodes) {
  if (nodes.length < 2) return nodes;
  const top = nodes.map(placeOf).reduce(tree.commonAncestor);
  const ranks = new Map(subtree(top).map((node, rank) => [node, rank]));
  /** @type {(node: Node) => number} */
  const rankOf = (node) => ranks.get(placeOf(node)) ?? 0;
  /** @type {(node: Node) => number} */
  const slotOf = (node) => (placeOf(node) === node ? -1 : attrsOf(placeOf(node)).indexOf(node));
  return [...new Set(nodes)].sort((a, b) => rankOf(a) - rankOf(b) || slotOf(a) - slotOf(b));
}

/** @type {(nodes: Node[], step: Step) => Node[]} */
function takeStep(nodes, { axis, test, predicates }) {
  const found = nodes.flatMap((node) => applyPredicates(AXES[axis](node).filter(test), predicates));
  if (nodes.length > 1) return inDocumentOrder(found);
  return /^(ancestor|preceding)/.test(axis) ? found.toReversed() : found;
}

module.exports = { AXES, applyPredicates, inDocumentOrder, nameTest, placeOf, takeStep };
