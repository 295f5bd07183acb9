import { boot } from "inspector/boot.js";
import { fill, h } from "inspector/dom.js";
import { formatCount } from "inspector/format.js";
import { t } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { Run, session } from "inspector/session.js";
import { Chart } from "inspector/timeline/chart.js";
import { causeList, facts, legend } from "inspector/timeline/details.js";
import { chainOfCauses } from "inspector/trace/causes.js";
import { eventName } from "inspector/trace/words.js";
import { button, iconButton, notice, placeholder, select } from "inspector/widgets/controls.js";
import { limitNotices, noRunYet } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";

/** @type {View} */
export function timelineView(signal) {
  const slot = new Slot(signal, h("div", "view"));

  /** @param {string} [focused] The control to go back to. */
  function draw(focused) {
    const run = session.prefersLive ? new Run(live.snapshot()) : session.run;
    fill(
      slot.element,
      run ? timeline(run, boot.mode === "live" ? sourceControls(draw) : [], slot.renew()) : noRunYet(),
    );
    if (focused) /** @type {HTMLElement | null} */ (slot.element.querySelector(focused))?.focus();
  }

  draw();
  return slot.element;
}

/** @param {(focused: string) => void} redraw */
function sourceControls(redraw) {
  /** @type {[string, string][]} */
  const options = [["live", t("Live tabs", "实时标签页")]];
  if (session.run) options.push(["run", t("Last run", "最近一次运行")]);
  const choose = (/** @type {string} */ value) => (
    (session.prefersLive = value === "live"),
    redraw("select")
  );
  const choice = select(t("Recording", "录制"), options, session.prefersLive ? "live" : "run", choose);
  if (!session.prefersLive) return [choice];
  const skipped = formatCount(live.skipped);
  return [
    choice,
    button(t("Refresh", "刷新"), () => redraw(".refresh"), { class: "refresh" }),
    ...(live.skipped
      ? [notice("warning", t(`${skipped} events were skipped`, `跳过了 ${skipped} 个事件`))]
      : []),
  ];
}

/** @param {Run} run @param {HTMLElement[]} controls @param {AbortSignal} signal */
function timeline(run, controls, signal) {
  const { trace } = run;
  if (trace.events.length === 0) {
    const how = t(
      "Open a tab under Processes, or run some code under Steps.",
      "在“进程”里打开标签页，或在“单步”里运行代码。",
    );
    return [
      h("div", "bar", controls),
      placeholder(t("Nothing has been recorded", "还没有记录到事件"), boot.mode === "live" && how),
    ];
  }
  const details = h("aside", "panel details", legend());
  const chart = new Chart(trace, choose, signal);

  /** @param {TraceEvent | undefined} event */
  function choose(event) {
    const chain = event && chainOfCauses(trace, event);
    if (details.contains(document.activeElement)) chart.element.focus({ preventScroll: true });
    chart.selected = event;
    chart.chain = chain?.links ?? [];
    chart.redraw();
    if (!chain) return fill(details, legend());
    run.time = event.ts;
    chart.bringIntoView(event);
    const zoom = button(t("Zoom to it", "放大查看"), () => chart.frame(chain.links));
    const heading = h("div", "bar", h("h2", {}, t("Chain of causes", "因果链")), h("span", "spacer"), zoom);
    fill(details, facts(trace, event), heading, causeList(trace, chain, choose));
  }

  const count = formatCount(trace.events.length);
  const bar = h(
    "div",
    "bar",
    controls,
    searchBox(trace.events, chart, choose),
    h("span", "spacer"),
    h("span", "faint event-count", t(`${count} events`, `${count} 个事件`)),
    iconButton("minus", t("Zoom out", "缩小"), () => chart.zoom(2)),
    iconButton("plus", t("Zoom in", "放大"), () => chart.zoom(0.5)),
    button(t("Fit", "全部"), () => chart.fit()),
  );
  return [...limitNotices(run), bar, h("div", "timeline", chart.element, details)];
}

/** @param {TraceEvent[]} events @param {Chart} chart @param {(event: TraceEvent) => void} choose */
function searchBox(events, chart, choose) {
  const label = t("Search events and output", "搜索事件和输出");
  const field = h("input", { type: "search", placeholder: label, "aria-label": label });
  const status = h("span", { class: "faint found", role: "status" });
  /** @type {string[] | undefined} */
  let texts;
  /** @type {TraceEvent[]} */
  let found = [];
  let position = -1;

  field.addEventListener("input", () => {
    const query = field.value.trim().toLowerCase();
    const all = (texts ??= events.map((event) =>
      `${event.name} ${eventName(event)} ${event.args.summary ?? ""}`.toLowerCase(),
    ));
    found = query ? events.filter((_, index) => all[index].includes(query)) : [];
    position = -1;
    chart.matches = query ? new Set(found) : undefined;
    chart.redraw();
    const count = formatCount(found.length);
    status.textContent = query && t(`${count} found`, `找到 ${count} 个`);
  });

  /** @param {number} direction */
  function step(direction) {
    if (found.length === 0) return;
    position = (Math.max(position + direction, -1) + found.length) % found.length;
    status.textContent = `${formatCount(position + 1)} / ${formatCount(found.length)}`;
    choose(found[position]);
  }

  field.addEventListener("keydown", (event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1));
  return h(
    "div",
    { class: "bar search", role: "search" },
    field,
    iconButton("back", t("Previous match (Shift+Enter)", "上一个（Shift+Enter）"), () => step(-1)),
    iconButton("forward", t("Next match (Enter)", "下一个（Enter）"), () => step(1)),
    status,
  );
}
