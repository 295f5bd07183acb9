import { fill, h } from "inspector/dom.js";
import { messageOf } from "inspector/format.js";
import { say } from "inspector/language.js";
import { busy, button, notice, prose } from "inspector/widgets/controls.js";

/** A place whose content gets replaced. The old content's listeners, timers and requests end with it. */
export class Slot {
  #outer;
  #current = new AbortController();

  /** @param {AbortSignal} outer @param {HTMLElement} element */
  constructor(outer, element = h("div", "column")) {
    this.#outer = outer;
    this.element = element;
  }

  /** Ends the present content, and gives the signal for the next. */
  renew() {
    this.#current.abort();
    this.#current = new AbortController();
    return AbortSignal.any([this.#outer, this.#current.signal]);
  }

  /**
   * Shows `waiting` while `work` is under way, and then its result or its error.
   * @template T
   * @param {string} waiting
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @param {(result: T, signal: AbortSignal) => void} show
   */
  async load(waiting, work, show) {
    const signal = this.renew();
    fill(this.element, busy(waiting));
    try {
      const result = await work(signal);
      if (!signal.aborted) show(result, signal);
    } catch (error) {
      if (signal.aborted) return;
      const retry = button(say("controls.try-again"), () => this.load(waiting, work, show));
      fill(this.element, notice("error", h("span", {}, prose(messageOf(error))), retry));
    }
  }
}
