// What HTML, SVG and MathML elements share. https://html.spec.whatwg.org/multipage/dom.html#htmlorsvgelement

const { defineMembers, toDictionary } = require("runtime/webidl");
const { GET_PARENT } = require("runtime/events/slots");
const { slotOrParent } = require("renderer/native");
const { setAttributeValue } = require("renderer/dom/attributes");
const { activateHandlerAttributes, defineElementEventHandlers } = require("renderer/html/handlers");
const { reflect } = require("renderer/html/reflect");

const members = {
  get dataset() {
    return require("renderer/html/dataset").datasetOf(this);
  },

  get tabIndex() {
    return require("renderer/html/focusable").tabIndexOf(this);
  },
  set tabIndex(value) {
    setAttributeValue(this, "tabindex", `${value | 0}`);
  },

  focus(options = undefined) {
    const { preventScroll } = toDictionary(options, "HTMLElement.focus");
    require("renderer/html/focus").focusElement(this, !preventScroll);
  },

  blur() {
    const { focusedElement, moveFocus } = require("renderer/html/focus");
    if (require("renderer/shadow/retarget").retarget(focusedElement(), this) === this) moveFocus(null);
  },
};

/** @param {{ prototype: any }} Interface */
function addCommonMembers(Interface) {
  const { prototype } = Interface;
  defineMembers(prototype, members);
  defineElementEventHandlers(prototype);
  reflect(Interface, "autofocus:boolean nonce");
  // Dispatch asks each element on an event's path for its parent before any listener runs.
  prototype[GET_PARENT] = function () {
    return slotOrParent(activateHandlerAttributes(this));
  };
}

module.exports = { addCommonMembers };
