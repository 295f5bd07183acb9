import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { recall, remember } from "inspector/preferences.js";
import { focusOn } from "inspector/session.js";
import { steppableProcesses, Story } from "inspector/steps/moments.js";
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
 */
export function play(host, run, code, signal) {
  const processes = steppableProcesses(run.trace);
  if (processes.length === 0) {
    const nothing = placeholder(say("controls.nothing-ran"));
    return fill(host, limitNotices(run), nothing);
  }
  focusOn(run);
  const slot = new Slot(signal, host);
  let { pid } = processes.find((each) => each.pid === run.pid) ?? processes[0];

  /** @param {string} name */
  function redrawKeepingFocus(name) {
    draw();
    /** @type {HTMLElement | null} */ (host.querySelector(name))?.focus();
  }

  function options() {
    const choose = (/** @type {string} */ value) => (
      (pid = run.pid = Number(value)),
      redrawKeepingFocus("select")
    );
    const names = processes.map(
      (each) => /** @type {[string, string]} */ ([`${each.pid}`, `${processName(each)} · ${each.pid}`]),
    );
    const change = (/** @type {boolean} */ on) => (
      remember("everything", on),
      redrawKeepingFocus("[name=everything]")
    );
    return [
      processes.length > 1 && select(say("controls.process"), names, `${pid}`, choose),
      toggle(say("controls.internals"), recall("everything", false), change, "everything"),
    ];
  }

  function draw() {
    const story = new Story(run, pid, recall("everything", false));
    const stage = new Stage(run, story, code);
    const show = (/** @type {number} */ index, /** @type {boolean} */ adjacent) => {
      run.moveTo(story.moments[index].time, pid);
      stage.show(index, adjacent);
    };
    const transport = new Transport(story.moments.length, show, slot.renew());
    const bar = h("div", "bar", transport.element, options());
    fill(host, limitNotices(run), h("div", "dock", bar, stage.narration), stage.panels);
    run.keepingPlace(() =>
      transport.go(bisect(story.moments, (moment) => moment.time >= (run.time ?? -Infinity))),
    );
  }

  draw();
}
