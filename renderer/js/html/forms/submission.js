// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm

const native = require("renderer/native");
const {
  cancelTask,
  encode,
  encodingName,
  privateSymbol,
  queueTask,
  serializeUrlEncoded,
  setUrlPart,
} = require("runtime/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { print } = require("runtime/console/browser-messages");
const { documentState } = require("renderer/dom/document-state");
const { filter, find, includes, join, map } = require("renderer/dom/infra");
const { controlsOf, formOwner, isDisabled, isSubmitButton } = require("renderer/html/forms/association");
const { isPasswordField } = require("renderer/html/forms/control-value");
const { constructEntryList, isConstructingEntryList } = require("renderer/html/forms/entry-list");
const { typeOf } = require("renderer/html/forms/input-types");
const { validateForm } = require("renderer/html/forms/validation");
const { hasAttribute, keywordAttribute, resolveAgainst } = require("renderer/html/reflect");
const { SubmitEvent } = require("renderer/input/events/element-events");
const { isSandboxed } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Entry } from "renderer/html/forms/entry-list" */
/** @typedef {{ contentType: string, body: Uint8Array }} Post */

const FIRING_EVENTS = /** @type {any} */ (privateSymbol("firing submission events"));
const PLANNED_NAVIGATION = /** @type {any} */ (privateSymbol("planned navigation"));

/** @param {Node} form */
function canNavigate(form) {
  if (native.composedRoot(form) !== native.mainDocument()) return false;
  if (isSandboxed("FORMS"))
    print("error", "Blocked a form's submission: its frame is sandboxed without allow-forms.");
  return !isSandboxed("FORMS");
}

/** @type {(element: Node, attribute: string) => string} */
function actionUrl(element, attribute) {
  const text = native.getAttribute(element, attribute);
  return text ? (resolveAgainst(element, text) ?? text) : documentState(native.documentOf(element)).url;
}

/**
 * A submit button's `form...` attribute overrides the form's.
 * @type {(form: Node, submitter: Node | null, name: string) => [Node, string]}
 */
const setting = (form, submitter, name) =>
  submitter && hasAttribute(submitter, `form${name}`) ? [submitter, `form${name}`] : [form, name];

/** @param {string} text */
const withCrLf = (text) => text.replace(/\r\n|\r|\n/g, "\r\n");

/** @type {(entries: Entry[]) => [string, string][]} */
const toPairs = (entries) =>
  map(entries, ([name, value]) => [withCrLf(name), withCrLf(typeof value === "string" ? value : value.name)]);

/**
 * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#picking-an-encoding-for-the-form
 * @param {Node} form
 */
function pickEncoding(form) {
  // Chromium also takes commas, and falls back on the document's encoding.
  const labels = (native.getAttribute(form, "accept-charset") ?? "").split(/[\s,]+/);
  const encoding =
    find(map(labels, encodingName), Boolean) ?? documentState(native.documentOf(form)).characterSet;
  return includes(["UTF-16LE", "UTF-16BE", "replacement"], encoding) ? "UTF-8" : encoding;
}

/**
 * A GET form puts its passwords into the URL, and traces must leave them out.
 * @type {(form: Node, encoding: string) => void}
 */
function notePasswordFields(form, encoding) {
  for (const field of filter(controlsOf(form), isPasswordField)) {
    const name = native.getAttribute(field, "name");
    if (name) native.notePasswordInUrl(serializeUrlEncoded([[withCrLf(name), ""]], encoding).slice(0, -1));
  }
}

/** @type {(entries: Entry[], enctype: string, encoding: string) => Post} */
function encodeBody(entries, enctype, encoding) {
  if (enctype === "multipart/form-data") {
    const { bytes, type } = require("runtime/files/multipart").encodeMultipart(entries, encoding);
    return { contentType: type, body: bytes };
  }
  const pairs = toPairs(entries);
  if (enctype === "text/plain") {
    const lines = map(pairs, ([name, value]) => `${name}=${value}\r\n`);
    return { contentType: enctype, body: encode(join(lines, ""), encoding) };
  }
  return {
    contentType: "application/x-www-form-urlencoded",
    body: encode(serializeUrlEncoded(pairs, encoding), encoding),
  };
}

