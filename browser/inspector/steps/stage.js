import { fill, h, reveal } from "inspector/dom.js";
import { formatTime } from "inspector/format.js";
import { withFlights } from "inspector/steps/chips.js";
import { Machine } from "inspector/steps/machine.js";
import { narrate } from "inspector/steps/narration.js";
import { parseSite } from "inspector/trace/sites.js";
import { roleOf } from "inspector/trace/trace.js";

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
    const redraw = () => (this.#machine.show(moment), this.#revealSubject(moment));
    if (animate) withFlights(this.panels, redraw);
    else redraw();
  }

  /** Its box keeps one height, so that nothing moves from step to step. A long sentence gets smaller type. */
  #fitNarration() {
    this.narration.classList.remove("long");
    this.narration.classList.toggle("long", this.#words.scrollHeight > this.#words.clientHeight);
  }

  /** A small screen may not have room for every queue, timer and stack. @param {Moment} moment */
  #revealSubject({ effects, job, thread }) {
    const subject = effects.find((effect) => effect.job)?.job ?? job;
    const selectors = [
      thread && `.call[data-role="${roleOf(thread.name)}"]`,
      subject && `.queue[data-source="${CSS.escape(subject.source)}"]`,
      subject && `.waiting [data-job="${CSS.escape(`${subject.id}`)}"]`,
    ];
    for (const selector of selectors) {
      const part = selector && this.panels.querySelector(selector);
      if (part && part.parentElement) reveal(part.parentElement, part);
    }
  }
}
