// The latest part of the running browser's trace.

import { isAboutADocument } from "inspector/trace/documents.js";
import { Trace } from "inspector/trace/trace.js";

const EVENTS_KEPT = 100_000;

export class LiveTrace {
  /** Knows the processes and threads, and no events. */
  names = new Trace([]);
  /** The pid of the one that started last. @type {number | undefined} */
  lastNetworkProcess;
  /** Whether a test driver has been at work. */
  isDriven = false;
  /** The slices that have begun and not ended. @type {TraceEvent[]} */
  open = [];
  /** A process's names, documents, start and end outlast its other events, or it would seem to run for ever. @type {TraceEvent[]} */
  #lasting = [];
  /** @type {TraceEvent[]} */
  #events = [];
  /** @type {Map<number, number>} */
  #pidByTab = new Map();
  /** What to add to this page's clock to get the trace's, in microseconds. */
  #clockOffset = 0;

  /** @param {{events: TraceEvent[], open: TraceEvent[], now: number, skipped: number}} batch */
  add({ events, open, now, skipped }) {
    this.open = open;
    this.#clockOffset = now - performance.now() * 1e3;
    this.isDriven ||= events.some(({ args }) => args?.kind === "driver");
    if (skipped) this.#events.push(gap(skipped));
    for (const event of events) (isLasting(event) ? this.#lasting : this.#events).push(event);
    if (this.#events.length > EVENTS_KEPT * 1.5) this.#trim();
    if (events.some(isName)) this.names = new Trace(this.#lasting.filter(isName));
    const starts = events.filter(({ name, args }) => name === "spawn" && args.detail === "network");
    this.lastNetworkProcess = starts.sort((a, b) => a.ts - b.ts).at(-1)?.args.pid ?? this.lastNetworkProcess;
  }

  /** @param {number} pid */
  crashOf(pid) {
    return this.#lasting.findLast(({ cat, args }) => cat === "crash" && args.pid === pid);
  }

  /** @param {number} tab @param {number} pid */
  setProcessOfTab(tab, pid) {
    this.#pidByTab.set(tab, pid);
  }

  /** @param {number} tab */
  forgetTab(tab) {
    this.#pidByTab.delete(tab);
  }

  /** Drops the oldest events, and the processes that had ended by then and that no tab shows. */
  #trim() {
    this.#events = this.#events.slice(-EVENTS_KEPT);
    const start = this.#events.find((event) => event.ph !== "M")?.ts ?? 0;
    const exits = this.#lasting.filter(
      ({ cat, name, ts }) => cat === "process" && name === "exit" && ts < start,
    );
    const gone = new Set(exits.map(subjectOf));
    for (const pid of this.#pidByTab.values()) gone.delete(pid);
    this.#lasting = this.#lasting.filter((event) => !gone.has(subjectOf(event)));
  }

  /** @returns {Recording} */
  snapshot() {
    this.#trim();
    const now = performance.now() * 1e3 + this.#clockOffset;
    const unfinished = this.open.map((slice) => ({ ...slice, dur: now - slice.ts }));
    return { traceEvents: [...this.#lasting, ...this.#events, ...unfinished], cut: null };
  }
}

/** @param {TraceEvent} event */
function isName({ ph, name }) {
  return ph === "M" && (name === "process_name" || name === "thread_name");
}

/** @param {TraceEvent} event */
function isLasting(event) {
  return isName(event) || isAboutADocument(event) || event.cat === "process" || event.cat === "crash";
}

/** The pid of the process that a lasting event tells of. @param {TraceEvent} event @returns {number} */
function subjectOf({ pid, args }) {
  return args.pid ?? pid;
}

/** It stands among the events, so its warning goes when they do. @param {number} count @returns {TraceEvent} */
function gap(count) {
  return { ph: "M", cat: "__metadata", name: "dropped_events", pid: 0, tid: 0, ts: 0, args: { count } };
}
