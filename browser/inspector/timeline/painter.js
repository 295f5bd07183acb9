// Draws the visible part of the lanes. The work grows with the pixels, not with the events.

import { h } from "inspector/dom.js";
import { formatDuration } from "inspector/format.js";
import { bisect, endOf } from "inspector/trace/trace.js";
import { eventName, processName } from "inspector/trace/words.js";

/** @import { Chart } from "inspector/timeline/chart.js" */
/** @import { Lane, Row } from "inspector/timeline/lanes.js" */

const MOST_ARROWS = 200;
const THINNEST = 2;

/** The CSS variable that colours each category. @type {Record<string, string | undefined>} */
export const COLOURS = {
  task: "task",
  microtask: "microtask",
  gui: "gui",
  picture: "gui",
  handover: "timer",
  schedule: "timer",
  ipc: "http",
  phase: "phase",
  blocked: "faint",
  crash: "danger",
  process: "trigger",
  stage: "accent",
  console: "ink",
};

/** A canvas knows no CSS variables, so an element resolves them. @param {HTMLElement} host */
export function readPalette(host) {
  const probe = host.appendChild(h("span"));
  const names = ["surface", "sunken", "line", "accent", ...Object.values(COLOURS)];
  const entries = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return /** @type {Record<string, string>} */ (Object.fromEntries(entries));
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart */
export function paint(pen, chart) {
  const { width, height, palette, gutter, ruler } = chart;
  const visible = chart.layout.lanes.filter(
    (lane) => chart.y(lane.top + lane.height) > ruler && chart.y(lane.top) < height,
  );
  pen.textBaseline = "middle";
  pen.font = chart.font;
  pen.fillStyle = palette.surface;
  pen.fillRect(0, 0, width, height);
  const ticks = ticksOf(chart);
  pen.fillStyle = palette.sunken;
  for (const { time } of ticks) pen.fillRect(Math.round(chart.x(time)), 0, 1, height);
  for (const lane of visible) paintLane(pen, chart, lane);

  pen.save();
  pen.beginPath();
  pen.rect(gutter, ruler, width - gutter, height - ruler);
  pen.clip();
  for (const lane of visible) for (const row of lane.rows) paintRow(pen, chart, row);
  paintMessages(pen, chart);
  paintSelection(pen, chart);
  pen.restore();

  pen.fillStyle = palette.surface;
  pen.fillRect(0, 0, width, ruler);
  pen.fillStyle = palette.faint;
  for (const { time, label } of ticks) pen.fillText(label, chart.x(time) + 3, ruler / 2);
  pen.fillStyle = palette.line;
  pen.fillRect(0, ruler - 1, width, 1);
}

/** Round times, at least five rows' height apart. @param {Chart} chart */
function ticksOf(chart) {
  const least = (chart.rowHeight * 5) / chart.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
  const [unit, name] = step >= 1e6 ? [1e6, "s"] : [1e3, "ms"];
  const digits = Math.max(0, -Math.floor(Math.log10(step / unit) + 1e-9));
  const ticks = [];
  for (let count = Math.max(0, Math.ceil(chart.from / step)); count * step < chart.to; count++) {
    ticks.push({ time: count * step, label: `${((count * step) / unit).toFixed(digits)} ${name}` });
  }
  return ticks;
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart @param {Lane} lane */
function paintLane(pen, chart, { top, height, process, thread }) {
  const { palette, rowHeight, width, gutter } = chart;
  const y = Math.round(chart.y(top));
  const middle = y + rowHeight * 0.65;
  pen.fillStyle = thread ? palette.line : palette.sunken;
  pen.fillRect(0, y, width, thread ? 0.5 : height * rowHeight);
  pen.fillStyle = palette.ink;
  if (thread) return pen.fillText(thread.name, rowHeight * 0.9, middle, gutter - rowHeight);
  const name = processName(process);
  pen.font = `600 ${chart.font}`;
  pen.fillText(name, rowHeight * 0.4, middle);
  const after = pen.measureText(name).width + rowHeight;
  pen.font = chart.font;
  pen.fillStyle = palette.faint;
  pen.fillText(`pid ${process.pid}   ${process.url?.slice(0, 120) ?? ""}`, after, middle);
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart @param {Row} row */
function paintRow(pen, chart, { top, events }) {
  const { palette, rowHeight, matches } = chart;
  const y = chart.y(top) + 1;
  let index = bisect(events, (event) => endOf(event) >= chart.from);
  while (index < events.length && events[index].ts <= chart.to) {
    const event = events[index];
    const { left, right } = extentOf(chart, event);
    pen.globalAlpha = matches && !matches.has(event) && !chart.chain.includes(event) ? 0.25 : 1;
    pen.fillStyle = palette[event.name === "uncaught" ? "danger" : (COLOURS[event.cat] ?? "faint")];
    if (event.ph === "i") pen.fillRect(left, y + rowHeight * 0.2, THINNEST, rowHeight * 0.5);
    else pen.fillRect(left, y, right - left - (right - left > 4 ? 1 : 0), rowHeight - 2);

    const next = events[index + 1];
    const isInstant = event.ph === "i";
    const room = isInstant ? Math.min(next ? chart.x(next.ts) : Infinity, chart.width) - left : right - left;
    if (room > rowHeight * 1.6 && event.cat !== "step") {
      const duration = isInstant ? "" : `  ${formatDuration(event.dur ?? 0)}`;
      if (!isInstant) pen.fillStyle = palette.surface;
      fillClipped(
        pen,
        eventName(event).slice(0, 100) + duration,
        Math.max(left, chart.gutter) + 5,
        y + rowHeight / 2 - 1,
        room - 10,
      );
    }
    // Whatever ends inside the pixels just drawn cannot be seen.
    const covered = chart.timeAt(right);
    index = bisect(events, (later) => endOf(later) > covered, index + 1);
  }
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y @param {number} room */
function fillClipped(pen, text, x, y, room) {
  const { width } = pen.measureText(text);
  const fitting = Math.floor((text.length * room) / width) - 2;
  if (width <= room) pen.fillText(text, x, y);
  else if (fitting > 1) pen.fillText(`${text.slice(0, fitting)}…`, x, y, room);
}

/** @param {Chart} chart @param {TraceEvent} event */
function extentOf(chart, event) {
  const left = Math.max(chart.x(event.ts), chart.gutter - THINNEST * 2);
  return { left, right: Math.min(Math.max(chart.x(endOf(event)), left + THINNEST), chart.width + THINNEST) };
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart */
function paintMessages(pen, chart) {
  const { arrows } = chart;
  const first = bisect(arrows, ([, receive]) => receive.ts >= chart.from);
  const last = bisect(arrows, ([, receive]) => receive.ts > chart.to);
  if (last - first > MOST_ARROWS) return;
  pen.strokeStyle = pen.fillStyle = chart.palette.http;
  pen.lineWidth = 1;
  pen.globalAlpha = chart.chain.length ? 0.2 : 0.5;
  for (const [send, receive] of arrows.slice(first, last + 10)) paintArrow(pen, chart, send, receive);
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart */
function paintSelection(pen, chart) {
  const { chain, rowHeight, palette } = chart;
  pen.strokeStyle = pen.fillStyle = palette.accent;
  pen.lineWidth = 1.5;
  chain.forEach((event, index) => index > 0 && paintArrow(pen, chart, chain[index - 1], event));
  const { selected } = chart;
  const row = selected && chart.layout.rowOf.get(selected);
  if (!row || endOf(selected) < chart.from) return;
  const { left, right } = extentOf(chart, selected);
  pen.strokeStyle = palette.ink;
  pen.lineWidth = 2;
  pen.strokeRect(left - 2, chart.y(row.top) - 1, right - left + 4, rowHeight + 2);
}

/** @param {CanvasRenderingContext2D} pen @param {Chart} chart @param {TraceEvent} from @param {TraceEvent} to */
function paintArrow(pen, chart, from, to) {
  const middleOf = (/** @type {TraceEvent} */ event) =>
    chart.y((chart.layout.rowOf.get(event)?.top ?? 0) + 0.5);
  const clamp = (/** @type {number} */ x) => Math.max(-1e5, Math.min(1e5, x));
  const [x1, y1] = [clamp(chart.x(Math.min(endOf(from), to.ts))), middleOf(from)];
  const [x2, y2] = [clamp(chart.x(to.ts)), middleOf(to)];
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const size = chart.rowHeight * 0.35;
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(x2, y2);
  for (const turn of [-0.4, 0.4])
    pen.lineTo(x2 - size * Math.cos(angle + turn), y2 - size * Math.sin(angle + turn));
  pen.fill();
}
