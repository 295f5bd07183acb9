import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { recall, remember } from "inspector/preferences.js";
import { focusOn } from "inspector/session.js";
import { JointStory } from "inspector/steps/joint-story.js";
import { steppableProcesses } from "inspector/steps/moments.js";
import { Stage } from "inspector/steps/stage.js";
import { bisect } from "inspector/trace/trace.js";
import { processName } from "inspector/trace/words.js";
import { placeholder, select, toggle } from "inspector/widgets/controls.js";
import { limitNotices } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";
import { Transport } from "inspector/widgets/transport.js";

/** @import { CodePane } from "inspector/code/code-pane.js" */
/** @import { Run } from "inspector/session.js" */

/**
 * Fills `host` with a stage and its transport, opened at `run.time`.
 * @param {HTMLElement} host
 * @param {Run} run
 * @param {CodePane} code
 * @param {AbortSignal} signal
 * @param {{offersProcesses?: boolean}} options Whether the reader may choose to follow one process.
 */
export function play(host, run, code, signal, { offersProcesses = true } = {}) {
  const processes = steppableProcesses(run.trace);
  if (processes.length === 0) {
    const nothing = placeholder(say("controls.nothing-ran"));
    return fill(host, limitNotices(run), nothing);
  }
  focusOn(run);
  const slot = new Slot(signal, host);
  const showsAll = () => run.showsAllProcesses || !offersProcesses;
  const lastSeen = () => processes.find((each) => each.pid === run.pid) ?? processes[0];

  /** @param {string} name */
  function redrawKeepingFocus(name) {
    draw();
    /** @type {HTMLElement | null} */ (host.querySelector(name))?.focus();
  }

  function options() {
    const choose = (/** @type {string} */ value) => {
      run.showsAllProcesses = value === "all";
      if (!run.showsAllProcesses) run.pid = Number(value);
      redrawKeepingFocus("select");
    };
    /** @type {[string, string][]} */
    const names = processes.map((each) => [`${each.pid}`, `${processName(each)} · ${each.pid}`]);
    names.push(["all", say("controls.all-processes")]);
    const chosen = run.showsAllProcesses ? "all" : `${lastSeen().pid}`;
    const change = (/** @type {boolean} */ on) => (
      remember("everything", on),
      redrawKeepingFocus("[name=everything]")
    );
    return [
      offersProcesses && processes.length > 1 && select(say("controls.process"), names, chosen, choose),
      toggle(say("controls.internals"), recall("everything", false), change, "everything"),
    ];
  }

  function draw() {
    const joint = new JointStory(run, showsAll() ? processes : [lastSeen()], recall("everything", false));
    const stage = new Stage(run, joint, code);
    const show = (/** @type {number} */ index, /** @type {boolean} */ adjacent) => {
      const { story, moment } = joint.turns[index];
      run.moveTo(moment.time, story.process.pid);
      stage.show(index, adjacent);
    };
    const transport = new Transport(joint.turns.length, show, slot.renew());
    const bar = h("div", "bar", transport.element, options());
    fill(host, limitNotices(run), h("div", "dock", bar, stage.narration), stage.panels);
    run.keepingPlace(() =>
      transport.go(bisect(joint.turns, ({ moment }) => moment.time >= (run.time ?? -Infinity))),
    );
  }

  draw();
}
