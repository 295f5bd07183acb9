import { tokenize } from "inspector/code/tokens.js";
import { fill, h, reveal } from "inspector/dom.js";
import { t } from "inspector/language.js";

const LONGEST_COLOURED_TEXT = 100_000;

/** Numbered, coloured code with one marked line. With `onEdit`, a see-through text area lies on top. */
export class Listing {
  #lines = h("div", "lines");
  /** @type {HTMLTextAreaElement | undefined} */
  #field;
  /** @type {Element | undefined} */
  #marked;

  /** @param {string} text @param {(text: string) => void} [onEdit] */
  constructor(text, onEdit) {
    const label = { "aria-label": t("Code", "代码") };
    if (onEdit) {
      const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
      const field = (this.#field = h("textarea", { ...label, ...plain, onkeydown: keepIndentation }));
      field.value = text;
      field.addEventListener("input", () => (this.#draw(field.value), onEdit(field.value)));
      this.#lines.ariaHidden = "true";
    }
    const focusable = onEdit ? {} : { ...label, role: "region", tabindex: 0 };
    this.element = h("div", { class: "listing", ...focusable }, h("div", "sheet", this.#lines, this.#field));
    this.#draw(onEdit ? text : text.replace(/\r\n?/g, "\n").trimEnd());
  }

  /** @param {string} text */
  #draw(text) {
    const lines = [h("div", "line")];
    const tokens = text.length > LONGEST_COLOURED_TEXT ? [{ type: "", text }] : tokenize(text);
    for (const token of tokens) {
      token.text.split("\n").forEach((part, index) => {
        if (index > 0) lines.push(h("div", "line"));
        if (part) lines[lines.length - 1].append(token.type ? h("span", token.type, part) : part);
      });
    }
    fill(this.#lines, lines);
  }

  /** @param {number | undefined} line @param {"current" | "error"} [style] */
  mark(line, style = "current") {
    this.#marked?.removeAttribute("data-mark");
    this.#marked = line ? this.#lines.children[Math.min(line, this.#lines.children.length) - 1] : undefined;
    if (!this.#marked) return;
    this.#marked.setAttribute("data-mark", style);
    reveal(this.element, this.#marked);
  }

  /** @param {number} line @param {number} column */
  placeCaret(line, column) {
    if (!this.#field) return;
    const before = this.#field.value.split("\n").slice(0, line - 1);
    const offset = before.reduce((sum, text) => sum + text.length + 1, column - 1);
    this.#field.focus();
    this.#field.setSelectionRange(offset, offset);
  }
}

/** Tab is left alone, so that the keyboard can leave the editor. @param {KeyboardEvent} event */
function keepIndentation(event) {
  if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
  const field = /** @type {HTMLTextAreaElement} */ (event.target);
  const before = field.value.slice(0, field.selectionStart);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const indentation = (/^[ \t]*/.exec(line)?.[0] ?? "") + (/[{([]$/.test(line) ? "  " : "");
  // Unlike setting the value, this keeps the undo history.
  if (document.execCommand("insertText", false, `\n${indentation}`)) event.preventDefault();
}
