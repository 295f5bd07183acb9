// https://dom.spec.whatwg.org/#validate-and-extract

const { failure } = require("renderer/dom/errors");
const { positionOf, slice } = require("renderer/dom/infra");
const { XML_NS, XMLNS_NS, isPrefix, toNamespace } = require("renderer/dom/names");

/**
 * @param {unknown} namespaceArgument
 * @param {string} name
 * @param {(localName: string) => boolean} isLocalName
 * @param {string} where
 */
function validateAndExtract(namespaceArgument, name, isLocalName, where) {
  const namespace = toNamespace(namespaceArgument);
  const colon = positionOf(name, ":");
  const prefix = colon < 0 ? null : slice(name, 0, colon);
  const nextColon = positionOf(name, ":", colon + 1);
  const localName = slice(name, colon + 1, nextColon < 0 ? undefined : nextColon);

  if ((prefix !== null && !isPrefix(prefix)) || !isLocalName(localName)) {
    throw failure(where, "InvalidCharacterError", `The qualified name provided ('${name}') is not valid.`);
  }
  if (
    (prefix !== null && namespace === null) ||
    (prefix === "xml" && namespace !== XML_NS) ||
    ((prefix ?? name) === "xmlns") !== (namespace === XMLNS_NS)
  ) {
    const message = `The namespace URI provided ('${namespace ?? ""}') is not valid for the qualified name provided ('${name}').`;
    throw failure(where, "NamespaceError", message);
  }
  return { namespace, prefix, localName };
}

module.exports = { validateAndExtract };
