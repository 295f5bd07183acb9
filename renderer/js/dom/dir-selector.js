// `:dir()`, which the selector engine lacks. It is rewritten as the places in the tree where that
// direction holds. https://html.spec.whatwg.org/multipage/dom.html#the-directionality

const native = require("renderer/native");
const { replaceAll, toLowerCase } = require("runtime/intrinsics");
const { exec, filter, indexOf, join, map } = require("renderer/dom/infra");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");
const { firstChild, following, followingOutside, isText, parentElement } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

const DECIDERS = "[dir=ltr i], [dir=rtl i], [dir=auto i], bdi";
/** Strings and escapes are matched so that they can be passed over. */
const DIR = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|:dir\(\s*([\w-]+)\s*\)/gi;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/;

/** @type {(element: Node) => string | undefined} Outside the descendants that decide for themselves. */
function firstLetterIn(element) {
  if (native.matches(element, "input, textarea")) return exec(/\p{L}/u, element.value)?.[0];
  for (let node = firstChild(element); node !== null;) {
    const letter = isText(node) && exec(/\p{L}/u, native.data(node));
    if (letter) return letter[0];
    const isSkipped = node[TYPE] === ELEMENT && native.matches(node, `${DECIDERS}, script, style, textarea`);
    node = (isSkipped ? followingOutside : following)(node, element);
  }
  return undefined;
}

/** @param {Node} decider */
function isRightToLeft(decider) {
  if (native.matches(decider, "[dir=ltr i]")) return false;
  return native.matches(decider, "[dir=rtl i]") || exec(RIGHT_TO_LEFT, firstLetterIn(decider) ?? "") !== null;
}

/** @type {(element: Node) => string} A selector for this element alone, within its tree. */
function pathTo(element) {
  const parent = native.parent(element);
  const own = parent ? `:nth-child(${indexOf(native.children(parent, true), element) + 1})` : "";
  return parentElement(element) ? `${pathTo(parent)} > ${own}` : `${own}:not(* > *)`;
}

/** @type {(elements: Node[]) => string} A selector for these and their descendants. */
const subtreesOf = (elements) =>
  `:is(${join(
    map(elements, (element) => `${pathTo(element)}, ${pathTo(element)} *`),
    ", ",
  )})`;

/** @param {Node} root */
function rightToLeftSelector(root) {
  const deciders = native.querySelectorAll(root, DECIDERS);
  if (root[TYPE] === ELEMENT && native.matches(root, DECIDERS)) deciders[deciders.length] = root;
  const regions = map(filter(deciders, isRightToLeft), (decider) => {
    const exceptions = filter(native.querySelectorAll(decider, DECIDERS), (inner) => !isRightToLeft(inner));
    return `${subtreesOf([decider])}:not(${subtreesOf(exceptions)})`;
  });
  return `:is(${join(regions, ", ")})`;
}

/** @type {(selectors: string, node: Node) => string} */
function rewriteDir(selectors, node) {
  const rightToLeft = rightToLeftSelector(native.root(node));
  return replaceAll(selectors, DIR, (match, direction) => {
    if (direction === undefined) return match;
    const keyword = toLowerCase(direction);
    return keyword === "rtl" ? rightToLeft : `:not(${keyword === "ltr" ? rightToLeft : "*"})`;
  });
}

module.exports = { rewriteDir };
