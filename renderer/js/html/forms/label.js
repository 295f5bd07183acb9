// https://html.spec.whatwg.org/multipage/forms.html#the-label-element

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { sort } = require("runtime/intrinsics");
const { TRUSTED, stateOf } = require("runtime/events/event");
const { ACTIVATION } = require("runtime/events/slots");
const { cachedUntilAnyChange, nodeListOver } = require("renderer/dom/collections");
const { flatClosest, flatContains } = require("renderer/dom/flat-tree");
const { addToSet, filter } = require("renderer/dom/infra");
const { byAttribute } = require("renderer/dom/lists/groups");
const { isHtmlElement } = require("renderer/dom/names");
const { precedes } = require("renderer/dom/traversal");
const { cached, descendantsOf } = require("renderer/html/cached-collections");
const { CUSTOM_CONTROLS, formOwner, isListed } = require("renderer/html/forms/association");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const LABELABLE = `button, input:not([type="hidden" i]), meter, output, progress, select, textarea, ${CUSTOM_CONTROLS}`;
const INTERACTIVE = "a[href], button, details, input, label, select, textarea";
const FORWARDING = /** @type {any} */ (privateSymbol("forwarding a click"));

/** @type {(label: Node) => Node | null} */
function labeledControl(label) {
  const id = native.getAttribute(label, "for");
  if (id === null) return native.querySelector(label, LABELABLE);
  const element = native.elementById(native.root(label), id);
  return element && native.matches(element, LABELABLE) ? element : null;
}

const LABELS = { selectors: "label" };
const BY_FOR = byAttribute("for");

/**
 * A label either names its control or holds it.
 * @param {Node} control
 */
function findLabels(control) {
  const id = native.getAttribute(control, "id");
  const candidates = id ? descendantsOf(native.root(control), LABELS).group(BY_FOR, id).toArray() : [];
  for (let node = control; node !== null; node = native.parent(node)) {
    if (isHtmlElement(node, "label")) addToSet(candidates, node);
  }
  const labels = filter(candidates, (label) => labeledControl(label) === control);
  return sort(labels, (a, b) => (precedes(a, b) ? -1 : 1));
}

/** @param {Node} control */
function labelsOf(control) {
  if (!native.matches(control, LABELABLE)) return null;
  return cached(control, "labels", () => nodeListOver(cachedUntilAnyChange(() => findLabels(control))));
}

class HTMLLabelElement extends HTMLElement {
  get control() {
    return labeledControl(this);
  }

  get form() {
    const control = labeledControl(this);
    return control && isListed(control) ? formOwner(control) : null;
  }
}

/** @type {(label: Node, event: any) => void} */
function forwardClick(label, event) {
  const control = labeledControl(label);
  const { target, flags } = stateOf(event);
  if (!control || label[FORWARDING] || flatContains(control, target)) return;
  const interactive = native.nodeType(target) === 1 && flatClosest(target, INTERACTIVE);
  if (interactive && interactive !== label && flatContains(label, interactive)) return;

  const { fieldsOf } = require("renderer/input/events/event-interface");
  label[FORWARDING] = true;
  require("renderer/html/focus").focusElement(control);
  require("renderer/html/synthetic-click").click(control, (flags & TRUSTED) !== 0, fieldsOf(event));
  label[FORWARDING] = false;
}
/** @type {any} */ (HTMLLabelElement.prototype)[ACTIVATION] = { run: forwardClick };

module.exports = {
  HTMLLabelElement: defineElement(HTMLLabelElement, "htmlFor=for"),
  findLabels,
  labeledControl,
  labelsOf,
};
