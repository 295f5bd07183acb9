// A node in one line, as the console prints it.

const native = require("renderer/native");
const { stringifyJson } = require("runtime/intrinsics");
const { join, map, slice } = require("renderer/dom/infra");
const { qualifiedNameOf, qualify } = require("renderer/dom/names");
const { nodeNameOf, nodeValueOf } = require("renderer/dom/node");
const { ATTRIBUTE, COMMENT, DOCUMENT_TYPE, ELEMENT, TYPE } = require("renderer/dom/node-types");

const LONGEST_TEXT = 80;

/** @type {(text: string) => string} */
const shorten = (text) => (text.length > LONGEST_TEXT ? `${slice(text, 0, LONGEST_TEXT)}…` : text);

/** @type {(name: string, value: string) => string} */
const describeAttribute = (name, value) => `${name}=${stringifyJson(shorten(value))}`;

/** @type {(node: any) => string | object} */
function describeNode(node) {
  if (!native.isNode(node)) return {};
  const value = nodeValueOf(node);
  switch (node[TYPE]) {
    case ELEMENT: {
      const attributes = map(
        native.attributes(node),
        (a) => ` ${describeAttribute(qualify(a[1], a[2]), a[3])}`,
      );
      return `<${qualifiedNameOf(node)}${join(attributes, "")}>`;
    }
    case ATTRIBUTE:
      return describeAttribute(nodeNameOf(node), value ?? "");
    case COMMENT:
      return `<!--${shorten(value ?? "")}-->`;
    case DOCUMENT_TYPE:
      return `<!DOCTYPE ${nodeNameOf(node)}>`;
    default:
      return value === null ? nodeNameOf(node) : `${nodeNameOf(node)} ${stringifyJson(shorten(value))}`;
  }
}

module.exports = { describeNode };
