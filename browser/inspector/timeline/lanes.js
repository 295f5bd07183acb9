// Sorts a trace into a lane for each thread, and within it rows that do not overlap.

import { bisect, endOf } from "inspector/trace/trace.js";

/** @import { Process, Thread, Trace } from "inspector/trace/trace.js" */

/**
 * `top` and `height` are counted in rows.
 * @typedef {{top: number, events: TraceEvent[]}} Row
 * @typedef {{top: number, height: number, process: Process, thread?: Thread, rows: Row[]}} Lane A process's heading has no thread.
 */

const DEEPEST_ROW = 5;
const LANE_GAP = 0.25;

export class Lanes {
  /** @type {Lane[]} */
  lanes = [];
  /** @type {Row[]} */
  rows = [];
  /** @type {Map<TraceEvent, Row>} */
  rowOf = new Map();
  height = 0;

  /** @param {Trace} trace */
  constructor(trace) {
    /** @type {Map<Thread, {slices: TraceEvent[][], instants: TraceEvent[]}>} */
    const byThread = new Map();
    const lanesOfThreads = new Map([...trace.processes.values()].flatMap(sharedLanes));
    for (const event of trace.events) {
      const own = trace.threadOf(event);
      const thread = lanesOfThreads.get(own) ?? own;
      const sorted = byThread.get(thread) ?? { slices: [], instants: [] };
      byThread.set(thread, sorted);
      if (event.ph === "i") sorted.instants.push(event);
      else rowFor(sorted.slices, event).push(event);
    }
    const rank = (/** @type {Process} */ { kind, tab }) => ({ browser: -2, network: -1 })[kind] ?? tab ?? 0;
    for (const process of [...trace.processes.values()].sort((a, b) => rank(a) - rank(b))) {
      const threads = [...new Set(process.threads.map((own) => lanesOfThreads.get(own) ?? own))].filter(
        (thread) => byThread.has(thread),
      );
      if (threads.length) this.#add(process, undefined, []);
      for (const thread of threads) {
        const { slices = [], instants = [] } = byThread.get(thread) ?? {};
        this.#add(process, thread, instants.length ? [...slices, instants] : slices);
      }
    }
  }

  /** @param {Process} process @param {Thread | undefined} thread @param {TraceEvent[][]} contents */
  #add(process, thread, contents) {
    const top = this.height;
    const rows = contents.map((events, index) => ({ top: top + LANE_GAP / 2 + index, events }));
    for (const row of rows) for (const event of row.events) this.rowOf.set(event, row);
    const height = Math.max(1, rows.length) + LANE_GAP;
    this.lanes.push({ top, height, process, thread, rows });
    this.rows.push(...rows);
    this.height += height;
  }
}

/**
 * The browser process has threads for each child and each navigation. Those with one job share a lane, or they would
 * push the other processes off the screen.
 * @param {Process} process
 * @returns {[Thread, Thread][]}
 */
function sharedLanes({ kind, threads }) {
  const byJob = Map.groupBy(kind === "browser" ? threads : [], ({ name }) => name.replace(/-\d+$/, ""));
  return [...byJob].flatMap(([name, all]) => {
    const lane = { ...all[0], name };
    return all.map((thread) => /** @type {[Thread, Thread]} */ ([thread, lane]));
  });
}

/** @param {TraceEvent[][]} rows @param {TraceEvent} slice */
function rowFor(rows, slice) {
  const free = rows.find((row) => endOf(row[row.length - 1]) <= slice.ts);
  if (!free && rows.length < DEEPEST_ROW) rows.push([]);
  return free ?? rows[rows.length - 1];
}

/** @param {Row} row @param {number} time */
export function nearestIn({ events }, time) {
  const after = bisect(events, (event) => event.ts > time);
  const [left, right] = [events[after - 1], events[after]];
  if (!left || !right) return left ?? right;
  return time - endOf(left) <= right.ts - time ? left : right;
}
