import { fill, h } from "inspector/dom.js";

/** @import { Child } from "inspector/dom.js" */

/** The sentence for the step on show, and its time. */
export class Narration {
  #words = h("p", { "aria-live": "polite" });
  #clock = h("span", "clock");
  element = h("div", "narration", this.#words, this.#clock);

  /** Its box keeps one height, so that nothing moves from step to step. A long sentence gets smaller type. @param {string} time @param {Child[]} words */
  show(time, ...words) {
    fill(this.#words, ...words);
    this.#clock.textContent = time;
    this.element.classList.remove("long");
    this.element.classList.toggle("long", this.#words.scrollHeight > this.#words.clientHeight);
  }
}
