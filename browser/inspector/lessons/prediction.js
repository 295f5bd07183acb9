// The learner puts the run's console lines in order, and is then shown where the run went otherwise.

import { fill, h } from "inspector/dom.js";
import { t } from "inspector/language.js";
import { button } from "inspector/widgets/controls.js";

/** @import { Run } from "inspector/session.js" */

/** @param {Run} run */
function printedBy(run) {
  return run.trace.events.filter((event) => event.cat === "console");
}

/** @param {Run} run */
export function canPredict(run) {
  return printedBy(run).length > 1;
}

/** An order that comes from the words alone, and so tells nothing. @param {string} text */
function scramble(text) {
  return [...text].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x9e3779b1) >>> 0, 1);
}

/**
 * @param {Run} run
 * @param {() => void} explain Called once the answer is out.
 * @param {(time: number | undefined) => void} watch Leaves for the steps, at that time.
 */
export function prediction(run, explain, watch) {
  const printed = printedBy(run);
  const choices = printed.toSorted((a, b) => scramble(a.args.text) - scramble(b.args.text));
  const element = h("section", "panel prediction");
  /** @type {TraceEvent[]} */
  const guess = [];

  function ask() {
    const pick = (/** @type {TraceEvent} */ line) => (guess.push(line), next());
    const open = choices.filter((line) => !guess.includes(line));
    const slots = printed.map((_, index) => h("li", guess[index] ? "" : "blank", guess[index]?.args.text));
    fill(
      element,
      h("h1", {}, t("What will it print?", "它会输出什么？")),
      h(
        "p",
        "faint",
        t("Read the code, then pick the lines in order.", "先读代码，再按输出的顺序依次点选。"),
      ),
      h(
        "div",
        "sides",
        side(
          t("Lines", "候选"),
          h(
            "div",
            "choices",
            open.map((line) => button(line.args.text, () => pick(line))),
          ),
        ),
        side(t("Your prediction", "你的预测"), h("ol", "order", slots)),
      ),
      h(
        "div",
        "bar",
        button(t("Undo", "撤销"), () => (guess.pop(), next()), { disabled: guess.length === 0 }),
        button(t("Skip, and watch it run", "跳过，直接看运行"), () => watch(undefined), { class: "skip" }),
      ),
    );
  }

  function judge() {
    const parting = printed.findIndex((line, index) => line.args.text !== guess[index].args.text);
    const list = (/** @type {TraceEvent[]} */ lines, /** @type {string} */ atParting) => {
      const state = (/** @type {number} */ index) =>
        parting < 0 || index < parting ? "right" : index === parting ? atParting : "";
      return h(
        "ol",
        "order",
        lines.map((line, index) => h("li", state(index), line.args.text)),
      );
    };
    const wrong = parting >= 0;
    const verdict = wrong
      ? t(
          `The run went otherwise at output line ${parting + 1}`,
          `从第 ${parting + 1} 条输出起，实际运行和你想的不同`,
        )
      : t("Right, every line", "完全正确");
    const fromStart = t("Step through it", "从头单步执行");
    fill(
      element,
      h("h1", { role: "status" }, verdict),
      h(
        "div",
        "sides",
        side(t("Your prediction", "你的预测"), list(guess, "wrong")),
        side(t("The run", "实际运行"), list(printed, "instead")),
      ),
      h(
        "div",
        "bar",
        wrong &&
          button(t("Show me that step", "看看那一步"), () => watch(printed[parting].ts), {
            class: "primary",
          }),
        button(fromStart, () => watch(undefined), { class: wrong ? "" : "primary" }),
      ),
    );
    explain();
  }

  function next() {
    if (guess.length === printed.length) judge();
    else ask();
    element.querySelector("button")?.focus();
  }

  ask();
  return element;
}

/** @param {string} title @param {HTMLElement} content */
function side(title, content) {
  return h("div", {}, h("h2", {}, title), content);
}
