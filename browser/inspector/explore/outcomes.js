import { h } from "inspector/dom.js";
import { formatCount, shorten } from "inspector/format.js";
import { t } from "inspector/language.js";
import { consoleList, drawConsole } from "inspector/widgets/console.js";
import { button, notice } from "inspector/widgets/controls.js";

/** @param {number} index */
export function outcomeName(index) {
  return t(`Outcome ${index + 1}`, `结果 ${index + 1}`);
}

/** @param {Outcome} outcome */
export function changesOf({ changes }) {
  return changes.length ? changes : [t("The natural order", "自然顺序")];
}

/** @param {Exploration} found @param {(pair: number[]) => void} compare */
export function outcomeList({ runs, exhausted, outcomes }, compare) {
  const several = outcomes.length > 1;
  let chosen = [0, 1];
  const open = button(
    t("Compare side by side", "并排对比"),
    () => compare(chosen.toSorted((a, b) => a - b)),
    {
      class: "primary compare",
    },
  );
  const boxes = outcomes.map((_, index) =>
    h("input", { type: "checkbox", checked: index < 2, onchange: () => choose(index) }),
  );

  /** A third choice replaces the oldest. @param {number} index */
  function choose(index) {
    chosen = boxes[index].checked ? [...chosen, index].slice(-2) : chosen.filter((each) => each !== index);
    boxes.forEach((box, each) => (box.checked = chosen.includes(each)));
    open.disabled = chosen.length < 2;
  }

  const count = outcomes.length;
  const title = count === 1 ? t("One outcome", "只有一种结果") : t(`${count} outcomes`, `${count} 种结果`);
  const tried = formatCount(runs);
  const extent = exhausted
    ? h(
        "span",
        "faint",
        t(
          `Every order that can differ was tried. Runs: ${tried}`,
          `所有可能不同的顺序都已尝试，共运行 ${tried} 次`,
        ),
      )
    : notice(
        "warning",
        t(`Stopped after ${tried} runs: there may be more.`, `运行 ${tried} 次后停止，可能还有其他结果。`),
      );
  const pagesDiffer = new Set(outcomes.map((outcome) => outcome.dom)).size > 1;
  const cards = outcomes.map((outcome, index) =>
    card(outcome, outcomes[0], pagesDiffer, h("label", {}, several && boxes[index], outcomeName(index))),
  );
  return [
    h("div", "bar", h("h1", { role: "status" }, title), extent, h("span", "spacer"), several && open),
    h("ol", "outcomes", cards),
  ];
}

/** @param {Outcome} outcome @param {Outcome} first @param {boolean} withPage @param {HTMLElement} title */
function card(outcome, first, withPage, title) {
  const output = consoleList();
  drawConsole(output, [
    ...outcome.console.map((text, index) => ({ level: "log", text, fresh: text !== first.console[index] })),
    ...outcome.warnings.map((text, index) => ({
      level: "warn",
      text,
      fresh: text !== first.warnings[index],
    })),
    ...outcome.errors.map((text) => ({ level: "uncaught", text })),
  ]);
  return h(
    "li",
    "panel outcome",
    h("h2", {}, title),
    h(
      "ul",
      "changes",
      changesOf(outcome).map((change) => h("li", {}, change)),
    ),
    outcome.ending && notice("error", outcome.ending),
    output,
    withPage && h("p", "page", t("Page: ", "页面："), h("code", {}, differingPart(outcome.dom ?? ""))),
    h("p", "token", h("code", {}, `--schedule ${outcome.schedule}`)),
  );
}

/** Scripts are the same in every run, and would crowd out the rest. @param {string} html */
function differingPart(html) {
  return shorten(
    html.replace(/<script\b[^]*?<\/script>|<\/?(html|head|body)>|<!doctype html>/gi, "").trim(),
    600,
  );
}
