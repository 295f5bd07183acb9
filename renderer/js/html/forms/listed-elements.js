// The live list behind `form.elements`. https://html.spec.whatwg.org/multipage/forms.html#dom-form-elements

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { filter } = require("renderer/dom/infra");
const { DescendantList } = require("renderer/dom/lists/live-list");
const { LISTED, controlsIn, owns, scopeOf } = require("renderer/html/forms/association");

/** @import { Node } from "renderer/native" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */
/** @import { Scope } from "renderer/html/forms/association" */

const ELEMENTS = /** @type {any} */ (privateSymbol("listed elements"));

/** @param {Node} control */
const isImageButton = (control) => native.matches(control, 'input[type="image" i]');

/** @type {(form: Node, scope: Scope) => DescendantList} */
function createList(form, scope) {
  /** @param {Node} control */
  const keeps = (control) => owns(form, scope, control) && !isImageButton(control);
  return new DescendantList(
    scope.id === null ? form : scope.document,
    { selectors: LISTED, keeps, attributes: ["form", "type"] },
    () => filter(controlsIn(form, scope), (control) => !isImageButton(control)),
  );
}

/** @type {(form: Node) => Sequence} */
function listedElements(form) {
  const scope = scopeOf(form);
  const known = form[ELEMENTS];
  if (known?.scope.document !== scope.document || known.scope.id !== scope.id) {
    form[ELEMENTS] = { scope, list: createList(form, scope) };
  }
  return form[ELEMENTS].list.nodes();
}

module.exports = { listedElements };
