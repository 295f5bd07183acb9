// Focus in pages with shadow trees. Each host and each slot orders what it shows by itself.
// https://html.spec.whatwg.org/multipage/interaction.html#focus-navigation-scope

const native = require("renderer/native");
const { find, sort } = require("runtime/intrinsics");
const { flatChildElements, flatContains } = require("renderer/dom/flat-tree");
const { isHtmlElement } = require("renderer/dom/names");
const { delegatesFocus, isFocusable, tabIndexOf, tabRankOf } = require("renderer/html/focusable");
const { flatMap } = require("renderer/html/lists");
const { hasAttribute, integerAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

/** @param {Node} element */
const ownsScope = (element) => native.shadowRoot(element) !== null || isHtmlElement(element, "slot");

/** @type {(parent: Node) => Node[]} */
const scopeMembers = (parent) =>
  flatMap(flatChildElements(parent), (child) =>
    ownsScope(child) ? [child] : [child, ...scopeMembers(child)],
  );

/** @type {(parent: Node) => Node[]} */
const flatDescendants = (parent) =>
  flatMap(flatChildElements(parent), (child) => [child, ...flatDescendants(child)]);

/**
 * The flattened tabindex-ordered focus navigation scope. `from` is given a place even if it is no stop.
 * @type {(owner: Node, from: Node | null) => Node[]}
 */
function tabSequence(owner, from) {
  const members = sort(scopeMembers(owner), (a, b) => tabRankOf(a) - tabRankOf(b));
  return flatMap(members, (element) => {
    const own = element === from || (tabIndexOf(element) >= 0 && !delegatesFocus(element)) ? [element] : [];
    if (!ownsScope(element)) return own;
    const isSkipped =
      (integerAttribute(element, "tabindex") ?? 0) < 0 && !(from && flatContains(element, from));
    return isSkipped ? own : [...own, ...tabSequence(element, from)];
  });
}

/**
 * https://html.spec.whatwg.org/multipage/interaction.html#focus-delegate
 * @type {(host: Node) => Node | undefined}
 */
function focusDelegate(host) {
  const areas = flatMap(native.querySelectorAll(native.shadowRoot(host), "*"), (element) => {
    const area = delegatesFocus(element) ? focusDelegate(element) : isFocusable(element) && element;
    return area ? [{ area, isPreferred: hasAttribute(element, "autofocus") }] : [];
  });
  return (find(areas, (each) => each.isPreferred) ?? areas[0])?.area;
}

/**
 * Where focus goes when it is sent to a host that delegates it. Focus that is inside already stays.
 * @type {(host: Node, focused: Node | null) => Node | undefined}
 */
const delegatedTarget = (host, focused) =>
  focused && native.composedContains(native.shadowRoot(host), focused) ? focused : focusDelegate(host);

module.exports = { delegatedTarget, flatDescendants, tabSequence };
