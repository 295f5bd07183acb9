// What /proc says about a process and its descendants. Memory is in MB.
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { sum } from "./figures.js";

/**
 * A process or thread may end at any moment.
 * @template T
 * @param {() => T} read
 * @param {T} nothing
 */
function unlessEnded(read, nothing) {
  try {
    return read();
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === "ENOENT" || code === "ESRCH") return nothing;
    throw error;
  }
}

/** @param {string} file */
export const readProc = (file) => unlessEnded(() => readFileSync(file, "utf8"), "");

/** @param {number} pid */
export const isNode = (pid) => unlessEnded(() => readlinkSync(`/proc/${pid}/exe`), "") === process.execPath;

/** @param {string} file @param {string} field */
const megabytes = (file, field) =>
  Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(readProc(file))?.[1] ?? 0) / 1024;

/** @param {number} pid */
const threadsOf = (pid) =>
  unlessEnded(() => readdirSync(`/proc/${pid}/task`), []).map((thread) => `/proc/${pid}/task/${thread}`);

/** @param {number} pid @returns {number[]} */
export function treeOf(pid) {
  const children = threadsOf(pid).flatMap((thread) => readProc(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(treeOf)];
}

/** The proportional set size: a page that n processes share counts 1/n for each. @param {number} pid */
export const memoryOf = (pid) => megabytes(`/proc/${pid}/smaps_rollup`, "Pss");

/** @param {number} pid */
export const treeMemory = (pid) => sum(treeOf(pid).map(memoryOf));

/** The largest resident set so far. @param {number} pid */
export const peakMemoryOf = (pid) => megabytes(`/proc/${pid}/status`, "VmHWM");

/** Brings the peak down to the present size. @param {number} pid */
export const resetPeakMemory = (pid) => writeFileSync(`/proc/${pid}/clear_refs`, "5");

/** Time on a processor, and how often a thread was put on one, for the living threads. @param {number} pid */
export function treeActivity(pid) {
  const threads = treeOf(pid).flatMap(threadsOf);
  const statistics = threads.map((thread) =>
    readFileSync(`${thread}/schedstat`, "utf8").split(" ").map(Number),
  );
  return {
    cpuMs: sum(statistics.map(([nanoseconds]) => nanoseconds)) / 1e6,
    wakeUps: sum(statistics.map(([, , slices]) => slices)),
  };
}
