import { h } from "inspector/dom.js";
import { formatBytes, formatDuration, formatTime, shorten } from "inspector/format.js";
import { t } from "inspector/language.js";
import { COLOURS } from "inspector/timeline/painter.js";
import { fileName, parseSite, sourceLine } from "inspector/trace/sites.js";
import { categoryName, eventName, processName, queueName } from "inspector/trace/words.js";
import { button } from "inspector/widgets/controls.js";

/** @import { Trace } from "inspector/trace/trace.js" */

/** @param {string} category */
function swatch(category) {
  const element = h("i", "swatch");
  element.style.background = `var(--${COLOURS[category] ?? "faint"})`;
  return element;
}

/** @param {TraceEvent} event */
function kindOf({ cat, args }) {
  if (cat !== "ipc") return categoryName(cat);
  return args.direction === "send" ? t("Message sent", "发出消息") : t("Message received", "收到消息");
}

export function legend() {
  const categories = [
    "task",
    "microtask",
    "gui",
    "blocked",
    "handover",
    "ipc",
    "phase",
    "process",
    "console",
  ];
  const keys = [
    ["← → ↑ ↓", t("select", "选择")],
    ["W S", t("zoom, or the wheel", "缩放（或用滚轮）")],
    ["A D", t("move, or drag", "平移（或拖动）")],
    ["F", t("zoom to the selection", "放大到所选事件")],
    ["0", t("show everything", "显示全部")],
  ];
  return [
    h("h1", {}, t("Why did this run now?", "它为什么此刻执行？")),
    h("p", "faint", t("Select an event to see its chain of causes.", "选中一个事件，查看它的因果链。")),
    h(
      "ul",
      "legend",
      categories.map((category) => h("li", {}, swatch(category), categoryName(category))),
    ),
    h(
      "dl",
      {},
      keys.flatMap(([key, meaning]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, meaning)]),
    ),
  ];
}

/** @param {Trace} trace @param {TraceEvent} event */
function placeOf(trace, event) {
  const thread = trace.threadOf(event);
  return `${processName(thread.process)} · ${thread.name}`;
}

/** @param {Trace} trace @param {TraceEvent} event */
function sourceOf(trace, event) {
  const site = parseSite(event.args.site);
  if (!site || event.args.source === "parser") return undefined;
  const line = sourceLine(trace, site);
  const code = shorten((line.length > 200 ? line.slice(site.column - 1) : line).trim(), 120);
  return h(
    "span",
    "source",
    h("small", {}, `${fileName(site.url)}:${site.line}`),
    code && h("code", {}, code),
  );
}

/** @param {Trace} trace @param {TraceEvent} event */
export function facts(trace, event) {
  const { cat, args, ts, dur } = event;
  const { send, receive } = (cat === "ipc" && trace.messages.get(args.id)) || {};
  const unfinished = args.unfinished ? t(", unfinished", "，未结束") : "";
  const limit = args.timeout < 0 ? t("none", "不限") : `${args.timeout} ms`;
  /** @type {[string, string | false | undefined][]} */
  const rows = [
    [t("Thread", "线程"), placeOf(trace, event)],
    [t("At", "时间"), formatTime(ts)],
    [t("Took", "耗时"), dur !== undefined && formatDuration(dur) + unfinished],
    [t("Waited", "排队"), args.ready !== undefined && formatDuration(Math.max(0, ts - args.ready))],
    [t("Queue", "队列"), args.source && queueName(args.source)],
    [t("Timeout", "超时"), args.timeout !== undefined && limit],
    [t("Size", "大小"), args.size !== undefined && formatBytes(args.size)],
    [t("Latency", "延迟"), send && receive && formatDuration(Math.max(0, receive.ts - send.ts))],
    [t("Detail", "详情"), args.summary ?? args.detail ?? args.reason],
  ];
  return [
    h("p", "faint", swatch(cat), kindOf(event)),
    h("h1", { role: "status" }, shorten(eventName(event), 300)),
    h(
      "dl",
      {},
      rows.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])),
    ),
    sourceOf(trace, event),
  ];
}

/**
 * From the event back to its first cause.
 * @param {Trace} trace
 * @param {{links: TraceEvent[], complete: boolean}} chain
 * @param {(event: TraceEvent) => void} select
 */
export function causeList(trace, { links, complete }, select) {
  const items = links.toReversed().map((event, index, newestFirst) => {
    const gap = index > 0 ? `−${formatDuration(newestFirst[index - 1].ts - event.ts)}` : "";
    const content = [
      h("span", "name", swatch(event.cat), shorten(eventName(event), 80)),
      h("small", {}, `${kindOf(event)} · ${placeOf(trace, event)} ${gap}`),
      event.cat !== "task" && event.cat !== "microtask" && sourceOf(trace, event),
    ];
    return h(
      "li",
      {},
      button(content, () => select(event), { class: "quiet" }),
    );
  });
  return h(
    "ol",
    "causes",
    items,
    !complete && h("li", "faint", t("Earlier causes are left out.", "更早的原因已省略。")),
  );
}
