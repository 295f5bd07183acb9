// `getElementsByTagName` and its kin. https://dom.spec.whatwg.org/#concept-getelementsbytagname

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { cachedUntilChange, collectionOver } = require("renderer/dom/collections");
const {
  exec,
  filter,
  join,
  map,
  remember,
  replaceMatches,
  splitOnWhitespace,
} = require("renderer/dom/infra");
const { ignoresCase, lowerCaseName, qualifiedNameOf } = require("renderer/dom/names");
const { versions } = require("renderer/dom/versions");

/** @import { Node } from "renderer/native" */

const BY_TAG_NAME = privateSymbol("collections by tag name");
const BY_CLASS_NAMES = privateSymbol("collections by class names");

const PLAIN_NAME = /^[a-z][a-z\d-]*$/;
const NEEDS_QUOTING = /["\\]/g;

versions.inUse = true;

/** @type {(collect: () => Node[]) => object} */
const collectionByName = (collect) => collectionOver(cachedUntilChange(collect, () => versions.elements));

/** @type {(collect: () => Node[]) => object} */
const collectionByClass = (collect) =>
  collectionOver(cachedUntilChange(collect, () => versions.elements + versions.classes));

/** @type {(root: Node) => Node[]} */
const descendantsOf = (root) => native.querySelectorAll(root, "*");

/** @type {(root: Node, name: string) => Node[]} */
function findByTagName(root, name) {
  if (name === "*") return descendantsOf(root);
  const lower = lowerCaseName(name);
  // A type selector finds the same, much faster, except that it overlooks prefixes.
  if (exec(PLAIN_NAME, name) && native.isHtmlDocument(native.documentOf(root))) {
    return native.querySelectorAll(root, name);
  }
  return filter(
    descendantsOf(root),
    (element) => qualifiedNameOf(element) === (ignoresCase(element) ? lower : name),
  );
}

/** @type {(root: Node, name: string) => object} */
const byTagName = (root, name) =>
  (root[BY_TAG_NAME] ??= remember((key) => collectionByName(() => findByTagName(root, key))))(name);

/** @type {(root: Node, namespace: string, localName: string) => object} */
const byNamespace = (root, namespace, localName) =>
  collectionByName(() =>
    filter(
      descendantsOf(root),
      (element) =>
        (localName === "*" || native.localName(element) === localName) &&
        (namespace === "*" || (native.namespace(element) ?? "") === namespace),
    ),
  );

/** @type {(root: Node, classNames: string) => object} */
function collectByClassNames(root, classNames) {
  const flag = native.isQuirksMode(native.documentOf(root)) ? " i" : "";
  const quoted = replaceMatches(classNames, NEEDS_QUOTING, (character) => `\\${character}`);
  const selector = join(
    map(splitOnWhitespace(quoted), (name) => `[class~="${name}"${flag}]`),
    "",
  );
  return collectionByClass(() => (selector === "" ? [] : native.querySelectorAll(root, selector)));
}

/** @type {(root: Node, classNames: string) => object} */
const byClassNames = (root, classNames) =>
  (root[BY_CLASS_NAMES] ??= remember((key) => collectByClassNames(root, key)))(classNames);

module.exports = { byClassNames, byNamespace, byTagName };
