// The browser process on top, a wire down to each child, and a card for each child.

import { h, setText, svg } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { ProcessCard } from "inspector/processes/card.js";
import { keyOf } from "inspector/processes/facts.js";
import { drawWires } from "inspector/processes/wires.js";
import { processName } from "inspector/trace/words.js";

/** @import { Facts } from "inspector/processes/facts.js" */

export class ProcessMap {
  /** By `keyOf`. @type {Map<string, ProcessCard>} */
  cards = new Map();
  #pid = h("span", "numbers");
  #children = h("ol", "children");
  #wires = svg("svg", { class: "wires", "aria-hidden": "true" });
  #resizes = new ResizeObserver(() => this.#drawWires());
  browser = h(
    "div",
    { class: "panel browser-process", "data-role": "browser" },
    h("h2", {}, processName({ kind: "browser" })),
    this.#pid,
    h("span", "faint", say("processes.browser-job")),
  );
  element = h("div", "process-map", this.browser, h("div", "wired", this.#wires, this.#children));

  /** Makes, updates and removes cards to match. @param {number} browserPid @param {Facts[]} children */
  update(browserPid, children) {
    setText(this.#pid, browserPid ? `pid ${browserPid}` : "");
    const keys = children.map(keyOf);
    for (const [key, card] of this.cards) {
      if (keys.includes(key)) continue;
      this.#resizes.unobserve(card.element);
      card.element.remove();
      this.cards.delete(key);
    }
    children.forEach((facts, index) => {
      const card = this.cards.get(keys[index]) ?? new ProcessCard();
      this.cards.set(keys[index], card);
      const occupant = this.#children.children[index] ?? null;
      if (occupant !== card.element) this.#children.insertBefore(card.element, occupant);
      card.update(facts);
      this.#resizes.observe(card.element);
    });
    this.#resizes.observe(this.element);
    const wide = this.#children.querySelectorAll(".child[data-shared]").length;
    this.element.style.setProperty("--cards", `${children.length + wide}`);
    this.#drawWires();
  }

  #drawWires() {
    if (!this.element.isConnected) return;
    const stretches = /** @type {HTMLElement[]} */ ([...this.#children.querySelectorAll(".wire")]);
    drawWires(this.#wires, stretches, parseFloat(getComputedStyle(this.#children).columnGap));
  }
}
