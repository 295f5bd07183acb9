// https://html.spec.whatwg.org/multipage/forms.html#the-label-element

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { TRUSTED, stateOf } = require("runtime/events/event");
const { ACTIVATION } = require("runtime/events/slots");
const { liveNodeList } = require("renderer/dom/collections");
const { filter } = require("renderer/dom/infra");
const { cached } = require("renderer/html/cached-collections");
const { formOwner, isListed } = require("renderer/html/forms/association");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const LABELABLE = 'button, input:not([type="hidden" i]), meter, output, progress, select, textarea';
const INTERACTIVE = "a[href], button, details, input, label, select, textarea";
const FORWARDING = /** @type {any} */ (privateSymbol("forwarding a click"));

/** @type {(label: Node) => Node | null} */
function labeledControl(label) {
  const id = native.getAttribute(label, "for");
  if (id === null) return native.querySelector(label, LABELABLE);
  const element = native.elementById(native.root(label), id);
  return element && native.matches(element, LABELABLE) ? element : null;
}

/** @param {Node} control */
function labelsOf(control) {
  if (!native.matches(control, LABELABLE)) return null;
  const collect = () => {
    const top = native.root(control);
    const labels = native.querySelectorAll(top, "label");
    if (native.nodeType(top) === 1 && native.localName(top) === "label") labels.unshift(top);
    return filter(labels, (label) => labeledControl(label) === control);
  };
  return cached(control, "labels", () => liveNodeList(collect));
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
  if (!control || label[FORWARDING] || native.contains(control, target)) return;
  const interactive = native.nodeType(target) === 1 && native.closest(target, INTERACTIVE);
  if (interactive && interactive !== label && native.contains(label, interactive)) return;

  const { fieldsOf } = require("renderer/input/events/event-interface");
  label[FORWARDING] = true;
  require("renderer/html/focus").focusElement(control);
  require("renderer/html/synthetic-click").click(control, (flags & TRUSTED) !== 0, fieldsOf(event));
  label[FORWARDING] = false;
}
/** @type {any} */ (HTMLLabelElement.prototype)[ACTIVATION] = { run: forwardClick };

module.exports = {
  HTMLLabelElement: defineElement(HTMLLabelElement, "htmlFor=for"),
  labeledControl,
  labelsOf,
};
