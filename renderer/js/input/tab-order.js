// https://html.spec.whatwg.org/multipage/interaction.html#sequential-focus-navigation

const native = require("renderer/native");
const { filter, find, includes, indexOf } = require("renderer/dom/infra");
const { focusElement, focusStartingPoint, focusedElement, moveFocus } = require("renderer/html/focus");
const { focusCandidates, isFocusable, tabIndexOf, tabRankOf } = require("renderer/html/focusable");
const { checkedInGroup, radioGroup } = require("renderer/html/forms/checkedness");
const { isTextField, isTextarea } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");

/** @import { Node } from "renderer/native" */

/**
 * A group of radio buttons is one stop: its checked button, if it has one.
 * @type {(element: Node, from: Node | null) => boolean}
 */
function isSkippedRadio(element, from) {
  if (!native.matches(element, 'input[type="radio" i]')) return false;
  return (checkedInGroup(element) ?? element) !== element || includes(radioGroup(element), from);
}

/**
 * Positive `tabindex` values first, in rising order, and otherwise the order of the tree.
 * @param {Node | null} from It is given a place even if it is no stop.
 */
function sequenceWith(from) {
  const document = native.mainDocument();
  if (native.hasShadowRoots()) return require("renderer/shadow/focus-scopes").tabSequence(document, from);
  const stops = new Set(filter(focusCandidates(document), (element) => tabIndexOf(element) >= 0));
  const inTreeOrder =
    !from || stops.has(from)
      ? [...stops]
      : filter(native.querySelectorAll(document, "*"), (element) => element === from || stops.has(element));
  return inTreeOrder.sort((a, b) => tabRankOf(a) - tabRankOf(b));
}

/**
 * Past the last stop, focus leaves the page; the next Tab brings it to the first.
 * @param {boolean} backward
 */
function focusNext(backward) {
  const from = focusStartingPoint();
  const sequence = sequenceWith(from);
  if (backward) sequence.reverse();
  const next = find(
    sequence.slice(indexOf(sequence, from) + 1),
    (element) => !isSkippedRadio(element, from) && isFocusable(element),
  );
  if (!next) return moveFocus(null, null);
  if (isTextField(next) && !isTextarea(next) && next !== focusedElement()) setSelection(next, 0, Infinity);
  focusElement(next);
}

module.exports = { focusNext };
