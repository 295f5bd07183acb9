// https://html.spec.whatwg.org/multipage/forms.html#the-form-element

const { isNode } = require("renderer/native");
const { TypeError } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { makeIterable } = require("renderer/dom/indexed-object");
const { isHtmlElement } = require("renderer/dom/names");
const { formOwner, isSubmitButton } = require("renderer/html/forms/association");
const { listedElements } = require("renderer/html/forms/listed-elements");
const { exposeForm } = require("renderer/html/forms/named-access");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

/** @type {(form: Node, submitter: any) => void} */
function checkSubmitter(form, submitter) {
  if (!isNode(submitter) || !isHtmlElement(submitter) || !isSubmitButton(submitter)) {
    throw new TypeError("The specified element is not a submit button.");
  }
  if (formOwner(submitter) !== form) {
    throw domException("NotFoundError", "The specified element is not owned by this form element.");
  }
}

class HTMLFormElement extends HTMLElement {
  /** @returns {unknown} */
  get elements() {
    return require("renderer/html/forms/form-collections").elementsOf(this);
  }

  get length() {
    return listedElements(this).length;
  }

  submit() {
    require("renderer/html/forms/submission").submitNow(this, null);
  }

  requestSubmit(submitter = null) {
    if (submitter !== null) checkSubmitter(this, submitter);
    require("renderer/html/forms/submission").requestSubmission(this, submitter);
  }

  reset() {
    require("renderer/html/forms/reset").resetForm(this);
  }

  /** @returns {boolean} */
  checkValidity() {
    return require("renderer/html/forms/validation").validateForm(this, false);
  }

  /** @returns {boolean} */
  reportValidity() {
    return require("renderer/html/forms/validation").validateForm(this, true);
  }
}
makeIterable(HTMLFormElement);

const ENCODINGS = "enum(application/x-www-form-urlencoded|multipart/form-data|text/plain)";
defineElement(
  HTMLFormElement,
  `acceptCharset=accept-charset action:action autocomplete:enum(on|off) enctype:${ENCODINGS}
  encoding=enctype:${ENCODINGS} method:enum(get|post|dialog) name noValidate:boolean target rel`,
);

const steps = {
  inserted: exposeForm,
  cloned: exposeForm,
  /** @type {(form: Node, name: string) => void} */
  attributeChanged(form, name) {
    if (name === "name" || name === "id") exposeForm(form);
  },
};

module.exports = { HTMLFormElement, checkSubmitter, steps };
