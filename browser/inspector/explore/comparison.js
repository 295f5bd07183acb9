import { CodePane } from "inspector/code/code-pane.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { changesOf, outcomeName } from "inspector/explore/outcomes.js";
import { partingOf } from "inspector/explore/parting.js";
import { say } from "inspector/language.js";
import { record } from "inspector/server.js";
import { Run } from "inspector/session.js";
import { JointStory } from "inspector/steps/joint-story.js";
import { steppableProcesses } from "inspector/steps/moments.js";
import { Stage } from "inspector/steps/stage.js";
import { button, icon } from "inspector/widgets/controls.js";
import { limitNotices } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";
import { Transport } from "inspector/widgets/transport.js";

/**
 * Replays two outcomes, and steps through them together from where they part.
 * @param {Slot} outer
 * @param {Program} program
 * @param {Exploration} found
 * @param {number[]} pair
 * @param {() => void} back
 */
export function comparison(outer, program, { outcomes }, pair, back) {
  const slot = new Slot(outer.renew());
  const controls = h("div", "contents");
  const leave = button([icon("back"), say("steps.outcomes")], back);
  fill(outer.element, h("div", "bar", leave, controls), slot.element);
  document.querySelector("main")?.focus({ preventScroll: true });

  /** @param {AbortSignal} signal */
  function replayBoth(signal) {
    const replay = async (/** @type {Outcome} */ { recording, schedule }) =>
      new Run(recording ?? (await record({ ...program, schedule }, signal)), program);
    return Promise.all(pair.map((index) => replay(outcomes[index])));
  }

  slot.load(say("steps.replaying"), replayBoth, (runs, signal) => {
    const stories = runs.map((run) => new JointStory(run, steppableProcesses(run.trace), false));
    const partings = partingOf(stories);
    const origin = Math.max(...partings);
    const after = Math.max(...stories.map((story, side) => story.turns.length - partings[side]));
    const sides = runs.map((run, side) => {
      const code = new CodePane(new Listing(program.code));
      const stage = new Stage(run, stories[side], code);
      const changes = changesOf(outcomes[pair[side]]).join("; ");
      const title = h("h2", { title: changes }, outcomeName(pair[side]), h("small", {}, changes));
      const body = h("div", "side-body", code.element, stage.panels);
      return { stage, element: h("section", "column side", title, limitNotices(run), stage.narration, body) };
    });
    const both = h(
      "div",
      "side-by-side",
      sides.map((side) => side.element),
    );

    /** @param {number} index @param {boolean} adjacent */
    function show(index, adjacent) {
      both.classList.toggle("parting", index === origin);
      sides.forEach(({ stage }, side) => {
        const own = index - origin + partings[side];
        stage.show(Math.max(0, Math.min(stories[side].turns.length - 1, own)), adjacent);
      });
    }

    const transport = new Transport(origin + after, show, signal);
    fill(
      controls,
      transport.element,
      button(say("steps.first-difference"), () => transport.go(origin)),
    );
    fill(slot.element, both);
    transport.go(origin);
  });
}
