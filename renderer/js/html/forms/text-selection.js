// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#textFieldSelection

const { privateSymbol, queueTask } = require("runtime/native");
const { domException, requireArguments, toEnum } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const {
  controlState,
  isPasswordField,
  isTextField,
  isTextarea,
  setValue,
  showSelection,
  shownText,
} = require("renderer/html/forms/control-value");
const { isTextType, typeOf } = require("renderer/html/forms/input-types");

/** @import { Node } from "renderer/native" */

const { max, min } = Math;
const SELECT_EVENT_QUEUED = /** @type {any} */ (privateSymbol("select event queued"));

/** @param {Node} control */
function selectionOf(control) {
  const { start, end, direction } = controlState(control);
  const { length } = shownText(control);
  return { start: min(start, length), end: min(end, length), direction };
}

/** @type {(control: Node, start: number, end: number, direction?: string) => void} */
function setSelection(control, start, end, direction) {
  const old = selectionOf(control);
  const state = controlState(control);
  state.end = min(end, shownText(control).length);
  state.start = min(start, state.end);
  state.direction = direction === "backward" ? direction : "forward";
  const changed = state.start !== old.start || state.end !== old.end || state.direction !== old.direction;
  if (changed) showSelection(control);
  if (!changed || state.start === state.end || control[SELECT_EVENT_QUEUED]) return;
  control[SELECT_EVENT_QUEUED] = true;
  queueTask("user-interaction", "select", () => {
    control[SELECT_EVENT_QUEUED] = false;
    fireEvent(control, "select", { bubbles: true });
  });
}

/** @param {Node} control */
function selectedTextOf(control) {
  if (!isTextField(control)) return "";
  const { start, end } = selectionOf(control);
  return isPasswordField(control) ? "•".repeat(end - start) : shownText(control).slice(start, end);
}

/** @param {Node} control */
const exposesSelection = (control) =>
  isTextarea(control) || (isTextType(typeOf(control)) && typeOf(control) !== "email");

/** @param {Node} control */
const exposedSelection = (control) => (exposesSelection(control) ? selectionOf(control) : undefined);

/** @param {Node} control */
function requireSelection(control) {
  if (exposesSelection(control)) return selectionOf(control);
  throw domException(
    "InvalidStateError",
    `The input element's type ('${typeOf(control)}') does not support selection.`,
  );
}

const selectionMembers = {
  get selectionStart() {
    return exposedSelection(this)?.start ?? null;
  },
  set selectionStart(value) {
    const { end, direction } = requireSelection(this);
    const start = (value ?? 0) >>> 0;
    setSelection(this, start, max(start, end), direction);
  },

  get selectionEnd() {
    return exposedSelection(this)?.end ?? null;
  },
  set selectionEnd(value) {
    const { start, direction } = requireSelection(this);
    setSelection(this, start, (value ?? 0) >>> 0, direction);
  },

  get selectionDirection() {
    return exposedSelection(this)?.direction ?? null;
  },
  set selectionDirection(value) {
    const { start, end } = requireSelection(this);
    setSelection(this, start, end, `${value}`);
  },

  select() {
    if (!isTextField(this)) return;
    setSelection(this, 0, Infinity);
    // The specification leaves focus alone; Chromium does not.
    require("renderer/html/focus").focusElement(this, false);
  },

  /** @type {(start: number, end: number, direction?: string) => void} */
  setSelectionRange(start, end, direction = undefined) {
    requireArguments(arguments.length, 2, "HTMLInputElement.setSelectionRange");
    requireSelection(this);
    setSelection(this, start >>> 0, end >>> 0, `${direction}`);
  },

  /** @type {(replacement: string, start?: number, end?: number, mode?: string) => void} */
  setRangeText(replacement, start = undefined, end = undefined, mode = "preserve") {
    const where = "HTMLInputElement.setRangeText";
    requireArguments(arguments.length, arguments.length === 2 ? 3 : 1, where);
    const inserted = `${replacement}`;
    const selectMode = toEnum(mode, ["select", "start", "end", "preserve"], where);
    const old = requireSelection(this);
    let [from, to] = arguments.length === 1 ? [old.start, old.end] : [(start ?? 0) >>> 0, (end ?? 0) >>> 0];
    if (from > to)
      throw domException("IndexSizeError", `The start (${from}) is larger than the end (${to}).`);
    const text = shownText(this);
    from = min(from, text.length);
    to = min(to, text.length);
    setValue(this, text.slice(0, from) + inserted + text.slice(to));

    const newEnd = from + inserted.length;
    /** @type {(position: number, ifReplaced: number) => number} */
    const follow = (position, ifReplaced) =>
      position > to ? position + newEnd - to : position > from ? ifReplaced : position;
    if (selectMode === "preserve") setSelection(this, follow(old.start, from), follow(old.end, newEnd));
    else setSelection(this, selectMode === "end" ? newEnd : from, selectMode === "start" ? from : newEnd);
  },
};

module.exports = { selectedTextOf, selectionMembers, selectionOf, setSelection };
