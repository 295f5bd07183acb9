// The value of an `<input>` or `<textarea>`, which follows the markup until it is made dirty.
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#a-form-control's-value

const { getAttribute, localName, setControlSelection, setControlText } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { childTextContent } = require("renderer/dom/traversal");
const { MODES, sanitize, takesTyping, typeOf } = require("renderer/html/forms/input-types");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} ControlState
 * @property {string | undefined} value Undefined until dirty.
 * @property {string | undefined} typed What the user typed, if that came last. "1e" in a number field has no value.
 * @property {string | undefined} valueBeforeEdits Set while the user's edits await their `change` event.
 * @property {any} [files] The `FileList` of a file input.
 * @property {number} start
 * @property {number} end
 * @property {"forward" | "backward"} direction
 */

const STATE = /** @type {any} */ (privateSymbol("control state"));

/** @type {(control: Node) => ControlState} */
const controlState = (control) =>
  (control[STATE] ??= {
    value: undefined,
    typed: undefined,
    valueBeforeEdits: undefined,
    start: 0,
    end: 0,
    direction: "forward",
  });

/** @param {Node} control */
const isTextarea = (control) => localName(control) === "textarea";

/** @param {Node} element */
const isTextField = (element) =>
  isTextarea(element) || (localName(element) === "input" && takesTyping(typeOf(element)));

/** @param {Node | null} element */
const isPasswordField = (element) =>
  element !== null && localName(element) === "input" && typeOf(element) === "password";

/** @type {(control: Node, text: string) => string} */
const clean = (control, text) =>
  isTextarea(control) ? text.replace(/\r\n?/g, "\n") : sanitize(control, typeOf(control), text);

/** @type {(control: Node) => string} */
const valueOf = (control) => control[STATE]?.value ?? valueInMarkup(control);

/** @type {(control: Node) => string} */
function valueInMarkup(control) {
  if (isTextarea(control)) return clean(control, childTextContent(control));
  const attribute = getAttribute(control, "value");
  switch (MODES[typeOf(control)]) {
    case "value":
      return clean(control, attribute ?? "");
    case "default/on":
      return attribute ?? "on";
    case "filename":
      return control[STATE]?.files ? require("renderer/html/forms/file-upload").fakePathOf(control) : "";
    default:
      return attribute ?? "";
  }
}

/** @type {(control: Node) => string} */
const shownText = (control) => control[STATE]?.typed ?? valueOf(control);

/**
 * Tells painting where the selection and the caret are.
 * @param {Node} control
 */
function showSelection(control) {
  const { start, end, direction } = controlState(control);
  if (direction === "backward") setControlSelection(control, end, start);
  else setControlSelection(control, start, end);
}

/**
 * Tells painting and selectors about a change.
 * @param {Node} control
 */
function refreshControl(control) {
  setControlText(control, control[STATE]?.value === undefined ? null : shownText(control));
  if (control[STATE]) showSelection(control);
  require("renderer/html/forms/validity").refreshValidity(control);
}

/**
 * Undefined goes back to the default.
 * @type {(control: Node, text: string | undefined) => void}
 */
function setValue(control, text) {
  const before = shownText(control);
  const state = controlState(control);
  state.value = text === undefined ? undefined : clean(control, text);
  state.typed = undefined;
  if (state.files) state.files = undefined;
  const after = valueOf(control);
  if (after !== before) state.start = state.end = after.length;
  refreshControl(control);
}

/** @type {(control: Node, text: string, caret: number) => void} */
function setTypedText(control, text, caret) {
  const state = controlState(control);
  state.valueBeforeEdits ??= valueOf(control);
  // On the way to "1.5", "1." already counts as 1.
  const isNumber = !isTextarea(control) && typeOf(control) === "number";
  state.value = clean(control, isNumber ? text.replace(/^\+|\.$/g, "") : text);
  state.typed = text;
  state.start = state.end = caret;
  state.direction = "forward";
  refreshControl(control);
}

/** @type {(copy: Node, original: Node) => void} */
function copyValue(copy, original) {
  if (original[STATE]?.value === undefined) return;
  controlState(copy).value = original[STATE].value;
  refreshControl(copy);
}

module.exports = {
  controlState,
  copyValue,
  isPasswordField,
  isTextField,
  isTextarea,
  refreshControl,
  setTypedText,
  setValue,
  showSelection,
  shownText,
  valueInMarkup,
  valueOf,
};
