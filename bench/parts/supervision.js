// What a process for each tab is for, and what it costs: quick crash reports, isolation, and rest.
import { setTimeout as sleep } from "node:timers/promises";
import { count, figure, median, percentile, repeat, table, target, timed } from "../support/figures.js";
import { treeActivity } from "../support/processes.js";
import { withShell } from "../support/tabscope.js";

/** @typedef {import("../support/tabscope.js").Shell} Shell */

const KILLS_A_ROUND = 20;
const EVALS_A_ROUND = 500;

/** @param {Shell} shell @param {string} page @param {number} rounds */
async function killToReport(shell, page, rounds) {
  const times = await repeat(rounds * KILLS_A_ROUND, async () => {
    const { pid } = await shell.command(`open ${page}`);
    // Lets the first frame finish.
    await sleep(50);
    const reported = shell.nextEvent("crashed");
    return timed(() => (process.kill(pid, "SIGKILL"), reported));
  });
  const typical = median(times);
  const detail = `slowest of ${times.length}: ${figure(Math.max(...times), " ms")}`;
  return [
    "From a kill to its report, median",
    figure(typical, " ms"),
    detail,
    target("under 5 ms", typical < 5),
  ];
}

/** @param {Shell} shell @param {string} page @param {number} rounds */
async function evalBesideSpinners(shell, page, rounds) {
  const [healthy, ...spinners] = await repeat(5, () => shell.command(`open ${page}`));
  for (const { tab } of spinners) await shell.command(`hang ${tab} 300`);
  const times = await repeat(rounds * EVALS_A_ROUND, async () => {
    // After a pause, each thread on the way has to win a core back from a spinner.
    await sleep(2);
    return timed(() => shell.command(`eval ${healthy.tab} 1 + 1`));
  });
  for (const { tab } of spinners) await shell.command(`kill ${tab}`);
  const slow = percentile(times, 0.99);
  const detail = `median of ${count(times.length)}: ${figure(median(times), " ms")}`;
  const title = "`eval` beside four spinning tabs, 99th percentile";
  return [title, figure(slow, " ms"), detail, target("under 20 ms", slow < 20)];
}

/** @param {Shell} shell @param {string} page @param {number} seconds */
async function idleTabs(shell, page, seconds) {
  for (const { tab } of await repeat(100, () => shell.command(`open ${page}`)))
    await shell.command(`wait ${tab}`);
  await sleep(500);
  const before = treeActivity(shell.pid);
  await sleep(seconds * 1000);
  const after = treeActivity(shell.pid);
  const percent = (100 * (after.cpuMs - before.cpuMs)) / (seconds * 1000);
  const detail = `${count(after.wakeUps - before.wakeUps)} wake-ups in ${seconds} s`;
  return ["100 idle tabs", figure(percent, "% of a core"), detail, target("under 1%", percent < 1)];
}

/** @param {import("../run.js").Setup} setup */
export async function supervision({ programs, rounds, base }) {
  const rows = [];
  for (const measure of [killToReport, evalBesideSpinners, idleTabs])
    rows.push(await withShell(programs.tabscope, (shell) => measure(shell, `${base}/hello.html`, rounds)));
  return table("Crashed, busy and idle tabs", ["Figure", "Result", "Also", "Target"], rows);
}
