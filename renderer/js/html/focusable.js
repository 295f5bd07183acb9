// Which elements can take focus. https://html.spec.whatwg.org/multipage/interaction.html#focusable-area

const native = require("renderer/native");
const { flatClosest, flatParentElement } = require("renderer/dom/flat-tree");
const { filter } = require("renderer/dom/infra");
const { isDisabled } = require("renderer/html/forms/association");
const { isBlockedByModal } = require("renderer/html/modal-stack");
const { integerAttribute, keywordAttribute } = require("renderer/html/reflect");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */

const EDITABLE = '[contenteditable=""], [contenteditable="true" i], [contenteditable="plaintext-only" i]';
const FOCUSABLE_BY_DEFAULT = `a[href], button, input, select, textarea, details > summary:first-of-type, ${EDITABLE}`;

/**
 * The descendants that may be focusable, in the order of the flat tree.
 * @param {Node} root
 */
function focusCandidates(root) {
  const selectors = `${FOCUSABLE_BY_DEFAULT}, [tabindex]`;
  if (!native.hasShadowRoots()) return native.querySelectorAll(root, selectors);
  const all = require("renderer/shadow/focus-scopes").flatDescendants(root);
  return filter(all, (element) => native.matches(element, selectors));
}

/** @param {Node} element */
function delegatesFocus(element) {
  const root = native.shadowRoot(element);
  return root !== null && native.shadowOptions(root)?.delegatesFocus === true;
}

/** @type {(element: Node) => Node | null} */
function editingHostOf(element) {
  const decider = native.closest(element, `${EDITABLE}, [contenteditable="false" i]`);
  return decider && keywordAttribute(decider, "contenteditable") !== "false" ? decider : null;
}

/** @param {Node} element */
const tabIndexOf = (element) =>
  integerAttribute(element, "tabindex") ??
  (native.matches(element, `a, area, iframe, ${FOCUSABLE_BY_DEFAULT}`) ? 0 : -1);

/**
 * Tab goes to positive `tabindex` values first, in rising order.
 * @param {Node} element
 */
const tabRankOf = (element) => (tabIndexOf(element) > 0 ? tabIndexOf(element) : 2 ** 31);

/** @param {Node} element */
const isInert = (element) => flatClosest(element, "[inert]") !== null || isBlockedByModal(element);

/**
 * Asks for style alone: a box is not needed to know that there would be one.
 * @param {Node} element
 */
function isVisible(element) {
  if (native.composedRoot(element) !== native.mainDocument()) return false;
  if (flatClosest(element, "details:not([open]) > :not(summary:first-of-type)")) return false;
  for (let node = element; node !== null; node = flatParentElement(node)) {
    if (computedValue(node, "display") === "none") return false;
  }
  return computedValue(element, "visibility") === "visible";
}

/** @param {Node} element */
function isFocusable(element) {
  const eligible =
    integerAttribute(element, "tabindex") !== undefined ||
    native.matches(element, `${FOCUSABLE_BY_DEFAULT}, dialog, iframe`);
  return eligible && !isDisabled(element) && !isInert(element) && isVisible(element);
}

/** @param {Node} element */
const isTabStop = (element) =>
  tabIndexOf(element) >= 0 && native.localName(element) !== "iframe" && isFocusable(element);

module.exports = {
  delegatesFocus,
  editingHostOf,
  focusCandidates,
  isFocusable,
  isInert,
  isTabStop,
  isVisible,
  tabIndexOf,
  tabRankOf,
};
