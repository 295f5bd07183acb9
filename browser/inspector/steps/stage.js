import { h, reveal } from "inspector/dom.js";
import { formatTime } from "inspector/format.js";
import { withFlights } from "inspector/steps/chips.js";
import { Machine } from "inspector/steps/machine.js";
import { narrate } from "inspector/steps/narration.js";
import { parseSite } from "inspector/trace/sites.js";
import { roleOf } from "inspector/trace/trace.js";
import { processName } from "inspector/trace/words.js";
import { Narration } from "inspector/widgets/narration.js";

/** @import { CodePane } from "inspector/code/code-pane.js" */
/** @import { Run } from "inspector/session.js" */
/** @import { JointStory } from "inspector/steps/joint-story.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */

/** Shows one moment of a story: in words, in the panels, and as a line of the code. */
export class Stage {
  #run;
  #joint;
  #code;
  /** @type {Map<Story, Machine>} */
  #machines = new Map();
  #narration = new Narration();
  narration = this.#narration.element;

  /** @param {Run} run @param {JointStory} joint @param {CodePane} code */
  constructor(run, joint, code) {
    this.#run = run;
    this.#joint = joint;
    this.#code = code;
    this.panels = this.#machineOf(joint.turns[0].story).element;
  }

  /** @param {Story} story */
  #machineOf(story) {
    const { program } = this.#run;
    const machine =
      this.#machines.get(story) ??
      new Machine(story, program && Boolean(program.node10), this.#joint.stories);
    this.#machines.set(story, machine);
    return machine;
  }

  /** @param {number} index @param {boolean} animate */
  show(index, animate) {
    const { story, moment } = this.#joint.turns[index];
    const { trace, process } = story;
    const machine = this.#machineOf(story);
    const staysInProcess = machine.element === this.panels;
    if (!staysInProcess) this.panels.replaceWith(machine.element);
    this.panels = machine.element;
    const isNamed = this.#joint.stories.length > 1 && moment.type !== "start" && moment.type !== "end";
    const running = (moment.thread && moment.stacks.get(moment.thread)) ?? [...moment.stacks.values()][0];
    const site = moment.site ?? parseSite(running?.frames[0]?.site);
    const actor = isNamed && h("b", "actor", `${processName(process)} `);
    this.narration.dataset.type = moment.type;
    this.#narration.show(moment.event ? formatTime(moment.time) : "", actor, narrate(story, moment));
    this.#code.mark(trace, site, moment.event?.name === "uncaught" ? "error" : "current");
    const redraw = () => (machine.show(moment), this.#revealSubject(moment));
    if (animate && staysInProcess) withFlights(this.panels, redraw);
    else redraw();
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
