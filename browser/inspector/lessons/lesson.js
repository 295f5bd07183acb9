import { boot } from "inspector/boot.js";
import { CodePane } from "inspector/code/code-pane.js";
import { putInEditor } from "inspector/code/draft.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { say, translated } from "inspector/language.js";
import { numberOf } from "inspector/lessons/names.js";
import { canPredict, prediction } from "inspector/lessons/prediction.js";
import { programOf, progressOf } from "inspector/lessons/progress.js";
import { playTranscript } from "inspector/lessons/transcript.js";
import { recall, remember } from "inspector/preferences.js";
import { steppableProcesses } from "inspector/steps/moments.js";
import { play } from "inspector/steps/player.js";
import { button, icon, prose, setToggle, toggle } from "inspector/widgets/controls.js";
import { Slot } from "inspector/widgets/slot.js";

/** @import { Progress } from "inspector/lessons/progress.js" */
/** @import { Run } from "inspector/session.js" */

/** @param {Lesson} lesson @param {AbortSignal} signal */
export function lessonPage(lesson, signal) {
  const progress = progressOf(lesson);
  const isShell = lesson.kind === "shell";
  const paragraphs = translated(lesson.text).split(/\n\s*\n/);
  const text = h(
    "div",
    "lesson-text",
    paragraphs.map((each) => h("p", {}, prose(each))),
  );
  const code = new CodePane(new Listing(lesson.code));
  const transcript = h("ol", {
    class: "panel transcript",
    tabindex: 0,
    "aria-label": say("lesson.commands"),
  });
  const slot = new Slot(signal);
  const wantsPrediction = () => !isShell && !progress.revealed && recall("predict", true);
  // A phone has room for the explanation or for the panels. It opens on the first, and a step turns to the second.
  const reading = toggle(say("lesson.explanation"), true, () => {}, "reading");

  const toMap = h(
    "a",
    { class: "button to-map", href: "#processes/run", hidden: true },
    say("lesson.process-map"),
  );

  function start() {
    toMap.hidden = true;
    // The explanation would give the answer away.
    text.hidden = wantsPrediction();
    code.main?.mark(undefined);
    const { attempt } = progress;
    const load = async (/** @type {AbortSignal} */ stop) => {
      const run = await attempt.load(stop);
      return { run, possible: wantsPrediction() && canPredict(run) && (await attempt.possibleRuns(stop)) };
    };
    slot.load(say("lesson.running"), load, ({ run, possible }, stop) => {
      if (!possible) return step(run, stop);
      fill(
        slot.element,
        prediction(possible, attempt.guess, () => (text.hidden = false), watch),
      );
    });
  }

  /** @param {Run} run @param {number} [time] */
  function watch(run, time) {
    progress.revealed = true;
    progress.attempt.run = run;
    run.time = time;
    step(run, slot.renew());
    document.querySelector("main")?.focus({ preventScroll: true });
  }

  /** @param {Run} run @param {AbortSignal} stop */
  function step(run, stop) {
    text.hidden = false;
    toMap.hidden = isShell || steppableProcesses(run.trace).length < 2;
    if (isShell) playTranscript(transcript, slot.element, run, stop);
    else play(slot.element, run, code, stop, { offersProcesses: false });
  }

  const tools = h("div", "bar tools", reading, !isShell && toolsFor(lesson, progress, start, toMap));
  const left = h("div", "column", heading(lesson), text, isShell ? transcript : code.element, tools);
  const onstep = (/** @type {CustomEvent<number>} */ { detail: index }) => setToggle(reading, index === 0);
  start();
  return h("div", { class: "view split lesson", onstep }, left, slot.element);
}

/** @param {Lesson} lesson */
function heading(lesson) {
  const index = boot.lessons.indexOf(lesson);
  /** @param {Lesson | undefined} other @param {"back" | "forward"} direction @param {string} label */
  const link = (other, direction, label) => {
    const href = `#lessons/${other?.name ?? ""}`;
    return h("a", { class: "button quiet", href, "aria-label": label, title: label }, icon(direction));
  };
  const all = { class: "button quiet", href: "#lessons", title: say("lesson.all") };
  return h(
    "div",
    "lesson-heading",
    h("h1", {}, translated(lesson.title)),
    link(boot.lessons[index - 1], "back", say("lesson.previous")),
    h("a", all, `${numberOf(lesson)} / ${boot.lessons.length}`),
    link(boot.lessons[index + 1], "forward", say("lesson.next")),
  );
}

/** @param {Lesson} lesson @param {Progress} progress @param {() => void} restart @param {HTMLElement} toMap */
function toolsFor(lesson, progress, restart, toMap) {
  const isLive = boot.mode === "live";
  const predict = (/** @type {boolean} */ on) => {
    remember("predict", on);
    progress.revealed = false;
    progress.attempt.guess = [];
    restart();
  };
  const compare = (/** @type {boolean} */ on) => ((progress.node10 = on), restart());
  const edit = () => {
    putInEditor(programOf(lesson, progress.node10));
    location.hash = "#steps";
  };
  const explorable = isLive ? lesson.explore : lesson.exploration;
  const commands = lesson.commands.map((command) => h("code", {}, command));
  return [
    toggle(say("lesson.predict-first"), recall("predict", true), predict, "predict"),
    lesson.compare && toggle("Node 10", progress.node10, compare, "node10"),
    commands.length > 0 && h("span", "faint after-load", say("lesson.after-load"), commands),
    h("span", "spacer"),
    toMap,
    explorable &&
      h("a", { class: "button primary", href: `#explore/${lesson.name}` }, say("controls.explore")),
    isLive && button(say("lesson.edit"), edit, { class: "edit" }),
  ];
}
