// https://html.spec.whatwg.org/multipage/form-elements.html#the-fieldset-element

const { parent, querySelectorAll } = require("renderer/native");
const { isHtmlElement } = require("renderer/dom/names");
const { customElementHooks } = require("renderer/dom/watchers");
const { descendantsMatching } = require("renderer/html/cached-collections");
const { LISTED, formOwner } = require("renderer/html/forms/association");
const { controlSteps, defineControl } = require("renderer/html/forms/control");
const { refreshValidity } = require("renderer/html/forms/validity");
const { HTMLElement } = require("renderer/html/html-element");
const { forEach } = require("renderer/html/lists");
const { defineElement } = require("renderer/html/reflect");

class HTMLFieldSetElement extends HTMLElement {
  get type() {
    return "fieldset";
  }

  get elements() {
    return descendantsMatching(this, LISTED);
  }
}

class HTMLLegendElement extends HTMLElement {
  get form() {
    return isHtmlElement(parent(this), "fieldset") ? formOwner(parent(this)) : null;
  }
}

/** @type {typeof controlSteps} */
const steps = {
  inserted: controlSteps.inserted,
  attributeChanged(fieldset, name) {
    controlSteps.attributeChanged(fieldset, name);
    if (name !== "disabled") return;
    forEach(querySelectorAll(fieldset, LISTED), (control) => {
      refreshValidity(control);
      customElementHooks.reactions?.updateIfControl(control);
    });
  },
};

module.exports = {
  HTMLFieldSetElement: defineControl(HTMLFieldSetElement, "disabled:boolean"),
  HTMLLegendElement: defineElement(HTMLLegendElement, "align"),
  steps,
};
