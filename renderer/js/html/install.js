// Hooks HTML into the DOM. It runs as every tab starts, so it only says where things are found.

const { getAttribute } = require("renderer/native");
const { defineLazy, defineLazyGlobals, defineMembers } = require("runtime/webidl");
const { HTML_NS, MATHML_NS, SVG_NS } = require("renderer/dom/names");
const { extendInterface, setElementInterfaces } = require("renderer/dom/registry");
const { addAttributeSteps, addElementSteps } = require("renderer/dom/steps");
const { PLAIN, SVG, WRITTEN } = require("renderer/html/interface-table");
const { htmlInterfaceFor, interfaceNamed, svgInterfaceFor } = require("renderer/html/interfaces");

// It captures built-ins, so it must load before any page code.
require("renderer/html/lists");

const OTHER_GLOBALS = {
  "renderer/html/dataset": ["DOMStringMap"],
  "renderer/html/forms/form-collections": ["HTMLFormControlsCollection", "RadioNodeList"],
  "renderer/html/forms/option": ["Option"],
  "renderer/html/forms/select": ["HTMLOptionsCollection"],
  "renderer/html/forms/validation": ["ValidityState"],
  "renderer/html/svg-element": ["SVGAnimatedString"],
  "renderer/input/data-transfer": ["DataTransfer", "DataTransferItem", "DataTransferItemList"],
  "renderer/input/events/animation-events": ["AnimationEvent", "TransitionEvent"],
  "renderer/input/events/device-events": ["DeviceMotionEvent", "DeviceOrientationEvent"],
  "renderer/input/events/element-events": ["FormDataEvent", "SubmitEvent", "ToggleEvent"],
  "renderer/input/events/keyboard-events": ["CompositionEvent", "InputEvent", "KeyboardEvent", "TextEvent"],
  "renderer/input/events/mouse-events": ["MouseEvent", "PointerEvent", "WheelEvent"],
  "renderer/input/events/touch-events": ["Touch", "TouchEvent", "TouchList"],
  "renderer/input/events/transfer-events": ["ClipboardEvent", "DragEvent"],
  "renderer/input/events/ui-event": ["FocusEvent", "UIEvent"],
  "renderer/svg/length": ["SVGAnimatedLength", "SVGLength"],
  "renderer/svg/transform": ["SVGAnimatedTransformList", "SVGTransform", "SVGTransformList"],
  "renderer/svg/view-box": ["SVGAnimatedRect", "SVGRect"],
};

/**
 * Adds those of an element's steps that the `steps` export of a module has, without loading it yet.
 * @type {(localName: string, path: string, ...names: string[]) => void}
 */
function addLazySteps(localName, path, ...names) {
  /** @type {Record<string, (...args: unknown[]) => void>} */
  const steps = {};
  for (let i = 0; i < names.length; i++) {
    steps[names[i]] = (element, a, b, c) =>
      require(`renderer/html/${path}`).steps[names[i]](element, a, b, c);
  }
  addElementSteps(localName, steps);
}

function addSteps() {
  addLazySteps("button", "forms/button", "inserted", "attributeChanged");
  addLazySteps("details", "elements/details", "inserted", "attributeChanged");
  addLazySteps("dialog", "elements/dialog", "removed");
  addLazySteps("fieldset", "forms/fieldset", "inserted", "attributeChanged");
  addLazySteps("form", "forms/form", "inserted", "attributeChanged", "cloned");
  addLazySteps("input", "forms/input", "inserted", "attributeChanged", "cloned");
  addLazySteps("option", "forms/option", "inserted", "removed", "childrenChanged", "attributeChanged");
  addLazySteps("output", "forms/output", "inserted", "attributeChanged");
  addLazySteps("select", "forms/select", "inserted", "attributeChanged");
  addLazySteps("textarea", "forms/textarea", "inserted", "childrenChanged", "attributeChanged", "cloned");
  const exposeImage = (/** @type {unknown} */ image) => {
    if (getAttribute(image, "name")) require("renderer/html/forms/named-access").exposeOnDocument(image);
  };
  addElementSteps("img", { inserted: exposeImage, attributeChanged: exposeImage });
  addAttributeSteps(
    (name) => name[0] === "o" && name[1] === "n",
    (element, name, oldValue, value) =>
      require("renderer/html/handlers").handlerAttributeChanged(element, name, oldValue, value),
  );
}

function installHtml() {
  setElementInterfaces(HTML_NS, htmlInterfaceFor);
  setElementInterfaces(SVG_NS, svgInterfaceFor);
  setElementInterfaces(MATHML_NS, () => interfaceNamed("MathMLElement"));
  for (const table of [WRITTEN, PLAIN, SVG]) {
    for (const name in table) defineLazy(globalThis, name, interfaceNamed);
  }
  defineLazyGlobals(OTHER_GLOBALS);

  extendInterface("Document", (prototype) => {
    defineMembers(prototype, require("renderer/html/document-members").documentMembers);
    require("renderer/html/handlers").defineDocumentEventHandlers(prototype);
  });
  extendInterface("Element", (prototype) => {
    defineMembers(prototype, require("renderer/input/pointer-capture").elementMembers);
    require("renderer/html/aria").addAriaMembers(prototype);
  });
  addSteps();
}

module.exports = { installHtml };
