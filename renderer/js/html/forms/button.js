// https://html.spec.whatwg.org/multipage/form-elements.html#the-button-element

const { ACTIVATION } = require("runtime/events/slots");
const { formOwner } = require("renderer/html/forms/association");
const {
  SUBMITTER_ATTRIBUTES,
  activatePopoverInvoker,
  controlSteps,
  defineControl,
} = require("renderer/html/forms/control");
const { HTMLElement } = require("renderer/html/html-element");
const { extendPopoverInvoker } = require("renderer/window/partials");

class HTMLButtonElement extends HTMLElement {}
defineControl(
  HTMLButtonElement,
  `disabled:boolean type:enum(submit|reset|button) value ${SUBMITTER_ATTRIBUTES}`,
);

extendPopoverInvoker(HTMLButtonElement.prototype);

/** @type {import("runtime/events/slots").ActivationBehavior} */
const activation = {
  run(button, event) {
    if (formOwner(button)) require("renderer/html/forms/submission").activateButton(button);
    activatePopoverInvoker(button, event);
  },
};
/** @type {any} */ (HTMLButtonElement.prototype)[ACTIVATION] = activation;

module.exports = { HTMLButtonElement, steps: controlSteps };