/**
 * Of several submissions in one task, the last one counts.
 * @type {(form: Node, target: string | null, url: string, post?: Post) => void}
 */
function planToNavigate(form, target, url, post) {
  if (form[PLANNED_NAVIGATION] !== undefined) cancelTask(form[PLANNED_NAVIGATION]);
  form[PLANNED_NAVIGATION] = queueTask("dom-manipulation", "submit-form", () => {
    form[PLANNED_NAVIGATION] = undefined;
    require("renderer/window/navigation").navigateForElement(form, target, url, post);
  });
}

/**
 * Submits with no validation and no `submit` event, as `form.submit()` does.
 * @type {(form: Node, submitter: Node | null) => void}
 */
function submitNow(form, submitter) {
  if (!canNavigate(form) || isConstructingEntryList(form)) return;
  const encoding = pickEncoding(form);
  const entries = constructEntryList(
    form,
    submitter && formOwner(submitter) === form && isSubmitButton(submitter) ? submitter : null,
    encoding,
  );
  if (!canNavigate(form)) return;

  const method = keywordAttribute(...setting(form, submitter, "method"));
  if (method === "dialog") {
    const dialog = native.closest(form, "dialog");
    const result = submitter && native.getAttribute(submitter, "value");
    if (dialog) require("renderer/html/elements/dialog").closeDialog(dialog, result ?? undefined);
    return;
  }

  const action = actionUrl(...setting(form, submitter, "action"));
  const url = resolveAgainst(form, action);
  if (url === undefined) return print("warn", `The form's action '${action}' is not a valid URL.`);
  const target = native.getAttribute(...setting(form, submitter, "target"));

  if (url.startsWith("javascript:")) return planToNavigate(form, target, url);
  if (method !== "post") {
    notePasswordFields(form, encoding);
    const query = serializeUrlEncoded(toPairs(entries), encoding);
    return planToNavigate(form, target, setUrlPart(url, "search", `?${query}`).href);
  }
  const enctype = keywordAttribute(...setting(form, submitter, "enctype"));
  planToNavigate(
    form,
    target,
    url,
    url.startsWith("http") ? encodeBody(entries, enctype, encoding) : undefined,
  );
}

/** @type {(form: Node, submitter: Node | null) => void} */
function requestSubmission(form, submitter) {
  if (!canNavigate(form) || form[FIRING_EVENTS] || isConstructingEntryList(form)) return;
  form[FIRING_EVENTS] = true;
  const valid = hasAttribute(...setting(form, submitter, "novalidate")) || validateForm(form, true);
  const allowed =
    valid && dispatchTrusted(form, new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter }));
  form[FIRING_EVENTS] = false;
  if (allowed) submitNow(form, submitter);
}

const NOT_BLOCKING = ["hidden", "checkbox", "radio", "file", "range", "color", "reset", "button"];

/**
 * Enter in a field. https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission
 * @param {Node} field
 */
function submitImplicitly(field) {
  const form = formOwner(field);
  if (!form) return;
  const controls = controlsOf(form);
  const defaultButton = find(controls, isSubmitButton);
  if (defaultButton) return require("renderer/html/synthetic-click").click(defaultButton, true);
  const blocking = filter(
    controls,
    (control) => native.localName(control) === "input" && !includes(NOT_BLOCKING, typeOf(control)),
  );
  if (blocking.length === 1 && blocking[0] === field) requestSubmission(form, null);
}

/**
 * The activation behaviour of a `<button>`, and of an `<input>` that is one.
 * @param {Node} button
 */
function activateButton(button) {
  const form = formOwner(button);
  if (!form || isDisabled(button)) return;
  if (isSubmitButton(button)) requestSubmission(form, button);
  else if (keywordAttribute(button, "type") === "reset") require("renderer/html/forms/reset").resetForm(form);
}

module.exports = { actionUrl, activateButton, requestSubmission, submitImplicitly, submitNow };
