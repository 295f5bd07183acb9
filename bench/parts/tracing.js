// What --trace adds to each task, and how long `trace why` takes on a million events.
import { statSync } from "node:fs";
import path from "node:path";
import { count, figure, median, repeat, table, target } from "../support/figures.js";
import { reportedTime, runProgram } from "../support/tabscope.js";
import { askWhy, occurrences, recordChain } from "../support/traces.js";

/** @typedef {import("../run.js").Setup} Setup */

const WORKLOADS = ["tasks", "timers", "worker", "fetch", "dom"];
const MOST_MICROSECONDS = 10;
const EVENTS = 1_000_000;

/** @param {Setup} setup @param {string} name @param {string} file */
async function measureOverhead({ programs, rounds, base }, name, file) {
  /** @param {string[]} options */
  const timePage = async (...options) =>
    reportedTime((await runProgram(programs.tabscope, ["run", ...options, `${base}/${name}.html`])).stdout);
  const pairs = await repeat(2 * rounds + 1, async () => [await timePage(), await timePage("--trace", file)]);
  const [plain, traced] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const tasks = occurrences(file, `"cat":"task"`);
  /** @param {number} ms */
  const microsecondsEach = (ms) => (ms * 1000) / tasks;
  const added = microsecondsEach(median(traced) - median(plain));
  const noise = microsecondsEach(Math.max(...plain) - Math.min(...plain));
  const wanted = `under ${MOST_MICROSECONDS} µs`;
  const unclear = noise > MOST_MICROSECONDS && Math.abs(added - MOST_MICROSECONDS) < noise;
  return [
    `\`${name}\``,
    count(tasks),
    figure(median(plain), " ms"),
    figure(median(traced), " ms"),
    figure(added, " µs"),
    figure(noise, " µs"),
    unclear ? `${wanted}: within the noise` : target(wanted, added < MOST_MICROSECONDS),
  ];
}

/** @param {Setup} setup @param {string} file */
async function measureWhy(setup, file) {
  await recordChain(setup, file, EVENTS);
  const answers = await repeat(setup.rounds, () => askWhy(setup.programs.tabscope, file, EVENTS));
  const ms = median(answers.map((answer) => answer.ms));
  const size = figure(statSync(file).size / 2 ** 20, " MB");
  return [count(occurrences(file, `"ph":`)), size, figure(ms, " ms"), target("under 2 s", ms < 2000)];
}

/** @param {Setup} setup */
export async function tracing(setup) {
  const file = path.join(setup.scratch, "trace.json");
  const rows = [];
  for (const name of WORKLOADS) rows.push(await measureOverhead(setup, name, file));
  return [
    table(
      "Recording a trace",
      ["Page", "Tasks", "Plain", "Traced", "Added to a task", "Noise", "Target"],
      rows,
    ),
    table("Reading a trace", ["Events", "File", "`trace why`", "Target"], [await measureWhy(setup, file)]),
  ].join("\n\n");
}
