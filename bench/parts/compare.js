// Runs the same pages on each engine in turn.
import { setTimeout as sleep } from "node:timers/promises";
import { sideBySide } from "../support/comparison.js";
import { median, repeat, timed } from "../support/figures.js";
import { treeMemory } from "../support/processes.js";

/** @import { Figures, Launch } from "../support/comparison.js" */

const WORKLOADS = ["microtasks", "tasks", "timers", "worker", "fetch", "dom", "compute"];
const TABS = 20;
const PAGE_LIMIT_MS = 30_000;

const ROWS = [
  { key: "coldStart", title: "Cold start to first frame", unit: " ms", least: 7 },
  { key: "tabOpen", title: "Opening a tab", unit: " ms", least: 7 },
  { key: "oneTab", title: "Memory with one tab", unit: " MB", least: 8 },
  { key: "furtherTab", title: "Memory for each further tab", unit: " MB", least: 3 },
  { key: "tasks", title: "`tasks`", unit: " ms", least: 5 },
  { key: "timers", title: "`timers`", unit: " ms", least: 4 },
  { key: "worker", title: "`worker`", unit: " ms", least: 2 },
  { key: "fetch", title: "`fetch`", unit: " ms", least: 2 },
  { key: "dom", title: "`dom`", unit: " ms", least: 1 },
  { key: "microtasks", title: "`microtasks`", unit: " ms" },
  { key: "compute", title: "`compute`", unit: " ms" },
];

/** @param {Launch} launch @param {string} base @returns {Promise<Figures>} */
async function measureTabs(launch, base) {
  const start = performance.now();
  const engine = await launch();
  try {
    await engine.open(`${base}/hello.html`);
    const coldStart = performance.now() - start;
    await sleep(500);
    const oneTab = treeMemory(engine.pid);
    const opens = await repeat(TABS - 1, () => timed(() => engine.open(`${base}/hello.html`)));
    await sleep(500);
    const allTabs = treeMemory(engine.pid);
    return { coldStart, tabOpen: median(opens), oneTab, furtherTab: (allTabs - oneTab) / (TABS - 1) };
  } finally {
    await engine.quit();
  }
}

/**
 * A workload that fails, gives a wrong result or runs past the limit has no figure.
 * @param {Launch} launch
 * @param {string} base
 * @param {Figures[]} earlier This engine's rounds so far.
 */
async function measureWorkloads(launch, base, earlier) {
  /** @type {Figures} */
  const figures = {};
  for (const name of WORKLOADS) {
    figures[name] = NaN;
    // One failure settles it, and another could cost the whole limit again.
    if (earlier.some((round) => Number.isNaN(round[name]))) continue;
    const engine = await launch();
    const page = engine.open(`${base}/${name}.html`).catch(() => []);
    const [line] = await Promise.race([page, sleep(PAGE_LIMIT_MS, [], { ref: false })]);
    figures[name] = Number(line?.split(" ")[1]);
    await engine.quit();
  }
  return figures;
}

/** @param {import("../run.js").Setup} setup */
export const compare = (setup) =>
  sideBySide("Beside other browsers", ROWS, setup, async (launch, earlier) => ({
    ...(await measureTabs(launch, setup.base)),
    ...(await measureWorkloads(launch, setup.base, earlier)),
  }));
