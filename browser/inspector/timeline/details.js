import { h } from "inspector/dom.js";
import { formatBytes, formatDuration, formatTime, shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { wordsOf } from "inspector/server.js";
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
  return args.direction === "send" ? say("timeline.sent") : say("timeline.received");
}

/** @param {TraceEvent} event */
function detailOf({ args }) {
  // A task's detail is part of its name.
  const text = !args.kind && (args.detail ?? args.reason);
  return text && wordsOf(args, text);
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
    "stage",
    "process",
    "console",
  ];
  const keys = [
    ["← → ↑ ↓", say("timeline.key-select")],
    ["W S", say("timeline.key-zoom")],
    ["A D", say("timeline.key-move")],
    ["F", say("timeline.key-frame")],
    ["0", say("timeline.key-fit")],
  ];
  return [
    h("h1", {}, say("timeline.why")),
    h("p", "faint", say("timeline.select-hint")),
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
  if (!site || event.args.inherited === "document") return undefined;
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
  const unfinished = args.unfinished ? say("timeline.unfinished") : "";
  const limit = args.timeout < 0 ? say("timeline.no-timeout") : `${args.timeout} ms`;
  /** @type {[string, string | false | undefined][]} */
  const rows = [
    [say("timeline.thread"), placeOf(trace, event)],
    [say("timeline.at"), formatTime(ts)],
    [say("timeline.took"), dur !== undefined && formatDuration(dur) + unfinished],
    [say("timeline.waited"), args.ready !== undefined && formatDuration(Math.max(0, ts - args.ready))],
    [say("timeline.schedule"), args.held && say("timeline.held")],
    [say("timeline.queue"), args.source && queueName(args.source)],
    [say("timeline.timeout"), args.timeout !== undefined && limit],
    [say("timeline.size"), args.size !== undefined && formatBytes(args.size)],
    [say("timeline.latency"), send && receive && formatDuration(Math.max(0, receive.ts - send.ts))],
    [say("timeline.detail"), args.summary ?? detailOf(event)],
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
 * @param {Chain} chain
 * @param {(event: TraceEvent) => void} select
 */
export function causeList(trace, { links, complete }, select) {
  const items = links.map((event, index) => {
    const gap = index > 0 ? `−${formatDuration(Math.max(0, links[index - 1].ts - event.ts))}` : "";
    const content = [
      h("span", "name", swatch(event.cat), shorten(eventName(event), 80)),
      h("small", {}, `${kindOf(event)} · ${placeOf(trace, event)} `, h("span", "figure", gap)),
      event.cat !== "task" && event.cat !== "microtask" && sourceOf(trace, event),
    ];
    return h(
      "li",
      {},
      button(content, () => select(event), { class: "quiet" }),
    );
  });
  return h("ol", "causes", items, !complete && h("li", "faint", say("timeline.earlier-causes")));
}
