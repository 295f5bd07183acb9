import { boot } from "inspector/boot.js";
import { CodePane } from "inspector/code/code-pane.js";
import { currentProgram, isCurrent } from "inspector/code/draft.js";
import { Editor } from "inspector/code/editor.js";
import { fill, h } from "inspector/dom.js";
import { shorten, withoutShellAdvice } from "inspector/format.js";
import { say } from "inspector/language.js";
import { record } from "inspector/server.js";
import { Run, session } from "inspector/session.js";
import { play } from "inspector/steps/player.js";
import { isPlayground, siteOfError } from "inspector/trace/sites.js";
import { button, notice, placeholder } from "inspector/widgets/controls.js";
import { Slot } from "inspector/widgets/slot.js";

/** @type {Run | undefined} */
let lastRun;

/** @type {View} */
export function stepsView(signal) {
  return boot.mode === "live" ? playground(signal) : savedSteps(signal);
}

/** @param {AbortSignal} signal */
function savedSteps(signal) {
  const run = /** @type {Run} */ (session.run);
  const code = new CodePane();
  const host = h("div", "column");
  const [firstFile] = run.trace.sources.keys();
  if (firstFile) code.showFile(run.trace, firstFile);
  queueMicrotask(() => play(host, run, code, signal));
  return h("div", firstFile ? "view split" : "view", firstFile && code.element, host);
}

/** @param {AbortSignal} signal */
function playground(signal) {
  const slot = new Slot(signal);
  const errors = h("div", "contents");
  const editor = new Editor(say("editor.run"), start, invite, signal);
  editor.pane.element.after(errors);

  /** An edit makes the recording's line numbers wrong, so it leaves the stage. */
  function invite() {
    slot.renew();
    fill(errors);
    fill(slot.element, placeholder(say("editor.invitation"), h("p", {}, say("editor.how"))));
  }

  function start() {
    const program = currentProgram();
    fill(errors);
    const work = async (/** @type {AbortSignal} */ stop) => {
      const recording = await record(program, stop);
      for (const { name, args } of recording.traceEvents)
        if (name === "uncaught") args.text = withoutShellAdvice(args.text);
      return new Run(recording, program);
    };
    slot.load(say("editor.running"), work, (run, stop) => {
      if (document.activeElement === editor.button)
        document.querySelector("main")?.focus({ preventScroll: true });
      show(run, stop);
    });
  }

  /** @param {Run} run @param {AbortSignal} stop */
  function show(run, stop) {
    lastRun = run;
    const error = run.trace.events.find((event) => event.name === "uncaught");
    const neverRan = error && !run.trace.events.some((event) => event.cat === "step");
    if (neverRan) run.time = error.ts;
    if (error) fill(errors, errorNotice(error, editor));
    editor.showFailure(run.recording.failed_command);
    play(slot.element, run, editor.pane, stop);
  }

  const earlier = lastRun;
  if (earlier && isCurrent(earlier.program)) queueMicrotask(() => show(earlier, slot.renew()));
  else invite();
  return h("div", "view split", editor.element, slot.element);
}

/** @param {TraceEvent} error @param {Editor} editor */
function errorNotice(error, editor) {
  const site = siteOfError(error);
  const text = shorten(error.args.text.replace(/\n\s+at .*/g, ""), 400);
  const jump =
    site &&
    isPlayground(site.url) &&
    button(say("editor.line", { line: site.line }), () => {
      editor.listing.mark(site.line, "error");
      editor.field.placeCaret(site.line, site.column);
    });
  return notice("error", h("span", "verbatim", text), jump);
}
