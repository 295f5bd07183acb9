// Whether ten times the work costs ten times the time and memory.
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { count, figure, median, repeat, sum, table, target, timed } from "../support/figures.js";
import { peakMemoryOf, resetPeakMemory, treeMemory } from "../support/processes.js";
import { callWorkload, runProgram, withShell } from "../support/tabscope.js";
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
 * @param {string} page
 * @param {string} workload A function of that page.
 * @param {number} size
 * @param {string} [trace] A file to record it in.
 */
function inTab({ programs, base, rounds }, page, workload, size, trace) {
  /** @param {import("../support/tabscope.js").Shell} shell */
  async function session(shell) {
    const { tab, pid } = await shell.command(`open ${base}/${page}`);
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
  inTab(setup, "scaling.html", "chainTasks", size / EVENTS_A_TASK, path.join(setup.scratch, "trace.json"));

/** @type {Measure} */
async function readEvents(setup, size) {
  const file = path.join(setup.scratch, "trace.json");
  await recordChain(setup, file, size);
  return repeat(setup.rounds, () => askWhy(setup.programs.tabscope, file, size));
}

/** 0 if a process of the tree ends while it is read. @param {number} pid */
function memoryIfAlive(pid) {
  try {
    return treeMemory(pid);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT") return 0;
    throw error;
  }
}

/** @type {Measure} */
async function explorePendingJobs({ programs, scratch, rounds }, size) {
  const script = path.join(scratch, "pending-jobs.js");
  await writeFile(script, `for (let i = 0; i < ${size}; i++) require("fs").stat(__filename, () => {});`);
  const args = ["explore", "--node", "--json", "--runs", "1", "--timeout", "600", script];
  return repeat(rounds, async () => {
    let megabytes = 0;
    const start = performance.now();
    const search = runProgram(programs.tabscope, args);
    // A process's memory can only be read while it lives.
    const watch = setInterval(
      () => (megabytes = Math.max(megabytes, memoryIfAlive(Number(search.child.pid)))),
      10,
    );
    // A search that stops at its budget may say so with its exit code.
    const { stdout } = await search
      .catch((error) => (error.stdout ? error : Promise.reject(error)))
      .finally(() => clearInterval(watch));
    if (JSON.parse(stdout).runs !== 1) throw new Error(`the explored run did not end: ${stdout}`);
    return { ms: performance.now() - start, megabytes };
  });
}

/** @type {(workload: string) => Measure} A function of loops.html. */
const loop = (workload) => (setup, size) => inTab(setup, "loops.html", workload, size);

/** @type {[title: string, size: number, measure: Measure][]} */
const ROWS = [
  ["Tabs", 10, openTabs],
  ["Nodes, laid out", 5_000, (setup, size) => inTab(setup, "scaling.html", "layOutNodes", size)],
  ["Timers, all pending", 20_000, (setup, size) => inTab(setup, "scaling.html", "fireTimers", size)],
  [
    "Messages to a worker and back",
    10_000,
    (setup, size) => inTab(setup, "scaling.html", "echoMessages", size),
  ],
  [
    "Console messages, across processes",
    5_000,
    (setup, size) => inTab(setup, "scaling.html", "logLines", size),
  ],
  ["Trace events, recorded", 100_000, recordEvents],
  ["Trace events, read", 100_000, readEvents],
  ["Jobs pending in an explored run", 1_000, explorePendingJobs],
  ["Writes through `table.rows[i]`", 2_000, loop("writeRows")],
  ["`insertRow`, `rowIndex` and `deleteRow`", 2_000, loop("editRows")],
  ["`insertCell`, `cellIndex` and `deleteCell`", 2_000, loop("editCells")],
  ["Writes through `form.elements[i]`", 2_000, loop("writeControls")],
  ["Controls by name, and their labels", 2_000, loop("findControls")],
  ["Forms, each with a radio group", 500, loop("fillForms")],
  ["Radio buttons in one group", 2_000, loop("checkRadios")],
  ["Options, added, chosen and removed", 2_000, loop("editOptions")],
  ["Options of a multiple select", 2_000, loop("selectOptions")],
  ["Children, sorted with `appendChild`", 2_000, loop("sortChildren")],
  ["Nodes, sorted by document position", 1_000, loop("sortByPosition")],
  ["Writes through `getElementsBy*`", 2_000, loop("writeLookups")],
  ["Elements by name", 2_000, loop("findByName")],
  ["`querySelector('#id')`", 2_000, loop("queryIds")],
  ["Listeners on one target", 2_000, loop("addListeners")],
  ["`localStorage.key(i)`", 1_000, loop("listStorage")],
  ["CSS rules, inserted and read", 2_000, loop("editRules")],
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
