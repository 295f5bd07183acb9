// `getElementsByTagName` and related APIs. https://dom.spec.whatwg.org/#concept-getelementsbytagname

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { collectionOver } = require("renderer/dom/collections");
const { exec, join, map, remember, replaceMatches, splitOnWhitespace } = require("renderer/dom/infra");
const { DescendantList } = require("renderer/dom/lists/live-list");
const { ignoresCase, lowerCaseName, qualifiedNameOf } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */
/** @import { Query } from "renderer/dom/lists/live-list" */

const BY_TAG_NAME = privateSymbol("collections by tag name");
const BY_NAMESPACE = privateSymbol("collections by namespace");
const BY_CLASS_NAMES = privateSymbol("collections by class names");

const PLAIN_NAME = /^[a-z][a-z\d-]*$/;
const NEEDS_QUOTING = /["\\]/g;

/** @type {(root: Node, query: Query) => object} */
function collectionFor(root, query) {
  const list = new DescendantList(root, query);
  return collectionOver(() => list.nodes());
}

/** @type {(root: Node, name: string) => Query} */
function queryForTagName(root, name) {
  // A type selector finds the same, much faster, except that it overlooks prefixes.
  if (name === "*" || (exec(PLAIN_NAME, name) && native.isHtmlDocument(native.documentOf(root)))) {
    return { selectors: name };
  }
  const lower = lowerCaseName(name);
  return {
    selectors: "*",
    keeps: (element) => qualifiedNameOf(element) === (ignoresCase(element) ? lower : name),
  };
}

/** @type {(root: Node, name: string) => object} */
const byTagName = (root, name) =>
  (root[BY_TAG_NAME] ??= remember((key) => collectionFor(root, queryForTagName(root, key))))(name);

/** @type {(namespace: string, localName: string) => Query} */
const queryForNamespace = (namespace, localName) => ({
  selectors: "*",
  keeps: (element) =>
    (localName === "*" || native.localName(element) === localName) &&
    (namespace === "*" || (native.namespace(element) ?? "") === namespace),
});

/** @type {(root: Node, namespace: string, localName: string) => object} */
function byNamespace(root, namespace, localName) {
  root[BY_NAMESPACE] ??= remember((space) =>
    remember((name) => collectionFor(root, queryForNamespace(space, name))),
  );
  return root[BY_NAMESPACE](namespace)(localName);
}

/** @type {(root: Node, classNames: string) => object} */
function collectByClassNames(root, classNames) {
  const flag = native.isQuirksMode(native.documentOf(root)) ? " i" : "";
  const quoted = replaceMatches(classNames, NEEDS_QUOTING, (character) => `\\${character}`);
  const selector = join(
    map(splitOnWhitespace(quoted), (name) => `[class~="${name}"${flag}]`),
    "",
  );
  return collectionFor(root, { selectors: selector || ":not(*)", attributes: ["class"] });
}

/** @type {(root: Node, classNames: string) => object} */
const byClassNames = (root, classNames) =>
  (root[BY_CLASS_NAMES] ??= remember((key) => collectByClassNames(root, key)))(classNames);

module.exports = { byClassNames, byNamespace, byTagName };
