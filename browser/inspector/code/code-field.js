// The see-through text area that lies on the editor's listing and takes the keys.

import { change, draft, moveSelection } from "inspector/code/draft.js";
import { breakLine, closeBracket, deleteLevel, indent, outdent, tab } from "inspector/code/indentation.js";
import { h } from "inspector/dom.js";
import { say } from "inspector/language.js";

/** @import { Selected } from "inspector/code/draft.js" */

const LETTER = /[\p{L}\p{N}_$]/u;
const KEYSTROKES = ["insertText", "deleteContentBackward", "deleteContentForward"];

export class CodeField {
  element = h("textarea", {
    "aria-label": say("editor.code"),
    "aria-description": say("editor.tab-key"),
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    wrap: "off",
  });
  #changed;
  /** Tab indents, except after Escape and for someone who is only tabbing through the page. */
  #tabLeaves = false;
  /** The keystrokes that one undo takes back. */
  #word = { inputType: "", endsInLetter: false };

  /** @param {() => void} changed Called after each change to the draft. @param {AbortSignal} signal */
  constructor(changed, signal) {
    this.#changed = changed;
    const field = this.element;
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    field.addEventListener("input", () => (change(this.#selected(), this.#word), changed()));
    field.addEventListener("compositionstart", () => this.#startWord("composition"));
    field.addEventListener("pointerdown", () => (this.#tabLeaves = false));
    const noteArrival = (/** @type {KeyboardEvent} */ event) => {
      if (event.target !== field) this.#tabLeaves = event.key === "Tab";
    };
    addEventListener("keydown", noteArrival, { signal });
    this.show();
  }

  /** Catches up with a change to the draft that was made elsewhere. */
  show() {
    if (this.element.value === draft.code) return;
    this.element.value = draft.code;
    this.element.setSelectionRange(draft.start, draft.end);
  }

  /** @param {number} line @param {number} column */
  placeCaret(line, column) {
    const before = draft.code.split("\n").slice(0, line - 1);
    const offset = before.reduce((sum, text) => sum + text.length + 1, column - 1);
    this.element.focus();
    this.element.setSelectionRange(offset, offset);
  }

  /** @returns {Selected} */
  #selected() {
    const { value, selectionStart, selectionEnd } = this.element;
    return { code: value, start: selectionStart, end: selectionEnd };
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    if (isComposing || key === "Shift") return;
    if (key !== "Tab") this.#tabLeaves = key === "Escape";
    const isCommand = (ctrlKey || metaKey) && !altKey;
    if (key === "Tab" && !isCommand && !this.#tabLeaves) this.#edit(event, shiftKey ? outdent : tab);
    else if (key === "]" && isCommand) this.#edit(event, indent);
    else if (key === "[" && isCommand) this.#edit(event, outdent);
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const { inputType, data, isComposing } = event;
    if (isComposing) return;
    this.#followWord(event);
    if (inputType === "insertLineBreak") this.#edit(event, breakLine);
    else if (inputType === "deleteContentBackward") this.#edit(event, deleteLevel);
    else if (inputType === "insertText" && data && /^[})\]]$/.test(data))
      this.#edit(event, (selected) => closeBracket(selected, data));
  }

  /** A word ends at the first sign after its letters, or when the caret or the kind of edit changes. @param {InputEvent} event */
  #followWord({ inputType, data }) {
    const { code, start, end } = this.#selected();
    const character = data ?? code.charAt(inputType === "deleteContentBackward" ? start - 1 : start);
    const isLetter = LETTER.test(character);
    const goesOn =
      KEYSTROKES.includes(inputType) &&
      inputType === this.#word.inputType &&
      character.length === 1 &&
      start === draft.start &&
      end === start &&
      (isLetter || !this.#word.endsInLetter);
    if (!goesOn) this.#startWord(character.length === 1 ? inputType : "");
    this.#word.endsInLetter = isLetter;
  }

  /** @param {string} inputType */
  #startWord(inputType) {
    moveSelection(this.element.selectionStart, this.element.selectionEnd);
    this.#word = { inputType, endsInLetter: false };
  }

  /**
   * @param {Event} event
   * @param {(selected: Selected) => Selected | undefined} edit Gives nothing to leave the event to the browser.
   */
  #edit(event, edit) {
    const edited = edit(this.#selected());
    if (!edited) return;
    event.preventDefault();
    if (edited.code === draft.code) return;
    this.#startWord("");
    change(edited);
    this.#changed();
  }
}
