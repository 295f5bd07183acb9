// What a form sends. https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set

const { closest, getAttribute, hasState, isNode, localName } = require("renderer/native");
const { privateSymbol, timeOrigin, timeStamp } = require("runtime/native");
const { TypeError, Uint8Array, isArray, toWellFormed } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { createFile } = require("runtime/files/blob");
const { createFormData, entriesOf } = require("runtime/files/form-data");
const { filter, map } = require("renderer/dom/infra");
const { isHtmlElement } = require("renderer/dom/names");
const { CUSTOM_CONTROL, controlsOf, isDisabled } = require("renderer/html/forms/association");
const { checkSubmitter } = require("renderer/html/forms/form");
const { typeOf } = require("renderer/html/forms/input-types");
const { optionValue, selectedOptionsOf } = require("renderer/html/forms/selectedness");
const { valueOf } = require("renderer/html/forms/control-value");
const { flatMap } = require("renderer/html/lists");
const { FormDataEvent } = require("renderer/input/events/element-events");

/** @import { Node } from "renderer/native" */
/** @typedef {[name: string, value: any]} Entry */

const CONSTRUCTING = /** @type {any} */ (privateSymbol("constructing entry list"));

/** @type {(control: Node, name: string, isSubmitter: boolean, encoding: string) => unknown[]} */
function valuesOf(control, name, isSubmitter, encoding) {
  const kind = localName(control);
  switch (kind === "input" ? typeOf(control) : kind) {
    case "fieldset":
    case "output":
    case "reset":
      return [];
    case "button":
    case "submit":
      return isSubmitter ? [getAttribute(control, "value") ?? (kind === "input" ? "Submit" : "")] : [];
    case "select":
      return map(
        filter(selectedOptionsOf(control).toArray(), (option) => !isDisabled(option)),
        optionValue,
      );
    case "checkbox":
    case "radio":
      return hasState(control, "checked") ? [valueOf(control)] : [];
    case "file":
      if (valueOf(control) !== "") return require("renderer/html/forms/file-upload").selectedFiles(control);
      return [
        createFile(new Uint8Array(0), "", "application/octet-stream", Math.floor(timeOrigin() + timeStamp())),
      ];
    case "hidden":
      return [name.toLowerCase() === "_charset_" ? encoding : valueOf(control)];
    default:
      return [valueOf(control)];
  }
}

/** @type {(control: Node, isSubmitter: boolean, encoding: string) => Entry[]} */
function entriesFor(control, isSubmitter, encoding) {
  if (isDisabled(control) || closest(control, "datalist")) return [];
  const name = toWellFormed(getAttribute(control, "name") ?? "");
  const custom = control[CUSTOM_CONTROL];
  if (isArray(custom?.value)) return custom.value;
  if (custom) return name === "" || custom.value === null ? [] : [[name, custom.value]];
  if (localName(control) === "input" && typeOf(control) === "image") {
    return isSubmitter ? map(["x", "y"], (axis) => [name ? `${name}.${axis}` : axis, "0"]) : [];
  }
  if (name === "") return [];
  return map(valuesOf(control, name, isSubmitter, encoding), (value) => [
    name,
    typeof value === "string" ? toWellFormed(value) : value,
  ]);
}

/** @type {(form: Node) => boolean} */
const isConstructingEntryList = (form) => form[CONSTRUCTING] === true;

/** @type {(form: any, submitter?: any, encoding?: string) => Entry[]} */
function constructEntryList(form, submitter = null, encoding = "UTF-8") {
  if (!isNode(form) || !isHtmlElement(form, "form")) {
    throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
  }
  if (submitter !== null) checkSubmitter(form, submitter);
  if (form[CONSTRUCTING]) throw domException("InvalidStateError", "The form is constructing its entry list.");
  const formData = createFormData(
    flatMap(controlsOf(form), (control) => entriesFor(control, control === submitter, encoding)),
  );
  form[CONSTRUCTING] = true;
  dispatchTrusted(form, new FormDataEvent("formdata", { bubbles: true, formData }));
  form[CONSTRUCTING] = false;
  return map(/** @type {Entry[]} */ (entriesOf(formData)), ([name, value]) => [name, value]);
}

module.exports = { constructEntryList, isConstructingEntryList };
