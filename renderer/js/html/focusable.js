// Which elements can take focus. https://html.spec.whatwg.org/multipage/interaction.html#focusable-area

const native = require("renderer/native");
const { isDisabled } = require("renderer/html/forms/association");
const { isBlockedByModal } = require("renderer/html/modal-stack");
const { integerAttribute, keywordAttribute } = require("renderer/html/reflect");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */

const EDITABLE = '[contenteditable=""], [contenteditable="true" i], [contenteditable="plaintext-only" i]';
const FOCUSABLE_BY_DEFAULT = `a[href], button, input, select, textarea, details > summary:first-of-type, ${EDITABLE}`;

/**
 * The descendants that may be focusable, in tree order.
 * @param {Node} root
 */
const focusCandidates = (root) => native.querySelectorAll(root, `${FOCUSABLE_BY_DEFAULT}, [tabindex]`);

/** @type {(element: Node) => Node | null} */
function editingHostOf(element) {
  const decider = native.closest(element, `${EDITABLE}, [contenteditable="false" i]`);
  return decider && keywordAttribute(decider, "contenteditable") !== "false" ? decider : null;
}

/** @param {Node} element */
const tabIndexOf = (element) =>
  integerAttribute(element, "tabindex") ??
  (native.matches(element, `a, area, iframe, ${FOCUSABLE_BY_DEFAULT}`) ? 0 : -1);

/** @param {Node} element */
const isInert = (element) => native.closest(element, "[inert]") !== null || isBlockedByModal(element);

/**
 * Asks for style alone: a box is not needed to know that there would be one.
 * @param {Node} element
 */
function isVisible(element) {
  if (native.root(element) !== native.mainDocument()) return false;
  if (native.closest(element, "details:not([open]) > :not(summary:first-of-type)")) return false;
  for (let node = element; native.nodeType(node) === 1; node = native.parent(node)) {
    if (computedValue(node, "display") === "none") return false;
  }
  return computedValue(element, "visibility") === "visible";
}

/** @param {Node} element */
function isFocusable(element) {
  const eligible =
    integerAttribute(element, "tabindex") !== undefined ||
    native.matches(element, `${FOCUSABLE_BY_DEFAULT}, dialog`);
  return eligible && !isDisabled(element) && !isInert(element) && isVisible(element);
}

/** @param {Node} element */
const isTabStop = (element) => tabIndexOf(element) >= 0 && isFocusable(element);

module.exports = { editingHostOf, focusCandidates, isFocusable, isInert, isTabStop, isVisible, tabIndexOf };
