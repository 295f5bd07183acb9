// Whether ten times the work costs ten times the time and memory.
import path from "node:path";
import { count, figure, median, repeat, sum, table, target, timed } from "../support/figures.js";
import { peakMemoryOf, resetPeakMemory, treeMemory } from "../support/processes.js";
import { callWorkload, withShell } from "../support/tabscope.js";
import { askWhy, EVENTS_A_TASK, recordChain } from "../support/traces.js";

/** @typedef {import("../run.js").Setup} Setup */
/** @typedef {{ ms: number, megabytes: number }} Cost */
/** @typedef {(setup: Setup, size: number) => Promise<Cost[]>} Measure One cost for each round. */

/** "About ten times" leaves room for a logarithm and for caches. A square would give 100. */
const MOST = 15;
/** Less than this is within the allocator's own steps, so a ratio to it would mean nothing. */
const LEAST_MB = 1;

/** @type {Measure} */
const openTabs = ({ programs, base, rounds }, size) =>
  repeat(rounds, () =>
    withShell(programs.tabscope, async (shell) => {
      async function open() {
        const { tab } = await shell.command(`open ${base}/hello.html`);
        await shell.command(`wait ${tab}`);
      }
      await open();
      const before = treeMemory(shell.pid);
      const ms = await timed(() => repeat(size, open));
      return { ms, megabytes: treeMemory(shell.pid) - before };
    }),
  );

/**
 * @param {Setup} setup
 * @param {string} workload A function of scaling.html.
 * @param {number} size
 * @param {string} [trace] A file to record it in.
 */
function inTab({ programs, base, rounds }, workload, size, trace) {
  /** @param {import("../support/tabscope.js").Shell} shell */
  async function session(shell) {
    const { tab, pid } = await shell.command(`open ${base}/scaling.html`);
    // A small run first pays for what is paid once: fonts, glue, and the binary's own pages.
    await callWorkload(shell, tab, workload, 100);
    const processes = [shell.pid, pid];
    processes.forEach(resetPeakMemory);
    const before = sum(processes.map(peakMemoryOf));
    const ms = await timed(async () => {
      await callWorkload(shell, tab, workload, size);
      if (trace) await shell.command("trace stop");
    });
    return { ms, megabytes: sum(processes.map(peakMemoryOf)) - before };
  }
  return repeat(rounds, () => withShell(programs.tabscope, session, trace ? ["--trace", trace] : []));
}

/** @type {Measure} */
const recordEvents = (setup, size) =>
  inTab(setup, "chainTasks", size / EVENTS_A_TASK, path.join(setup.scratch, "trace.json"));

/** @type {Measure} */
async function readEvents(setup, size) {
  const file = path.join(setup.scratch, "trace.json");
  await recordChain(setup, file, size);
  return repeat(setup.rounds, () => askWhy(setup.programs.tabscope, file, size));
}

/** @type {[title: string, size: number, measure: Measure][]} */
const ROWS = [
  ["Tabs", 10, openTabs],
  ["Nodes, laid out", 5_000, (setup, size) => inTab(setup, "layOutNodes", size)],
  ["Timers, all pending", 20_000, (setup, size) => inTab(setup, "fireTimers", size)],
  ["Messages to a worker and back", 10_000, (setup, size) => inTab(setup, "echoMessages", size)],
  ["Console messages, across processes", 5_000, (setup, size) => inTab(setup, "logLines", size)],
  ["Trace events, recorded", 100_000, recordEvents],
  ["Trace events, read", 100_000, readEvents],
];

/** @param {Cost[]} costs @returns {Cost} */
const typical = (costs) => ({
  ms: median(costs.map((cost) => cost.ms)),
  megabytes: median(costs.map((cost) => cost.megabytes)),
});

/** @param {Setup} setup */
export async function scaling(setup) {
  const rows = [];
  for (const [title, size, measure] of ROWS) {
    const small = typical(await measure(setup, size));
    const large = typical(await measure(setup, 10 * size));
    const time = large.ms / small.ms;
    const memory = large.megabytes / Math.max(small.megabytes, LEAST_MB);
    rows.push([
      title,
      `${count(size)} → ${count(10 * size)}`,
      `${figure(small.ms)} → ${figure(large.ms)}`,
      figure(time, "x"),
      `${figure(small.megabytes)} → ${figure(large.megabytes)}`,
      figure(memory, "x"),
      target(`at most ${MOST}x`, time <= MOST && memory <= MOST),
    ]);
  }
  const headings = ["What", "How many", "Time, ms", "Ratio", "Memory, MB", "Ratio", "Target"];
  return table("Ten times the work", headings, rows);
}
