import { boot } from "inspector/boot.js";
import { CodePane } from "inspector/code/code-pane.js";
import { putInEditor } from "inspector/code/editor.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { t, translated } from "inspector/language.js";
import { canPredict, prediction } from "inspector/lessons/prediction.js";
import { playTranscript } from "inspector/lessons/transcript.js";
import { recall, remember } from "inspector/preferences.js";
import { record } from "inspector/server.js";
import { Run } from "inspector/session.js";
import { play } from "inspector/steps/player.js";
import { button, icon, prose, toggle } from "inspector/widgets/controls.js";
import { Slot } from "inspector/widgets/slot.js";

/** @typedef {{node10: boolean, revealed: boolean, runs: Map<boolean, Run>}} Progress */

/** @type {Map<Lesson, Progress>} */
const progressByLesson = new Map();

/** @param {Lesson} lesson @param {boolean} node10 @returns {Program} */
export function programOf({ code, kind, commands }, node10) {
  return { code, kind, node10, commands };
}

/** @param {Lesson} lesson @param {Progress} progress @param {AbortSignal} signal */
async function runOf(lesson, { node10, runs }, signal) {
  const program = programOf(lesson, node10);
  const saved = node10 ? lesson.recordingNode10 : lesson.recording;
  const run = runs.get(node10) ?? new Run(saved ?? (await record(program, signal)), program);
  runs.set(node10, run);
  return run;
}

/** @param {Lesson} lesson @param {AbortSignal} signal */
export function lessonPage(lesson, signal) {
  const progress = progressByLesson.get(lesson) ?? { node10: false, revealed: false, runs: new Map() };
  progressByLesson.set(lesson, progress);
  const isShell = lesson.kind === "shell";
  const paragraphs = translated(lesson.text).split(/\n\s*\n/);
  const text = h(
    "div",
    "lesson-text",
    paragraphs.map((each) => h("p", {}, prose(each))),
  );
  const code = new CodePane(new Listing(lesson.code));
  const transcript = h("ol", { class: "panel transcript", tabindex: 0, "aria-label": t("Commands", "命令") });
  const slot = new Slot(signal);
  const wantsPrediction = () => !isShell && !progress.revealed && recall("predict", true);

  function start() {
    // The explanation would give the answer away.
    text.hidden = wantsPrediction();
    code.main?.mark(undefined);
    const waiting = t("Running the lesson for real…", "正在真实地运行这一课…");
    slot.load(waiting, (stop) => runOf(lesson, progress, stop), show);
  }

  /** @param {Run} run @param {AbortSignal} stop */
  function show(run, stop) {
    text.hidden = wantsPrediction() && canPredict(run);
    if (isShell) return playTranscript(transcript, slot.element, run, stop);
    if (!text.hidden) return play(slot.element, run, code, stop);
    const watch = (/** @type {number | undefined} */ time) => {
      progress.revealed = true;
      run.time = time;
      show(run, slot.renew());
      document.querySelector("main")?.focus({ preventScroll: true });
    };
    fill(
      slot.element,
      prediction(run, () => (text.hidden = false), watch),
    );
  }

  const tools = !isShell && toolbar(lesson, progress, start);
  const left = h("div", "column", heading(lesson), text, isShell ? transcript : code.element, tools);
  start();
  return h("div", "view split lesson", left, slot.element);
}

/** @param {Lesson} lesson */
function heading(lesson) {
  const index = boot.lessons.indexOf(lesson);
  /** @param {Lesson | undefined} other @param {"back" | "forward"} direction @param {string} label */
  const link = (other, direction, label) => {
    const href = `#lessons/${other?.name ?? ""}`;
    return h("a", { class: "button quiet", href, "aria-label": label, title: label }, icon(direction));
  };
  const all = { class: "button quiet", href: "#lessons", title: t("All lessons", "全部课程") };
  return h(
    "div",
    "lesson-heading",
    h("h1", {}, translated(lesson.title)),
    link(boot.lessons[index - 1], "back", t("Previous lesson", "上一课")),
    h("a", all, `${index + 1} / ${boot.lessons.length}`),
    link(boot.lessons[index + 1], "forward", t("Next lesson", "下一课")),
  );
}

/** @param {Lesson} lesson @param {Progress} progress @param {() => void} restart */
function toolbar(lesson, progress, restart) {
  const isLive = boot.mode === "live";
  const predict = (/** @type {boolean} */ on) => {
    remember("predict", on);
    progress.revealed = false;
    restart();
  };
  const compare = (/** @type {boolean} */ on) => ((progress.node10 = on), restart());
  const edit = () => {
    putInEditor(programOf(lesson, progress.node10));
    location.hash = "#steps";
  };
  const explorable = isLive ? lesson.explore : lesson.exploration;
  const commands = lesson.commands?.map((command) => h("code", {}, command)) ?? [];
  return h(
    "div",
    "bar",
    toggle(t("Predict first", "先预测"), recall("predict", true), predict, "predict"),
    lesson.compare && toggle("Node 10", progress.node10, compare, "node10"),
    commands.length > 0 && h("span", "faint", t("After load: ", "加载后："), commands),
    h("span", "spacer"),
    explorable && h("a", { class: "button primary", href: `#explore/${lesson.name}` }, t("Explore", "探索")),
    isLive && button(t("Edit", "编辑"), edit, { class: "edit" }),
  );
}
