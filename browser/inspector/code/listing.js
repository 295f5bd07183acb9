import { tokenize } from "inspector/code/tokens.js";
import { fill, h, reveal } from "inspector/dom.js";
import { say } from "inspector/language.js";

const LONGEST_COLOURED_TEXT = 100_000;

/** Numbered, coloured code with one marked line. */
export class Listing {
  #lines = h("div", "lines");
  /** @type {Element | undefined} */
  #marked;

  /** @param {string} text @param {HTMLTextAreaElement} [field] Lies on top, and makes it an editor. */
  constructor(text, field) {
    const region = field ? {} : { "aria-label": say("editor.code"), role: "region", tabindex: 0 };
    if (field) this.#lines.ariaHidden = "true";
    this.element = h("div", { class: "listing", ...region }, h("div", "sheet", this.#lines, field));
    this.draw(field ? text : text.replace(/\r\n?/g, "\n").trimEnd());
  }

  /** @param {number} line */
  textOf(line) {
    return this.#lines.children[line - 1]?.textContent;
  }

  /** @param {string} text */
  draw(text) {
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

  /** Scrolls to the place that follows `textBefore`. @param {string} textBefore */
  revealCaret(textBefore) {
    const lines = textBefore.split("\n");
    reveal(this.element, this.#lines.children[lines.length - 1]);
    if (!lines[lines.length - 1].trim()) this.element.scrollLeft = 0;
  }
}
