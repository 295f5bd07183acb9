import { fill, h, reveal } from "inspector/dom.js";
import { formatTime } from "inspector/format.js";
import { withFlights } from "inspector/steps/chips.js";
import { Machine } from "inspector/steps/machine.js";
import { narrate } from "inspector/steps/narration.js";
import { parseSite } from "inspector/trace/sites.js";

/** @import { CodePane } from "inspector/code/code-pane.js" */
/** @import { Run } from "inspector/session.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */

/** Shows one moment of a story: in words, in the panels, and as a line of the code. */
export class Stage {
  #story;
  #code;
  #machine;
  #words = h("p", { "aria-live": "polite" });
  #clock = h("span", "clock");

  /** @param {Run} run @param {Story} story @param {CodePane} code */
  constructor(run, story, code) {
    this.#story = story;
    this.#code = code;
    this.#machine = new Machine(story, run.program && Boolean(run.program.node10));
    this.narration = h("div", "narration", this.#words, this.#clock);
    this.panels = this.#machine.element;
  }

  /** @param {number} index @param {boolean} animate */
  show(index, animate) {
    const { moments, trace } = this.#story;
    const moment = moments[index];
    const running = (moment.thread && moment.stacks.get(moment.thread)) ?? [...moment.stacks.values()][0];
    const site = moment.site ?? parseSite(running?.frames[0]?.site);
    fill(this.#words, narrate(this.#story, moment));
    this.narration.dataset.type = moment.type;
    this.#clock.textContent = moment.event ? formatTime(moment.time) : "";
    this.#code.mark(trace, site, moment.event?.name === "uncaught" ? "error" : "current");
    this.#fitNarration();
    const redraw = () => (this.#machine.show(moment), this.#revealQueue(moment));
    if (animate) withFlights(this.panels, redraw);
    else redraw();
  }

  /** Its box keeps one height, so that nothing moves from step to step. A long sentence gets smaller type. */
  #fitNarration() {
    this.narration.classList.remove("long");
    this.narration.classList.toggle("long", this.#words.scrollHeight > this.#words.clientHeight);
  }

  /** A small screen may not have room for every queue. @param {Moment} moment */
  #revealQueue({ job, effects }) {
    const source = (effects.find((effect) => effect.job)?.job ?? job)?.source;
    const row = source && this.panels.querySelector(`.queue[data-source="${CSS.escape(source)}"]`);
    if (row && row.parentElement) reveal(row.parentElement, row);
  }
}
