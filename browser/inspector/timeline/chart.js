// The timeline's window onto a trace: what is in view, what is selected, and how both are moved.

import { h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { Lanes, nearestIn } from "inspector/timeline/lanes.js";
import { paint, readPalette } from "inspector/timeline/painter.js";
import { endOf } from "inspector/trace/trace.js";
import { eventName } from "inspector/trace/words.js";

/** @import { Trace } from "inspector/trace/trace.js" */

const NARROWEST_SPAN = 5;
const REACH_PX = 8;

export class Chart {
  from = 0;
  to = 1;
  width = 0;
  height = 0;
  rowHeight = 20;
  gutter = 0;
  ruler = 0;
  scrolled = 0;
  font = "";
  /** @type {Record<string, string>} */
  palette = {};
  /** @type {TraceEvent | undefined} */
  selected;
  /** @type {TraceEvent[]} */
  chain = [];
  /** @type {Set<TraceEvent> | undefined} */
  matches;
  #canvas = h("canvas");
  #extent = h("div", "extent", this.#canvas);
  #paintIsDue = false;
  #trace;
  #select;

  /** @param {Trace} trace @param {(event: TraceEvent | undefined) => void} select @param {AbortSignal} signal */
  constructor(trace, select, signal) {
    this.#trace = trace;
    this.#select = select;
    this.layout = new Lanes(trace);
    this.arrows = [...trace.messages.values()]
      .flatMap(({ send, receive }) => (send && receive ? [[send, receive]] : []))
      .sort((a, b) => a[1].ts - b[1].ts);
    const label = say("timeline.chart");
    const attributes = { class: "panel chart", tabindex: 0, role: "application", "aria-label": label };
    this.element = h("div", attributes, this.#extent);
    this.element.addEventListener("scroll", () => this.redraw());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.#canvas.addEventListener("pointerdown", (event) => this.#drag(event));
    this.#canvas.addEventListener("dblclick", () => this.selected && this.frame([this.selected]));
    this.#canvas.addEventListener("mousemove", (event) => {
      const under = this.#eventAt(event);
      this.#canvas.title = under ? eventName(under).slice(0, 200) : "";
    });

    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("themechange", () => this.#measure(), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#measure(), { signal });
    this.fit();
  }

  /** What is in view, for `restore`. A chart that shows everything goes on doing so when the trace has grown. */
  get place() {
    const showsAll = this.from <= this.#trace.start && this.to >= this.#trace.end;
    return { window: showsAll ? undefined : [this.from, this.to], scrolled: this.scrolled };
  }

  /** @param {Chart["place"]} place */
  restore({ window, scrolled }) {
    if (window) this.#look(window[0], window[1] - window[0]);
    this.#measure();
    this.element.scrollTop = scrolled;
  }

  /** Pixels per microsecond. */
  get scale() {
    return Math.max(1, this.width - this.gutter) / (this.to - this.from);
  }

  /** @param {number} time */
  x(time) {
    return this.gutter + (time - this.from) * this.scale;
  }

  /** @param {number} rows */
  y(rows) {
    return this.ruler + rows * this.rowHeight - this.scrolled;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - this.gutter) / this.scale;
  }

  #measure() {
    const { fontSize, fontFamily } = getComputedStyle(this.element);
    this.rowHeight = Math.round(parseFloat(fontSize) * 1.6);
    this.gutter = this.rowHeight * 6;
    this.ruler = this.rowHeight * 1.3;
    this.font = `${fontSize} ${fontFamily}`;
    this.palette = readPalette(this.element);
    this.#extent.style.height = `${this.ruler + this.layout.height * this.rowHeight}px`;
    this.width = this.element.clientWidth;
    this.height = this.element.clientHeight;
    Object.assign(this.#canvas, {
      width: this.width * devicePixelRatio,
      height: this.height * devicePixelRatio,
    });
    Object.assign(this.#canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
    this.#paint();
  }

  redraw() {
    if (!this.#paintIsDue) requestAnimationFrame(() => this.#paint());
    this.#paintIsDue = true;
  }

  #paint() {
    this.#paintIsDue = false;
    const pen = this.#canvas.getContext("2d");
    if (!pen || !this.width || !this.element.isConnected) return;
    this.scrolled = this.element.scrollTop;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    paint(pen, this);
    this.element.dataset.span = String(this.to - this.from);
  }

  /** @param {number} from @param {number} span */
  #look(from, span) {
    const { start, end } = this.#trace;
    const margin = Math.max(end - start, NARROWEST_SPAN) * 0.02;
    const shown = Math.max(NARROWEST_SPAN, Math.min(span, end - start + 2 * margin));
    this.from = Math.max(start - margin, Math.min(from + (span - shown) / 2, end + margin - shown));
    this.to = this.from + shown;
    this.redraw();
  }

  fit() {
    this.#look(this.#trace.start - 1e9, this.#trace.end + 2e9);
  }

  /** @param {number} factor Below 1 zooms in. @param {number} [pivot] The time that stays in place. */
  zoom(factor, pivot = this.#centre()) {
    const span = this.to - this.from;
    const next = Math.max(NARROWEST_SPAN, span * factor);
    this.#look(pivot - ((pivot - this.from) * next) / span, next);
  }

  #centre() {
    const time = this.selected?.ts ?? NaN;
    return this.from <= time && time <= this.to ? time : (this.from + this.to) / 2;
  }

  /** @param {number} pixels */
  #pan(pixels) {
    this.#look(this.from + pixels / this.scale, this.to - this.from);
  }

  /** Zooms to these events, which are in order. @param {TraceEvent[]} events */
  frame(events) {
    const from = events[0].ts;
    const span = Math.max(endOf(events[events.length - 1]) - from, 50);
    this.#look(from - span * 0.15, span * 1.3);
  }

  /** @param {TraceEvent} event */
  bringIntoView(event) {
    const span = this.to - this.from;
    if (endOf(event) < this.from || event.ts > this.to) this.#look(event.ts - span / 2, span);
    const top = (this.layout.rowOf.get(event)?.top ?? 0) * this.rowHeight;
    const lowest = top + this.ruler + 2 * this.rowHeight - this.height;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), top - this.rowHeight);
  }

  /** @param {MouseEvent} pointer */
  #eventAt({ offsetX, offsetY }) {
    const row = this.layout.rows.find(({ top }) => this.y(top) <= offsetY && offsetY < this.y(top + 1));
    if (!row || offsetX < this.gutter || offsetY < this.ruler) return undefined;
    const event = nearestIn(row, this.timeAt(offsetX));
    return this.x(event.ts) - REACH_PX < offsetX && offsetX < this.x(endOf(event)) + REACH_PX
      ? event
      : undefined;
  }

  /** Over the names, the wheel scrolls as usual. @param {WheelEvent} event */
  #onWheel(event) {
    if (event.offsetX < this.gutter) return;
    event.preventDefault();
    const { deltaX, deltaY, shiftKey, offsetX } = event;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) this.#pan(deltaX || deltaY);
    else this.zoom(Math.exp(deltaY / 300), this.timeAt(offsetX));
  }

  /** A press that does not move is a click. @param {PointerEvent} down */
  #drag(down) {
    const released = new AbortController();
    const options = { signal: released.signal };
    let last = down;
    let moved = false;
    const move = (/** @type {PointerEvent} */ event) => {
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
      if (!moved) return;
      this.#pan(last.clientX - event.clientX);
      this.element.scrollTop += last.clientY - event.clientY;
      last = event;
    };
    this.#canvas.setPointerCapture(down.pointerId);
    this.#canvas.addEventListener("pointermove", move, options);
    this.#canvas.addEventListener("pointerup", (up) => moved || this.#select(this.#eventAt(up)), options);
    this.#canvas.addEventListener("lostpointercapture", () => released.abort(), options);
  }

  /** @param {number} along @param {number} across */
  #selectNeighbour(along, across) {
    const { rows, rowOf } = this.layout;
    const { selected } = this;
    const row = selected && rowOf.get(selected);
    if (!row) return this.#select(rows[0] && nearestIn(rows[0], this.from));
    const other = rows[rows.indexOf(row) + across];
    const next = along
      ? row.events[row.events.indexOf(selected) + along]
      : other && nearestIn(other, selected.ts);
    if (next) this.#select(next);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      ArrowLeft: () => this.#selectNeighbour(-1, 0),
      ArrowRight: () => this.#selectNeighbour(1, 0),
      ArrowUp: () => this.#selectNeighbour(0, -1),
      ArrowDown: () => this.#selectNeighbour(0, 1),
      w: () => this.zoom(0.6),
      s: () => this.zoom(1 / 0.6),
      a: () => this.#pan(-this.width / 8),
      d: () => this.#pan(this.width / 8),
      f: () => this.selected && this.frame([this.selected]),
      0: () => this.fit(),
      Escape: () => this.#select(undefined),
    };
    const action = actions[{ "+": "w", "=": "w", "-": "s" }[event.key] ?? event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
