// Writes a tree as XML, declaring the namespaces that it needs. https://w3c.github.io/DOM-Parsing/#xml-serialization

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { defineInterface } = require("runtime/webidl");
const { documentState } = require("renderer/dom/document-state");
const { requireNode } = require("renderer/dom/errors");
const { exec, replaceMatches } = require("renderer/dom/infra");
const {
  HTML_NS,
  XLINK_NS,
  XML_NS,
  XMLNS_NS,
  isHtmlElement,
  prefixOf,
  qualify,
} = require("renderer/dom/names");
const { nodeValueOf } = require("renderer/dom/node");
const types = require("renderer/dom/node-types");
const { firstChild, nextSibling } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

/** @typedef {Record<string, string | undefined>} Scope The namespace of each prefix; "" is the default one. */

const VOID_ELEMENT =
  /^(?:area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
const SPECIAL_IN_TEXT = /[&<>]/g;
const SPECIAL_IN_ATTRIBUTE = /[&<>"\t\n\r]/g;
/** @type {Record<string, string>} */
const ESCAPES = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\t": "&#9;",
  "\n": "&#10;",
  "\r": "&#13;",
};

/** @type {(text: string, special: RegExp) => string} */
const escape = (text, special) => replaceMatches(text, special, (character) => ESCAPES[character]);

/** @type {(name: string, value: string) => string} */
const attributeText = (name, value) => ` ${name}="${escape(value, SPECIAL_IN_ATTRIBUTE)}"`;

/** @type {(scope: Scope, namespace: string, preferred: string | null) => string | null} */
function prefixFor(scope, namespace, preferred) {
  if (preferred !== null && scope[preferred] === namespace) return preferred;
  for (const prefix in scope) if (prefix !== "" && scope[prefix] === namespace) return prefix;
  return null;
}

/** @type {(scope: Scope, prefix: string, namespace: string) => string} */
function declare(scope, prefix, namespace) {
  scope[prefix] = namespace;
  return attributeText(prefix === "" ? "xmlns" : `xmlns:${prefix}`, namespace);
}

/** @type {(doctype: Node) => string} */
function doctypeText(doctype) {
  const { 0: publicId, 1: systemId } = native.doctypeIds(doctype);
  const kind = publicId ? ` PUBLIC "${publicId}"` : systemId && " SYSTEM";
  return `<!DOCTYPE ${native.localName(doctype)}${kind}${systemId && ` "${systemId}"`}>`;
}

class Serialization {
  #generatedPrefixes = 0;

  /** @type {(node: Node, scope: Scope) => string} */
  node(node, scope) {
    switch (node[types.TYPE]) {
      case types.ELEMENT:
        return this.element(node, create(scope));
      case types.ATTRIBUTE:
        return escape(nodeValueOf(node) ?? "", SPECIAL_IN_ATTRIBUTE);
      case types.TEXT:
        return escape(native.data(node), SPECIAL_IN_TEXT);
      case types.CDATA_SECTION:
        return `<![CDATA[${native.data(node)}]]>`;
      case types.PROCESSING_INSTRUCTION:
        return `<?${native.localName(node)} ${native.data(node)}?>`;
      case types.COMMENT:
        return `<!--${native.data(node)}-->`;
      case types.DOCUMENT:
        return (documentState(node).xmlDeclaration ?? "") + this.children(node, scope);
      case types.DOCUMENT_TYPE:
        return doctypeText(node);
      default:
        return this.children(node, scope);
    }
  }

  /** @type {(node: Node, scope: Scope) => string} */
  children(node, scope) {
    const parent = isHtmlElement(node, "template") ? native.templateContent(node) : node;
    let text = "";
    for (let child = firstChild(parent); child !== null; child = nextSibling(child))
      text += this.node(child, scope);
    return text;
  }

  /** @type {(element: Node, scope: Scope) => string} */
  element(element, scope) {
    const namespace = native.namespace(element) ?? "";
    const attributes = native.attributes(element);
    const inherited = scope[""];
    /** The default namespace that the element's own attributes declare. */
    let ownDefault;
    for (let i = 0; i < attributes.length; i++) {
      const { 0: attributeNamespace, 1: prefix, 2: localName, 3: value } = attributes[i];
      if (prefix === null && localName === "xmlns") ownDefault = value;
      else if (attributeNamespace === XMLNS_NS) scope[localName] = value;
    }

    let prefix = prefixOf(element);
    let declaration = "";
    const isDefault = namespace === inherited || (prefix === null && namespace === ownDefault);
    const known = isDefault || namespace === "" ? null : prefixFor(scope, namespace, prefix);
    if (isDefault || known !== null) {
      prefix = known;
    } else {
      if (prefix !== null && native.getAttributeNS(element, XMLNS_NS, prefix) !== null)
        prefix = this.newPrefix(scope);
      declaration = declare(scope, prefix ?? "", namespace);
    }
    // An attribute may not contradict the namespace of an element that has no prefix.
    const keepsOwnDefault = prefix !== null || ownDefault === namespace;
    if (keepsOwnDefault && ownDefault !== undefined) scope[""] = ownDefault;

    const name = qualify(prefix, native.localName(element));
    let tag = `<${name}${declaration}`;
    for (let i = 0; i < attributes.length; i++) {
      const isOwnDefault = attributes[i][1] === null && attributes[i][2] === "xmlns";
      if (keepsOwnDefault || !isOwnDefault) tag += this.attribute(attributes[i], scope);
    }
    if (firstChild(element) === null) {
      if (namespace !== HTML_NS) return `${tag}/>`;
      if (exec(VOID_ELEMENT, native.localName(element))) return `${tag} />`;
    }
    return `${tag}>${this.children(element, scope)}</${name}>`;
  }

  /** @type {(attribute: import("renderer/dom/attributes").Attribute, scope: Scope) => string} */
  attribute({ 0: namespace, 1: ownPrefix, 2: localName, 3: value }, scope) {
    if (namespace === null || namespace === XMLNS_NS)
      return attributeText(qualify(ownPrefix, localName), value);
    let prefix = prefixFor(scope, namespace, ownPrefix);
    let declaration = "";
    if (prefix === null) {
      prefix = ownPrefix ?? (namespace === XLINK_NS ? "xlink" : null);
      if (prefix === null || prefix in scope) prefix = this.newPrefix(scope);
      declaration = declare(scope, prefix, namespace);
    }
    return declaration + attributeText(qualify(prefix, localName), value);
  }

  /** @param {Scope} scope */
  newPrefix(scope) {
    let prefix;
    do prefix = `ns${++this.#generatedPrefixes}`;
    while (prefix in scope);
    return prefix;
  }
}

/** @type {(node: Node, includeSelf: boolean) => string} */
function serializeXml(node, includeSelf) {
  const scope = create(null);
  scope[""] = "";
  scope.xml = XML_NS;
  return includeSelf ? new Serialization().node(node, scope) : new Serialization().children(node, scope);
}

class XMLSerializer {
  /** @param {unknown} root */
  serializeToString(root) {
    return serializeXml(requireNode(root, "XMLSerializer.serializeToString"), true);
  }
}
defineInterface(XMLSerializer);

module.exports = { XMLSerializer, serializeXml };
