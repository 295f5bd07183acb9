// Which form a control belongs to, and whether it is disabled.
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#association-of-controls-and-forms

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { filter, replaceMatches } = require("renderer/dom/infra");
const { byAttribute } = require("renderer/dom/lists/groups");
const { isHtmlElement } = require("renderer/dom/names");
const { isConnected } = require("renderer/dom/traversal");
const { descendantsOf } = require("renderer/html/cached-collections");

/** @import { Node } from "renderer/native" */

/** On a form-associated custom element: its `CustomControl`. */
const CUSTOM_CONTROL = /** @type {any} */ (privateSymbol("custom control"));
/** A custom state that each of them has, so that one selector finds all controls. */
const FORM_ASSOCIATED_STATE = "tabscope-form-associated";
const CUSTOM_CONTROLS = `:state(${FORM_ASSOCIATED_STATE})`;

const LISTED = `button, fieldset, input, output, select, textarea, ${CUSTOM_CONTROLS}`;
const CAN_BE_DISABLED = `button, input, select, textarea, ${CUSTOM_CONTROLS}`;

/** @param {Node} element */
const isListed = (element) => native.matches(element, LISTED);

/** @type {(control: Node) => Node | null} */
function formOwner(control) {
  const id = native.getAttribute(control, "form");
  if (id === null || !isConnected(control)) return native.closest(control, "form");
  const form = native.elementById(native.root(control), id);
  return isHtmlElement(form, "form") ? form : null;
}

const WITH_FORM_ATTRIBUTE = { selectors: "[form]", attributes: ["form"] };
const BY_FORM_ATTRIBUTE = byAttribute("form");
const NEEDS_ESCAPE = /["\\\n\r\f]/g;

/**
 * Where a form's controls are found. Outside a document the `form` attribute means nothing.
 * @typedef {object} Scope
 * @property {Node | null} document Or the shadow root.
 * @property {string | null} id Null unless some `form` attribute names the form.
 */

/** @type {(form: Node) => Scope} */
function scopeOf(form) {
  const root = native.root(form);
  if (!isConnected(form)) return { document: null, id: null };
  const id = native.getAttribute(form, "id");
  const isWanted = id && descendantsOf(root, WITH_FORM_ATTRIBUTE).group(BY_FORM_ATTRIBUTE, id).length > 0;
  return { document: root, id: isWanted && native.elementById(root, id) === form ? id : null };
}

/** @type {(form: Node, scope: Scope, control: Node) => boolean} */
function owns(form, { document, id }, control) {
  const wanted = document && native.getAttribute(control, "form");
  return wanted === null ? native.closest(control, "form") === form : wanted === id;
}

/** @type {(form: Node, scope: Scope) => Node[]} */
function controlsIn(form, scope) {
  let candidates;
  if (scope.id === null) {
    candidates = native.querySelectorAll(form, LISTED);
  } else {
    const id = replaceMatches(
      scope.id,
      NEEDS_ESCAPE,
      (character) => `\\${character.charCodeAt(0).toString(16)} `,
    );
    candidates = native.querySelectorAll(scope.document, `:is(${LISTED}):is([form="${id}"], [id="${id}"] *)`);
  }
  return filter(candidates, (control) => owns(form, scope, control));
}

/**
 * In tree order.
 * @param {Node} form
 */
const controlsOf = (form) => controlsIn(form, scopeOf(form));

/** @param {Node} element */
function isDisabled(element) {
  if (native.matches(element, "option[disabled], optgroup[disabled], optgroup[disabled] > option"))
    return true;
  if (!native.matches(element, CAN_BE_DISABLED)) return false;
  if (native.getAttribute(element, "disabled") !== null) return true;
  // A disabled fieldset does not disable what is in its first legend.
  return native.closest(element, "fieldset[disabled] > :not(legend:first-of-type)") !== null;
}

/** @param {Node} element */
const isSubmitButton = (element) =>
  native.matches(
    element,
    'button:not([type="button" i], [type="reset" i]), input:is([type="submit" i], [type="image" i])',
  );

module.exports = {
  CAN_BE_DISABLED,
  CUSTOM_CONTROL,
  CUSTOM_CONTROLS,
  FORM_ASSOCIATED_STATE,
  LISTED,
  controlsIn,
  controlsOf,
  formOwner,
  isDisabled,
  isListed,
  isSubmitButton,
  owns,
  scopeOf,
};
