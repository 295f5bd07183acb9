import { describeFailure } from "inspector/code/editor.js";
import { h } from "inspector/dom.js";
import { hasContent, markupDifference, Pictures } from "inspector/explore/page-preview.js";
import { formatCount, shorten, withoutShellAdvice } from "inspector/format.js";
import { say, translated } from "inspector/language.js";
import { consoleList, drawConsole } from "inspector/widgets/console.js";
import { button, notice } from "inspector/widgets/controls.js";

const CONTROLS_SHOWN = 10;

/** @param {number} index */
export function outcomeName(index) {
  return say("outcomes.name", { number: index + 1 });
}

/** @param {Outcome} outcome */
export function changesOf({ changes, changes_words: words }) {
  return changes.length ? (words?.map(translated) ?? changes) : [say("outcomes.natural-order")];
}

/**
 * @param {Program} program
 * @param {Exploration} found
 * @param {(pair: number[]) => void} compare
 * @param {AbortSignal} signal
 */
export function outcomeList(program, found, compare, signal) {
  const { outcomes } = found;
  const several = outcomes.length > 1;
  let chosen = [0, 1];
  const compareChosen = () => compare(chosen.toSorted((a, b) => a - b));
  const open = button(say("outcomes.compare"), compareChosen, { class: "primary compare" });
  const boxes = outcomes.map((_, index) =>
    h("input", { type: "checkbox", checked: index < 2, onchange: () => choose(index) }),
  );

  /** A third choice replaces the oldest. @param {number} index */
  function choose(index) {
    chosen = boxes[index].checked ? [...chosen, index].slice(-2) : chosen.filter((each) => each !== index);
    boxes.forEach((box, each) => (box.checked = chosen.includes(each)));
    open.disabled = chosen.length < 2;
  }

  const pictures = new Pictures(program, signal);
  const cards = outcomes.map((outcome, index) => {
    const { dom } = outcome;
    const otherDom = outcomes.find((other) => other.dom && other.dom !== dom)?.dom;
    return h(
      "li",
      "panel outcome",
      h("h2", {}, h("label", {}, several && boxes[index], outcomeName(index))),
      h(
        "ul",
        "changes",
        changesOf(outcome).map((change) => h("li", {}, change)),
      ),
      endingOf(outcome),
      outputOf(outcome, outcomes[0]),
      dom &&
        (otherDom || (program.kind === "html" && hasContent(dom)) || outcome.controls.length > 0) &&
        pictures.of(outcome),
      dom && otherDom && markupDifference(dom, otherDom),
      controlsOf(outcome, outcomes),
      h("details", "token", h("summary", {}, say("outcomes.token")), h("code", {}, outcome.schedule)),
    );
  });
  const title = h("h1", { role: "status" }, say("outcomes.count", { count: outcomes.length }));
  return [
    h("div", "bar", title, h("span", "spacer"), several && open),
    extentOf(found),
    h("ol", "outcomes", cards),
  ];
}

/** How much of the search was done, and what it could not vary. @param {Exploration} found */
function extentOf({ runs, exhausted, depth, left_out: leftOut = [], outcomes }) {
  const tried = say("outcomes.runs", { count: runs === 1 ? 1 : formatCount(runs) });
  if (exhausted) return h("p", "faint extent", say("outcomes.exhausted", { runs: tried }));
  const extent = outcomes.length
    ? say("outcomes.not-exhausted", { runs: tried })
    : say("outcomes.no-run-ended");
  const gaps = leftOut.map(({ text, words }) => h("li", {}, words ? translated(words) : text));
  return notice(
    "warning",
    h(
      "div",
      "extent",
      h("p", {}, extent, depth ? say("outcomes.depth", { count: depth }) : ""),
      gaps.length > 0 && [h("p", {}, say("outcomes.left-out")), h("ul", "left-out", gaps)],
    ),
  );
}

/** @param {Outcome} outcome */
function endingOf({ ending, ending_words: words, failed_command: failed }) {
  if (failed) return notice("warning", describeFailure(failed));
  return ending && notice("error", words ? translated(words) : ending);
}

/** What form controls hold is not in the markup. @param {Outcome} outcome @param {Outcome[]} all */
function controlsOf({ controls }, all) {
  const own = controls.filter((control) => !all.every((other) => other.controls.includes(control)));
  const items = own
    .slice(0, CONTROLS_SHOWN)
    .map((control) => h("li", {}, h("code", {}, shorten(control, 300))));
  const more = own.length > CONTROLS_SHOWN && h("li", "faint", `+${own.length - CONTROLS_SHOWN}`);
  return (
    own.length > 0 &&
    h("div", "form-state", h("small", {}, say("outcomes.controls")), h("ul", {}, items, more))
  );
}

/** Lines that differ from those of the first outcome stand out. @param {Outcome} outcome @param {Outcome} first */
function outputOf({ console, warnings, errors }, first) {
  const lines = [
    ...console.map((text, index) => ({ level: "log", text, fresh: text !== first.console[index] })),
    ...warnings.map((text, index) => ({ level: "warn", text, fresh: text !== first.warnings[index] })),
    ...errors.map((text) => ({ level: "uncaught", text: withoutShellAdvice(text) })),
  ];
  const output = consoleList();
  drawConsole(output, lines);
  return lines.length > 0 && output;
}
